package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"clinker/vk"
)

func devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "devices",
		Short: "List the devices that OpenCL programs see, and say why others are left out",
		Args:  cobra.NoArgs,
		RunE:  listDevices,
	}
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

func listDevices(cmd *cobra.Command, _ []string) error {
	usable, unusable, err := findDevices()
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for i, d := range usable {
		t := &d.Target
		optional := []string{"float"}
		if t.HasDouble() {
			optional = append(optional, "double")
		}
		if t.HasHalf() {
			optional = append(optional, "half")
		}
		fmt.Fprintf(out, "%d: %s\n", i, d.Name)
		fmt.Fprintf(out, "   kind\t%v, %d compute units\n", d.Kind, t.ComputeUnits)
		fmt.Fprintf(out, "   Vulkan driver\t%s, %s\n", d.DriverName, d.DriverInfo)
		fmt.Fprintf(out, "   memory\t%d MiB, at most %d MiB in one buffer\n", d.MemoryBytes>>20, d.MaxAllocation>>20)
		fmt.Fprintf(out, "   work-group\t%d work-items, %d KiB of local memory\n", t.MaxInvocations, t.LocalMemoryBytes>>10)
		fmt.Fprintf(out, "   floating point\t%s\n", strings.Join(optional, ", "))
	}
	for _, d := range unusable {
		fmt.Fprintf(out, "left out: %s: %s\n", d.Name, d.Unusable)
	}
	if err := out.Flush(); err != nil || len(usable) > 0 {
		return err
	}
	return errors.New("there is no usable Vulkan device")
}
