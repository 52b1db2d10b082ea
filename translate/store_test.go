package translate_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate"
	"clinker/translate/target"
)

type mapStore struct {
	entries map[[32]byte][]byte
	puts    int
}

func (s *mapStore) Get(key [32]byte) []byte       { return s.entries[key] }
func (s *mapStore) Put(key [32]byte, data []byte) { s.entries[key], s.puts = data, s.puts+1 }

// storedRun is all that a shader depends on.
type storedRun struct {
	device                         target.Target
	build, header, options, kernel string
	items                          uint64
	viaBinary                      bool
}

const storedSource = `#include "value.h"
	constant int a[] = {VALUE, 2}, b[] = {3, 4};
	constant int *constant tables[] = {a, b};
	kernel void k(global float *p) { p[get_global_id(0)] /= tables[(int)p[0]][(int)p[1]]; printf("%v2d", (int2)(1, 2)); }
	kernel void light(global float *p) { p[get_global_id(0)] *= VALUE; }`

func (r storedRun) shaders(t *testing.T, folder string, store *mapStore) (shaders []*translate.Shader) {
	require.NoError(t, os.WriteFile(filepath.Join(folder, "value.h"), []byte(r.header), 0o600))
	program, log, err := translate.Build(&r.device, storedSource, r.options+" -I "+folder)
	require.NoError(t, err, log)
	if r.viaBinary {
		program, err = translate.Load(&r.device, program.Binary())
		require.NoError(t, err)
	}
	if store != nil {
		program.UseStore(store, r.build)
	}
	k := program.Kernel(r.kernel)
	launch := launchOf(k, r.items)
	launch.Local = [3]uint32{}
	var plan translate.Plan
	k.Plan(launch, &plan)
	for i := range plan.Parts {
		shader, err := k.Specialize(&plan.Parts[i])
		require.NoError(t, err)
		shaders = append(shaders, shader)
	}
	return shaders
}

func TestStoredShadersAreThoseThatWouldBeCompiled(t *testing.T) {
	translate.StoreEverything(t)
	folder, warm := t.TempDir(), &mapStore{entries: map[[32]byte][]byte{}}
	base := storedRun{device: *target.Portable(), build: "1", header: "#define VALUE 1", kernel: "k", items: 64}
	base.shaders(t, folder, warm)

	for name, c := range map[string]struct {
		compiles bool
		change   func(*storedRun)
	}{
		"nothing":           {false, func(*storedRun) {}},
		"a comment":         {false, func(r *storedRun) { r.header += "\n// note" }},
		"through a binary":  {false, func(r *storedRun) { r.viaBinary = true }},
		"an included file":  {true, func(r *storedRun) { r.header = "#define VALUE 7" }},
		"a macro's option":  {true, func(r *storedRun) { r.header, r.options = "", "-DVALUE=8" }},
		"a language option": {true, func(r *storedRun) { r.options = "-cl-fast-relaxed-math" }},
		"the device":        {true, func(r *storedRun) { r.device.Int64 = false }},
		"its driver":        {true, func(r *storedRun) { r.device.DriverVersion.Minor++ }},
		"our build":         {true, func(r *storedRun) { r.build = "2" }},
		"the launch":        {true, func(r *storedRun) { r.items = 1 << 33 }},
		"the kernel":        {true, func(r *storedRun) { r.kernel, r.items = "light", 1<<26+1 }},
	} {
		run, store := base, &mapStore{entries: maps.Clone(warm.entries)}
		c.change(&run)
		run.shaders(t, folder, store)
		assert.Equal(t, c.compiles, store.puts > 0, name)

		store.puts = 0
		want, got := run.shaders(t, folder, nil), run.shaders(t, folder, store)
		assert.Zero(t, store.puts, name)
		require.Len(t, got, len(want), name)
		for i := range want {
			assert.EqualExportedValues(t, want[i], got[i], name)
			assert.Equal(t, want[i].DataAt(4096), got[i].DataAt(4096), name)
		}
	}
}

// A field that is not exported is lost in the store, unless storedShader carries it.
func TestStoreLosesNoFieldOfAShader(t *testing.T) {
	var hidden []string
	var walk func(reflect.Type)
	walk = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			walk(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				if field.IsExported() {
					walk(field.Type)
				} else {
					hidden = append(hidden, of.Name()+"."+field.Name)
				}
			}
		}
	}
	walk(reflect.TypeFor[translate.StoredShader]())
	carried, notNeeded := []string{"Shader.data", "Shader.printed", "Shader.kernel"}, []string{"Shader.bounds", "Data.offsets"}
	assert.ElementsMatch(t, append(carried, notNeeded...), hidden)
}
