package preprocess

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"clinker/translate/options"
	"clinker/translate/source"
	"clinker/translate/token"
)

//go:embed predefined.txt
var predefinedText string

// predefined returns the macros that every build has. They are shared, so lookup copies one before use.
var predefined func() map[string]*macro

func init() { predefined = sync.OnceValue(readPredefined) } // the computed macros refer back to it

func readPredefined() map[string]*macro {
	var diags source.Diagnostics
	table := make(map[string]*macro, strings.Count(predefinedText, "\n"))
	var line []token.Token
	for l := newLexer(diags.Files.Add("", predefinedText, 0), &diags); l.ahead.Kind != token.EOF; {
		line = l.appendLine(append(line[:0], l.next()))
		m := parseMacro(line, &diags)
		m.pos = 0
		table[line[0].Text] = m
	}
	for name, compute := range computedMacros() {
		table[name] = &macro{compute: compute}
	}
	return table
}

// mayBePredefined spares most names a second look-up.
func mayBePredefined(name string) bool { return name[0] < 'a' || name == "kernel_exec" }

// defineForBuild defines the macros that depend on the device and the options.
func (p *preprocessor) defineForBuild() {
	number := func(text string) *macro { return &macro{body: []token.Token{{Kind: token.Number, Text: text}}} }
	one := number("1")
	set := func(name string, holds bool) {
		if holds {
			p.macros[name] = one // a number expands no further, so sharing the active mark is harmless
		}
	}
	for _, name := range p.Target.Extensions() {
		set(name, true)
	}
	for _, name := range p.Target.Features() {
		set(name, p.Options.Version >= options.CL20 || name == "__opencl_c_int64")
	}
	set("__EMBEDDED_PROFILE__", p.Target.Embedded)
	set("__IMAGE_SUPPORT__", p.Target.Images)
	set("__FAST_RELAXED_MATH__", p.Options.FastRelaxedMath)
	set("FP_FAST_FMAF", p.Target.FusesFMA())
	set("FP_FAST_FMA", p.Target.FusesFMA() && p.Target.HasDouble())
	p.macros["__OPENCL_C_VERSION__"] = number(strconv.Itoa(int(p.Options.Version)))
	p.macros["__FINITE_MATH_ONLY__"] = number(strconv.Itoa(int(truth(p.Options.FiniteMath).bits)))

	for _, m := range p.Options.Macros {
		line := tokenize(m.Name+" "+m.Body, p.diags, "<command line>")
		if m.Undefine {
			p.undefine(0, line)
		} else {
			p.define(0, line)
		}
	}
}
