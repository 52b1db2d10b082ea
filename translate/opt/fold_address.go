package opt

import (
	"slices"

	"clinker/translate/ir"
)

// offset keeps a pointer's constant part outermost, where it shows which accesses are neighbours,
// and where the device can fold it into the access.
func (f *folder) offset(pointer, bytes *ir.Value) *ir.Value {
	base, constant := BaseOf(pointer)
	variable, more := f.splitConstant(bytes)
	if !bytes.Is(0) && base == pointer && (variable == bytes || bytes.IsConst()) {
		return nil
	}
	if variable != nil {
		base = f.Do(ir.OpOffset, base, variable)
	}
	return f.Offset(base, constant+more)
}

// BaseOf takes a pointer's constant offset off it.
func BaseOf(pointer *ir.Value) (*ir.Value, int64) {
	if withConstant(pointer, ir.OpOffset) {
		return pointer.Args[0], pointer.Args[1].Int()
	}
	return pointer, 0
}

// splitConstant writes v as a variable part, nil if there is none, plus a constant.
func (f *folder) splitConstant(v *ir.Value) (*ir.Value, int64) {
	return f.splitWidened(v, v.Type, false, 0)
}

// splitWidened is splitConstant for v extended to the type t. An extension goes through an operation only if that cannot wrap.
func (f *folder) splitWidened(v *ir.Value, t ir.Type, signed bool, depth int) (*ir.Value, int64) {
	if v.IsConst() {
		if signed || v.Type == t {
			return nil, v.Int()
		}
		return nil, int64(v.Imm)
	}
	if !f.hidesConstant(v, t, signed, depth) {
		return f.Resize(v, t, signed), 0
	}
	if v.Op == ir.OpSExt || v.Op == ir.OpZExt {
		return f.splitWidened(v.Args[0], t, v.Op == ir.OpSExt, depth+1)
	}
	x, xConstant := f.splitWidened(v.Args[0], t, signed, depth+1)
	y, yConstant := f.splitWidened(v.Args[1], t, signed, depth+1)
	switch {
	case v.Op == ir.OpMul:
		return f.DoInt(ir.OpMul, x, yConstant), xConstant * yConstant
	case v.Op == ir.OpShl:
		return f.DoInt(ir.OpMul, x, 1<<yConstant), xConstant << yConstant
	case x == nil || y == nil:
		return firstOf(x, y), xConstant + yConstant
	}
	return f.Do(ir.OpAdd, x, y), xConstant + yConstant
}

func firstOf(x, y *ir.Value) *ir.Value {
	if x != nil {
		return x
	}
	return y
}

// hidesConstant reports whether splitWidened finds a constant term within v.
func (f *folder) hidesConstant(v *ir.Value, t ir.Type, signed bool, depth int) bool {
	const maxDepth = 6
	switch {
	case v.IsConst():
		return true
	case depth > maxDepth:
		return false
	case v.Op == ir.OpSExt || v.Op == ir.OpZExt:
		return v.Type == t && f.hidesConstant(v.Args[0], t, v.Op == ir.OpSExt, depth+1)
	case v.Op != ir.OpAdd && !withConstant(v, ir.OpMul) && !withConstant(v, ir.OpShl):
		return false
	case v.Type != t && !f.staysInRange(v, signed):
		return false
	}
	return f.hidesConstant(v.Args[0], t, signed, depth+1) || v.Op == ir.OpAdd && f.hidesConstant(v.Args[1], t, signed, depth+1)
}

// staysInRange reports whether an Add, or a Mul or Shl by a constant, of at most 32 bits cannot wrap.
func (f *folder) staysInRange(v *ir.Value, signed bool) bool {
	if signed {
		return v.Has(ir.NoWrap)
	}
	x, y := f.known(v.Args[0]).max, f.known(v.Args[1]).max
	switch v.Op {
	case ir.OpAdd:
		return x+y <= v.Type.Mask()
	case ir.OpMul:
		return x*y <= v.Type.Mask()
	}
	return x<<y <= v.Type.Mask()
}

// foldConstantLoad reads constant data at a known address now, and reports whether it could.
func (r *Rewriter) foldConstantLoad(old *ir.Value) bool {
	base, offset := BaseOf(r.Get(old.Args[0]))
	if base.Op != ir.OpAddress || !base.Global.IsReadOnly() || base.Global.Declared {
		return false
	}
	g, t := base.Global, old.Results[0].Type
	start, end := uint64(offset), uint64(offset)+t.Size()*uint64(len(old.Results))
	overlaps := func(relocation ir.Relocation) bool { return relocation.Offset < end && relocation.Offset+8 > start }
	if offset < 0 || end > g.Size || slices.ContainsFunc(g.Relocations, overlaps) {
		return false
	}
	for i, result := range old.Results {
		var bits uint64
		for b := range t.Size() {
			if at := start + uint64(i)*t.Size() + b; at < uint64(len(g.Data)) {
				bits |= uint64(g.Data[at]) << (8 * b)
			}
		}
		r.Set(result, r.Const(t, bits))
	}
	return true
}
