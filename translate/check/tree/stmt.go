package tree

// Stmt is one of the types below, an *Expr to evaluate, a *Variable to initialize, or nil.
type Stmt any

// Labels is embedded in the statements that hold others.
type Labels struct {
	// Entered is set if the statement holds a goto's label, or a case of a switch around it.
	Entered bool
}

func (l *Labels) entered() bool { return l.Entered }

// Block is a list of statements, with the private variables that live while it runs.
type Block struct {
	Labels
	Variables []*Variable
	List      []Stmt
}

// If chooses by a bool.
type If struct {
	Labels
	Cond       *Expr
	Then, Else Stmt
}

// Loop is a for, while or do statement. Cond and Step may be nil.
type Loop struct {
	Labels
	TestLast        bool
	Unroll          uint64
	Cond, Step      *Expr
	Body            Stmt
	Break, Continue Label
}

// Switch jumps to a label within its Body.
type Switch struct {
	Labels
	X     *Expr
	Body  *Block
	Cases []Case
	// Default is Break where the source has none.
	Default *Label
	Break   Label
}

// Case is a value of a switch, and where it leads.
type Case struct {
	Value uint64
	Label *Label
}

// Label is a place to jump to.
type Label struct {
	// Used is set once a Jump aims at it.
	Used bool
	// IsCase tells a case or default from a goto's label.
	IsCase bool
}

// Jump is a goto, break or continue.
type Jump struct{ To *Label }

// Return leaves the function, with X if that is not nil.
type Return struct{ X *Expr }

// IsEntered reports whether a jump can land within s from outside it.
func IsEntered(s Stmt) bool {
	switch s := s.(type) {
	case *Label:
		return true
	case interface{ entered() bool }:
		return s.entered()
	}
	return false
}

// VisitJumps calls visit with the target of every Jump within s, those in statement expressions too.
func VisitJumps(s Stmt, visit func(*Label)) {
	all := func(parts ...Stmt) {
		for _, part := range parts {
			VisitJumps(part, visit)
		}
	}
	switch s := s.(type) {
	case *Jump:
		visit(s.To)
	case *Block:
		all(s.List...)
	case *If:
		all(s.Cond, s.Then, s.Else)
	case *Loop:
		all(s.Cond, s.Step, s.Body)
	case *Switch:
		all(s.X, s.Body)
	case *Return:
		all(s.X)
	case *Variable:
		for _, init := range s.Init {
			all(init.Value)
		}
	case *Invocation:
		all(s.Args)
	case []*Expr:
		for _, e := range s {
			all(e)
		}
	case *Expr:
		if s != nil && s.Op != Var {
			all(s.X, s.Y, s.More)
		}
	}
}
