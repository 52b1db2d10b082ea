package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/target"
)

func first(t *testing.T, list string) *PhysicalDevice {
	mask, err := ParseMask(list)
	require.NoError(t, err)
	devices, err := PhysicalDevices(mask)
	require.NoError(t, err)
	require.NotEmpty(t, devices)
	require.Empty(t, devices[0].Unusable)
	return devices[0]
}

func TestMaskHidesOnlyWhatItNames(t *testing.T) {
	want := first(t, "").Target
	want.Int8, want.Float64, want.MemoryModel = false, false, false
	masked := first(t, "int8, float64,memorymodel,import,unified")
	assert.Equal(t, want, masked.Target)
	assert.Zero(t, masked.ImportAlignment)
	assert.False(t, masked.Unified)
	_, err := masked.Open()
	assert.NoError(t, err)
}

func TestUnknownMaskListsTheChoices(t *testing.T) {
	_, err := ParseMask("int8,int7")
	assert.ErrorContains(t, err, `cannot mask "int7": the choices are driver, float16`)
}

func TestDriverVersion(t *testing.T) {
	assert.Equal(t, target.Version{Major: 22, Minor: 3}, driverVersion(target.Lavapipe, 1, "Mesa 22.3.6 (LLVM 15.0.6)"))
	assert.Equal(t, target.Version{Major: 580, Minor: 178}, driverVersion(target.NVIDIA, 580<<22|178<<14|4<<6, "580.178.04"))
	assert.Equal(t, target.Version{Major: 5, Minor: 1}, driverVersion(target.SwiftShader, 5<<22|1<<12, ""))
}
