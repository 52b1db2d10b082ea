// Package layout checks the rules that the repository's imports follow.
package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers may import only themselves and those after them.
var layers = []string{"tests", "cmd", "icd", "sync", "memory", "vk", "translate", "spirv"}

// goList gives the words that a template yields for each matching package, by the package's path.
func goList(t *testing.T, template, pattern string) map[string][]string {
	command := exec.Command("go", "list", "-f", "{{.ImportPath}} "+template, pattern)
	command.Stderr = t.Output()
	output, err := command.Output()
	require.NoError(t, err)
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	require.NotEmpty(t, packages)
	return packages
}

func layerOf(path string) int { return slices.Index(layers, strings.Split(path, "/")[1]) }

func TestImportsPointDown(t *testing.T) {
	for path, imports := range goList(t, `{{join .Imports " "}}`, "clinker/...") {
		require.NotEqual(t, -1, layerOf(path), "%s lies in no layer", path)
		for _, imported := range imports {
			if strings.HasPrefix(imported, "clinker/") {
				assert.LessOrEqual(t, layerOf(path), layerOf(imported), "%s imports %s", path, imported)
			}
		}
	}
}

func TestCompilerIsPureGo(t *testing.T) {
	for path, dependencies := range goList(t, `{{join .Deps " "}}`, "clinker/translate") {
		assert.NotContains(t, dependencies, "runtime/cgo", path)
	}
}

func TestDriverLinksNoToolsAndStartsNoProcess(t *testing.T) {
	for _, dependencies := range goList(t, `{{join .Deps " "}}`, "clinker/cmd/core") {
		assert.NotContains(t, dependencies, "clinker/spirv/tools")
		assert.NotContains(t, dependencies, "os/exec")
	}
}
