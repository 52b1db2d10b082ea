package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/icd/about"
	"clinker/icd/cache"
	"clinker/tests/harness"
)

func decode[T any](t *testing.T, got outcome) (value T) {
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &value), got)
	return value
}

func TestDoctor(t *testing.T) {
	clinker := install(t)
	folder, err := filepath.EvalSymlinks(os.Getenv("PWD"))
	require.NoError(t, err)
	driver, vendors := filepath.Join(folder, driverFile), t.TempDir()
	t.Setenv("OCL_ICD_VENDORS", vendors)
	t.Setenv("OCL_ICD_FILENAMES", "")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	write := func(path, text string) { require.NoError(t, os.WriteFile(path, []byte(text), 0o600)) }
	register := func(library string) { write(filepath.Join(vendors, "clinker.icd"), library+"\n") }
	expect := func(exit int, status, subject, pattern string) {
		t.Helper()
		got := clinker("doctor", "--json")
		assert.Equal(t, exit, got.status, got.stdout)
		for _, f := range decode[findings](t, got) {
			if f.Subject == subject {
				assert.Regexp(t, "^"+status+": .*"+pattern, f.Status+": "+f.Text+" -> "+f.Remedy)
				return
			}
		}
		t.Errorf("nothing about %s in %s", subject, got.stdout)
	}

	expect(1, problem, "driver", "libclinker.so: no such file.*make build")
	gate, err := os.ReadFile(harness.Built(driverFile))
	require.NoError(t, err)
	write(driverFile, string(gate))
	write(coreFile, "damaged")
	expect(1, problem, "device 0", "cannot run a kernel: .*libclinker-core.so")

	require.NoError(t, os.Remove(coreFile))
	require.NoError(t, os.Symlink(harness.Built(coreFile), coreFile))
	expect(0, warning, "registration", "only programs started by 'clinker run'.* -> echo '"+driver)
	register("/moved/libclinker.so")
	expect(1, problem, "registration", `"/moved/libclinker.so", which the loader does not open`)
	register(harness.Built(driverFile))
	expect(0, warning, "registration", "another copy")
	register(driver)
	assert.Regexp(t, `(?s)ok +registration +programs see these platforms: Clinker\n.*ok +device 0 .* ran a kernel\n.*ok +cache`, clinker("doctor").stdout)

	t.Setenv("VK_DRIVER_FILES", os.DevNull)
	expect(1, problem, "Vulkan", "unset VK_DRIVER_FILES")
	require.NoError(t, os.Chmod(cache.UserFolder(os.Getenv), 0o755))
	expect(1, warning, "cache", "other users can reach .* mode 700")
	write("libOpenCL.so.1", "damaged")
	t.Setenv("LD_LIBRARY_PATH", folder)
	expect(1, problem, "OpenCL loader", "apt install ocl-icd")
}

func TestCache(t *testing.T) {
	clinker := install(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("CLINKER_CACHE", "")
	folder := cache.UserFolder(os.Getenv)
	entries, err := cache.OpenUsers(os.Getenv)
	require.NoError(t, err)
	entries.Put(cache.Key{1}, make([]byte, 1<<20))
	entries.Put(cache.Key{2}, make([]byte, 1<<19))
	foreign := filepath.Join(folder, "notes.txt")
	require.NoError(t, os.WriteFile(foreign, nil, 0o600))

	assert.Equal(t, outcome{0, "folder   " + folder + "\nentries  2\nsize     1.5 of 512 MiB\n", ""}, clinker("cache"))
	assert.Equal(t, outcome{0, "removed 2 entries from " + folder + "\n", ""}, clinker("cache", "clear"))
	assert.FileExists(t, foreign)
	t.Setenv("CLINKER_CACHE", "0")
	assert.Equal(t, cacheState{folder, 0, 0, cache.UserBytes, cache.ErrOff.Error()}, decode[cacheState](t, clinker("cache", "--json")))
	assert.Equal(t, 1, clinker("cache", "claer").status)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	clinker := install(t)
	assert.Equal(t, outcome{0, "clinker version " + about.Version + "\n", ""}, clinker("--version"))
	assert.Regexp(t, `(?s)cache.*compile.*completion.*devices.*doctor.*run`, clinker("--help").stdout)
	assert.Contains(t, clinker("completion", "bash").stdout, "__start_clinker")
	assert.Contains(t, clinker("__complete", "compile", "--device", "").stdout, "portable\nminimal\n")
}
