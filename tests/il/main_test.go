// Package il tests programs that are made from SPIR-V.
package il

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/spirv"
	"clinker/spirv/tools"
	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// module is the parts of a module's text that a test adds to the frame. Instructions need no line of their own.
type module struct{ decorations, globals, functions, body string }

// The frame's kernel k has loaded %a and %b from the first two words of %out, also as the floats %x and %y.
// The body must define %r, which is stored in the first.
const frame = `
OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability Int64 OpCapability Int8 OpCapability Int16
%%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %%k "k"
%s
%%void = OpTypeVoid %%bool = OpTypeBool %%float = OpTypeFloat 32
%%char = OpTypeInt 8 0 %%short = OpTypeInt 16 0 %%int = OpTypeInt 32 0 %%long = OpTypeInt 64 0
%%char4 = OpTypeVector %%char 4 %%int2 = OpTypeVector %%int 2 %%long3 = OpTypeVector %%long 3 %%pair = OpTypeStruct %%int %%int
%%global = OpTypePointer CrossWorkgroup %%int %%private = OpTypePointer Function %%int %%constant = OpTypePointer UniformConstant %%int
%%c0 = OpConstant %%int 0 %%c1 = OpConstant %%int 1 %%c2 = OpConstant %%int 2 %%c3 = OpConstant %%int 3
%%kernel = OpTypeFunction %%void %%global %%unary = OpTypeFunction %%int %%int
%s
%s
%%k = OpFunction %%void None %%kernel
%%out = OpFunctionParameter %%global
%%entry = OpLabel
%%second = OpPtrAccessChain %%global %%out %%c1
%%a = OpLoad %%int %%out %%b = OpLoad %%int %%second %%x = OpBitcast %%float %%a %%y = OpBitcast %%float %%b
%s
OpStore %%out %%r
OpReturn
OpFunctionEnd`

func (m module) text() string {
	return fmt.Sprintf(frame, m.decorations, m.globals, m.functions, m.body)
}

func assemble(t testing.TB, text string) []byte {
	t.Helper()
	words, err := tools.Assemble(text)
	require.NoError(t, err, text)
	return spirv.Bytes(words)
}

func create(s *harness.Session, text string) cl.Program {
	s.T.Helper()
	return harness.Own(s.NewILProgram(assemble(s.T, text)))(s)
}

func build(s *harness.Session, m module) cl.Program {
	s.T.Helper()
	program := create(s, m.text())
	s.OK(program.Build(""))
	return program
}

func run(s *harness.Session, program cl.Program, a, b uint32) uint32 {
	s.T.Helper()
	words, kernel := []uint32{a, b}, harness.Must(program.NewKernel("k"))(s)
	s.Run(kernel, cl.Global(1), words)
	s.OK(cl.Release(kernel))
	return words[0]
}

// library is a module without the kernel.
func library(m module) string {
	text, _, _ := strings.Cut(m.text(), "%k = OpFunction")
	return strings.Replace(text, `OpEntryPoint Kernel %k "k"`, "", 1)
}
