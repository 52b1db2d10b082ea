package tools

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var emptyShader = []uint32{
	0x07230203, 0x00010300, 0, 5, 0,
	2<<16 | 17, 1, // OpCapability Shader
	3<<16 | 14, 0, 1, // OpMemoryModel Logical GLSL450
	4<<16 | 15, 5, 1, 'f', // OpEntryPoint GLCompute
	6<<16 | 16, 1, 17, 1, 1, 1, // OpExecutionMode LocalSize
	2<<16 | 19, 2, // OpTypeVoid
	3<<16 | 33, 3, 2, // OpTypeFunction
	5<<16 | 54, 2, 1, 0, 3, // OpFunction
	2<<16 | 248, 4, 1<<16 | 253, 1<<16 | 56, // OpLabel, OpReturn, OpFunctionEnd
}

func TestValidateAppliesVulkansRules(t *testing.T) {
	require.NoError(t, Validate(emptyShader))
	withoutLocalSize := slices.Delete(slices.Clone(emptyShader), 14, 20)
	assert.ErrorContains(t, Validate(withoutLocalSize), "LocalSize")
	assert.Error(t, Validate(nil))
}

func TestDisassemble(t *testing.T) {
	text, err := Disassemble(emptyShader)
	require.NoError(t, err)
	assert.Contains(t, text, `OpEntryPoint GLCompute %1 "f"`)
	_, err = Disassemble(emptyShader[1:])
	assert.ErrorContains(t, err, "magic number")
}
