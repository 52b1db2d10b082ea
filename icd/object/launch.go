package object

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/memory"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/translate/ir"
	"clinker/vk"
)

// PrintfBytes is the least room that a launch has for its output. A large launch gets more, since
// a call takes more room than its text does if that is short.
const (
	PrintfBytes        = 1 << 20
	printfBytesPerItem = 256
	maxPrintfBytes     = 8 << 20
)

// Range is the index space of a launch. See translate.Launch.
type Range struct {
	Dims           int
	Global, Offset [3]uint64
	Local          [3]uint32
}

// Launch enqueues a kernel that has code for the queue's device, with its present arguments.
func (q *Queue) Launch(k *Kernel, r *Range, o queue.Options) error {
	j := launchJobs.Get().(*launchJob)
	j.lane, j.name = q.lane, k.Name
	q.Context.Hold()
	return q.submit(j, o, k.prepare(j, r, q.recording != nil))
}

// SuggestLocalSize returns the local size that a launch would get if it gave none.
func (q *Queue) SuggestLocalSize(k *Kernel, r *Range) ([3]uint32, error) {
	for i, a := range k.Arguments {
		if a.Set == 0 {
			return r.Local, k.errUnset(i)
		}
	}
	return k.compiled[q.lane.index].ChooseLocalSize(&translate.Launch{Dims: r.Dims, Global: r.Global, Offset: r.Offset}), nil
}

// prepare does all that can be done ahead of a launch's turn, and outside the scheduler's lock.
func (k *Kernel) prepare(j *launchJob, r *Range, recorded bool) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	defer clear(k.memories)
	l, code := &k.launch, k.compiled[j.lane.index]
	l.Dims = r.Dims
	for i := range r.Global { // A copy of whole arrays would stall on the words that were just stored.
		l.Global[i], l.Offset[i], l.Local[i], j.global[i] = r.Global[i], r.Offset[i], r.Local[i], r.Global[i]
	}
	if err := k.resolveArguments(j); err != nil {
		return err
	}
	if needed, limit := code.LocalBytesWith(l.Args), uint64(j.lane.device.Target.LocalMemoryBytes); needed > limit {
		return cl.OUT_OF_RESOURCES.Because("kernel %s needs %d bytes of local memory, and the device has %d", k.Name, needed, limit)
	}
	if slices.Contains(l.Global[:], 0) {
		return nil
	}
	if err := j.useVariables(k.Program.builds[j.lane.index].variables); err != nil {
		return err
	}
	j.cost = min(l.Global[0], 1<<30) * min(l.Global[1], 1<<15) * min(l.Global[2], 1<<15)
	code.Plan(l, &k.plan, recorded)
	for i := range k.plan.Parts {
		v, err := code.variant(j.lane, &k.plan.Parts[i])
		if err != nil {
			return err
		}
		j.parts = append(j.parts, launchPart{variant: v})
		if err := k.preparePart(j, &k.plan.Parts[i]); err != nil {
			return err
		}
	}
	k.noteAccesses(j)
	return nil
}

func (k *Kernel) resolveArguments(j *launchJob) error {
	for i := range k.Arguments {
		a, arg := &k.Arguments[i], &k.launch.Args[i]
		switch {
		case a.Set == 0:
			return k.errUnset(i)
		case a.Kind == handle.ValueArgument:
		case a.Kind == handle.LocalArgument:
			arg.Size = min(max(uint64(a.Word), 1), 1<<32) // SPIR-V has no empty arrays.
		case a.Word == 0:
			arg.Address, arg.Size, arg.Before = 0, 0, 0
		case a.Set == handle.SetToAddress:
			arg.Address, arg.Size, arg.Before = uint64(a.Word), 0, 0
			if m, offset := j.lane.addresses.find(arg.Address); m != nil && j.tryUse(m) {
				k.memories[i], arg.Size, arg.Before = m, m.Size-offset, offset
			}
		case k.Params[i].Kind == ir.SamplerParam:
			s, ok := handle.Lookup[*Sampler](handle.Handle(a.Word))
			if !ok {
				return k.errReleased(i)
			}
			arg.Sampler = s.bits()
		default:
			m, ok := handle.Lookup[*Memory](handle.Handle(a.Word))
			if !ok || m.Context != k.Program.Context || (m.Image == nil) != (a.Kind == handle.BufferArgument) {
				return k.errReleased(i)
			}
			if err := j.use(m, false); err != nil {
				return err
			}
			if k.memories[i] = m; m.Image != nil {
				arg.Image = m.Image.argument()
			} else {
				arg.Address, arg.Size, arg.Before = m.contents.Address(j.lane.index)+m.start.Offset, m.Size, 0
			}
		}
	}
	return nil
}

func (k *Kernel) errUnset(i int) error {
	return cl.INVALID_KERNEL_ARGS.Because("argument %d (%s) of kernel %s is not set", i, k.Params[i].Name, k.Name)
}

func (k *Kernel) errReleased(i int) error {
	return cl.INVALID_KERNEL_ARGS.Because("argument %d (%s) of kernel %s has been released", i, k.Params[i].Name, k.Name)
}

// noteAccesses tells the job what the shaders do with its memory objects, which are in the arguments' order.
func (k *Kernel) noteAccesses(j *launchJob) {
	next := 0
	for i, m := range k.memories {
		if m == nil {
			continue
		}
		var how translate.Access
		for p := range j.parts {
			v := j.parts[p].variant
			if how |= v.Access[i]; v.Untraced {
				how = translate.Reads | translate.Writes
			}
		}
		u := &j.uses[next]
		next++
		u.write = how&translate.Writes != 0
		if how != 0 {
			j.touched = append(j.touched, *u)
		}
	}
	if !slices.ContainsFunc(j.parts, func(p launchPart) bool { return p.variant.Untraced }) {
		return
	}
	for _, addresses := range [...][]uint64{k.SVMPointers, k.DevicePointers} {
		for _, address := range addresses {
			if m, _ := j.lane.addresses.find(address); m != nil && j.tryUse(m) {
				j.uses[len(j.uses)-1].write = m.Flags&cl.MEM_READ_ONLY == 0
				j.touched = append(j.touched, j.uses[len(j.uses)-1])
			}
		}
	}
}

// zeroed returns host memory whose first word is zero.
func (l *lane) zeroed(size uint64) (memory.Span, error) {
	span, err := l.heap.Allocate(size, vk.OnHost)
	if err == nil {
		clear(span.Bytes()[:4])
	}
	return span, err
}

func (k *Kernel) preparePart(j *launchJob, part *translate.Part) (err error) {
	p := &j.parts[len(j.parts)-1]
	v := p.variant
	r := j.dataOf(v)
	if v.Prints {
		size := min(max(printfBytesPerItem*min(j.cost, maxPrintfBytes), PrintfBytes), maxPrintfBytes)
		if p.printed, err = j.lane.zeroed(size); err != nil {
			return err
		}
		r.Printf, r.PrintfBytes = p.printed.Address(), uint32(size)
		j.cost += slowCost
	}
	if v.ChecksLoops || v.ChecksBounds {
		if p.status, err = j.lane.zeroed(translate.StatusBytes); err != nil {
			return err
		}
		clear(p.status.Bytes())
		r.Status = p.status.Address()
	}
	if len(v.Bindings) > 0 {
		if p.set, err = k.bind(j, v); err != nil {
			return err
		}
	}
	return k.encode(j, part, &r)
}

func (k *Kernel) bind(j *launchJob, v *variant) (_ vk.DescriptorSet, err error) {
	j.descriptors = slices.Grow(j.descriptors[:0], len(v.Bindings))[:len(v.Bindings)]
	for i, b := range v.Bindings {
		if b.Kind == translate.SamplerBinding {
			j.descriptors[i], err = j.lane.sampler(b.Sampler)
		} else {
			j.descriptors[i], err = j.lane.view(k.memories[b.Param], descriptorKinds[b.Kind])
		}
		if err != nil {
			return 0, err
		}
	}
	return v.pipeline.TakeSet(j.descriptors)
}

// maxDispatches bounds the pieces that a part is cut into, and so the memory of a launch that would never end.
const maxDispatches = 1 << 20

// encode cuts a part into dispatches within the device's limits, and gives each its push constants.
func (k *Kernel) encode(j *launchJob, part *translate.Part, r *translate.Resources) error {
	limit, pieces := &j.lane.device.MaxGroups, uint64(1)
	for i, groups := range &part.Groups {
		if groups <= uint64(limit[i]) {
			continue
		}
		var overflow uint64
		if overflow, pieces = bits.Mul64(pieces, (groups-1)/uint64(limit[i])+1); overflow != 0 || pieces > maxDispatches {
			return cl.OUT_OF_RESOURCES.Because("the launch has too many work-groups: %v", part.Groups)
		}
	}
	var first [3]uint64
	for range pieces {
		j.dispatches = append(j.dispatches, dispatch{})
		d := &j.dispatches[len(j.dispatches)-1]
		d.part, d.start = len(j.parts)-1, len(j.constants)
		for i := range first {
			d.groups[i] = uint32(min(part.Groups[i]-first[i], uint64(limit[i])))
		}
		if v := j.parts[d.part].variant; v.Spilled {
			block, err := j.lane.heap.Allocate(uint64(v.BlockBytes), vk.Upload)
			if err != nil {
				return err
			}
			v.Encode(block.Bytes(), &k.launch, part, first, r)
			j.spilled, j.constants = append(j.spilled, block), binary.LittleEndian.AppendUint64(j.constants, block.Address())
		} else {
			j.constants = slices.Grow(j.constants, v.BlockBytes)[:d.start+v.BlockBytes]
			v.Encode(j.constants[d.start:], &k.launch, part, first, r)
		}
		d.end = len(j.constants)
		for i := range first {
			if first[i] += uint64(limit[i]); first[i] < part.Groups[i] {
				break
			}
			first[i] = 0
		}
	}
	return nil
}
