package api

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestHostThat(t *testing.T) {
	habits := strings.Fields(harness.Host(t, "guest"))
	require.NotEmpty(t, habits)
	for _, habit := range habits {
		t.Run(habit, func(t *testing.T) {
			harness.Validate(t)
			assert.Regexp(t, `(?m)^fine\n\z`, harness.Host(t, "guest", habit))
		})
	}
}

func TestHostThatIdles(t *testing.T) {
	harness.Validate(t)
	assert.Regexp(t, `(?m)^fine\n\z`, harness.Host(t, "idles"))
}

func TestHostThatUnloadsTheLoader(t *testing.T) {
	harness.Validate(t)
	assert.Equal(t, "fine\n", harness.Host(t, "unloads", harness.Built("hosts/plugin")))
}

// onAnyDevice leaves a test out of the runs on weaker devices, which have nothing to add to it.
func onAnyDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("the device makes no difference")
	}
}

func TestHostInAnotherLanguage(t *testing.T) {
	onAnyDevice(t)
	for program, source := range map[string]string{"python3": "guest.py", "java": "Guest.java"} {
		t.Run(program, func(t *testing.T) {
			harness.Validate(t)
			assert.Regexp(t, `(?m)^fine\n\z`, harness.Command(t, program, "../hosts/"+source, harness.Built("hosts/plugin")))
		})
	}
}

// A Go host needs SIGURG to stop a goroutine that makes no call, and SIGSEGV for its own panics.
func TestHostInGo(t *testing.T) {
	s := harness.Open(t)
	s.Run(s.Kernel(addSource), cl.Global(1), []int32{0}, int32(1))
	var started, stop atomic.Bool
	defer stop.Store(true)
	go func() {
		for started.Store(true); !stop.Load(); {
		}
	}()
	for !started.Load() {
		runtime.Gosched()
	}
	runtime.GC()
	assert.Panics(t, func() { *(*int)(nil) = 1 })
}

func TestBesidePoCL(t *testing.T) {
	onAnyDevice(t)
	harness.Validate(t)
	vendors := t.TempDir()
	for name, library := range map[string]string{"clinker.icd": harness.Built("libclinker.so"), "pocl.icd": "libpocl.so.2"} {
		require.NoError(t, os.WriteFile(filepath.Join(vendors, name), []byte(library+"\n"), 0o600))
	}
	t.Setenv("OCL_ICD_VENDORS", vendors)
	assert.ElementsMatch(t, []string{"Clinker", "Portable Computing Language", ""}, strings.Split(harness.Host(t, "beside-pocl"), "\n"))
}

func TestWithoutAUsableDeviceThereIsNoneAndNoNoise(t *testing.T) {
	onAnyDevice(t)
	for shortfall, reason := range map[string]string{
		"loader":                     "cannot open the Vulkan loader",
		"driver":                     "no Vulkan driver is installed",
		"version":                    "it has only Vulkan 1.0",
		"features":                   "it lacks buffer device addresses",
		"vkCreateInstance":           "cannot start Vulkan",
		"vkEnumeratePhysicalDevices": "cannot list the Vulkan devices",

		"vkEnumerateDeviceExtensionProperties": "out of host memory",
	} {
		t.Run(shortfall, func(t *testing.T) {
			t.Setenv("VK_INSTANCE_LAYERS", "")
			assert.Empty(t, harness.Host(t, "no-device", shortfall))
			t.Setenv("CLINKER_LOG", "1")
			assert.Contains(t, harness.Host(t, "no-device", shortfall), reason)
		})
	}
}
