package object

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"clinker/icd/cl"
	"clinker/icd/trace"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/vk"
)

// maxVariants bounds the pipelines that one kernel keeps.
const maxVariants = 128

// compiledKernel is a kernel's code for one device, with the variants that launches have needed.
type compiledKernel struct {
	*translate.Kernel
	device   *Device
	mu       sync.Mutex
	variants *simplelru.LRU[string, *variant]
	// last is the variant that was used last, while the cache has it.
	last *variant
	heat heat
	// loops is set once a variant has a loop.
	loops  atomic.Bool
	closed bool
	// spare is from the last kernel object that was destroyed. The program's lock guards it.
	spare *workspace
}

// variant is a shader on the device. The cache holds it, and so does each launch.
type variant struct {
	*translate.Shader
	key      string
	pipeline *vk.Pipeline
	data     dataBlock
	holds    atomic.Int32
}

func newCompiledKernel(code *translate.Kernel, d *Device) *compiledKernel {
	k := &compiledKernel{Kernel: code, device: d}
	k.variants, _ = simplelru.NewLRU(maxVariants, func(_ string, v *variant) { // It fails only for a bad size.
		k.last = nil
		v.drop()
	})
	return k
}

// close drops the variants, and any that is still being compiled.
func (k *compiledKernel) close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closed = true
	k.variants.Purge()
}

func (v *variant) hold() { v.holds.Add(1) }

func (v *variant) drop() {
	if v.holds.Add(-1) == 0 {
		v.pipeline.Destroy()
		v.data.span.Free()
	}
}

// variant returns, and holds, the variant that runs a part of a launch.
func (k *compiledKernel) variant(l *lane, part *translate.Part) (v *variant, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	key, ok := unsafe.String(unsafe.SliceData(part.Key), len(part.Key)), true
	if v = k.last; v == nil || v.key != key {
		v, ok = k.variants.Get(key)
	}
	if !ok {
		began := time.Now()
		if v, err = l.newVariant(k.Kernel, part); err != nil {
			return nil, err
		}
		k.variants.Add(v.key, v)
		k.loops.CompareAndSwap(false, v.Loops)
		k.heat.noteCompilation(l.backend, time.Since(began))
	}
	if err := v.data.upload(l, v.DataBytes, v.DataAt, v); err != nil {
		return nil, err
	}
	k.last = v
	v.hold()
	return v, nil
}

// compileAhead adds a part's variant, and holds up no launch meanwhile. It reports whether it could.
func (k *compiledKernel) compileAhead(b *backend, part *translate.Part) bool {
	key := string(part.Key)
	k.mu.Lock()
	needed := !k.closed && !k.variants.Contains(key)
	k.mu.Unlock()
	if !needed {
		return true
	}
	v, err := b.newVariant(k.Kernel, part)
	if err != nil {
		return false
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	compiling.RLock()
	defer compiling.RUnlock()
	switch {
	case exiting.Load():
	case k.closed || k.variants.Contains(key):
		v.drop()
	default:
		k.variants.Add(key, v)
	}
	return true
}

var descriptorKinds = map[translate.BindingKind]vk.DescriptorKind{
	translate.SampledImage:       vk.SampledImage,
	translate.StorageImage:       vk.StorageImage,
	translate.UniformTexelBuffer: vk.UniformTexelBuffer,
	translate.StorageTexelBuffer: vk.StorageTexelBuffer,
	translate.SamplerBinding:     vk.SamplerDescriptor,
}

func (b *backend) newVariant(k *translate.Kernel, part *translate.Part) (v *variant, err error) {
	if trace.On {
		defer trace.Since(queue.Now(), "build", "compile "+k.Name, nil)
	}
	v = &variant{key: string(part.Key)}
	if v.Shader, err = k.Specialize(part); err != nil {
		return nil, cl.OUT_OF_RESOURCES.Because("cannot compile kernel %s for this launch: %v", k.Name, err)
	}
	bindings, err := b.bindingsOf(v.Shader)
	if err != nil {
		return nil, err
	}
	if v.pipeline, err = b.newPipeline(v.Code, bindings, v.SubgroupSize); err != nil {
		return nil, explain(err, cl.OUT_OF_RESOURCES, "the Vulkan driver cannot compile kernel "+k.Name)
	}
	b.compiled.Do(b.armExit)
	v.Code = nil
	v.holds.Store(1)
	return v, nil
}

func (b *backend) bindingsOf(s *translate.Shader) (kinds []vk.DescriptorKind, err error) {
	counts := map[vk.DescriptorKind]uint32{}
	for _, binding := range s.Bindings {
		kinds = append(kinds, descriptorKinds[binding.Kind])
		counts[descriptorKinds[binding.Kind]]++
	}
	limits := b.device.Images
	if counts[vk.SampledImage]+counts[vk.UniformTexelBuffer] > limits.MaxSampled ||
		counts[vk.StorageImage]+counts[vk.StorageTexelBuffer] > limits.MaxStorage || counts[vk.SamplerDescriptor] > limits.MaxSamplers {
		return nil, cl.OUT_OF_RESOURCES.Because("the device allows a kernel %d images to read, %d to write and %d samplers",
			limits.MaxSampled, limits.MaxStorage, limits.MaxSamplers)
	}
	return kinds, nil
}
