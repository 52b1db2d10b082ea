package vk

// #include "binding.h"
// #cgo nocallback record_steps
// #cgo noescape CmdCopyBuffer
// #cgo nocallback CmdCopyBuffer
import "C"

import "unsafe"

// MaxStamps bounds the timestamps of one recording.
const MaxStamps = 512

// Commands is a command buffer. Those that NewCommands makes for one device share a pool and a queue,
// so only one thread at a time may use any of them.
type Commands struct {
	table   *C.device_table
	pool    C.VkCommandPool
	buffer  C.VkCommandBuffer
	bound   *Pipeline
	queries C.VkQueryPool
	stamps  C.uint32_t
	// Dispatches and barriers go to Vulkan in runs, which saves a call into C for each.
	steps     []C.step
	constants []byte
}

func (d *Device) newPool() (pool C.VkCommandPool, err error) {
	err = check(C.CreateCommandPool(d.table, &C.VkCommandPoolCreateInfo{
		sType:            C.VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		flags:            C.VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
		queueFamilyIndex: d.family,
	}, &pool))
	return pool, err
}

func (d *Device) newCommands(pool C.VkCommandPool, level C.VkCommandBufferLevel) (*Commands, error) {
	var buffer C.VkCommandBuffer
	err := check(C.AllocateCommandBuffers(d.table, &C.VkCommandBufferAllocateInfo{
		sType:       C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		commandPool: pool, level: level, commandBufferCount: 1,
	}, &buffer))
	return &Commands{table: d.table, pool: pool, buffer: buffer}, err
}

// NewCommands makes a command buffer to submit, which lasts as long as the device.
func (d *Device) NewCommands() (*Commands, error) {
	c, err := d.newCommands(d.pool, C.VK_COMMAND_BUFFER_LEVEL_PRIMARY)
	d.commands = append(d.commands, c)
	return c, err
}

// NewReusableCommands starts a recording that others Execute after its End, any number of times at once.
func (d *Device) NewReusableCommands() (*Commands, error) {
	pool, err := d.newPool()
	if err != nil {
		return nil, err
	}
	c, err := d.newCommands(pool, C.VK_COMMAND_BUFFER_LEVEL_SECONDARY)
	if err == nil {
		err = check(C.begin(c.table, c.buffer, C.VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT))
	}
	if err != nil {
		c.Destroy()
		return nil, err
	}
	return c, nil
}

// End ends a reusable recording.
func (c *Commands) End() error { return check(C.EndCommandBuffer(c.table, c.caughtUp())) }

// Destroy frees a reusable recording that the device no longer uses.
func (c *Commands) Destroy() { C.DestroyCommandPool(c.table, c.pool) }

// Execute runs a reusable recording.
func (c *Commands) Execute(reusable *Commands) {
	c.bound = nil
	C.CmdExecuteCommands(c.table, c.caughtUp(), reusable.buffer)
}

// Begin discards the last recording and starts another.
func (c *Commands) Begin() error {
	c.bound, c.stamps, c.steps, c.constants = nil, 0, c.steps[:0], c.constants[:0]
	return check(C.begin(c.table, c.buffer, C.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT))
}

// Submit ends the recording and queues it. The timeline reaches point when it has run.
func (c *Commands) Submit(point uint64) error {
	return check(C.submit(c.table, c.caughtUp(), C.uint64_t(point)))
}

const (
	computeStage = C.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
	bothStages   = computeStage | C.VK_PIPELINE_STAGE_TRANSFER_BIT
	shaderWrites = C.VK_ACCESS_SHADER_WRITE_BIT
	shaderAccess = shaderWrites | C.VK_ACCESS_SHADER_READ_BIT
	allWrites    = shaderWrites | C.VK_ACCESS_TRANSFER_WRITE_BIT
	allAccess    = allWrites | shaderAccess | C.VK_ACCESS_TRANSFER_READ_BIT
)

// ComputeBarrier orders earlier dispatches before later ones.
func (c *Commands) ComputeBarrier() {
	c.steps = append(c.steps, C.step{from: computeStage, writes: shaderWrites, to: computeStage, accesses: shaderAccess})
}

// Barrier orders all earlier commands before all later ones.
func (c *Commands) Barrier() {
	c.steps = append(c.steps, C.step{from: bothStages, writes: allWrites, to: bothStages, accesses: allAccess})
}

// HostBarrier makes earlier writes available to the host, which may also write over them.
func (c *Commands) HostBarrier() {
	c.steps = append(c.steps, C.step{from: bothStages, writes: allWrites, to: C.VK_PIPELINE_STAGE_HOST_BIT, accesses: C.VK_ACCESS_HOST_READ_BIT | C.VK_ACCESS_HOST_WRITE_BIT})
}

// Dispatch runs a pipeline. The set is 0 for a pipeline without descriptors.
func (c *Commands) Dispatch(p *Pipeline, set DescriptorSet, constants []byte, groups [3]uint32) {
	var bind C.VkPipeline
	if c.bound != p {
		c.bound, bind = p, p.handle
	}
	c.constants = append(c.constants, constants...)
	c.steps = append(c.steps, C.step{})
	s := &c.steps[len(c.steps)-1]
	s.pipeline, s.layout, s.set, s.bytes = bind, p.layout, C.VkDescriptorSet(set), C.uint32_t(len(constants))
	s.x, s.y, s.z = C.uint32_t(groups[0]), C.uint32_t(groups[1]), C.uint32_t(groups[2])
}

// caughtUp returns the command buffer, with all steps recorded.
func (c *Commands) caughtUp() C.VkCommandBuffer {
	if len(c.steps) > 0 {
		C.record_steps(c.table, c.buffer, &c.steps[0], C.size_t(len(c.steps)), unsafe.Pointer(unsafe.SliceData(c.constants)))
		c.steps, c.constants = c.steps[:0], c.constants[:0]
	}
	return c.buffer
}

// Run is a stretch of bytes to copy. It has the layout of a VkBufferCopy.
type Run struct{ From, To, Size uint64 }

// Copy copies between blocks.
func (c *Commands) Copy(from, to *Block, runs ...Run) {
	C.CmdCopyBuffer(c.table, c.caughtUp(), from.buffer, to.buffer, C.uint32_t(len(runs)), (*C.VkBufferCopy)(unsafe.Pointer(&runs[0])))
}

// Update writes host memory, as it is now, to a block. Both offset and size are multiples of 4, and size is at most 65,536.
func (c *Commands) Update(b *Block, offset, size uint64, host uintptr) {
	C.CmdUpdateBuffer(c.table, c.caughtUp(), b.buffer, C.VkDeviceSize(offset), C.VkDeviceSize(size), C.uintptr_t(host))
}

// Fill repeats a word. Both offset and size are multiples of 4.
func (c *Commands) Fill(b *Block, offset, size uint64, word uint32) {
	C.CmdFillBuffer(c.table, c.caughtUp(), b.buffer, C.VkDeviceSize(offset), C.VkDeviceSize(size), C.uint32_t(word))
}

// Stamp takes the time at which all earlier commands have finished.
func (c *Commands) Stamp() error {
	if c.queries == 0 {
		var pool C.VkQueryPool
		info := C.VkQueryPoolCreateInfo{sType: C.VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, queryType: C.VK_QUERY_TYPE_TIMESTAMP, queryCount: MaxStamps}
		if err := check(C.CreateQueryPool(c.table, &info, &pool)); err != nil {
			return err
		}
		c.queries = pool
	}
	C.stamp(c.table, c.caughtUp(), c.queries, c.stamps)
	c.stamps++
	return nil
}

// Stamps fills ticks with the first timestamps of a recording that has run.
func (c *Commands) Stamps(ticks []uint64) error {
	return check(C.GetQueryPoolResults(c.table, c.queries, C.uint32_t(len(ticks)), (*C.uint64_t)(&ticks[0])))
}
