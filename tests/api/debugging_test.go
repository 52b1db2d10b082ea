package api

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

func TestCheckListsLeaksWithWhatHoldsThem(t *testing.T) {
	harness.Validate(t)
	assert.Empty(t, harness.Host(t, "leaks", "leak"))
	t.Setenv("CLINKER_CHECK", "1")
	assert.Empty(t, harness.Host(t, "leaks"))
	assert.Equal(t, `clinker: the program did not release 5 objects
     1 x buffer of 4096 bytes: released, but held by 1 sub-buffer
     1 x context: released, but held by 1 buffer, 1 program, 1 queue
     3 x event of clEnqueueFillBuffer: held by 1 reference
     1 x kernel k: held by 1 reference
     1 x program with kernel k: released, but held by 1 kernel
     1 x queue: released, but held by 3 events
     1 x sub-buffer of 16 bytes: held by 2 references
`, harness.Host(t, "leaks", "leak"))
}

func TestTraceHasBuildsTransfersAndKernels(t *testing.T) {
	harness.Validate(t)
	path := filepath.Join(t.TempDir(), "trace.json")
	t.Setenv("CLINKER_TRACE", path)
	assert.Empty(t, harness.Host(t, "leaks"))

	type span struct {
		Name, Ph string
		Ts, Dur  float64
		Tid      int
		Args     map[string]any
	}
	var all []span
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &all))
	spans, tracks := map[string]span{}, map[int]any{}
	for _, s := range all {
		if spans[s.Name] = s; s.Name == "thread_name" {
			tracks[s.Tid] = s.Args["name"]
		}
	}
	var moments []float64
	for _, name := range []string{"clBuildProgram", "compile k", "k", "read", "clReleaseKernel"} {
		require.Equal(t, "X", spans[name].Ph, name)
		moments = append(moments, spans[name].Ts, spans[name].Ts+spans[name].Dur-0.01)
	}
	for i := 2; i < len(moments); i += 2 {
		assert.GreaterOrEqual(t, moments[i], moments[i-1], "span %d starts after the one before", i/2)
	}
	assert.Contains(t, tracks[spans["k"].Tid], "queue 2 on ")
	assert.EqualValues(t, 4, spans["read"].Args["bytes"])

	t.Setenv("CLINKER_TRACE", filepath.Join(path, "below a file"))
	assert.Contains(t, harness.Host(t, "leaks"), "clinker: no trace: open ")
}
