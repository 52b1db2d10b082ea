package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
	"clinker/translate/target"
)

// deviceMemory is global and constant memory, reached through device addresses.
type deviceMemory struct {
	*target.Target
	loads bool
}

func (d deviceMemory) shape(size uint64, align uint32, lane ir.Type) (ir.Type, int) {
	widest := min(widestAccess(size, align), MaxAlign)
	switch {
	case d.PaysByComponent() && widest >= 8 && lane.Size() < 8:
		lane = ir.I64
	case lane.Size() < 4 || lane.Size() > widest:
		lane = ir.IntOfSize(min(widest, 4))
	}
	return lane, int(widest / lane.Size())
}

func (d deviceMemory) container(t ir.Type) ir.Type {
	if t == ir.I8 && !d.Storage8 || t == ir.I16 && !d.Storage16 || isNarrow(t) && d.loads && d.GathersOnlyWords() {
		return ir.I32
	}
	return t
}

func (deviceMemory) pointer(r *opt.Rewriter, address *ir.Value) *ir.Value {
	return r.Emit(ir.OpDevicePointer, ir.GlobalPtr, address)
}
