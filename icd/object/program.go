package object

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/translate"
	"clinker/translate/il"
)

// Program is source, SPIR-V or binaries, with the outcome of the last build for each of its devices.
type Program struct {
	handle.Header
	Context *Context
	Devices []*Device
	// Source is the text of a program that is FromSource.
	Source     string
	FromSource bool
	// IL is set for a program from SPIR-V.
	IL *il.Module

	mu sync.Mutex
	// builds has an element for each device of the context.
	builds    []Build
	kernels   int
	building  bool
	constants il.Constants
}

// Build is a program's state on one device.
type Build struct {
	Status       int32
	Options, Log string
	// Code is nil unless the program has a binary.
	Code *translate.Program

	kernels map[string]*compiledKernel
	// variables is made with the first kernel.
	variables *variables
}

// executable holds for a loaded binary even before its build, as programs expect.
func (b *Build) executable() bool {
	return b.Code != nil && b.Code.Kind() == translate.Executable
}

func (b *Build) leaveDevice() {
	for _, k := range b.kernels {
		k.close()
	}
	b.variables.drop()
}

// NewProgram makes a program that has neither source nor binaries yet.
func (c *Context) NewProgram(devices []*Device) *Program {
	p := &Program{Context: c, Devices: devices, builds: slices.Repeat([]Build{{Status: cl.BUILD_NONE}}, len(c.Devices))}
	c.adopt(&p.Header, p, handle.Other)
	return p
}

// NewSourceProgram makes a program for all the context's devices.
func (c *Context) NewSourceProgram(source string) *Program {
	p := c.NewProgram(c.Devices)
	p.Source, p.FromSource = source, true
	return p
}

// Load gives a new program its binary for a device.
func (p *Program) Load(d *Device, binary []byte) error {
	code, err := translate.Load(&d.Target, binary)
	if err != nil {
		return cl.INVALID_BINARY.Because("%v", err)
	}
	p.builds[p.Context.Index(d)] = Build{Status: cl.BUILD_NONE, Code: cached(code), kernels: map[string]*compiledKernel{}}
	return nil
}

// Destroy frees the pipelines that are not in flight. The others go with their launches.
func (p *Program) Destroy(released bool) {
	for i := range p.builds {
		p.builds[i].leaveDevice()
	}
	p.Context.Drop(released)
}

// BuildOn returns the program's state on a device of its context.
func (p *Program) BuildOn(d *Device) Build {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.builds[p.Context.Index(d)]
}

// step is one way to get a device's code, and the errors that it reports.
type step struct {
	run              func(d *Device, old *translate.Program) (*translate.Program, string, error)
	badOptions, fail cl.Code
}

func (p *Program) fromBinaries() bool { return !p.FromSource && p.IL == nil }

// Build makes executables from the source, the module or the binaries.
func (p *Program) Build(devices []*Device, options string) error {
	for _, d := range devices {
		if p.fromBinaries() && p.BuildOn(d).Code == nil {
			return cl.INVALID_BINARY.Because("the program has no binary for %s", d.Name)
		}
	}
	return p.take(devices, options, step{func(d *Device, old *translate.Program) (*translate.Program, string, error) {
		switch {
		case p.FromSource:
			return translate.Build(&d.Target, p.Source, options)
		case p.IL != nil:
			return translate.BuildIL(&d.Target, p.specialized(), options)
		case old.Kind() == translate.Executable:
			return old, "", nil
		}
		return translate.Link(&d.Target, "", []*translate.Program{old})
	}, cl.INVALID_BUILD_OPTIONS, cl.BUILD_PROGRAM_FAILURE})
}

// Compile makes objects from the source or the module.
func (p *Program) Compile(devices []*Device, options string, headers map[string]string) error {
	return p.take(devices, options, step{func(d *Device, _ *translate.Program) (*translate.Program, string, error) {
		if p.IL != nil {
			return translate.CompileIL(&d.Target, p.specialized(), options)
		}
		return translate.Compile(&d.Target, p.Source, options, headers)
	}, cl.INVALID_COMPILER_OPTIONS, cl.COMPILE_PROGRAM_FAILURE})
}

// Link makes a new program's executables or libraries, for each device that has inputs.
func (p *Program) Link(inputs map[*Device][]*translate.Program, options string) error {
	devices := slices.DeleteFunc(slices.Clone(p.Devices), func(d *Device) bool { return len(inputs[d]) == 0 })
	return p.take(devices, options, step{func(d *Device, _ *translate.Program) (*translate.Program, string, error) {
		return translate.Link(&d.Target, options, inputs[d])
	}, cl.INVALID_LINKER_OPTIONS, cl.LINK_PROGRAM_FAILURE})
}

func (p *Program) take(devices []*Device, options string, s step) (failure error) {
	if err := p.startBuilding(devices); err != nil {
		return err
	}
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.building = false
	}()
	for _, d := range devices {
		old := p.BuildOn(d)
		code, log, err := s.run(d, old.Code)
		b := Build{Status: cl.BUILD_SUCCESS, Options: options, Log: log, Code: cached(code), kernels: map[string]*compiledKernel{}}
		if err != nil {
			b.Status, b.Code = cl.BUILD_ERROR, nil
			if p.fromBinaries() {
				b.Code = old.Code
			}
			failure = s.fail.Because("%v: %s", err, firstError(log))
			if errors.Is(err, translate.ErrOptions) {
				failure = s.badOptions.Because("%v", err)
			}
		}
		old.leaveDevice()
		p.mu.Lock()
		p.builds[p.Context.Index(d)] = b
		p.mu.Unlock()
	}
	return failure
}

func firstError(log string) string {
	for line := range strings.Lines(log) {
		if strings.Contains(line, "error") {
			return strings.TrimSpace(line)
		}
	}
	return "see the build log"
}

func (p *Program) startBuilding(devices []*Device) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.kernels > 0:
		return cl.INVALID_OPERATION.Because("the program still has kernel objects")
	case p.building:
		return cl.INVALID_OPERATION.Because("another build of the program is in progress")
	}
	p.building = true
	for _, d := range devices {
		p.builds[p.Context.Index(d)].Status = cl.BUILD_IN_PROGRESS
	}
	return nil
}

var errNoExecutable = cl.INVALID_PROGRAM_EXECUTABLE.Because("the program has not been built into an executable")

// KernelNames lists the kernels of the first device that has an executable.
func (p *Program) KernelNames() ([]string, error) {
	for _, d := range p.Devices {
		if b := p.BuildOn(d); b.executable() {
			var names []string
			for _, k := range b.Code.Kernels() {
				names = append(names, k.Name)
			}
			return names, nil
		}
	}
	return nil, errNoExecutable
}
