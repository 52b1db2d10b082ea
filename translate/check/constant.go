package check

import (
	"encoding/binary"
	"slices"

	"clinker/translate/check/generate"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/syntax"
)

const notIntegerConstant = "expression is not an integer constant expression"

// maxConstantBytes bounds the constant data of one unit.
const maxConstantBytes = 1 << 28

// number evaluates a scalar that needs no address.
func (c *checker) number(e *tree.Expr) (bits uint64, ok bool) {
	var room [1]generate.Constant
	values, ok := c.evaluator.Evaluate(room[:0], e)
	if !ok || values[0].Base != nil {
		return 0, false
	}
	return values[0].Bits, true
}

// integer evaluates an integer constant. A ulong above the range of long comes out negative.
func (c *checker) integer(e *tree.Expr) (n int64, ok bool) {
	if !e.Type.IsInteger() {
		return 0, false
	}
	bits, ok := c.number(e)
	if spare := 64 - 8*e.Type.Size(); e.Type.IsSigned() {
		return int64(bits<<spare) >> spare, ok
	}
	return int64(bits), ok
}

// integerConstant checks and evaluates an integer constant expression, and complains if it is none.
func (c *checker) integerConstant(x syntax.Expr, complaint string) (n int64, ok bool) {
	e := c.value(x)
	switch n, ok = c.integer(e); {
	case ok || isBad(e):
	case !e.Type.IsInteger():
		c.errorf(x, "integer constant expression must have integer type, not '%v'", e.Type.Type)
	default:
		c.errorf(x, "%s", complaint)
	}
	return n, ok
}

func truncate(bits uint64, t *types.Type) uint64 { return bits & (1<<(8*t.Size()) - 1) }

// isNull reports whether e is a null pointer constant.
func (c *checker) isNull(e *tree.Expr) bool {
	if t := e.Type; t.Kind == types.Pointer {
		return e.Op == tree.Const && e.Bits == 0 && t.Elem.Kind == types.Void && t.Elem.Qualifiers == 0 &&
			(t.Elem.Space == types.Private || t.Elem.Space == types.Generic)
	}
	n, ok := c.integer(e)
	return ok && n == 0
}

func (c *checker) staticAssert(s *syntax.StaticAssert) {
	if n, ok := c.integerConstant(s.Cond, "static assertion expression is not an integral constant expression"); ok && n == 0 {
		c.errorf(s, "static assertion failed: %s", s.Message)
	}
}

// image is the initial value of a variable in constant or global memory.
type image struct {
	data        []byte
	relocations []ir.Relocation
	// written is the end of what has been stored so far.
	written int64
}

// initializeConstant evaluates the initializer of a variable that outlives a launch.
func (c *checker) initializeConstant(at syntax.At, v *tree.Variable, inits []tree.Init) {
	if v.Type.Size() > maxConstantBytes-c.constantBytes {
		c.errorf(at, "initialized variables in the constant and global address spaces exceed %d bytes", maxConstantBytes)
		return
	}
	c.constantBytes += v.Type.Size()
	m := &image{data: make([]byte, v.Type.Size())}
	if culprit := c.fill(m, 0, inits); culprit != nil && !isBad(culprit) {
		c.errorf(posOf(culprit), "initializer element is not a compile-time constant")
	}
	v.Global.Data, v.Global.Relocations = m.data, m.relocations
}

// fill stores initializers in an image. It returns the first that is not constant.
func (c *checker) fill(m *image, base int64, inits []tree.Init) (culprit *tree.Expr) {
	var room [ir.MaxLanes]generate.Constant
	for _, init := range inits {
		offset, e := base+init.Offset, init.Value
		m.clear(offset, init.Size)
		switch {
		case e == nil:
		case e.Op == tree.Literal && e.Variable().Global == nil:
			if culprit = c.fill(m, offset, e.Variable().Init); culprit != nil {
				return culprit
			}
		case e.Type.IsAggregate():
			if e.Op != tree.Var || e.Variable().Global == nil || e.Variable().Global.Data == nil {
				return e
			}
			m.copy(offset, e.Variable().Global)
		default:
			values, ok := c.evaluator.Evaluate(room[:0], e)
			if !ok {
				return e
			}
			for i, size := 0, e.Type.Lane().Size(); i < len(values); i++ {
				m.store(offset+int64(i)*size, size, values[i])
			}
		}
	}
	return nil
}

// clear undoes what an earlier designator stored.
func (m *image) clear(offset, size int64) {
	if offset < m.written {
		clear(m.data[offset : offset+size])
		m.relocations = slices.DeleteFunc(m.relocations, func(r ir.Relocation) bool {
			return int64(r.Offset)+8 > offset && int64(r.Offset) < offset+size
		})
	}
	m.written = max(m.written, offset+size)
}

func (m *image) store(offset, size int64, value generate.Constant) {
	if value.Base != nil {
		m.relocations = append(m.relocations, ir.Relocation{Offset: uint64(offset), Target: value.Base, Addend: int64(value.Bits)})
		return
	}
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], value.Bits)
	copy(m.data[offset:], bytes[:size])
}

func (m *image) copy(offset int64, from *ir.Global) {
	copy(m.data[offset:], from.Data)
	for _, r := range from.Relocations {
		r.Offset += uint64(offset)
		m.relocations = append(m.relocations, r)
	}
}
