package options

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// flags holds the options that take no value, for both compiling and linking.
var flags = map[string]func(*Options) *bool{
	"-cl-single-precision-constant":          func(o *Options) *bool { return &o.SinglePrecisionConstant },
	"-cl-denorms-are-zero":                   func(o *Options) *bool { return &o.DenormsAreZero },
	"-cl-fp32-correctly-rounded-divide-sqrt": func(o *Options) *bool { return &o.CorrectlyRoundedDivideSqrt },
	"-cl-mad-enable":                         func(o *Options) *bool { return &o.MadEnable },
	"-cl-no-signed-zeros":                    func(o *Options) *bool { return &o.NoSignedZeros },
	"-cl-unsafe-math-optimizations":          func(o *Options) *bool { return &o.UnsafeMath },
	"-cl-finite-math-only":                   func(o *Options) *bool { return &o.FiniteMath },
	"-cl-fast-relaxed-math":                  func(o *Options) *bool { return &o.FastRelaxedMath },
	"-cl-opt-disable":                        func(o *Options) *bool { return &o.OptDisable },
	"-cl-uniform-work-group-size":            func(o *Options) *bool { return &o.UniformGroups },
	"-cl-kernel-arg-info":                    func(o *Options) *bool { return &o.KernelArgInfo },
	"-w":                                     func(o *Options) *bool { return &o.NoWarnings },
	"-Werror":                                func(o *Options) *bool { return &o.WarningsAreErrors },
}

// hints only permit something, or ask for what is done anyway.
var hints = []string{"-cl-strict-aliasing", "-cl-no-subgroup-ifp", "-g", "-O0", "-O1", "-O2", "-O3"}

var versions = []Version{CL10, CL11, CL12, CL20, CL30, CL31}

// Parse reads the options of a build or a compilation.
func Parse(text string) (*Options, error) { return parse(text, (*Options).compileOption) }

// ParseLink reads the options of a link.
func ParseLink(text string) (*Options, error) {
	o, err := parse(text, (*Options).linkOption)
	if err == nil && o.EnableLinkOptions && !o.CreateLibrary {
		return nil, errors.New("option '-enable-link-options' needs '-create-library'")
	}
	return o, err
}

// parse handles the common options, and leaves the others to special, which returns the words that remain.
func parse(text string, special func(o *Options, word string, rest []string) ([]string, error)) (*Options, error) {
	words, err := split(text)
	o := &Options{Version: CL12}
	for err == nil && len(words) > 0 {
		word := words[0]
		words = words[1:]
		if field, ok := flags[word]; ok {
			*field(o) = true
		} else if !slices.Contains(hints, word) && !strings.HasPrefix(word, "-W") {
			words, err = special(o, word, words)
		}
	}
	if err != nil {
		return nil, err
	}
	o.addImplied()
	return o, nil
}

func (o *Options) compileOption(word string, rest []string) ([]string, error) {
	if name, ok := strings.CutPrefix(word, "-cl-std="); ok {
		i := slices.IndexFunc(versions, func(v Version) bool { return strings.EqualFold(name, "CL"+v.String()) })
		if i < 0 {
			return nil, fmt.Errorf("invalid value '%s' in '%s': use CL1.0, CL1.1, CL1.2, CL2.0, CL3.0 or CL3.1", name, word)
		}
		o.Version = versions[i]
		return rest, nil
	}
	option, value := word[:min(2, len(word))], word[min(2, len(word)):]
	if option != "-D" && option != "-U" && option != "-I" {
		return nil, fmt.Errorf("unknown compiler option '%s'", word)
	}
	if value == "" {
		if len(rest) == 0 {
			return nil, fmt.Errorf("argument to '%s' is missing", option)
		}
		value, rest = rest[0], rest[1:]
	}
	if option == "-I" {
		o.IncludeDirs = append(o.IncludeDirs, value)
		return rest, nil
	}
	name, body, hasBody := strings.Cut(value, "=")
	if !hasBody {
		body = "1"
	}
	o.Macros = append(o.Macros, Macro{Name: name, Body: body, Undefine: option == "-U"})
	return rest, nil
}

func (o *Options) linkOption(word string, rest []string) ([]string, error) {
	switch word {
	case "-create-library":
		o.CreateLibrary = true
	case "-enable-link-options":
		o.EnableLinkOptions = true
	default:
		return nil, fmt.Errorf("unknown linker option '%s'", word)
	}
	return rest, nil
}

func (o *Options) addImplied() {
	if o.FastRelaxedMath {
		o.FiniteMath, o.UnsafeMath = true, true
	}
	if o.UnsafeMath {
		o.NoSignedZeros, o.MadEnable, o.DenormsAreZero = true, true, true
	}
	if o.Version < CL20 {
		o.UniformGroups = true
	}
}

// Language returns the options that still matter once the source is preprocessed, in a form that Parse reads.
func (o *Options) Language() string {
	words := []string{"-cl-std=CL" + o.Version.String()}
	for word, field := range flags {
		if strings.HasPrefix(word, "-cl-") && *field(o) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}
