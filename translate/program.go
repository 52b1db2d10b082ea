// Package translate compiles OpenCL C to Vulkan SPIR-V in two steps: a build checks the source and
// gives a Program, and each launch of one of its Kernels is planned and specialised to Shaders.
package translate

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"clinker/translate/lower"
	"clinker/translate/opt"
	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/target"
)

// The errors of this package wrap one of these. The log has the details.
var (
	ErrOptions = errors.New("invalid options")
	ErrBuild   = errors.New("build failed")
	ErrBinary  = errors.New("invalid program binary")
)

// Kind says how far a program is linked.
type Kind int

// The kinds of program. Only an executable has kernels.
const (
	Object Kind = iota
	Library
	Executable
)

// Program is compiled source. It is immutable, and safe for concurrent use.
type Program struct {
	kind    Kind
	target  *target.Target
	units   []*unit
	kernels []*Kernel
	byName  map[string]*Kernel
	inliner *opt.Inliner
	// variables is nil unless the program is an executable with variables in global memory.
	variables *lower.Data
	store     *programStore
}

// Kind says how far the program is linked.
func (p *Program) Kind() Kind { return p.kind }

// Kernels returns the kernels in the order of the source.
func (p *Program) Kernels() []*Kernel { return p.kernels }

// Kernel returns the kernel of that name, or nil.
func (p *Program) Kernel(name string) *Kernel { return p.byName[name] }

// Build compiles and links source text.
func Build(t *target.Target, source, options string) (p *Program, log string, err error) {
	return BuildFile(t, preprocess.Unnamed, source, options)
}

// BuildFile is Build for the text of a file. The log names the file, and headers are looked for beside it.
func BuildFile(t *target.Target, path, source, options string) (p *Program, log string, err error) {
	return fromSource(Executable, preprocess.Input{Name: path, Text: source, Target: t}, options)
}

// Compile makes an object of source text, which may include the headers by their names.
func Compile(t *target.Target, source, options string, headers map[string]string) (p *Program, log string, err error) {
	return fromSource(Object, preprocess.Input{Name: preprocess.Unnamed, Text: source, Headers: headers, Target: t}, options)
}

func fromSource(kind Kind, in preprocess.Input, optionText string) (*Program, string, error) {
	return logged(func(log *strings.Builder) (p *Program, err error) {
		if in.Options, err = options.Parse(optionText); err != nil {
			return nil, badOptions(err, log)
		}
		u := compileUnit(in, log)
		if u == nil {
			return nil, ErrBuild
		}
		return newProgram(kind, in.Target, []*unit{u}, log)
	})
}

// Link makes an executable, or with -create-library a library, of objects and libraries.
func Link(t *target.Target, optionText string, inputs []*Program) (p *Program, log string, err error) {
	return logged(func(log *strings.Builder) (*Program, error) {
		parsed, err := options.ParseLink(optionText)
		if err != nil {
			return nil, badOptions(err, log)
		}
		var units []*unit
		for _, input := range inputs {
			if input.kind == Executable || *input.target != *t {
				log.WriteString("error: only objects and libraries for the same device can be linked\n")
				return nil, ErrBuild
			}
			units = append(units, input.units...)
		}
		if parsed.CreateLibrary {
			return newProgram(Library, t, slices.Clip(units), log)
		}
		return newProgram(Executable, t, units, log)
	})
}

func newProgram(kind Kind, t *target.Target, units []*unit, log *strings.Builder) (*Program, error) {
	p := &Program{kind: kind, target: t, units: units}
	if kind != Object && !p.link(log) || kind == Executable && !p.layOutVariables(log) {
		return nil, ErrBuild
	}
	for _, k := range p.kernels {
		if !k.needsTrial {
			continue
		}
		if err := k.try(); err != nil {
			fmt.Fprintf(log, "error: %v\n", err)
			return nil, ErrBuild
		}
	}
	return p, nil
}

func badOptions(err error, log *strings.Builder) error {
	fmt.Fprintf(log, "error: %v\n", err)
	return fmt.Errorf("%w: %w", ErrOptions, err)
}

// internalError begins the report of a fault in the compiler.
const internalError = "internal compiler error"

// logged runs a build, and keeps a fault of the compiler from ending the host process.
func logged(build func(log *strings.Builder) (*Program, error)) (p *Program, text string, err error) {
	var log strings.Builder
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(&log, "error: %s: %v\nThis is a fault in Clinker. Please report it, with the source and this log.\n%s",
				internalError, fault, debug.Stack())
			p, err = nil, ErrBuild
		}
		text = log.String()
	}()
	p, err = build(&log)
	return p, "", err
}
