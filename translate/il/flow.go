package il

import (
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
	"clinker/translate/structurize"
)

// flow is a function's control-flow graph.
type flow struct {
	blocks []block
	// numbers gives the index of the block that a label begins.
	numbers map[spirv.ID]int
	phis    []instruction
	// moves lists what the phis get along each edge, which is a pair of labels.
	moves map[[2]spirv.ID][]move
}

type block struct {
	label spirv.ID
	code  []spirv.Instruction
	last  spirv.Instruction
	// unroll is the hint of the loop that the block heads.
	unroll uint64
}

type move struct {
	phi  *instruction
	from spirv.ID
}

func (r *reader) cutBlocks(code []spirv.Instruction) *flow {
	f := &flow{numbers: map[spirv.ID]int{}, moves: map[[2]spirv.ID][]move{}}
	for ; len(code) > 0; code = code[1:] {
		r.offset = code[0].Offset
		if op := code[0].Op; op == spirv.OpLine || op == spirv.OpNoLine || op == spirv.OpExtInst {
			continue // debug information may follow a block's end
		}
		end := slices.IndexFunc(code, func(in spirv.Instruction) bool { return in.Op >= spirv.OpBranch && in.Op <= spirv.OpUnreachable })
		if code[0].Op != spirv.OpLabel || end < 0 {
			fail("a block must start with a label, and end with a branch or a return")
		}
		label := operands(code[0].Operands)
		b := block{label: label.next(), code: code[1:end], last: code[end]}
		for _, in := range b.code {
			if r.offset = in.Offset; in.Op == spirv.OpPhi {
				f.addPhi(r.decode(in), b.label)
			} else if in.Op == spirv.OpLoopMerge {
				b.unroll = unrollHint(in.Operands)
			}
		}
		f.numbers[b.label], f.blocks, code = len(f.blocks), append(f.blocks, b), code[end:]
	}
	if len(f.blocks) > maxBlocks {
		fail("a function has more than %d blocks", maxBlocks)
	}
	return f
}

func (f *flow) addPhi(phi instruction, label spirv.ID) {
	f.phis = append(f.phis, phi)
	for len(phi.operands) > 0 {
		from, edge := phi.next(), [2]spirv.ID{phi.next(), label}
		f.moves[edge] = append(f.moves[edge], move{&phi, from})
	}
}

func unrollHint(o operands) uint64 {
	o.next()
	o.next()
	switch control := o.next(); {
	case control&spirv.LoopDontUnroll != 0:
		return ir.UnrollNever
	case control&spirv.LoopPartialCount != 0 && len(o) > 0:
		return uint64(min(o[len(o)-1], ir.UnrollFully))
	case control&spirv.LoopUnroll != 0:
		return ir.UnrollFully
	}
	return ir.UnrollAuto
}

func (b *body) buildBlocks(f *flow) {
	for _, phi := range f.phis {
		b.phis[phi.offset] = b.temporary(phi.typ)
	}
	selectors := b.selectorTypes(f)
	graph := make([]structurize.Block, len(f.blocks))
	for i := range graph {
		b.offset = f.blocks[i].last.Offset
		graph[i] = b.node(f, &f.blocks[i], selectors)
	}
	if !structurize.BuildWithin(b.Builder, graph, maxNesting) {
		fail("loops are nested more than %d deep", maxNesting)
	}
}

// selectorTypes finds the types of the switches' selectors, on which the width of their literals depends.
func (b *body) selectorTypes(f *flow) map[spirv.ID]*typ {
	types := map[spirv.ID]*typ{}
	for _, block := range f.blocks {
		if o := operands(block.last.Operands); block.last.Op == spirv.OpSwitch {
			id := o.next()
			if types[id] = nil; b.globals[id] != nil {
				types[id] = b.globals[id].typ
			}
		}
	}
	if len(types) == 0 {
		return nil
	}
	for i, id := range b.function.params {
		types[id] = b.function.typ.members[i].typ
	}
	for _, in := range b.function.code {
		// Only an instruction with a result starts with a type.
		if len(in.Operands) >= 2 && b.types[in.Operands[0]] != nil {
			types[in.Operands[1]] = b.types[in.Operands[0]]
		}
	}
	return types
}

func (b *body) node(f *flow, from *block, selectors map[spirv.ID]*typ) structurize.Block {
	o := operands(from.last.Operands)
	var selector spirv.ID
	var targets []spirv.ID
	var cases [][]uint64
	switch from.last.Op {
	case spirv.OpBranch:
		targets = []spirv.ID{o.next()}
	case spirv.OpBranchConditional:
		selector, targets = o.next(), []spirv.ID{o.next(), o.next()}
	case spirv.OpSwitch:
		selector = o.next()
		cases, targets = groupCases(selectors[selector], o)
	}
	node := structurize.Block{Unroll: from.unroll}
	for _, label := range targets {
		to, known := f.numbers[label]
		if !known {
			fail("%%%d is no label of the function", label)
		}
		node.Edges = append(node.Edges, structurize.Edge{To: to})
	}
	node.Head = func() (cond *ir.Value) {
		for _, in := range from.code {
			b.run(in)
		}
		if b.offset = from.last.Offset; from.last.Op == spirv.OpBranchConditional {
			return b.selector(selector, spirv.OpTypeBool)
		}
		return nil
	}
	node.Leave = func(edge int) {
		b.offset = from.last.Offset
		for _, m := range f.moves[[2]spirv.ID{from.label, targets[edge]}] {
			b.store(b.phis[m.phi.offset], m.phi.typ, b.value(m.from).lanes)
		}
	}
	node.Build = func(jump func(int)) {
		take := func(_ *ir.Value, edge int) {
			node.Leave(edge)
			jump(node.Edges[edge].To)
		}
		switch from.last.Op {
		case spirv.OpBranch:
			take(nil, 0)
		case spirv.OpSwitch:
			b.Switch(b.selector(selector, spirv.OpTypeInt), cases, nil, take)
		case spirv.OpReturn:
			b.returnValue(value{})
		case spirv.OpReturnValue:
			b.returnValue(b.value(o.next()))
		default:
			b.Unreachable()
		}
	}
	return node
}

func (b *body) selector(id spirv.ID, kind spirv.Op) *ir.Value {
	v := b.value(id)
	if v.op != kind {
		fail("the branch's operand has the wrong type")
	}
	return v.lanes[0]
}

// groupCases lists the values that lead to each target of a switch. The last target, which has no list, is the default.
func groupCases(selector *typ, o operands) (cases [][]uint64, targets []spirv.ID) {
	if selector == nil || selector.op != spirv.OpTypeInt {
		fail("a switch needs an integer")
	}
	otherwise, arms, seen := o.next(), map[spirv.ID]int{}, map[uint64]bool{}
	for len(o) > 0 {
		literal, target := o.number(selector.lane), o.next()
		if seen[literal] {
			fail("the switch has the case %d twice", literal)
		}
		if seen[literal] = true; target == otherwise {
			continue
		}
		if _, known := arms[target]; !known {
			arms[target], cases, targets = len(cases), append(cases, nil), append(targets, target)
		}
		cases[arms[target]] = append(cases[arms[target]], literal)
	}
	return cases, append(targets, otherwise)
}
