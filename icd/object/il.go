package object

import (
	"encoding/binary"
	"maps"

	"clinker/icd/cl"
	"clinker/translate"
	"clinker/translate/il"
)

// NewILProgram makes a program of a SPIR-V module, which it keeps, for all the context's devices.
func (c *Context) NewILProgram(data []byte) (*Program, error) {
	module, err := il.Parse(data)
	if err != nil {
		return nil, cl.INVALID_VALUE.Because("the module cannot be read: %v", err)
	}
	p := c.NewProgram(c.Devices)
	p.IL, p.constants = module, il.Constants{}
	return p, nil
}

// SetConstant gives a specialisation constant of the module its value in later builds.
func (p *Program) SetConstant(id uint32, value []byte) error {
	switch want := p.IL.ConstantSize(id); {
	case want == 0:
		return cl.INVALID_SPEC_ID.Because("the module has no constant with SpecId %d", id)
	case want != len(value):
		return cl.INVALID_VALUE.Because("the constant with SpecId %d has %d bytes, not %d", id, want, len(value))
	}
	var bits [8]byte
	copy(bits[:], value)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.constants[id] = binary.LittleEndian.Uint64(bits[:])
	return nil
}

func (p *Program) specialized() translate.IL {
	p.mu.Lock()
	defer p.mu.Unlock()
	return translate.IL{Module: p.IL, Constants: maps.Clone(p.constants)}
}
