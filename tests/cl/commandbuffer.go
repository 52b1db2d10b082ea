package cl

import (
	"slices"
	"strings"
)

// CommandBuffer is a handle of cl_khr_command_buffer.
type CommandBuffer uintptr

func (CommandBuffer) kind() string { return "CommandBufferKHR" }

// The error codes of cl_khr_command_buffer.
const (
	INVALID_COMMAND_BUFFER_KHR       Error = -1138
	INVALID_SYNC_POINT_WAIT_LIST_KHR Error = -1139
)

// NewCommandBuffer makes an empty command buffer.
func (q Queue) NewCommandBuffer() (CommandBuffer, error) {
	return Create[CommandBuffer]("clCreateCommandBufferKHR", 1, &q, nil)
}

// Record adds a command, and returns its sync-point.
func (b CommandBuffer) Record(c Command, after ...uint32) (point uint32, err error) {
	if c.Name == "clEnqueueSVMMemcpy" {
		c.Args = c.Args[1:] // It has no blocking form.
	}
	name := strings.Replace(c.Name, "clEnqueue", "clCommand", 1) + "KHR"
	err = Call(name, slices.Concat([]any{b, nil, nil}, c.Args, []any{len(after), after, &point, nil})...)
	return point, err
}

// Finalize ends the recording.
func (b CommandBuffer) Finalize() error { return Call("clFinalizeCommandBufferKHR", b) }

// Replay enqueues the commands. The event may be nil.
func (b CommandBuffer) Replay(q Queue, event *Event, after ...Event) error {
	return Call("clEnqueueCommandBufferKHR", 1, &q, b, len(after), after, event)
}
