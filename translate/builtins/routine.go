package builtins

import (
	"slices"
	"strconv"
	"strings"

	"clinker/translate/ir"
)

// routine names one instance of a function of the library. As text, it is the name of its declaration,
// and holds all that a Library needs to compile it: "__builtin sin float RELAXED=1".
type routine struct {
	name string
	kind Kind
	// macros are NAME=VALUE.
	macros []string
}

const routinePrefix = "__builtin "

func (r routine) String() string {
	return routinePrefix + strings.Join(append([]string{r.name, r.kind.String()}, r.macros...), " ")
}

func parseRoutine(symbol string) (routine, bool) {
	fields := strings.Fields(symbol)
	if !strings.HasPrefix(symbol, routinePrefix) || len(fields) < 3 {
		return routine{}, false
	}
	t, rest := cutType(fields[2])
	return routine{fields[1], t.Kind, fields[3:]}, rest == ""
}

// call calls the routine.
func (r routine) call(b *ir.Builder, results []ir.Type, args ...*ir.Value) []*ir.Value {
	return b.Call(&ir.Func{Name: r.String(), Builtin: true, ParamTypes: ir.TypesOf(args), ResultTypes: results}, args...)
}

// callForOne calls a routine that gives one t.
func (r routine) callForOne(b *ir.Builder, t ir.Type, args ...*ir.Value) *ir.Value {
	return r.call(b, []ir.Type{t}, args...)[0]
}

func numberMacro[N int | uint64 | rounding](name string, n N) string {
	return name + "=" + strconv.FormatUint(uint64(n), 10)
}

// optionMacros are the flags that the build options give to float routines.
var optionMacros = []string{"RELAXED", "FINITE", "CORRECTLY_ROUNDED"}

// routine picks the instance of name that computes with kind under the build's options.
// Where the library has none for half, float stands in.
func (e Environment) routine(name string, kind Kind) routine {
	r := routine{name: name, kind: kind}
	if !kind.isFloat() {
		return r
	}
	if kind == Half && index()[provision{name, Half.String()}] == "" {
		r.kind = Float
	}
	for i, set := range []bool{e.Relaxed, e.Finite, e.CorrectlyRounded} {
		if set {
			r.macros = append(r.macros, numberMacro(optionMacros[i], 1))
		}
	}
	return r
}

// standIn is the type that the routine uses for a t.
func (r routine) standIn(t ir.Type) ir.Type {
	if t == ir.F16 && r.kind != Half {
		return ir.F32
	}
	return t
}

// apply calls the routine for a result of lanes values of type t, converting halves if float stands in.
func (r routine) apply(b *ir.Builder, t ir.Type, lanes int, args []*ir.Value) []*ir.Value {
	args = each(args, func(x *ir.Value) *ir.Value { return convertFloat(b, x, r.standIn(x.Type)) })
	results := r.call(b, slices.Repeat([]ir.Type{r.standIn(t)}, lanes), args...)
	return each(results, func(x *ir.Value) *ir.Value { return convertFloat(b, x, t) })
}

func convertFloat(b *ir.Builder, x *ir.Value, t ir.Type) *ir.Value {
	if x.Type == t {
		return x
	}
	return b.Emit(ir.OpFConvert, t, x)
}

// shortRoutine applies the library's scalar function of the built-in's name to each lane.
func shortRoutine(c *call) []*ir.Value { return c.scalarRoutine(false) }

// longRoutine is shortRoutine for a function too long to repeat for each of many lanes.
func longRoutine(c *call) []*ir.Value { return c.scalarRoutine(c.Result.Lanes > lanesPerTurn) }

// scalarRoutine also serves functions whose last parameter points to a second result.
func (c *call) scalarRoutine(loop bool) []*ir.Value {
	r := c.env.routine(c.Name, c.kind)
	inputs, results := c.args, []ir.Type{c.Result.Kind.lane()}
	lane := func(x []*ir.Value) []*ir.Value { return r.apply(c.Builder, results[0], 1, x) }

	last := len(c.Params) - 1
	second := c.Params[last]
	if second.Pointer != NotPointer {
		inputs, results = inputs[:last], append(results, second.Kind.lane())
		lane = func(x []*ir.Value) []*ir.Value {
			t := r.standIn(results[1])
			cell := c.Variable(t.Size(), uint32(t.Size()))
			first := r.apply(c.Builder, results[0], 1, append(x, cell))
			return append(first, convertFloat(c.Builder, c.Load(cell, t, 1, cell.Align, 0)[0], results[1]))
		}
	}

	var outputs [][]*ir.Value
	if loop {
		outputs = loopLanes(c.Builder, inputs, c.Result.Lanes, results, lane)
	} else {
		outputs = mapLanes(inputs, c.Result.Lanes, lane)
	}
	if second.Pointer != NotPointer {
		c.Store(c.arg(last), outputs[1], uint32(second.size()), 0)
	}
	return outputs[0]
}
