// Package api tests the OpenCL API through the real loader.
package api

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// patience bounds what must not hang. It is long, so that a busy machine fails no test.
const patience = 20 * time.Second

const addSource = `kernel void add(global int *x, int amount) { x[get_global_id(0)] += amount; }`

func receive[T any](t testing.TB, channel <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(patience):
		require.FailNow(t, "still waiting for "+what)
	}
	return value
}

// promptly requires a call to succeed without hanging.
func promptly(s *harness.Session, what string, call func() error) {
	s.T.Helper()
	result := make(chan error, 1)
	go func() { result <- call() }()
	s.OK(receive(s.T, result, what))
}

func status(s *harness.Session, event cl.Event) int32 {
	s.T.Helper()
	return harness.Info[int32](s, event, cl.EVENT_COMMAND_EXECUTION_STATUS)
}

// userEvent makes a user event, which completes when the test ends at the latest.
func userEvent(s *harness.Session) cl.Event {
	event := harness.Own(s.Context.NewUserEvent())(s)
	s.T.Cleanup(func() { _ = event.SetStatus(cl.COMPLETE) })
	return event
}

// statusCallback gives the status that a callback for the event gets.
func statusCallback(s *harness.Session, event cl.Event, on int32) <-chan int32 {
	called := make(chan int32, 1)
	s.OK(event.OnStatus(on, func(status int32) { called <- status }))
	return called
}

// pages gives page-aligned memory, which lasts until all that the test makes after it is released.
func pages(s *harness.Session, size int) []byte {
	memory := harness.Must(unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON))(s)
	s.T.Cleanup(func() {
		assert.NoError(s.T, s.Queue.Finish())
		assert.NoError(s.T, unix.Munmap(memory))
	})
	return memory
}

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func repeated(value byte, count int) []byte { return bytes.Repeat([]byte{value}, count) }

// equalBytes is require.Equal with a short message for long slices.
func equalBytes(t testing.TB, want, got []byte, what string) {
	t.Helper()
	require.Equal(t, len(want), len(got), what)
	if bytes.Equal(want, got) {
		return
	}
	first := 0
	for want[first] == got[first] {
		first++
	}
	end := min(first+16, len(want))
	require.Equal(t, want[first:end], got[first:end], "%s, from byte %d of %d", what, first, len(want))
}
