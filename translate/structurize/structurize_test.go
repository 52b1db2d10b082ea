package structurize_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/ir"
	"clinker/translate/structurize"
)

// visit is called at the top of each block with its index, and says which edge to take.
var visit = &ir.Func{Name: "visit", ParamTypes: []ir.Type{ir.I32}, ResultTypes: []ir.Type{ir.I32}}

func build(t *testing.T, graph [][]structurize.Edge) *ir.Func {
	f := &ir.Func{}
	b := ir.NewBuilder(f)
	blocks := make([]structurize.Block, len(graph))
	for i, edges := range graph {
		blocks[i] = structurize.Block{Edges: edges, Build: func(jump func(int)) {
			choice := b.Call(visit, b.Int(ir.I32, int64(i)))[0]
			var cases [][]uint64
			for n := range edges {
				cases = append(cases, []uint64{uint64(n)})
			}
			b.Switch(choice, cases, nil, func(_ *ir.Value, n int) {
				if n == len(edges) {
					b.Return()
				} else {
					jump(edges[n].To)
				}
			})
		}}
	}
	b.Body(func() { structurize.Build(b, blocks) })
	require.NoError(t, ir.Verify(f))
	return f
}

// machine runs the few operations that build uses.
type machine struct {
	values map[*ir.Value]uint64
	choose func(block int) int
}

func (m *machine) get(v *ir.Value) uint64 {
	if v.IsConst() {
		return v.Imm
	}
	return m.values[v]
}

// run returns the terminator that leaves the construct, or nil if it ends by itself.
func (m *machine) run(construct *ir.Value) *ir.Value {
	region := len(construct.Regions) - 1
	if construct.Op == ir.OpIf {
		region -= int(m.get(construct.Args[0]))
	}
	for i, values := range construct.Cases {
		if values[0] == m.get(construct.Args[0]) {
			region = i
		}
	}
	for {
		switch end := m.region(construct.Regions[region]); {
		case end.Owner != construct:
			return end
		case end.Op == ir.OpExit:
			return nil
		}
	}
}

func (m *machine) region(r *ir.Region) *ir.Value {
	for _, v := range r.Code {
		switch {
		case v.Op == ir.OpCall:
			m.values[v.Results[0]] = uint64(m.choose(int(v.Args[0].Imm)))
		case v.Op == ir.OpEq:
			m.values[v], _ = ir.Evaluate(v.Op, ir.Bool, ir.I32, m.get(v.Args[0]), m.get(v.Args[1]))
		case v.Op == ir.OpStore:
			m.values[v.Args[0]] = m.get(v.Args[1])
		case v.Op == ir.OpLoad:
			m.values[v.Results[0]] = m.values[v.Args[0]]
		case v.Op.IsConstruct():
			if end := m.run(v); end != nil {
				return end
			}
		}
	}
	return r.Terminator()
}

func TestRandomGraphsKeepTheirPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		graph := make([][]structurize.Edge, 1+random.IntN(14))
		for i := range graph {
			for range 1 + random.IntN(3) {
				graph[i] = append(graph[i], structurize.Edge{To: random.IntN(len(graph)), Nested: random.IntN(8) == 0})
			}
		}
		const steps = 100
		var want, got []int
		next := 0
		m := machine{values: map[*ir.Value]uint64{}, choose: func(block int) int {
			want, got = append(want, next), append(got, block)
			if len(got) == steps {
				return len(graph[block])
			}
			choice := random.IntN(len(graph[block]))
			next = graph[block][choice].To
			return choice
		}}
		require.Nil(t, m.run(build(t, graph).Body))
		require.Len(t, got, steps, "%v", graph)
		require.Equal(t, want, got, "%v", graph)
	}
}

// Work-items that leave a loop in different turns must meet before a barrier that follows it.
func TestWhatFollowsALoopIsBuiltOutsideIt(t *testing.T) {
	var inLoop []uint64
	build(t, [][]structurize.Edge{{{To: 1}}, {{To: 2}, {To: 3}}, {{To: 1}}, {}}).Body.Walk(func(loop *ir.Value) {
		if loop.Op != ir.OpLoop {
			return
		}
		loop.Walk(func(v *ir.Value) {
			if v.Op == ir.OpCall {
				inLoop = append(inLoop, v.Args[0].Imm)
			}
		})
	})
	assert.Equal(t, []uint64{1, 2}, inLoop)
}
