package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

type generator struct {
	*rand.Rand
	names    int
	typedefs []*node

	// aggregates hold no pointer; holders do, and so lie only in private memory.
	aggregates, pointers, holders []*typ
	memory                        *typ
	functions                     []*function

	// The rest describes the function that is being written.
	result  *typ
	scope   []variable
	nesting int
	// budget is the number of statements still to write, counting those of inlined callees.
	budget int
	turns  int
}

type function struct {
	name        string
	result      *typ // nil for void
	params      []*typ
	size, turns int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// chance is true once in n times.
func (g *generator) chance(n int) bool { return g.IntN(n) == 0 }

func some[T any](g *generator, least, most int, next func() T) []T {
	items := make([]T, least+g.IntN(most-least+1))
	for i := range items {
		items[i] = next()
	}
	return items
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

const prelude = `static uint mix64(uint sum, ulong x) { return (sum ^ (uint)x) * 16777619u + (uint)(x >> 32) + (sum >> 15); }
$0
constant %s constants = $1;
$2
kernel void entry(global uint *sums, global uchar *memory) {
local %[1]s group[%d];
global %[1]s *own = (global %[1]s *)(memory + get_global_id(0) * %[3]d);
%[1]s copy = *own;
uint total = sums[get_global_id(0)], *sum = &total;
local %[1]s *shared = &group[get_local_id(0)];
*shared = copy;
%[4]s(sum, &copy, shared, own);
$3
sums[get_global_id(0)] = total;
}
`

// Generate makes the program of a seed.
func Generate(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.makeTypes()
	functions := some(g, 0, 3, func() *node {
		f := &function{params: some(g, 0, 3, g.passedType)}
		// A private pointer might point into the function that returns it.
		if t := g.passedType(); !g.chance(4) && (t.kind != pointer || t.space != private) {
			f.result = t
		}
		return g.define(f, 3+g.IntN(6))
	})
	top := &function{}
	functions = append(functions, g.define(top, 8+g.IntN(25)))

	var digests []*node
	for _, name := range []string{"copy", "(*shared)", "(*own)"} {
		digests = append(digests, g.digest(variable{name, place{typ: g.memory}}.use))
	}
	text := fmt.Sprintf(prelude, g.memory.name, GroupSize, MemoryBytes, top.name)
	return &Program{same(text, list("\n", g.typedefs...), g.initializer(g.memory, -1), list("\n", functions...), list("\n", digests...))}
}

func (g *generator) passedType() *typ {
	for {
		if t := pick(g, g.valueType(128), g.valueType(128), g.vectorType(), pick(g, g.pointers...)); t.kind != array {
			return t
		}
	}
}

func (g *generator) define(f *function, statements int) *node {
	f.name = g.fresh("function")
	g.result, g.budget, g.turns, g.scope = f.result, statements, 1, nil
	header := "uint *sum"
	for _, in := range spaces[:3] {
		g.scope = append(g.scope, variable{"(*in_" + string(in) + ")", place{typ: g.memory, space: in}})
		header += fmt.Sprintf(", %s %s *in_%[1]s", in, g.memory.name)
	}
	g.scope = append(g.scope, variable{"constants", place{typ: g.memory, space: constant, readOnly: true}})
	for _, t := range f.params {
		header += ", " + t.name + " " + g.declare(t, false)
	}
	// Plain scalars become registers, whose values must survive divergent loops and jumps.
	body := some(g, 2, 5, func() *node { return g.declaration(g.scalarType(), 1) })
	body = append(body, some(g, 1, 3, func() *node { return g.declaration(g.variableType(), 1) })...)
	for g.budget > 0 {
		body = append(body, g.statement(surroundings{turns: 1}).optional())
	}
	for _, v := range g.scope[len(spaces):] {
		body = append(body, g.digest(v.use))
	}
	f.size, f.turns = statements-g.budget, g.turns
	result := "void"
	if f.result != nil {
		result = f.result.name
	}
	text := fmt.Sprintf("%s%s %s(%s) {\nint fuel = %d;\n$0\n$1;\n}", pick(g, "", "static "), result, f.name, header, fuel)
	definition := same(text, list("\n", body...), g.leave()).optional()
	g.functions = append(g.functions, f)
	return definition
}

func (g *generator) leave() *node {
	if g.result == nil {
		return same("return")
	}
	return same("return $0", g.value(g.result, 2))
}

// call keeps the result in a new variable, so that the callee's side effects are ordered with all else.
func (g *generator) call(around surroundings) *node {
	cheap := slices.DeleteFunc(slices.Clone(g.functions), func(f *function) bool {
		return f.turns*around.turns > maxTurns || f.size > 2*g.budget+10
	})
	if len(cheap) == 0 {
		return nil
	}
	f := pick(g, cheap...)
	g.budget, g.turns = g.budget-f.size/3, max(g.turns, f.turns*around.turns)
	args := []*node{same("sum, in_private, in_local, in_global")}
	for _, t := range f.params {
		args = append(args, g.value(t, 2))
	}
	text := f.name + "($0);"
	if f.result != nil {
		text = f.result.name + " " + g.declare(f.result, false) + " = " + text
	}
	return same(text, list(", ", args...))
}
