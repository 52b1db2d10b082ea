package il

import (
	"math/bits"
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
)

// typ is a type, laid out as in OpenCL C.
type typ struct {
	op spirv.Op
	// lane is the IR type of a scalar, a pointer or a handle, or of a vector's lanes.
	lane ir.Type
	// lanes counts the scalars in a value, up to just past maxLanes.
	lanes       int
	size, align uint64
	depth       int

	// elem is a vector's or an array's element, what a pointer points to, a function's result, or a sampled image's image.
	elem  *typ
	count uint64
	// members are a struct's, or a function's parameters.
	members []member

	dim    ir.ImageDim
	access ir.ImageAccess
	name   string
}

type member struct {
	*typ
	offset    uint64
	firstLane int
}

func (t *typ) isAggregate() bool { return t.op == spirv.OpTypeStruct || t.op == spirv.OpTypeArray }

func (t *typ) isNumeric() bool {
	return t.op == spirv.OpTypeInt || t.op == spirv.OpTypeFloat || t.op == spirv.OpTypeVector && t.elem.isNumeric()
}

// member returns a composite's part.
func (t *typ) member(i uint64) member {
	switch {
	case t.op == spirv.OpTypeStruct && i < uint64(len(t.members)):
		return t.members[i]
	case (t.op == spirv.OpTypeArray || t.op == spirv.OpTypeVector) && i < t.count:
		return member{t.elem, i * t.elem.size, int(min(i*uint64(t.elem.lanes), maxLanes))}
	}
	fail("index %d is outside its composite", i)
	return member{}
}

// pointee returns what a pointer points to.
func (t *typ) pointee() *typ {
	if t.op != spirv.OpTypePointer || t.elem == nil {
		fail("a pointer is needed")
	}
	return t.elem
}

// eachRun visits the scalars and vectors that make up a value of the type.
func (r *reader) eachRun(t *typ, offset uint64, visit func(run *typ, offset uint64)) {
	r.spend(1)
	switch {
	case t.lanes > maxLanes:
		fail("a value has more than %d scalars", maxLanes)
	case t.lanes == 0:
	case !t.isAggregate():
		visit(t, offset)
	default:
		for i := range t.count {
			m := t.member(i)
			r.eachRun(m.typ, offset+m.offset, visit)
		}
	}
}

func (r *reader) laneTypes(t *typ) (types []ir.Type) {
	r.eachRun(t, 0, func(run *typ, _ uint64) {
		if run.lane == ir.F64 && !r.env.Target.HasDouble() || run.lane == ir.F16 && !r.env.Target.HasHalf() {
			fail("the device cannot compute with %d-bit floats", run.lane.Bits())
		}
		for range run.lanes {
			types = append(types, run.lane)
		}
	})
	return types
}

func (r *reader) typeOf(id spirv.ID) *typ {
	t := r.types[id]
	if t == nil {
		fail("%%%d is no type", id)
	}
	return t
}

func scalarType(op spirv.Op, lane ir.Type) *typ {
	size := max(lane.Size(), 1)
	return &typ{op: op, lane: lane, lanes: 1, size: size, align: size}
}

// vectorType also takes the odd widths and the pointers that LLVM's optimiser makes vectors of.
func vectorType(elem *typ, count uint32) *typ {
	scalars := []spirv.Op{spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypeFloat, spirv.OpTypePointer}
	if count == 0 || count > ir.MaxLanes || !slices.Contains(scalars, elem.op) {
		fail("a vector must have from 1 to %d scalars", ir.MaxLanes)
	}
	size := elem.size << bits.Len32(count-1)
	return &typ{op: spirv.OpTypeVector, lane: elem.lane, lanes: int(count), size: size, align: size, elem: elem, count: uint64(count)}
}

var (
	integers = map[uint32]ir.Type{8: ir.I8, 16: ir.I16, 32: ir.I32, 64: ir.I64}
	floats   = map[uint32]ir.Type{16: ir.F16, 32: ir.F32, 64: ir.F64}
	spaces   = map[uint32]ir.Type{
		spirv.StorageFunction: ir.PrivatePtr, spirv.StorageInput: ir.PrivatePtr, spirv.StorageWorkgroup: ir.LocalPtr,
		spirv.StorageCrossWorkgroup: ir.GlobalPtr, spirv.StorageUniformConstant: ir.ConstantPtr, spirv.StorageGeneric: ir.GenericPtr,
	}
)

func laneIn(table map[uint32]ir.Type, what string, key uint32) ir.Type {
	if table[key] == ir.Void {
		fail("%s %d is not supported", what, key)
	}
	return table[key]
}

func (r *reader) declareType(op spirv.Op, o operands) {
	if op < spirv.OpTypeVoid || op > spirv.OpTypeForwardPointer {
		fail("opcode %d is not supported outside a function", op)
	}
	id := o.next()
	t := r.makeType(op, id, o)
	if t.depth > maxNesting || t.size > maxObjectBytes {
		fail("the type is nested more than %d deep, or has more than %d bytes", maxNesting, maxObjectBytes)
	}
	switch forward := r.types[id]; {
	case forward == nil:
		r.types[id] = t
	case forward.op == spirv.OpTypePointer && forward.elem == nil && forward.lane == t.lane:
		forward.elem = t.elem
	default:
		fail("%%%d is defined twice", id)
	}
}

func (r *reader) makeType(op spirv.Op, id spirv.ID, o operands) (t *typ) {
	switch op {
	case spirv.OpTypeVoid:
		return &typ{op: op, align: 1}
	case spirv.OpTypeOpaque:
		return &typ{op: op, align: 1, name: o.text()}
	case spirv.OpTypeBool:
		return scalarType(op, ir.Bool)
	case spirv.OpTypeInt:
		return scalarType(op, laneIn(integers, "the integer width", o.next()))
	case spirv.OpTypeFloat:
		return scalarType(op, laneIn(floats, "the float width", o.next()))
	case spirv.OpTypeVector:
		return vectorType(r.typeOf(o.next()), o.next())
	case spirv.OpTypePointer, spirv.OpTypeForwardPointer:
		if t = scalarType(spirv.OpTypePointer, laneIn(spaces, "storage class", o.next())); op == spirv.OpTypePointer {
			t.elem = r.typeOf(o.next())
		}
	case spirv.OpTypeSampler, spirv.OpTypeEvent:
		return handleType(op)
	case spirv.OpTypeImage:
		return imageType(o)
	case spirv.OpTypeSampledImage:
		t = handleType(op)
		t.lanes, t.elem = 2, r.typeOf(o.next())
	case spirv.OpTypeArray:
		return arrayType(r.typeOf(o.next()), r.constantInteger(o.next()))
	case spirv.OpTypeStruct:
		t = r.structType(o, r.has(id, spirv.DecorationCPacked))
		t.name = r.names[id]
	case spirv.OpTypeFunction:
		t = &typ{op: op, align: 1, elem: r.typeOf(o.next())}
		for _, param := range o {
			t.members = append(t.members, member{typ: r.typeOf(param)})
		}
	default:
		fail("the type with opcode %d is not supported", op)
	}
	return t
}

// handleType takes as much memory as the pointer that the module's compiler took it for.
func handleType(op spirv.Op) *typ { return &typ{op: op, lane: ir.I32, lanes: 1, size: 8, align: 8} }

func arrayType(elem *typ, count uint64) *typ {
	if count > maxObjectBytes/max(elem.size, 1) {
		fail("an array has more than %d bytes", maxObjectBytes)
	}
	lanes := int(min(count*uint64(elem.lanes), maxLanes+1))
	return &typ{op: spirv.OpTypeArray, lanes: lanes, size: count * elem.size, align: elem.align, depth: elem.depth + 1, elem: elem, count: count}
}

func (r *reader) structType(members operands, packed bool) *typ {
	t := &typ{op: spirv.OpTypeStruct, align: 1, count: uint64(len(members))}
	for _, id := range members {
		m := r.typeOf(id)
		if !packed {
			t.size, t.align = ir.AlignUp(t.size, m.align), max(t.align, m.align)
		}
		t.members = append(t.members, member{m, t.size, t.lanes})
		t.size, t.lanes, t.depth = t.size+m.size, min(t.lanes+m.lanes, maxLanes+1), max(t.depth, m.depth+1)
	}
	t.size = ir.AlignUp(t.size, t.align)
	return t
}
