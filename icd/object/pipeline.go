package object

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"clinker/icd/about"
	"clinker/icd/cache"
	"clinker/icd/guest"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/vk"
)

var diskCache = sync.OnceValue(func() *cache.Cache {
	c, err := cache.OpenUsers(guest.Getenv)
	if err != nil && !errors.Is(err, cache.ErrOff) {
		guest.Log("no cache on disk: " + err.Error())
	}
	return c
})

// cached lets a program's kernels keep their shaders on disk.
func cached(code *translate.Program) *translate.Program {
	if code != nil && about.Build != "" && diskCache() != nil {
		code.UseStore(diskCache(), about.Build)
	}
	return code
}

// pipelineKey need not name the compiler's release or the program's source, since it covers the module itself.
func pipelineKey(d *vk.Device, code []uint32, bindings []vk.DescriptorKind, subgroupSize uint32) cache.Key {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, d.Name, d.DriverInfo, d.DriverUUID, d.CacheUUID, d.Target, bindings, subgroupSize)
	hash.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(code))), 4*len(code)))
	return cache.Key(hash.Sum(nil))
}

func (b *backend) newPipeline(code []uint32, bindings []vk.DescriptorKind, subgroupSize uint32) (*vk.Pipeline, error) {
	compiling.RLock()
	defer compiling.RUnlock()
	if exiting.Load() {
		return nil, queue.ErrClosed
	}
	key := pipelineKey(b.device, code, bindings, subgroupSize)
	stored := diskCache().Get(key)
	compiled, err := b.device.NewPipelineCache(stored)
	if err != nil {
		return nil, err
	}
	defer compiled.Destroy()
	pipeline, err := b.device.NewPipeline(code, bindings, subgroupSize, compiled)
	if err == nil && stored == nil {
		diskCache().Put(key, compiled.Bytes())
	}
	return pipeline, err
}
