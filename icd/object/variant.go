package object

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"clinker/icd/cl"
	"clinker/memory"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/vk"
)

// maxVariants bounds the pipelines that one kernel keeps.
const maxVariants = 128

// compiledKernel is a kernel's code for one device, with the variants that launches have needed.
type compiledKernel struct {
	*translate.Kernel
	mu       sync.Mutex
	variants *simplelru.LRU[string, *variant]
}

// variant is a shader on the device. The cache holds it, and so does each launch.
type variant struct {
	*translate.Shader
	pipeline *vk.Pipeline
	data     memory.Span
	holds    atomic.Int32
}

func newCompiledKernel(code *translate.Kernel) *compiledKernel {
	variants, _ := simplelru.NewLRU(maxVariants, func(_ string, v *variant) { v.drop() }) // It fails only for a bad size.
	return &compiledKernel{Kernel: code, variants: variants}
}

func (v *variant) drop() {
	if v.holds.Add(-1) == 0 {
		v.pipeline.Destroy()
		v.data.Free()
	}
}

// variant returns, and holds, the variant that runs a part of a launch.
func (k *compiledKernel) variant(l *lane, part *translate.Part) (v *variant, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	v, ok := k.variants.Get(unsafe.String(unsafe.SliceData(part.Key), len(part.Key)))
	if !ok {
		if v, err = l.newVariant(k.Kernel, part); err != nil {
			return nil, err
		}
		k.variants.Add(string(part.Key), v)
	}
	v.holds.Add(1)
	return v, nil
}

var descriptorKinds = map[translate.BindingKind]vk.DescriptorKind{
	translate.SampledImage:       vk.SampledImage,
	translate.StorageImage:       vk.StorageImage,
	translate.UniformTexelBuffer: vk.UniformTexelBuffer,
	translate.StorageTexelBuffer: vk.StorageTexelBuffer,
	translate.SamplerBinding:     vk.SamplerDescriptor,
}

func (l *lane) newVariant(k *translate.Kernel, part *translate.Part) (v *variant, err error) {
	v = new(variant)
	if v.Shader, err = k.Specialize(part); err != nil {
		return nil, cl.OUT_OF_RESOURCES.Because("cannot compile kernel %s for this launch: %v", k.Name, err)
	}
	bindings, err := l.bindingsOf(v.Shader)
	if err != nil {
		return nil, err
	}
	if v.pipeline, err = l.newPipeline(v.Code, bindings); err != nil {
		return nil, cl.OUT_OF_RESOURCES.Because("the Vulkan driver cannot compile kernel %s: %v", k.Name, err)
	}
	l.compiled.Do(l.armExit)
	v.Code = nil
	v.holds.Store(1)
	if err := l.uploadData(v); err != nil {
		v.drop()
		return nil, err
	}
	return v, nil
}

func (l *lane) bindingsOf(s *translate.Shader) (kinds []vk.DescriptorKind, err error) {
	counts := map[vk.DescriptorKind]uint32{}
	for _, b := range s.Bindings {
		kinds = append(kinds, descriptorKinds[b.Kind])
		counts[descriptorKinds[b.Kind]]++
	}
	limits := l.device.Images
	if counts[vk.SampledImage]+counts[vk.UniformTexelBuffer] > limits.MaxSampled ||
		counts[vk.StorageImage]+counts[vk.StorageTexelBuffer] > limits.MaxStorage || counts[vk.SamplerDescriptor] > limits.MaxSamplers {
		return nil, cl.OUT_OF_RESOURCES.Because("the device allows a kernel %d images to read, %d to write and %d samplers",
			limits.MaxSampled, limits.MaxStorage, limits.MaxSamplers)
	}
	return kinds, nil
}

// dataJob uploads a variant's constant data.
type dataJob struct {
	*copyJob
	variant *variant
	staging memory.Span
}

func (j *dataJob) Release() {
	j.staging.Free()
	j.variant.drop()
}

func (v *variant) dataBox() (memory.End, memory.Extent) {
	return v.data.End(memory.Area{}), memory.Line(uint64(v.DataBytes))
}

func (l *lane) uploadData(v *variant) (err error) {
	if v.DataBytes == 0 {
		return nil
	}
	if v.data, err = l.heap.Allocate(uint64(v.DataBytes), vk.OnDevice); err != nil {
		return err
	}
	staging, err := l.heap.Allocate(uint64(v.DataBytes), vk.OnHost)
	if err != nil {
		return err
	}
	copy(staging.Bytes(), v.DataAt(v.data.Address()))
	v.holds.Add(1)
	end, size := v.dataBox()
	return l.private().Enqueue(&dataJob{l.newCopy(staging.End(memory.Area{}), end, size), v, staging}, queue.Options{})
}
