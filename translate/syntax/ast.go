package syntax

import (
	"clinker/translate/source"
	"clinker/translate/token"
)

// Node is any part of the tree.
type Node interface{ Pos() source.Pos }

// Expr is an expression, or an *InitList where an initializer may stand.
type Expr = Node

// Stmt is a statement, a declaration or a label. An expression stands for its own statement, and nil for an empty one.
type Stmt = Node

// At is the position that a node's diagnostics point to.
type At source.Pos

// Pos returns the position.
func (a At) Pos() source.Pos { return source.Pos(a) }

// Expressions.
type (
	// Bad stands for what had a syntax error.
	Bad struct{ At }
	// Ident is a use of a name.
	Ident struct {
		At
		Name *Name
	}
	// Literal is a number or a character.
	Literal struct {
		At
		Kind token.Kind
		Text string
	}
	// BoolLiteral is true or false.
	BoolLiteral struct {
		At
		Value bool
	}
	// String is a run of string literals, decoded and joined.
	String struct {
		At
		Value string
	}
	// Unary is a prefix or postfix operator.
	Unary struct {
		At
		Op      token.Kind
		Postfix bool
		X       Expr
	}
	// Binary is an infix operator, assignments and the comma included.
	Binary struct {
		At
		Op token.Kind
		// Contract is the state of FP_CONTRACT at the operator.
		Contract bool
		X, Y     Expr
	}
	// Conditional is Cond ? Then : Else. GNU C may leave out Then.
	Conditional struct {
		At
		Cond, Then, Else Expr
	}
	// Call is Func(Args).
	Call struct {
		At
		Func Expr
		Args []Expr
	}
	// Index is X[Index].
	Index struct {
		At
		X, Index Expr
	}
	// Member is X.Name or X->Name.
	Member struct {
		At
		Arrow bool
		X     Expr
		Name  *Name
	}
	// Cast is (Type)X. It is a compound literal where X is an *InitList.
	Cast struct {
		At
		Type *Type
		X    Expr
	}
	// VectorLiteral is (Type)(Parts).
	VectorLiteral struct {
		At
		Type  *Type
		Parts []Expr
	}
	// TypeOperation is sizeof or one of its kin, with a Type, an X or both.
	TypeOperation struct {
		At
		Op   Keyword
		Type *Type
		X    Expr
	}
	// Offsetof is __builtin_offsetof(Type, Path).
	Offsetof struct {
		At
		Type *Type
		Path []Designator
	}
	// Compatible is __builtin_types_compatible_p(A, B).
	Compatible struct {
		At
		A, B *Type
	}
	// Selection is _Generic(X, Types[0]: Values[0], ...). The default's type is nil.
	Selection struct {
		At
		X      Expr
		Types  []*Type
		Values []Expr
	}
	// StatementExpr is ({ Body }).
	StatementExpr struct {
		At
		Body *Block
	}
	// InitList is { Items }.
	InitList struct {
		At
		Items []InitItem
	}
)

// InitItem is one initializer of a list.
type InitItem struct {
	Path  []Designator
	Value Expr
}

// Designator is .Field, [Index] or [Index ... Last].
type Designator struct {
	At
	Field       *Name
	Index, Last Expr
}

// Statements.
type (
	// Block is { Items }.
	Block struct {
		At
		Items []Stmt
		// Labels are those that __label__ makes local to the block.
		Labels []*Name
	}
	// If is if (Cond) Then else Else.
	If struct {
		At
		Cond       Expr
		Then, Else Stmt
	}
	// Switch is switch (X) Body.
	Switch struct {
		At
		X    Expr
		Body Stmt
	}
	// Loop is a for, while or do statement.
	Loop struct {
		At
		TestLast   bool
		Init, Body Stmt
		Cond, Step Expr
		Unroll     *Unroll
	}
	// Case is the label "case Value ... Last:", or "default:" where Value is nil.
	Case struct {
		At
		Value, Last Expr
	}
	// Label is "Name:".
	Label struct {
		At
		Name *Name
	}
	// Goto is goto Name.
	Goto struct {
		At
		Name *Name
	}
	// Break is break.
	Break struct{ At }
	// Continue is continue.
	Continue struct{ At }
	// Return is return X.
	Return struct {
		At
		X Expr
	}
	// StaticAssert is _Static_assert(Cond, Message).
	StaticAssert struct {
		At
		Cond    Expr
		Message string
	}
	// Declaration declares names, or defines a function if it has a Body.
	Declaration struct {
		Specifiers
		Declarators []Declarator
		Body        *Block
	}
)

// Unroll is a hint from a pragma or an attribute. With neither field set it asks for full unrolling.
type Unroll struct {
	Never bool
	Count Expr
}

// Specifiers are the part of a declaration that its declarators share.
type Specifiers struct {
	At
	Words Words
	// Base is nil, the *Ident of a typedef, a *Record, an *Enumeration, a *Typeof or *Bad.
	Base       Node
	Attributes []Attribute
}

// Record is a struct or union specifier.
type Record struct {
	At
	IsUnion, HasBody bool
	// Alone is set where the specifier is all of its declaration, as in "struct s;".
	Alone bool
	// Pack is the limit that #pragma pack puts on alignments, or 0.
	Pack       int
	Tag        *Name
	Members    []Stmt
	Attributes []Attribute
}

// Enumeration is an enum specifier.
type Enumeration struct {
	At
	HasBody    bool
	Tag        *Name
	Values     []Enumerator
	Attributes []Attribute
}

// Enumerator is Name = Value.
type Enumerator struct {
	At
	Name  *Name
	Value Expr
}

// Typeof is typeof(Type) or typeof(X).
type Typeof struct {
	At
	Type *Type
	X    Expr
}

// Declarator derives a type from the specifiers', and may name and initialize something of that type.
type Declarator struct {
	At
	Name *Name
	// Steps apply in order to the specifiers' type.
	Steps      []Step
	Attributes []Attribute
	Init       Expr
}

// StepKind says what a Step derives.
type StepKind uint8

// The kinds of Step.
const (
	PointerStep StepKind = iota
	ArrayStep
	FunctionStep
)

// Step derives a pointer, an array or a function from a type.
type Step struct {
	At
	Kind     StepKind
	Variadic bool
	// Qualifiers are those after the * or within the [].
	Qualifiers Words
	Length     Expr
	Params     []*Type
}

// Type is a type name or a parameter.
type Type struct {
	Specifiers Specifiers
	Declarator Declarator
}

// Attribute is one attribute, its name without the optional underscores.
// Only the attributes that have an effect keep their arguments.
type Attribute struct {
	At
	Name string
	Args []Expr
	Type *Type
}

// Params returns the parameters if the declarator declares a function.
func (d *Declarator) Params() (params []*Type, isFunction bool) {
	if last := len(d.Steps) - 1; last >= 0 && d.Steps[last].Kind == FunctionStep {
		return d.Steps[last].Params, true
	}
	return nil, false
}

// IsExpr reports whether a statement is an expression.
func IsExpr(s Stmt) bool {
	switch s.(type) {
	case nil, *Block, *If, *Switch, *Loop, *Case, *Label, *Goto, *Break, *Continue, *Return, *StaticAssert, *Declaration:
		return false
	}
	return true
}
