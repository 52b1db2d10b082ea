package generate

import (
	"slices"

	"clinker/translate/check/tree"
	"clinker/translate/ir"
)

func (g *generator) statement(s tree.Stmt) {
	if tree.IsEntered(s) {
		g.unstructured(s)
		return
	}
	switch s := s.(type) {
	case *tree.Expr:
		g.discard(s)
	case *tree.Variable:
		g.initialize(s)
	case *tree.Block:
		g.allocate(s.Variables...)
		g.statements(s.List)
	case *tree.If:
		g.branch(g.scalar(s.Cond), func() { g.statement(s.Then) }, func() { g.statement(s.Else) })
	case *tree.Loop:
		g.loop(s)
	case *tree.Switch:
		g.switchStatement(s)
	case *tree.Jump:
		g.jumps[s.To]()
	case *tree.Return:
		g.returnStatement(s.X)
	}
}

func (g *generator) statements(list []tree.Stmt) {
	for _, s := range list {
		g.statement(s)
	}
}

func (g *generator) branch(cond *ir.Value, then, otherwise func()) {
	switch {
	case cond.Is(1):
		then()
	case cond.Is(0):
		otherwise()
	default:
		g.b.If(cond, nil, func(*ir.Value) { then() }, func(*ir.Value) { otherwise() })
	}
}

func (g *generator) returnStatement(x *tree.Expr) {
	switch {
	case x == nil:
		g.b.Return()
	case x.Type.IsAggregate():
		g.evaluateInto(g.result, x)
		g.b.Return()
	default:
		g.b.Return(g.value(x)...)
	}
}

func (g *generator) exitsTo(label *tree.Label, construct *ir.Value) {
	g.jumps[label] = func() { g.b.Exit(construct) }
}

// endingAt builds code after which a label stands.
func (g *generator) endingAt(label *tree.Label, code func()) {
	if !label.Used {
		code()
		return
	}
	g.b.Block(nil, func(block *ir.Value) {
		g.exitsTo(label, block)
		code()
	})
}

func (g *generator) loop(s *tree.Loop) {
	body := func() { g.endingAt(&s.Continue, func() { g.statement(s.Body) }) }
	if s.TestLast && s.Cond.Op == tree.Const && s.Cond.Bits == 0 {
		g.endingAt(&s.Break, body)
		return
	}
	g.b.Loop(nil, nil, s.Unroll, func(loop *ir.Value) {
		g.exitsTo(&s.Break, loop)
		test := func() {
			if s.Cond != nil {
				g.branch(g.scalar(s.Cond), func() {}, g.jumps[&s.Break])
			}
		}
		if s.TestLast {
			body()
			test()
		} else {
			test()
			body()
			g.discard(s.Step)
		}
	})
}

// switchStatement builds a switch directly if each of its arms is entered only at its top, and else as a graph.
func (g *generator) switchStatement(s *tree.Switch) {
	arms := map[*tree.Label][]tree.Stmt{}
	rest := s.Body.List
	for len(rest) > 0 {
		label, isLabel := rest[0].(*tree.Label)
		code := rest[1:]
		if next := slices.IndexFunc(code, tree.IsEntered); next >= 0 {
			code = code[:next]
		}
		rest = rest[1+len(code):]
		if !isLabel || len(rest) > 0 && runsOn(&tree.Block{List: code}) {
			g.unstructured(s)
			return
		}
		arms[label] = code
	}
	selector := g.scalar(s.X)
	g.allocate(s.Body.Variables...)
	values, labels := groupCases(s)
	g.b.Switch(selector, values, nil, func(construct *ir.Value, i int) {
		g.exitsTo(&s.Break, construct)
		g.statements(arms[labels[i]])
	})
}

// groupCases lists the values that lead to each label of a switch. The last label, which has no list, is the default.
func groupCases(s *tree.Switch) (values [][]uint64, labels []*tree.Label) {
	for _, c := range s.Cases {
		if c.Label == s.Default {
			continue
		}
		if len(labels) == 0 || labels[len(labels)-1] != c.Label {
			values, labels = append(values, nil), append(labels, c.Label)
		}
		values[len(values)-1] = append(values[len(values)-1], c.Value)
	}
	return values, append(labels, s.Default)
}

// runsOn reports whether control may reach the end of s.
func runsOn(s tree.Stmt) bool {
	switch s := s.(type) {
	case *tree.Jump, *tree.Return:
		return false
	case *tree.Block:
		return s.Entered || !slices.ContainsFunc(s.List, func(s tree.Stmt) bool { return !runsOn(s) })
	case *tree.If:
		return runsOn(s.Then) || runsOn(s.Else)
	}
	return true
}
