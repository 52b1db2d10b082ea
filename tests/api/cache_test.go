package api

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

// cacheUser runs programs that share a home, with a header in it.
type cacheUser struct {
	t    *testing.T
	home string
}

func (u cacheUser) folder() string { return filepath.Join(u.home, ".cache/clinker") }

func (u cacheUser) setHeader(text string) {
	require.NoError(u.t, os.WriteFile(filepath.Join(u.home, "step.h"), []byte(text), 0o600))
}

// expect runs the program, after a prefix for the shell.
func (u cacheUser) expect(step, prefix, options string) {
	command := exec.Command("sh", "-c", prefix+` "$0" "$1"`, harness.Built("hosts/cached-kernel"), options+" -I "+u.home)
	command.Env = append(os.Environ(), "HOME="+u.home, "XDG_CACHE_HOME=", "CLINKER_CACHE=", "MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0")
	output, err := command.CombinedOutput()
	assert.NoError(u.t, err, prefix)
	assert.Equal(u.t, step+"\n", string(output), prefix)
}

func (u cacheUser) entries() map[string]fs.FileInfo {
	paths, _ := filepath.Glob(filepath.Join(u.folder(), "*/*"))
	entries := map[string]fs.FileInfo{}
	for _, path := range paths {
		info, err := os.Stat(path)
		require.NoError(u.t, err)
		entries[path] = info
	}
	return entries
}

func TestCacheOnDisk(t *testing.T) {
	if testing.Short() {
		t.Skip("the cache does not depend on the device")
	}
	harness.Validate(t)
	u := cacheUser{t, t.TempDir()}
	u.setHeader("#ifndef STEP\n#define STEP 1\n#endif")

	u.expect("1", "CLINKER_CACHE=0", "")
	assert.NoDirExists(t, u.folder())
	u.expect("1", "ulimit -f 0;", "") // as on a full disk, nothing can be written
	assert.Empty(t, u.entries())

	require.NoError(t, os.Chmod(u.folder(), 0o500))
	asOrdinaryUser := ""
	if os.Geteuid() == 0 {
		asOrdinaryUser = "setpriv --bounding-set=-dac_override --inh-caps=-dac_override"
	}
	u.expect("1", asOrdinaryUser, "")
	assert.Empty(t, u.entries(), "in a read-only folder")
	require.NoError(t, os.Chmod(u.folder(), 0o700))

	var together sync.WaitGroup
	for range 3 {
		together.Go(func() { u.expect("1", "umask 0;", "") })
	}
	together.Wait()
	cold := u.entries()
	require.NotEmpty(t, cold)

	u.expect("1", "", "")
	warm := u.entries()
	require.Len(t, warm, len(cold))
	for path, entry := range warm {
		assert.True(t, os.SameFile(cold[path], entry) && entry.ModTime().After(cold[path].ModTime()), "a warm start reads each entry, and writes none")
		assert.Equal(t, fs.FileMode(0o600), entry.Mode())
		require.NoError(t, os.Truncate(path, entry.Size()-1))
	}
	u.expect("1", "", "")
	for path, entry := range u.entries() {
		assert.False(t, os.SameFile(warm[path], entry), "a damaged entry is replaced")
	}

	u.expect("2", "", "-DSTEP=2")
	u.setHeader("#define STEP 3")
	u.expect("3", "", "")
}
