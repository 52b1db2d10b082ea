package lower

import (
	"encoding/binary"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// Data is a block of device memory with its initial contents: a shader's constants, or a program's variables.
type Data struct {
	Bytes []byte
	// Pointers lists where Bytes holds an offset that must become an address.
	Pointers []uint64
	offsets  map[*ir.Global]uint64
}

// At returns the data as it must be to lie at a device address.
func (d *Data) At(address uint64) []byte {
	bytes := slices.Clone(d.Bytes)
	for _, at := range d.Pointers {
		binary.LittleEndian.PutUint64(bytes[at:], binary.LittleEndian.Uint64(bytes[at:])+address)
	}
	return bytes
}

// NewData lays out some globals, and those that they point to.
func NewData(globals []*ir.Global, inliner *opt.Inliner) *Data {
	d := new(Data)
	for _, g := range globals {
		d.place(g, inliner)
	}
	return d
}

func (d *Data) holds(g *ir.Global) (held bool) {
	if d != nil {
		_, held = d.offsets[g]
	}
	return held
}

// place returns the field that holds the address of g's block, and g's offset there.
func (k *Kernel) place(g *ir.Global) (ir.FieldKind, uint64) {
	if k.Variables.holds(g) {
		return ir.VariablesAddress, k.Variables.offsets[g]
	}
	return ir.DataAddress, k.Data.place(g, k.Inliner)
}

// place returns g's offset, adding it and what it points to if need be.
func (d *Data) place(g *ir.Global, inliner *opt.Inliner) uint64 {
	if offset, ok := d.offsets[g]; ok {
		return offset
	}
	if d.offsets == nil {
		d.offsets = map[*ir.Global]uint64{}
	}
	offset := ir.AlignUp(uint64(len(d.Bytes)), uint64(max(g.Align, 4)))
	d.offsets[g] = offset
	d.Bytes = append(d.Bytes, make([]byte, ir.AlignUp(offset+max(g.Size, 1), 4)-uint64(len(d.Bytes)))...)
	copy(d.Bytes[offset:], g.Data)
	for _, relocation := range g.Relocations {
		target := relocation.Target
		if target.Declared {
			if target, _ = inliner.DefineGlobal(target); target == nil {
				continue // the linker has reported it, if a kernel can reach it
			}
		}
		to := d.place(target, inliner) + uint64(relocation.Addend)
		binary.LittleEndian.PutUint64(d.Bytes[offset+relocation.Offset:], to)
		d.Pointers = append(d.Pointers, offset+relocation.Offset)
	}
	return offset
}
