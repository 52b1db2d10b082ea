package random

import (
	"fmt"
	"strings"
)

// Expressions have no side effects, and are defined for all values of their operands.

// form is an operation on up to three operands of the result's type. In its texts, {T} is that type, {U} and {S}
// its unsigned and signed twins, {E} a lane's type, {W} an unsigned type that C does not promote, and {B} the width.
// In the C text of a vector's form, all are scalar. An empty C text is the same as the OpenCL.
type form struct{ openCL, c string }

// forms suit scalars and vectors.
var forms = []form{
	{"({T})($0 & $1)", ""}, {"({T})($0 | $1)", ""}, {"({T})($0 ^ $1)", ""}, {"({T})(~$0)", ""},
	// The divisors are neither 0 nor -1.
	{"({T})($0 / ({T})(($1 & ({E})0x7f) | ({E})1))", ""},
	{"({T})($0 % ({T})(($1 & ({E})0x7fff7f) | ({E})1))", ""},
	{"({T})($0 / ({T})(($1 | ({E})2) & ({E})-2))", ""},
	{"({T})($0 % ({T})(($1 | ({E})2) & ({E})-2))", ""},
	{"({T})($0 / ({E})7)", ""}, {"({T})($0 % ({E})8)", ""}, {"({T})($0 / ({E})4)", ""},
	{"min($0, $1)", "({T})least($0, $1)"}, {"max($0, $1)", "({T})most($0, $1)"},
	{"as_{T}(abs($0))", "({T})magnitude($0)"},
	{"add_sat($0, $1)", "SATURATE({T}, (wide)$0 + $1)"}, {"sub_sat($0, $1)", "SATURATE({T}, (wide)$0 - $1)"},
	{"mul_hi($0, $1)", "({T})((unsigned __int128)$0 * $1 >> {B})"},
	{"hadd($0, $1)", "({T})(((wide)$0 + $1) >> 1)"},
	{"popcount($0)", "({T})__builtin_popcountl(({U})$0)"},
	{"clz($0)", "({T})leading_zeros(({U})$0, {B})"},
	{"rotate($0, $1)", "({T})rotate_left(({U})$0, ({U})$1 % {B}, {B})"},
	{"bitselect($0, $1, $2)", "({T})blend($0, $1, $2)"},
}

var scalarForms = []form{
	{"({T})(({W})$0 + ({W})$1)", ""}, {"({T})(({W})$0 - ({W})$1)", ""}, {"({T})(({W})$0 * ({W})$1)", ""},
	{"({T})(({W})$0 + ({W})$1 * ({W})$2)", ""}, {"({T})(-({W})$0)", ""},
	// Signed arithmetic that cannot overflow.
	{"({T})((short)$0 * (short)$1 + (ushort)$2)", ""}, {"({T})((long)(int)$0 * (int)$1 - (uint)$2)", ""},
	{"({T})((long)((short)$0 - (char)$1) + (int)$2)", ""},
	{"({T})(({W})$0 << $1)", "({T})(({W})$0 << ($1 & (8 * sizeof({W}) - 1)))"},
	{"({T})($0 >> $1)", "({T})($0 >> ($1 & (8 * sizeof({W}) - 1)))"},
	{"({T})(({W})$0 << 5)", ""}, {"({T})($0 >> ({B} - 1))", ""}, {"({T})($0 >> ({B} / 2))", ""},
	{"({T})($0 & 3)", ""}, {"({T})(({W})$0 + 1)", ""}, {"({T})(({W})$0 - 5)", ""}, {"({T})(({W})$0 * 6)", ""},
	{"({T})($0 ? $1 : $2)", ""}, {"({T})((void)$0, $1)", ""},
	// Float arithmetic that is exact, and a conversion that must round to nearest.
	{"({T})(int)((float)(short)$0 * (float)(char)$1 + (float)(char)$2)", ""},
	{"({T})(as_uint((float)$0) % 251)", "({T})(float_bits((float)$0) % 251)"},
}

var vectorForms = []form{
	{"as_{T}(as_{U}($0) + as_{U}($1))", "({T})((ulong)$0 + $1)"},
	{"as_{T}(as_{U}($0) - as_{U}($1))", "({T})((ulong)$0 - $1)"},
	{"as_{T}(as_{U}($0) * as_{U}($1))", "({T})((ulong)$0 * $1)"},
	{"as_{T}(as_{U}($0) << as_{U}($1))", "({T})((ulong)$0 << ($1 & ({B} - 1)))"},
	{"($0 >> $1)", "({T})($0 >> ($1 & ({B} - 1)))"},
	{"as_{T}($0 < $1)", "({T})-($0 < $1)"}, {"as_{T}($0 >= $1)", "({T})-($0 >= $1)"}, {"as_{T}($0 != $1)", "({T})-($0 != $1)"},
	{"as_{T}(!$0)", "({T})-!$0"}, {"as_{T}($0 && $1)", "({T})-($0 && $1)"}, {"as_{T}($0 || $1)", "({T})-($0 || $1)"},
	{"(as_{S}($0) ? $1 : $2)", "({T})(({S})$0 < 0 ? $1 : $2)"},
	{"select($0, $1, $2)", "({T})(({S})$2 < 0 ? $1 : $0)"},
}

func (f form) fill(t *typ, operand func() *node) *node {
	if f.c == "" {
		f.c = f.openCL
	}
	var operands []*node
	for strings.Contains(f.openCL, fmt.Sprint("$", len(operands))) {
		operands = append(operands, operand())
	}
	return differing("("+typeNames(t).Replace(f.openCL)+")", "("+typeNames(t.element).Replace(f.c)+")", operands...).of(t)
}

func typeNames(t *typ) *strings.Replacer {
	return strings.NewReplacer("{T}", t.name, "{U}", t.withSign(false).name, "{S}", t.withSign(true).name,
		"{E}", t.element.name, "{W}", numbers[shape{max(t.bits, 32), false, 1}].name, "{B}", fmt.Sprint(t.bits))
}

// number favours the values at which arithmetic changes its ways.
func (g *generator) number(t *typ) *node {
	edge := uint64(1) << pick(g, 7, 8, 15, 16, 31, 32, 63, g.IntN(64))
	return literal(t, pick(g, g.Uint64(), g.Uint64N(8), g.Uint64N(70), -g.Uint64N(4), edge, edge-1))
}

// expression is a scalar or a vector of exactly the type t.
func (g *generator) expression(t *typ, depth int) *node {
	operand := func() *node { return g.expression(t, depth-1) }
	switch choice := g.IntN(10); {
	case depth <= 0 || choice == 0:
		return g.leaf(t, depth)
	case choice < 3:
		return pick(g, forms...).fill(t, operand)
	case t.kind == vector && choice < 6:
		return pick(g, vectorForms...).fill(t, operand)
	case t.kind == vector:
		return g.reshaped(t, depth-1).of(t)
	case choice < 7:
		return pick(g, scalarForms...).fill(t, operand)
	}
	return same("(("+t.name+")$0)", g.mixed(depth-1)).of(t)
}

func (g *generator) leaf(t *typ, depth int) *node {
	if g.chance(5) {
		return g.number(t)
	}
	if t.kind == scalar && g.chance(12) { // the compiler knows the ranges of ids
		return same("((" + t.name + ")" + pick(g, "get_global_id(0)", "get_local_id(0)") + ")").of(t)
	}
	if t.kind == scalar {
		return same("(("+t.name+")$0)", g.scalarPlace(depth, false).text).of(t)
	}
	if p, ok := g.find(depth, func(p place) bool { return p.typ.kind == vector && p.typ.count == t.count }); ok {
		return differing("convert_"+t.name+"($0)", "(("+t.element.name+")$0.s[lane])", p.text).of(t)
	}
	return g.composed(t, 0).of(t)
}

func (g *generator) anyScalar(depth int) *node { return g.expression(g.scalarType(), depth) }

// mixed is a scalar of any type, made of operands of other types.
func (g *generator) mixed(depth int) *node {
	switch g.IntN(8) {
	case 0:
		return g.anyScalar(depth)
	case 1:
		return same("($0 "+pick(g, "&", "|", "^")+" $1)", g.anyScalar(depth), g.anyScalar(depth))
	case 2:
		return same("($0 ? $1 : $2)", g.condition(depth), g.anyScalar(depth), g.anyScalar(depth))
	case 3:
		t := g.vectorType()
		lane := g.IntN(t.count)
		return differing(fmt.Sprintf("$0.s%x", lane), fmt.Sprintf("AT(%d, $0)", lane), g.expression(t, depth))
	case 4:
		t := g.scalarType()
		return differing("convert_"+t.name+"_sat($0)", "SATURATE("+t.name+", $0)", g.anyScalar(depth))
	case 5:
		if p, ok := g.find(0, func(p place) bool { return p.typ.kind == array && !p.unaddressable }); ok {
			return same("(&$0[$1] - &$0[$2])", p.text, g.index(p.typ.count, depth+1), g.index(p.typ.count, depth+1))
		}
	}
	return g.condition(depth)
}

// condition is often false.
func (g *generator) condition(depth int) *node {
	switch choice := g.IntN(12); {
	case choice < 3 && depth > 0:
		return same(pick(g, "($0 && $1)", "($0 || $1)", "($0 && !$1)"), g.condition(depth-1), g.condition(depth-1)).of(intT)
	case choice == 3:
		t := pick(g, g.pointers...)
		return same("($0 "+pick(g, "==", "!=")+" $1)", g.pointerValue(t, depth), g.pointerValue(t, depth)).of(intT)
	case choice == 4:
		t := g.vectorType().withSign(true)
		test := pick(g, form{"any($0)", "(NEGATIVE_LANES(%d, $0) > 0)"}, form{"all($0)", "(NEGATIVE_LANES(%[1]d, $0) == %[1]d)"})
		return differing(test.openCL, fmt.Sprintf(test.c, t.count), g.expression(t, depth)).of(intT)
	case choice < 8:
		return same(fmt.Sprintf("(($0 & %d) != 0)", 1<<g.IntN(7)), g.anyScalar(depth)).of(intT)
	}
	return same("($0 "+pick(g, "<", "<=", ">", ">=", "==", "!=")+" $1)", g.anyScalar(depth), g.anyScalar(depth)).of(intT)
}

// reshaped makes a vector of values of other shapes.
func (g *generator) reshaped(t *typ, depth int) *node {
	lane := t.element.name
	switch other := g.scalarType().withLanes(t.count); g.IntN(7) {
	case 0:
		return differing("convert_"+t.name+"($0)", "(("+lane+")$0)", g.expression(other, depth))
	case 1:
		return differing("convert_"+t.name+"_sat($0)", "SATURATE("+lane+", $0)", g.expression(other, depth))
	case 2:
		return differing("($0 ^ $1)", "(("+lane+")($0 ^ $1))", g.expression(t, depth), g.expression(t.element, depth))
	case 3:
		from := t.withLanes(pick(g, laneCount...))
		name, lanes := swizzle(some(g, t.count, t.count, func() int { return g.IntN(from.count) }))
		return differing("$0."+name, "AT("+lanes+"[lane], $0)", g.expression(from, depth))
	case 4:
		if from := t.withLanes(2 * t.count); from != nil {
			half := pick(g, form{"lo", "lane"}, form{"hi", fmt.Sprint("lane + ", t.count)}, form{"even", "2 * lane"}, form{"odd", "2 * lane + 1"})
			return differing("$0."+half.openCL, "AT("+half.c+", $0)", g.expression(from, depth))
		}
	case 5:
		p, ok := g.find(depth, func(p place) bool {
			return p.typ.kind == array && p.typ.element.kind == scalar && p.typ.count >= t.count && !p.unaddressable
		})
		if ok {
			load := fmt.Sprintf("convert_%s(vload%d(0, $0 + $1))", t.name, t.count)
			return differing(load, "(("+lane+")$0[$1 + lane])", p.text, g.index(p.typ.count-t.count+1, depth))
		}
	}
	return g.composed(t, depth)
}

// composed is a vector literal.
func (g *generator) composed(t *typ, depth int) *node {
	if g.chance(4) {
		return differing("(("+t.name+")($0))", "$0", g.expression(t.element, depth))
	}
	var parts []*node
	var operands []string
	c := ""
	for done := 0; done < t.count; {
		lanes := pick(g, 1, 1, 2, 3, 4, 8)
		if lanes >= t.count || done+lanes > t.count || len(parts) == 9 && done+lanes != t.count {
			if len(parts) == 9 { // a node has at most ten children
				return g.composed(t, depth)
			}
			continue
		}
		operands = append(operands, fmt.Sprint("$", len(parts)))
		c += fmt.Sprintf("lane < %d ? AT(lane - %d, $%d) : ", done+lanes, done, len(parts))
		parts, done = append(parts, g.expression(t.withLanes(lanes), depth-1)), done+lanes
	}
	return differing("(("+t.name+")("+strings.Join(operands, ", ")+"))", "(("+t.element.name+")("+c+"0))", parts...)
}

// swizzle names lanes in OpenCL, and lists them in C.
func swizzle(lanes []int) (name, table string) {
	name = "s"
	for _, lane := range lanes {
		name, table = name+fmt.Sprintf("%x", lane), table+fmt.Sprint(lane, ", ")
	}
	return name, "((int[]){" + table + "})"
}
