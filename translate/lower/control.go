package lower

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// SPIR-V lets a jump return, leave or continue the innermost loop, leave the innermost switch within that loop,
// or end its own side of an If. A Block is written as a switch. Any other jump goes in hops: it leaves
// the construct that is in its way with a number in a register, and code after that construct takes it further.

// route is one kind of jump to one construct.
type route struct {
	op ir.Op
	to *ir.Value
}

// passage is a route's number, and the registers that carry its live operands.
type passage struct {
	number    int64
	registers map[*ir.Value]int
}

// hops is what hops out of one construct.
type hops struct {
	routes    []route
	registers []int
}

type router struct {
	*opt.Rewriter
	uses *opt.Uses
	// through has an entry for each construct that is hopped out of, and each If that is left early.
	through   map[*ir.Value]*hops
	passages  map[route]passage
	breakable map[*ir.Value]bool
	// Only one route is taken at a time, so all share the registers of each type.
	types  []ir.Type
	byType map[ir.Type][]int
}

// routeRegister holds the number of the route being taken, or zero.
const routeRegister = 0

// MaxNesting is SPIR-V's limit.
const MaxNesting = 1023

// nesting gives the depth of the constructs within one.
func nesting(uses *opt.Uses, construct *ir.Value) (depth int) {
	for _, region := range construct.Regions {
		for _, v := range region.Code {
			if v.Op.IsConstruct() && uses.Live(v) {
				depth = max(depth, 1+nesting(uses, v))
			}
		}
	}
	return depth
}

// routeJumps repeats, since the folding in one round can put a new obstacle in a jump's way.
func (k *Kernel) routeJumps(uses *opt.Uses) *ir.Func {
	for {
		r := &router{
			uses: uses, types: []ir.Type{ir.I32}, byType: map[ir.Type][]int{},
			through: map[*ir.Value]*hops{}, passages: map[route]passage{}, breakable: map[*ir.Value]bool{},
		}
		uses.Walk(r.plan)
		if len(r.through) == 0 {
			if nesting(uses, uses.Func.Body) > MaxNesting {
				k.fail(fmt.Errorf("its branches and loops are nested more than %d deep once its calls are inlined", MaxNesting))
			}
			return uses.Func
		}
		uses = opt.Analyze(opt.Rewrite(uses, func(rewriter *opt.Rewriter) {
			r.Rewriter = rewriter
			r.Registers, r.Carried, r.Hook = r.Zeros(r.types), r.carried, r.rewrite
		}))
	}
}

func (r *router) plan(v *ir.Value) {
	if v.Op.IsConstruct() && v != r.uses.Func.Body {
		r.breakable[v] = v.Op == ir.OpLoop || v.Op == ir.OpSwitch || r.uses.LeftEarly(v)
		if v.Op == ir.OpIf && r.breakable[v] {
			r.through[v] = &hops{}
		}
	}
	if v.Op != ir.OpExit && v.Op != ir.OpContinue {
		return
	}
	way := route{v.Op, v.Owner}
	for hop := r.obstacle(v, v.Owner); hop != nil; hop = r.obstacle(hop, v.Owner) {
		h := r.through[hop]
		if h == nil {
			h = &hops{}
			r.through[hop] = h
		}
		if slices.Contains(h.routes, way) {
			return
		}
		h.routes = append(h.routes, way)
		h.registers = slices.AppendSeq(append(h.registers, routeRegister), maps.Values(r.passageOf(v).registers))
		slices.Sort(h.registers)
		h.registers = slices.Compact(h.registers)
	}
}

func (r *router) passageOf(jump *ir.Value) passage {
	way := route{jump.Op, jump.Owner}
	if p, ok := r.passages[way]; ok {
		return p
	}
	p := passage{int64(len(r.passages) + 1), map[*ir.Value]int{}}
	taken := map[ir.Type]int{}
	for _, receiver := range jump.Receivers() {
		if t := receiver.Type; r.uses.Live(receiver) {
			if taken[t] == len(r.byType[t]) {
				r.byType[t], r.types = append(r.byType[t], len(r.types)), append(r.types, t)
			}
			p.registers[receiver] = r.byType[t][taken[t]]
			taken[t]++
		}
	}
	r.passages[way] = p
	return p
}

// obstacle returns the construct that a jump from an instruction must leave first, or nil.
func (r *router) obstacle(from, to *ir.Value) *ir.Value {
	if to == r.uses.Func.Body {
		return nil
	}
	var innermost *ir.Value
	crossed := 0
	for c := r.uses.Parent(from); c != to; c = r.uses.Parent(c) {
		if c.Op == ir.OpLoop {
			return c
		}
		if r.breakable[c] {
			innermost, crossed = cmp.Or(innermost, c), crossed+1
		}
	}
	// Mesa 25 loses a jump to a loop through nested switches, and runs the code that it should skip.
	if to.Op == ir.OpLoop && crossed < 2 {
		return nil
	}
	return innermost
}

func (r *router) carried(construct *ir.Value) []int {
	if h := r.through[construct]; h != nil {
		return h.registers
	}
	return nil
}

// rewrite keeps the registers zero everywhere but in a hop.
func (r *router) rewrite(old *ir.Value) bool {
	switch {
	case r.through[old] != nil:
		r.KeepAsTarget(old)
		r.forward(old)
	case old.Op != ir.OpExit && old.Op != ir.OpContinue || r.obstacle(old, old.Owner) == nil:
		return false
	default:
		p := r.passageOf(old)
		r.Registers[routeRegister] = r.Int(ir.I32, p.number)
		for _, receiver := range old.Receivers() {
			if register, ok := p.registers[receiver]; ok {
				r.Registers[register] = r.Get(old.Args[receiver.Imm])
			}
		}
		hop := r.obstacle(old, old.Owner)
		r.hopOutOf(hop)
		r.clear(hop)
	}
	return true
}

// forward takes each route that has hopped out of a construct one step further.
func (r *router) forward(left *ir.Value) {
	type step struct {
		numbers []int64
		take    func()
	}
	var steps []*step
	onward := map[*ir.Value]*step{}
	for _, way := range r.through[left].routes {
		p, hop := r.passages[way], r.obstacle(left, way.to)
		switch {
		case hop == nil:
			steps = slices.Insert(steps, 0, &step{[]int64{p.number}, func() {
				held := slices.Clone(r.Registers)
				r.clear(left) // the target may be hopped out of too, and must not see this route
				r.Jump(way.op, way.to, func(receiver *ir.Value) []*ir.Value { return held[p.registers[receiver]:][:1] })
				copy(r.Registers, held)
			}})
		case onward[hop] == nil:
			onward[hop] = &step{[]int64{p.number}, func() { r.hopOutOf(hop) }}
			steps = append(steps, onward[hop])
		default:
			onward[hop].numbers = append(onward[hop].numbers, p.number)
		}
	}
	number := r.Registers[routeRegister]
	for i, s := range steps {
		switch {
		case i < len(steps)-1:
			taken := r.Bool(false)
			for _, n := range s.numbers {
				taken = r.Do(ir.OpOr, taken, r.DoInt(ir.OpEq, number, n))
			}
			r.When(taken, s.take)
		case left.Exits > 0:
			r.When(r.DoInt(ir.OpNe, number, 0), s.take)
		default:
			s.take()
		}
	}
	r.clear(left)
}

func (r *router) hopOutOf(construct *ir.Value) {
	r.Jump(ir.OpExit, construct, func(result *ir.Value) []*ir.Value { return r.Zeros([]ir.Type{result.Type}) })
}

func (r *router) clear(construct *ir.Value) {
	for _, register := range r.carried(construct) {
		r.Registers[register] = r.Const(r.types[register], 0)
	}
}
