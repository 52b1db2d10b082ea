package syntax_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/source"
	"clinker/translate/syntax"
	"clinker/translate/target"
)

// The parser recovers from any error, so it must take a token for each declaration that it gives.
func FuzzParse(f *testing.F) {
	f.Add(`typedef struct s { int a[2], *b; union { char c; }; } __attribute__((packed)) t; enum e { x = sizeof(t), y };`)
	f.Add(`kernel void k(global int *p) { t v = {.a[0 ... 1] = 2}; l: for (int i = 0;; i++) switch (*p) { case 1: goto l; default: break; } }`)
	f.Add(`int f(int a) { _Pragma("unroll 2") do a = a ? (int)(int2)(1, 2).x : ({ typeof(a) b = -a; b; }); while (_Generic(a, int: 1)); return a; }`)
	f.Fuzz(func(t *testing.T, text string) {
		var diags source.Diagnostics
		text = strings.ReplaceAll(text, "#", "")
		tokens := preprocess.Run(preprocess.Input{Text: text, Options: options.Default(), Target: target.Portable()}, &diags)
		if diags.Failed() {
			return
		}
		parser := syntax.NewParser(tokens, syntax.Config{Predeclared: classify}, &diags)
		for given := 0; !diags.Full() && parser.Next() != nil; given++ {
			require.Less(t, given, len(tokens))
		}
		if diags.Failed() {
			require.Contains(t, diags.String(), "error: ")
		}
	})
}

func classify(name string) syntax.Class {
	return map[string]syntax.Class{"t": syntax.TypeName, "int2": syntax.VectorName}[name]
}
