package ir

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Verify checks that a defined function keeps the IR's contract.
func Verify(f *Func) error {
	c := verifier{visible: make([]*Value, f.NumValues)}
	c.show(f.Params...)
	if err := c.construct(f.Body); err != nil {
		return fmt.Errorf("invalid IR: %w\n%s", err, f)
	}
	return nil
}

type verifier struct {
	// visible holds, by ID, the values in scope and the enclosing constructs.
	visible []*Value
	shown   []*Value
}

func (c *verifier) show(values ...*Value) {
	for _, v := range values {
		c.visible[v.ID] = v
	}
	c.shown = append(c.shown, values...)
}

func (c *verifier) sees(v *Value) bool {
	return v != nil && (v.IsConst() || int(v.ID) < len(c.visible) && c.visible[v.ID] == v)
}

func (c *verifier) construct(v *Value) error {
	for _, region := range v.Regions {
		mark := len(c.shown)
		c.show(v)
		c.show(v.Params...)
		if err := c.region(region); err != nil {
			return err
		}
		for _, gone := range c.shown[mark:] {
			c.visible[gone.ID] = nil
		}
		c.shown = c.shown[:mark]
	}
	return nil
}

func (c *verifier) region(r *Region) error {
	if len(r.Code) == 0 {
		return errors.New("empty region")
	}
	for i, v := range r.Code {
		if v.Op.IsTerminator() != (i == len(r.Code)-1) {
			return fmt.Errorf("%s: a region ends with a terminator, and has only one", v.Op)
		}
		for n, arg := range v.Args {
			if !c.sees(arg) || arg.Type == Void {
				return fmt.Errorf("%s: operand %d is not in scope", v.Op, n)
			}
		}
		if (v.Op == OpExit || v.Op == OpContinue) && !c.sees(v.Owner) {
			return fmt.Errorf("%s: the construct does not enclose it", v.Op)
		}
		if !wellTyped(v) {
			return fmt.Errorf("%s: bad types %v -> %s %v (align %d)", v.Op, TypesOf(v.Args), v.Type, TypesOf(v.Results), v.Align)
		}
		if v.Op.IsConstruct() {
			if err := c.construct(v); err != nil {
				return err
			}
		} else {
			c.show(v)
		}
		c.show(v.Results...)
	}
	return nil
}

func wellTyped(v *Value) bool {
	args := TypesOf(v.Args)
	is := func(types ...Type) bool { return slices.Equal(args, types) }
	t, first := v.Type, Void
	if len(args) > 0 {
		first = args[0]
	}
	switch op := v.Op; {
	case op == OpAnd || op == OpOr || op == OpXor:
		return (t.IsInt() || t == Bool) && is(t, t)
	case op == OpClz || op == OpPopcount:
		return t.IsInt() && is(t)
	case op >= OpAdd && op <= OpMaxU:
		return t.IsInt() && is(t, t)
	case op.IsComparison():
		return t == Bool && is(first, first) && first.IsFloat() == (op >= OpFEq) && (first != Bool || op <= OpNe)
	case op == OpFMad || op == OpFFma:
		return t.IsFloat() && is(t, t, t)
	case op >= OpFAdd && op <= OpFMul || op == OpFDiv || op == OpFMin || op == OpFMax:
		return t.IsFloat() && is(t, t)
	case op >= OpFNeg && op <= OpCos:
		return t.IsFloat() && is(t) && (t != F64 || op < OpExp2)
	case op.IsConversion():
		return len(args) == 1 && convertible(op, t, first)
	case op >= OpVariable && op <= OpAtomic:
		return wellTypedAccess(v, args)
	}
	switch v.Op {
	case OpSelect:
		return is(Bool, t, t)
	case OpOffset:
		return t.IsPointer() && is(t, I64)
	case OpPointsInto:
		return t == Bool && is(GenericPtr)
	case OpBitReverse:
		return t == I32 && is(I32)
	case OpDotS, OpDotU, OpDotSU, OpShuffle:
		return t == I32 && is(I32, I32)
	case OpBallot:
		return is(Bool) && len(v.Results) == 4
	case OpCombine:
		return is(t) && t.Bits() >= 32
	case OpWorkItem:
		return t == I64 && is(I32)
	case OpImageQuery:
		return t == I32 && is(I32)
	case OpImageFetch:
		return is(I32, I32, I32, I32) && len(v.Results) == 4
	case OpImageSample:
		return is(I32, I32, F32, F32, F32) && len(v.Results) == 4
	case OpImageWrite:
		return is(I32, I32, I32, I32, F32, F32, F32, F32) || is(I32, I32, I32, I32, I32, I32, I32, I32)
	case OpCall:
		return is(v.Callee.ParamTypes...)
	case OpIf:
		return is(Bool)
	case OpSwitch:
		return len(args) == 1 && first.IsInt()
	case OpExit:
		return is(TypesOf(v.Owner.Results)...)
	case OpContinue:
		return v.Owner.Op == OpLoop && is(TypesOf(v.Owner.Params)...)
	}
	return v.Op > OpResult
}

func convertible(op Op, to, from Type) bool {
	switch op {
	case OpTrunc:
		return to.IsInt() && from.IsInt() && to < from
	case OpZExt, OpSExt:
		return to.IsInt() && from >= Bool && from < to
	case OpBitcast:
		return to != Bool && to.Bits() == from.Bits() || min(to, from) == I32 && max(to, from) == F16
	case OpFToS, OpFToU:
		return to.IsInt() && from.IsFloat()
	case OpSToF, OpUToF:
		return to.IsFloat() && from.IsInt()
	case OpHalfToFloat:
		return to == F32 && from == I16
	case OpFloatToHalf:
		return to == I16 && from == F32
	}
	return to.IsFloat() && from.IsFloat() && to != from
}

func wellTypedAccess(v *Value, args []Type) bool {
	if v.Op != OpAtomic && bits.OnesCount32(v.Align) != 1 {
		return false
	}
	if v.Op == OpVariable {
		return v.Type == PrivatePtr
	}
	if len(args) == 0 || !args[0].IsPointer() {
		return false
	}
	if v.Op == OpLoad || v.Op == OpStore {
		lanes := TypesOf(v.Lanes())
		return len(lanes) <= MaxLanes && len(slices.Compact(lanes)) == 1 && lanes[0] != Bool
	}
	return true
}
