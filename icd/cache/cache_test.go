package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func open(t *testing.T, size int64) *Cache {
	c, err := Open(filepath.Join(t.TempDir(), "cache"), size)
	require.NoError(t, err)
	return c
}

func TestEntryComesBackUnlessDamaged(t *testing.T) {
	c, key := open(t, 1<<20), Key{1}
	assert.Nil(t, c.Get(key))
	c.Put(key, []byte("code"))
	assert.Equal(t, []byte("code"), c.Get(key))

	stored, err := os.ReadFile(c.path(key))
	require.NoError(t, err)
	other := Key{1, 1}
	require.NoError(t, os.WriteFile(c.path(other), stored, 0o600))
	assert.Nil(t, c.Get(other), "an entry under another key's name")
	for i := range stored {
		flipped := bytes.Clone(stored)
		flipped[i]++
		for _, damaged := range [][]byte{stored[:i], flipped} {
			require.NoError(t, os.WriteFile(c.path(key), damaged, 0o600))
			assert.Nil(t, c.Get(key))
		}
	}
}

func TestLeastRecentlyUsedEntryGoes(t *testing.T) {
	c, data := open(t, shards*2500), make([]byte, 1000)
	used, idle, fresh := Key{0, 1}, Key{0, 2}, Key{0, 3}
	for i, key := range []Key{used, idle} {
		c.Put(key, data)
		require.NoError(t, os.Chtimes(c.path(key), time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	c.Get(used)
	c.Put(fresh, data)
	c.Put(Key{0, 4}, make([]byte, 2500))
	assert.Equal(t, [][]byte{data, nil, data, nil}, [][]byte{c.Get(used), c.Get(idle), c.Get(fresh), c.Get(Key{0, 4})})
}

func TestWritersDoNotTearAnEntry(t *testing.T) {
	c := open(t, 1<<30)
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			for range 20 {
				c.Put(Key{}, bytes.Repeat([]byte{byte(writer)}, 10000))
				if got := c.Get(Key{}); assert.Len(t, got, 10000) {
					assert.Equal(t, len(got), bytes.Count(got, got[:1]))
				}
			}
		})
	}
	writers.Wait()
}

func TestUnsuitableFolderIsNoCache(t *testing.T) {
	shared, file := t.TempDir(), filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.Chmod(shared, 0o777))
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for _, folder := range []string{shared, file, "relative"} {
		c, err := Open(folder, 1<<20)
		assert.Error(t, err, folder)
		assert.Nil(t, c, folder)
		c.Put(Key{}, []byte("code"))
		assert.Nil(t, c.Get(Key{}))
	}
}
