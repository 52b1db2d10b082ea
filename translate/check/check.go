// Package check checks the meaning of OpenCL C, and gives a unit's IR.
//
// It checks every declaration as soon as it is parsed, but a function's IR is built only when it is asked for.
package check

import (
	"slices"

	"clinker/translate/builtins"
	"clinker/translate/check/generate"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/source"
	"clinker/translate/syntax"
	"clinker/translate/target"
	"clinker/translate/token"
)

// These limits bound every recursion over types and trees. The parser has one of its own.
const (
	maxTypeDepth       = 256
	maxExpressionDepth = 1 << 15
	maxLabels          = 1 << 16
)

// maxOverloads bounds the functions of one name, which each declaration and call goes through.
const maxOverloads = 1 << 11

type checker struct {
	options *options.Options
	target  *target.Target
	env     builtins.Environment
	diags   *source.Diagnostics
	module  *ir.Module

	scopes
	// linked holds the functions and variables that have linkage, wherever they were declared.
	linked map[*syntax.Name]*symbol
	// functions lists the program's functions in order of first declaration.
	functions []*function
	strings   map[string]*tree.Variable
	// body is the function being defined, or nil.
	body *body

	evaluator     generate.Evaluator
	constantBytes int64
	// depth counts the expressions being checked, and unevaluated those among them that will never run.
	depth, unevaluated int
	// exprs is a stock of nodes.
	exprs []tree.Expr
	made  int
}

// Unit parses and checks one translation unit. It returns nil if diags then holds any error.
func Unit(tokens []token.Token, opts *options.Options, t *target.Target, diags *source.Diagnostics) *ir.Module {
	c := &checker{
		options: opts, target: t, diags: diags, module: &ir.Module{},
		linked: map[*syntax.Name]*symbol{}, strings: map[string]*tree.Variable{},
		env: builtins.EnvironmentOf(t, opts),
	}
	parser := syntax.NewParser(tokens, syntax.Config{Predeclared: c.classify, Version2: opts.Version >= options.CL20}, diags)
	for more := true; more && !diags.Full(); {
		first := len(diags.List)
		decl := parser.Next()
		c.statement(decl)
		sortByPosition(diags.List[first:])
		more = decl != nil
	}
	c.finishFunctions()
	if diags.Failed() {
		return nil
	}
	return c.module
}

// sortByPosition merges the parser's messages about a declaration with the checker's. Notes stay with theirs.
func sortByPosition(list []source.Diagnostic) {
	var groups [][]source.Diagnostic
	for _, d := range list {
		if d.Severity != source.Note || groups == nil {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], d)
	}
	slices.SortStableFunc(groups, func(a, b []source.Diagnostic) int { return int(a[0].Pos - b[0].Pos) })
	copy(list, slices.Concat(groups...))
}

func (c *checker) errorf(at syntax.Node, format string, args ...any) {
	c.diags.Errorf(at.Pos(), format, args...)
}

func (c *checker) warnf(at syntax.Node, format string, args ...any) {
	c.diags.Warnf(at.Pos(), format, args...)
}

// node makes an expression.
func (c *checker) node(op tree.Op, at syntax.At, t *types.Type, x, y *tree.Expr) *tree.Expr {
	if len(c.exprs) == 0 {
		c.exprs = make([]tree.Expr, min(16+c.made, 512))
		c.made += len(c.exprs)
	}
	e := &c.exprs[0]
	c.exprs = c.exprs[1:]
	e.Op, e.Pos, e.Type.Type, e.X, e.Y = op, at.Pos(), t, x, y
	return e
}

func (c *checker) constant(at syntax.At, t *types.Type, bits uint64) *tree.Expr {
	e := c.node(tree.Const, at, t, nil, nil)
	e.Bits = bits
	return e
}

// invalid is the type, and bad the expression, of whatever has been diagnosed. They cause no further message.
var (
	invalid = types.Basic(types.Invalid)
	bad     = &tree.Expr{Type: invalid.Plain()}
)

func isBad(e *tree.Expr) bool { return e.Type.Kind == types.Invalid }

// reject reports an error in an expression.
func (c *checker) reject(at syntax.At, format string, args ...any) *tree.Expr {
	c.diags.Errorf(at.Pos(), format, args...)
	return bad
}

// rejectType reports an error in a type.
func (c *checker) rejectType(at syntax.At, format string, args ...any) types.Qualified {
	return c.reject(at, format, args...).Type
}

func posOf(e *tree.Expr) syntax.At { return syntax.At(e.Pos) }
