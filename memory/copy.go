package memory

import (
	"bytes"
	"encoding/binary"

	"clinker/vk"
)

// End is one side of a copy on a device: a box in a span, or in an image.
type End struct {
	span   Span
	area   Area
	image  *image
	origin Extent
}

// End places a box in the span.
func (s Span) End(area Area) End { return End{span: s, area: area} }

// HostArea gives the box's host addresses, if the host can reach it.
func (e End) HostArea() (area Area, ok bool) {
	host := e.span.Host()
	return e.area.At(Extent{uint64(host)}), host != 0
}

// Addresses covers the device addresses of a box. An image has one address, which no buffer has.
func (e End) Addresses(size Extent) Range {
	if e.image != nil {
		return Range{e.image.address, 1}
	}
	return e.area.At(Extent{e.span.Address()}).Range(size)
}

func (e End) inBlock() Area { return e.area.At(Extent{e.span.offset}) }

// suits reports whether Vulkan can copy between this end and an image in one step.
func (e End) suits(i *image, size Extent) bool {
	return e.image == nil && e.area.packs(size) && e.inBlock().Offset%max(i.texel, 4) == 0
}

// Copy is a copy on a device. Release it when the device is done.
type Copy struct {
	From, To End
	Size     Extent
	detour   Span
}

// Record records the copy. Texels go through a packed buffer where they must.
func (c *Copy) Record(h *Heap, commands *vk.Commands) (err error) {
	from, to := c.From, c.To
	if (from.image == nil || to.suits(from.image, c.Size)) && (to.image == nil || from.suits(to.image, c.Size)) {
		recordStep(commands, from, to, c.Size)
		return nil
	}
	if c.detour, err = h.Allocate(c.Size.Bytes(), vk.OnDevice); err != nil {
		return err
	}
	between := c.detour.End(c.Size.Packed())
	recordStep(commands, from, between, c.Size)
	commands.Barrier()
	recordStep(commands, between, to, c.Size)
	return nil
}

// Release frees what the copy needed on the way.
func (c *Copy) Release() { c.detour.Free() }

func recordStep(commands *vk.Commands, from, to End, size Extent) {
	switch {
	case from.image != nil:
		commands.CopyFromImage(to.span.block.Block, to.inBlock().Offset, from.image.Image, from.image.texels(from.origin), from.image.texels(size))
	case to.image != nil:
		commands.CopyToImage(from.span.block.Block, from.inBlock().Offset, to.image.Image, to.image.texels(to.origin), to.image.texels(size))
	default:
		var room [32]vk.Run
		runs := room[:0]
		eachRun(from.inBlock(), to.inBlock(), size, func(source, target, size uint64) {
			if len(runs) == len(room) {
				commands.Copy(from.span.block.Block, to.span.block.Block, runs...)
				runs = room[:0]
			}
			runs = append(runs, vk.Run{From: source, To: target, Size: size})
		})
		commands.Copy(from.span.block.Block, to.span.block.Block, runs...)
	}
}

// seedBytes bounds the part of a fill that the host writes.
const seedBytes = 16 << 10

// Fill repeats a pattern, whose size is a power of two, over a box. Release it when the device is done.
type Fill struct {
	To      End
	Size    Extent
	Pattern []byte

	seed, packed Span
	spread       Copy
}

// Record records the fill. A box that is not one stretch of a buffer is filled from one that is.
func (f *Fill) Record(h *Heap, commands *vk.Commands) (err error) {
	size := f.Size.Bytes()
	if f.To.image == nil && f.To.area.packs(f.Size) {
		return f.fillLine(h, commands, f.To, size)
	}
	if f.packed, err = h.Allocate(size, vk.OnDevice); err != nil {
		return err
	}
	f.spread = Copy{From: f.packed.End(f.Size.Packed()), To: f.To, Size: f.Size}
	if err := f.fillLine(h, commands, f.spread.From, size); err != nil {
		return err
	}
	commands.Barrier()
	return f.spread.Record(h, commands)
}

func (f *Fill) fillLine(h *Heap, commands *vk.Commands, to End, size uint64) (err error) {
	pattern := f.Pattern
	for half := len(pattern) / 2; half > 0 && bytes.Equal(pattern[:half], pattern[half:]); half /= 2 {
		pattern = pattern[:half]
	}
	block, start := to.span.block.Block, to.inBlock().Offset
	// Vulkan fills whole words. The seed gives the bytes around them, or the start of a longer pattern.
	head, words := min(size, seedBytes), uint64(0)
	if len(pattern) <= 4 {
		head = min(size, -start%4)
		words = (size - head) &^ 3
	}
	if words > 0 {
		var word [4]byte
		for i := range word {
			word[i] = pattern[(int(head)+i)%len(pattern)]
		}
		commands.Fill(block, start+head, words, binary.NativeEndian.Uint32(word[:]))
	}
	if words == size {
		return nil
	}
	if f.seed, err = h.Allocate(max(head, 8), vk.OnHost); err != nil {
		return err
	}
	for rest := f.seed.Bytes(); len(rest) > 0; {
		rest = rest[copy(rest, pattern):]
	}
	if head > 0 {
		commands.Copy(f.seed.block.Block, block, vk.Run{From: f.seed.offset, To: start, Size: head})
	}
	done := head + words
	if len(pattern) <= 4 && done < size {
		commands.Copy(f.seed.block.Block, block, vk.Run{From: f.seed.offset + done%4, To: start + done, Size: size - done})
		return nil
	}
	for ; done < size; done *= 2 {
		commands.Barrier()
		commands.Copy(block, block, vk.Run{From: start, To: start + done, Size: min(done, size-done)})
	}
	return nil
}

// Release frees what the fill needed on the way.
func (f *Fill) Release() {
	f.seed.Free()
	f.packed.Free()
	f.spread.Release()
}
