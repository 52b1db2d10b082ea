package il

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

var graphs = flag.Uint64("graphs", 25, "how many random control-flow graphs to try")

// graph lists each block's successors. A block hashes a state, which picks one, and any may end the walk when the fuel is spent.
type graph [][]int

func randomGraph(random *rand.Rand) graph {
	g := make(graph, 2+random.IntN(9))
	for i := range g {
		for range 1 + random.IntN(3) {
			g[i] = append(g[i], random.IntN(len(g)))
		}
	}
	return g
}

func (g graph) walk(state, fuel uint32) uint32 {
	for at := 0; ; fuel-- {
		if state = state*31 + uint32(at); fuel == 0 {
			return state + uint32(at)
		}
		at = g[at][state%7%uint32(len(g[at]))]
	}
}

// module gives each block an exit of its own, which uses a value from within the loops.
func (g graph) module() module {
	m := module{globals: "%c31 = OpConstant %int 31 %c7 = OpConstant %int 7", body: "OpBranch %block0"}
	result := "\n%done = OpLabel %r = OpPhi %int"
	for i, next := range g {
		states, fuels := "", ""
		if i == 0 {
			states, fuels = "%a %entry", "%b %entry"
		}
		for from := range g {
			if slices.Contains(g[from], i) {
				states, fuels = fmt.Sprintf("%s %%next%d %%pick%[2]d", states, from), fmt.Sprintf("%s %%less%d %%pick%[2]d", fuels, from)
			}
		}
		branch := fmt.Sprintf("OpBranch %%block%d", next[0])
		if len(next) == 2 {
			branch = fmt.Sprintf("%%first%d = OpIEqual %%bool %%way%[1]d %%c0 OpBranchConditional %%first%[1]d %%block%d %%block%d", i, next[0], next[1])
		} else if len(next) == 3 {
			branch = fmt.Sprintf("OpSwitch %%way%d %%block%d 1 %%block%d 2 %%block%d", i, next[0], next[1], next[2])
		}
		m.globals += fmt.Sprintf(" %%number%d = OpConstant %%int %[1]d", i)
		m.body += fmt.Sprintf(`
			%%block%d = OpLabel %%state%[1]d = OpPhi %%int %[2]s %%fuel%[1]d = OpPhi %%int %[3]s
			%%scaled%[1]d = OpIMul %%int %%state%[1]d %%c31 %%next%[1]d = OpIAdd %%int %%scaled%[1]d %%number%[1]d
			%%spent%[1]d = OpIEqual %%bool %%fuel%[1]d %%c0 OpBranchConditional %%spent%[1]d %%exit%[1]d %%pick%[1]d
			%%pick%[1]d = OpLabel %%less%[1]d = OpISub %%int %%fuel%[1]d %%c1
			%%hash%[1]d = OpUMod %%int %%next%[1]d %%c7 %%way%[1]d = OpUMod %%int %%hash%[1]d %%c%[4]d %[5]s
			%%exit%[1]d = OpLabel %%last%[1]d = OpIAdd %%int %%next%[1]d %%number%[1]d OpBranch %%done`, i, states, fuels, len(next), branch)
		result += fmt.Sprintf(" %%last%d %%exit%[1]d", i)
	}
	m.body += result
	return m
}

func TestRandomControlFlow(t *testing.T) {
	s := harness.Open(t)
	for seed := range *graphs {
		random := rand.New(rand.NewPCG(seed, 0))
		g := randomGraph(random)
		program := build(s, g.module())
		for fuel := range uint32(6) {
			state := random.Uint32()
			require.Equal(t, g.walk(state, fuel*fuel), run(s, program, state, fuel*fuel), "seed %d: %v", seed, g)
		}
	}
}
