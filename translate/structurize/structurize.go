// Package structurize builds structured IR from a control-flow graph of any shape.
//
// A block with one way in is built where it is jumped to. Any other follows an IR Block, which jumps exit;
// what comes after a loop is always built after it, so that work-items meet again there.
// A cycle with several entries gets one header, which dispatches on a variable.
package structurize

import (
	"slices"

	"clinker/translate/ir"
)

// Block is a node of the graph.
type Block struct {
	// Edges has an element for each call of jump that Build can make.
	Edges []Edge
	// Head, if set, emits straight code first, whose values the blocks that it dominates may use, short of those after
	// its loop. If it returns a condition, that picks the first or else the second edge, and Build is not called.
	Head func() (cond *ir.Value)
	// Leave emits what belongs on the edge that a condition has picked.
	Leave func(edge int)
	// Build emits the block's code. Each path through it ends in a jump, or in a terminator of its own.
	// No other block may use its values: keep those in variables.
	Build func(jump func(to int))
	// Unroll is the hint for a loop that the block heads.
	Unroll uint64
}

// Edge leads to the block with index To.
type Edge struct {
	To int
	// Nested is set if the jump comes from within code where the target must not be built, such as a loop.
	Nested bool
}

// Build emits the blocks that the first one reaches.
func Build(b *ir.Builder, blocks []Block) { BuildWithin(b, blocks, len(blocks)) }

// BuildWithin is Build, but emits nothing and reports false if loops are nested deeper than maxDepth.
func BuildWithin(b *ir.Builder, blocks []Block, maxDepth int) bool {
	g := newGraph(blocks)
	if !g.findLoops(g.reversePostorder(), nil, maxDepth) {
		return false
	}
	g.place(g.reversePostorder())
	e := emitter{b: b, graph: g}
	if g.dispatches {
		e.selector = b.Variable(selectorBytes, selectorBytes)
	}
	e.subtree(g.start)
	return true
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
	switch {
	case n.loop != n:
		e.body(n)
	case len(n.afterLoop) > 0:
		e.followedBy(n.afterLoop[1:], func() {
			e.loop(n, n.afterLoop[0])
			e.subtree(n.afterLoop[0])
		})
	case n.leavesTo != nil:
		// Exits that stop at the loop's end, and go on from there, need no flag to say where they are bound.
		further := n.leavesTo.reach
		e.loop(n, n.leavesTo)
		n.leavesTo.reach = further
		e.b.Exit(further)
	default:
		e.loop(n, &node{})
	}
}

// loop builds the loop that n heads, whose exit leads to next.
func (e *emitter) loop(n, next *node) {
	var unroll uint64
	if n.block != nil {
		unroll = n.block.Unroll
	}
	e.b.Loop(nil, nil, unroll, func(loop *ir.Value) {
		n.restart, next.reach = loop, loop
		e.body(n)
	})
}

// body builds n and its followers.
func (e *emitter) body(n *node) {
	if n.block != nil && n.block.Head != nil {
		if cond := n.block.Head(); cond != nil {
			e.branch(n, cond)
			return
		}
	}
	e.followedBy(n.followers, func() { e.code(n) })
}

// branch gives a two-way block the shapes that source code has, which the passes know.
func (e *emitter) branch(n *node, cond *ir.Value) {
	take := func(edge int) {
		n.block.Leave(edge)
		e.jump(n, n.block.Edges[edge].To)
	}
	both := func(meeting *node) {
		arm := func(edge int) func(*ir.Value) {
			return func(construct *ir.Value) {
				if meeting != nil {
					meeting.reach = construct
				}
				take(edge)
			}
		}
		e.b.If(cond, nil, arm(0), arm(1))
	}
	if len(n.followers) > 0 {
		e.followedBy(n.followers[1:], func() {
			both(n.followers[0])
			e.subtree(n.followers[0])
		})
		return
	}
	// A side that only jumps is guarded, and the other goes on unnested. A loop's turn ends with its Continue.
	for _, jumps := range []func(to *node) bool{
		func(to *node) bool { return to.order > n.order && to.reach != nil },
		func(to *node) bool { return to.order <= n.order },
	} {
		if edge := slices.IndexFunc(n.edges, func(e edge) bool { return jumps(e.to) }); edge >= 0 {
			if edge == 1 {
				cond = e.b.Not(cond)
			}
			e.b.When(cond, func() { take(edge) })
			take(1 - edge)
			return
		}
	}
	both(nil)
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
