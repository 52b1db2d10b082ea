package lower

import (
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

type router struct {
	*opt.Rewriter
	uses *opt.Uses
	// through lists the routes that hop out of each construct. An If that is left early has an entry too.
	through map[*ir.Value][]route
	// first holds the register of each route's first operand, which also serves as its number.
	first     map[route]int
	breakable map[*ir.Value]bool
	zeros     []ir.Type
}

// routeRegister holds the number of the route being taken, or zero.
const routeRegister = 0

// routeJumps repeats, since the folding in one round can put a new obstacle in a jump's way.
func (k *Kernel) routeJumps(uses *opt.Uses) *ir.Func {
	for {
		r := &router{
			uses: uses, zeros: []ir.Type{ir.I32},
			through: map[*ir.Value][]route{}, first: map[route]int{}, breakable: map[*ir.Value]bool{},
		}
		uses.Walk(r.plan)
		if len(r.through) == 0 {
			return uses.Func
		}
		uses = opt.Analyze(opt.Rewrite(uses, func(rewriter *opt.Rewriter) {
			r.Rewriter = rewriter
			r.Registers, r.Carried, r.Hook = r.Zeros(r.zeros), r.carried, r.rewrite
		}))
	}
}

func (r *router) plan(v *ir.Value) {
	if v.Op.IsConstruct() && v != r.uses.Func.Body {
		r.breakable[v] = v.Op == ir.OpLoop || v.Op == ir.OpSwitch || r.uses.LeftEarly(v)
		if v.Op == ir.OpIf && r.breakable[v] {
			r.through[v] = nil
		}
	}
	if v.Op != ir.OpExit && v.Op != ir.OpContinue {
		return
	}
	way := route{v.Op, v.Owner}
	for hop := r.obstacle(v, v.Owner); hop != nil && !slices.Contains(r.through[hop], way); hop = r.obstacle(hop, v.Owner) {
		r.through[hop] = append(r.through[hop], way)
		if r.first[way] == 0 {
			r.first[way] = len(r.zeros)
			// The spare register gives a route with no operands a number of its own.
			r.zeros = append(append(r.zeros, ir.TypesOf(v.Receivers())...), ir.I32)
		}
	}
}

// obstacle returns the construct that a jump from an instruction must leave first, or nil.
func (r *router) obstacle(from, to *ir.Value) *ir.Value {
	if to == r.uses.Func.Body {
		return nil
	}
	var innermost *ir.Value
	for c := r.uses.Parent(from); c != to; c = r.uses.Parent(c) {
		if c.Op == ir.OpLoop {
			return c
		}
		if innermost == nil && r.breakable[c] && to.Op != ir.OpLoop {
			innermost = c
		}
	}
	return innermost
}

func (r *router) carried(construct *ir.Value) []int {
	var registers []int
	for i, way := range r.through[construct] {
		if i == 0 {
			registers = append(registers, routeRegister)
		}
		for _, receiver := range r.receivers(way) {
			registers = append(registers, r.first[way]+int(receiver.Imm))
		}
	}
	return registers
}

func (r *router) receivers(way route) []*ir.Value {
	all := (&ir.Value{Op: way.op, Owner: way.to}).Receivers()
	return slices.DeleteFunc(slices.Clone(all), func(v *ir.Value) bool { return !r.uses.Live(v) })
}

func (r *router) rewrite(old *ir.Value) bool {
	if old.Op == ir.OpExit || old.Op == ir.OpContinue {
		r.take(route{old.Op, old.Owner}, old, func(receiver *ir.Value) *ir.Value { return r.Get(old.Args[receiver.Imm]) })
		return true
	}
	ways, ok := r.through[old]
	if !ok {
		return false
	}
	r.KeepAsTarget(old)
	held := map[int]*ir.Value{}
	for _, register := range r.carried(old) {
		held[register] = r.Registers[register]
		r.clear(register)
	}
	for i, way := range ways {
		onward := func() {
			r.take(way, old, func(receiver *ir.Value) *ir.Value { return held[r.first[way]+int(receiver.Imm)] })
		}
		if old.Exits == 0 && i == len(ways)-1 {
			onward()
		} else {
			r.When(r.DoInt(ir.OpEq, held[routeRegister], int64(r.first[way])), onward)
		}
	}
	return true
}

// take makes a route's next hop from an old instruction. Registers are zero everywhere but in a hop.
func (r *router) take(way route, from *ir.Value, operand func(receiver *ir.Value) *ir.Value) {
	hop := r.obstacle(from, way.to)
	if hop == nil {
		r.Jump(way.op, way.to, func(receiver *ir.Value) []*ir.Value { return []*ir.Value{operand(receiver)} })
		return
	}
	r.Registers[routeRegister] = r.Int(ir.I32, int64(r.first[way]))
	for _, receiver := range r.receivers(way) {
		r.Registers[r.first[way]+int(receiver.Imm)] = operand(receiver)
	}
	r.Jump(ir.OpExit, hop, func(result *ir.Value) []*ir.Value { return r.Zeros([]ir.Type{result.Type}) })
	for _, register := range r.carried(hop) {
		r.clear(register)
	}
}

func (r *router) clear(register int) { r.Registers[register] = r.Const(r.zeros[register], 0) }
