package generate

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
)

// An aggregate up to these sizes is copied member by member, which keeps its members apart for the optimiser.
// The larger bound is for one that holds pointers, which then stay traceable.
const (
	maxSplitBytes        = 256
	maxSplitPointerBytes = 4096
)

// temporary evaluates an aggregate into fresh private memory.
func (g *generator) temporary(e *tree.Expr) place {
	align := uint32(e.Type.Align())
	p := place{pointer: g.b.Variable(uint64(max(e.Type.Size(), 1)), align), align: align}
	g.evaluateInto(p, e)
	return p
}

// evaluateInto stores any expression in a private place that the expression does not read.
func (g *generator) evaluateInto(p place, e *tree.Expr) {
	if !e.Type.IsAggregate() {
		g.store(p, g.value(e))
		return
	}
	switch {
	case e.Op == tree.Call && int64(p.align) >= e.Type.Align():
		g.call(e, p.pointer)
	case e.Op == tree.Choose:
		arm := func(x *tree.Expr) func() lanes { return func() lanes { g.evaluateInto(p, x); return nil } }
		g.choose(g.scalar(e.X), types.Basic(types.Void), arm(e.Y), arm(e.Else()))
	case e.Op == tree.Comma:
		g.discard(e.X)
		g.evaluateInto(p, e.Y)
	case e.Op == tree.Convert:
		g.evaluateInto(p, e.X)
	case e.Op == tree.Statements:
		g.statement(e.Block())
		g.evaluateInto(p, e.X)
	case e.Op == tree.Assign:
		g.copy(p, g.assignAggregate(e), e.Type.Type)
	default:
		g.copy(p, g.place(e), e.Type.Type)
	}
}

// assignAggregate performs an assignment, and returns its target.
func (g *generator) assignAggregate(e *tree.Expr) place {
	from := g.place(e.Y)
	to := g.place(e.X)
	g.copy(to, from, e.Type.Type)
	return to
}

func (g *generator) copy(to, from place, t *types.Type) {
	size, limit := t.Size(), int64(maxSplitBytes)
	if inner := t.Innermost(); inner.Kind == types.Pointer || inner.Kind == types.Struct && inner.Record.HasPointer {
		limit = maxSplitPointerBytes
	}
	switch {
	case size == 0:
	case !t.IsAggregate():
		g.store(to, g.read(from, storedType(t), t.Lanes()))
	case size > limit || t.Kind == types.Struct && t.Record.Kind == types.UnionRecord:
		g.b.Copy(to.pointer, from.pointer, uint64(size), min(to.align, from.align), to.flags|from.flags)
	case t.Kind == types.Struct:
		for _, f := range t.Record.Fields {
			g.copy(g.at(to, f.Offset), g.at(from, f.Offset), f.Type.Type)
		}
	case t.Elem.IsArithmetic():
		for i := int64(0); i < t.Len; i += ir.MaxLanes {
			offset := i * t.Elem.Size()
			g.store(g.at(to, offset), g.read(g.at(from, offset), storedType(t.Elem.Type), int(min(t.Len-i, ir.MaxLanes))))
		}
	default:
		for offset := int64(0); offset < size; offset += t.Elem.Size() {
			g.copy(g.at(to, offset), g.at(from, offset), t.Elem.Type)
		}
	}
}

func (g *generator) initialize(v *tree.Variable) {
	p := g.variable(v)
	if v.Cleared {
		g.clear(p, v.Type.Size())
	}
	for _, init := range v.Init {
		if init.Value == nil {
			g.clear(g.at(p, init.Offset), init.Size)
		} else {
			g.evaluateInto(g.at(p, init.Offset), init.Value)
		}
	}
}

func (g *generator) clear(p place, size int64) {
	if size > 0 {
		g.b.Clear(p.pointer, uint64(size), p.align)
	}
}

// setBytes is memcpy if its source is a pointer, and else memset.
func (g *generator) setBytes(args []*tree.Expr) *ir.Value {
	var to, from place
	var fill *ir.Value
	to.pointer, to.align = g.pointer(args[0])
	if args[1].Type.Kind == types.Pointer {
		from.pointer, from.align = g.pointer(args[1])
	} else {
		fill = g.scalar(args[1])
	}
	switch size := g.scalar(args[2]); {
	case size.Is(0):
	case size.IsConst() && size.Imm <= maxSplitPointerBytes && fill == nil:
		g.b.Copy(to.pointer, from.pointer, size.Imm, min(to.align, from.align), 0)
	case size.IsConst() && size.Imm <= maxSplitPointerBytes && fill.Is(0):
		g.clear(to, size.Int())
	default:
		g.b.Loop(lanes{g.b.Const(ir.I64, 0)}, nil, ir.UnrollAuto, func(loop *ir.Value) {
			i, value := loop.Params[0], lanes{fill}
			g.b.When(g.b.Do(ir.OpEq, i, size), func() { g.b.Exit(loop) })
			if fill == nil {
				value = g.b.Load(g.advance(from.pointer, i, 1), ir.I8, 1, 1, 0)
			}
			g.b.Store(g.advance(to.pointer, i, 1), value, 1, 0)
			g.b.Continue(loop, g.b.DoInt(ir.OpAdd, i, 1))
		})
	}
	return to.pointer
}
