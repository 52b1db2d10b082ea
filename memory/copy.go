package memory

import (
	"bytes"
	"encoding/binary"

	"clinker/vk"
)

// End is one side of a copy on a device: a box in a span, or in an image.
// In a copy that is only being planned, an End with neither stands for staging memory.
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
	return e.addressed().Range(size)
}

func (e End) onDevice() bool { return e.span.block != nil && e.span.Host() == 0 }

// addressed gives the box's device addresses.
func (e End) addressed() Area {
	if e.span.block == nil {
		return e.area
	}
	return e.area.At(Extent{e.span.Address()})
}

func (e End) inBlock() Area { return e.area.At(Extent{e.span.offset}) }

// suits reports whether Vulkan can copy between this end and an image in one step.
func (e End) suits(i *image, size Extent) bool {
	return e.image == nil && e.area.packs(size) && e.inBlock().Offset%max(i.texel, 4) == 0
}

// maxInline bounds the bytes that travel within a command buffer.
const maxInline = 4 << 10

// TakesInline reports whether WriteInline can fill the box from an area of host memory.
func (e End) TakesInline(host Area, size Extent) bool {
	return size.Bytes() <= maxInline && e.image == nil && e.area.packs(size) && host.packs(size) && (e.inBlock().Offset|size.Bytes())%4 == 0
}

// WriteInline records a write that needs no staging memory, and that the device need not fetch over the bus.
func (e End) WriteInline(commands *vk.Commands, host Area, size Extent) {
	commands.Update(e.span.block.Block, e.inBlock().Offset, size.Bytes(), uintptr(host.Offset))
}

// Copy is a copy on a device. Release it when the device is done.
type Copy struct {
	From, To End
	Size     Extent
	detour   Span
	mover    *mover
}

// Plan chooses how to copy, and reports whether that takes only dispatches.
func (c *Copy) Plan(h *Heap) bool {
	c.mover = nil
	if c.From.image != nil || c.To.image != nil {
		return false
	}
	from, to, size := joinRows(c.From.addressed(), c.To.addressed(), c.Size)
	bits, bytes := from.Offset|from.Row|from.Slice|to.Offset|to.Row|to.Slice|size[0], size.Bytes()
	switch {
	case size[1]*size[2] >= manyRows, bytes >= largeMove && (c.From.onDevice() && c.To.onDevice() || (from.Offset|to.Offset)%32 != 0):
		c.mover = h.moverFor(bits, smallMovesToCompile)
	case bytes <= smallMove:
		c.mover = h.moverFor(bits, 1)
	}
	return c.mover != nil
}

// Record records the copy. Texels go through a packed buffer where they must.
func (c *Copy) Record(h *Heap, commands *vk.Commands) (err error) {
	from, to := c.From, c.To
	if c.mover != nil {
		c.recordMove(h.Device.MaxGroups[0], commands)
		return nil
	}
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

// recordMove cuts the head off a long line, so that its accesses to host memory fill whole packets of the bus.
func (c *Copy) recordMove(maxGroups uint32, commands *vk.Commands) {
	from, to, size := joinRows(c.From.addressed(), c.To.addressed(), c.Size)
	aligned := to.Offset
	if !c.From.onDevice() {
		aligned = from.Offset
	}
	if head := -aligned % Alignment; head != 0 && size[0] >= largeMove && size.Bytes() == size[0] {
		c.mover.move(commands, maxGroups, from, to, Line(head))
		from.Offset, to.Offset, size[0] = from.Offset+head, to.Offset+head, size[0]-head
	}
	c.mover.move(commands, maxGroups, from, to, size)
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
	mover        *mover
}

// Plan chooses how to fill, and reports whether that takes only dispatches.
func (f *Fill) Plan(h *Heap) bool {
	f.mover = nil
	if size := f.Size.Bytes(); f.To.image == nil && f.To.area.packs(f.Size) {
		demand := int64(1)
		if size >= largeMove {
			demand = smallMovesToCompile
		}
		f.mover = h.moverFor(f.To.addressed().Offset|size, demand)
	}
	return f.mover != nil
}

func (f *Fill) sow(h *Heap, size uint64, where vk.Placement) (err error) {
	if f.seed, err = h.Allocate(size, where); err != nil {
		return err
	}
	for rest := f.seed.Bytes(); len(rest) > 0; {
		rest = rest[copy(rest, f.Pattern):]
	}
	return nil
}

// Record records the fill. A box that is not one stretch of a buffer is filled from one that is.
func (f *Fill) Record(h *Heap, commands *vk.Commands) (err error) {
	size := f.Size.Bytes()
	if f.mover != nil {
		period := max(uint64(len(f.Pattern)), f.mover.unit)
		if err = f.sow(h, period, vk.Upload); err == nil {
			to := Area{Offset: f.To.addressed().Offset, Row: period}
			f.mover.move(commands, h.Device.MaxGroups[0], Area{Offset: f.seed.Address()}, to, Extent{period, size / period, 1})
		}
		return err
	}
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

func (f *Fill) fillLine(h *Heap, commands *vk.Commands, to End, size uint64) error {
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
	if err := f.sow(h, max(head, 8), vk.OnHost); err != nil {
		return err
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
