package translate

import (
	"errors"
	"strings"
	"sync"

	"clinker/translate/builtins"
	"clinker/translate/check"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/source"
	"clinker/translate/target"
	"clinker/translate/token"
)

// unit is one compiled source or module. Several programs may share it.
type unit struct {
	module *ir.Module
	// options, and either tokens or il, are what a binary stores.
	options *options.Options
	tokens  []token.Token
	il      IL
	// files is empty for a unit that came from a binary.
	files source.Files
}

// compileUnit returns nil after an error.
func compileUnit(in preprocess.Input, log *strings.Builder) *unit {
	diags := &source.Diagnostics{NoWarnings: in.Options.NoWarnings, WarningsAreErrors: in.Options.WarningsAreErrors}
	in.HasBuiltin, in.HasAttribute = check.HasBuiltin, check.HasAttribute
	return checkUnit(in.Target, preprocess.Run(in, diags), in.Options, diags, log)
}

func checkUnit(t *target.Target, tokens []token.Token, opts *options.Options, diags *source.Diagnostics, log *strings.Builder) *unit {
	var module *ir.Module
	if !diags.Failed() {
		module = check.Unit(tokens, opts, t, diags)
	}
	log.WriteString(diags.String())
	if module == nil {
		return nil
	}
	return &unit{module: module, options: opts, tokens: tokens, files: diags.Files}
}

// libraries holds the *builtins.Library of each target.Target.
var libraries sync.Map

func libraryFor(device target.Target) *builtins.Library {
	library, ok := libraries.Load(device)
	if !ok {
		library, _ = libraries.LoadOrStore(device, builtins.NewLibrary(&device, libraryCompiler(&device)))
	}
	return library.(*builtins.Library)
}

func libraryCompiler(t *target.Target) builtins.Compiler {
	// The library supplies the denormals that a device loses, so its own arithmetic must be the device's.
	opts := &options.Options{Version: options.CL30, PrivatePointers: true, DenormsAreZero: true, NoWarnings: true}
	return func(text string, headers map[string]string) (*ir.Module, error) {
		var log strings.Builder
		u := compileUnit(preprocess.Input{Name: "<built-in>", Text: text, Headers: headers, Options: opts, Target: t}, &log)
		if u == nil {
			return nil, errors.New(log.String())
		}
		return u.module, nil
	}
}
