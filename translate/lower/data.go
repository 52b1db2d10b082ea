package lower

import (
	"encoding/binary"
	"fmt"
	"slices"

	"clinker/translate/ir"
)

// Data is the constant memory that a shader reads.
type Data struct {
	Bytes []byte
	// pointers lists where Bytes holds an offset that must become an address.
	pointers []uint64
	offsets  map[*ir.Global]uint64
}

// At returns the data as it must be to lie at a device address.
func (d *Data) At(address uint64) []byte {
	bytes := slices.Clone(d.Bytes)
	for _, at := range d.pointers {
		binary.LittleEndian.PutUint64(bytes[at:], binary.LittleEndian.Uint64(bytes[at:])+address)
	}
	return bytes
}

// place returns g's offset in the kernel's data, adding it and what it points to if need be.
func (k *Kernel) place(g *ir.Global) uint64 {
	if g.Declared {
		definition, err := k.Inliner.DefineGlobal(g)
		if err != nil {
			k.fail(err)
			return 0
		}
		g = definition
	}
	if g.Space != ir.ConstantPtr {
		k.fail(fmt.Errorf("%s: program-scope variables outside the constant address space are not supported yet", g.Name))
	}
	d := &k.Data
	if offset, ok := d.offsets[g]; ok {
		return offset
	}
	if d.offsets == nil {
		d.offsets = map[*ir.Global]uint64{}
	}
	offset := alignUp(uint64(len(d.Bytes)), uint64(max(g.Align, 4)))
	d.offsets[g] = offset
	d.Bytes = append(d.Bytes, make([]byte, alignUp(offset+max(g.Size, 1), 4)-uint64(len(d.Bytes)))...)
	copy(d.Bytes[offset:], g.Data)
	for _, relocation := range g.Relocations {
		to := k.place(relocation.Target) + uint64(relocation.Addend)
		binary.LittleEndian.PutUint64(d.Bytes[offset+relocation.Offset:], to)
		d.pointers = append(d.pointers, offset+relocation.Offset)
	}
	return offset
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
