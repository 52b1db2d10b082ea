package lower

import (
	"fmt"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// A driver with an AccessStackBytes spends some of that on each access to device memory in a shader's code.
// These costs are measured, and rounded up for the code around an access.
const (
	stackPerAccess = 130
	stackPerWord   = 170
	// stackLanes is the number of invocations whose private memory lies there too.
	stackLanes = 4
	// minRolledPieces is the size from which an access costs more than a loop.
	minRolledPieces = 4
)

func accessesDeviceMemory(v *ir.Value) bool {
	return (v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Op == ir.OpAtomic) && inDeviceMemory(v.Args[0].Type)
}

// piecesOf cuts an access into words, or into what its alignment allows.
func piecesOf(access *ir.Value) (piece ir.Type, count uint64) {
	if access.Op == ir.OpAtomic {
		return ir.I32, 1
	}
	size := storedType(access.Lanes()[0].Type).Size() * uint64(len(access.Lanes()))
	piece = ir.IntOfSize(min(widestAccess(size, access.Align), size&-size, 4))
	return piece, size / piece.Size()
}

func accessStack(uses *opt.Uses) (bytes uint64) {
	uses.Walk(func(v *ir.Value) {
		if accessesDeviceMemory(v) {
			_, count := piecesOf(v)
			bytes += stackPerAccess + stackPerWord*count
		}
	})
	return bytes
}

// shortenAccesses keeps a long kernel within the driver's stack: repeated loads are made once, and wide accesses become loops.
// It starts far below the limit, since narrow and unaligned accesses have yet to grow.
func (k *Kernel) shortenAccesses(uses *opt.Uses) *ir.Func {
	if limit := k.Target.AccessStackBytes(); limit == 0 || accessStack(uses) < limit/4 {
		return uses.Func
	}
	repeats := k.repeatedLoads(uses)
	r := opt.NewRewriter(k.Name, nil, nil)
	r.Body(func() {
		scratch := r.Variable(8*ir.MaxLanes, MaxAlign)
		r.Hook = func(old *ir.Value) bool {
			if first := repeats[old]; first != nil {
				r.SetAll(old.Results, r.GetAll(first.Results))
				return true
			}
			return accessesDeviceMemory(old) && roll(r, old, scratch)
		}
		r.InlineAndReturn(uses, nil)
	})
	return r.Built()
}

// repeatedLoads maps each load of what never changes to an equal one that is earlier in its region.
func (k *Kernel) repeatedLoads(uses *opt.Uses) map[*ir.Value]*ir.Value {
	type load struct {
		region  *ir.Region
		pointer *ir.Value
		lane    ir.Type
		lanes   int
	}
	aliases, firsts, repeats := findAliases(uses), map[load]*ir.Value{}, map[*ir.Value]*ir.Value{}
	k.recordAccess(aliases)
	uses.Walk(func(construct *ir.Value) {
		if !construct.Op.IsConstruct() {
			return
		}
		for _, region := range construct.Regions {
			for _, v := range region.Code {
				if v.Op != ir.OpLoad || !uses.Live(v) || !k.neverChanges(aliases, v) {
					continue
				}
				key := load{region, v.Args[0], v.Results[0].Type, len(v.Results)}
				if repeats[v] = firsts[key]; repeats[v] == nil {
					firsts[key] = v
				}
			}
		}
	})
	return repeats
}

// roll makes a wide access as a loop that copies to or from private memory, and reports whether it did.
func roll(r *opt.Rewriter, old, scratch *ir.Value) bool {
	piece, count := piecesOf(old)
	if count < minRolledPieces || old.Lanes()[0].Type.IsPointer() {
		return false
	}
	copyPieces := func(to, from *ir.Value) {
		r.Repeat(r.Const(ir.I32, count), ir.UnrollNever, func(i *ir.Value) {
			offset, align := r.DoInt(ir.OpMul, r.Resize(i, ir.I64, false), int64(piece.Size())), uint32(piece.Size())
			r.Store(r.Do(ir.OpOffset, to, offset), r.Load(r.Do(ir.OpOffset, from, offset), piece, 1, align, old.Flags), align, old.Flags)
		})
	}
	if old.Op == ir.OpStore {
		r.Store(scratch, r.GetAll(old.Lanes()), MaxAlign, 0)
		copyPieces(r.Get(old.Args[0]), scratch)
	} else {
		copyPieces(scratch, r.Get(old.Args[0]))
		r.SetAll(old.Results, r.Load(scratch, old.Results[0].Type, len(old.Results), MaxAlign, 0))
	}
	return true
}

// checkStack refuses a kernel for which the driver would end the process.
func (k *Kernel) checkStack(uses *opt.Uses) *ir.Func {
	if limit := k.Target.AccessStackBytes(); limit != 0 && accessStack(uses)+stackLanes*k.privateBytes > limit {
		k.fail(fmt.Errorf("its code has more accesses to global and constant memory than fit the Vulkan driver's %d bytes of stack", limit))
	}
	return uses.Func
}
