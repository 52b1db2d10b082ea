// Package ir is the compiler's one intermediate form: SSA values in structured regions.
//
// Values are scalars. A vector is its lanes, and aggregates live in memory, at byte addresses.
// A value can be used after its place in its own region, and in the regions nested there;
// it leaves a construct only as one of that construct's Results. Control moves by Exit, which
// leaves any enclosing construct, and Continue, which restarts any enclosing loop.
// A function's body is a Block, so returning is an Exit from it.
//
// A finished function is never changed: passes read one function and build another.
package ir

import "clinker/translate/source"

// Value is an instruction, and the value that it gives, if it gives exactly one.
type Value struct {
	Op    Op
	Type  Type
	Flags Flags
	// Align is a power of two, in bytes.
	Align uint32
	// ID is dense within the function.
	ID  int32
	Pos source.Pos
	Imm uint64

	Args []*Value
	// Results are what a load, an image read, a call or a construct gives; its own Type is Void.
	Results []*Value
	// Owner is the instruction that a Result or loop Param belongs to, or that a terminator aims at.
	Owner *Value
	*Detail
}

// Detail holds what only a few operations have.
type Detail struct {
	Regions []*Region
	Params  []*Value
	Cases   [][]uint64
	// Exits and Continues count the terminators that aim at a construct.
	Exits, Continues int

	Callee  *Func
	Global  *Global
	Printed []PrintedArg
}

// Region is straight-line code that ends with a terminator.
type Region struct{ Code []*Value }

// Terminator returns the region's last instruction.
func (r *Region) Terminator() *Value { return r.Code[len(r.Code)-1] }

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Is reports whether v is the constant with these bits, cut to its width.
func (v *Value) Is(bits uint64) bool { return v.Op == OpConst && v.Imm == bits&v.Type.Mask() }

// Int returns an integer constant's signed value.
func (v *Value) Int() int64 { return v.Type.Signed(v.Imm) }

// Has reports whether v has any of the flags.
func (v *Value) Has(flags Flags) bool { return v.Flags&flags != 0 }

// Lanes returns what a Load gives or a Store takes.
func (v *Value) Lanes() []*Value {
	if v.Op == OpStore {
		return v.Args[1:]
	}
	return v.Results
}

// Receivers returns the values that the operands of an Exit, a Continue or a Loop become.
func (v *Value) Receivers() []*Value {
	switch v.Op {
	case OpExit:
		return v.Owner.Results
	case OpContinue:
		return v.Owner.Params
	}
	return v.Params
}

// Walk calls visit for v and then for every instruction within it, in order.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	if v.Op.IsConstruct() {
		for _, region := range v.Regions {
			for _, inner := range region.Code {
				inner.Walk(visit)
			}
		}
	}
}

// TypesOf lists the types of values.
func TypesOf(values []*Value) []Type {
	if len(values) == 0 {
		return nil
	}
	types := make([]Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// AlignAt is what is known of an address that lies offset bytes past one aligned to align.
func AlignAt(align uint32, offset uint64) uint32 {
	both := uint64(align) | offset
	return uint32(both & -both)
}
