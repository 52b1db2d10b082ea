package translate

import (
	"strings"

	"clinker/translate/builtins"
	"clinker/translate/il"
	"clinker/translate/options"
	"clinker/translate/source"
	"clinker/translate/target"
)

// IL is a SPIR-V module, with values for some of its specialisation constants.
type IL struct {
	*il.Module
	Constants il.Constants
}

// BuildIL is Build for a module.
func BuildIL(t *target.Target, module IL, options string) (p *Program, log string, err error) {
	return fromIL(Executable, t, module, options)
}

// CompileIL is Compile for a module.
func CompileIL(t *target.Target, module IL, options string) (p *Program, log string, err error) {
	return fromIL(Object, t, module, options)
}

func fromIL(kind Kind, t *target.Target, module IL, optionText string) (*Program, string, error) {
	return logged(func(log *strings.Builder) (*Program, error) {
		// Whatever its source was, a module has every built-in, and may have non-uniform work-groups.
		opts, err := options.Parse(optionText + " -cl-std=CL3.1")
		if err != nil {
			return nil, badOptions(err, log)
		}
		u := readUnit(t, module, opts, log)
		if u == nil {
			return nil, ErrBuild
		}
		return newProgram(kind, t, []*unit{u}, log)
	})
}

// readUnit returns nil after an error.
func readUnit(t *target.Target, module IL, opts *options.Options, log *strings.Builder) *unit {
	var diags source.Diagnostics
	read := module.Translate(builtins.EnvironmentOf(t, opts), module.Constants, &diags)
	log.WriteString(diags.String())
	if read == nil {
		return nil
	}
	return &unit{module: read, options: opts, il: module, files: diags.Files}
}
