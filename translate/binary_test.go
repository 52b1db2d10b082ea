package translate_test

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate"
	"clinker/translate/target"
)

func testdata(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

// storedProgram is what testdata/format1.bin was made of.
func storedProgram(t testing.TB) *translate.Program {
	main, log, err := translate.Compile(target.Portable(), string(testdata(t, "format1.cl")), "-cl-std=CL3.0 -cl-single-precision-constant -DSCALE=3", nil)
	require.NoError(t, err, log)
	return linked(t, "", main, objects(t, "int elsewhere(int x) { return x ^ 0x55; }")[0])
}

func loaded(t *testing.T, data []byte) *translate.Program {
	t.Helper()
	program, err := translate.Load(target.Portable(), data)
	require.NoError(t, err)
	return program
}

func assertSameKernels(t *testing.T, want, got *translate.Program) {
	t.Helper()
	require.Len(t, got.Kernels(), len(want.Kernels()))
	for i, k := range want.Kernels() {
		other := got.Kernels()[i]
		assert.Equal(t, []any{k.Name, k.Attributes, k.Params, k.UniformGroups}, []any{other.Name, other.Attributes, other.Params, other.UniformGroups})
		_, wantText := firstShader(t, k, launchOf(k, 64))
		_, gotText := firstShader(t, other, launchOf(other, 64))
		assert.Equal(t, wantText, gotText)
	}
}

// Applications keep binaries: never make this file again.
func TestTheFirstFormatStillLoads(t *testing.T) {
	assertSameKernels(t, storedProgram(t), loaded(t, testdata(t, "format1.bin")))
}

func TestBinariesKeepEveryKindOfProgram(t *testing.T) {
	units := objects(t, "int f(); kernel void k(global int *p) { *p = f(); }", "int f() { return 7; }")
	library, whole := linked(t, "-create-library", units[1]), linked(t, "", units...)
	for _, program := range []*translate.Program{units[0], library, whole, built(t, "", ""), storedProgram(t)} {
		again := loaded(t, program.Binary())
		assert.Equal(t, program.Kind(), again.Kind())
		assert.Equal(t, program.Binary(), again.Binary())
		assertSameKernels(t, program, again)
	}
	assertSameKernels(t, whole, linked(t, "", loaded(t, units[0].Binary()), loaded(t, library.Binary())))
}

func TestABinaryHoldsOnlyWhatWasCompiled(t *testing.T) {
	data := string(built(t, "// secret\n#if 0\nsecret\n#endif\n"+oneLine, "-I /secret -DUNUSED=secret").Binary())
	assert.NotContains(t, data, "secret")
}

func sealed(content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(content), crc32.ChecksumIEEE(content))
}

func unsealed(data []byte) []byte { return slices.Clone(data[:len(data)-crc32.Size]) }

func TestDamagedBinariesAreRefused(t *testing.T) {
	data := built(t, oneLine, "").Binary()
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{data[:i], flipped} {
			_, err := translate.Load(target.Portable(), damaged)
			require.ErrorIs(t, err, translate.ErrBinary, i)
		}
	}
}

func TestForeignBinariesAreRefused(t *testing.T) {
	data := built(t, oneLine, "").Binary()
	weak, _, err := translate.Build(target.Minimal(), oneLine, "")
	require.NoError(t, err)
	later := unsealed(data)
	later[len("Clinker\x00")]++
	for want, foreign := range map[string][]byte{
		"not Clinker's": []byte("\x7fELF and so on"), "format 2": sealed(later), "without cl_khr_fp64": weak.Binary(),
		"section of kind 9": sealed(append(unsealed(data), 9, 0)),
	} {
		_, err := translate.Load(target.Portable(), foreign)
		assert.ErrorIs(t, err, translate.ErrBinary)
		assert.ErrorContains(t, err, want)
	}
	_, err = translate.Load(target.Minimal(), data)
	assert.ErrorContains(t, err, "built for a device with cl_khr_")
}

func TestOptionalSectionsArePassedOver(t *testing.T) {
	program := built(t, oneLine, "")
	assertSameKernels(t, program, loaded(t, sealed(append(unsealed(program.Binary()), 64, 2, 'h', 'i'))))
}
