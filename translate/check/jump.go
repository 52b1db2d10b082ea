package check

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
)

// maxCaseRange bounds the values of one "case a ... b".
const maxCaseRange = 1 << 12

// jumpState tracks the labels of a function, and where its jumps lead.
type jumpState struct {
	breakTo, continueTo *tree.Label
	// cases is the innermost switch, or nil.
	cases  *switchState
	labels map[*syntax.Name]*label
	gotos  []gotoSite
	// within is the innermost statement expression, or nil.
	within *expressionScope
	// gotoLabels counts those of the innermost statement expression or function so far, and allLabels every kind.
	gotoLabels, allLabels int
}

type switchState struct {
	*tree.Switch
	seen   map[uint64]bool
	labels int
}

type expressionScope struct{ outer *expressionScope }

type label struct {
	tree.Label
	syntax.At
	within *expressionScope
}

type gotoSite struct {
	*syntax.Goto
	to     *label
	within *expressionScope
}

// entries counts the labels so far. It grows within just those statements that a jump can enter.
func (j *jumpState) entries() int {
	if j.cases == nil {
		return j.gotoLabels
	}
	return j.gotoLabels + j.cases.labels
}

func (j *jumpState) enterExpression() (leave func()) {
	cases, count, outer := j.cases, j.gotoLabels, j.within
	j.cases, j.within = nil, &expressionScope{outer}
	return func() { j.cases, j.gotoLabels, j.within = cases, count, outer }
}

func (j *jumpState) labelNamed(name *syntax.Name) *label {
	if j.labels == nil {
		j.labels = map[*syntax.Name]*label{}
	}
	if j.labels[name] == nil {
		j.labels[name] = &label{}
	}
	return j.labels[name]
}

// localLabel hides the function's label of this name until restore is called.
func (j *jumpState) localLabel(name *syntax.Name) (restore func()) {
	outer := j.labelNamed(name)
	j.labels[name] = nil
	return func() { j.labels[name] = outer }
}

func (c *checker) addLabel(at syntax.At, l *tree.Label) {
	if c.body.allLabels++; c.body.allLabels == maxLabels+1 {
		c.errorf(at, "function has more than %d labels", maxLabels)
	}
	c.body.add(l)
}

func (c *checker) label(s *syntax.Label) {
	l := c.body.labelNamed(s.Name)
	if l.At != 0 {
		c.errorf(s, "redefinition of label '%s'", s.Name.Text)
		return
	}
	l.At, l.within = s.At, c.body.within
	c.body.gotoLabels++
	c.addLabel(s.At, &l.Label)
}

func (c *checker) gotoStatement(s *syntax.Goto) tree.Stmt {
	to := c.body.labelNamed(s.Name)
	c.body.gotos = append(c.body.gotos, gotoSite{s, to, c.body.within})
	return &tree.Jump{To: &to.Label}
}

func (c *checker) resolveGotos() {
	for _, site := range c.body.gotos {
		scope := site.within
		for scope != nil && scope != site.to.within {
			scope = scope.outer
		}
		if site.to.At == 0 {
			c.errorf(site, "use of undeclared label '%s'", site.Name.Text)
		} else if scope != site.to.within {
			c.errorf(site, "cannot jump into a statement expression")
		}
	}
}

func (c *checker) jump(at syntax.Node, to *tree.Label, complaint string) tree.Stmt {
	if to == nil {
		c.errorf(at, "%s", complaint)
		return nil
	}
	to.Used = true
	return &tree.Jump{To: to}
}

func (c *checker) switchStatement(s *syntax.Switch) tree.Stmt {
	x := c.value(s.X)
	if !x.Type.IsInteger() && !isBad(x) {
		x = c.reject(s.At, "statement requires expression of integer type ('%v' invalid)", x.Type.Type)
	}
	b, checked := c.body, &tree.Switch{X: c.promote(x)}
	cases, breakTo, labels := b.cases, b.breakTo, b.gotoLabels
	b.cases, b.breakTo = &switchState{Switch: checked, seen: map[uint64]bool{}}, &checked.Break
	block, ok := s.Body.(*syntax.Block)
	if !ok {
		block = &syntax.Block{Items: []syntax.Stmt{s.Body}}
	}
	checked.Body = c.statement(block).(*tree.Block)
	b.cases, b.breakTo, checked.Entered = cases, breakTo, b.gotoLabels > labels
	if checked.Default == nil {
		checked.Default = &checked.Break
	}
	return checked
}

func (c *checker) caseLabel(s *syntax.Case) {
	sw := c.body.cases
	if sw == nil {
		c.errorf(s, "'case' or 'default' statement not in switch statement")
		return
	}
	// Adjacent cases share one label.
	var l *tree.Label
	if list := c.body.block.List; len(list) > 0 {
		l, _ = list[len(list)-1].(*tree.Label)
	}
	if l == nil || !l.IsCase {
		l = &tree.Label{IsCase: true}
		sw.labels++
		c.addLabel(s.At, l)
	}
	if s.Value == nil {
		if sw.Default != nil {
			c.errorf(s, "multiple default labels in one switch")
		}
		sw.Default = l
		return
	}
	first, last, ok := c.valueRange(s.Value, s.Last)
	switch {
	case !ok || sw.X.Type.Kind == types.Invalid || last < first:
		return
	case uint64(last-first) >= maxCaseRange:
		c.errorf(s, "case range has more than %d values", maxCaseRange)
		return
	}
	for i := range last - first + 1 {
		value := truncate(uint64(first+i), sw.X.Type.Type)
		if sw.seen[value] {
			c.errorf(s.Value, "duplicate case value '%d'", first+i)
			return
		}
		sw.seen[value], sw.Cases = true, append(sw.Cases, tree.Case{Value: value, Label: l})
	}
}
