package generate

import (
	"slices"

	"clinker/translate/check/tree"
	"clinker/translate/ir"
)

// section is the code from one label of a switch to the next.
type section struct {
	label  *tree.Label
	values []uint64
	code   []tree.Stmt
}

// switchStatement gives an arm to each run of sections that fall through to one another.
func (g *generator) switchStatement(s *tree.Switch) {
	sections, flat := sectionsOf(s)
	if !flat {
		g.unstructured(s)
		return
	}
	var arms [][]section
	var cases [][]uint64
	var defaultArm []section
	for len(sections) > 0 {
		n := 1
		for n < len(sections) && runsOn(&tree.Block{List: sections[n-1].code}) {
			n++
		}
		if arm := sections[:n]; slices.ContainsFunc(arm, func(part section) bool { return part.label == s.Default }) {
			defaultArm = arm
		} else {
			arms, cases = append(arms, arm), append(cases, valuesOf(arm))
		}
		sections = sections[n:]
	}
	arms = append(arms, defaultArm)
	selector := g.scalar(s.X)
	g.allocate(s.Body.Variables...)
	g.b.Switch(selector, cases, nil, func(construct *ir.Value, i int) {
		g.exitsTo(&s.Break, construct)
		g.switchArm(selector, arms[i], s.Default)
	})
}

// switchArm runs each section that is not before the one that the selector leads to.
func (g *generator) switchArm(selector *ir.Value, arm []section, defaultLabel *tree.Label) {
	orAmong := func(holds *ir.Value, values []uint64) *ir.Value {
		for _, value := range values {
			holds = g.b.Do(ir.OpOr, holds, g.b.DoInt(ir.OpEq, selector, int64(value)))
		}
		return holds
	}
	entered := g.b.Bool(false)
	for i, part := range arm {
		if part.label == defaultLabel || i == len(arm)-1 {
			entered = g.b.Not(orAmong(g.b.Bool(false), valuesOf(arm[i+1:])))
		} else {
			entered = orAmong(entered, part.values)
		}
		g.branch(entered, func() { g.statements(part.code) }, func() {})
	}
}

func valuesOf(sections []section) (values []uint64) {
	for _, part := range sections {
		values = append(values, part.values...)
	}
	return values
}

// sectionsOf cuts a switch's body at its labels, unless some lie within other statements.
func sectionsOf(s *tree.Switch) (sections []section, flat bool) {
	cases := s.Cases
	for _, item := range s.Body.List {
		switch label, isLabel := item.(*tree.Label); {
		case isLabel:
			part := section{label: label}
			for ; len(cases) > 0 && cases[0].Label == label; cases = cases[1:] {
				part.values = append(part.values, cases[0].Value)
			}
			sections = append(sections, part)
		case tree.IsEntered(item):
			return nil, false
		case sections != nil:
			last := &sections[len(sections)-1]
			last.code = append(last.code, item)
		}
	}
	return sections, true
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
