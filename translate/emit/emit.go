// Package emit writes a lowered kernel as a Vulkan compute shader.
package emit

import (
	"clinker/spirv"
	"clinker/translate/ir"
	"clinker/translate/lower"
	"clinker/translate/opt"
	"clinker/translate/target"
)

// Shader is a module, and how the host must feed it.
type Shader struct {
	// Code is SPIR-V 1.3, with the entry point "main".
	Code []uint32
	// Fields has an element for each word of the argument block.
	Fields []ir.Field
	// Spilled says that the block lies in device memory, aligned to 16, and that the push constants
	// are its address. Otherwise the push constants are the block.
	Spilled bool
	// Bindings describes descriptor set 0.
	Bindings []Binding
	// Loops says that the code has a loop.
	Loops bool
}

type emitter struct {
	spirv.Module
	*Shader
	k    *lower.Kernel
	uses *opt.Uses

	// variables are the function's own, which must come before its code.
	variables, code spirv.Section
	// block is the label of the open block, or zero after a jump.
	block spirv.ID
	// ids holds the id of each value, by its own ID.
	ids   []spirv.ID
	types [ir.F64 + 1]spirv.ID
	glsl  spirv.ID

	constructs map[*ir.Value]*construct
	arrays     map[*ir.Global]spirv.ID
	cells      map[cell]spirv.ID
	inputs     [len(inputBuiltIns)]spirv.ID
	arguments  argumentBlock
	resources  []spirv.ID
}

// Emit writes a kernel that has been lowered.
func Emit(k *lower.Kernel) *Shader {
	e := &emitter{
		Shader: &Shader{}, k: k, uses: opt.Analyze(k.Entry), ids: make([]spirv.ID, k.Entry.NumValues),
		constructs: map[*ir.Value]*construct{}, arrays: map[*ir.Global]spirv.ID{}, cells: map[cell]spirv.ID{},
	}
	e.Require(spirv.CapabilityShader)
	e.Require(spirv.CapabilityPhysicalStorageBufferAddresses)
	e.glsl = e.NewID()
	main, first := e.NewID(), e.NewID()
	e.block = first
	e.declareArguments()
	e.region(k.Entry.Body.Regions[0].Code)

	void := e.Type(spirv.OpTypeVoid)
	e.Functions.Add(spirv.OpFunction, void, main, 0, e.Type(spirv.OpTypeFunction, void))
	e.Functions.Add(spirv.OpLabel, first)
	e.Functions = append(append(e.Functions, e.variables...), e.code...)
	e.Functions.Add(spirv.OpFunctionEnd)
	e.writePreamble(main)
	e.Code = e.Words()
	return e.Shader
}

func (e *emitter) writePreamble(main spirv.ID) {
	e.Preamble.Add(spirv.OpExtInstImport, append([]uint32{e.glsl}, spirv.String("GLSL.std.450")...)...)
	model := uint32(spirv.MemoryModelGLSL450)
	if e.k.Target.MemoryModel {
		model = spirv.MemoryModelVulkan
		e.Require(spirv.CapabilityVulkanMemoryModel)
		e.Require(spirv.CapabilityVulkanMemoryModelDeviceScope)
	}
	e.Preamble.Add(spirv.OpMemoryModel, spirv.AddressingPhysicalStorageBuffer64, model)

	entry := append([]uint32{spirv.ModelGLCompute, main}, spirv.String("main")...)
	for _, input := range e.inputs {
		if input != 0 {
			entry = append(entry, input)
		}
	}
	e.Preamble.Add(spirv.OpEntryPoint, entry...)
	size := e.k.Shape
	e.Preamble.Add(spirv.OpExecutionMode, main, spirv.ModeLocalSize, size[0], size[1], size[2])
	e.writeFloatControls(main)
}

// writeFloatControls asks for IEEE behaviour wherever the device offers it. Float denormals are the exception:
// OpenCL lets them be flushed, and keeping them is slow on some devices.
func (e *emitter) writeFloatControls(main spirv.ID) {
	t := e.k.Target
	single := t.Single
	single.RoundToNearest = single.RoundToNearest && !t.RoundsFloatsUnasked()
	single.KeepDenormals = single.KeepDenormals && (e.types[ir.F16] != 0 && t.Half.KeepDenormals || e.types[ir.F64] != 0 && t.Double.KeepDenormals)
	for i, controls := range [...]target.FloatControls{t.Half, single, t.Double} {
		float := ir.F16 + ir.Type(i)
		set := func(offered bool, c spirv.Capability, mode uint32) {
			if offered && e.types[float] != 0 {
				e.Require(c)
				e.Preamble.Add(spirv.OpExecutionMode, main, mode, uint32(float.Bits()))
			}
		}
		set(controls.KeepSpecials, spirv.CapabilitySignedZeroInfNanPreserve, spirv.ModeSignedZeroInfNanPreserve)
		set(controls.KeepDenormals, spirv.CapabilityDenormPreserve, spirv.ModeDenormPreserve)
		set(controls.RoundToNearest, spirv.CapabilityRoundingModeRTE, spirv.ModeRoundingModeRTE)
	}
}

func (e *emitter) region(code []*ir.Value) {
	for _, v := range code {
		switch {
		case e.block == 0:
			return
		case v.Op.IsTerminator():
			e.jump(v)
		case !e.uses.Live(v) || v.Op == ir.OpDevicePointer || v.Op == ir.OpElement:
		case v.Op.IsPure():
			e.ids[v.ID] = e.compute(v)
		case v.Op.IsConstruct():
			e.construct(v)
		default:
			e.effect(v)
		}
	}
}

// do appends an instruction with a result.
func (e *emitter) do(op spirv.Op, t spirv.ID, operands ...uint32) spirv.ID {
	id := e.NewID()
	e.code = append(append(e.code, uint32(len(operands)+3)<<16|uint32(op), t, id), operands...)
	return id
}

func (e *emitter) id(v *ir.Value) spirv.ID {
	if v.IsConst() && e.ids[v.ID] == 0 {
		e.ids[v.ID] = e.constant(v.Type, v.Imm)
	}
	return e.ids[v.ID]
}

func (e *emitter) appendIDs(ids []spirv.ID, values []*ir.Value) []spirv.ID {
	for _, v := range values {
		ids = append(ids, e.id(v))
	}
	return ids
}
