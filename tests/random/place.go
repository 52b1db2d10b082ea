package random

import (
	"fmt"
	"slices"
)

// place is an lvalue.
type place struct {
	text     *node
	typ      *typ
	space    space
	readOnly bool
	// unaddressable is set within unions and packed structs, and for what ends before its function does.
	unaddressable bool
}

// variable is a place in scope.
type variable struct {
	name string
	place
}

func (v variable) use() place {
	v.text = same(v.name)
	return v.place
}

func (g *generator) declare(t *typ, readOnly bool) string {
	v := variable{g.fresh("v"), place{typ: t, space: private, readOnly: readOnly, unaddressable: g.nesting > 0}}
	g.scope = append(g.scope, v)
	return v.name
}

// index is an expression below count.
func (g *generator) index(count, depth int) *node {
	if depth <= 0 || g.chance(2) {
		return same(fmt.Sprint(g.IntN(count)))
	}
	return same(fmt.Sprintf("$0 %% %d", count), g.expression(g.scalarType().withSign(false), depth-1))
}

func (p place) field(i int) place {
	p.unaddressable = p.unaddressable || p.typ.kind == union || p.typ.packed
	p.text, p.typ = same(fmt.Sprintf("$0.f%d", i), p.text), p.typ.fields[i]
	return p
}

func (p place) at(index *node) place {
	p.text, p.typ = same("$0[$1]", p.text, index), p.typ.element
	return p
}

func (p place) lane(i int) place {
	p.text = differing(fmt.Sprintf("$0.s%x", i), fmt.Sprintf("$0.s[%d]", i), p.text)
	p.typ, p.unaddressable = p.typ.element, true
	return p
}

// step goes one level into a place that is no scalar.
func (g *generator) step(p place, depth int) place {
	switch t := p.typ; t.kind {
	case vector:
		return p.lane(g.IntN(t.count))
	case array:
		if p.unaddressable || g.chance(2) {
			return p.at(g.index(t.count, depth))
		}
		p.text, p.typ = same("(*($0 + $1))", p.text, g.index(t.count, depth)), t.element
		return p
	case pointer:
		return place{text: same("(*$0)", p.text), typ: t.element, space: t.space, readOnly: t.space == constant}
	default:
		return p.field(g.IntN(len(t.fields)))
	}
}

// find looks for a place that suits.
func (g *generator) find(depth int, suits func(place) bool) (place, bool) {
	for range 30 {
		p := pick(g, g.scope...).use()
		for {
			if suits(p) && (p.typ.kind == scalar || !g.chance(4)) {
				return p, true
			}
			if p.typ.kind == scalar {
				break
			}
			p = g.step(p, depth)
		}
	}
	return place{}, false
}

// scalarPlace always finds one, since each function has a variable of that kind. It may be one byte of a wider one.
func (g *generator) scalarPlace(depth int, writable bool) place {
	for {
		p, ok := g.find(depth, func(p place) bool { return p.typ.kind == scalar && (!writable || !p.readOnly) })
		if !ok {
			continue
		}
		if !p.unaddressable && g.chance(8) {
			p.text = same(fmt.Sprintf("((%s uchar *)&$0)[$1]", p.space), p.text, g.index(p.typ.bits/8, depth))
			p.typ = uchar
		}
		return p
	}
}

// pointerValue points to something that outlives the function's body.
func (g *generator) pointerValue(t *typ, depth int) *node {
	if depth > 0 && g.chance(3) {
		return same("($0 ? $1 : $2)", g.condition(depth-1), g.pointerValue(t, depth-1), g.pointerValue(t, depth-1)).of(t)
	}
	p, ok := g.find(depth, func(p place) bool {
		return p.typ == t || p.typ == t.element && p.space == t.space && !p.unaddressable && p.readOnly == (t.space == constant)
	})
	if ok && p.typ == t {
		return same("$0", p.text).of(t)
	}
	if !ok {
		p = g.memoryIn(t.space)
		p = p.field(slices.IndexFunc(p.typ.fields, func(f *typ) bool { return f == t.element || f.kind == array && f.element == t.element }))
		if p.typ != t.element {
			p = p.at(g.index(p.typ.count, depth))
		}
	}
	return same("(&$0)", p.text).of(t)
}

// memoryIn is the one object of the memory type in an address space. Every function has it in scope.
func (g *generator) memoryIn(in space) place { return g.scope[slices.Index(spaces, in)].use() }

// initializer gives a value for any type. At depth -1 it is constant.
func (g *generator) initializer(t *typ, depth int) *node {
	var parts []*node
	switch {
	case t.kind == array:
		for range t.count {
			parts = append(parts, g.initializer(t.element, depth))
		}
		if t.element.kind == scalar && g.chance(3) {
			parts = parts[:1+g.IntN(t.count)]
		}
	case t.kind == union:
		parts = append(parts, g.initializer(t.fields[0], depth))
	case t.kind == structure:
		for _, field := range t.fields {
			parts = append(parts, g.initializer(field, depth))
		}
		if g.chance(3) {
			for i, part := range parts {
				parts[i] = same(fmt.Sprintf(".f%d = $0", i), part)
			}
			slices.Reverse(parts)
		}
	case depth >= 0:
		return g.value(t, depth)
	case t.kind == vector:
		lanes := list(", ", some(g, t.count, t.count, func() *node { return g.number(t.element) })...)
		return differing("("+t.name+")($0)", "{{$0}}", lanes)
	default:
		return g.number(t)
	}
	return same("{$0}", list(", ", parts...))
}

// value is a whole value of any type but an array.
func (g *generator) value(t *typ, depth int) *node {
	switch t.kind {
	case scalar:
		return g.expression(t, depth)
	case vector:
		return differing("$0", fmt.Sprintf("GATHER(%s, %d, $0)", t.name, t.count), g.expression(t, depth))
	case pointer:
		return g.pointerValue(t, depth)
	}
	if depth > 0 && g.chance(5) {
		return same("($0 ? $1 : $2)", g.condition(depth-1), g.value(t, depth-1), g.value(t, depth-1)).of(t)
	}
	if p, ok := g.find(depth, func(p place) bool { return p.typ == t }); ok && !g.chance(5) {
		return p.text
	}
	return same("(("+t.name+")$0)", g.initializer(t, max(depth-1, 0)))
}

// digest adds all that a place holds to the work-item's sum.
func (g *generator) digest(p func() place) *node {
	var parts []*node
	switch t := p().typ; t.kind {
	case scalar:
		return same("*sum = mix64(*sum, $0);", p().text).optional()
	case array:
		i := g.fresh("i")
		each := g.digest(func() place { return p().at(same(i)) })
		return same(fmt.Sprintf("for (int %[1]s = 0; %[1]s < %d; %[1]s++) {\n$0\n}", i, t.count), same("$0", each)).optional()
	case vector:
		for i := range t.count {
			parts = append(parts, g.digest(func() place { return p().lane(i) }))
		}
	case pointer:
		return g.digest(func() place { return g.step(p(), 0) })
	default:
		for i := range t.fields {
			if i == 0 || t.kind == structure {
				parts = append(parts, g.digest(func() place { return p().field(i) }))
			}
		}
	}
	return list("\n", parts...).optional()
}
