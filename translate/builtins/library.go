package builtins

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"clinker/translate/ir"
	"clinker/translate/target"
)

//go:embed library
var embedded embed.FS

// sources holds the library's files by their paths within it.
var sources = sync.OnceValue(func() map[string]string {
	files := map[string]string{}
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(embedded, "library", func(name string, _ fs.DirEntry, _ error) error {
		if ext := path.Ext(name); ext == ".cl" || ext == ".h" {
			text, _ := embedded.ReadFile(name)
			files[strings.TrimPrefix(name, "library/")] = string(text)
		}
		return nil
	})
	return files
})

type provision struct{ function, kind string }

// index tells which file provides a function. Each opens with lines like "//! float double: sin cos".
var index = sync.OnceValue(func() map[provision]string {
	files := map[provision]string{}
	for name, text := range sources() {
		for line := range strings.Lines(text) {
			line, isHeading := strings.CutPrefix(line, "//!")
			if !isHeading {
				break
			}
			kinds, functions, _ := strings.Cut(line, ":")
			for kind := range strings.FieldsSeq(kinds) {
				for function := range strings.FieldsSeq(functions) {
					files[provision{function, kind}] = name
				}
			}
		}
	}
	return files
})

// Compiler compiles OpenCL C 3.0 with default options, and keeps every function that is not static.
type Compiler func(source string, headers map[string]string) (*ir.Module, error)

// Library compiles the built-ins that are written in OpenCL C, for one target. It is safe for concurrent use.
type Library struct {
	target  *target.Target
	compile Compiler
	// units holds a func() (*ir.Module, error) for each text that was compiled.
	units sync.Map
	// bodies holds an *ir.Func for each declaration's name.
	bodies sync.Map
}

// NewLibrary returns a library that has compiled nothing yet.
func NewLibrary(t *target.Target, compile Compiler) *Library {
	return &Library{target: t, compile: compile}
}

// Provides reports whether decl declares a function of the library.
func Provides(decl *ir.Func) bool { return strings.HasPrefix(decl.Name, routinePrefix) }

// Define returns the function that decl declares. It is shared, and may call further declarations.
func (l *Library) Define(decl *ir.Func) (*ir.Func, error) {
	if body, ok := l.bodies.Load(decl.Name); ok {
		return body.(*ir.Func), nil
	}
	r, ok := parseRoutine(decl.Name)
	file := index()[provision{r.name, r.kind.String()}]
	if !ok || file == "" {
		return nil, fmt.Errorf("the built-in library lacks %q", decl.Name)
	}
	text := l.prelude(r) + "#include \"" + file + "\"\n"
	unit, _ := l.units.LoadOrStore(text, sync.OnceValues(func() (*ir.Module, error) { return l.compile(text, sources()) }))
	module, err := unit.(func() (*ir.Module, error))()
	if err != nil {
		return nil, fmt.Errorf("compiling %q: %w", decl.Name, err)
	}
	for _, f := range module.Funcs {
		if f.Name == "impl_"+r.name && slices.Equal(f.ParamTypes, decl.ParamTypes) && slices.Equal(f.ResultTypes, decl.ResultTypes) {
			l.bodies.Store(decl.Name, f.Define())
			return f, nil
		}
	}
	return nil, fmt.Errorf("%s has no function with the signature of %q", file, decl.Name)
}

// prelude defines the macros that a file is compiled with.
func (l *Library) prelude(r routine) string {
	macros := map[string]string{
		"T": r.kind.String(), "S": r.kind.signed().String(), "U": r.kind.unsigned().String(),
		"AS_T": "as_" + r.kind.String(), "AS_S": "as_" + r.kind.signed().String(), "AS_U": "as_" + r.kind.unsigned().String(),
		"BITS": fmt.Sprint(r.kind.bits()),
	}
	for _, name := range optionMacros {
		macros[name] = "0"
	}
	for name, holds := range l.target.MathFacts() {
		macros[name] = "0"
		if holds {
			macros[name] = "1"
		}
	}
	for _, macro := range r.macros {
		name, value, _ := strings.Cut(macro, "=")
		macros[name] = value
	}

	var text strings.Builder
	text.WriteString("#pragma OPENCL FP_CONTRACT OFF\n")
	if l.target.HasHalf() {
		text.WriteString("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")
	}
	for _, name := range slices.Sorted(maps.Keys(macros)) {
		fmt.Fprintf(&text, "#define %s %s\n", name, macros[name])
	}
	return text.String()
}
