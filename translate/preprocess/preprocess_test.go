package preprocess

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/options"
	"clinker/translate/source"
	"clinker/translate/target"
	"clinker/translate/token"
)

// run returns the tokens with a space between them, and the first line of each diagnostic.
func run(t testing.TB, in Input, flags string) (tokens, messages string) {
	var err error
	in.Options, err = options.Parse(flags)
	require.NoError(t, err)
	in.Target, in.Name = cmp.Or(in.Target, target.Portable()), cmp.Or(in.Name, "k.cl")
	var diags source.Diagnostics
	var texts, lines []string
	for _, next := range Run(in, &diags) {
		if text, marks := map[token.Kind]string{token.Pragma: "<" + next.Text + ":", token.PragmaEnd: ">"}[next.Kind]; marks {
			next.Text = text
		}
		texts = append(texts, next.Text)
	}
	for _, d := range diags.List {
		lines = append(lines, diags.Headline(d))
	}
	return strings.TrimSpace(strings.Join(texts, " ")), strings.Join(lines, "\n")
}

func expands(t *testing.T, in Input, flags, want string) {
	t.Helper()
	got, messages := run(t, in, flags)
	assert.Empty(t, messages, in.Text)
	assert.Equal(t, want, got, in.Text)
}

// cases reads a file whose paragraphs are a source, a line with "=>", and what it must give.
func cases(t testing.TB, name string) map[string]string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	all := map[string]string{}
	for paragraph := range strings.SplitSeq(string(text), "\n\n") {
		program, want, ok := strings.Cut(paragraph, "\n=>")
		require.True(t, ok, paragraph)
		all[program] = strings.TrimSpace(want)
	}
	return all
}

func TestExpansion(t *testing.T) {
	for program, want := range cases(t, "expansions.txt") {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			expands(t, Input{Text: strings.ReplaceAll(program, "\n", lineEnd)}, "", want)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	for program, want := range cases(t, "diagnostics.txt") {
		_, messages := run(t, Input{Text: program}, "")
		assert.Equal(t, want, strings.ReplaceAll(messages, "k.cl:", ""), program)
	}
}

func TestSourceAsItIsSaved(t *testing.T) {
	for _, text := range []string{
		"\ufeff#define A 1\nA x", "#define A 1\n\ufeff#\nA x\x00", "1\u00a0x\x1a", "1 /* \xe9 */ x // \xff", "1 \\ \t\r\nx",
		"\xff\xfe1\x00 \x00x\x00", "\xfe\xff\x001\x00 \x00x",
	} {
		expands(t, Input{Text: text}, "", "1 x")
	}
	expands(t, Input{Text: "\"\xe9\" größe gr\\u00f6ße"}, "", "\"\xe9\" größe größe")
}

func TestOptionsDefineMacros(t *testing.T) {
	expands(t, Input{Text: "A B F(x y) C D __OPENCL_C_VERSION__ __FAST_RELAXED_MATH__ __opencl_c_fp64"},
		"-DA -D B=2 -D F(x)=#x -DC -UC -D \"D=4\n5\" -cl-std=CL3.0 -cl-fast-relaxed-math", `1 2 "x y" C 4 300 1 1`)
	expands(t, Input{Text: "__OPENCL_C_VERSION__ __FAST_RELAXED_MATH__ __opencl_c_fp64 cl_khr_fp64"}, "", "120 __FAST_RELAXED_MATH__ __opencl_c_fp64 1")
}

func TestAnEmbeddedDeviceSaysSo(t *testing.T) {
	const names = "__EMBEDDED_PROFILE__ cles_khr_int64"
	expands(t, Input{Text: names, Target: &target.Target{Embedded: true}}, "", "1 1")
	expands(t, Input{Text: names}, "", names)
}

func TestEveryPredefinedMacroIsFound(t *testing.T) {
	for name := range predefined() {
		expands(t, Input{Text: "#ifdef " + name + "\nyes\n#endif"}, "", "yes")
	}
}

func TestIncludes(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"main/near.h": "near", "one/near.h": "far", "one/embedded.h": "disk", "one/sub/a.h": `#include "b.h"`, "one/sub/b.h": "sibling",
		"one/next.h": "first\n#include_next <next.h>", "two/next.h": "second", "two/once.h": "#pragma once\nonce", "cwd.h": "cwd __INCLUDE_LEVEL__",
	} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
	t.Chdir(root)
	require.NoError(t, os.Symlink("once.h", "two/alias.h"))
	require.NoError(t, syscall.Mkfifo("pipe.h", 0o600))
	headers := map[string]string{"embedded.h": "embedded", "./dir/x.h": "#include \"y.h\"\n#include \"../embedded.h\"", "dir/y.h": "#pragma once\ny"}
	for text, want := range map[string]string{
		`#include "near.h"`: "near", `#include <near.h>`: "far", `#include "embedded.h"`: "embedded", `#include <sub/a.h>`: "sibling",
		`#include "sub\b.h"`: "sibling", `#include "next.h"`: "first second", `#include "cwd.h"`: "cwd 1",
		`#include "` + root + `/two/next.h"`:                                 "second",
		"#include <dir/x.h>\n#include <dir/y.h>":                             "y embedded",
		"#include <once.h>\n#include <alias.h>\n#include <two/once.h>":       "once",
		"#define S(x) #x\n#define X(x) S(x)\n#include X(DIR/b.h)":            "sibling",
		"#define H <DIR/b.h>\n#include H":                                    "sibling",
		`__has_include("near.h") __has_include(<no.h>) __has_include(<sub>)`: "1 0 0",
		`__has_include("pipe.h")`:                                            "0",
	} {
		expands(t, Input{Name: "main/k.cl", Text: text, Headers: headers}, "-I one -I two -D DIR=sub", want)
	}
}

func TestLimits(t *testing.T) {
	doubling := func(define, use string) string {
		var text strings.Builder
		for i := range 40 {
			fmt.Fprintf(&text, define+"\n", i+1, i)
		}
		return text.String() + use
	}
	for text, want := range map[string]string{
		`#include "self.h"`: "#include nested too deeply",
		doubling("#define m%d m%[2]d m%[2]d", "#define m0\nm40"):                      "macro expansion is too large",
		doubling("#define m%d(x) m%d(x x x x x x x x)", "m40(1)"):                     "too large",
		doubling("#define m%d(x) m%d(x##x)", "m40(a)"):                                "macro expansion is too large",
		doubling("#define m%d(x) m%d(#x)", `m40("")`):                                 "macro expansion is too large",
		"#define f(x) x\n" + strings.Repeat("f(", 1100) + strings.Repeat(")", 1100):   "nested too deeply",
		"#if " + strings.Repeat("(", 5000):                                            "nested too deeply",
		"#if " + strings.Repeat("1?1:", 5000):                                         "nested too deeply",
		"#define h __has_include(h)\n#if " + strings.Repeat("__has_include(x ", 5000): "missing ')'",
	} {
		_, messages := run(t, Input{Text: text, Headers: map[string]string{"self.h": `#include "self.h"`}}, "")
		assert.Contains(t, messages, want)
	}
}

func FuzzPreprocess(f *testing.F) {
	for _, name := range []string{"expansions.txt", "diagnostics.txt"} {
		for program := range cases(f, name) {
			f.Add(program)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			text = strings.ReplaceAll(text, "/", "") // keeps to this folder
		}
		var diags source.Diagnostics
		tokens := Run(Input{Text: text, Options: options.Default(), Target: target.Portable()}, &diags)
		require.Equal(t, token.EOF, tokens[len(tokens)-1].Kind)
		require.True(t, utf8.ValidString(diags.String()))
		for _, next := range tokens[:len(tokens)-1] {
			if next.Kind != token.Pragma && next.Kind != token.PragmaEnd && !diags.Failed() {
				require.Equal(t, next.Kind, Classify(next.Text), "a binary could not store %q", next.Text)
			}
		}
	})
}
