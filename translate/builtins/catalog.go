// Package builtins declares OpenCL C's built-in functions, and supplies their code.
//
// Nothing is declared until a program names it. A built-in of a few instructions is emitted in place.
// Any other becomes a call to a declaration, whose body a Library compiles from OpenCL C on first need.
package builtins

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"clinker/translate/ir"
)

// Overload is one signature of a built-in function.
type Overload struct {
	Name   string
	Params []Type
	Result Type
	// Scratch, if set, is local memory that a call uses. List it among the calling function's Globals.
	Scratch *ir.Global

	env Environment
	// kind is the element type that the overload was made for.
	kind Kind
	emit emitter
}

// overload lends its fields to call, but not Emit, which is the builder's there.
type overload Overload

// call is one use of an overload.
type call struct {
	*ir.Builder
	*overload
	// args holds the lanes of each argument.
	args [][]*ir.Value
}

// emitter gives the lanes of a call's result.
type emitter func(c *call) []*ir.Value

// Emit builds a call, given the lanes of all the arguments end to end, and returns the lanes of its result.
func (o *Overload) Emit(b *ir.Builder, args []*ir.Value) []*ir.Value {
	c := &call{Builder: b, overload: (*overload)(o), args: make([][]*ir.Value, len(o.Params))}
	for i, param := range o.Params {
		n := param.values()
		c.args[i], args = args[:n:n], args[n:]
	}
	return o.emit(c)
}

// arg is the scalar or pointer argument i.
func (c *call) arg(i int) *ir.Value { return c.args[i][0] }

func one(v *ir.Value) []*ir.Value { return []*ir.Value{v} }

// each applies f to every lane.
func each(lanes []*ir.Value, f func(*ir.Value) *ir.Value) []*ir.Value {
	out := make([]*ir.Value, len(lanes))
	for i, lane := range lanes {
		out[i] = f(lane)
	}
	return out
}

// set collects the overloads of one name.
type set struct {
	Environment
	name      string
	overloads []Overload
}

// families each add the overloads of the names that they know.
var families = []func(*set){
	(*set).workItem, (*set).math, (*set).intrinsic, (*set).denormalArithmetic, (*set).integer, (*set).common,
	(*set).geometric, (*set).relational, (*set).shuffle, (*set).conversion, (*set).vectorAccess,
	(*set).asyncCopy, (*set).synchronization, (*set).legacyAtomic, (*set).atomic, (*set).image,
	(*set).spaceQuery, (*set).subgroup, (*set).ballots, (*set).subgroupCollective, (*set).workGroup,
	(*set).bitFields, (*set).integerDot,
}

type lookupKey struct {
	name string
	env  Environment
}

var declared = sync.OnceValue(func() *lru.Cache[lookupKey, []Overload] {
	cache, _ := lru.New[lookupKey, []Overload](1024) // fails only for a size below 1
	return cache
})

// Lookup lists the overloads of a built-in function, or nothing if there is none of that name.
// The list is shared: do not change it.
func Lookup(name string, env Environment) []Overload {
	key := lookupKey{name, env}
	if overloads, ok := declared().Get(key); ok {
		return overloads
	}
	s := &set{Environment: env, name: name}
	for _, family := range families {
		family(s)
	}
	if s.overloads != nil {
		declared().Add(key, s.overloads)
	}
	return s.overloads
}

func (s *set) add(kind Kind, emit emitter, result Type, params ...Type) {
	s.overloads = append(s.overloads,
		Overload{Name: s.name, Params: params, Result: result, env: s.Environment, kind: kind, emit: emit})
}

// offers reports whether programs may compute with k.
func (s *set) offers(k Kind) bool {
	return (k != Half || s.Target.HasHalf()) && (k != Double || s.Target.HasDouble())
}

// types lists those combinations of a kind and a width that the target offers.
func (s *set) types(kinds []Kind, widths []int) []Type {
	types := make([]Type, 0, len(kinds)*len(widths))
	for _, k := range kinds {
		for _, lanes := range widths {
			if s.offers(k) {
				types = append(types, vector(k, lanes))
			}
		}
	}
	return types
}

// shape derives the type of a parameter or result from the specification's gentype.
type shape func(gentype Type) Type

func same(t Type) Type       { return t }
func element(t Type) Type    { return scalar(t.Kind) }
func asSigned(t Type) Type   { return vector(t.Kind.signed(), t.Lanes) }
func asUnsigned(t Type) Type { return vector(t.Kind.unsigned(), t.Lanes) }
func ints(t Type) Type       { return vector(Int, t.Lanes) }
func oneInt(Type) Type       { return scalar(Int) }

// generic adds an overload for each gentype among kinds and widths.
func (s *set) generic(kinds []Kind, widths []int, emit emitter, result shape, params ...shape) {
	for _, t := range s.types(kinds, widths) {
		types := make([]Type, len(params))
		for i, param := range params {
			types[i] = param(t)
		}
		s.add(t.Kind, emit, result(t), types...)
	}
}

// uniform adds overloads of every width, whose result and arity parameters have one type.
func (s *set) uniform(kinds []Kind, arity int, emit emitter) {
	s.generic(kinds, allWidths, emit, same, []shape{same, same, same}[:arity]...)
}

// constant evaluates an expression of constants.
func constant(v *ir.Value) (uint64, bool) {
	if v.IsConst() {
		return v.Imm, true
	}
	if !v.Op.IsPure() || len(v.Args) == 0 || len(v.Args) > 2 || v.Op > ir.OpFloatToHalf {
		return 0, false
	}
	var operands [2]uint64
	for i, arg := range v.Args {
		var known bool
		if operands[i], known = constant(arg); !known {
			return 0, false
		}
	}
	return ir.Evaluate(v.Op, v.Type, v.Args[0].Type, operands[0], operands[1])
}
