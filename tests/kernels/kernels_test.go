package kernels

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

//go:embed testdata
var testdata embed.FS

func TestMain(m *testing.M) { harness.Main(m) }

func TestKernels(t *testing.T) {
	s := harness.Open(t)
	names, err := fs.Glob(testdata, "testdata/*/*.cl")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		t.Run(path.Base(path.Dir(name))+"/"+strings.TrimSuffix(path.Base(name), ".cl"), func(t *testing.T) {
			source, err := testdata.ReadFile(name)
			require.NoError(t, err)
			runFile(s.For(t), string(source))
		})
	}
}

func runFile(s *harness.Session, source string) {
	f := harness.Must(parseFile(source))(s)
	for _, extension := range f.extensions {
		s.Need(extension)
	}
	if f.failsToBuild {
		assert.Contains(s.T, s.BuildError(source, f.buildOptions), "error")
		return
	}
	program := s.Build(source, f.buildOptions)
	for _, test := range f.tests {
		runTest(s, program, test)
	}
}

func runTest(s *harness.Session, program cl.Program, test test) {
	kernel := s.KernelOf(program, test.kernel)
	args := make([]any, harness.Info[uint32](s, kernel, cl.KERNEL_NUM_ARGS))
	for _, out := range test.out {
		args[out.index] = bytes.Repeat([]byte{0xcd}, out.size()) // so that a missing store of zero shows
	}
	for _, in := range test.in {
		switch {
		case in.values == nil:
			args[in.index] = cl.Local(in.size())
		case in.buffer:
			args[in.index] = in.encode()
		default:
			args[in.index] = cl.Raw(in.encode())
		}
	}
	require.NotContains(s.T, args, nil, "test %q leaves an argument out", test.name)
	s.Run(kernel, test.shape, args...)
	for _, out := range test.out {
		if wrong := out.mismatches(args[out.index].([]byte)); wrong != nil {
			s.T.Errorf("test %q, argument %d, %d wrong:\n%s", test.name, out.index, len(wrong), strings.Join(wrong[:min(len(wrong), 10)], "\n"))
		}
	}
}

func TestComparison(t *testing.T) {
	for _, c := range []struct {
		want, got string
		accepted  bool
	}{
		{"0 buffer int3[2] repeat 1 -2", "0 buffer int4[2] 1 -2 1 99 -2 1 -2 99", true},
		{"0 buffer char[1] -1", "0 buffer uchar[1] 255", true},
		{"0 buffer ulong[1] 0xffffffffffffffff", "0 buffer ulong[1] 0xfffffffffffffffe", false},
		{"0 buffer int[1] 5 tolerance 1", "0 buffer int[1] 6", true},
		{"0 buffer int[1] 5 tolerance 1", "0 buffer int[1] 7", false},
		{"0 buffer float[1] nan", "0 buffer uint[1] 0xffc00001", true},
		{"0 buffer float[1] nan", "0 buffer float[1] inf", false},
		{"0 buffer float[1] 1 tolerance 9", "0 buffer float[1] nan", false},
		{"0 buffer float[1] 0", "0 buffer float[1] -0.0", false},
		{"0 buffer float[1] 1 tolerance 2 ulp", "0 buffer uint[1] 0x3f800002", true},
		{"0 buffer float[1] 1 tolerance 2 ulp", "0 buffer uint[1] 0x3f800003", false},
	} {
		want, err := parseArgument(c.want)
		require.NoError(t, err)
		got, err := parseArgument(c.got)
		require.NoError(t, err)
		assert.Equal(t, c.accepted, want.mismatches(got.encode()) == nil, "%s against %s", c.got, c.want)
	}
}
