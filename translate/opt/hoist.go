package opt

import (
	"slices"

	"clinker/translate/ir"
)

// Hoist computes before a switch what several of its arms compute alike. A device runs every arm that some
// work-item takes, and compiles them all. It returns f itself if there is nothing to hoist.
func Hoist(f *ir.Func) *ir.Func {
	shared := map[*ir.Value][]*ir.Value{}
	var uses *Uses
	f.Body.Walk(func(v *ir.Value) {
		if v.Op != ir.OpSwitch {
			return
		}
		if uses == nil {
			uses = Analyze(f)
		}
		if code := sharedByArms(uses, v); len(code) > 0 {
			shared[v] = code
		}
	})
	if len(shared) == 0 {
		return f
	}
	return Rewrite(uses, func(r *Rewriter) {
		// The arms then find these values at hand.
		r.Hook = func(old *ir.Value) bool {
			for _, v := range shared[old] {
				r.Keep(v)
			}
			return false
		}
	})
}

// sharedByArms lists the pure instructions that another arm repeats and that need nothing else of their own arm.
// It lists none if they would be much more work than one arm is.
func sharedByArms(uses *Uses, branch *ir.Value) []*ir.Value {
	firsts, firstOf, repeated := map[computation]*ir.Value{}, map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	var movable []*ir.Value
	longest := 0
	for _, region := range branch.Regions {
		before := len(movable)
		for _, v := range region.Code {
			if !v.Op.IsPure() || !uses.Live(v) || v.Detail != nil {
				continue
			}
			key, ok := computation{imm: v.Imm, kind: kindOf(v)}, true
			for i, arg := range v.Args {
				// What stands before a construct is older than it.
				if !arg.IsConst() && arg.ID > branch.ID {
					if arg = firstOf[arg]; arg == nil {
						ok = false
						break
					}
				}
				key.args[i] = arg.ID + 1
			}
			if !ok {
				continue
			}
			if first := firsts[key]; first != nil {
				repeated[first] = true
			} else {
				firsts[key] = v
			}
			firstOf[v], movable = firsts[key], append(movable, v)
		}
		longest = max(longest, len(movable)-before)
	}
	if len(repeated) > 2*longest {
		return nil
	}
	return slices.DeleteFunc(movable, func(v *ir.Value) bool { return !repeated[firstOf[v]] })
}
