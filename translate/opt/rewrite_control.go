package opt

import (
	"slices"

	"clinker/translate/ir"
)

// jumpTarget says what has become of an old construct, for the jumps that aim at it.
type jumpTarget struct {
	// exit takes the old Exits. next takes the old Continues: a loop, or one turn's block in an unrolled loop.
	exit, next *ir.Value
	// results and params are the old ones that are kept.
	results, params []*ir.Value
	registers       []int
	// given is what the Exits agree on, and passed what the Continues of one unrolled turn do.
	given, passed agreement
}

// agreement holds, for each result of a new construct, the value that every Exit so far has given, or nil.
type agreement []*ir.Value

func (a *agreement) add(args []*ir.Value) {
	if *a == nil {
		*a = args
	}
	for i, arg := range args {
		if (*a)[i] != arg {
			(*a)[i] = nil
		}
	}
}

// resolve replaces the construct's results by agreed values from outside it.
func (a agreement) resolve(results []*ir.Value, construct *ir.Value) []*ir.Value {
	results = slices.Clone(results)
	for i, v := range a {
		if v != nil && (v.IsConst() || v.ID < construct.ID) {
			results[i] = v
		}
	}
	return results
}

// Jump copies an Exit or a Continue that aims at an old construct. carried maps the jump's
// operand for each of the construct's old results or parameters.
func (r *Rewriter) Jump(op ir.Op, construct *ir.Value, carried func(becomes *ir.Value) []*ir.Value) {
	if r.Dead() {
		return
	}
	target := r.targets[construct]
	receivers := target.results
	if op == ir.OpContinue {
		receivers = target.params
	}
	args := make([]*ir.Value, 0, len(receivers)+len(target.registers))
	for _, receiver := range receivers {
		args = append(args, carried(receiver)...)
	}
	args = r.appendRegisters(args, target.registers)
	switch {
	case op == ir.OpExit:
		target.given.add(args)
		r.Exit(target.exit, args...)
	case target.next.Op == ir.OpLoop:
		r.Continue(target.next, args...)
	default:
		target.passed.add(args)
		r.Exit(target.next, args...)
	}
}

func (r *Rewriter) copyJump(old *ir.Value) {
	var parts [MaxParts]*ir.Value
	r.Jump(old.Op, old.Owner, func(becomes *ir.Value) []*ir.Value {
		return r.appendNew(parts[:0], old.Args[becomes.Imm], becomes)
	})
}

func (r *Rewriter) copyConstruct(old *ir.Value) {
	switch old.Op {
	case ir.OpBlock:
		r.flatten(old, old.Regions[0])
	case ir.OpLoop:
		r.copyLoop(old)
	default:
		r.copyBranch(old)
	}
}

func (r *Rewriter) copyBranch(old *ir.Value) {
	selector := r.Get(old.Args[0])
	switch {
	case selector.IsConst() && old.Op == ir.OpIf:
		r.flatten(old, old.Regions[1-selector.Imm])
	case selector.IsConst() || old.Op == ir.OpSwitch && len(old.Cases) == 0:
		arm := slices.IndexFunc(old.Cases, func(values []uint64) bool { return slices.ContainsFunc(values, selector.Is) })
		if arm < 0 {
			arm = len(old.Cases)
		}
		r.flatten(old, old.Regions[arm])
	case old.Op == ir.OpIf && r.Hook == nil && r.speculationCost(old, 0) <= maxSpeculated:
		r.speculate(old, selector)
	default:
		r.Branch(old, selector, old.Cases)
	}
}

// Branch copies an old If or Switch with a new selector and cases.
func (r *Rewriter) Branch(old, selector *ir.Value, cases [][]uint64) {
	r.rebuild(old, func(target *jumpTarget, results []ir.Type) []*ir.Value {
		before := r.appendRegisters(nil, target.registers)
		arm := func(construct *ir.Value, i int) {
			target.exit = construct
			r.setRegisters(target.registers, before)
			r.copyCode(old.Regions[i].Code)
		}
		if old.Op == ir.OpSwitch {
			return r.Switch(selector, cases, results, arm)
		}
		then, otherwise := func(c *ir.Value) { arm(c, 0) }, func(c *ir.Value) { arm(c, 1) }
		if isNot(selector) {
			return r.If(selector.Args[0], results, otherwise, then)
		}
		return r.If(selector, results, then, otherwise)
	})
}

// KeepAsTarget copies an old construct, unfolded, so that a Jump from any depth within it can leave it.
// An If goes inside a new Block, which takes its Exits.
func (r *Rewriter) KeepAsTarget(old *ir.Value) {
	switch old.Op {
	case ir.OpLoop:
		r.bind(old.Params, old.Args)
		r.keepLoop(old)
	case ir.OpSwitch:
		r.Branch(old, r.Get(old.Args[0]), old.Cases)
	case ir.OpIf:
		r.branchInBlock(old)
	default:
		r.inBlock(old, func(*jumpTarget) { r.copyCode(old.Regions[0].Code) })
	}
}

func (r *Rewriter) branchInBlock(old *ir.Value) {
	r.inBlock(old, func(target *jumpTarget) {
		before := r.appendRegisters(nil, target.registers)
		r.If(r.Get(old.Args[0]), nil,
			func(*ir.Value) { r.copyCode(old.Regions[0].Code) },
			func(*ir.Value) {
				r.setRegisters(target.registers, before)
				r.copyCode(old.Regions[1].Code)
			})
	})
}

// flatten copies the one region of an old construct that runs, without a construct if it needs none.
func (r *Rewriter) flatten(old *ir.Value, region *ir.Region) {
	if r.LeftEarly(old) {
		r.inBlock(old, func(*jumpTarget) { r.copyCode(region.Code) })
		return
	}
	last := region.Terminator()
	if last.Op != ir.OpExit || last.Owner != old {
		r.copyCode(region.Code)
		return
	}
	r.copyCode(region.Code[:len(region.Code)-1])
	r.bind(old.Results, last.Args)
}

// bind makes the live ones among old receivers stand for other old values.
func (r *Rewriter) bind(receivers, olds []*ir.Value) {
	if r.Dead() {
		return
	}
	var values []*ir.Value
	receivers = r.liveAmong(receivers)
	for _, receiver := range receivers {
		values = r.appendNew(values, olds[receiver.Imm], receiver)
	}
	r.SetAll(receivers, values)
}

func (r *Rewriter) inBlock(old *ir.Value, body func(*jumpTarget)) {
	r.rebuild(old, func(target *jumpTarget, results []ir.Type) []*ir.Value {
		return r.Block(results, func(block *ir.Value) {
			target.exit = block
			body(target)
		})
	})
}

// rebuild makes a new construct through build, and binds the old one's results to it.
func (r *Rewriter) rebuild(old *ir.Value, build func(*jumpTarget, []ir.Type) []*ir.Value) {
	target := &jumpTarget{results: r.liveAmong(old.Results)}
	if r.Carried != nil {
		target.registers = r.Carried(old)
	}
	r.targets[old] = target
	types := append(r.newTypes(target.results), ir.TypesOf(r.appendRegisters(nil, target.registers))...)
	results := build(target, types)
	results = target.given.resolve(results, target.exit)
	r.setRegisters(target.registers, r.SetAll(target.results, results))
}

func (r *Rewriter) copyLoop(old *ir.Value) {
	r.bind(old.Params, old.Args)
	if old.Continues == 0 {
		r.flatten(old, old.Regions[0])
		return
	}
	r.keepLoop(old)
}

func (r *Rewriter) keepLoop(old *ir.Value) {
	r.rebuild(old, func(target *jumpTarget, results []ir.Type) []*ir.Value {
		target.params = r.changingParams(old)
		first := r.appendRegisters(r.GetAll(target.params), target.registers)
		return r.Loop(first, results, old.Imm, func(loop *ir.Value) {
			target.exit, target.next = loop, loop
			r.setRegisters(target.registers, r.SetAll(target.params, loop.Params))
			r.copyCode(old.Regions[0].Code)
		})
	})
}

// changingParams lists the live parameters of an old loop that some turn gives another value.
func (r *Rewriter) changingParams(loop *ir.Value) []*ir.Value {
	return slices.DeleteFunc(r.liveAmong(loop.Params), func(param *ir.Value) bool {
		return !slices.ContainsFunc(r.Jumps(loop), func(jump *ir.Value) bool {
			return jump.Op == ir.OpContinue && jump.Args[param.Imm] != param && jump.Args[param.Imm] != loop.Args[param.Imm]
		})
	})
}

func (r *Rewriter) liveAmong(olds []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(olds), func(v *ir.Value) bool { return !r.Live(v) })
}

func (r *Rewriter) appendRegisters(values []*ir.Value, registers []int) []*ir.Value {
	for _, register := range registers {
		values = append(values, r.Registers[register])
	}
	return values
}

func (r *Rewriter) setRegisters(registers []int, values []*ir.Value) {
	for i, register := range registers {
		r.Registers[register] = values[i]
	}
}

// maxSpeculated is about what a branch costs, in instructions, with the sharing of values that it prevents.
const maxSpeculated = 14

// speculationCost counts the instructions on both sides of an old If, stopping once they are too many or cannot run unasked.
func (r *Rewriter) speculationCost(branch *ir.Value, cost int) int {
	for _, region := range branch.Regions {
		for _, v := range region.Code {
			switch {
			case cost > maxSpeculated:
				return cost
			case v.Op == ir.OpExit && v.Owner == branch, !v.Op.IsTerminator() && !r.Live(v):
			case v.Op == ir.OpIf:
				cost = r.speculationCost(v, cost+1)
			case !v.Op.IsPure() || v.Op >= ir.OpDivS && v.Op <= ir.OpRemU || v.Op == ir.OpFDiv || v.Op >= ir.OpSqrt && v.Op <= ir.OpCos:
				return maxSpeculated + 1
			case v.Type.IsFloat() || v.Op == ir.OpFToS || v.Op == ir.OpFToU:
				cost += 2 // a branch round float arithmetic usually guards a rare case
			default:
				cost++
			}
		}
	}
	return cost
}

// speculate runs both sides of an old If, and selects among their results.
func (r *Rewriter) speculate(old, cond *ir.Value) {
	for _, region := range old.Regions {
		r.copyCode(region.Code[:len(region.Code)-1])
	}
	yes, no := old.Regions[0].Terminator().Args, old.Regions[1].Terminator().Args
	for _, result := range r.liveAmong(old.Results) {
		r.Set(result, r.Select(cond, r.Get(yes[result.Imm]), r.Get(no[result.Imm])))
	}
}
