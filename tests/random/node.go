// Package random generates kernels that are valid and free of undefined behaviour. Each is written both
// in OpenCL C and in plain C, so that the host's compiler can say what it must compute.
package random

import (
	"slices"
	"strings"
)

// node is a piece of a program. In its texts, $0 to $9 stand for its children; a list has none,
// and joins its children with a separator.
// The C text of a vector expression gives the one lane that the variable "lane" names.
type node struct {
	openCL, c string
	children  []*node
	separator string
	// typ is set for an expression, which any other of that type may replace.
	typ *typ
	// statement is set for what may be left out.
	statement bool
}

// same makes a node that reads alike in both languages.
func same(text string, children ...*node) *node { return differing(text, text, children...) }

func differing(openCL, c string, children ...*node) *node {
	return &node{openCL: openCL, c: c, children: children}
}

func list(separator string, children ...*node) *node {
	return &node{separator: separator, children: children}
}

// of marks an expression.
func (n *node) of(t *typ) *node {
	n.typ = t
	return n
}

// optional marks a statement or a declaration.
func (n *node) optional() *node {
	n.statement = true
	return n
}

func (n *node) write(out *strings.Builder, inC bool) {
	if n.separator != "" {
		for i, child := range n.children {
			if i > 0 {
				out.WriteString(n.separator)
			}
			child.write(out, inC)
		}
		return
	}
	text := n.openCL
	if inC {
		text = n.c
	}
	for {
		before, after, found := strings.Cut(text, "$")
		if out.WriteString(before); !found {
			return
		}
		n.children[after[0]-'0'].write(out, inC)
		text = after[1:]
	}
}

// Program is a kernel named "entry", with the parameters (global uint *sums, global uchar *memory).
// Work-item i uses only sums[i] and the i-th MemoryBytes of memory, whatever they hold.
type Program struct{ root *node }

// The shape of a launch.
const (
	Items       = 16
	GroupSize   = 8
	MemoryBytes = 1024
)

// OpenCL returns the kernel's source.
func (p *Program) OpenCL() string { return p.text(false) }

// C returns the kernel as a C function, to follow the declarations in host.h.
func (p *Program) C() string { return p.text(true) }

func (p *Program) text(inC bool) string {
	var flat, indented strings.Builder
	p.root.write(&flat, inC)
	depth := 0
	for line := range strings.Lines(flat.String()) {
		after := depth + strings.Count(line, "{") - strings.Count(line, "}")
		if strings.HasPrefix(line, "}") {
			depth--
		}
		if line != "\n" {
			indented.WriteString(strings.Repeat("  ", depth) + line)
		}
		depth = after
	}
	return indented.String()
}

// Reduce makes the program as small as it can while fails holds. A step may leave a name undeclared,
// for which fails must be false, but never adds undefined behaviour.
func (p *Program) Reduce(fails func() bool) {
	for _, expressions := range []bool{false, true} {
		for progress := true; progress; {
			progress = p.root.reduce(fails, expressions)
		}
	}
}

func (n *node) reduce(fails func() bool, expressions bool) (progress bool) {
	original := *n
	for _, simpler := range n.simplifications(expressions) {
		if *n = *simpler; fails() {
			n.reduce(fails, expressions)
			return true
		}
		*n = original
	}
	for _, child := range slices.Backward(n.children) { // uses go before their declarations
		progress = child.reduce(fails, expressions) || progress
	}
	return progress
}

func (n *node) simplifications(expressions bool) (simpler []*node) {
	switch {
	case n.statement:
		simpler = append(simpler, same(""))
	case !expressions || n.typ == nil || len(n.children) == 0:
		return nil
	case n.typ.kind == scalar || n.typ.kind == vector:
		simpler = append(simpler, literal(n.typ, 0), literal(n.typ, 1))
	}
	for _, child := range n.children {
		if child.statement == n.statement && child.typ == n.typ && (n.typ != nil || child.statement) {
			simpler = append(simpler, child)
		}
	}
	return simpler
}
