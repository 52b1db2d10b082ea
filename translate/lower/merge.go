package lower

import (
	"cmp"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// A light kernel is bound by the rate at which a GPU starts work-groups, and by the latency of its few loads.
// So one Vulkan work-group runs several of the kernel's, in step: each invocation is the same work-item of
// neighbouring groups. What does not depend on the group is done once, and the loads of all are in flight together.
// Work-groups are unordered, so this needs no knowledge of aliasing, and changes no result.

// mergeLimits are those within which merging pays.
type mergeLimits struct {
	groups int
	// size bounds the instructions that each group needs for itself, and so the registers. A loop that each
	// runs by itself counts as loopSize more.
	size, loopSize int
	// localBytesPerItem leaves room for enough groups on a compute unit.
	localBytesPerItem uint64
	// rereadingGroups is for a kernel that goes over a buffer twice: what its groups read must still be in the cache then.
	rereadingGroups int
}

var (
	gpuMergeLimits = mergeLimits{groups: 4, size: 400, loopSize: 1000, localBytesPerItem: 80, rereadingGroups: 2}
	cpuMergeLimits = mergeLimits{groups: opt.MaxParts, size: 400, localBytesPerItem: 1024, rereadingGroups: opt.MaxParts}
)

// MergeFactor returns the largest Facts.Merged that is allowed and likely to pay.
func (k *Kernel) MergeFactor() int {
	limits := gpuMergeLimits
	if k.Target.CPU {
		limits = cpuMergeLimits
	}
	if k.start() != nil || k.Entry.NumValues > 50*limits.size {
		return 1
	}
	uses := opt.Analyze(opt.Optimize(k.Entry, nil))
	if contains(uses, cannotMerge) {
		return 1
	}
	a := findVariance(uses)
	if k.Target.LimitsLoops() && len(a.apart)+len(a.guessed) > 0 && contains(uses, func(v *ir.Value) bool { return v.Op == ir.OpLoop }) {
		return 1 // groups that run one after the other would share one invocation's turns
	}
	size := 0
	var sharedBytes, ownBytes uint64
	counted := map[*ir.Global]bool{}
	var measure func(v *ir.Value, apart bool)
	measure = func(v *ir.Value, apart bool) {
		apart = apart || a.apart[v]
		switch {
		case !uses.Live(v):
			return
		case v.Op == ir.OpLoop && apart || v == uses.Func.Body && apart:
			size += limits.loopSize
		case v.Op == ir.OpAddress && v.Type == ir.LocalPtr && !counted[v.Global]:
			if counted[v.Global] = true; a.ownCopy[a.aliases.of(v)] {
				ownBytes += v.Global.Size
			} else {
				sharedBytes += v.Global.Size
			}
		case apart || a.varying[v.ID]:
			size++
		}
		if v.Op.IsConstruct() {
			for _, region := range v.Regions {
				for _, inner := range region.Code {
					measure(inner, apart)
				}
			}
		}
	}
	measure(uses.Func.Body, false)

	local := k.Facts.Local
	room := min(uint64(k.Target.LocalMemoryBytes), limits.localBytesPerItem*uint64(local[0]*local[1]*local[2]))
	factor := limits.groups
	if a.rereads() {
		factor = limits.rereadingGroups
	}
	for factor > 1 && (size*factor > 2*limits.size || sharedBytes+uint64(factor)*ownBytes > room) {
		factor /= 2
	}
	return factor
}

// rereads reports whether two loops load the group's own part of one buffer.
func (a *variance) rereads() bool {
	readers := map[*aliasClass]*ir.Value{}
	return contains(a.uses, func(v *ir.Value) bool {
		if v.Op != ir.OpLoad || !inDeviceMemory(v.Args[0].Type) || !a.varying[v.Args[0].ID] {
			return false
		}
		buffer, loop := a.aliases.of(v.Args[0]), loopAround(a.uses, v)
		readers[buffer] = cmp.Or(readers[buffer], loop)
		return loop != nil && readers[buffer] != loop
	})
}

// cannotMerge reports whether an instruction may let work-groups wait for each other, needs storage for each,
// or has a pointer whose space is unknown.
func cannotMerge(v *ir.Value) bool {
	return v.Has(ir.Volatile) || v.Op == ir.OpFence || v.Op == ir.OpPrintf || v.Op == ir.OpVariable ||
		involves(v, isGeneric) ||
		slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpAtomic })
}

type merger struct {
	*opt.Rewriter
	*variance
	factor int
	// alone is the number of the one group whose code is being written, or nil for all in step.
	alone *ir.Value
	// restart is the block to leave when a guess fails.
	restart *ir.Value
	copies  map[localCopy]*ir.Global
}

type localCopy struct {
	*ir.Global
	group int
}

func (k *Kernel) mergeGroups(uses *opt.Uses) *ir.Func {
	if k.Facts.Merged <= 1 {
		return uses.Func
	}
	m := &merger{Rewriter: opt.NewRewriter(k.Name, nil, nil), variance: findVariance(uses), factor: k.Facts.Merged, copies: map[localCopy]*ir.Global{}}
	m.Hook, m.Parts = m.rewrite, m.partsOf
	m.Body(func() {
		m.Block(nil, func(block *ir.Value) {
			m.restart = block
			m.InlineAndReturn(uses, nil)
		})
		m.Repeat(m.Int(ir.I32, int64(m.factor)), ir.UnrollNever, func(group *ir.Value) {
			m.alone = group
			m.Inline(uses, nil)
		})
	})
	return m.Built()
}

func (m *merger) partsOf(old *ir.Value) int {
	if m.alone == nil && m.varying[old.ID] {
		return m.factor
	}
	return 1
}

func (m *merger) rewrite(old *ir.Value) bool {
	switch {
	case m.alone != nil:
		return m.rewriteAlone(old)
	case m.guessed[old]:
		cond, differ := m.Get(old.Args[0]), m.Bool(false)
		for group := 1; group < m.factor; group++ {
			differ = m.Do(ir.OpOr, differ, m.Do(ir.OpXor, cond, m.GetPart(old.Args[0], group)))
		}
		m.When(differ, func() { m.Exit(m.restart) })
		return false
	case !m.apart[old] && !m.varying[old.ID]:
		return false
	}
	for m.Part = range m.factor {
		if m.alone = m.Int(ir.I32, int64(m.Part)); !m.rewriteAlone(old) {
			m.Keep(old)
		}
	}
	m.Part, m.alone = 0, nil
	return true
}

func (m *merger) rewriteAlone(old *ir.Value) bool {
	switch {
	case isGroupSeed(old):
		first := m.DoInt(ir.OpMul, m.EmitImm(old.Op, old.Type, (old.Imm>>32)/uint64(m.factor)<<32|uint64(ir.WorkgroupID)), int64(m.factor))
		m.Set(old, m.EmitWith(ir.OpAdd, ir.I32, ir.NonNegative|ir.NoWrap, first, m.alone))
	case old.Op == ir.OpAddress && m.ownCopy[m.aliases.of(old)]:
		key := localCopy{old.Global, m.Part}
		if m.copies[key] == nil {
			own := *old.Global
			m.copies[key] = &own
		}
		m.Set(old, m.Address(m.copies[key]))
	default:
		return false
	}
	return true
}
