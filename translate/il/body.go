package il

import (
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
)

type lanes = []*ir.Value

// value is what an id stands for within a function.
type value struct {
	*typ
	lanes lanes
	// aligned is what is known of a pointer, or 0 where only its type tells.
	aligned  uint32
	volatile bool
	// region is where the lanes can be used.
	region *region
}

type region struct{ closed bool }

// stray is a value that is used after its region, as after the loop that computes it.
type stray struct {
	id  spirv.ID
	typ *typ
}

// body builds one function.
type body struct {
	*reader
	*ir.Builder
	function *function
	values   map[spirv.ID]value
	// phis holds each phi's variable, by the instruction's offset, and homes those of the strays.
	phis    map[int]place
	homes   map[spirv.ID]place
	strays  []stray
	strayed map[spirv.ID]bool
	named   map[*ir.Global]bool
	regions []*region
	// nesting counts the constants whose operands are being made.
	nesting int
}

func (r *reader) newBody(f *function, builder *ir.Builder) *body {
	return &body{
		reader: r, Builder: builder, function: f, regions: []*region{{}},
		values: map[spirv.ID]value{}, phis: map[int]place{}, homes: map[spirv.ID]place{},
		strayed: map[spirv.ID]bool{}, named: map[*ir.Global]bool{},
	}
}

// Fold leaves folding to the passes. A body is a Folder in order to follow the regions.
func (b *body) Fold(v *ir.Value) *ir.Value { return v }

func (b *body) Enter(*ir.Value, int) {
	if b.regions = append(b.regions, &region{}); len(b.regions) > maxDepth {
		fail("control flow is nested more than %d deep", maxDepth)
	}
}

func (b *body) Leave() {
	last := len(b.regions) - 1
	b.regions[last].closed, b.regions = true, b.regions[:last]
}

func (b *body) bind(id spirv.ID, v value) {
	b.remember(id, v)
	if home, ok := b.homes[id]; ok {
		b.store(home, v.typ, v.lanes)
	}
}

func (b *body) remember(id spirv.ID, v value) {
	v.region = b.regions[len(b.regions)-1]
	b.values[id] = v
}

func (b *body) value(id spirv.ID) value {
	v, defined := b.values[id]
	if b.spend(1 + len(v.lanes)/4); defined && !v.region.closed {
		return v
	}
	if global := b.globals[id]; global != nil {
		if b.nesting++; b.nesting > maxNesting {
			fail("constants are nested more than %d deep", maxNesting)
		}
		user := b.offset
		v = b.compute(*global)
		b.offset, b.nesting = user, b.nesting-1
		b.remember(id, v)
		return v
	}
	if !defined {
		fail("%%%d is used before it is defined", id)
	}
	if home, ok := b.homes[id]; ok {
		v.lanes = b.load(home, v.typ)
	} else if !b.strayed[id] {
		b.strayed[id], b.strays = true, append(b.strays, stray{id, v.typ})
	}
	return v
}

// operand reads the next operand, which is any value.
func (b *body) operand(in *instruction) value { return b.value(in.next()) }

// vector reads an operand that is a scalar or vector with as many lanes as the result.
func (b *body) vector(in *instruction) value {
	v := b.operand(in)
	if v.isAggregate() || in.typ.isAggregate() || len(v.lanes) != in.typ.lanes || len(v.lanes) == 0 {
		fail("an operand does not have the result's number of lanes")
	}
	return v
}

// integer reads a scalar operand as the integer type t.
func (b *body) integer(in *instruction, t ir.Type, signed bool) *ir.Value {
	v := b.operand(in)
	if v.op != spirv.OpTypeInt {
		fail("an integer is needed")
	}
	return b.resize(v.lanes[0], t, signed)
}

func (b *body) resize(x *ir.Value, t ir.Type, signed bool) *ir.Value {
	switch {
	case !t.IsInt() || !x.Type.IsInt() && x.Type != ir.Bool:
		fail("an integer is needed")
	case x.IsConst() && signed:
		return b.Int(t, x.Int())
	case x.IsConst():
		return b.Const(t, x.Imm)
	}
	return b.Resize(x, t, signed)
}

func (r *reader) expect(got lanes, t *typ) {
	if !slices.EqualFunc(got, r.laneTypes(t), func(v *ir.Value, t ir.Type) bool { return v.Type == t }) {
		fail("a value has the wrong type")
	}
}

// mention notes that the function needs a variable.
func (b *body) mention(g *ir.Global) {
	if !b.named[g] {
		b.named[g], b.function.Globals = true, append(b.function.Globals, g)
	}
}

// run translates an instruction within a block.
func (b *body) run(code spirv.Instruction) {
	b.offset = code.Offset
	before := b.Func.NumValues
	switch in := (&instruction{op: code.Op, operands: code.Operands}); in.op {
	case spirv.OpNop, spirv.OpNoLine, spirv.OpLifetimeStart, spirv.OpLifetimeStop, spirv.OpAssumeTrueKHR,
		spirv.OpSelectionMerge, spirv.OpLoopMerge:
	case spirv.OpLine:
		if b.env.Target.CheckBounds {
			b.Pos = b.position(in.operands)
		}
	case spirv.OpStore, spirv.OpCopyMemory, spirv.OpCopyMemorySized:
		b.write(in)
	case spirv.OpImageWrite:
		b.writeImage(in)
	case spirv.OpControlBarrier, spirv.OpMemoryBarrier, spirv.OpGroupWaitEvents:
		b.synchronize(in)
	case spirv.OpAtomicStore, spirv.OpAtomicFlagClear:
		b.atomic(in)
	case spirv.OpPhi:
		phi := b.decode(code)
		b.bind(phi.id, value{typ: phi.typ, lanes: b.load(b.phis[code.Offset], phi.typ)})
	default:
		result := b.decode(code)
		b.bind(result.id, b.compute(result))
	}
	b.spend(b.Func.NumValues - before)
}

// compute translates an instruction that has a result.
func (b *body) compute(decoded instruction) value {
	in := &decoded
	b.offset = in.offset
	v := value{typ: in.typ}
	switch in.op {
	case spirv.OpVariable, spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain:
		v = b.address(in)
	case spirv.OpUndef, spirv.OpConstantNull:
		v.lanes = b.Zeros(b.laneTypes(in.typ))
	case spirv.OpLoad:
		v.lanes = b.read(in)
	case spirv.OpFunctionCall:
		v.lanes = b.call(in)
	case spirv.OpExtInst:
		v.lanes = b.extended(in)
	case spirv.OpCopyObject, spirv.OpCopyLogical, spirv.OpExpectKHR:
		v = b.operand(in)
		v.typ = in.typ
	case spirv.OpSelect, spirv.OpConstantComposite, spirv.OpCompositeConstruct, spirv.OpCompositeExtract, spirv.OpCompositeInsert:
		v.lanes = b.composite(in)
	default:
		v.lanes = b.operation(in)
	}
	b.expect(v.lanes, in.typ)
	return v
}

// operation asks each family of instructions in turn. One that does not know the opcode gives nil.
func (b *body) operation(in *instruction) lanes {
	families := [...]func(*body, *instruction) lanes{
		(*body).constant, (*body).arithmetic, (*body).comparison, (*body).conversion, (*body).shuffle,
		(*body).bitwise, (*body).atomic, (*body).image, (*body).group,
	}
	for _, family := range families {
		if result := family(b, in); result != nil {
			return result
		}
	}
	fail("opcode %d is not supported", in.op)
	return nil
}

func eachLane(n int, lane func(i int) *ir.Value) lanes {
	all := make(lanes, n)
	for i := range all {
		all[i] = lane(i)
	}
	return all
}
