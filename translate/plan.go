package translate

import (
	"encoding/binary"
	"math"
	"math/bits"

	"clinker/translate/ir"
	"clinker/translate/lower"
)

// Plan fills p with the parts of a launch. It allocates nothing in the steady state.
func (k *Kernel) Plan(l *Launch, p *Plan) {
	shape := shape{k, l.Dims, l.Global, l.Offset, l.Local, l.Tuning, k.buffersAreDisjoint(l.Args)}
	if changed := k.learnArgs(l, p); changed || shape != p.shape {
		p.shape = shape
		k.divide(l, p)
	}
}

// shape is all that a plan depends on, beside the facts of the arguments.
type shape struct {
	kernel         *Kernel
	dims           int
	global, offset [3]uint64
	local          [3]uint32
	tuning         Tuning
	disjoint       bool
}

func (k *Kernel) divide(l *Launch, p *Plan) {
	facts := lower.Facts{Enqueued: l.Local, Small: true, Disjoint: p.shape.disjoint, Fixed: l.Tuning.Fixed, Args: p.args}
	guarded := false
	if facts.Enqueued[0] == 0 {
		facts.Enqueued, guarded = k.ChooseLocalSize(l), k.RequiredLocalSize[0] == 0 && !k.seesGroups()
	}
	var whole, rest [3]uint64
	var uneven uint
	for d, global := range l.Global {
		facts.Enqueued[d] = max(facts.Enqueued[d], 1)
		local := uint64(facts.Enqueued[d])
		whole[d], rest[d] = global/local, global%local
		facts.Offset = facts.Offset || l.Offset[d] != 0
		facts.Small = facts.Small && max(global, l.Offset[d], l.Offset[d]+global+local) <= math.MaxInt32
		if rest[d] != 0 && guarded {
			whole[d], facts.Guarded[d] = whole[d]+1, true
		} else if rest[d] != 0 {
			uneven |= 1 << d
		}
	}

	// Each subset of the uneven dimensions is a part: the one with the last, smaller groups of just those.
	p.Parts = p.Parts[:0]
	for last := range uneven + 1 {
		part := Part{Groups: whole, facts: facts}
		part.facts.Local = facts.Enqueued
		for d := range 3 {
			if last>>d&1 != 0 {
				part.firstGroup[d], part.Groups[d], part.facts.Local[d] = whole[d], 1, uint32(rest[d])
			}
		}
		if last == 0 {
			k.mergeGroups(p, &part, k.itemsPerShare(l.Tuning))
		}
		if last&^uneven == 0 {
			p.add(part)
		}
	}
}

func (p *Plan) add(part Part) {
	if min(part.Groups[0], part.Groups[1], part.Groups[2]) > 0 {
		part.Key = p.keyOf(&part.facts)
		p.Parts = append(p.Parts, part)
	}
}

// mergeGroups moves as much of a large part as it can into one whose groups are merged.
func (k *Kernel) mergeGroups(p *Plan, part *Part, itemsPerShare float64) {
	local := part.facts.Local
	items := float64(part.Groups[0]) * float64(part.Groups[1]) * float64(part.Groups[2]) * float64(local[0]*local[1]*local[2])
	enough := items / (itemsPerShare * float64(k.program.target.ComputeUnits))
	if enough < 2 {
		return
	}
	merged := *part
	if merged.facts.Guarded[0] {
		merged.facts.Guarded[0] = false
		merged.Groups[0]--
	}
	factor := k.mergeFactor(p.keyOf(&merged.facts), merged.facts)
	for float64(factor) > enough || uint64(factor) > merged.Groups[0] {
		factor /= 2
	}
	if factor <= 1 {
		return
	}
	merged.facts.Merged = factor
	merged.Groups[0] /= uint64(factor)
	p.add(merged)
	part.firstGroup[0] = merged.Groups[0] * uint64(factor)
	part.Groups[0] -= part.firstGroup[0]
}

func (k *Kernel) learnArgs(l *Launch, p *Plan) (changed bool) {
	if len(p.args) != len(k.Params) {
		p.args = make([]lower.ArgFacts, len(k.Params))
	}
	roomy := k.localBytes(l.Args, roundedLocalBytes) <= uint64(k.program.target.LocalMemoryBytes)
	for i := range k.Params {
		var facts lower.ArgFacts
		switch arg := &l.Args[i]; k.Params[i].Kind {
		case ir.GlobalParam, ir.ConstantParam:
			facts.Align = ir.AlignAt(lower.MaxAlign, arg.Address)
		case ir.LocalParam:
			if facts.LocalBytes = uint32(arg.Size); roomy {
				facts.LocalBytes = uint32(roundedLocalBytes(arg.Size))
			}
		case ir.ValueParam:
			if l.Tuning.Fixed.Has(i) {
				facts.Value = arg.integer()
			}
		case ir.SamplerParam:
			facts.Sampler = arg.Sampler
		case ir.ImageParam:
			facts.ChannelOrder, facts.ChannelType = arg.Image.ChannelOrder, arg.Image.ChannelType
		}
		if facts != p.args[i] {
			p.args[i], changed = facts, true
		}
	}
	return changed
}

// roundedLocalBytes rounds up to 128 bytes or by at most a quarter, so that a size that keeps changing needs few shaders.
func roundedLocalBytes(size uint64) uint64 {
	step := uint64(1) << (max(bits.Len64(size), 10) - 3)
	return (size + step - 1) / step * step
}

// LocalBytesWith returns the local memory that the kernel needs with these arguments.
func (k *Kernel) LocalBytesWith(args []Arg) uint64 {
	return k.localBytes(args, func(size uint64) uint64 { return size })
}

func (k *Kernel) localBytes(args []Arg, round func(uint64) uint64) uint64 {
	total := k.LocalBytes
	for i := range k.Params {
		if k.Params[i].Kind == ir.LocalParam {
			// The bound keeps absurd sizes from wrapping round.
			total += (round(min(args[i].Size, 1<<48)) + 3) &^ 3
		}
	}
	return total
}

func (k *Kernel) buffersAreDisjoint(args []Arg) bool {
	for i := range k.Params {
		if x := &args[i]; k.Params[i].Kind.IsBuffer() {
			for j := range i {
				if y := &args[j]; k.Params[j].Kind.IsBuffer() && x.Address-x.Before < y.Address+y.Size && y.Address-y.Before < x.Address+x.Size {
					return false
				}
			}
		} else if k.Params[i].Kind == ir.ImageParam && k.Params[i].Access != ir.ReadOnly {
			return false // the image may be a view of one of the buffers
		}
	}
	return true
}

// keyOf encodes facts in the storage of the next part.
func (p *Plan) keyOf(f *lower.Facts) []byte {
	var flags byte
	for i, set := range [...]bool{f.Small, f.Offset, f.Disjoint, f.Guarded[0], f.Guarded[1], f.Guarded[2]} {
		if set {
			flags |= 1 << i
		}
	}
	key := append(p.keys[len(p.Parts)][:0], flags, byte(f.Merged))
	for d := range 3 {
		key = binary.LittleEndian.AppendUint32(key, f.Local[d]<<16|f.Enqueued[d])
	}
	for _, arg := range f.Args {
		// Only the fields of the parameter's own kind are set.
		key = binary.AppendUvarint(key, uint64(arg.Align|arg.LocalBytes|arg.Sampler|arg.ChannelOrder<<16|arg.ChannelType)|arg.Value)
	}
	key = binary.AppendUvarint(key, uint64(f.Fixed))
	p.keys[len(p.Parts)] = key
	return key
}
