package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clinker/icd/cl"
	"clinker/icd/loader"
)

// The doctor meets OpenCL drivers in child processes, since any of them may crash or hang.
const probeTimeout = time.Minute

const (
	platformName      = "Clinker"
	platformNameQuery = 0x0902 // CL_PLATFORM_NAME
)

// sighting is what an OpenCL program finds.
type sighting struct {
	Platforms []string
	// Driver is the path of the Clinker that the loader opened.
	Driver string
}

// probeCommand prints a sighting, or with a device's number runs a kernel there.
func probeCommand() *cobra.Command {
	return &cobra.Command{Use: "probe [DEVICE]", Hidden: true, RunE: func(cmd *cobra.Command, args []string) error {
		if err := loader.Open(); err != nil {
			return err
		}
		if len(args) == 0 {
			names, _ := findPlatforms()
			maps, _ := os.ReadFile("/proc/self/maps")
			driver := regexp.MustCompile(`(?m)/.*/` + regexp.QuoteMeta(driverFile) + `$`).Find(maps)
			return json.NewEncoder(cmd.OutOrStdout()).Encode(sighting{names, string(driver)})
		}
		device, err := strconv.ParseUint(args[0], 10, 16)
		if err != nil {
			return err
		}
		return tryDevice(int(device))
	}}
}

// probe runs probeCommand with more settings, and returns its output.
func probe(settings []string, args ...string) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	var stderr strings.Builder
	child := exec.CommandContext(ctx, self, append([]string{"probe"}, args...)...)
	child.Env, child.Stderr = append(append(os.Environ(), "CLINKER_LOG=1"), settings...), &stderr
	output, err := child.Output()
	switch {
	case err == nil:
		return output, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("no answer within %v", probeTimeout)
	case child.ProcessState != nil && child.ProcessState.ExitCode() == 1:
		return nil, errors.New(strings.ReplaceAll(strings.TrimSpace(strings.ReplaceAll(stderr.String(), "clinker: ", "")), "\n", "; "))
	}
	return nil, fmt.Errorf("the process crashed (%w)", err)
}

func findPlatforms() (names []string, ours uintptr) {
	var count uint32
	loader.Invoke("clGetPlatformIDs", 0, nil, &count)
	platforms := make([]uintptr, count)
	loader.Invoke("clGetPlatformIDs", count, platforms, nil)
	for _, platform := range platforms {
		text := make([]byte, 1024)
		loader.Invoke("clGetPlatformInfo", platform, platformNameQuery, len(text), text, nil)
		name := string(bytes.TrimRight(text, "\x00"))
		if names = append(names, name); name == platformName {
			ours = platform
		}
	}
	return names, ours
}

// calls makes OpenCL calls until one fails.
type calls struct{ err error }

func (c *calls) check(name string, code int32) {
	if c.err == nil && code != 0 {
		c.err = fmt.Errorf("%s failed with error %d", name, code)
	}
}

func (c *calls) call(name string, args ...any) {
	if c.err == nil {
		c.check(name, int32(loader.Invoke(name, args...)))
	}
}

func (c *calls) create(name string, args ...any) (handle uintptr) {
	if c.err == nil {
		var code int32
		handle = loader.Invoke(name, append(args, &code)...)
		c.check(name, code)
	}
	return handle
}

const (
	probeItems, probeGroup = 256, 16
	// probeSource reverses each work-group's squares, through local memory.
	probeSource = `kernel void probe(global uint *out) {
		local uint squares[16];
		squares[get_local_id(0)] = get_global_id(0) * get_global_id(0);
		barrier(CLK_LOCAL_MEM_FENCE);
		out[get_global_id(0)] = squares[15 - get_local_id(0)];
	}`
)

func tryDevice(index int) error {
	_, platform := findPlatforms()
	if platform == 0 {
		return errors.New("the OpenCL loader cannot open the driver")
	}
	var c calls
	devices, got := make([]uintptr, index+1), make([]uint32, probeItems)
	c.call("clGetDeviceIDs", platform, uint64(cl.DEVICE_TYPE_ALL), len(devices), devices, nil)
	context := c.create("clCreateContext", nil, 1, devices[index:], nil, nil)
	queue := c.create("clCreateCommandQueue", context, devices[index], 0)
	buffer := c.create("clCreateBuffer", context, 0, 4*len(got), nil)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	program := c.create("clCreateProgramWithSource", context, 1, []uintptr{loader.Word(probeSource, &pinner)}, nil)
	c.call("clBuildProgram", program, 0, nil, nil, nil, nil)
	kernel := c.create("clCreateKernel", program, "probe")
	c.call("clSetKernelArg", kernel, 0, 8, &buffer)
	c.call("clEnqueueNDRangeKernel", queue, kernel, 1, nil, []uintptr{probeItems}, []uintptr{probeGroup}, 0, nil, nil)
	c.call("clEnqueueReadBuffer", queue, buffer, true, 0, 4*len(got), got, 0, nil, nil)
	for i := 0; i < len(got) && c.err == nil; i++ {
		if from := uint32(i ^ (probeGroup - 1)); got[i] != from*from {
			return fmt.Errorf("work-item %d gave %d in place of %d", i, got[i], from*from)
		}
	}
	return c.err
}
