package vk

// #include "binding.h"
import "C"

import (
	"errors"
	"math/bits"
)

// Placement says where memory should lie.
type Placement uint8

// The placements. All but OnDevice are mapped and coherent.
const (
	// OnDevice is the device's fastest memory.
	OnDevice Placement = iota
	// OnHost is memory that the host reads and writes quickly.
	OnHost
	// Upload is memory that the host only writes, and shaders read.
	Upload
	Placements
)

const (
	deviceLocal = C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	hostCached  = C.VK_MEMORY_PROPERTY_HOST_CACHED_BIT
	mappable    = C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
)

// preferences lists each placement's memory properties, best first.
var preferences = [Placements][]C.VkMemoryPropertyFlags{
	OnDevice: {deviceLocal, 0},
	OnHost:   {mappable | hostCached, mappable},
	Upload:   {mappable | deviceLocal, mappable},
}

// Block is one allocation, with a buffer that covers it unless it is for images.
type Block struct {
	Size, Address uint64
	// Host is where the block is mapped, or 0.
	Host uintptr

	buffer C.VkBuffer
	memory C.VkDeviceMemory
	// kind is the memory type, as a bit.
	kind uint32
}

var errNoMemoryType = errors.New("the device has no suitable memory type")

// allocateMemory relies on Vulkan's order of memory types: the first that has some properties has fewest others.
func (d *Device) allocateMemory(b *Block, size uint64, kinds uint32, where Placement) error {
	err := errNoMemoryType
	for _, wanted := range preferences[where] {
		for rest := kinds; rest != 0; rest &= rest - 1 {
			index := bits.TrailingZeros32(rest)
			if d.memory.memoryTypes[index].propertyFlags&wanted != wanted {
				continue
			}
			var memory C.VkDeviceMemory
			if err = check(C.allocate_block(d.table, C.VkDeviceSize(size), C.uint32_t(index), C.uintptr_t(b.Host), &memory)); err == nil {
				b.memory, b.kind = memory, 1<<index
				return nil
			}
			if where == OnDevice {
				return err // Host memory in its place would be many times slower, without a word.
			}
			break
		}
	}
	return err
}

// Allocate makes a block for buffers.
func (d *Device) Allocate(size uint64, where Placement) (*Block, error) {
	return d.newBlock(&Block{Size: size}, ^uint32(0), where)
}

// Import makes a block of the host's memory. Both host and size are multiples of ImportAlignment.
func (d *Device) Import(host uintptr, size uint64) (*Block, error) {
	properties := C.VkMemoryHostPointerPropertiesEXT{sType: C.VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT}
	if err := check(C.GetMemoryHostPointerPropertiesEXT(d.table, C.uintptr_t(host), &properties)); err != nil {
		return nil, err
	}
	return d.newBlock(&Block{Size: size, Host: host}, uint32(properties.memoryTypeBits), OnHost)
}

func (d *Device) newBlock(b *Block, kinds uint32, where Placement) (*Block, error) {
	if err := d.fillBlock(b, kinds, where); err != nil {
		d.Free(b)
		return nil, err
	}
	return b, nil
}

func (d *Device) fillBlock(b *Block, kinds uint32, where Placement) error {
	var buffer C.VkBuffer
	if err := check(C.create_block(d.table, C.VkDeviceSize(b.Size), C.int(min(b.Host, 1)), &buffer)); err != nil {
		return err
	}
	b.buffer = buffer
	var needs C.VkMemoryRequirements
	C.GetBufferMemoryRequirements(d.table, buffer, &needs)
	if b.Host != 0 && uint64(needs.size) > b.Size {
		return errNoMemoryType
	}
	if err := d.allocateMemory(b, uint64(needs.size), kinds&uint32(needs.memoryTypeBits), where); err != nil {
		return err
	}
	if err := check(C.BindBufferMemory(d.table, buffer, b.memory)); err != nil {
		return err
	}
	b.Address = uint64(C.GetBufferDeviceAddress(d.table, &C.VkBufferDeviceAddressInfo{sType: C.VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, buffer: buffer}))
	if where == OnDevice || b.Host != 0 {
		return nil
	}
	var host C.uintptr_t
	err := check(C.MapMemory(d.table, b.memory, &host))
	b.Host = uintptr(host)
	return err
}

// AllocateForImages makes a block that suits the given image, and most others.
func (d *Device) AllocateForImages(size uint64, like *Image) (*Block, error) {
	b := &Block{Size: size}
	return b, d.allocateMemory(b, size, like.kinds, OnDevice)
}

// Free destroys a block that the device no longer uses.
func (d *Device) Free(b *Block) {
	C.DestroyBuffer(d.table, b.buffer)
	C.FreeMemory(d.table, b.memory)
}
