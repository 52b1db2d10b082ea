package random

import (
	"fmt"
	"strings"
)

type kind int

const (
	scalar kind = iota
	vector
	array
	structure
	union
	pointer
)

type space string

const (
	private  space = "private"
	local    space = "local"
	global   space = "global"
	constant space = "constant"
)

// typ is a type. Scalars and vectors are unique, so they compare by address; the rest match only themselves.
type typ struct {
	kind kind
	name string
	// bits and signed describe a scalar, or a vector's lanes.
	bits   int
	signed bool
	// element is what a vector or an array holds count of, or a pointer points to in space.
	element *typ
	count   int
	space   space
	fields  []*typ // named f0, f1, ...
	packed  bool
	// weight is a bound on the size, with padding.
	weight int
}

var (
	widths    = []int{8, 16, 32, 64}
	laneCount = []int{2, 3, 4, 8, 16}
)

type shape struct {
	bits   int
	signed bool
	lanes  int
}

var numbers = func() map[shape]*typ {
	all := map[shape]*typ{}
	for i, name := range []string{"char", "short", "int", "long"} {
		for prefix, signed := range map[string]bool{"": true, "u": false} {
			bits := widths[i]
			one := &typ{kind: scalar, name: prefix + name, bits: bits, signed: signed, count: 1, weight: bits / 8}
			one.element, all[shape{bits, signed, 1}] = one, one
			for _, lanes := range laneCount {
				all[shape{bits, signed, lanes}] = &typ{
					kind: vector, name: fmt.Sprint(one.name, lanes), bits: bits, signed: signed,
					element: one, count: lanes, weight: (lanes + lanes%2) * bits / 8,
				}
			}
		}
	}
	return all
}()

var (
	uchar  = numbers[shape{8, false, 1}]
	intT   = numbers[shape{32, true, 1}]
	spaces = []space{private, local, global, constant}
)

func (t *typ) withLanes(lanes int) *typ  { return numbers[shape{t.bits, t.signed, lanes}] }
func (t *typ) withSign(signed bool) *typ { return numbers[shape{t.bits, signed, t.count}] }

func literal(t *typ, bits uint64) *node {
	suffix := "u"
	if bits &= 1<<t.bits - 1; t.bits == 64 {
		suffix = "ul"
	}
	text := fmt.Sprintf("(%s)%#x%s", t.element.name, bits, suffix)
	if t.kind == vector {
		return differing(fmt.Sprintf("((%s)(%s))", t.name, text), text).of(t)
	}
	return same(text).of(t)
}

func (g *generator) scalarType() *typ { return numbers[shape{pick(g, widths...), g.chance(2), 1}] }

func (g *generator) vectorType() *typ {
	return g.scalarType().withLanes(pick(g, 2, 2, 3, 3, 4, 4, 8, 16))
}

// valueType picks a type that holds no pointer, and is no heavier than limit, which is 8 or more.
func (g *generator) valueType(limit int) *typ {
	for {
		t := g.scalarType()
		switch choice := g.IntN(8); {
		case choice == 0:
			t = g.vectorType()
		case choice < 4 && len(g.aggregates) > 0:
			t = pick(g, g.aggregates...)
		}
		if t.weight <= limit {
			return t
		}
	}
}

// name gives a type its typedef.
func (g *generator) name(t *typ, definition string) *typ {
	t.name = g.fresh("T")
	g.typedefs = append(g.typedefs, same("typedef "+strings.Replace(definition, "@", t.name, 1)+";").optional())
	return t
}

func (g *generator) arrayOf(element *typ, count int) *typ {
	t := &typ{kind: array, element: element, count: count, weight: count * element.weight}
	return g.name(t, fmt.Sprintf("%s @[%d]", element.name, count))
}

func (g *generator) pointerTo(element *typ, in space) *typ {
	return g.name(&typ{kind: pointer, element: element, space: in, weight: 8}, fmt.Sprintf("%s %s *@", in, element.name))
}

func (g *generator) record(t *typ) *typ {
	definition := map[kind]string{structure: "struct ", union: "union "}[t.kind]
	if t.packed {
		definition += "__attribute__((packed)) "
	}
	definition += "{ "
	heaviest := 0
	for i, field := range t.fields {
		definition += fmt.Sprintf("%s f%d; ", field.name, i)
		t.weight, heaviest = t.weight+2*field.weight, max(heaviest, field.weight)
	}
	if t.weight += heaviest; t.kind == union {
		t.weight = heaviest
	}
	return g.name(t, definition+"} @")
}

func (g *generator) aggregateType() *typ {
	switch g.IntN(6) {
	case 0, 1:
		return g.arrayOf(g.valueType(24), 1+g.IntN(5))
	case 2:
		// The first member covers all the others, so initialising it leaves no byte undefined.
		first, other := g.scalarType(), g.scalarType()
		fields := []*typ{g.arrayOf(first, 128/first.bits), g.scalarType(), other.withLanes(pick(g, 2, 128/other.bits))}
		return g.record(&typ{kind: union, fields: fields})
	case 3:
		return g.record(&typ{kind: structure, packed: true, fields: some(g, 2, 4, g.scalarType)})
	default:
		return g.record(&typ{kind: structure, fields: some(g, 1, 4, func() *typ { return g.valueType(32) })})
	}
}

// makeTypes makes the aggregates, the type of the memory that lies in every address space, and
// pointers to that memory's parts.
func (g *generator) makeTypes() {
	for range 2 + g.IntN(4) {
		g.aggregates = append(g.aggregates, g.aggregateType())
	}
	fields := some(g, 2, 3, func() *typ { return g.valueType(96) })
	g.memory = g.record(&typ{kind: structure, fields: append(fields, g.arrayOf(g.scalarType(), 4))})
	for range 1 + g.IntN(4) {
		target := pick(g, g.memory.fields...)
		if target.kind == array {
			target = target.element
		}
		p := g.pointerTo(target, pick(g, spaces...))
		g.pointers = append(g.pointers, p)
		if g.chance(2) {
			g.holders = append(g.holders, g.arrayOf(p, 2+g.IntN(2)))
		} else {
			g.holders = append(g.holders, g.record(&typ{kind: structure, fields: []*typ{g.scalarType(), p}}))
		}
	}
}
