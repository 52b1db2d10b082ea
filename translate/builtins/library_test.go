package builtins_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/builtins"
	"clinker/translate/check"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/source"
	"clinker/translate/target"
)

func compilerFor(device *target.Target) builtins.Compiler {
	opts := &options.Options{Version: options.CL30, PrivatePointers: true, DenormsAreZero: true, NoWarnings: true}
	return func(text string, headers map[string]string) (*ir.Module, error) {
		d := new(source.Diagnostics)
		tokens := preprocess.Run(preprocess.Input{Name: "library", Text: text, Headers: headers, Options: opts, Target: device}, d)
		module := check.Unit(tokens, opts, device, d)
		if d.Failed() {
			return nil, errors.New(d.String())
		}
		return module, nil
	}
}

func TestEveryCallHasAWellTypedBody(t *testing.T) {
	flushing := target.Portable()
	flushing.Double.KeepDenormals, flushing.CPU = false, true
	for name, env := range map[string]builtins.Environment{
		"portable": {Target: target.Portable(), Version: 300, Relaxed: true, Finite: true},
		"minimal":  {Target: target.Minimal(), Version: 300, CorrectlyRounded: true},
		"flushing": {Target: flushing, Version: 300},
	} {
		t.Run(name, func(t *testing.T) {
			env.Target.Images = true
			library := builtins.NewLibrary(env.Target, compilerFor(env.Target))
			// finished is false for the functions that the walk is inside.
			finished := map[*ir.Func]bool{}
			var follow func(v *ir.Value)
			follow = func(v *ir.Value) {
				if v.Op != ir.OpCall {
					return
				}
				f, err := v.Callee, error(nil)
				if builtins.Provides(f) {
					f, err = library.Define(f)
				}
				if !assert.NoError(t, err) {
					return
				}
				if done, seen := finished[f]; seen {
					require.True(t, done, "%s calls itself", v.Callee.Name)
					return
				}
				finished[f] = false
				require.NoError(t, ir.Verify(f.Define()), v.Callee.Name)
				f.Body.Walk(follow)
				finished[f] = true
			}
			for _, name := range builtins.Names {
				for _, o := range builtins.Lookup(name, env) {
					builtins.Wrap(&o).Body.Walk(follow)
				}
			}
		})
	}
}

func TestAnUnknownDeclarationIsAnError(t *testing.T) {
	library := builtins.NewLibrary(target.Minimal(), compilerFor(target.Minimal()))
	for _, name := range []string{"sin", "__builtin ", "__builtin sin", "__builtin sine float", "__builtin sin void", "__builtin sin float"} {
		_, err := library.Define(&ir.Func{Name: name})
		assert.ErrorContains(t, err, name)
	}
}
