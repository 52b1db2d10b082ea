package object

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"
	"unsafe"

	"clinker/icd/cache"
	"clinker/icd/guest"
	"clinker/sync/queue"
	"clinker/vk"
)

const pipelineCacheBytes = 512 << 20

var pipelineCache = sync.OnceValue(func() *cache.Cache {
	if guest.Getenv("CLINKER_CACHE") == "0" {
		return nil
	}
	folder := guest.Getenv("XDG_CACHE_HOME")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(guest.Getenv("HOME"), ".cache")
	}
	return cache.Open(filepath.Join(folder, "clinker"), pipelineCacheBytes)
})

// pipelineKey need not name the compiler's release or the program's source, since it covers the module itself.
func pipelineKey(d *vk.Device, code []uint32, bindings []vk.DescriptorKind) cache.Key {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, d.Name, d.DriverInfo, d.DriverUUID, d.CacheUUID, d.Target, bindings)
	hash.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(code))), 4*len(code)))
	return cache.Key(hash.Sum(nil))
}

func (b *backend) newPipeline(code []uint32, bindings []vk.DescriptorKind) (*vk.Pipeline, error) {
	compiling.RLock()
	defer compiling.RUnlock()
	if exiting.Load() {
		return nil, queue.ErrClosed
	}
	key := pipelineKey(b.device, code, bindings)
	stored := pipelineCache().Get(key)
	compiled, err := b.device.NewPipelineCache(stored)
	if err != nil {
		return nil, err
	}
	defer compiled.Destroy()
	pipeline, err := b.device.NewPipeline(code, bindings, compiled)
	if err == nil && stored == nil {
		pipelineCache().Put(key, compiled.Bytes())
	}
	return pipeline, err
}
