//go:build apps

package apps

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPyOpenCLArrayDemo(t *testing.T) {
	assert.Zero(t, number(t, runKernels(t, *python, *examples+"/demo_array.py")), "the norm of the error")
}

func TestPyOpenCLTests(t *testing.T) {
	t.Setenv("PYOPENCL_TEST", "0:0")
	for _, file := range strings.Fields("wrapper enqueue_copy arrays_in_structs array clmath clrandom algorithm") {
		t.Run(file, func(t *testing.T) {
			output, launches := run(t, *python, "-B", "-m", "pytest", "-q", "-rs", "--tb=short", "--disable-warnings", "-p", "no:cacheprovider",
				*examples+"/test_"+file+".py")
			t.Log(output)
			assert.Regexp(t, `[1-9]\d* passed`, output)
			assert.True(t, launches > 0 || file == "enqueue_copy", "no kernel ran")
		})
	}
}

//go:embed programs/hamax.py
var halfAmaxScript string

func TestCLBlastHalfAmax(t *testing.T) {
	assert.Equal(t, "matches\n", runKernels(t, *python, writeFile(t, "hamax.py", halfAmaxScript)))
}

//go:embed programs/opencv.py
var openCVScript string

// OpenCV falls back call by call, so each operation has a process of its own.
func TestOpenCV(t *testing.T) {
	t.Setenv("OPENCV_OPENCL_DEVICE", ":ALL:0")
	t.Setenv("OPENCV_OPENCL_RAISE_ERROR", "1")
	script := writeFile(t, "operations.py", openCVScript)
	names, _ := run(t, *python, script)
	require.NotEmpty(t, names)
	for name := range strings.FieldsSeq(names) {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, "matches\n", runKernels(t, *python, script, name))
		})
	}
}
