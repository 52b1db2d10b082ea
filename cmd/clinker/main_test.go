package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asCommand makes the test program act as the command.
const asCommand = "CLINKER_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		os.Exit(0)
	}
	m.Run()
}

type outcome struct {
	status         int
	stdout, stderr string
}

const twoKernels = "#include \"value.h\"\nkernel void a(global int *p) { *p = VALUE; }\n" +
	"kernel void b(local int *l, global float4 *p, int2 n, read_only image2d_t i, sampler_t s) { *l = 1; *p = read_imagef(i, s, n); }\n"

// install makes a folder with the command and some sources, and returns a way to run the command there.
func install(t *testing.T) func(args ...string) outcome {
	self, err := os.Executable()
	require.NoError(t, err)
	program, err := os.ReadFile(self)
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	t.Setenv(asCommand, "1")
	require.NoError(t, os.Mkdir("my src", 0o700))
	for name, text := range map[string]string{
		"clinker": string(program), "my src/two.cl": twoKernels, "my src/value.h": "#ifndef VALUE\n#define VALUE 41\n#endif",
		"empty.cl": "kernel void k() {}", "bad.cl": "kernel void k() {\n\tx = 1;\n}",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o700))
	}
	return func(args ...string) outcome {
		var stdout, stderr strings.Builder
		cmd := exec.Command("./clinker", args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(twoKernels), &stdout, &stderr
		if err := cmd.Run(); cmd.ProcessState == nil {
			require.NoError(t, err)
		}
		return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	}
}

func TestCompile(t *testing.T) {
	clinker := install(t)
	assert.Equal(t, outcome{}, clinker("compile", "my src/two.cl"))
	assert.Equal(t, outcome{}, clinker("compile", "empty.cl", "-d", "0"))

	text := clinker("compile", "-", "-S", "-I", "my src", "-DVALUE='a' + 1000", "--local-size", "4,2").stdout
	for _, want := range []string{"; kernel a", "; kernel b", "LocalSize 4 2 1", "1097"} {
		assert.Contains(t, text, want)
	}
	assert.Contains(t, clinker("compile", "my src/two.cl", "--print-ir").stdout, "; after inline")

	assert.Equal(t, outcome{}, clinker("compile", "my src/two.cl", "-k", "a", "-o", "a.spv"))
	module, err := os.ReadFile("a.spv")
	require.NoError(t, err)
	assert.Equal(t, []byte{3, 2, 0x23, 7}, module[:4])
}

func TestCompileErrorsLoseNothing(t *testing.T) {
	clinker := install(t)
	require.NoError(t, os.WriteFile("kept", []byte("kept"), 0o600))
	assert.Equal(t, outcome{1, "", "bad.cl:2:2: error: use of undeclared identifier 'x'\n\tx = 1;\n\t^\n"}, clinker("compile", "bad.cl", "-o", "kept"))
	for want, args := range map[string][]string{
		"choose with --kernel among: a, b": {"my src/two.cl"},
		`no kernel "c"`:                    {"my src/two.cl", "-k", "c"},
		"no such file":                     {"missing.cl"},
		"would overwrite the source":       {"./kept"},
		"unknown compiler option '-x'":     {"bad.cl", "--options", "-x"},
		"there is no device 99":            {"bad.cl", "-d", "99"},
		"the local size must lie within":   {"my src/two.cl", "-S", "--local-size", "64,64"},
	} {
		got := clinker(append([]string{"compile", "-o", "kept"}, args...)...)
		assert.Equal(t, 1, got.status, want)
		assert.Contains(t, got.stderr, want)
	}
	kept, err := os.ReadFile("kept")
	require.NoError(t, err)
	assert.Equal(t, "kept", string(kept))
}

func TestDevices(t *testing.T) {
	clinker := install(t)
	t.Setenv("CLINKER_MASK", "pi4")
	got := clinker("devices")
	assert.Zero(t, got.status, got.stderr)
	assert.Regexp(t, `(?s)^0: .*16 KiB of local memory.*floating point +float\n`, got.stdout)
	assert.EqualValues(t, 16<<10, decode[deviceList](t, clinker("devices", "--json")).Devices[0].LocalMemoryBytes)

	t.Setenv("VK_DRIVER_FILES", os.DevNull)
	got = clinker("devices")
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "Vulkan")
}

func TestRun(t *testing.T) {
	clinker := install(t)
	assert.Contains(t, clinker("run", "true").stderr, "the driver must lie beside this program")

	folder, err := filepath.EvalSymlinks(os.Getenv("PWD"))
	require.NoError(t, err)
	driver := filepath.Join(folder, driverFile)
	require.NoError(t, os.WriteFile(driver, nil, 0o600))
	require.NoError(t, os.WriteFile(coreFile, nil, 0o600))
	t.Setenv("OCL_ICD_FILENAMES", "another.so")
	const script = `echo "$OCL_ICD_VENDORS $OCL_ICD_FILENAMES $1"; exit 7`
	want := outcome{7, driver + " " + driver + " --help\n", ""}
	assert.Equal(t, want, clinker("run", "--", "sh", "-c", script, "sh", "--help"))
	assert.Equal(t, want, clinker("run", "sh", "-c", script, "sh", "--help"))
	assert.Equal(t, 127, clinker("run", "--", "no-such-program").status)
	assert.Equal(t, 1, clinker("run").status)
}
