package lower

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// array is the Vulkan variable that holds one alias class of private or local objects.
type array struct {
	*ir.Global
	element ir.Type
	base    uint64
}

// describe returns what identifies a private or local object, its size and its alignment.
func describe(object *ir.Value) (identity any, size uint64, align uint32) {
	if object.Op == ir.OpAddress {
		return object.Global, object.Global.Size, object.Global.Align
	}
	return object, object.Imm, object.Align
}

func (m *memoryLowerer) arrayOf(class *aliasClass, space ir.Type) *array {
	if class.array != nil {
		return class.array
	}
	a := &array{Global: &ir.Global{Name: "array", Space: space}, element: m.elementType(class.accesses, space)}
	class.array = a
	objects := slices.SortedStableFunc(slices.Values(class.objects), func(x, y *ir.Value) int {
		_, _, xAlign := describe(x)
		_, _, yAlign := describe(y)
		return cmp.Compare(yAlign, xAlign)
	})
	for i, object := range objects {
		identity, size, align := describe(object)
		if i == 0 {
			a.base = ir.AlignUp(m.nextAddress, uint64(max(align, MaxAlign)))
		}
		if _, placed := m.addresses[identity]; !placed {
			a.Size = ir.AlignUp(a.Size, uint64(max(align, 1)))
			m.addresses[identity] = a.base + a.Size
			a.Size += size
		}
	}
	a.Size = ir.AlignUp(max(a.Size, 1), a.element.Size())
	m.nextAddress = max(m.nextAddress, a.base+a.Size)
	if space == ir.PrivatePtr {
		m.k.privateBytes += a.Size
	}
	if limit := m.k.Target.PrivateMemoryBytes(); m.k.privateBytes > limit {
		m.k.fail(fmt.Errorf("it uses more than the device's %d bytes of private memory once its calls are inlined", limit))
	}
	return a
}

// elementType picks the type that all accesses agree on, or else the one that costs least to work round.
func (m *memoryLowerer) elementType(accesses []*ir.Value, space ir.Type) ir.Type {
	agreed, atomic, narrowestStore := ir.Void, m.k.atomicElement(accesses), ir.I32
	for _, v := range accesses {
		if v.Op == ir.OpAtomic {
			continue
		}
		t := storedType(v.Lanes()[0].Type)
		if uint64(v.Align) < t.Size() || t == ir.F16 {
			t = ir.IntOfSize(widestAccess(t.Size(), v.Align))
		}
		switch {
		case agreed == ir.Void || agreed == t:
			agreed = t
		case agreed.Size() == t.Size():
			agreed = t.Int()
		default:
			agreed = ir.I32
		}
		if v.Op == ir.OpStore {
			narrowestStore = min(narrowestStore, t.Int())
		}
	}
	if space == ir.LocalPtr && narrowestStore < ir.I32 {
		agreed = narrowestStore // a store within a shared word takes two atomic operations
	}
	switch t := m.k.Target; {
	case atomic != ir.Void:
		return atomic
	case agreed == ir.Void, agreed == ir.I8 && !t.Int8, agreed == ir.I16 && !t.Int16, agreed == ir.I64 && !t.Int64:
		return ir.I32
	}
	return agreed
}

func (a *array) shape(size uint64, align uint32, _ ir.Type) (ir.Type, int) {
	if widest := widestAccess(size, align); widest < a.element.Size() {
		return ir.IntOfSize(widest), 1
	}
	return a.element, 1
}

func (a *array) container(ir.Type) ir.Type { return a.element }

func (a *array) pointer(r *opt.Rewriter, address *ir.Value) *ir.Value {
	v := r.New(ir.OpElement, a.Space, a.index(r, address))
	v.Imm, v.Detail = uint64(a.element), &ir.Detail{Global: a.Global}
	return r.Place(v)
}

// index undoes the scaling of an address where it can, so that the driver sees the source's own index.
func (a *array) index(r *opt.Rewriter, address *ir.Value) *ir.Value {
	size := int64(a.element.Size())
	variable, constant := r.SplitConstant(address)
	if constant -= int64(a.base); variable != nil && constant%size == 0 {
		if index := divideExactly(r, variable, size, 0); index != nil {
			return r.DoInt(ir.OpAdd, index, int64(int32(constant))/size)
		}
	}
	return r.DoInt(ir.OpShrU, r.DoInt(ir.OpSub, address, int64(a.base)), int64(bits.TrailingZeros64(uint64(size))))
}

// divideExactly divides a sum of multiples of size term by term, or returns nil. The quotient is right
// for an access within bounds, whose terms do not overflow as byte offsets.
func divideExactly(r *opt.Rewriter, v *ir.Value, size int64, depth int) *ir.Value {
	switch {
	case size == 1:
		return v
	case v.Op == ir.OpMul && v.Args[1].IsConst() && v.Args[1].Int()%size == 0:
		return r.DoInt(ir.OpMul, v.Args[0], v.Args[1].Int()/size)
	case v.Op == ir.OpAdd && depth < 6:
		x, y := divideExactly(r, v.Args[0], size, depth+1), divideExactly(r, v.Args[1], size, depth+1)
		if x != nil && y != nil {
			return r.Do(ir.OpAdd, x, y)
		}
	}
	return nil
}
