package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"clinker/vk"
)

func devicesCommand() *cobra.Command {
	return lists(&cobra.Command{
		Use:   "devices",
		Short: "List the devices that OpenCL programs see, and say why others are left out",
	}, listDevices)
}

// findDevices returns the usable devices in OpenCL's order, and the rest.
func findDevices() (usable, unusable []*vk.PhysicalDevice, err error) {
	mask, err := vk.ParseMask(os.Getenv("CLINKER_MASK"))
	if err != nil {
		return nil, nil, fmt.Errorf("CLINKER_MASK: %w", err)
	}
	all, err := vk.PhysicalDevices(mask)
	for _, d := range all {
		if d.Unusable == "" {
			usable = append(usable, d)
		} else {
			unusable = append(unusable, d)
		}
	}
	return usable, unusable, err
}

type deviceList struct {
	Devices []usableDevice  `json:"devices"`
	LeftOut []leftOutDevice `json:"left_out"`
}

type usableDevice struct {
	Name             string   `json:"name"`
	Kind             string   `json:"kind"`
	ComputeUnits     uint32   `json:"compute_units"`
	Driver           string   `json:"vulkan_driver"`
	MemoryBytes      uint64   `json:"memory_bytes"`
	BufferBytes      uint64   `json:"max_buffer_bytes"`
	WorkGroupSize    uint32   `json:"max_work_group_size"`
	LocalMemoryBytes uint32   `json:"local_memory_bytes"`
	FloatTypes       []string `json:"float_types"`
}

type leftOutDevice struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func describe(d *vk.PhysicalDevice) usableDevice {
	t := &d.Target
	floats := []string{"float"}
	if t.HasDouble() {
		floats = append(floats, "double")
	}
	if t.HasHalf() {
		floats = append(floats, "half")
	}
	return usableDevice{
		Name: d.Name, Kind: d.Kind.String(), ComputeUnits: t.ComputeUnits, Driver: strings.TrimSuffix(d.DriverName+", "+d.DriverInfo, ", "),
		MemoryBytes: d.MemoryBytes, BufferBytes: d.MaxAllocation,
		WorkGroupSize: t.MaxInvocations, LocalMemoryBytes: t.LocalMemoryBytes, FloatTypes: floats,
	}
}

var errNoDevice = errors.New("there is no usable Vulkan device")

func listDevices() (listing, error) {
	usable, unusable, err := findDevices()
	list := deviceList{[]usableDevice{}, []leftOutDevice{}}
	for _, d := range usable {
		list.Devices = append(list.Devices, describe(d))
	}
	for _, d := range unusable {
		list.LeftOut = append(list.LeftOut, leftOutDevice{d.Name, d.Unusable})
	}
	if err == nil && len(usable) == 0 {
		err = errNoDevice
	}
	return list, err
}

func (l deviceList) print(out io.Writer) {
	for i, d := range l.Devices {
		fmt.Fprintf(out, "%d: %s\n", i, d.Name)
		fmt.Fprintf(out, "   kind\t%s, %d compute units\n", d.Kind, d.ComputeUnits)
		fmt.Fprintf(out, "   Vulkan driver\t%s\n", d.Driver)
		fmt.Fprintf(out, "   memory\t%d MiB, at most %d MiB in one buffer\n", d.MemoryBytes>>20, d.BufferBytes>>20)
		fmt.Fprintf(out, "   work-group\t%d work-items, %d KiB of local memory\n", d.WorkGroupSize, d.LocalMemoryBytes>>10)
		fmt.Fprintf(out, "   floating point\t%s\n", strings.Join(d.FloatTypes, ", "))
	}
	for _, d := range l.LeftOut {
		fmt.Fprintf(out, "left out: %s: %s\n", d.Name, d.Reason)
	}
}
