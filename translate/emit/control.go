package emit

import (
	"math"
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
)

// construct holds the blocks that jumps to an IR construct reach.
type construct struct{ merge, next junction }

// junction is a block, and the jumps that have reached it so far.
type junction struct {
	label spirv.ID
	edges []edge
}

type edge struct {
	from spirv.ID
	// jump is nil for an edge that is never taken.
	jump *ir.Value
}

func (e *emitter) open(label spirv.ID) {
	e.code.Add(spirv.OpLabel, label)
	e.block = label
}

func (e *emitter) end(op spirv.Op, operands ...uint32) {
	e.code.Add(op, operands...)
	e.block = 0
}

func (e *emitter) jump(v *ir.Value) {
	switch {
	case v.Op == ir.OpUnreachable:
		e.end(spirv.OpUnreachable)
	case v.Owner == e.k.Entry.Body:
		e.end(spirv.OpReturn)
	case e.constructs[v.Owner] == nil: // the end of a block that needed no construct
		for i, result := range v.Owner.Results {
			e.ids[result.ID] = e.id(v.Args[i])
		}
	default:
		to := &e.constructs[v.Owner].merge
		if v.Op == ir.OpContinue {
			to = &e.constructs[v.Owner].next
		}
		to.edges = append(to.edges, edge{e.block, v})
		e.end(spirv.OpBranch, to.label)
	}
}

func (e *emitter) construct(v *ir.Value) {
	if v.Op == ir.OpBlock && !e.uses.LeftEarly(v) {
		e.region(v.Regions[0].Code)
		return
	}
	c := &construct{merge: junction{label: e.NewID()}}
	e.constructs[v] = c
	if v.Op == ir.OpLoop {
		e.loop(v, c)
	} else {
		e.branch(v, c)
	}
	e.open(c.merge.label)
	for _, result := range v.Results {
		if e.uses.Live(result) {
			e.ids[result.ID] = e.NewID()
			e.phi(e.ids[result.ID], result, c.merge.edges)
		}
	}
}

func (e *emitter) phi(id spirv.ID, receiver *ir.Value, edges []edge) {
	operands := []uint32{e.typeOf(receiver.Type), id}
	for _, in := range edges {
		if in.jump == nil {
			operands = append(operands, e.constant(receiver.Type, 0), in.from)
		} else {
			operands = append(operands, e.id(in.jump.Args[receiver.Imm]), in.from)
		}
	}
	e.code.Add(spirv.OpPhi, operands...)
}

func (e *emitter) branch(v *ir.Value, c *construct) {
	labels := make([]spirv.ID, len(v.Regions))
	for i := range labels {
		labels[i] = e.NewID()
	}
	e.code.Add(spirv.OpSelectionMerge, c.merge.label, 0)
	switch v.Op {
	case ir.OpIf:
		e.end(spirv.OpBranchConditional, e.id(v.Args[0]), labels[0], labels[1])
	case ir.OpBlock:
		e.end(spirv.OpSwitch, e.word(0), labels[0])
	default:
		operands := []uint32{e.id(v.Args[0]), labels[len(v.Cases)]}
		for i, values := range v.Cases {
			for _, value := range values {
				operands = append(operands, uint32(value), labels[i])
			}
		}
		e.end(spirv.OpSwitch, operands...)
	}
	for i, region := range v.Regions {
		e.open(labels[i])
		e.region(region.Code)
	}
}

func (e *emitter) loop(v *ir.Value, c *construct) {
	before, header, body := e.block, e.NewID(), e.NewID()
	c.next.label = e.NewID()
	e.end(spirv.OpBranch, header)

	e.open(header)
	next := make([]spirv.ID, len(v.Params))
	for i, param := range v.Params {
		if !e.uses.Live(param) {
			continue
		}
		first := e.id(v.Args[i])
		if next[i] = first; v.Continues > 0 {
			next[i] = e.NewID()
		}
		e.ids[param.ID] = e.do(spirv.OpPhi, e.typeOf(param.Type), first, before, next[i], c.next.label)
	}
	var never spirv.ID
	if e.k.Target.LosesLoopResults() && e.givesComputedResult(v) {
		// A second way out, which the driver cannot rule out, makes it keep the results' phis.
		// Each loop has its own test, since that of an enclosing loop is known to fail.
		never = e.do(spirv.OpIEqual, e.typeOf(ir.Bool), e.input(ir.WorkgroupID+2), e.word(math.MaxUint32-uint32(v.ID)))
	}
	e.code.Add(spirv.OpLoopMerge, c.merge.label, c.next.label, e.loopControl(v))
	e.Loops = true
	if never != 0 {
		c.merge.edges = append(c.merge.edges, edge{from: header})
		e.end(spirv.OpBranchConditional, never, c.merge.label, body)
	} else {
		e.end(spirv.OpBranch, body)
	}

	e.open(body)
	e.region(v.Regions[0].Code)

	e.open(c.next.label)
	for i, param := range v.Params {
		if e.uses.Live(param) && v.Continues > 0 {
			e.phi(next[i], param, c.next.edges)
		}
	}
	e.end(spirv.OpBranch, header)
}

// givesComputedResult reports whether a loop is left with a value other than a constant or one of its parameters.
func (e *emitter) givesComputedResult(loop *ir.Value) bool {
	for _, jump := range e.uses.Jumps(loop) {
		for i, arg := range jump.Args {
			if jump.Op == ir.OpExit && e.uses.Live(loop.Results[i]) && !arg.IsConst() && arg.Op != ir.OpParam {
				return true
			}
		}
	}
	return false
}

func (e *emitter) loopControl(loop *ir.Value) uint32 {
	switch {
	case loop.Imm == ir.UnrollNever:
		return spirv.LoopDontUnroll
	case e.k.Target.CPU && accessesMemory(loop):
		// There an access is a branch for each lane: copies of it take long to compile, and run no faster.
		return spirv.LoopDontUnroll
	case loop.Imm == ir.UnrollAuto:
		return 0
	}
	return spirv.LoopUnroll
}

// accessesMemory reports whether a loop does so outside its inner loops, or has any of those.
func accessesMemory(construct *ir.Value) bool {
	return slices.ContainsFunc(construct.Regions, func(region *ir.Region) bool {
		return slices.ContainsFunc(region.Code, func(v *ir.Value) bool {
			if v.Op.IsConstruct() {
				return v.Op == ir.OpLoop || accessesMemory(v)
			}
			return !v.Op.IsPure() && !v.Op.IsTerminator()
		})
	})
}
