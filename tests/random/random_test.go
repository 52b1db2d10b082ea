package random

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

var (
	first  = flag.Uint64("first", 0, "the first seed")
	seeds  = flag.Uint64("seeds", 0, "how many kernels to try (default 24, or 6 with -short)")
	reduce = flag.Bool("reduce", false, "make each kernel that fails as small as possible")
)

//go:embed testdata/host.h
var hostPrelude string

// launches is 2, so that the second sums what the first stored.
const launches = 2

func TestMain(m *testing.M) { harness.Main(m) }

func TestKernelsAgreeWithTheHostCompiler(t *testing.T) {
	count := *seeds
	if count == 0 {
		if count = 24; testing.Short() {
			count = 6
		}
	}
	session := harness.Open(t)
	for seed := *first; seed < *first+count; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			trial := newTrial(session.For(t), seed)
			want, err := trial.onHost()
			require.NoError(t, err, "the generator is at fault:\n%s", trial.C())
			got, err := trial.onDevice()
			if *reduce && (err != nil || !slices.Equal(want, got)) {
				trial.reduce(err)
				want, _ = trial.onHost()
				got, err = trial.onDevice()
			}
			require.NoError(t, err, trial.OpenCL())
			assert.Equal(t, want, got, trial.OpenCL())
		})
	}
}

func TestASeedAlwaysGivesTheSameKernel(t *testing.T) {
	assert.Equal(t, Generate(7).OpenCL(), Generate(7).OpenCL())
	assert.NotEqual(t, Generate(7).OpenCL(), Generate(8).OpenCL())
}

func TestReductionKeepsOnlyWhatFails(t *testing.T) {
	program := Generate(1)
	before := len(program.OpenCL())
	hasLoop := func() bool { return strings.Contains(program.OpenCL(), "for (") }
	require.True(t, hasLoop())
	program.Reduce(hasLoop)
	assert.Equal(t, 1, strings.Count(program.OpenCL(), "for ("))
	assert.Less(t, len(program.OpenCL()), before/4)
}

// trial is a program with its input.
type trial struct {
	*Program
	session      *harness.Session
	scratch      string
	sums, memory []byte
	// generic makes the pointers generic on the device.
	generic bool
}

func newTrial(s *harness.Session, seed uint64) *trial {
	input := make([]byte, Items*(4+MemoryBytes))
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range input {
		input[i] = []byte{0, 0xff, byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32())}[random.IntN(5)]
	}
	return &trial{Generate(seed), s, s.T.TempDir(), input[:4*Items], input[4*Items:], seed%3 == 2}
}

// onHost traps on the undefined behaviour that the host's compiler can detect.
func (t *trial) onHost() ([]uint32, error) {
	program := filepath.Join(t.scratch, "host")
	compile := exec.Command("cc", "-xc", "-", "-o", program, "-w", "-pipe", "-fsigned-char",
		"-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,bounds", "-fsanitize-undefined-trap-on-error",
		fmt.Sprint("-DITEMS=", Items), fmt.Sprint("-DGROUP_SIZE=", GroupSize),
		fmt.Sprint("-DMEMORY_BYTES=", MemoryBytes), fmt.Sprint("-DLAUNCHES=", launches))
	compile.Stdin = strings.NewReader(hostPrelude + t.C())
	if log, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, log)
	}
	run := exec.Command(program)
	run.Stdin = bytes.NewReader(slices.Concat(t.sums, t.memory))
	sums, err := run.Output()
	return cl.Cast[uint32](sums), err
}

var namedPointers = regexp.MustCompile(`typedef (private|local|global) (\w+ \*)`)

var errBuild = errors.New("the build failed")

func (t *trial) onDevice() ([]uint32, error) {
	s := t.session
	source, options := t.OpenCL(), ""
	if t.generic {
		source, options = namedPointers.ReplaceAllString(source, "typedef $2"), "-cl-std=CL2.0"
	}
	program := harness.Must(s.NewProgram(source, options))(s)
	defer t.release(program)
	if program.Build("-w "+options) != nil {
		return nil, fmt.Errorf("%w: %s", errBuild, harness.Must(program.Log())(s))
	}
	kernel := harness.Must(program.NewKernel("entry"))(s)
	defer t.release(kernel)
	sums := harness.Must(s.Context.NewBuffer(cl.MEM_COPY_HOST_PTR, len(t.sums), t.sums))(s)
	defer t.release(sums)
	memory := harness.Must(s.Context.NewBuffer(cl.MEM_COPY_HOST_PTR, len(t.memory), t.memory))(s)
	defer t.release(memory)
	s.OK(kernel.SetArgs(sums, memory))

	known := len(s.Notices())
	var err error
	for range launches {
		err = errors.Join(err, s.Queue.Do(cl.Launch(kernel, cl.Global(Items).In(GroupSize))))
	}
	result := make([]uint32, Items)
	err = errors.Join(err, s.Queue.Do(cl.Read(sums, 0, cl.Bytes(result)).Blocking()))
	if notices := s.Notices()[known:]; err != nil || notices != "" {
		return nil, errors.Join(err, errors.New(notices))
	}
	return result, nil
}

func (t *trial) release(object cl.Object) { t.session.OK(cl.Release(object)) }

// reduce keeps the kind of failure: a wrong result if failure is nil, else a failed build or launch.
func (t *trial) reduce(failure error) {
	t.Reduce(func() bool {
		got, err := t.onDevice()
		if (err == nil) != (failure == nil) || errors.Is(err, errBuild) != errors.Is(failure, errBuild) {
			return false
		}
		want, err := t.onHost()
		return err == nil && !slices.Equal(want, got)
	})
}
