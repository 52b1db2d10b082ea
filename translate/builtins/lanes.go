package builtins

import (
	"slices"

	"clinker/translate/ir"
)

// laneFunc computes one lane of a result from that lane of each argument.
type laneFunc func(c *call, x []*ir.Value) *ir.Value

// lanewise applies f to each lane. A scalar argument serves every lane.
func lanewise(f laneFunc) emitter {
	return func(c *call) []*ir.Value {
		out := make([]*ir.Value, c.Result.Lanes)
		for i := range out {
			out[i] = f(c, laneOf(c.args, i))
		}
		return out
	}
}

func laneOf(vectors [][]*ir.Value, i int) []*ir.Value {
	lane := make([]*ir.Value, len(vectors))
	for j, v := range vectors {
		lane[j] = v[i%len(v)]
	}
	return lane
}

// instruction is a built-in that is one operation in each lane.
func instruction(op ir.Op) emitter {
	return lanewise(func(c *call, x []*ir.Value) *ir.Value { return c.Do(op, x...) })
}

// mapLanes applies f, which may have several results, to the first n lanes of inputs, and gives a vector for each result.
func mapLanes(inputs [][]*ir.Value, n int, f func(x []*ir.Value) []*ir.Value) [][]*ir.Value {
	var outputs [][]*ir.Value
	for i := range n {
		results := f(laneOf(inputs, i))
		if outputs == nil {
			outputs = make([][]*ir.Value, len(results))
		}
		for j, result := range results {
			outputs[j] = append(outputs[j], result)
		}
	}
	return outputs
}

// lanesPerTurn bounds the copies of a long function that one call makes.
const lanesPerTurn = 4

// loopLanes is mapLanes as a loop, for vectors wider than lanesPerTurn. Each turn works on the first lanes
// and shifts every vector down, so that nothing is indexed and all can stay in registers.
func loopLanes(b *ir.Builder, inputs [][]*ir.Value, n int, results []ir.Type, f func(x []*ir.Value) []*ir.Value) [][]*ir.Value {
	var outputTypes []ir.Type
	for _, t := range results {
		outputTypes = append(outputTypes, slices.Repeat([]ir.Type{t}, n)...)
	}
	first := append(one(b.Int(ir.I32, int64(n/lanesPerTurn))), b.Zeros(outputTypes)...)
	for _, input := range inputs {
		first = append(first, laneRun(input, n)...)
	}
	outputs := b.Loop(first, outputTypes, ir.UnrollNever, func(loop *ir.Value) {
		vectors := slices.Collect(slices.Chunk(loop.Params[1:], n))
		entering := append(mapLanes(vectors[len(results):], lanesPerTurn, f), vectors[len(results):]...)
		turns := b.DoInt(ir.OpSub, loop.Params[0], 1)
		next := one(turns)
		for i, v := range vectors {
			next = slices.Concat(next, v[lanesPerTurn:], entering[i][:lanesPerTurn])
		}
		b.When(b.DoInt(ir.OpEq, turns, 0), func() { b.Exit(loop, next[1:1+len(outputTypes)]...) })
		b.Continue(loop, next...)
	})
	return slices.Collect(slices.Chunk(outputs, n))
}

// laneRun repeats a scalar to make n lanes.
func laneRun(v []*ir.Value, n int) []*ir.Value { return slices.Repeat(v, n/len(v)) }

// reduce combines all lanes with op.
func (c *call) reduce(op ir.Op, lanes []*ir.Value) *ir.Value {
	total := lanes[0]
	for _, lane := range lanes[1:] {
		total = c.Do(op, total, lane)
	}
	return total
}

// padded adds zeros to make n lanes.
func (c *call) padded(lanes []*ir.Value, n int) []*ir.Value {
	return slices.Concat(lanes, laneRun(one(c.Const(lanes[0].Type, 0)), n-len(lanes)))
}
