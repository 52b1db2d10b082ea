package opt

import "clinker/translate/ir"

// Observer sees a function after each pass. It may be nil.
type Observer func(pass string, f *ir.Func)

// See calls the observer, if there is one.
func (o Observer) See(pass string, f *ir.Func) {
	if o != nil {
		o(pass, f)
	}
}

// passes are those that return their input when they find nothing to do.
var passes = [...]struct {
	name string
	run  func(*ir.Func) *ir.Func
}{
	{"spaces", ResolveSpaces}, // frees what inlined calls took the address of
	{"promote", Promote},      // early, since a loop's counter is a variable until then
	{"spaces", ResolveSpaces}, // for the pointers that were variables, so that unroll sees private accesses
	{"hoist", Hoist},          // after promote, which makes the arms pure, and before unroll copies them
	{"unroll", Unroll},        // makes offsets constant, for the next round's promote
}

// maxRounds bounds how often the passes feed each other: a pointer held in an array held in a struct takes three.
const maxRounds = 5

// Optimize runs the passes until they find nothing more.
func Optimize(f *ir.Func, observe Observer) *ir.Func {
	for range maxRounds {
		before := f
		for _, pass := range passes {
			if next := pass.run(f); next != f {
				observe.See(pass.name, next)
				f = Simplify(next)
				observe.See("simplify", f)
			}
		}
		if f == before {
			break
		}
	}
	return f
}
