package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"clinker/icd/cache"
	"clinker/icd/loader"
	"clinker/vk"
)

func doctorCommand() *cobra.Command {
	return lists(&cobra.Command{
		Use:   "doctor",
		Short: "Check the loaders, the registration and each device, and say how to mend what is wrong",
	}, examine)
}

// The outcomes of a check. With a warning, kernels still run.
const (
	fine    = "ok"
	warning = "warning"
	problem = "problem"
)

type finding struct {
	Status  string `json:"status"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Remedy  string `json:"remedy,omitempty"`
}

type findings []finding

func (all *findings) add(status, subject, text, remedy string) {
	*all = append(*all, finding{status, subject, text, remedy})
}

func (all findings) print(out io.Writer) {
	for _, f := range all {
		fmt.Fprintf(out, "%s\t%s\t%s\n", f.Status, f.Subject, f.Text)
		if f.Remedy != "" {
			fmt.Fprintf(out, "\t\t-> %s\n", f.Remedy)
		}
	}
}

func examine() (listing, error) {
	var all findings
	devices := all.checkVulkan()
	driver, hasLoader := all.checkDriver(), all.checkLoader()
	if driver != "" && hasLoader {
		all.checkRegistration(driver)
		for i, d := range devices {
			all.checkDevice(i, d, driver)
		}
	}
	all.checkCache()
	if slices.ContainsFunc(all, func(f finding) bool { return f.Status == problem }) {
		return all, errReported
	}
	return all, nil
}

const installVulkan = "install your GPU's Vulkan driver; on Debian or Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers"

func (all *findings) checkVulkan() []*vk.PhysicalDevice {
	usable, unusable, err := findDevices()
	if err == nil && len(usable) == 0 {
		err = errNoDevice
	}
	if err != nil {
		all.add(problem, "Vulkan", err.Error(), unsetOr(installVulkan, "CLINKER_MASK", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"))
	} else {
		all.add(fine, "Vulkan", fmt.Sprintf("%d of %d devices can run OpenCL", len(usable), len(usable)+len(unusable)), "")
	}
	for _, d := range unusable {
		all.add(warning, "Vulkan", d.Name+" is left out: "+d.Unusable, "update its Vulkan driver")
	}
	nodes, _ := filepath.Glob("/dev/dri/renderD*")
	for _, node := range nodes {
		if unix.Access(node, unix.R_OK|unix.W_OK) != nil {
			all.add(warning, "Vulkan", "you may not open the GPU at "+node, "sudo usermod -aG render $USER, and log in again")
		}
	}
	return usable
}

// unsetOr puts the settings that may be at fault, if any is set, before a remedy.
func unsetOr(remedy string, settings ...string) string {
	set := slices.DeleteFunc(settings, func(name string) bool { return os.Getenv(name) == "" })
	if len(set) == 0 {
		return remedy
	}
	return "unset " + strings.Join(set, " and ") + ", or " + remedy
}

func (all *findings) checkDriver() string {
	driver, err := findDriver()
	if err != nil {
		all.add(problem, "driver", err.Error(), "install Clinker again, or run: make build")
		return ""
	}
	all.add(fine, "driver", driver, "")
	return driver
}

func (all *findings) checkLoader() bool {
	if err := loader.Open(); err != nil {
		all.add(problem, "OpenCL loader", err.Error(), "install one; on Debian or Ubuntu: sudo apt install ocl-icd-libopencl1")
		return false
	}
	all.add(fine, "OpenCL loader", "libOpenCL.so.1", "")
	return true
}

func (all *findings) checkRegistration(driver string) {
	const subject = "registration"
	folder := os.Getenv("OCL_ICD_VENDORS")
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		folder = "/etc/OpenCL/vendors"
	}
	file := filepath.Join(folder, "clinker.icd")
	register := fmt.Sprintf("echo '%s' | sudo install -Dm644 /dev/stdin '%s'", driver, file)

	var seen sighting
	output, err := probe(nil)
	if err == nil {
		err = json.Unmarshal(output, &seen)
	}
	registered, unregistered := os.ReadFile(file)
	library := strings.TrimSpace(string(registered))
	switch visible := slices.Contains(seen.Platforms, platformName); {
	case err != nil:
		all.add(problem, subject, "listing the platforms fails: "+err.Error(), "remove the broken driver's file from "+folder+", or use: clinker run -- PROGRAM")
	case visible && seen.Driver != driver:
		all.add(warning, subject, "programs get another copy of Clinker, "+seen.Driver, "to give them this one: "+register)
	case visible:
		all.add(fine, subject, "programs see these platforms: "+strings.Join(seen.Platforms, ", "), "")
	case unregistered != nil:
		all.add(warning, subject, "only programs started by 'clinker run' see Clinker: "+unregistered.Error(), register)
	case library == driver:
		all.add(problem, subject, "the loader passes over "+file, unsetOr("install Clinker again", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"))
	default:
		all.add(problem, subject, fmt.Sprintf("%s names %q, which the loader does not open", file, library), register)
	}
}

func (all *findings) checkDevice(index int, d *vk.PhysicalDevice, driver string) {
	number := strconv.Itoa(index)
	subject := "device " + number
	if _, err := probe(onlyDriver(driver), number); err != nil {
		all.add(problem, subject, d.Name+" cannot run a kernel: "+err.Error(), "if this names no cause, update the Vulkan driver; if that does not help, please report it")
		return
	}
	all.add(fine, subject, fmt.Sprintf("%s (%v) ran a kernel", d.Name, d.Kind), "")
	if d.Target.LimitsLoops() {
		all.add(warning, subject, "this lavapipe ends loops after 65,535 turns, so longer kernels fail", "update Mesa to 25.0 or later")
	}
}

func (all *findings) checkCache() {
	state := inspectCache()
	switch _, err := cache.OpenUsers(os.Getenv); {
	case errors.Is(err, cache.ErrOff):
		all.add(fine, "cache", err.Error(), "")
	case err != nil:
		all.add(warning, "cache", "every start compiles anew: "+err.Error(), "make "+state.Folder+" a folder of yours with mode 700, or set XDG_CACHE_HOME")
	default:
		all.add(fine, "cache", state.size()+" in "+state.Folder, "")
	}
}
