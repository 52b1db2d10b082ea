package harness

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
)

// Session is a context and an in-order queue for one test. Its methods fail the test on any error,
// and what they make is released when the test ends.
type Session struct {
	T       testing.TB
	Device  cl.Device
	Context cl.Context
	Queue   cl.Queue

	notices *notices
}

type notices struct {
	sync.Mutex
	messages []string
}

var firstDevice = sync.OnceValues(func() (cl.Device, error) {
	device, err := cl.FirstDevice()
	if err != nil {
		return 0, err
	}
	platform, err := cl.Info[cl.Platform](device, cl.DEVICE_PLATFORM)
	if err != nil {
		return 0, err
	}
	name, err := cl.Info[string](platform, cl.PLATFORM_NAME)
	if name == "Clinker" {
		err = checkLayerLoaded()
	}
	return device, err
})

// Open starts a session on the driver's first device.
func Open(t testing.TB) *Session {
	t.Helper()
	Validate(t)
	device, err := firstDevice()
	require.NoError(t, err, "no usable device; has `make build` run?")
	s := &Session{T: t, Device: device, notices: new(notices)}
	s.Context = Own(cl.NewContextWithNotices(s.notice, device))(s)
	s.Queue = s.NewQueue(0)
	return s
}

// For is the same session for a sub-test.
func (s *Session) For(t testing.TB) *Session {
	Validate(t)
	sub := *s
	sub.T = t
	return &sub
}

func (s *Session) notice(message string) {
	s.notices.Lock()
	defer s.notices.Unlock()
	s.notices.messages = append(s.notices.messages, message)
}

// Notices are the messages that the driver has given to the context's callback, a line each.
func (s *Session) Notices() string {
	s.notices.Lock()
	defer s.notices.Unlock()
	return strings.Join(s.notices.messages, "\n")
}

// OK fails the test on an error.
func (s *Session) OK(err error) {
	s.T.Helper()
	if err != nil {
		require.NoError(s.T, err, s.Notices())
	}
}

// Must fails the test if a call failed, and gives its value: Must(program.Log())(s).
func Must[T any](value T, err error) func(*Session) T {
	return func(s *Session) T {
		s.T.Helper()
		s.OK(err)
		return value
	}
}

// Own is Must for a new object, which it releases when the test ends.
func Own[H cl.Object](object H, err error) func(*Session) H {
	return func(s *Session) H {
		s.T.Helper()
		s.OK(err)
		s.T.Cleanup(func() { assert.NoError(s.T, cl.Release(object)) })
		return object
	}
}

// Info asks an object for one value.
func Info[T any](s *Session, o cl.Object, param int) T {
	s.T.Helper()
	return Must(cl.Info[T](o, param))(s)
}

// Has reports whether the device has an extension.
func (s *Session) Has(extension string) bool {
	return slices.Contains(strings.Fields(Info[string](s, s.Device, cl.DEVICE_EXTENSIONS)), extension)
}

// Need skips the test on a device that does not advertise an extension.
func (s *Session) Need(extension string) {
	s.T.Helper()
	if !s.Has(extension) {
		s.T.Skip("the device has no", extension)
	}
}

// NewQueue makes another queue.
func (s *Session) NewQueue(properties uint64) cl.Queue {
	s.T.Helper()
	return Own(s.Context.NewQueue(s.Device, properties))(s)
}

// Build builds a program.
func (s *Session) Build(source string, options ...string) cl.Program {
	s.T.Helper()
	program := Own(s.NewProgram(source, strings.Join(options, " ")))(s)
	s.OK(program.Build(strings.Join(options, " ")))
	return program
}

// BuildError returns the log of a program that must fail to build.
func (s *Session) BuildError(source string, options ...string) string {
	s.T.Helper()
	program := Own(s.Context.NewProgram(source))(s)
	require.ErrorIs(s.T, program.Build(strings.Join(options, " ")), cl.BUILD_PROGRAM_FAILURE)
	return Must(program.Log())(s)
}

// KernelOf makes one of a program's kernels.
func (s *Session) KernelOf(program cl.Program, name string) cl.Kernel {
	s.T.Helper()
	return Own(program.NewKernel(name))(s)
}

// Kernel builds a program that has one kernel.
func (s *Session) Kernel(source string, options ...string) cl.Kernel {
	s.T.Helper()
	program := s.Build(source, options...)
	return s.KernelOf(program, Info[string](s, program, cl.PROGRAM_KERNEL_NAMES))
}

// Run launches a kernel and waits for it. A slice among the arguments becomes a buffer, and gets
// that buffer's contents back afterwards. The other arguments are as for cl.Kernel.SetArg.
func (s *Session) Run(kernel cl.Kernel, shape cl.Range, args ...any) {
	s.T.Helper()
	args = slices.Clone(args)
	var reads []cl.Command
	for i, arg := range args {
		value := reflect.ValueOf(arg)
		if _, raw := arg.(cl.Raw); raw || value.Kind() != reflect.Slice {
			continue
		}
		bytes := unsafe.Slice((*byte)(value.UnsafePointer()), value.Len()*int(value.Type().Elem().Size()))
		buffer := Must(s.Context.NewBuffer(cl.MEM_COPY_HOST_PTR, len(bytes), bytes))(s)
		defer func() { assert.NoError(s.T, cl.Release(buffer)) }()
		args[i], reads = buffer, append(reads, cl.Read(buffer, 0, bytes).Blocking())
	}
	s.OK(kernel.SetArgs(args...))
	launch := Must(s.Queue.Enqueue(cl.Launch(kernel, shape)))(s)
	s.OK(cl.Wait(launch))
	s.OK(cl.Release(launch))
	for _, read := range reads {
		s.Do(read)
	}
}

// Do enqueues a command on the session's queue.
func (s *Session) Do(c cl.Command, after ...cl.Event) {
	s.T.Helper()
	s.OK(s.Queue.Do(c, after...))
}

// Enqueue is Do with an event.
func (s *Session) Enqueue(c cl.Command, after ...cl.Event) cl.Event {
	s.T.Helper()
	return Own(s.Queue.Enqueue(c, after...))(s)
}

// Buffer makes a buffer that holds a copy of the elements.
func Buffer[T any](s *Session, elements []T) cl.Mem {
	s.T.Helper()
	bytes := cl.Bytes(elements)
	return Own(s.Context.NewBuffer(cl.MEM_COPY_HOST_PTR, len(bytes), bytes))(s)
}

// Read returns a whole buffer, once the session's queue has run.
func Read[T any](s *Session, buffer cl.Mem) []T {
	s.T.Helper()
	bytes := make([]byte, Info[int](s, buffer, cl.MEM_SIZE))
	s.Do(cl.Read(buffer, 0, bytes).Blocking())
	return cl.Cast[T](bytes)
}
