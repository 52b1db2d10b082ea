package vk

// #include "binding.h"
import "C"

import (
	"sync"
	"unsafe"
)

// DescriptorKind is a VkDescriptorType.
type DescriptorKind uint32

// The kinds of descriptor.
const (
	SamplerDescriptor  DescriptorKind = C.VK_DESCRIPTOR_TYPE_SAMPLER
	SampledImage       DescriptorKind = C.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
	StorageImage       DescriptorKind = C.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
	UniformTexelBuffer DescriptorKind = C.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
	StorageTexelBuffer DescriptorKind = C.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
)

// Descriptor is a sampler, an image view or a buffer view.
type Descriptor uint64

// DescriptorSet holds the descriptors of one dispatch.
type DescriptorSet uint64

// Pipeline is a compute pipeline, with the descriptor sets that it needs.
type Pipeline struct {
	device    *Device
	handle    C.VkPipeline
	layout    C.VkPipelineLayout
	setLayout C.VkDescriptorSetLayout
	bindings  []DescriptorKind

	mu       sync.Mutex
	pools    []C.VkDescriptorPool
	freeSets []DescriptorSet
}

var entryPoint = C.CString("main")

func (d *Device) createLayout(sets ...C.VkDescriptorSetLayout) (layout C.VkPipelineLayout, err error) {
	var held pins
	defer held.Unpin()
	err = check(C.CreatePipelineLayout(d.table, &C.VkPipelineLayoutCreateInfo{
		sType:                  C.VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
		setLayoutCount:         C.uint32_t(len(sets)),
		pSetLayouts:            pin(&held, sets...),
		pushConstantRangeCount: 1,
		pPushConstantRanges:    pin(&held, C.VkPushConstantRange{stageFlags: C.VK_SHADER_STAGE_COMPUTE_BIT, size: C.uint32_t(d.Target.PushConstantBytes)}),
	}, &layout))
	return layout, err
}

// NewPipeline compiles a module, unless the cache has it. A subgroupSize of 0 leaves that to the driver.
func (d *Device) NewPipeline(code []uint32, bindings []DescriptorKind, subgroupSize uint32, cache *PipelineCache) (*Pipeline, error) {
	p := &Pipeline{device: d, layout: d.plainLayout, bindings: bindings}
	err := p.createLayouts()
	if err == nil {
		err = p.compile(code, subgroupSize, cache)
	}
	if err != nil {
		p.Destroy()
		return nil, err
	}
	return p, nil
}

func (p *Pipeline) createLayouts() error {
	if len(p.bindings) == 0 {
		return nil
	}
	bindings := make([]C.VkDescriptorSetLayoutBinding, len(p.bindings))
	for i, kind := range p.bindings {
		bindings[i] = C.VkDescriptorSetLayoutBinding{
			binding: C.uint32_t(i), descriptorType: C.VkDescriptorType(kind), descriptorCount: 1, stageFlags: C.VK_SHADER_STAGE_COMPUTE_BIT,
		}
	}
	var held pins
	defer held.Unpin()
	var setLayout C.VkDescriptorSetLayout
	err := check(C.CreateDescriptorSetLayout(p.device.table, &C.VkDescriptorSetLayoutCreateInfo{
		sType:        C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
		bindingCount: C.uint32_t(len(bindings)),
		pBindings:    pin(&held, bindings...),
	}, &setLayout))
	if err == nil {
		p.setLayout = setLayout
		p.layout, err = p.device.createLayout(setLayout)
	}
	return err
}

func (p *Pipeline) compile(code []uint32, subgroupSize uint32, cache *PipelineCache) error {
	table := p.device.table
	var held pins
	defer held.Unpin()
	var module C.VkShaderModule
	err := check(C.CreateShaderModule(table, &C.VkShaderModuleCreateInfo{
		sType:    C.VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		codeSize: C.size_t(4 * len(code)),
		pCode:    (*C.uint32_t)(pin(&held, code...)),
	}, &module))
	if err != nil {
		return err
	}
	defer C.DestroyShaderModule(table, module)
	var required unsafe.Pointer
	if subgroupSize != 0 {
		required = unsafe.Pointer(pin(&held, C.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, requiredSubgroupSize: C.uint32_t(subgroupSize),
		}))
	}
	var handle C.VkPipeline
	err = check(C.CreateComputePipelines(table, cache.handle, &C.VkComputePipelineCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
		stage: C.VkPipelineShaderStageCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, stage: C.VK_SHADER_STAGE_COMPUTE_BIT, module: module, pName: entryPoint,
			pNext: required,
		},
		layout: p.layout,
	}, &handle))
	p.handle = handle
	return err
}

// Destroy frees a pipeline that the device no longer uses.
func (p *Pipeline) Destroy() {
	table := p.device.table
	C.DestroyPipeline(table, p.handle)
	for _, pool := range p.pools {
		C.DestroyDescriptorPool(table, pool)
	}
	if p.setLayout != 0 {
		C.DestroyPipelineLayout(table, p.layout)
		C.DestroyDescriptorSetLayout(table, p.setLayout)
	}
}

// TakeSet returns a set that holds the descriptors, one for each binding.
func (p *Pipeline) TakeSet(descriptors []Descriptor) (DescriptorSet, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.freeSets) == 0 {
		if err := p.addSets(4 << min(len(p.pools), 6)); err != nil {
			return 0, err
		}
	}
	set := p.freeSets[len(p.freeSets)-1]
	p.freeSets = p.freeSets[:len(p.freeSets)-1]
	for i, kind := range p.bindings {
		C.write_descriptor(p.device.table, C.VkDescriptorSet(set), C.uint32_t(i), C.VkDescriptorType(kind), C.uint64_t(descriptors[i]))
	}
	return set, nil
}

// ReturnSet takes back a set that the device no longer uses.
func (p *Pipeline) ReturnSet(set DescriptorSet) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.freeSets = append(p.freeSets, set)
}

func (p *Pipeline) addSets(count int) error {
	sizes := make([]C.VkDescriptorPoolSize, len(p.bindings))
	for i, kind := range p.bindings {
		sizes[i] = C.VkDescriptorPoolSize{_type: C.VkDescriptorType(kind), descriptorCount: C.uint32_t(count)}
	}
	var held pins
	defer held.Unpin()
	var pool C.VkDescriptorPool
	err := check(C.CreateDescriptorPool(p.device.table, &C.VkDescriptorPoolCreateInfo{
		sType:         C.VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
		maxSets:       C.uint32_t(count),
		poolSizeCount: C.uint32_t(len(sizes)),
		pPoolSizes:    pin(&held, sizes...),
	}, &pool))
	if err != nil {
		return err
	}
	p.pools = append(p.pools, pool)
	layouts := make([]C.VkDescriptorSetLayout, count)
	for i := range layouts {
		layouts[i] = p.setLayout
	}
	sets := make([]DescriptorSet, count)
	err = check(C.AllocateDescriptorSets(p.device.table, &C.VkDescriptorSetAllocateInfo{
		sType:              C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
		descriptorPool:     pool,
		descriptorSetCount: C.uint32_t(count),
		pSetLayouts:        pin(&held, layouts...),
	}, (*C.VkDescriptorSet)(&sets[0])))
	if err == nil {
		p.freeSets = append(p.freeSets, sets...)
	}
	return err
}

// PipelineCache holds pipelines in the Vulkan driver's compiled form.
type PipelineCache struct {
	device *Device
	handle C.VkPipelineCache
}

// NewPipelineCache makes a cache from what Bytes returned earlier, or from nothing.
func (d *Device) NewPipelineCache(data []byte) (*PipelineCache, error) {
	var held pins
	defer held.Unpin()
	var handle C.VkPipelineCache
	err := check(C.CreatePipelineCache(d.table, &C.VkPipelineCacheCreateInfo{
		sType:           C.VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
		initialDataSize: C.size_t(len(data)),
		pInitialData:    unsafe.Pointer(pin(&held, data...)),
	}, &handle))
	return &PipelineCache{d, handle}, err
}

// Bytes returns the cache's contents, or nil if it holds no pipeline.
func (c *PipelineCache) Bytes() []byte {
	var size C.size_t
	if C.GetPipelineCacheData(c.device.table, c.handle, &size, nil) != C.VK_SUCCESS || size <= C.sizeof_VkPipelineCacheHeaderVersionOne {
		return nil
	}
	data := make([]byte, size)
	if C.GetPipelineCacheData(c.device.table, c.handle, &size, unsafe.Pointer(&data[0])) != C.VK_SUCCESS {
		return nil
	}
	return data[:size]
}

// Destroy frees the cache.
func (c *PipelineCache) Destroy() { C.DestroyPipelineCache(c.device.table, c.handle) }
