package ir

import "clinker/translate/source"

// Builder appends instructions to a function. What is emitted after a terminator, or after a construct that
// nothing exits, cannot be reached: the builder returns values for it as usual, and drops it.
type Builder struct {
	Func *Func
	// Pos is given to every new instruction.
	Pos source.Pos
	// FloatFlags are given to every new float operation: set Fast for relaxed math.
	FloatFlags Flags
	// Folder, if set, simplifies pure instructions as they are emitted.
	Folder Folder

	// code holds the open regions end to end; the innermost starts at start.
	code   []*Value
	start  int
	dead   bool
	consts map[constKey]*Value
	values pool[Value]
	lists  pool[*Value]
}

// Folder simplifies code as it is built.
type Folder interface {
	// Fold returns a value that can stand for the pure instruction v, or v itself to have it placed.
	Fold(v *Value) *Value
	// Enter and Leave bracket the building of each region.
	Enter(construct *Value, region int)
	Leave()
}

type constKey struct {
	bits uint64
	typ  Type
}

// pool hands out pieces of ever larger chunks.
type pool[T any] struct {
	free  []T
	chunk int
}

func (p *pool[T]) take(n int) []T {
	if len(p.free) < n {
		p.chunk = min(max(2*p.chunk, 32), 2048)
		p.free = make([]T, max(n, p.chunk))
	}
	piece := p.free[:n:n]
	p.free = p.free[n:]
	return piece
}

// NewBuilder returns a builder for f, whose ParamTypes and ResultTypes are set, and makes its Params.
func NewBuilder(f *Func) *Builder {
	b := &Builder{Func: f, consts: map[constKey]*Value{}}
	f.Params = b.owned(OpParam, nil, f.ParamTypes)
	return b
}

// Body builds the function's body. If it runs off the end, the function returns zeros.
func (b *Builder) Body(body func()) {
	b.Func.Body = b.open(OpBlock, b.Func.ResultTypes, 1)
	b.fill(b.Func.Body, func(*Value, int) { body() })
}

// New makes an instruction that is not placed yet: fill in the rest, and give it to Place.
func (b *Builder) New(op Op, t Type, args ...*Value) *Value {
	v := &b.values.take(1)[0]
	v.Op, v.Type, v.Pos, v.ID = op, t, b.Pos, int32(b.Func.NumValues)
	b.Func.NumValues++
	if len(args) > 0 {
		v.Args = b.lists.take(len(args))
		copy(v.Args, args)
	}
	return v
}

// Place appends v to the open region, and returns it or something simpler with the same value.
func (b *Builder) Place(v *Value) *Value {
	if b.dead {
		return v
	}
	if b.Folder != nil && v.Op.IsPure() {
		if simpler := b.Folder.Fold(v); simpler != v {
			return simpler
		}
	}
	b.code = append(b.code, v)
	b.dead = v.Op.IsTerminator()
	return v
}

// GiveResults makes the Results of v.
func (b *Builder) GiveResults(v *Value, types []Type) { v.Results = b.owned(OpResult, v, types) }

func (b *Builder) owned(op Op, owner *Value, types []Type) []*Value {
	if len(types) == 0 {
		return nil
	}
	values := b.lists.take(len(types))
	for i, t := range types {
		values[i] = b.New(op, t)
		values[i].Owner, values[i].Imm = owner, uint64(i)
	}
	return values
}

// Dead reports whether the current place cannot be reached.
func (b *Builder) Dead() bool { return b.dead }

// Const returns the constant of type t with these bits, cut to its width.
func (b *Builder) Const(t Type, bits uint64) *Value {
	key := constKey{bits & t.Mask(), t}
	v := b.consts[key]
	if v == nil {
		v = b.New(OpConst, t)
		v.Imm = key.bits
		b.consts[key] = v
	}
	return v
}

// Int returns an integer constant.
func (b *Builder) Int(t Type, n int64) *Value { return b.Const(t, uint64(n)) }

// Float returns the float constant nearest to x.
func (b *Builder) Float(t Type, x float64) *Value { return b.Const(t, FloatBits(t, x)) }

// Bool returns true or false.
func (b *Builder) Bool(x bool) *Value { return b.Const(Bool, boolBits(x)) }

// Emit places an instruction of type t.
func (b *Builder) Emit(op Op, t Type, args ...*Value) *Value { return b.EmitWith(op, t, 0, args...) }

// EmitWith places an instruction with flags.
func (b *Builder) EmitWith(op Op, t Type, flags Flags, args ...*Value) *Value {
	v := b.New(op, t, args...)
	v.Flags = flags
	if op >= OpFAdd && op <= OpCos {
		v.Flags |= b.FloatFlags
	}
	return b.Place(v)
}

// EmitImm places an instruction with an Imm.
func (b *Builder) EmitImm(op Op, t Type, imm uint64, args ...*Value) *Value {
	v := b.New(op, t, args...)
	v.Imm = imm
	return b.Place(v)
}

// Do places arithmetic, a comparison, a Select or an Offset, whose type follows from its operands.
func (b *Builder) Do(op Op, args ...*Value) *Value {
	t := args[0].Type
	switch {
	case op.IsComparison():
		t = Bool
	case op == OpSelect:
		t = args[1].Type
	}
	return b.Emit(op, t, args...)
}

// DoInt is Do with a constant of x's type as the second operand.
func (b *Builder) DoInt(op Op, x *Value, n int64) *Value { return b.Do(op, x, b.Int(x.Type, n)) }

// Not inverts a Bool or every bit of an integer.
func (b *Builder) Not(x *Value) *Value { return b.DoInt(OpXor, x, -1) }

// Select gives yes if cond holds, else no.
func (b *Builder) Select(cond, yes, no *Value) *Value { return b.Do(OpSelect, cond, yes, no) }

// Resize cuts or extends a Bool or an integer to the integer type t.
func (b *Builder) Resize(x *Value, t Type, signed bool) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Type > t:
		return b.Emit(OpTrunc, t, x)
	case signed:
		return b.Emit(OpSExt, t, x)
	}
	return b.Emit(OpZExt, t, x)
}

// Bitcast reads x as the type t of the same size.
func (b *Builder) Bitcast(x *Value, t Type) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Type.IsFloat() && t.IsPointer() || x.Type.IsPointer() && t.IsFloat():
		x = b.Emit(OpBitcast, I64, x)
	}
	return b.Emit(OpBitcast, t, x)
}

// Reinterpret reads the bytes of adjacent lanes as n lanes of type t. The lanes must cover those.
func (b *Builder) Reinterpret(lanes []*Value, t Type, n int) []*Value {
	out := make([]*Value, n)
	for i := range out {
		out[i] = b.Extract(lanes, uint64(i)*t.Size(), t)
	}
	return out
}

// Extract reads a t from offset bytes into values that lie end to end, which may differ in type.
func (b *Builder) Extract(values []*Value, offset uint64, t Type) *Value {
	var result *Value
	var at uint64
	for _, v := range values {
		from, size := at, v.Type.Size()
		at += size
		if at <= offset || from >= offset+t.Size() {
			continue
		}
		if from == offset && size == t.Size() {
			return b.Bitcast(v, t)
		}
		piece := b.Bitcast(v, v.Type.Int())
		if from < offset {
			piece = b.DoInt(OpShrU, piece, int64(8*(offset-from)))
		}
		piece = b.Resize(piece, t.Int(), false)
		if from > offset {
			piece = b.DoInt(OpShl, piece, int64(8*(from-offset)))
		}
		if result != nil {
			piece = b.Do(OpOr, result, piece)
		}
		result = piece
	}
	return b.Bitcast(result, t)
}

// WorkItem answers a work-item function for an I32 dimension.
func (b *Builder) WorkItem(q Query, dim *Value) *Value {
	return b.EmitImm(OpWorkItem, I64, uint64(q), dim)
}

// Call calls f.
func (b *Builder) Call(f *Func, args ...*Value) []*Value {
	v := b.New(OpCall, Void, args...)
	v.Detail = &Detail{Callee: f}
	b.GiveResults(v, f.ResultTypes)
	return b.Place(v).Results
}

// Printf prints lanes, which printed groups into arguments.
func (b *Builder) Printf(format *Value, printed []PrintedArg, lanes []*Value) *Value {
	v := b.New(OpPrintf, I32, append([]*Value{format}, lanes...)...)
	v.Detail = &Detail{Printed: printed}
	return b.Place(v)
}
