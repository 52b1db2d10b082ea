package opt

import "clinker/translate/ir"

// maxStraightPieces is how many accesses a Copy or Clear becomes before it becomes a loop.
const maxStraightPieces = 16

// expandBlockMove rewrites a Copy or a Clear as loads and stores, so that no later pass meets one.
func (r *Rewriter) expandBlockMove(old *ir.Value) {
	unit := ir.IntOfSize(uint64(min(ir.AlignAt(old.Align, old.Imm), 4)))
	const lanes = 4
	piece := lanes * unit.Size()
	move := func(offset *ir.Value, align uint32, count uint64) {
		values := r.Zeros([]ir.Type{unit, unit, unit, unit}[:count])
		if old.Op == ir.OpCopy {
			values = r.Load(r.Do(ir.OpOffset, r.Get(old.Args[1]), offset), unit, int(count), align, old.Flags)
		}
		r.Store(r.Do(ir.OpOffset, r.Get(old.Args[0]), offset), values, align, old.Flags)
	}

	var done uint64
	if pieces := old.Imm / piece; pieces > maxStraightPieces {
		r.Repeat(r.Const(ir.I32, pieces), ir.UnrollAuto, func(i *ir.Value) {
			move(r.DoInt(ir.OpMul, r.Resize(i, ir.I64, false), int64(piece)), ir.AlignAt(old.Align, piece), lanes)
		})
		done = pieces * piece
	}
	for ; done < old.Imm; done += piece {
		move(r.Const(ir.I64, done), ir.AlignAt(old.Align, done), min(lanes, (old.Imm-done)/unit.Size()))
	}
}

// Repeat builds a loop that gives body each I32 from zero to below count.
func (r *Rewriter) Repeat(count *ir.Value, unroll uint64, body func(i *ir.Value)) {
	r.Loop([]*ir.Value{r.Const(ir.I32, 0)}, nil, unroll, func(loop *ir.Value) {
		i := loop.Params[0]
		r.When(r.Do(ir.OpLeU, count, i), func() { r.Exit(loop) })
		body(i)
		r.Continue(loop, r.DoInt(ir.OpAdd, i, 1))
	})
}
