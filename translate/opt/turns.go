package opt

import "clinker/translate/ir"

// countTurns runs a loop's counters until a test at its top level leaves it. It returns how often
// the body is entered, or 0 if that is unknown or more than limit.
func countTurns(uses *Uses, loop *ir.Value, current func(*ir.Value) *ir.Value, limit int) int {
	c := &counter{loop: loop, current: current, values: map[*ir.Value]maybeConstant{}}
	tests := exitTests(uses, loop)
	if len(tests) == 0 {
		return 0
	}
	c.params = make([]maybeConstant, len(loop.Params))
	for i, first := range loop.Args {
		if uses.Live(loop.Params[i]) {
			c.params[i] = c.valueOf(first)
		}
	}
	for turn := 1; turn <= limit; turn++ {
		clear(c.values)
		decided := false
		for _, test := range tests {
			cond := c.valueOf(test.cond)
			if cond == (maybeConstant{test.leavesOn, true}) {
				return turn
			}
			decided = decided || cond.known
		}
		if !decided {
			return 0
		}
		c.advance(uses.Jumps(loop))
	}
	return 0
}

type exitTest struct {
	cond     *ir.Value
	leavesOn uint64
}

// exitTests lists the Ifs that every turn reaches, unless it leaves sooner, and one side of which leaves the loop.
func exitTests(uses *Uses, loop *ir.Value) []exitTest {
	continuesWithin := map[*ir.Value]bool{}
	for _, jump := range uses.Jumps(loop) {
		for v := jump; jump.Op == ir.OpContinue && v != loop; v = uses.Parent(v) {
			continuesWithin[v] = true
		}
	}
	var tests []exitTest
	for _, v := range loop.Regions[0].Code {
		if v.Op == ir.OpIf && uses.Live(v) {
			for i, region := range v.Regions {
				if leavesLoop(region, v, loop) {
					tests = append(tests, exitTest{v.Args[0], uint64(1 - i)})
				}
			}
		}
		if continuesWithin[v] {
			break
		}
	}
	return tests
}

// leavesLoop reports whether a side of an If at a loop's top level is straight code that ends outside the loop.
func leavesLoop(side *ir.Region, branch, loop *ir.Value) bool {
	for _, v := range side.Code {
		if v.Op.IsConstruct() {
			return false
		}
	}
	last := side.Terminator()
	return last.Owner != branch && (last.Op != ir.OpContinue || last.Owner != loop)
}

type maybeConstant struct {
	bits  uint64
	known bool
}

type counter struct {
	loop    *ir.Value
	current func(*ir.Value) *ir.Value
	params  []maybeConstant
	values  map[*ir.Value]maybeConstant
}

func (c *counter) advance(jumps []*ir.Value) {
	next := make([]maybeConstant, len(c.params))
	for i, param := range c.params {
		first := true
		for _, jump := range jumps {
			if jump.Op != ir.OpContinue || !param.known {
				continue
			}
			if value := c.valueOf(jump.Args[i]); first || value == next[i] {
				next[i], first = value, false
			} else {
				next[i] = maybeConstant{}
				break
			}
		}
	}
	c.params = next
}

func (c *counter) valueOf(v *ir.Value) maybeConstant {
	switch {
	case v.IsConst():
		return maybeConstant{v.Imm, true}
	case v.ID < c.loop.ID:
		if now := c.current(v); now.IsConst() {
			return maybeConstant{now.Imm, true}
		}
		return maybeConstant{}
	case v.Op == ir.OpParam && v.Owner == c.loop:
		return c.params[v.Imm]
	case v.Op < ir.OpAdd || v.Op > ir.OpSelect:
		return maybeConstant{}
	}
	value, ok := c.values[v]
	if !ok {
		value = c.compute(v)
		c.values[v] = value
	}
	return value
}

func (c *counter) compute(v *ir.Value) maybeConstant {
	x := c.valueOf(v.Args[0])
	if x.known && v.Op == ir.OpSelect {
		return c.valueOf(v.Args[2-x.bits])
	}
	y := c.valueOf(v.Args[len(v.Args)-1])
	if !x.known || !y.known || len(v.Args) > 2 {
		return maybeConstant{}
	}
	bits, ok := ir.Evaluate(v.Op, v.Type, v.Args[0].Type, x.bits, y.bits)
	return maybeConstant{bits, ok}
}
