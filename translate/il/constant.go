package il

import (
	"encoding/binary"
	"math/bits"

	"clinker/spirv"
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// variable is one at module scope.
type variable struct {
	global *ir.Global
	// builtIn is the decoration of an input, which has no Global.
	builtIn uint32
}

func (r *reader) declareConstant(in instruction) {
	if r.globals[in.id] != nil {
		fail("%%%d is defined twice", in.id)
	}
	switch in.op {
	case spirv.OpSpecConstantOp:
		in.op = spirv.Op(in.next())
	case spirv.OpSpecConstantComposite:
		in.op = spirv.OpConstantComposite
	case spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse, spirv.OpSpecConstant:
		in.op -= spirv.OpSpecConstant - spirv.OpConstant
		r.specialize(&in)
	}
	r.globals[in.id] = &in
}

func (r *reader) specialize(in *instruction) {
	specID := r.decoration(in.id, spirv.DecorationSpecID)
	if specID == nil {
		return
	}
	switch bits, given := r.constants[specID.next()]; {
	case !given:
	case in.op == spirv.OpConstant:
		in.operands = operands{uint32(bits), uint32(bits >> 32)}
	case bits != 0:
		in.op = spirv.OpConstantTrue
	default:
		in.op = spirv.OpConstantFalse
	}
}

func (b *body) constant(in *instruction) lanes {
	switch in.op {
	case spirv.OpConstantTrue, spirv.OpConstantFalse:
		return lanes{b.Bool(in.op == spirv.OpConstantTrue)}
	case spirv.OpConstant:
		if in.typ.isNumeric() {
			return lanes{b.Const(in.typ.lane, in.number(in.typ.lane))}
		}
	case spirv.OpConstantSampler:
		const nearest, linear = 0x10, 0x20
		addressing, normalized := pick[uint64]("addressing mode", in.next(), 0, 2, 4, 6, 8), min(in.next(), 1)
		return lanes{b.Const(ir.I32, addressing|uint64(normalized)|pick[uint64]("filter mode", in.next(), nearest, linear))}
	case spirv.OpSizeOf:
		return lanes{b.resize(b.Const(ir.I64, b.operand(in).pointee().size), in.typ.lane, false)}
	}
	return nil
}

// evaluate runs a constant's instructions on a builder that folds them.
func (r *reader) evaluate(id spirv.ID) value {
	b := r.newBody(&function{Func: &ir.Func{}}, opt.NewRewriter("", nil, nil).Builder)
	r.spend(64)
	return b.value(id)
}

func (r *reader) constantInteger(id spirv.ID) uint64 {
	v := r.evaluate(id)
	if v.op != spirv.OpTypeInt || !v.lanes[0].IsConst() {
		fail("%%%d is no integer constant", id)
	}
	return v.lanes[0].Imm
}

// alignment returns what a variable's decoration asks for, and at least its type's.
func (r *reader) alignment(id spirv.ID, t *typ) uint32 {
	const most = 128
	asked := t.align
	if o := r.decoration(id, spirv.DecorationAlignment); o != nil {
		asked = uint64(o.next())
	} else if o := r.decoration(id, spirv.DecorationAlignmentID); o != nil {
		asked = r.constantInteger(o.next())
	}
	if bits.OnesCount64(asked) != 1 {
		fail("the alignment %d is no power of two", asked)
	}
	return uint32(min(max(asked, t.align), most))
}

// linkage returns a function's or variable's symbol, and whether another unit defines it.
func (r *reader) linkage(id spirv.ID) (name string, linkage ir.Linkage, imported bool) {
	o := r.decoration(id, spirv.DecorationLinkageAttributes)
	if o == nil {
		return r.names[id], ir.Internal, false
	}
	name, kind := o.text(), o.next()
	return name, pick("linkage type", kind, ir.External, ir.External, ir.Inline), kind == spirv.LinkageImport
}

func (r *reader) declareVariable(in instruction) {
	t, storage := in.typ.pointee(), in.next()
	defer func() { r.declareConstant(in) }()
	if builtIn := r.decoration(in.id, spirv.DecorationBuiltIn); builtIn != nil {
		input := *in.typ // Older releases of llvm-spirv put built-ins in UniformConstant.
		input.lane, in.typ = ir.PrivatePtr, &input
		r.variables[in.id] = variable{builtIn: builtIn.next()}
		return
	}
	g := &ir.Global{Space: in.typ.lane, Size: t.size, Align: r.alignment(in.id, t), ReadOnly: r.has(in.id, spirv.DecorationConstant)}
	if g.Space == ir.PrivatePtr || g.Space == ir.GenericPtr {
		fail("a variable at module scope cannot have storage class %d", storage)
	}
	if r.dataBytes += t.size; r.dataBytes > maxDataBytes {
		fail("the module's variables have more than %d bytes", maxDataBytes)
	}
	g.Name, g.Linkage, g.Declared = r.linkage(in.id)
	if g.Space == ir.LocalPtr {
		g.Linkage = ir.Internal
	}
	r.module.Globals, r.variables[in.id] = append(r.module.Globals, g), variable{global: g}
	if g.Linkage == ir.Inline {
		// All units must use the one definition that the linker picks.
		r.variables[in.id] = variable{global: &ir.Global{Name: g.Name, Space: g.Space, Size: g.Size, Align: g.Align, Declared: true}}
	}
	if len(in.operands) > 0 {
		r.initialize(g, 0, t, in.next())
	}
}

// initialize writes a constant of type t into a variable's initial value.
func (r *reader) initialize(g *ir.Global, offset uint64, t *typ, id spirv.ID) {
	r.spend(1)
	switch in := r.globals[id]; {
	case in == nil || in.typ.size != t.size || in.typ.depth != t.depth:
		fail("%%%d is no constant of the type that it initializes", id)
	case in.op == spirv.OpUndef:
	case g.Space == ir.LocalPtr && in.op != spirv.OpConstantComposite:
		fail("a variable in local memory cannot have an initial value")
	case in.op == spirv.OpConstantNull:
	case in.op == spirv.OpConstant && t.op == in.typ.op && t.isNumeric():
		literal := in.operands
		write(g, offset, t.lane, literal.number(t.lane))
	case in.op == spirv.OpConstantComposite:
		for i, part := range in.operands {
			m := t.member(uint64(i))
			r.initialize(g, offset+m.offset, m.typ, part)
		}
	default:
		v := r.evaluate(id)
		r.expect(v.lanes, t)
		r.eachRun(t, offset, func(run *typ, at uint64) {
			for i, lane := range v.lanes[:run.lanes] {
				writeLane(g, at+uint64(i)*stored(run.lane).Size(), lane)
			}
			v.lanes = v.lanes[run.lanes:]
		})
	}
}

func write(g *ir.Global, offset uint64, t ir.Type, bits uint64) {
	if g.Data == nil {
		g.Data = make([]byte, g.Size)
	}
	copy(g.Data[offset:], binary.LittleEndian.AppendUint64(nil, bits)[:stored(t).Size()])
}

func writeLane(g *ir.Global, offset uint64, v *ir.Value) {
	t, addend := v.Type, int64(0)
	for v.Op == ir.OpBitcast || (v.Op == ir.OpOffset || v.Op == ir.OpAdd) && v.Args[1].IsConst() {
		if v.Op != ir.OpBitcast {
			addend += v.Args[1].Int()
		}
		v = v.Args[0]
	}
	switch {
	case v.IsConst():
		write(g, offset, t, v.Imm+uint64(addend))
	case v.Op == ir.OpAddress && v.Type != ir.LocalPtr:
		write(g, offset, t, 0)
		g.Relocations = append(g.Relocations, ir.Relocation{Offset: offset, Target: v.Global, Addend: addend})
	default:
		fail("an initializer is not constant")
	}
}
