package translate_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/spirv/tools"
	"clinker/translate"
	"clinker/translate/ir"
	"clinker/translate/target"
)

const compilerFault = "internal compiler error"

// compilesSoundly checks that each kernel gives a valid module, or an error that is the program's fault.
func compilesSoundly(t *testing.T, program *translate.Program) {
	for _, k := range program.Kernels() {
		var plan translate.Plan
		k.Plan(launchOf(k, 64), &plan)
		var broken error
		shader, err := k.SpecializeObserved(&plan.Parts[0], func(_ string, f *ir.Func) {
			if broken == nil {
				broken = ir.Verify(f)
			}
		})
		require.NoError(t, broken)
		if err != nil {
			require.NotContains(t, err.Error(), compilerFault)
		} else {
			require.NoError(t, tools.Validate(shader.Code))
		}
	}
}

func FuzzBuild(f *testing.F) {
	for _, source := range []string{oneLine, manyKernels(1), "#define SCALE 2\nint elsewhere(int x) { return x; }\n" + string(testdata(f, "format1.cl"))} {
		f.Add(source, false)
		f.Add(source, true)
	}
	f.Fuzz(func(t *testing.T, source string, weak bool) {
		device := target.Portable()
		if weak {
			device = target.Minimal()
		}
		program, log, err := translate.Build(device, strings.ReplaceAll(source, "include", ""), "")
		require.NotContains(t, log, compilerFault)
		if err != nil {
			require.Contains(t, log, "error: ")
			return
		}
		_, err = translate.Load(device, program.Binary())
		require.NoError(t, err)
		compilesSoundly(t, program)
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(unsealed(testdata(f, "format1.bin")))
	f.Add(unsealed(built(f, oneLine, "").Binary()))
	f.Fuzz(func(t *testing.T, content []byte) {
		program, err := translate.Load(target.Portable(), sealed(content))
		if err != nil {
			require.ErrorIs(t, err, translate.ErrBinary)
			require.NotContains(t, err.Error(), compilerFault)
			return
		}
		compilesSoundly(t, program)
	})
}
