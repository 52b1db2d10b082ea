package builtins

import (
	"strconv"
	"strings"

	"clinker/translate/ir"
)

// rounding is a rounding mode, numbered as in library/convert/rounding.h.
type rounding uint8

const (
	defaultRounding rounding = iota
	toNearestEven
	towardZero
	towardPositive
	towardNegative
)

// parseRounding reads what is left of a name, which must be a mode's suffix or nothing.
func parseRounding(suffix string) (rounding, bool) {
	for mode, name := range [...]string{"", "_rte", "_rtz", "_rtp", "_rtn"} {
		if suffix == name {
			return rounding(mode), true
		}
	}
	return 0, false
}

func (r rounding) isDirected() bool { return r > toNearestEven }

// cutWidth reads the vector width that text may start with.
func cutWidth(text string) (lanes int, rest string) {
	for _, lanes := range vectorWidths {
		if rest, ok := strings.CutPrefix(text, strconv.Itoa(lanes)); ok {
			return lanes, rest
		}
	}
	return 1, text
}

// cutType reads the name of a scalar or vector type. Its kind is Void if text starts with none.
func cutType(text string) (t Type, rest string) {
	for _, k := range numbers {
		if rest, ok := strings.CutPrefix(text, k.String()); ok {
			lanes, rest := cutWidth(rest)
			return vector(k, lanes), rest
		}
	}
	return Type{}, text
}

func (s *set) conversion() {
	rest, named := strings.CutPrefix(s.name, "convert_")
	if !named {
		return
	}
	to, rest := cutType(rest)
	rest, saturate := strings.CutPrefix(rest, "_sat")
	mode, valid := parseRounding(rest)
	if !valid || to.Kind == Void || !s.offers(to.Kind) || saturate && to.Kind.isFloat() {
		return
	}
	convert := lanewise(func(c *call, x []*ir.Value) *ir.Value {
		switch from := c.kind; {
		case from.isFloat() && to.Kind.isFloat():
			return c.floatToFloat(x[0], to.Kind, mode)
		case from.isFloat():
			return c.floatToInteger(x[0], to.Kind, mode, saturate)
		case to.Kind.isFloat():
			return c.integerToFloat(x[0], to.Kind, mode)
		}
		return c.integerToInteger(x[0], to.Kind, saturate)
	})
	s.generic(numbers, []int{to.Lanes}, convert, func(Type) Type { return to }, same)
}

func (c *call) integerToInteger(x *ir.Value, to Kind, saturate bool) *ir.Value {
	lowest, highest := to.limits()
	ownLowest, ownHighest := c.kind.limits()
	if saturate && ownLowest < lowest {
		x = c.greatest(x, c.Int(x.Type, lowest))
	}
	if saturate && ownHighest > highest {
		x = c.least(x, c.Const(x.Type, highest))
	}
	return c.Resize(x, to.lane(), c.kind.isSigned())
}

func (c *call) floatToInteger(x *ir.Value, to Kind, mode rounding, saturate bool) *ir.Value {
	from := max(c.kind, Float)
	x = convertFloat(c.Builder, x, from.lane())
	if saturate {
		lowest, highest := to.limits()
		return routine{"saturate", from, []string{
			"R=" + to.String(), "R_LOWEST=" + strconv.FormatInt(lowest, 10) + ".0f", numberMacro("R_HIGHEST", highest) + "ul",
			numberMacro("ROUNDING", mode),
		}}.callForOne(c.Builder, to.lane(), x)
	}
	if function := [...]string{toNearestEven: "rint", towardPositive: "ceil", towardNegative: "floor"}[mode]; function != "" {
		x = routine{name: function, kind: from}.callForOne(c.Builder, x.Type, x)
	}
	if to.isSigned() {
		return c.Emit(ir.OpFToS, to.lane(), x)
	}
	return c.Emit(ir.OpFToU, to.lane(), x)
}

func (c *call) integerToFloat(x *ir.Value, to Kind, mode rounding) *ir.Value {
	if !mode.isDirected() || c.kind.bits() <= to.fractionBits() {
		return c.Emit(c.bySign(ir.OpSToF, ir.OpUToF), to.lane(), x)
	}
	macros := []string{
		"R=" + to.String(), "AS_R=as_" + to.String(), "R_WORD=" + to.unsigned().String(), "AS_R_WORD=as_" + to.unsigned().String(),
		numberMacro("R_FRACTION", to.fractionBits()), numberMacro("ROUNDING", mode),
	}
	return routine{"directed", c.kind, macros}.callForOne(c.Builder, to.lane(), x)
}

func (c *call) floatToFloat(x *ir.Value, to Kind, mode rounding) *ir.Value {
	if to >= c.kind || to == Float && !mode.isDirected() {
		return convertFloat(c.Builder, x, to.lane())
	}
	return c.Bitcast(c.narrowedBits(x, to, mode), to.lane())
}

// narrowedBits rounds x to a narrower float, and gives its bits: the device need not have that type.
func (c *call) narrowedBits(x *ir.Value, to Kind, mode rounding) *ir.Value {
	if c.kind == Float && !mode.isDirected() {
		return c.Emit(ir.OpFloatToHalf, ir.I16, x)
	}
	macros := []string{
		numberMacro("R_BITS", to.bits()), numberMacro("R_FRACTION", to.fractionBits()), numberMacro("ROUNDING", max(mode, toNearestEven)),
	}
	return c.Resize(routine{"narrow", c.kind, macros}.callForOne(c.Builder, ir.I32, x), to.lane().Int(), false)
}
