package builtins

import "clinker/translate/ir"

// denormalRoutines stand in for the double instructions of a device that loses denormals.
var denormalRoutines = map[ir.Op]string{
	ir.OpFAdd: "add", ir.OpFSub: "add", ir.OpFMul: "multiply", ir.OpFMad: "multiply_add",
	ir.OpFLt: "less", ir.OpFLe: "less_or_equal", ir.OpFEq: "equal", ir.OpFNe: "equal",
}

// Operate is b.Do for a program's own arithmetic and comparisons, in which doubles keep their denormals on any device.
func Operate(b *ir.Builder, env Environment, op ir.Op, args ...*ir.Value) *ir.Value {
	if args[0].Type != ir.F64 || env.DenormalsAreZero || !env.Target.FlushesDoubleDenormals() || denormalRoutines[op] == "" {
		return b.Do(op, args...)
	}
	r := routine{name: denormalRoutines[op], kind: Double}
	switch {
	case op == ir.OpFSub:
		return r.callForOne(b, ir.F64, args[0], b.Do(ir.OpFNeg, args[1]))
	case op == ir.OpFNe:
		return b.DoInt(ir.OpEq, r.callForOne(b, ir.I32, args...), 0)
	case op.IsComparison():
		return b.DoInt(ir.OpNe, r.callForOne(b, ir.I32, args...), 0)
	}
	return r.callForOne(b, ir.F64, args...)
}

func (c *call) operate(op ir.Op, args ...*ir.Value) *ir.Value {
	return Operate(c.Builder, c.env, op, args...)
}

// denormalArithmetic lets the library, whose own operators are the device's, ask for those of a program.
func (s *set) denormalArithmetic() {
	op := ir.OpFMul
	if s.name == "__denormal_sub" {
		op = ir.OpFSub
	} else if s.name != "__denormal_mul" {
		return
	}
	s.uniform(floats, 2, lanewise(func(c *call, x []*ir.Value) *ir.Value {
		return Operate(c.Builder, Environment{Target: c.env.Target}, op, x...)
	}))
}
