//go:build apps

// Package apps runs Debian's unmodified applications on the driver. `make test-apps` installs them.
package apps

import (
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var (
	timeout  = flag.Duration("app-timeout", 30*time.Minute, "the limit for one run of an application")
	python   = flag.String("python", "/usr/bin/python3", "the Python that has Debian's modules")
	examples = flag.String("pyopencl-examples", "/usr/share/doc/python-pyopencl-doc/examples", "PyOpenCL's examples and tests")
)

// run runs a program that must succeed, in an empty folder that is its home too. It returns the
// program's standard output, and how many kernels it launched.
func run(t *testing.T, words ...string) (output string, launches uint64) {
	t.Helper()
	output, launches, err := try(t, words...)
	require.NoError(t, err)
	return output, launches
}

// try is run for a program that may fail.
func try(t *testing.T, words ...string) (output string, launches uint64, failure error) {
	t.Helper()
	harness.Validate(t)
	home := t.TempDir()
	counter := filepath.Join(home, "launches")
	require.NoError(t, os.WriteFile(counter, make([]byte, 8), 0o600))

	ctx, cancel := context.WithTimeout(t.Context(), *timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Stdout, command.Stderr = home, &stdout, &stderr
	command.Env = append(os.Environ(), "HOME="+home, "OPENCL_LAYERS="+harness.Built("apps/count-launches.so"), "LAUNCH_COUNT_FILE="+counter)
	if err := command.Run(); err != nil {
		failure = fmt.Errorf("%s: %w\n%s\n%s", command, err, tail(stdout.Bytes()), tail(stderr.Bytes()))
	}
	count, err := os.ReadFile(counter)
	require.NoError(t, err)
	return stdout.String(), binary.NativeEndian.Uint64(count), failure
}

func tail(output []byte) []byte { return output[max(0, len(output)-6000):] }

// runKernels is run for a program that must launch kernels.
func runKernels(t *testing.T, words ...string) string {
	t.Helper()
	output, launches := run(t, words...)
	require.Positive(t, launches, "%s launched no kernel:\n%s", words[0], tail([]byte(output)))
	return output
}

// writeFile writes a temporary file, and returns its path.
func writeFile(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
	return path
}
