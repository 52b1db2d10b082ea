package options

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parsed(t *testing.T, text string) *Options {
	o, err := Parse(text)
	require.NoError(t, err, text)
	return o
}

func TestMacros(t *testing.T) {
	for text, want := range map[string]Macro{
		`-DA`: {Name: "A", Body: "1"}, "-D\n A=\n": {Name: "A"}, `-D A=b==c`: {Name: "A", Body: "b==c"},
		`-D F(x)=#x`: {Name: "F(x)", Body: "#x"}, `-UA`: {Name: "A", Body: "1", Undefine: true},
		`-D T="unsigned int"`: {Name: "T", Body: "unsigned int"}, `"-DT=a b"`: {Name: "T", Body: "a b"},
		`-DS=\"a\ b\n\"`: {Name: "S", Body: `"a b\n"`}, `-DC='x'`: {Name: "C", Body: `'x'`}, `-D 'S="a b"'`: {Name: "S", Body: `"a b"`},
	} {
		assert.Equal(t, []Macro{want}, parsed(t, text).Macros, text)
	}
}

func TestIncludeDirs(t *testing.T) {
	assert.Equal(t, []string{"a", "b c", "d e", "f g", `h\i`, "o'j"}, parsed(t, `-Ia -I"b c" -I "d e" -I'f g' -I h\i -I o'j`).IncludeDirs)
}

func TestImplications(t *testing.T) {
	assert.Equal(t, Default(), parsed(t, " -g -O3 -Wall -cl-strict-aliasing "))
	assert.Equal(t, &Options{
		Version: CL30, FastRelaxedMath: true, UnsafeMath: true, FiniteMath: true, NoSignedZeros: true, MadEnable: true, DenormsAreZero: true,
	}, parsed(t, "-cl-std=CL3.0 -cl-fast-relaxed-math"))
	assert.True(t, parsed(t, "-cl-std=CL3.0 -cl-uniform-work-group-size").UniformGroups)
}

func TestLanguageLeavesOutPathsAndMacros(t *testing.T) {
	assert.Equal(t, "-cl-mad-enable -cl-std=CL3.0", parsed(t, "-I /home -DKEY=1 -Werror -cl-mad-enable -cl-std=CL3.0").Language())
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"-cl-fast": "unknown compiler option '-cl-fast'", "x": "unknown compiler option 'x'", "-create-library": "unknown compiler option",
		"-D": "argument to '-D' is missing", `-I "a`: "not closed", "-cl-std=CL1.3": "invalid value 'CL1.3'",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
	for text, want := range map[string]string{"-DA": "unknown linker option '-DA'", "-enable-link-options": "needs '-create-library'"} {
		_, err := ParseLink(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzOptions(f *testing.F) {
	for _, seed := range []string{"", `-DA="b c" -I'd' -cl-std=CL3.0 -cl-finite-math-only`, `it's "\" \`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		words, err := split(Quote(text))
		require.NoError(t, err)
		assert.Equal(t, []string{text}, words)
		if o, err := Parse(text); err == nil {
			assert.Equal(t, o.Language(), parsed(t, o.Language()).Language())
		}
	})
}
