package builtins

import (
	"slices"
	"strings"

	"clinker/translate/ir"
)

// bitFields declares the extended bit operations.
func (s *set) bitFields() {
	oneWord := func(Type) Type { return word }
	switch s.name {
	case "bitfield_insert":
		s.generic(integers, allWidths, shortRoutine, same, same, same, oneWord, oneWord)
	case "bitfield_extract_signed":
		s.generic(integers, allWidths, shortRoutine, asSigned, same, oneWord, oneWord)
	case "bitfield_extract_unsigned":
		s.generic(integers, allWidths, shortRoutine, asUnsigned, same, oneWord, oneWord)
	case "bit_reverse":
		s.uniform(integers, 1, lanewise(reverseBits))
	}
}

func reverseBits(c *call, x []*ir.Value) *ir.Value {
	size := x[0].Type.Size()
	words := each(c.Reinterpret(x, ir.I32, int(size+3)/4), func(w *ir.Value) *ir.Value { return c.Do(ir.OpBitReverse, w) })
	slices.Reverse(words)
	return c.Extract(words, -size%4, x[0].Type)
}

// dotOperands names the pairs of four-byte vectors by their signs.
var dotOperands = map[string][2]Kind{"uu_uint": {UChar, UChar}, "ss_int": {Char, Char}, "us_int": {UChar, Char}, "su_int": {Char, UChar}}

func (s *set) integerDot() {
	rest, named := strings.CutPrefix(s.name, "dot")
	rest, accumulates := strings.CutPrefix(rest, "_acc_sat")
	if !named {
		return
	}
	for _, signs := range [...]string{"uu_uint", "ss_int", "us_int", "su_int"} {
		kinds, result := dotOperands[signs], scalar(Int)
		if signs == "uu_uint" {
			result = word
		}
		params := []Type{vector(kinds[0], 4), vector(kinds[1], 4), result}
		if rest == "_4x8packed_"+signs {
			params[0], params[1] = word, word
		} else if rest != "" {
			continue
		}
		if !accumulates {
			params = params[:2]
		}
		s.add(result.Kind, func(c *call) []*ir.Value {
			product := c.dotOfBytes(c.args[0], c.args[1], kinds[0].isSigned(), kinds[1].isSigned())
			if accumulates {
				product = routine{name: "add_sat", kind: c.kind}.callForOne(c.Builder, ir.I32, product, c.arg(2))
			}
			return one(product)
		}, result, params...)
	}
}

// dotOfBytes takes each operand as four bytes or as one word.
func (c *call) dotOfBytes(x, y []*ir.Value, xSigned, ySigned bool) *ir.Value {
	if !c.env.Target.IntegerDot {
		products := make([]*ir.Value, 4)
		for i := range products {
			byteOf := func(v []*ir.Value, signed bool) *ir.Value {
				return c.Resize(c.Extract(v, uint64(i), ir.I8), ir.I32, signed)
			}
			products[i] = c.Do(ir.OpMul, byteOf(x, xSigned), byteOf(y, ySigned))
		}
		return c.reduce(ir.OpAdd, products)
	}
	op := ir.OpDotSU
	switch {
	case xSigned && ySigned:
		op = ir.OpDotS
	case ySigned:
		x, y = y, x
	case !xSigned:
		op = ir.OpDotU
	}
	return c.Do(op, c.Extract(x, 0, ir.I32), c.Extract(y, 0, ir.I32))
}
