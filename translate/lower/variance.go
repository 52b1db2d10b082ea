package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// variance tells what may differ between the same work-item of neighbouring work-groups.
type variance struct {
	uses    *opt.Uses
	aliases *aliases
	// varying and loaded hold, by ID, whether a value may differ and whether it depends on memory.
	varying, loaded []bool
	// apart holds the constructs in which the groups may go different ways, so that each runs its own copy.
	apart map[*ir.Value]bool
	// guessed holds the Ifs at which the groups probably agree, and can start again one by one if they do not.
	guessed map[*ir.Value]bool
	// ownCopy holds the classes of local memory whose contents may differ.
	ownCopy map[*aliasClass]bool
	// stored holds the constructs that a jump may reach after something was stored.
	stored map[route]bool

	cooperates, changed bool
}

func findVariance(uses *opt.Uses) *variance {
	n := uses.Func.NumValues
	a := &variance{
		uses: uses, aliases: findAliases(uses), varying: make([]bool, n), loaded: make([]bool, n),
		apart: map[*ir.Value]bool{}, guessed: map[*ir.Value]bool{}, ownCopy: map[*aliasClass]bool{}, stored: map[route]bool{},
		cooperates: contains(uses, func(v *ir.Value) bool { return v.Op == ir.OpBarrier || v.Op.NeedsSubgroup() || v.Type == ir.LocalPtr }),
	}
	for a.changed = true; a.changed; {
		a.changed = false
		clear(a.guessed)
		a.construct(uses.Func.Body, false, nil)
	}
	return a
}

func isGroupSeed(v *ir.Value) bool {
	return v.Op == ir.OpBuiltin && ir.Builtin(v.Imm) == ir.WorkgroupID
}

func raise[K comparable](a *variance, set map[K]bool, key K, wanted bool) {
	if wanted && !set[key] {
		set[key], a.changed = true, true
	}
}

func (a *variance) note(v *ir.Value, varying, loaded bool) {
	if varying && !a.varying[v.ID] || loaded && !a.loaded[v.ID] {
		a.varying[v.ID], a.loaded[v.ID], a.changed = a.varying[v.ID] || varying, a.loaded[v.ID] || loaded, true
	}
}

// construct returns whether something may have been stored by the time that v is left.
// within is the outermost enclosing construct that runs apart.
func (a *variance) construct(v *ir.Value, stored bool, within *ir.Value) bool {
	switch {
	case v.Op == ir.OpLoop:
		a.carry(v)
	case len(v.Args) == 0 || !a.varying[v.Args[0].ID] || within != nil:
	case v.Op == ir.OpIf && !stored && !a.cooperates && !a.loaded[v.Args[0].ID] && a.worthGuessing(v):
		a.guessed[v] = true
	default:
		raise(a, a.apart, v, true)
	}
	if within == nil && a.apart[v] {
		within = v
	}
	for _, result := range v.Results {
		a.note(result, within != nil, len(v.Args) > 0 && a.loaded[v.Args[0].ID])
	}
	for _, region := range v.Regions {
		a.region(region, stored || a.stored[route{ir.OpContinue, v}], within)
	}
	return a.stored[route{ir.OpExit, v}]
}

// worthGuessing reports whether running an If apart would keep accesses from overlapping, or drag more code apart.
// The end of a loop is no place for a guess: a wrong one wastes all the turns.
func (a *variance) worthGuessing(branch *ir.Value) bool {
	loop := loopAround(a.uses, branch)
	worth, endsLoop := false, false
	branch.Walk(func(v *ir.Value) {
		// A construct is older than all that it encloses.
		leaves := v.Op.IsTerminator() && v.Owner != nil && v.Owner.ID < branch.ID
		worth = worth || leaves || v.Op >= ir.OpLoad && v.Op <= ir.OpImageWrite
		endsLoop = endsLoop || leaves && loop != nil && (v.Owner.ID < loop.ID || v.Owner == loop && v.Op == ir.OpExit)
	})
	return worth && !endsLoop
}

// loopAround gives the innermost loop that encloses an instruction, or nil.
func loopAround(uses *opt.Uses, v *ir.Value) *ir.Value {
	for v != nil && v.Op != ir.OpLoop {
		v = uses.Parent(v)
	}
	return v
}

func (a *variance) region(region *ir.Region, stored bool, within *ir.Value) {
	for _, v := range region.Code {
		switch {
		case !a.uses.Live(v):
		case v.Op.IsConstruct():
			stored = a.construct(v, stored, within)
		case v.Op.IsTerminator():
			a.carry(v)
			raise(a, a.stored, route{v.Op, v.Owner}, stored)
			raise(a, a.apart, v.Owner, within != nil && v.Owner.ID < within.ID)
		default:
			a.instruction(v, within != nil)
			stored = stored || v.Op == ir.OpAtomic || v.Op == ir.OpImageWrite || v.Op == ir.OpStore && v.Args[0].Type != ir.PrivatePtr
		}
	}
}

func (a *variance) carry(jump *ir.Value) {
	for i, receiver := range jump.Receivers() {
		a.note(receiver, a.varying[jump.Args[i].ID], a.loaded[jump.Args[i].ID])
	}
}

func (a *variance) instruction(v *ir.Value, apart bool) {
	varying := isGroupSeed(v) || v.Op == ir.OpVariable || v.Op == ir.OpAtomic || v.Op == ir.OpAddress && a.ownCopy[a.aliases.of(v)]
	loaded := !v.Op.IsPure()
	for _, arg := range v.Args {
		varying, loaded = varying || a.varying[arg.ID], loaded || a.loaded[arg.ID]
	}
	if (v.Op == ir.OpStore || v.Op == ir.OpAtomic) && v.Args[0].Type == ir.LocalPtr {
		raise(a, a.ownCopy, a.aliases.of(v.Args[0]), varying || apart)
	}
	a.note(v, varying, loaded)
	for _, result := range v.Results {
		a.note(result, varying, loaded)
	}
}
