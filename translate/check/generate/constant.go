package generate

import (
	"encoding/binary"

	"clinker/translate/builtins"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
)

// maxEvaluationDepth bounds the recursion through const variables that are defined by others.
const maxEvaluationDepth = 1 << 16

// Constant is the value of one lane of a constant expression. With a Base it is that address plus Bits.
type Constant struct {
	Bits uint64
	Base *ir.Global
}

// Evaluator evaluates constant expressions. The zero value is ready for use.
type Evaluator struct {
	g      *generator
	failed bool
	depth  int
	// known holds the value of each const variable that was asked for, or nil if it is not constant.
	known map[*tree.Variable]lanes
}

// Evaluate appends the lanes of a scalar or vector to values, or reports that it is not constant.
// As in Clang, a const variable with a constant initializer counts as a constant.
func (v *Evaluator) Evaluate(values []Constant, e *tree.Expr) ([]Constant, bool) {
	if e.Op == tree.Const {
		return append(values, Constant{Bits: e.Bits}), true
	}
	if v.g == nil {
		v.g, v.known = newGenerator(&ir.Func{}, builtins.Environment{}), map[*tree.Variable]lanes{}
		v.g.evaluator = v
	}
	var result lanes
	v.failed = false
	v.g.b.Body(func() { result = v.g.value(e) })
	for _, lane := range result {
		c, ok := constantOf(lane)
		values, v.failed = append(values, c), v.failed || !ok
	}
	return values, !v.failed
}

// refuses reports whether evaluation ends at e, which has effects or lies too deep.
func (v *Evaluator) refuses(e *tree.Expr) bool {
	v.failed = v.failed || e.Op == tree.Bad || e.Op >= tree.Assign || v.depth > maxEvaluationDepth
	return v.failed
}

// variable returns the value of a private variable.
func (v *Evaluator) variable(variable *tree.Variable) lanes {
	value, asked := v.known[variable]
	if !asked && variable.Type.Qualifiers&^types.Restrict == types.Const && len(variable.Init) == 1 {
		v.known[variable] = nil
		if value = v.g.value(variable.Init[0].Value); v.failed {
			value = nil
		}
		v.known[variable] = value
	}
	if value == nil {
		v.failed = true
		return v.g.zeros(variable.Type.Type)
	}
	return value
}

func constantOf(v *ir.Value) (c Constant, ok bool) {
	for {
		switch {
		case v.IsConst():
			c.Bits += v.Imm
			return c, true
		case v.Op == ir.OpAddress:
			c.Base = v.Global
			return c, v.Global.Space != ir.LocalPtr
		case v.Op == ir.OpOffset && v.Args[1].IsConst():
			c.Bits += v.Args[1].Imm
		case v.Op != ir.OpBitcast || v.Type.IsFloat():
			return c, false
		}
		v = v.Args[0]
	}
}

// readConstant reads a lane from a constant's initial value. That fails unless the address is known and no pointer may lie there.
func (g *generator) readConstant(pointer *ir.Value, offset uint64, t ir.Type) *ir.Value {
	at, ok := constantOf(pointer)
	data := at.Base
	offset += at.Bits
	if !ok || data == nil || !data.IsReadOnly() || data.Data == nil || len(data.Relocations) > 0 ||
		offset > data.Size || offset+t.Size() > data.Size {
		g.evaluator.failed = true
		return g.b.Const(t, 0)
	}
	var bytes [8]byte
	copy(bytes[:], data.Data[min(offset, uint64(len(data.Data))):])
	return g.b.Const(t, binary.LittleEndian.Uint64(bytes[:]))
}

// ConvertConstant converts the bits of a scalar. It reports false where the result is not defined.
func ConvertConstant(bits uint64, from, to *types.Type) (uint64, bool) {
	op := conversion(from, to)
	if op == ir.OpInvalid {
		return 0, false
	}
	return ir.Evaluate(op, laneType(to), laneType(from), bits, 0)
}

// NegateConstant negates the bits of a scalar.
func NegateConstant(bits uint64, t *types.Type) uint64 {
	if t.IsFloat() {
		return bits ^ 1<<(8*t.Size()-1)
	}
	return -bits & laneType(t).Mask()
}

// constantFolder computes the operations whose operands are all constants.
type constantFolder struct{ b *ir.Builder }

func (constantFolder) Enter(*ir.Value, int) {}
func (constantFolder) Leave()               {}

func (f constantFolder) Fold(v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || !v.Args[0].IsConst() || v.Op > ir.OpOffset {
		return v
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if v.Op == ir.OpSelect {
		return v.Args[2-x.Imm]
	}
	if len(v.Args) <= 2 && y.IsConst() {
		if bits, ok := ir.Evaluate(v.Op, v.Type, x.Type, x.Imm, y.Imm); ok {
			return f.b.Const(v.Type, bits)
		}
	}
	return v
}
