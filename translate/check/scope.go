package check

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
)

type symbolKind uint8

const (
	variableSymbol symbolKind = iota
	functionSymbol
	typeSymbol
	// constantSymbol is an enumerator or a constant sampler.
	constantSymbol
)

// symbol is what a name or a tag stands for.
type symbol struct {
	syntax.At
	kind symbolKind
	// defined is set once a tag has a body, or a variable an initializer.
	defined bool
	// typ is that of a type or a constant, and bits the constant's value.
	typ      types.Qualified
	bits     uint64
	variable *tree.Variable
	// overloads are the program's own functions of this name.
	overloads []*function
}

// namespace holds the visible binding of each name, by its ID.
type namespace []binding

type binding struct {
	*symbol
	level int
}

// scopes tracks ordinary names and tags through nested scopes. File scope is level 0.
type scopes struct {
	names, tags namespace
	level       int
	hidden      []hiddenBinding
	// builtins caches the built-in overloads of each name that was called.
	builtins map[*syntax.Name][]*function
}

type hiddenBinding struct {
	in *namespace
	id int32
	binding
}

func (n namespace) find(name *syntax.Name) binding {
	if int(name.ID) < len(n) {
		return n[name.ID]
	}
	return binding{}
}

// here returns what the innermost scope itself binds name to.
func (s *scopes) here(in namespace, name *syntax.Name) *symbol {
	if b := in.find(name); b.level == s.level {
		return b.symbol
	}
	return nil
}

func (s *scopes) bind(in *namespace, name *syntax.Name, sym *symbol) {
	if missing := int(name.ID) + 1 - len(*in); missing > 0 {
		*in = append(*in, make(namespace, missing)...)
	}
	if s.level > 0 {
		s.hidden = append(s.hidden, hiddenBinding{in, name.ID, (*in)[name.ID]})
	}
	(*in)[name.ID] = binding{sym, s.level}
}

func (s *scopes) openScope() (mark int) {
	s.level++
	return len(s.hidden)
}

func (s *scopes) closeScope(mark int) {
	for i := len(s.hidden) - 1; i >= mark; i-- {
		h := s.hidden[i]
		(*h.in)[h.id] = h.binding
	}
	s.hidden = s.hidden[:mark]
	s.level--
}

// declare binds a name that the innermost scope must not have yet.
func (c *checker) declare(name *syntax.Name, sym *symbol) {
	if previous := c.here(c.names, name); previous != nil && previous != sym {
		c.redefinition(sym.At, name, previous, previous.kind != sym.kind)
	}
	c.bind(&c.names, name, sym)
}

func (c *checker) redefinition(at syntax.At, name *syntax.Name, previous syntax.Node, otherKind bool) {
	if otherKind {
		c.errorf(at, "redefinition of '%s' as different kind of symbol", name.Text)
	} else {
		c.errorf(at, "redefinition of '%s'", name.Text)
	}
	c.diags.Notef(previous.Pos(), "previous definition is here")
}

// lookup finds an ordinary name, among the predeclared ones too. Built-in functions are not symbols.
func (c *checker) lookup(name *syntax.Name) *symbol {
	if sym := c.names.find(name).symbol; sym != nil {
		return sym
	}
	return c.predeclared(name.Text)
}
