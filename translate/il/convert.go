package il

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

// conversions says which side of each is signed.
var conversions = map[spirv.Op]struct{ from, to, saturates bool }{
	spirv.OpConvertFToU: {}, spirv.OpConvertFToS: {to: true}, spirv.OpConvertUToF: {}, spirv.OpConvertSToF: {from: true},
	spirv.OpUConvert: {}, spirv.OpSConvert: {from: true, to: true}, spirv.OpFConvert: {},
	spirv.OpSatConvertSToU: {from: true, saturates: true}, spirv.OpSatConvertUToS: {to: true, saturates: true},
}

func roundingSuffix(mode uint32) string {
	return pick("rounding mode", mode, "_rte", "_rtz", "_rtp", "_rtn")
}

func (b *body) conversion(in *instruction) lanes {
	if how, ok := conversions[in.op]; ok {
		var suffix string
		if how.saturates || b.has(in.id, spirv.DecorationSaturatedConversion) {
			suffix = "_sat"
		}
		if mode := b.decoration(in.id, spirv.DecorationFPRoundingMode); mode != nil {
			suffix += roundingSuffix(mode.next())
		}
		if suffix == "" && (in.op == spirv.OpUConvert || in.op == spirv.OpSConvert) {
			return b.unary(in, func(x *ir.Value) *ir.Value { return b.resize(x, in.typ.lane, how.from) })
		}
		return b.builtin(vectorName("convert_"+kindOf(in.typ, how.to).String(), in.typ.lanes)+suffix, how.from, b.vector(in))
	}
	switch in.op {
	case spirv.OpBitcast, spirv.OpPtrCastToGeneric, spirv.OpGenericCastToPtr:
		return b.bitcast(b.operand(in), in.typ)
	case spirv.OpConvertPtrToU:
		return b.unary(in, func(x *ir.Value) *ir.Value { return b.resize(b.Bitcast(x, ir.I64), in.typ.lane, false) })
	case spirv.OpConvertUToPtr:
		return b.bitcast(plain(b.integer(in, ir.I64, false)), in.typ)
	case spirv.OpPtrDiff:
		to := b.operand(in)
		distance := b.Do(ir.OpSub, b.Bitcast(to.pointer(), ir.I64), b.Bitcast(b.operand(in).pointer(), ir.I64))
		return lanes{b.resize(b.DoInt(ir.OpDivS, distance, int64(max(to.elem.size, 1))), in.typ.lane, true)}
	case spirv.OpGenericCastToPtrExplicit:
		return b.builtin("to_"+in.typ.lane.String(), false, b.operand(in))
	case spirv.OpGenericPtrMemSemantics:
		const localFenceToSemantics = 8
		return lanes{b.DoInt(ir.OpShl, b.builtin("get_fence", false, b.operand(in))[0], localFenceToSemantics)}
	}
	return nil
}

func (b *body) bitcast(v value, to *typ) lanes {
	bits := func(t *typ) uint64 {
		if !t.isNumeric() && !t.lane.IsPointer() {
			fail("only numbers and pointers can be cast")
		}
		return t.lane.Bits() * uint64(t.lanes)
	}
	if bits(v.typ) != bits(to) {
		fail("a cast cannot change the number of bits")
	}
	return b.Reinterpret(v.lanes, to.lane, to.lanes)
}
