package ir

// Scan says over which work-items of a sub-group an OpCombine ranges. The numbers are SPIR-V's.
type Scan uint8

// The ranges.
const (
	Reduction Scan = iota
	InclusiveScan
	ExclusiveScan
	ClusteredReduction
)

// Combination is the Imm of OpCombine.
type Combination struct {
	// Op is Add, Mul, And, Or, Xor, a minimum or a maximum, or the like for floats.
	Op   Op
	Scan Scan
	// Cluster is the size of a ClusteredReduction's clusters.
	Cluster uint8
}

// Combination unpacks the Imm of an OpCombine.
func (v *Value) Combination() Combination {
	return Combination{Op(v.Imm), Scan(v.Imm >> 8), uint8(v.Imm >> 16)}
}

// Combine combines x with that of other active work-items of the sub-group.
func (b *Builder) Combine(how Combination, x *Value) *Value {
	return b.EmitImm(OpCombine, x.Type, uint64(how.Op)|uint64(how.Scan)<<8|uint64(how.Cluster)<<16, x)
}

// Ballot gives four words with a bit for each active work-item of the sub-group in which cond holds.
func (b *Builder) Ballot(cond *Value) []*Value {
	v := b.New(OpBallot, Void, cond)
	b.GiveResults(v, []Type{I32, I32, I32, I32})
	return b.Place(v).Results
}

// NeedsSubgroup reports whether the op depends on which work-items form a sub-group, and on which of them are active.
// No pass may move such an op to another region, or share two of them.
func (op Op) NeedsSubgroup() bool {
	return op == OpSubgroupBarrier || op >= OpBallot && op <= OpCombine
}
