package lower

import (
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// A hash keeps a GPU's unit for logic and shifts busy, and leaves its multiplier idle. The driver gives the multiplier
// sums of two terms, but not of more. So we write those as x * one + y, with a one that the driver cannot see.

// minBitwise is the number of bitwise instructions from which a loop's turn may be bound by them.
const minBitwise = 64

// workload counts the instructions of a loop's turn, without its inner loops.
type workload struct{ bitwise, sums, others int }

func (w *workload) isBitwise() bool {
	return w.bitwise >= max(minBitwise, w.sums+4*w.others)
}

func (k *Kernel) multiplySums(uses *opt.Uses) *ir.Func {
	if !k.Target.HasSeparateMultiplier() {
		return uses.Func
	}
	chosen := findLongSums(uses)
	if len(chosen) == 0 {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		// The driver would take the one out of two products in a sum, so the factor is the sum so far.
		holdsProduct := func(v *ir.Value) bool { return chosen[v] || v.Op == ir.OpAdd && chosen[v.Args[0]] }
		r.Hook = func(old *ir.Value) bool {
			if !chosen[old] {
				return false
			}
			x, y := old.Args[0], old.Args[1]
			if holdsProduct(y) && !holdsProduct(x) {
				x, y = y, x
			}
			r.Set(old, r.Do(ir.OpAdd, r.Do(ir.OpMul, r.Get(x), argument(r.Builder, ir.I32, ir.Field{Kind: ir.OneField})), r.Get(y)))
			return true
		}
	})
}

// findLongSums finds the additions in sums of three or more terms, in code that is mostly bitwise.
func findLongSums(uses *opt.Uses) map[*ir.Value]bool {
	users := make([]int32, uses.Func.NumValues)
	workloads := map[*ir.Value]*workload{uses.Func.Body: {}}
	var sums []*ir.Value
	uses.Walk(func(v *ir.Value) {
		for _, arg := range v.Args {
			users[arg.ID]++
		}
		switch work := workloads[uses.Parent(v)]; {
		case v == uses.Func.Body:
		case v.Op == ir.OpLoop:
			workloads[v] = &workload{}
		case v.Op.IsConstruct():
			workloads[v] = work
		case v.Op >= ir.OpAnd && v.Op <= ir.OpShrU:
			work.bitwise++
		case isWrappingSum(v):
			work.sums++
			sums = append(sums, v)
		case v.Op == ir.OpMul || v.Type.IsFloat() || !v.Op.IsPure() && !v.Op.IsTerminator():
			work.others++
		}
	})

	// A constant costs nothing to add, and neither does a rotation that nothing else uses.
	isFree := func(term *ir.Value) bool {
		_, rotates := funnelOf(term)
		return term.IsConst() || rotates && users[term.ID] == 1
	}
	chosen := map[*ir.Value]bool{}
	for _, outer := range sums {
		for _, inner := range outer.Args {
			if isWrappingSum(inner) && users[inner.ID] == 1 && workloads[uses.Parent(outer)].isBitwise() {
				for _, sum := range [...]*ir.Value{inner, outer} {
					if !slices.ContainsFunc(sum.Args, isFree) {
						chosen[sum] = true
					}
				}
			}
		}
	}
	return chosen
}

// isWrappingSum leaves out signed sums, which are mostly indices that the driver should understand.
func isWrappingSum(v *ir.Value) bool {
	_, rotates := funnelOf(v)
	return v.Op == ir.OpAdd && v.Type == ir.I32 && !v.Has(ir.NoWrap) && !rotates
}
