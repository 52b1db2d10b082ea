package generate

import (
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
		g.ifStatement(s)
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

// maxNestedArms is the longest chain of else-ifs that is built as it is written. SPIR-V limits nesting.
const maxNestedArms = 64

func (g *generator) ifStatement(s *tree.If) {
	var arms []*tree.If
	for arm, more := s, true; more; arm, more = arm.Else.(*tree.If) {
		arms = append(arms, arm)
	}
	if len(arms) <= maxNestedArms {
		g.branch(g.scalar(s.Cond), func() { g.statement(s.Then) }, func() { g.statement(s.Else) })
		return
	}
	g.b.Block(nil, func(chain *ir.Value) {
		for _, arm := range arms {
			g.branch(g.scalar(arm.Cond), func() { g.statement(arm.Then); g.b.Exit(chain) }, func() {})
		}
		g.statement(arms[len(arms)-1].Else)
	})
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
