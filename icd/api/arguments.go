package api

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/icd/trace"
	"clinker/memory"
)

// ref is a handle that should be a T's.
type ref[T any] handle.Handle

type (
	deviceRef  = ref[*object.Device]
	contextRef = ref[*object.Context]
	queueRef   = ref[*object.Queue]
	memoryRef  = ref[*object.Memory]
	programRef = ref[*object.Program]
	kernelRef  = ref[*object.Kernel]
	eventRef   = ref[*object.Event]
)

func (r ref[T]) get() (T, error) {
	found, ok := handle.Lookup[T](handle.Handle(r))
	if !ok {
		return found, r.invalid()
	}
	return found, nil
}

func (r ref[T]) invalid() error {
	var none T
	code, name := cl.INVALID_EVENT, "event"
	switch any(none).(type) {
	case *object.Device:
		code, name = cl.INVALID_DEVICE, "device"
	case *object.Context:
		code, name = cl.INVALID_CONTEXT, "context"
	case *object.Queue:
		code, name = cl.INVALID_COMMAND_QUEUE, "command queue"
	case *object.Memory:
		code, name = cl.INVALID_MEM_OBJECT, "memory object"
	case *object.Sampler:
		code, name = cl.INVALID_SAMPLER, "sampler"
	case *object.Program:
		code, name = cl.INVALID_PROGRAM, "program"
	case *object.Kernel:
		code, name = cl.INVALID_KERNEL, "kernel"
	case *object.CommandBuffer:
		code, name = cl.INVALID_COMMAND_BUFFER_KHR, "command buffer"
	}
	return code.Because("%#x is no %s, or has been released", uintptr(r), name)
}

// on serves a call of which only the first argument matters, or the only one.
func on[T any](f func(T, ref[T]) error) entry {
	return entry{serve: func(c *Call) error {
		r := ref[T](c.words[0])
		found, err := r.get()
		if err != nil {
			return err
		}
		return f(found, r)
	}}
}

func retain[T interface{ Retain() int32 }]() entry {
	return on(func(found T, _ ref[T]) error {
		found.Retain()
		return nil
	})
}

func release[T interface{ Release() bool }]() entry {
	return on(func(found T, r ref[T]) error {
		if !found.Release() {
			return r.invalid()
		}
		return nil
	})
}

// lacks serves a call of an optional feature that no device has.
func lacks[T any](feature string) entry {
	return on(func(T, ref[T]) error { return cl.INVALID_OPERATION.Because("no device supports %s", feature) })
}

// callback is a function of the application's, with its user data.
type callback struct{ function, data uintptr }

func (c callback) check() error {
	if c.function == 0 && c.data != 0 {
		return cl.INVALID_VALUE.Because("user_data is given without pfn_notify")
	}
	return nil
}

func errNull(name string) error { return cl.INVALID_VALUE.Because("%s is null", name) }

func setDestructor[T interface{ OnDestroy(func(bool)) }]() entry {
	return status(func(a *struct {
		object ref[T]
		callback
	}) error {
		found, err := a.object.get()
		if err != nil {
			return err
		}
		if a.function == 0 {
			return errNull("pfn_notify")
		}
		call := guest.Callback{Function: a.function, Words: [4]uintptr{uintptr(a.object), a.data}}
		found.OnDestroy(func(released bool) {
			call.Here = released
			call.Post()
		})
		return nil
	})
}

// list is a count, and a pointer to so many elements.
type list[T any] struct {
	count uint64
	first *T
}

// consistent reports whether the count and the pointer agree that there are elements, or none.
func (l list[T]) consistent() bool { return (l.count == 0) == (l.first == nil) }

func (l list[T]) all() []T { return unsafe.Slice(l.first, l.count) }

// room is a list for a call to fill, and where to say how many elements there are.
type room[T any] struct {
	list[T]
	total *uint32
}

func (r room[T]) fill(elements []T) {
	if r.first != nil {
		copy(r.all(), elements)
	}
	set(r.total, uint32(len(elements)))
}

// set stores to an optional result.
func set[T any](result *T, value T) {
	if result != nil {
		*result = value
	}
}

// at is for an address that is a pointer only sometimes. Go aborts on a small number in a pointer's place.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

func text(p *byte) string { return unix.BytePtrToString(p) }

// propertyList returns a list of keys and values with its final zero, or nil for null.
func propertyList(first *uint64) []uint64 {
	if first == nil {
		return nil
	}
	n := 0
	for unsafe.Slice(first, n+1)[n] != 0 {
		n += 2
	}
	return append([]uint64(nil), unsafe.Slice(first, n+1)...)
}

// readProperties stores each value where its key says, and reports an unknown or repeated key with the code.
func readProperties(properties []uint64, code cl.Code, places map[uint64]*uint64) error {
	for i := 0; i+1 < len(properties); i += 2 {
		place, known := places[properties[i]]
		if !known {
			return code.Because("property %#x is unknown, or is given twice", properties[i])
		}
		*place = properties[i+1]
		delete(places, properties[i])
	}
	return nil
}

// question is the last four parameters of every query.
type question struct {
	name, room uint64
	value      uintptr
	size       *uint64
}

// answer writes a string, anything of a fixed size, or what a function returns.
// An error is returned as it is, and nil is an unknown name.
func (q *question) answer(value any) error {
	var bytes []byte
	switch v := value.(type) {
	case nil:
		return cl.INVALID_VALUE.Because("param_name %#x is not a query that this object answers", q.name)
	case error:
		return v
	case func() any:
		return q.answer(v())
	case string:
		bytes = append([]byte(v), 0)
	case bool:
		bytes = make([]byte, 4)
		if v {
			binary.NativeEndian.PutUint32(bytes, 1)
		}
	case handle.Handle:
		bytes = binary.NativeEndian.AppendUint64(nil, uint64(v))
	default:
		var err error
		if bytes, err = binary.Append(nil, binary.NativeEndian, v); err != nil {
			return err
		}
	}
	if err := q.fits(uint64(len(bytes))); err != nil || q.value == 0 {
		return err
	}
	copy(memory.HostBytes(q.value, uint64(len(bytes))), bytes)
	return nil
}

func (q *question) fits(size uint64) error {
	if q.value != 0 && q.room < size {
		return cl.INVALID_VALUE.Because("param_value_size is %d, and the answer has %d bytes", q.room, size)
	}
	set(q.size, size)
	return nil
}

// query serves a query of one object.
func query[T any](info func(T, uint64) any) entry {
	return status(func(a *struct {
		object ref[T]
		question
	}) error {
		found, err := a.object.get()
		if err != nil {
			return err
		}
		return a.answer(info(found, a.name))
	})
}

// repeatable lets the gate repeat a query's answers, but for the changing ones. A trace needs to see every call.
func repeatable(query entry, changing ...uint64) entry {
	return entry{words: query.words, serve: func(c *Call) error {
		c.result = when[uint64](!trace.On && !slices.Contains(changing, c.words[1]), 1)
		return query.serve(c)
	}}
}

func handles[T handled](objects []T) []uint64 {
	all := make([]uint64, len(objects))
	for i, o := range objects {
		all[i] = uint64(o.Handle())
	}
	return all
}

const null = handle.Handle(0)
