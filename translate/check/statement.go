package check

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/syntax"
)

// statement checks a statement. Declarations and labels add themselves to the open block, and give nil.
func (c *checker) statement(s syntax.Stmt) tree.Stmt {
	switch s.(type) {
	case *syntax.Label, *syntax.Case, *syntax.If, *syntax.Switch, *syntax.Loop:
		c.body.IR.Forks++
	}
	switch s := s.(type) {
	case nil:
	case *syntax.Declaration:
		c.declaration(s)
	case *syntax.StaticAssert:
		c.staticAssert(s)
	case *syntax.Label:
		c.label(s)
	case *syntax.Case:
		c.caseLabel(s)
	case *syntax.Block:
		defer c.closeScope(c.openScope())
		return c.block(s.Labels, s.Items, nil)
	case *syntax.If:
		labels := c.body.entries()
		checked := &tree.If{Cond: c.condition(s.Cond), Then: c.statement(s.Then), Else: c.statement(s.Else)}
		checked.Entered = c.body.entries() > labels
		return checked
	case *syntax.Switch:
		return c.switchStatement(s)
	case *syntax.Loop:
		if s.Init == nil {
			return c.loop(s)
		}
		defer c.closeScope(c.openScope())
		return c.block(nil, []syntax.Stmt{s.Init}, func() { c.body.add(c.loop(s)) })
	case *syntax.Goto:
		return c.gotoStatement(s)
	case *syntax.Break:
		return c.jump(s, c.body.breakTo, "'break' statement not in loop or switch statement")
	case *syntax.Continue:
		return c.jump(s, c.body.continueTo, "'continue' statement not in loop statement")
	case *syntax.Return:
		return c.returnStatement(s)
	default:
		return c.value(s)
	}
	return nil
}

// block checks statements in the current scope. If there is a last step, it runs while the block is still open.
func (c *checker) block(localLabels []*syntax.Name, items []syntax.Stmt, last func()) *tree.Block {
	b := c.body
	outer, labels := b.block, b.entries()
	block := &tree.Block{List: make([]tree.Stmt, 0, len(items))}
	b.block = block
	for _, name := range localLabels {
		defer b.localLabel(name)()
	}
	for _, item := range items {
		if s := c.statement(item); s != nil {
			b.add(s)
		}
	}
	if last != nil {
		last()
	}
	b.block, block.Entered = outer, b.entries() > labels
	return block
}

// condition checks the controlling expression of a statement, and converts it to bool.
func (c *checker) condition(x syntax.Expr) *tree.Expr {
	e := c.value(x)
	if !e.Type.IsScalar() && !isBad(e) {
		return c.reject(syntax.At(x.Pos()), "statement requires expression of scalar type ('%v' invalid)", e.Type.Type)
	}
	return c.convert(e, boolType)
}

func (c *checker) loop(s *syntax.Loop) *tree.Loop {
	b := c.body
	loop, labels := &tree.Loop{TestLast: s.TestLast, Unroll: c.unrollHint(s.Unroll)}, b.entries()
	test := func() {
		if s.Cond != nil {
			loop.Cond = c.condition(s.Cond)
		}
	}
	if !s.TestLast {
		test()
	}
	if s.Step != nil {
		loop.Step = c.value(s.Step)
	}
	breakTo, continueTo := b.breakTo, b.continueTo
	b.breakTo, b.continueTo = &loop.Break, &loop.Continue
	loop.Body = c.statement(s.Body)
	b.breakTo, b.continueTo = breakTo, continueTo
	if s.TestLast {
		test()
	}
	loop.Entered = b.entries() > labels
	return loop
}

func (c *checker) unrollHint(hint *syntax.Unroll) uint64 {
	switch {
	case hint == nil:
		return ir.UnrollAuto
	case hint.Never:
		return ir.UnrollNever
	case hint.Count == nil:
		return ir.UnrollFully
	}
	count, ok := c.integerConstant(hint.Count, notIntegerConstant)
	if ok && count < 0 {
		c.errorf(hint.Count, "invalid value '%d'; must be positive", count)
	}
	return uint64(min(max(count, ir.UnrollNever), ir.UnrollFully))
}

func (c *checker) returnStatement(s *syntax.Return) tree.Stmt {
	result := c.body.Type.Elem.Type
	if s.X == nil {
		if result.Kind > types.Void {
			c.errorf(s, "non-void function '%s' should return a value", c.body.name)
		}
		return &tree.Return{}
	}
	e := c.value(s.X)
	if result.Kind != types.Void {
		return &tree.Return{X: c.convertAs(returning, e, result)}
	}
	if e.Type.Kind > types.Void {
		c.errorf(s, "void function '%s' should not return a value", c.body.name)
	}
	return &tree.Return{X: e}
}

// statementExpr checks ({ ... }), whose value is that of its last statement.
func (c *checker) statementExpr(x *syntax.StatementExpr) *tree.Expr {
	b := c.body
	if b == nil || b.block == nil {
		return c.reject(x.At, "statement expression not allowed at file scope")
	}
	// Nothing jumps into it, so its labels do not count for the statements around it.
	defer b.enterExpression()()
	defer c.closeScope(c.openScope())
	items, e := x.Body.Items, c.node(tree.Statements, x.At, voidType, nil, nil)
	var last func()
	if n := len(items) - 1; n >= 0 && syntax.IsExpr(items[n]) {
		result := items[n]
		items, last = items[:n], func() { e.X = c.value(result); e.Type = e.X.Type.Plain() }
	}
	e.More = c.block(x.Body.Labels, items, last)
	return e
}
