package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/options"
	"clinker/translate/syntax"
)

// maxCandidateNotes bounds how many overloads a failed call lists.
const maxCandidateNotes = 4

var unsupportedFunctions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w*(read|write)_pipe|get_pipe_\w+|is_valid_(event|reserve_id)|enqueue_(kernel|marker)|get_kernel_\w+|` +
		`(retain|release|create_user)_event|set_user_event_status|capture_event_profiling_info|get_default_queue|ndrange_[123]D)$`)
})

func (c *checker) call(x *syntax.Call) *tree.Expr {
	name, ok := x.Func.(*syntax.Ident)
	var sym *symbol
	if ok {
		sym = c.lookup(name.Name)
	}
	if !ok || sym != nil && sym.kind != functionSymbol {
		if callee := c.value(x.Func); !isBad(callee) {
			c.errorf(x, "called object type '%v' is not a function", callee.Type.Type)
		}
		return bad
	}
	own, builtin := []*function(nil), c.builtinOverloads(name.Name)
	if sym != nil {
		own = sym.overloads
	} else if e := c.specialCall(x, name.Name.Text); e != nil {
		return e
	}
	if len(own)+len(builtin) == 0 {
		if c.options.Version >= options.CL20 && unsupportedFunctions().MatchString(name.Name.Text) {
			return c.reject(x.At, "function '%s' needs pipes or device-side enqueue, which are not supported", name.Name.Text)
		}
		c.values(x.Args)
		return c.reject(x.At, "use of undeclared identifier '%s'", name.Name.Text)
	}
	return c.callOverload(x.At, name.Name.Text, own, builtin, c.values(x.Args))
}

func (c *checker) callOverload(at syntax.At, name string, own, builtin []*function, args []*tree.Expr) *tree.Expr {
	if slices.ContainsFunc(args, isBad) {
		return bad
	}
	var f *function
	if len(own) == 1 && len(builtin) == 0 {
		f = own[0]
	} else if f = c.resolve(at, name, own, builtin, args); f == nil {
		return bad
	}
	result, params := f.Type.Elem.Type, f.Type.Params
	if !c.hasArguments(at, len(args), len(params)) {
		return bad
	}
	if result.Kind == types.Struct && !result.IsComplete() {
		return c.reject(at, "calling '%s' with incomplete return type '%v'", name, result)
	}
	for i, arg := range args {
		args[i] = c.convertAs(passing, arg, params[i].Type)
	}
	if f.IR != nil && c.body != nil && c.unevaluated == 0 {
		c.body.callees = append(c.body.callees, f)
	}
	if f.Builtin != nil && f.Builtin.Scratch != nil && c.body != nil && c.unevaluated == 0 {
		c.body.usesGlobal(f.Builtin.Scratch)
	}
	e := c.node(tree.Call, at, result, nil, nil)
	e.More = &tree.Invocation{Callee: f.Function, Args: args}
	return e
}

func (c *checker) hasArguments(at syntax.At, have, want int) bool {
	if have < want {
		c.errorf(at, "too few arguments to function call, expected %d, have %d", want, have)
	} else if have > want {
		c.errorf(at, "too many arguments to function call, expected %d, have %d", want, have)
	}
	return have == want
}

// candidate is an overload that the arguments can be converted for.
type candidate struct {
	*function
	fits []fit
	// dubious is set if a pointer's conversion deserves a warning.
	dubious bool
}

// resolve picks the overload that no other fits better in any argument, as Clang does.
// The program's own function hides a built-in with the same parameters.
func (c *checker) resolve(at syntax.At, name string, own, builtin []*function, args []*tree.Expr) *function {
	all := builtin
	if len(own) > 0 {
		all = append(slices.Clone(own), slices.DeleteFunc(slices.Clone(builtin), func(b *function) bool {
			return slices.ContainsFunc(own, func(f *function) bool { return types.SameParams(f.Type, b.Type) })
		})...)
	}
	for _, f := range all {
		if slices.EqualFunc(args, f.Type.Params, isExactly) {
			return f
		}
	}
	var viable []candidate
	for _, f := range all {
		if next, ok := c.candidate(f, args); ok {
			viable = append(viable, next)
		}
	}
	if len(viable) == 0 {
		c.rejectCall(at, "no matching function for call to '"+name+"'", args, all)
		return nil
	}
	best := viable[0]
	for _, other := range viable[1:] {
		if other.beats(best) {
			best = other
		}
	}
	var rivals []*function
	for _, other := range viable {
		if !best.beats(other) {
			rivals = append(rivals, other.function)
		}
	}
	// A plain function that shares a built-in's name is what its author means.
	if plain := rivals[0]; len(rivals) == 1 || plain.IR != nil && !plain.overloadable {
		return plain
	}
	c.rejectCall(at, "call to '"+name+"' is ambiguous", args, rivals)
	return nil
}

func isExactly(arg *tree.Expr, param types.Qualified) bool {
	return types.Compatible(arg.Type.Type, param.Type)
}

func (c *checker) candidate(f *function, args []*tree.Expr) (candidate, bool) {
	if len(f.Type.Params) != len(args) {
		return candidate{}, false
	}
	var room [8]fit
	fits := room[:0]
	for i, arg := range args {
		param := f.Type.Params[i].Type
		if fits = append(fits, c.fit(arg, param)); fits[i] >= pointerAndInteger {
			return candidate{}, false
		}
		// A built-in has an overload for each named space too, with which the generic one must not compete.
		if f.IR == nil && isGenericPointer(param) && !isGenericPointer(arg.Type.Type) {
			return candidate{}, false
		}
	}
	return candidate{f, slices.Clone(fits), slices.Max(fits) >= dropsQualifiers}, true
}

func isGenericPointer(t *types.Type) bool {
	return t.Kind == types.Pointer && t.Elem.Space == types.Generic
}

func (a candidate) beats(b candidate) bool {
	if a.dubious != b.dubious {
		return b.dubious
	}
	better := false
	for i, mine := range a.fits {
		theirs := b.fits[i]
		if mine == addsQualifiers && theirs == addsQualifiers {
			// Fewer added qualifiers are better.
			x, y := a.Type.Params[i].Elem.Qualifiers, b.Type.Params[i].Elem.Qualifiers
			mine, theirs = fit(min(x&^y, 1)), fit(min(y&^x, 1))
		}
		if mine > theirs {
			return false
		}
		better = better || mine < theirs
	}
	return better
}

func (c *checker) rejectCall(at syntax.At, complaint string, args []*tree.Expr, candidates []*function) {
	if slices.ContainsFunc(candidates, func(f *function) bool { return hasInvalidPart(f.Type) }) {
		return
	}
	spelled := make([]string, len(args))
	for i, arg := range args {
		spelled[i] = arg.Type.Type.String()
	}
	c.errorf(at, "%s with arguments (%s)", complaint, strings.Join(spelled, ", "))
	for _, f := range candidates[:min(len(candidates), maxCandidateNotes)] {
		c.diags.Notef(f.Pos(), "candidate: %v", f.Type)
	}
	if more := len(candidates) - maxCandidateNotes; more > 0 {
		c.diags.Notef(0, "%d more candidates", more)
	}
}
