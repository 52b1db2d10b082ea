// Package cache keeps compiled code on disk. Any number of processes may share a cache,
// and no failure of it is an error: a lost entry is only compiled again.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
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

// Open returns a cache of at most so many bytes, or nil if the folder cannot be the user's alone.
func Open(folder string, size int64) *Cache {
	if !filepath.IsAbs(folder) || os.MkdirAll(folder, 0o700) != nil {
		return nil
	}
	info, err := os.Stat(folder)
	if err != nil || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return nil
	}
	return &Cache{folder, size / shards}
}

func (c *Cache) path(key Key) string {
	return filepath.Join(c.folder, fmt.Sprintf("%02x", key[0]%shards), hex.EncodeToString(key[:]))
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
	if c == nil || len(data) == 0 || size > c.shardBytes {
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

func trim(shard string, keep int64) {
	entries, _ := os.ReadDir(shard)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if keep -= file.Size(); keep < 0 {
			_ = os.Remove(filepath.Join(shard, file.Name()))
		}
	}
}
