package main

import (
	"math"
	"slices"

	"clinker/spirv"
	"clinker/tests/cl"
)

// oneLineModule is oneLineSource as a SPIR-V module.
func oneLineModule(nonce float32) []byte {
	var m spirv.Module
	for _, c := range []spirv.Capability{spirv.CapabilityAddresses, spirv.CapabilityKernel, spirv.CapabilityInt64} {
		m.Require(c)
	}
	void, float, size := m.Type(spirv.OpTypeVoid), m.Type(spirv.OpTypeFloat, 32), m.Type(spirv.OpTypeInt, 64, 0)
	sizes, pointer := m.Type(spirv.OpTypeVector, size, 3), m.Type(spirv.OpTypePointer, spirv.StorageCrossWorkgroup, float)
	add := func(s *spirv.Section, op spirv.Op, t spirv.ID, operands ...uint32) spirv.ID {
		id := m.NewID()
		s.Add(op, append([]uint32{t, id}, operands...)...)
		return id
	}
	ids := add(&m.Globals, spirv.OpVariable, m.Type(spirv.OpTypePointer, spirv.StorageInput, sizes), spirv.StorageInput)
	m.Decorate(ids, spirv.DecorationBuiltIn, spirv.BuiltInGlobalInvocationID)

	code := &m.Functions
	kernel := add(code, spirv.OpFunction, void, 0, m.Type(spirv.OpTypeFunction, void, pointer, pointer))
	out, in := add(code, spirv.OpFunctionParameter, pointer), add(code, spirv.OpFunctionParameter, pointer)
	code.Add(spirv.OpLabel, m.NewID())
	i := add(code, spirv.OpCompositeExtract, size, add(code, spirv.OpLoad, sizes, ids), 0)
	x := add(code, spirv.OpLoad, float, add(code, spirv.OpInBoundsPtrAccessChain, pointer, in, i))
	sum := add(code, spirv.OpFAdd, float, x, m.Constant(spirv.OpConstant, float, math.Float32bits(nonce)))
	code.Add(spirv.OpStore, add(code, spirv.OpInBoundsPtrAccessChain, pointer, out, i), sum)
	code.Add(spirv.OpReturn)
	code.Add(spirv.OpFunctionEnd)

	m.Preamble.Add(spirv.OpMemoryModel, spirv.AddressingPhysical64, spirv.MemoryModelOpenCL)
	m.Preamble.Add(spirv.OpEntryPoint, slices.Concat([]uint32{spirv.ModelKernel, kernel}, spirv.String("k"), []uint32{ids})...)
	return spirv.Bytes(m.Words())
}

func moduleToFirstResult(w *worker) float64 {
	if versions, _ := cl.Info[string](w.device, cl.DEVICE_IL_VERSION); versions == "" {
		return 0
	}
	values := generate(gemmTile*gemmTile, fraction)
	in, out := upload(w, values), upload(w, values)
	return cold("", func(_ string, nonce float32) func() {
		module := oneLineModule(nonce)
		program := own(w, must(cl.Create[cl.Program]("clCreateProgramWithIL", w.context, module, len(module))))
		check(program.Build(""))
		kernel := own(w, must(program.NewKernel("k")))
		check(kernel.SetArgs(out, in))
		check(w.queue.Do(cl.Launch(kernel, cl.Global(len(values)))))
		got := download[float32](w, out)
		return func() { verify(got, 0, func(i int) float32 { return values[i] + nonce }) }
	})
}
