package api

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/memory"
	"clinker/translate"
)

func createProgramWithSource(a *struct {
	context contextRef
	strings list[*byte]
	lengths *uint64
}) (*object.Program, error) {
	c, err := a.context.get()
	if err != nil {
		return nil, err
	}
	if a.strings.count == 0 || a.strings.first == nil || slices.Contains(a.strings.all(), nil) {
		return nil, cl.INVALID_VALUE.Because("there are no strings, or one is null")
	}
	var source strings.Builder
	for i, s := range a.strings.all() {
		if a.lengths != nil && unsafe.Slice(a.lengths, i+1)[i] != 0 {
			// Many programs count the terminator in the length.
			source.WriteString(strings.TrimRight(unsafe.String(s, unsafe.Slice(a.lengths, i+1)[i]), "\x00"))
		} else {
			source.WriteString(text(s))
		}
	}
	return c.NewSourceProgram(source.String()), nil
}

// chosenDevices resolves a list of some of the given devices. No list means all of them.
func chosenDevices(l list[deviceRef], among []*object.Device) ([]*object.Device, error) {
	if !l.consistent() {
		return nil, cl.INVALID_VALUE.Because("device_list and num_devices disagree")
	}
	if l.count == 0 {
		return among, nil
	}
	for _, r := range l.all() {
		if _, err := deviceAmong(r, among); err != nil {
			return nil, err
		}
	}
	return distinctDevices(l.all())
}

type programOwner struct {
	context contextRef
	devices list[deviceRef]
}

func (a programOwner) resolve(needsDevices bool) (*object.Context, []*object.Device, error) {
	c, err := a.context.get()
	if err != nil {
		return nil, nil, err
	}
	if needsDevices && a.devices.count == 0 {
		return nil, nil, cl.INVALID_VALUE.Because("the list of devices is empty")
	}
	devices, err := chosenDevices(a.devices, c.Devices)
	return c, devices, err
}

func createProgramWithBinary(a *struct {
	programOwner
	lengths  *uint64
	binaries **byte
	statuses *cl.Code
}) (*object.Program, error) {
	c, devices, failure := a.resolve(true)
	if failure != nil {
		return nil, failure
	}
	if a.lengths == nil || a.binaries == nil {
		return nil, errNull("lengths or binaries")
	}
	p, n := c.NewProgram(devices), a.devices.count
	for i, r := range a.devices.all() {
		d, _ := r.get()
		err := cl.INVALID_VALUE.Because("binary %d is null or empty", i)
		if length, binary := unsafe.Slice(a.lengths, n)[i], unsafe.Slice(a.binaries, n)[i]; length != 0 && binary != nil {
			err = p.Load(d, slices.Clone(unsafe.Slice(binary, length)))
		}
		if a.statuses != nil {
			unsafe.Slice(a.statuses, n)[i] = object.CodeOf(err)
		}
		failure = cmp.Or(failure, err)
	}
	if failure != nil {
		p.Release()
	}
	return p, failure
}

func createProgramWithBuiltInKernels(a *struct {
	programOwner
	_ uint64
}) error {
	_, _, err := a.resolve(true)
	return cmp.Or(err, cl.INVALID_VALUE.Because("no device has built-in kernels"))
}

// afterBuild calls the application back if the build took place, whether it succeeded or not.
func (c callback) afterBuild(p *object.Program, err error) error {
	if c.function != 0 && tookPlace(err) {
		p.Hold()
		program := uintptr(p.Handle())
		guest.Callback{Function: c.function, Words: [4]uintptr{program, c.data}, Held: program, Here: true}.Post()
	}
	return err
}

func tookPlace(err error) bool {
	return slices.Contains([]cl.Code{cl.SUCCESS, cl.BUILD_PROGRAM_FAILURE, cl.COMPILE_PROGRAM_FAILURE, cl.LINK_PROGRAM_FAILURE}, object.CodeOf(err))
}

type buildRequest struct {
	program programRef
	devices list[deviceRef]
	options *byte
}

func (a buildRequest) resolve(notify callback) (*object.Program, []*object.Device, error) {
	p, err := a.program.get()
	if err != nil {
		return nil, nil, err
	}
	devices, err := chosenDevices(a.devices, p.Devices)
	return p, devices, cmp.Or(err, notify.check())
}

func buildProgram(a *struct {
	buildRequest
	callback
}) error {
	p, devices, err := a.resolve(a.callback)
	if err != nil {
		return err
	}
	return a.afterBuild(p, p.Build(devices, text(a.options)))
}

var errNoSource = cl.INVALID_OPERATION.Because("the program was not made from source")

func compileProgram(a *struct {
	buildRequest
	headers list[programRef]
	names   **byte
	callback
}) error {
	p, devices, err := a.resolve(a.callback)
	if err != nil {
		return err
	}
	if p.IL != nil {
		return a.afterBuild(p, p.Compile(devices, text(a.options), nil))
	}
	names := list[*byte]{a.headers.count, a.names}
	if !a.headers.consistent() || !names.consistent() || slices.Contains(names.all(), nil) {
		return cl.INVALID_VALUE.Because("input_headers, header_include_names and their number disagree")
	}
	headers := map[string]string{}
	// Of two headers with one name, the first counts.
	for i, r := range slices.Backward(a.headers.all()) {
		header, err := r.get()
		if err != nil {
			return err
		}
		if !header.FromSource {
			return errNoSource
		}
		headers[text(names.all()[i])] = header.Source
	}
	if !p.FromSource {
		return errNoSource
	}
	return a.afterBuild(p, p.Compile(devices, text(a.options), headers))
}

// linkInputs gathers each device's objects and libraries. A device has one from every program, or from none.
func linkInputs(c *object.Context, devices []*object.Device, programs []programRef) (map[*object.Device][]*translate.Program, error) {
	inputs := map[*object.Device][]*translate.Program{}
	for _, r := range programs {
		p, err := r.get()
		if err != nil {
			return nil, err
		}
		if p.Context != c {
			return nil, cl.INVALID_PROGRAM.Because("an input belongs to another context")
		}
		for _, d := range devices {
			if code := p.BuildOn(d).Code; code != nil && code.Kind() != translate.Executable {
				inputs[d] = append(inputs[d], code)
			}
		}
	}
	if len(inputs) == 0 || slices.ContainsFunc(devices, func(d *object.Device) bool { return len(inputs[d])%len(programs) != 0 }) {
		return nil, cl.INVALID_OPERATION.Because("an input has no compiled object or library for one of the devices")
	}
	return inputs, nil
}

// linkProgram returns a program after a failed link too, for its log.
func linkProgram(a *struct {
	programOwner
	options *byte
	inputs  list[programRef]
	callback
}) (handle.Handle, error) {
	c, devices, err := a.resolve(false)
	if err := cmp.Or(err, a.check()); err != nil {
		return null, err
	}
	if a.inputs.count == 0 || a.inputs.first == nil {
		return null, cl.INVALID_VALUE.Because("there are no input programs")
	}
	inputs, err := linkInputs(c, devices, a.inputs.all())
	if err != nil {
		return null, err
	}
	p := c.NewProgram(devices)
	if err = p.Link(inputs, text(a.options)); !tookPlace(err) {
		p.Release()
		return null, err
	}
	return p.Handle(), a.afterBuild(p, err)
}

func binaryOf(p *object.Program, d *object.Device) []byte {
	if code := p.BuildOn(d).Code; code != nil {
		return code.Binary()
	}
	return nil
}

func getProgramInfo(a *struct {
	program programRef
	question
}) error {
	p, err := a.program.get()
	if err != nil {
		return err
	}
	if a.name != cl.PROGRAM_BINARIES {
		return a.answer(programInfo(p, a.name))
	}
	if err := a.fits(8 * uint64(len(p.Devices))); err != nil || a.value == 0 {
		return err
	}
	for i, place := range unsafe.Slice(at[uintptr](a.value), len(p.Devices)) {
		if binary := binaryOf(p, p.Devices[i]); place != 0 {
			copy(memory.HostBytes(place, uint64(len(binary))), binary)
		}
	}
	return nil
}

func programInfo(p *object.Program, name uint64) any {
	switch name {
	case cl.PROGRAM_REFERENCE_COUNT:
		return p.References()
	case cl.PROGRAM_CONTEXT:
		return p.Context.Handle()
	case cl.PROGRAM_NUM_DEVICES:
		return uint32(len(p.Devices))
	case cl.PROGRAM_DEVICES:
		return handles(p.Devices)
	case cl.PROGRAM_SOURCE:
		return p.Source
	case cl.PROGRAM_IL:
		if p.IL == nil {
			return []byte{}
		}
		return p.IL.Bytes
	case cl.PROGRAM_BINARY_SIZES:
		sizes := make([]uint64, len(p.Devices))
		for i, d := range p.Devices {
			sizes[i] = uint64(len(binaryOf(p, d)))
		}
		return sizes
	case cl.PROGRAM_NUM_KERNELS:
		names, err := p.KernelNames()
		return cmp.Or[any](err, uint64(len(names)))
	case cl.PROGRAM_KERNEL_NAMES:
		names, err := p.KernelNames()
		return cmp.Or[any](err, strings.Join(names, ";"))
	case cl.PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl.PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
		return false
	}
	return nil
}

var binaryTypes = map[translate.Kind]uint32{
	translate.Object:     cl.PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
	translate.Library:    cl.PROGRAM_BINARY_TYPE_LIBRARY,
	translate.Executable: cl.PROGRAM_BINARY_TYPE_EXECUTABLE,
}

func getProgramBuildInfo(a *struct {
	program programRef
	device  deviceRef
	question
}) error {
	p, err := a.program.get()
	if err != nil {
		return err
	}
	d, err := deviceAmong(a.device, p.Devices)
	if err != nil {
		return err
	}
	return a.answer(buildInfo(p.BuildOn(d), a.name))
}

func buildInfo(b object.Build, name uint64) any {
	switch name {
	case cl.PROGRAM_BUILD_STATUS:
		return b.Status
	case cl.PROGRAM_BUILD_OPTIONS:
		return b.Options
	case cl.PROGRAM_BUILD_LOG:
		return b.Log
	case cl.PROGRAM_BINARY_TYPE:
		if b.Code == nil {
			return uint32(cl.PROGRAM_BINARY_TYPE_NONE)
		}
		return binaryTypes[b.Code.Kind()]
	case cl.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
		if b.Code == nil {
			return uint64(0)
		}
		return b.Code.VariableBytes()
	}
	return nil
}
