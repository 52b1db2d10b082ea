package emit

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

var typeCapabilities = map[ir.Type]spirv.Capability{
	ir.I64: spirv.CapabilityInt64, ir.F16: spirv.CapabilityFloat16, ir.F64: spirv.CapabilityFloat64,
}

// typeOf declares a scalar type. What 8- and 16-bit integers require depends on where they are stored.
func (e *emitter) typeOf(t ir.Type) spirv.ID {
	if e.types[t] != 0 {
		return e.types[t]
	}
	if c, ok := typeCapabilities[t]; ok {
		e.Require(c)
	}
	switch {
	case t == ir.Bool:
		e.types[t] = e.Type(spirv.OpTypeBool)
	case t.IsInt():
		e.types[t] = e.Type(spirv.OpTypeInt, uint32(t.Bits()), 0)
	default:
		e.types[t] = e.Type(spirv.OpTypeFloat, uint32(t.Bits()))
	}
	return e.types[t]
}

func (e *emitter) vectorOf(component spirv.ID, lanes int) spirv.ID {
	if lanes == 1 {
		return component
	}
	return e.Type(spirv.OpTypeVector, component, uint32(lanes))
}

func (e *emitter) pointerTo(class uint32, t spirv.ID) spirv.ID {
	return e.Type(spirv.OpTypePointer, class, t)
}

func (e *emitter) constant(t ir.Type, bits uint64) spirv.ID {
	switch {
	case t == ir.Bool && bits != 0:
		return e.Constant(spirv.OpConstantTrue, e.typeOf(t))
	case t == ir.Bool:
		return e.Constant(spirv.OpConstantFalse, e.typeOf(t))
	case t.Bits() == 64:
		return e.Constant(spirv.OpConstant, e.typeOf(t), uint32(bits), uint32(bits>>32))
	}
	return e.Constant(spirv.OpConstant, e.typeOf(t), uint32(bits))
}

func (e *emitter) word(n uint32) spirv.ID { return e.constant(ir.I32, uint64(n)) }

func (e *emitter) variable(class uint32, t spirv.ID) spirv.ID {
	pointer, id := e.pointerTo(class, t), e.NewID()
	section := &e.Globals
	if class == spirv.StorageFunction {
		section = &e.variables
	}
	section.Add(spirv.OpVariable, pointer, id, class)
	return id
}

// pack makes a vector of lanes, or gives the only one.
func (e *emitter) pack(lanes []*ir.Value) spirv.ID {
	if len(lanes) == 1 {
		return e.id(lanes[0])
	}
	return e.do(spirv.OpCompositeConstruct, e.vectorOf(e.typeOf(lanes[0].Type), len(lanes)), e.appendIDs(nil, lanes)...)
}

// unpack is the reverse of pack.
func (e *emitter) unpack(vector spirv.ID, lanes []*ir.Value) {
	for i, lane := range lanes {
		if len(lanes) == 1 {
			e.ids[lane.ID] = vector
		} else if e.uses.Live(lane) {
			e.ids[lane.ID] = e.do(spirv.OpCompositeExtract, e.typeOf(lane.Type), vector, uint32(i))
		}
	}
}
