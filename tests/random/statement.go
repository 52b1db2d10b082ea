package random

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxNesting = 4
	// maxTurns bounds how often a statement may run in one call of the kernel, by an estimate.
	maxTurns = 100
	// fuel is how many turns of open-ended loops and backward jumps one call of a function may take.
	fuel = 6
)

// surroundings are what a statement may jump to, and how often it may run.
type surroundings struct {
	canBreak, canContinue bool
	labels                []string
	turns                 int
}

// block is a list of statements, with variables of its own.
func (g *generator) block(around surroundings) *node {
	g.nesting++
	outer := len(g.scope)
	statements := some(g, 1, 3, func() *node { return g.statement(around).optional() })
	for _, v := range g.scope[outer:] {
		statements = append(statements, g.digest(v.use))
	}
	g.scope = g.scope[:outer]
	g.nesting--
	return same("{\n$0\n}", list("\n", statements...)).optional()
}

// body is a block without its braces.
func (g *generator) body(around surroundings) *node {
	block := g.block(around)
	block.openCL, block.c = "$0", "$0"
	return block
}

func (g *generator) statement(around surroundings) *node {
	g.budget--
	g.turns = max(g.turns, around.turns)
	if g.nesting < maxNesting && g.budget > 0 && g.IntN(5) < 2 {
		return g.control(around)
	}
	switch choice := g.IntN(12); {
	case choice < 2 && g.nesting > 0:
		return same("if ($0) $1;", g.condition(1), g.jump(around))
	case choice == 2:
		return same("*sum = mix64(*sum, $0);", g.anyScalar(3))
	case choice == 3:
		return g.declaration(g.variableType(), 2)
	case choice < 6:
		if call := g.call(around); call != nil {
			return call
		}
	case choice < 8:
		if assignment := g.assignWhole(); assignment != nil {
			return assignment
		}
	case choice == 8:
		return same(pick(g, "$0 ? (void)($1) : (void)($2);", "(void)($0 && ($1) && ($2));", "(void)($0 || ($1, $2));"),
			g.condition(1), g.assignScalar(), g.assignScalar())
	}
	return same("$0;", g.assignScalar())
}

func (g *generator) variableType() *typ {
	return pick(g, g.valueType(128), g.valueType(128), g.vectorType(), pick(g, slices.Concat(g.pointers, g.holders)...))
}

func (g *generator) declaration(t *typ, depth int) *node {
	value := g.initializer(t, depth)
	return same(t.name+" "+g.declare(t, false)+" = $0;", value).optional()
}

func (g *generator) assignScalar() *node {
	p := g.scalarPlace(2, true)
	wraps := p.typ.bits < 32 || !p.typ.signed
	switch choice := g.IntN(8); {
	case choice == 0 && wraps:
		return same(pick(g, "$0++", "++$0", "$0--", "--$0"), p.text)
	case choice < 3 && wraps:
		return same("$0 "+pick(g, "+=", "-=")+" $1", p.text, g.expression(p.typ, 2))
	case choice == 3:
		return same("$0 *= $1", p.text, g.expression(numbers[shape{max(32, p.typ.bits), false, 1}], 2))
	case choice == 4:
		return same(pick(g, "$0 ^= $1", "$0 |= $1", "$0 >>= $1 & 7", "$0 /= ($1 & 15) + 1", "$0 %= ($1 & 63) + 1"), p.text, g.anyScalar(2))
	}
	return same("$0 = $1", p.text, g.anyScalar(g.IntN(4)))
}

// assignWhole assigns to a vector, a pointer, a struct or a union.
func (g *generator) assignWhole() *node {
	p, ok := g.find(2, func(p place) bool {
		return !p.readOnly && p.typ.kind != scalar && p.typ.kind != array && p.typ != g.memory
	})
	if !ok {
		return nil
	}
	if part := pick(g, laneCount...); p.typ.kind == vector && part <= p.typ.count && g.chance(2) {
		t := p.typ.withLanes(part)
		name, lanes := swizzle(g.Perm(p.typ.count)[:part])
		c := fmt.Sprintf("SCATTER(%s, $0, %s, %d, $1);", p.typ.name, lanes, part)
		return differing("$0."+name+" = $1;", c, p.text, g.value(t, 2))
	}
	return same("$0 = $1;", p.text, g.value(p.typ, 3))
}

func (g *generator) jump(around surroundings) *node {
	switch choice := g.IntN(8); {
	case choice < 4 && len(around.labels) > 0:
		return same("if (fuel-- > 0) goto " + pick(g, around.labels...))
	case choice < 6 && around.canContinue && g.chance(2):
		return same("continue")
	case choice < 7 && around.canBreak:
		return same("break")
	}
	return g.leave()
}

// control is a statement that holds others. No jump enters a block that has variables, so none is left uninitialised.
func (g *generator) control(around surroundings) *node {
	loop := around
	loop.canBreak, loop.canContinue, loop.turns = true, true, around.turns+fuel
	switch choice := g.IntN(13); {
	case choice < 2:
		return same("if ($0) {\n$1\n}", g.condition(2), g.body(around))
	case choice < 4:
		return same("if ($0) {\n$1\n} else {\n$2\n}", g.condition(2), g.body(around), g.body(around))
	case choice < 6 && 4*around.turns <= maxTurns:
		return g.countedLoop(around)
	case choice < 7 && 4*around.turns <= maxTurns:
		loop.turns = 4 * around.turns
		return same("{\nint left = $0 & 3;\ndo {\n$1\n} while (left-- > 0);\n}", g.leaf(intT, 0), g.body(loop))
	case choice < 8:
		text := pick(g, "while (fuel-- > 0 && $0) {\n$1\n}", "do {\n$1\n} while ($0 && fuel-- > 0);",
			"for (;;) {\nif (fuel-- <= 0) break;\n$1\nif ($0) break;\n}")
		return same(text, g.condition(1), g.body(loop))
	case choice < 10:
		return g.switchStatement(around)
	case choice < 11:
		return g.jumpIntoLoop(loop)
	}
	return g.labelled(around)
}

func (g *generator) countedLoop(around surroundings) *node {
	bound := g.index(5, 1)
	t := g.scalarType()
	i := g.declare(t, true)
	defer func() { g.scope = g.scope[:len(g.scope)-1] }()
	g.scope[len(g.scope)-1].unaddressable = true
	header := pick(g, "%[1]s %[2]s = 0, end = $0; %[2]s < end; %[2]s++", "%[1]s %[2]s = $0; %[2]s > 0; --%[2]s",
		"%[1]s %[2]s = $0; %[2]s <= 7; %[2]s += 2", "%[1]s %[2]s = 1 + $0; %[2]s != 0; %[2]s >>= 1")
	around.canBreak, around.canContinue, around.turns = true, true, 4*around.turns
	return same("for ("+fmt.Sprintf(header, t.name, i)+") {\n$1\n}", bound, g.body(around))
}

func (g *generator) switchStatement(around surroundings) *node {
	around.canBreak = true
	labels := g.Perm(7)[:2+g.IntN(4)]
	var arms []*node
	for _, label := range labels {
		text := fmt.Sprintf("case %d:;\n$0", label-2)
		if label == 6 {
			text = "default:;\n$0"
		}
		arms = append(arms, same(text+pick(g, "", "\nbreak;", "\nbreak;"), g.block(around)))
	}
	return same("switch ($0 % 5) {\n$1\n}", g.anyScalar(2), list("\n", arms...))
}

// jumpIntoLoop makes an irreducible loop.
func (g *generator) jumpIntoLoop(loop surroundings) *node {
	text := pick(g,
		"{\nif ($0) goto @;\nwhile (fuel-- > 0 && $1) {\n$2\n@:;\n$3\n}\n}",
		"{\nif ($0) goto @;\ndo {\nif ($1) {\n$2\n} else {\n@:;\n$3\n}\n} while (fuel-- > 0);\n}",
		"switch ($0) {\ncase 0: do {\n$2\ndefault:;\n$3\n} while (fuel-- > 0 && $1);\n}")
	return same(strings.ReplaceAll(text, "@", g.fresh("L")), g.condition(1), g.condition(1), same("$0", g.block(loop)), same("$0", g.block(loop)))
}

// labelled is a run of blocks that jump among each other.
func (g *generator) labelled(around surroundings) *node {
	labels := some(g, 2, 3, func() string { return g.fresh("L") })
	around.labels, around.turns = slices.Concat(around.labels, labels), around.turns+fuel
	var parts []*node
	for _, label := range labels {
		jump := same("if ($0 && fuel-- > 0) goto "+pick(g, around.labels...)+";", g.condition(1)).optional()
		parts = append(parts, same("$0\n"+label+":;\n$1", jump, g.block(around)))
	}
	return same("{\n$0\n}", list("\n", parts...))
}
