package generate

import (
	"clinker/translate/check/tree"
	"clinker/translate/ir"
	"clinker/translate/structurize"
)

// flow is the control-flow graph of a statement with labels.
// Only the statements that hold a label are taken apart: the others stay whole within the blocks.
type flow struct {
	*generator
	blocks []flowBlock
	// starts holds the block that each label begins.
	starts map[*tree.Label]int
	// open is the block that statements are added to.
	open int
}

type flowBlock struct {
	code []tree.Stmt
	// selector picks one of next: it is nil, a condition, or with cases a switch's value.
	selector *tree.Expr
	cases    [][]uint64
	next     []int
}

func (g *generator) unstructured(s tree.Stmt) {
	f := &flow{generator: g, blocks: make([]flowBlock, 1), starts: map[*tree.Label]int{}}
	f.takeApart(s)
	for i := range f.blocks {
		f.endWithJump(&f.blocks[i])
	}
	g.b.Block(nil, func(end *ir.Value) {
		graph := make([]structurize.Block, len(f.blocks))
		for i := range graph {
			graph[i] = f.node(&f.blocks[i], end)
		}
		structurize.Build(g.b, graph)
	})
}

func (f *flow) newBlock() int {
	f.blocks = append(f.blocks, flowBlock{})
	return len(f.blocks) - 1
}

func (f *flow) blockAt(label *tree.Label) int {
	if _, known := f.starts[label]; !known {
		f.starts[label] = f.newBlock()
	}
	return f.starts[label]
}

// end gives the open block its successors, and opens another.
func (f *flow) end(opened int, selector *tree.Expr, next ...int) {
	f.blocks[f.open].selector, f.blocks[f.open].next = selector, next
	f.open = opened
}

func (f *flow) runInto(block int) { f.end(block, nil, block) }

func (f *flow) add(s tree.Stmt) {
	if tree.IsEntered(s) {
		f.takeApart(s)
		return
	}
	if s == nil {
		return
	}
	f.blocks[f.open].code = append(f.blocks[f.open].code, s)
	if !runsOn(s) {
		f.end(f.newBlock(), nil)
	}
}

func (f *flow) takeApart(s tree.Stmt) {
	switch s := s.(type) {
	case *tree.Label:
		f.runInto(f.blockAt(s))
	case *tree.Block:
		f.allocate(s.Variables...)
		for _, inner := range s.List {
			f.add(inner)
		}
	case *tree.If:
		then, otherwise, after := f.newBlock(), f.newBlock(), f.newBlock()
		f.end(then, s.Cond, then, otherwise)
		f.add(s.Then)
		f.end(otherwise, nil, after)
		f.add(s.Else)
		f.runInto(after)
	case *tree.Loop:
		f.takeApartLoop(s)
	case *tree.Switch:
		values, labels := groupCases(s)
		next := make([]int, len(labels))
		for i, label := range labels {
			next[i] = f.blockAt(label)
		}
		f.blocks[f.open].cases = values
		f.end(f.newBlock(), s.X, next...)
		f.add(s.Body)
		f.runInto(f.blockAt(&s.Break))
	}
}

func (f *flow) takeApartLoop(s *tree.Loop) {
	test, body, after := f.newBlock(), f.newBlock(), f.blockAt(&s.Break)
	if s.TestLast {
		f.runInto(body)
	} else {
		f.end(body, nil, test)
	}
	f.add(s.Body)
	f.runInto(f.blockAt(&s.Continue))
	if s.Step != nil {
		f.add(s.Step)
	}
	f.runInto(test)
	if s.Cond == nil {
		f.end(after, nil, body)
	} else {
		f.end(after, s.Cond, body, after)
	}
}

// endWithJump turns a block's last statement into its edge, if that is a jump within the graph.
func (f *flow) endWithJump(block *flowBlock) {
	last := len(block.code) - 1
	if last < 0 {
		return
	}
	if jump, ok := block.code[last].(*tree.Jump); ok {
		if to, within := f.starts[jump.To]; within {
			block.code, block.next = block.code[:last], []int{to}
		}
	}
}

// destination follows a jump through blocks that only jump on, each of which would cost a level of nesting.
// It reports false if the jump just leaves the statement.
func (f *flow) destination(to int) (_ int, within bool) {
	const maxHops = 32 // they may form a cycle
	for range maxHops {
		block := &f.blocks[to]
		switch {
		case len(block.code) > 0 || block.selector != nil:
			return to, true
		case len(block.next) == 0:
			return 0, false
		}
		to = block.next[0]
	}
	return to, true
}

func (f *flow) node(block *flowBlock, end *ir.Value) (node structurize.Block) {
	addEdge := func(to int, nested bool) {
		if to, within := f.destination(to); within {
			node.Edges = append(node.Edges, structurize.Edge{To: to, Nested: nested})
		}
	}
	var targets []*tree.Label
	note := func(label *tree.Label) {
		if to, within := f.starts[label]; within {
			targets = append(targets, label)
			addEdge(to, true)
		}
	}
	for _, s := range block.code {
		tree.VisitJumps(s, note)
	}
	tree.VisitJumps(block.selector, note)
	for _, to := range block.next {
		addEdge(to, false)
	}
	node.Build = func(follow func(int)) {
		jump := func(to int) {
			if to, within := f.destination(to); within {
				follow(to)
			} else {
				f.b.Exit(end)
			}
		}
		for _, label := range targets {
			f.jumps[label] = func() { jump(f.starts[label]) }
		}
		f.statements(block.code)
		switch next := block.next; {
		case len(next) == 0:
			f.b.Exit(end)
		case block.selector == nil:
			jump(next[0])
		case laneType(block.selector.Type.Type) == ir.Bool:
			f.branch(f.scalar(block.selector), func() { jump(next[0]) }, func() { jump(next[1]) })
		default:
			f.b.Switch(f.scalar(block.selector), block.cases, nil, func(_ *ir.Value, i int) { jump(next[i]) })
		}
	}
	return node
}
