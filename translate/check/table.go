package check

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
)

// A private array with a constant initializer, which is only ever read by subscript, is a table.
// It moves to constant memory, so that each work-item need not build its own copy.

const (
	// Smaller arrays stay private, since unrolling often turns them into constants in the code.
	minTableBytes = 128
	maxTableBytes = 64 << 10
)

type table struct {
	syntax.At
	// otherUses holds the mentions of the variable that are not known to be reads.
	otherUses map[*tree.Expr]bool
}

func (b *body) considerTable(at syntax.At, v *tree.Variable) {
	if size := v.Type.Size(); v.Type.Kind != types.Array || size < minTableBytes || size > maxTableBytes {
		return
	}
	if b.tables == nil {
		b.tables = map[*tree.Variable]*table{}
	}
	b.tables[v] = &table{at, map[*tree.Expr]bool{}}
}

// noteRead records that the lvalue e is read.
func (b *body) noteRead(e *tree.Expr) {
	for len(b.tables) > 0 {
		switch e.Op {
		case tree.Var:
			if t := b.tables[e.Variable()]; t != nil {
				delete(t.otherUses, e)
			}
			return
		case tree.Deref:
			for e = e.X; e.Op == tree.Offset; {
				e = e.X
			}
			if e.Op != tree.Address {
				return
			}
		case tree.Field, tree.Swizzle, tree.Lane:
		default:
			return
		}
		e = e.X
	}
}

// moveTable moves a variable to constant memory if it has turned out to be a table.
func (c *checker) moveTable(v *tree.Variable) (moved bool) {
	t := c.body.tables[v]
	if t == nil || len(t.otherUses) > 0 {
		return false
	}
	m := &image{data: make([]byte, v.Type.Size())}
	if c.fill(m, 0, v.Init) != nil {
		return false
	}
	constant := types.Qualified{Type: v.Type.Type, Space: types.Constant}
	v.Global, v.Init, v.Cleared = c.staticVariable(t.At, c.body.IR.Name+".table", constant, v.Align).Global, nil, false
	v.Global.Data, v.Global.Relocations = m.data, m.relocations
	c.body.usesGlobal(v.Global)
	return true
}
