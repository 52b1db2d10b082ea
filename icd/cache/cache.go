// Package cache keeps compiled code on disk. Any number of processes may share a cache,
// and no failure of it is an error: a lost entry is only compiled again.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// The entries are spread over shards that are trimmed apart, so that a write never lists the whole cache.
const shards = 64

// Key is a hash of everything that an entry depends on.
type Key = [sha256.Size]byte

// Cache is a folder of entries. A nil Cache holds nothing.
type Cache struct {
	folder     string
	shardBytes int64
}

// UserBytes is the size of the user's cache.
const UserBytes = 512 << 20

// ErrOff says that the user wants no cache.
var ErrOff = errors.New("CLINKER_CACHE=0 turns it off")

// UserFolder is where the user's cache lies.
func UserFolder(getenv func(string) string) string {
	folder := getenv("XDG_CACHE_HOME")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(getenv("HOME"), ".cache")
	}
	return filepath.Join(folder, "clinker")
}

// OpenUsers opens the user's cache.
func OpenUsers(getenv func(string) string) (*Cache, error) {
	if getenv("CLINKER_CACHE") == "0" {
		return nil, ErrOff
	}
	return Open(UserFolder(getenv), UserBytes)
}

// Open returns a cache of at most so many bytes, or nil and why the folder cannot be the user's alone.
func Open(folder string, size int64) (*Cache, error) {
	if !filepath.IsAbs(folder) {
		return nil, errors.New("neither XDG_CACHE_HOME nor HOME is an absolute path")
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	switch info, err := os.Stat(folder); {
	case err != nil:
		return nil, err
	case int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid():
		return nil, fmt.Errorf("%s belongs to another user", folder)
	case info.Mode().Perm()&0o077 != 0:
		return nil, fmt.Errorf("other users can reach %s", folder)
	}
	return &Cache{folder, size / shards}, nil
}

func shardPath(folder string, shard byte) string {
	return filepath.Join(folder, fmt.Sprintf("%02x", shard%shards))
}

func (c *Cache) path(key Key) string {
	return filepath.Join(shardPath(c.folder, key[0]), hex.EncodeToString(key[:]))
}

func checksum(key Key, data []byte) []byte {
	hash := sha256.New()
	hash.Write(key[:])
	hash.Write(data)
	return hash.Sum(nil)
}

// Get returns an entry, or nil.
func (c *Cache) Get(key Key) []byte {
	if c == nil {
		return nil
	}
	stored, err := os.ReadFile(c.path(key))
	if err != nil || len(stored) < sha256.Size || !bytes.Equal(stored[:sha256.Size], checksum(key, stored[sha256.Size:])) {
		return nil
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	return stored[sha256.Size:]
}

// Put stores an entry, and evicts those that were used longest ago.
func (c *Cache) Put(key Key, data []byte) {
	size := int64(sha256.Size + len(data))
	if c == nil || len(data) == 0 || size > c.shardBytes || !mayWrite(size) {
		return
	}
	shard := filepath.Dir(c.path(key))
	_ = os.MkdirAll(shard, 0o700)
	trim(shard, c.shardBytes-size)
	file, err := os.CreateTemp(shard, "new-")
	if err != nil {
		return
	}
	_, err = file.Write(append(checksum(key, data), data...))
	if file.Close() != nil || err != nil || os.Rename(file.Name(), c.path(key)) != nil {
		_ = os.Remove(file.Name())
	}
}

// mayWrite is needed because a write past `ulimit -f` does not fail, but kills the process.
func mayWrite(size int64) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit) == nil && uint64(size) <= limit.Cur
}

func list(shard string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(shard)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

func trim(shard string, keep int64) {
	files := list(shard)
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if keep -= file.Size(); keep < 0 {
			_ = os.Remove(filepath.Join(shard, file.Name()))
		}
	}
}

// Usage counts the entries in a cache's folder, and their bytes.
func Usage(folder string) (entries int, size int64) {
	for shard := range byte(shards) {
		for _, file := range list(shardPath(folder, shard)) {
			entries, size = entries+1, size+file.Size()
		}
	}
	return entries, size
}

// Clear removes the entries in a cache's folder. Other processes may be using it.
func Clear(folder string) error {
	for shard := range byte(shards) {
		for _, file := range list(shardPath(folder, shard)) {
			if err := os.Remove(filepath.Join(shardPath(folder, shard), file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
