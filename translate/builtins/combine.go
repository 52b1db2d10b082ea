package builtins

import (
	"math"
	"math/bits"
	"strings"

	"clinker/translate/ir"
)

// combiners give the operation behind a reduction or scan for signed, unsigned and floating-point values.
var combiners = map[string][3]ir.Op{
	"add": {ir.OpAdd, ir.OpAdd, ir.OpFAdd}, "mul": {ir.OpMul, ir.OpMul, ir.OpFMul},
	"min": {ir.OpMinS, ir.OpMinU, ir.OpFMin}, "max": {ir.OpMaxS, ir.OpMaxU, ir.OpFMax},
	"and": {ir.OpAnd, ir.OpAnd}, "or": {ir.OpOr, ir.OpOr}, "xor": {ir.OpXor, ir.OpXor},
}

var scanNames = [...]string{
	ir.Reduction: "reduce_", ir.InclusiveScan: "scan_inclusive_", ir.ExclusiveScan: "scan_exclusive_", ir.ClusteredReduction: "clustered_reduce_",
}

// collective is a reduction or scan over a sub-group or a work-group.
type collective struct {
	ops  [3]ir.Op
	scan ir.Scan
	// logical says that the values are truth values.
	logical bool
}

// parseCollective reads the end of a name, such as "scan_inclusive_logical_and".
func parseCollective(name string) (f collective, ok bool) {
	for scan, prefix := range scanNames {
		if operation, found := strings.CutPrefix(name, prefix); found {
			operation, f.logical = strings.CutPrefix(operation, "logical_")
			f.scan = ir.Scan(scan)
			f.ops, ok = combiners[operation]
		}
	}
	return f, ok && (!f.logical || !f.takesFloats())
}

func (f collective) takesFloats() bool { return f.ops[2] != ir.OpInvalid }

// addCollective declares f for those of the kinds that it takes.
func (s *set) addCollective(f collective, kinds []Kind, run func(c combiner, scan ir.Scan, x *ir.Value) *ir.Value) {
	emit := func(c *call) []*ir.Value {
		x, t := c.arg(0), c.kind.lane()
		if c.kind.isFloat() {
			return one(convertFloat(c.Builder, run(combiner{c, f.ops[2]}, f.scan, convertFloat(c.Builder, x, carrier(c.kind))), t))
		}
		if f.logical {
			x = c.predicateArg()
		}
		x = run(combiner{c, c.bySign(f.ops[0], f.ops[1])}, f.scan, c.Resize(x, carrier(c.kind), c.kind.isSigned() && !f.logical))
		if f.logical {
			x = c.DoInt(ir.OpAnd, x, 1)
		}
		return one(c.Resize(x, t, false))
	}
	for _, t := range s.types(kinds, scalarWidth) {
		switch {
		case t.Kind.isFloat() && !f.takesFloats(), f.logical && t.Kind != Int:
		case f.scan == ir.ClusteredReduction:
			s.add(t.Kind, emit, t, t, word)
		default:
			s.add(t.Kind, emit, t, t)
		}
	}
}

// carrier is the type in which values of a kind are combined.
func carrier(k Kind) ir.Type {
	if k.isFloat() {
		return max(k.lane(), ir.F32)
	}
	return max(k.lane(), ir.I32)
}

func (s *set) subgroupCollective() {
	name, named := strings.CutPrefix(s.name, "sub_group_")
	name, nonUniform := strings.CutPrefix(name, "non_uniform_")
	if f, ok := parseCollective(name); ok && named && (!nonUniform || f.scan != ir.ClusteredReduction) {
		s.addCollective(f, numbers, combiner.acrossSubgroup)
	}
}

// combiner combines values of a call's carrier type with one operation.
type combiner struct {
	*call
	op ir.Op
}

func (c combiner) apply(x, y *ir.Value) *ir.Value {
	if c.op == ir.OpFMin || c.op == ir.OpFMax {
		return c.extremum(c.op, x, y)
	}
	return c.operate(c.op, x, y)
}

func (c combiner) identity() *ir.Value {
	t := carrier(c.kind)
	lowest, highest := c.kind.limits()
	switch c.op {
	case ir.OpMul:
		return c.Int(t, 1)
	case ir.OpFMul:
		return c.Float(t, 1)
	case ir.OpAnd:
		return c.Int(t, -1)
	case ir.OpMinS, ir.OpMinU:
		return c.Const(t, highest)
	case ir.OpMaxS:
		return c.Int(t, lowest)
	case ir.OpFMin:
		return c.Float(t, math.Inf(1))
	case ir.OpFMax:
		return c.Float(t, math.Inf(-1))
	}
	return c.Const(t, 0)
}

func (c combiner) acrossSubgroup(scan ir.Scan, x *ir.Value) *ir.Value {
	t, how, cluster := c.env.Target, ir.Combination{Op: c.op, Scan: scan}, c.maxSubgroupSize()
	native := t.Subgroups.Arithmetic && (x.Type != ir.I64 || t.Subgroups.Long && t.Int64) && (x.Type != ir.F64 || !t.FlushesDoubleDenormals())
	if scan == ir.ClusteredReduction {
		size, _ := constant(c.arg(1))
		native = native && t.Subgroups.Clustered && bits.OnesCount64(size) == 1 && size <= uint64(t.SubgroupSizes()[0])
		how.Cluster, cluster = uint8(size), c.Do(ir.OpMinU, c.arg(1), cluster)
	}
	switch {
	case !native:
		return c.byShuffles(scan, x, cluster)
	case scan == ir.ExclusiveScan && c.kind < Int:
		return c.apply(c.Combine(how, x), c.identity()) // the device's identity is that of a word
	}
	return c.Combine(how, x)
}

// byShuffles looks at each work-item of the cluster in turn, which serves whichever of them are active.
func (c combiner) byShuffles(scan ir.Scan, x, cluster *ir.Value) *ir.Value {
	counted := c.ballot(c.Bool(true))
	switch scan {
	case ir.InclusiveScan:
		counted = c.wordwise(ir.OpAnd, counted, c.lessOrEqualMask())
	case ir.ExclusiveScan:
		counted = c.wordwise(ir.OpAnd, counted, c.lessMask())
	}
	first := c.Do(ir.OpAnd, c.subgroupLocalID(), c.Do(ir.OpSub, c.Int(ir.I32, 0), cluster))
	return c.fold(cluster, c.Int(ir.I32, 1), func(i, total *ir.Value) *ir.Value {
		source := c.Do(ir.OpOr, first, i)
		return c.Select(c.hasBit(counted, source), c.apply(total, c.shuffled(one(x), source)[0]), total)
	})
}

// fold passes a total, which starts as the identity, through turn for each multiple of step below end.
func (c combiner) fold(end, step *ir.Value, turn func(i, total *ir.Value) *ir.Value) *ir.Value {
	return c.Loop([]*ir.Value{c.Int(ir.I32, 0), c.identity()}, []ir.Type{carrier(c.kind)}, ir.UnrollAuto, func(loop *ir.Value) {
		i, total := loop.Params[0], loop.Params[1]
		c.When(c.Do(ir.OpLeU, end, i), func() { c.Exit(loop, total) })
		c.Continue(loop, c.Do(ir.OpAdd, i, step), turn(i, total))
	})[0]
}
