// Package structurize builds structured IR from a control-flow graph of any shape.
//
// A block with one way in is built where it is jumped to. Any other follows an IR Block, which jumps exit;
// what comes after a loop is always built after it, so that work-items meet again there.
// A cycle with several entries gets one header, which dispatches on a variable.
package structurize

import "clinker/translate/ir"

// Block is a node of the graph.
type Block struct {
	// Edges has an element for each call of jump that Build can make.
	Edges []Edge
	// Build emits the block's code. Each path through it ends in a jump, or in a terminator of its own.
	// No value of one block may be used in another: keep those in variables.
	Build func(jump func(to int))
}

// Edge leads to the block with index To.
type Edge struct {
	To int
	// Nested is set if the jump comes from within code where the target must not be built, such as a loop.
	Nested bool
}

// Build emits the blocks that the first one reaches.
func Build(b *ir.Builder, blocks []Block) {
	g := newGraph(blocks)
	g.findLoops(g.reversePostorder(), nil)
	g.place(g.reversePostorder())
	e := emitter{b: b, graph: g}
	if g.dispatches {
		e.selector = b.Variable(selectorBytes, selectorBytes)
	}
	e.subtree(g.start)
}

const selectorBytes = 4

type emitter struct {
	b *ir.Builder
	*graph
	// selector holds the index of the block for which a dispatcher was entered.
	selector *ir.Value
}

// subtree builds n and all that is placed at it.
func (e *emitter) subtree(n *node) {
	e.followedBy(n.afterLoop, func() {
		body := func() { e.followedBy(n.followers, func() { e.code(n) }) }
		if n.loop != n {
			body()
			return
		}
		e.b.Loop(nil, nil, ir.UnrollAuto, func(loop *ir.Value) {
			n.restart = loop
			body()
		})
	})
}

// followedBy builds first and then each of the nodes, which everything before it can jump to.
func (e *emitter) followedBy(nodes []*node, first func()) {
	if len(nodes) == 0 {
		first()
		return
	}
	last := nodes[len(nodes)-1]
	e.b.Block(nil, func(block *ir.Value) {
		last.reach = block
		e.followedBy(nodes[:len(nodes)-1], first)
	})
	e.subtree(last)
}

func (e *emitter) code(n *node) {
	switch {
	case n == e.start:
		e.jump(n, 0)
	case n.block != nil:
		n.block.Build(func(to int) { e.jump(n, to) })
	default:
		// Unlike a Switch, an If is in no jump's way.
		selected, last := e.b.Load(e.selector, ir.I32, 1, selectorBytes, 0)[0], len(n.edges)-1
		for _, entry := range n.edges[:last] {
			e.b.When(e.b.DoInt(ir.OpEq, selected, int64(entry.to.index)), func() { e.transfer(n, entry.to) })
		}
		e.transfer(n, n.edges[last].to)
	}
}

func (e *emitter) jump(from *node, index int) {
	to := e.nodes[index]
	if to.dispatcher != nil {
		e.b.Store(e.selector, []*ir.Value{e.b.Int(ir.I32, int64(index))}, selectorBytes, 0)
		to = to.dispatcher
	}
	e.transfer(from, to)
}

func (e *emitter) transfer(from, to *node) {
	switch {
	case to.order <= from.order:
		e.b.Continue(to.restart)
	case to.reach != nil:
		e.b.Exit(to.reach)
	default:
		e.subtree(to)
	}
}
