package emit

import (
	"cmp"
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
)

// argumentBlock is the struct through which the host's values reach the shader.
type argumentBlock struct {
	members map[member]uint32
	pointer spirv.ID
	class   uint32
}

type member struct {
	field uint64
	typ   ir.Type
}

// declareArguments lays out just the fields that the kernel reads, widest first so that none needs padding.
func (e *emitter) declareArguments() {
	var members []member
	e.uses.Walk(func(v *ir.Value) {
		if v.Op == ir.OpArgument {
			members = append(members, member{v.Imm, v.Type})
		}
	})
	if len(members) == 0 {
		return
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(cmp.Compare(b.typ, a.typ), cmp.Compare(a.field, b.field)) })
	members = slices.Compact(members)

	types := make([]spirv.ID, len(members))
	for i, m := range members {
		types[i] = e.typeOf(m.typ)
	}
	block := e.declareBlock(types...)
	e.arguments.members = map[member]uint32{}
	for i, m := range members {
		e.arguments.members[m] = uint32(i)
		if i > 0 {
			e.DecorateMember(block, i, spirv.DecorationOffset, uint32(4*len(e.Fields)))
		}
		for word := range m.typ.Size() / 4 {
			e.Fields = append(e.Fields, ir.FieldOf(m.field+word))
		}
	}

	e.Spilled = 4*len(e.Fields) > int(e.k.Target.PushConstantBytes)
	if !e.Spilled {
		e.arguments.class = spirv.StoragePushConstant
		e.arguments.pointer = e.variable(spirv.StoragePushConstant, block)
		return
	}
	for i := range members {
		e.DecorateMember(block, i, spirv.DecorationNonWritable)
	}
	words := e.vectorOf(e.typeOf(ir.I32), 2)
	pushed := e.variable(spirv.StoragePushConstant, e.declareBlock(words))
	address := e.do(spirv.OpLoad, words, e.do(spirv.OpAccessChain, e.pointerTo(spirv.StoragePushConstant, words), pushed, e.word(0)))
	e.arguments.class = spirv.StoragePhysicalStorageBuffer
	e.arguments.pointer = e.do(spirv.OpBitcast, e.pointerTo(e.arguments.class, block), address)
}

// declareBlock declares a Block, and gives its first member's offset.
func (e *emitter) declareBlock(members ...spirv.ID) spirv.ID {
	block := e.Struct(members...)
	e.Decorate(block, spirv.DecorationBlock)
	e.DecorateMember(block, 0, spirv.DecorationOffset, 0)
	return block
}

func (e *emitter) argument(v *ir.Value) spirv.ID {
	t, block := e.typeOf(v.Type), &e.arguments
	pointer := e.do(spirv.OpAccessChain, e.pointerTo(block.class, t), block.pointer, e.word(block.members[member{v.Imm, v.Type}]))
	if e.Spilled {
		return e.do(spirv.OpLoad, t, pointer, spirv.AccessAligned, uint32(v.Type.Size()))
	}
	return e.do(spirv.OpLoad, t, pointer)
}

func (e *emitter) input(which ir.Builtin) spirv.ID {
	word := e.typeOf(ir.I32)
	if which >= ir.SubgroupID {
		e.Require(spirv.CapabilityGroupNonUniform)
		return e.loadInput(2+int(which-ir.SubgroupID), word)
	}
	return e.do(spirv.OpCompositeExtract, word, e.loadInput(int(which/3), e.vectorOf(word, 3)), uint32(which%3))
}

var inputBuiltIns = [...]uint32{spirv.BuiltInLocalInvocationID, spirv.BuiltInWorkgroupID, spirv.BuiltInSubgroupID, spirv.BuiltInSubgroupLocalInvocationID}

func (e *emitter) loadInput(index int, t spirv.ID) spirv.ID {
	if e.inputs[index] == 0 {
		e.inputs[index] = e.variable(spirv.StorageInput, t)
		e.Decorate(e.inputs[index], spirv.DecorationBuiltIn, inputBuiltIns[index])
	}
	return e.do(spirv.OpLoad, t, e.inputs[index])
}
