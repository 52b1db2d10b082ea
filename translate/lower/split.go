package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// splitter computes with 64-bit integers as pairs of words.
type splitter struct{ *opt.Rewriter }

type pair struct{ low, high *ir.Value }

func (k *Kernel) splitWideIntegers(uses *opt.Uses) *ir.Func {
	if k.Target.Int64 {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Hook = splitter{r}.rewrite
		r.Parts = func(old *ir.Value) int {
			if old.Type == ir.I64 {
				return 2
			}
			return 1
		}
		r.Retype = func(t ir.Type) ir.Type {
			if t == ir.I64 {
				return ir.I32
			}
			return t
		}
		r.ConstantPart = func(old *ir.Value, part int) uint64 { return old.Imm >> (32 * part) }
	})
}

func (s splitter) rewrite(old *ir.Value) bool {
	switch {
	case !old.Op.IsPure() || old.Op == ir.OpDevicePointer:
		return false
	case old.Type == ir.I64:
		result := s.compute(old)
		s.Set(old, result.low, result.high)
	case len(old.Args) == 0 || old.Args[0].Type != ir.I64:
		return false
	case old.Op == ir.OpTrunc:
		s.Set(old, s.Get(old.Args[0]))
	default:
		s.Set(old, s.compare(old.Op, s.pairOf(old.Args[0]), s.pairOf(old.Args[1])))
	}
	return true
}

func (s splitter) pairOf(old *ir.Value) pair { return pair{s.Get(old), s.GetPart(old, 1)} }

func (s splitter) choose(cond *ir.Value, yes, no pair) pair {
	return pair{s.Select(cond, yes.low, no.low), s.Select(cond, yes.high, no.high)}
}

func (s splitter) compute(old *ir.Value) pair {
	switch old.Op {
	case ir.OpArgument:
		return pair{s.EmitImm(old.Op, ir.I32, old.Imm), s.EmitImm(old.Op, ir.I32, old.Imm+1)}
	case ir.OpZExt:
		return pair{s.Resize(s.Get(old.Args[0]), ir.I32, false), s.Const(ir.I32, 0)}
	case ir.OpSExt:
		low := s.Resize(s.Get(old.Args[0]), ir.I32, true)
		return pair{low, s.DoInt(ir.OpShrS, low, 31)}
	case ir.OpSelect:
		return s.choose(s.Get(old.Args[0]), s.pairOf(old.Args[1]), s.pairOf(old.Args[2]))
	}
	x, y := s.pairOf(old.Args[0]), s.pairOf(old.Args[1])
	switch op := old.Op; op {
	case ir.OpAdd:
		low := s.Do(op, x.low, y.low)
		return pair{low, s.Do(op, s.Do(op, x.high, y.high), s.Resize(s.Do(ir.OpLtU, low, y.low), ir.I32, false))}
	case ir.OpSub:
		return pair{s.Do(op, x.low, y.low), s.Do(op, s.Do(op, x.high, y.high), s.Resize(s.Do(ir.OpLtU, x.low, y.low), ir.I32, false))}
	case ir.OpMul:
		crossed := s.Do(ir.OpAdd, s.Do(op, x.low, y.high), s.Do(op, x.high, y.low))
		return pair{s.Do(op, x.low, y.low), s.Do(ir.OpAdd, s.Do(ir.OpMulHiU, x.low, y.low), crossed)}
	case ir.OpShl, ir.OpShrS, ir.OpShrU:
		return s.shift(op, x, y.low)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return pair{s.Do(op, x.low, y.low), s.Do(op, x.high, y.high)}
	}
	panic("no 32-bit form of " + old.Op.String())
}

func (s splitter) shift(op ir.Op, x pair, count *ir.Value) pair {
	within, short := s.DoInt(ir.OpAnd, count, 31), s.DoInt(ir.OpLtU, count, 32)
	// The bits that change words move in two steps, since no shift may be by 32.
	crossing := func(back ir.Op, word *ir.Value) *ir.Value {
		if within.Is(0) {
			return within
		}
		return s.Do(back, s.DoInt(back, word, 1), s.DoInt(ir.OpXor, within, 31))
	}
	fill := s.Const(ir.I32, 0)
	if op == ir.OpShl {
		low := s.Do(op, x.low, within)
		return s.choose(short, pair{low, s.Do(ir.OpOr, s.Do(op, x.high, within), crossing(ir.OpShrU, x.low))}, pair{fill, low})
	}
	if op == ir.OpShrS {
		fill = s.DoInt(op, x.high, 31)
	}
	high := s.Do(op, x.high, within)
	return s.choose(short, pair{s.Do(ir.OpOr, s.Do(ir.OpShrU, x.low, within), crossing(ir.OpShl, x.high)), high}, pair{high, fill})
}

func (s splitter) compare(op ir.Op, x, y pair) *ir.Value {
	lows := map[ir.Op]ir.Op{ir.OpLtS: ir.OpLtU, ir.OpLeS: ir.OpLeU}[op]
	if lows == ir.OpInvalid {
		lows = op
	}
	return s.Select(s.Do(ir.OpEq, x.high, y.high), s.Do(lows, x.low, y.low), s.Do(op, x.high, y.high))
}
