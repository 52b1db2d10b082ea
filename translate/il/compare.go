package il

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

// comparisons says how each is made of one of the IR's. An unordered one is the opposite of an ordered one.
var comparisons = map[spirv.Op]struct {
	op                ir.Op
	swapped, inverted bool
}{
	spirv.OpIEqual: {op: ir.OpEq}, spirv.OpINotEqual: {op: ir.OpNe}, spirv.OpPtrEqual: {op: ir.OpEq}, spirv.OpPtrNotEqual: {op: ir.OpNe},
	spirv.OpULessThan: {op: ir.OpLtU}, spirv.OpULessThanEqual: {op: ir.OpLeU},
	spirv.OpSLessThan: {op: ir.OpLtS}, spirv.OpSLessThanEqual: {op: ir.OpLeS},
	spirv.OpUGreaterThan: {op: ir.OpLtU, swapped: true}, spirv.OpUGreaterThanEqual: {op: ir.OpLeU, swapped: true},
	spirv.OpSGreaterThan: {op: ir.OpLtS, swapped: true}, spirv.OpSGreaterThanEqual: {op: ir.OpLeS, swapped: true},
	spirv.OpFOrdEqual: {op: ir.OpFEq}, spirv.OpFUnordNotEqual: {op: ir.OpFNe},
	spirv.OpFOrdLessThan: {op: ir.OpFLt}, spirv.OpFUnordGreaterThanEqual: {op: ir.OpFLt, inverted: true},
	spirv.OpFOrdLessThanEqual: {op: ir.OpFLe}, spirv.OpFUnordGreaterThan: {op: ir.OpFLe, inverted: true},
	spirv.OpFOrdGreaterThan: {op: ir.OpFLt, swapped: true}, spirv.OpFUnordLessThanEqual: {ir.OpFLt, true, true},
	spirv.OpFOrdGreaterThanEqual: {op: ir.OpFLe, swapped: true}, spirv.OpFUnordLessThan: {ir.OpFLe, true, true},
}

// predicates are the tests that OpenCL C has as built-ins.
var predicates = map[spirv.Op]string{
	spirv.OpIsNan: "isnan", spirv.OpIsInf: "isinf", spirv.OpIsFinite: "isfinite", spirv.OpIsNormal: "isnormal",
	spirv.OpSignBitSet: "signbit", spirv.OpOrdered: "isordered", spirv.OpUnordered: "isunordered",
	spirv.OpLessOrGreater: "islessgreater", spirv.OpFOrdNotEqual: "islessgreater", spirv.OpFUnordEqual: "islessgreater",
}

func (b *body) comparison(in *instruction) lanes {
	if how, ok := comparisons[in.op]; ok {
		return b.binary(in, func(x, y *ir.Value) *ir.Value {
			if how.swapped {
				x, y = y, x
			}
			if how.inverted {
				return b.Not(b.operate(in, how.op, x, y))
			}
			return b.operate(in, how.op, x, y)
		})
	}
	if name, ok := predicates[in.op]; ok {
		test, answers := ir.OpNe, b.builtin(name, false, b.rest(in)...)
		if in.op == spirv.OpFUnordEqual {
			test = ir.OpEq
		}
		return eachLane(len(answers), func(i int) *ir.Value { return b.DoInt(test, answers[i], 0) })
	}
	if in.op != spirv.OpAny && in.op != spirv.OpAll {
		return nil
	}
	op, x := ir.OpOr, b.anyVector(in).lanes
	if in.op == spirv.OpAll {
		op = ir.OpAnd
	}
	total := x[0]
	for _, lane := range x[1:] {
		total = b.Do(op, total, lane)
	}
	return lanes{total}
}
