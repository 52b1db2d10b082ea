//go:build apps

package apps

import (
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func childrenCPU(t *testing.T) time.Duration {
	var usage syscall.Rusage
	require.NoError(t, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// From empty caches, an application reaches its result at least three times sooner than on PoCL.
func TestColdStart(t *testing.T) {
	t.Setenv("VK_INSTANCE_LAYERS", "")
	for name, prepare := range map[string]func(*testing.T) func(){
		"hashcat": func(t *testing.T) func() { return cracker(t, "0") },
		"darktable": func(t *testing.T) func() {
			return developer(t, writeFile(t, "waves.dng", rawFile()), filepath.Join(t.TempDir(), "opencl.png"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			measure := func(what string) time.Duration {
				work := prepare(t)
				start, cpu := time.Now(), childrenCPU(t)
				work()
				wall := time.Since(start)
				t.Logf("%s: %.1f s, and %.1f s of CPU", what, wall.Seconds(), (childrenCPU(t) - cpu).Seconds())
				return wall
			}
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			ours := measure("cold")
			measure("warm")
			t.Setenv("OCL_ICD_VENDORS", "pocl.icd")
			t.Setenv("OCL_ICD_FILENAMES", "")
			t.Setenv("POCL_EXTRA_BUILD_FLAGS", "-I/usr/share/darktable/kernels") // PoCL 3.1 misreads darktable's quoted -I
			assert.Less(t, 3*ours, measure("cold on PoCL"))
			measure("warm on PoCL")
		})
	}
}
