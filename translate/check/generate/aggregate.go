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
