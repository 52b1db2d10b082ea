// Package install tests `make install` and `make uninstall`, in temporary folders.
package install

import (
	"debug/elf"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

func run(t *testing.T, words ...string) string {
	t.Helper()
	output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func runMake(t *testing.T, words ...string) {
	t.Helper()
	run(t, append([]string{"make", "-C", "../..", "BUILD=" + harness.Built("")}, words...)...)
}

func filesUnder(t *testing.T, root string) (files []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func TestStagedInstallation(t *testing.T) {
	stage := filepath.Join(t.TempDir(), "my stage")
	runMake(t, "install", "DESTDIR="+stage, "PREFIX=/opt/cl")
	const registration = "etc/OpenCL/vendors/clinker.icd"
	installed := []string{registration, "opt/cl/bin/clinker", "opt/cl/lib/clinker/clinker", "opt/cl/lib/clinker/libclinker-core.so", "opt/cl/lib/clinker/libclinker.so"}
	require.Equal(t, installed, filesUnder(t, stage))
	assert.Equal(t, "/opt/cl/lib/clinker/libclinker.so\n", run(t, "cat", filepath.Join(stage, registration)))

	var driverBytes int64
	for _, name := range installed[2:] {
		file, err := elf.Open(filepath.Join(stage, name))
		require.NoError(t, err)
		needed, err := file.ImportedLibraries()
		require.NoError(t, err)
		for _, library := range needed {
			assert.Regexp(t, `^(lib(c|m|dl|pthread)\.so|ld-linux)`, library, "%s needs more than the C library", name)
		}
		require.NoError(t, file.Close())
		if info, err := os.Stat(filepath.Join(stage, name)); assert.NoError(t, err) && filepath.Ext(name) == ".so" {
			driverBytes += info.Size()
		}
	}
	assert.LessOrEqual(t, driverBytes, int64(15<<20))

	runMake(t, "uninstall", "DESTDIR="+stage, "PREFIX=/opt/other")
	assert.Equal(t, installed, filesUnder(t, stage), "after removing another installation")
	runMake(t, "uninstall", "DESTDIR="+stage, "PREFIX=/opt/cl")
	assert.Empty(t, filesUnder(t, stage))
}

func TestInstallationInTheHomeRunsAKernel(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	prefix := filepath.Join(home, ".local")
	settings := []string{"DESTDIR=" + home + "/stage", "HOME=" + home, "PREFIX=" + prefix}
	runMake(t, append(settings, "install")...)
	require.NoError(t, os.Rename(home+"/stage"+prefix, prefix))
	assert.Empty(t, filesUnder(t, home+"/stage"), "outside the home")

	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("OCL_ICD_VENDORS", prefix+"/etc/OpenCL/vendors")
	assert.Regexp(t, `(?s)driver +`+prefix+`.*ok +registration.*ok +device 0`, run(t, prefix+"/bin/clinker", "doctor"))
}
