// Package tree holds checked functions: every expression has its type, and every conversion is explicit.
package tree

import (
	"clinker/translate/builtins"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/source"
	"clinker/translate/token"
)

// Op is what an expression does.
type Op uint8

// The operations. An lvalue that is used as an operand is read.
const (
	Bad   Op = iota // diagnosed already
	Const           // a scalar with these Bits

	Var     // the Variable
	Literal // the Variable, initialized anew
	Deref   // what X points to
	Field   // the part of X at offset Bits
	Swizzle // lanes of X: Bits holds their numbers, four bits each
	Lane    // lane Y of X

	Address   // of X
	Convert   // X, lane by lane; a scalar goes to every lane
	Bitcast   // the bytes of X
	Construct // a vector of all the lanes of the List
	Unary     // Operator X
	Binary    // X Operator Y, both of one type
	Logical   // X && Y or X || Y, both bool
	Offset    // pointer X moved by the long Y times Bits bytes
	Distance  // (X - Y) / Bits, of two pointers
	Choose    // X ? Y : Else, with a bool X
	Select    // X ? Y : Else, lane by lane
	Comma     // X, Y

	Assign     // X = Y
	Update     // stores Y in the lvalue that Y reads through Old
	Old        // the value of X, the target of an Update
	Call       // the Call
	Printf     // the List
	SetBytes   // the List holds the arguments of memcpy, or of memset
	Statements // the Block, then X if there is one
)

// Flags qualify an expression.
type Flags uint8

// The flags.
const (
	LValue Flags = 1 << iota
	// Contract lets a sum fuse with a product among its operands.
	Contract
	// RightFirst evaluates Y before X, so that an Update reads its target last.
	RightFirst
	// Postfix makes an Update give the old value.
	Postfix
)

// Expr is an expression. It is small, since a large program keeps a million of them.
type Expr struct {
	Op       Op
	Operator token.Kind
	Flags    Flags
	Pos      source.Pos
	// Type has qualifiers and an address space only where the expression names an object.
	Type types.Qualified
	X, Y *Expr
	Bits uint64
	// More is what one of the methods below returns.
	More any
}

// Has reports whether e has the flag.
func (e *Expr) Has(flag Flags) bool { return e.Flags&flag != 0 }

// Variable returns what a Var or Literal names.
func (e *Expr) Variable() *Variable { return e.More.(*Variable) }

// List returns the operands of a Construct, Printf or SetBytes.
func (e *Expr) List() []*Expr { return e.More.([]*Expr) }

// Else returns the third operand of a Choose or Select.
func (e *Expr) Else() *Expr { return e.More.(*Expr) }

// Call returns what a Call calls.
func (e *Expr) Call() *Invocation { return e.More.(*Invocation) }

// Block returns the body of Statements.
func (e *Expr) Block() *Block { return e.More.(*Block) }

// SwizzleLane returns the lane of X that a Swizzle puts in lane i. It is 3 for the upper half of a 3-vector.
func (e *Expr) SwizzleLane(i int) int { return int(e.Bits >> (4 * i) & 15) }

// Invocation is a call, with its arguments converted.
type Invocation struct {
	Callee *Function
	Args   []*Expr
}

// Function is one of the program's functions, or one overload of a built-in.
type Function struct {
	Type *types.Type
	IR   *ir.Func
	// Builtin is what runs if the function has no Body.
	Builtin *builtins.Overload
	Params  []*Variable
	Body    *Block
}

// Variable is an object, named or not.
type Variable struct {
	Type  types.Qualified
	Align int64
	// Global is the storage of a variable that is not private.
	Global *ir.Global
	// Init initializes a private variable.
	Init []Init
	// Cleared is set where Init leaves bytes that must be zero.
	Cleared bool
}

// StorageAlign is the alignment that the variable really gets. Programs read arrays of bytes as words
// or vectors, which works on other drivers because those happen to align arrays well.
func (v *Variable) StorageAlign() uint32 {
	const enough = 16
	return max(uint32(v.Align), ir.AlignAt(enough, uint64(v.Type.Size())))
}

// Init stores a Value at an offset in a variable, or without a Value, clears Size bytes.
type Init struct {
	Offset, Size int64
	Value        *Expr
}
