// Command clinker checks the Clinker OpenCL driver, compiles kernels with it, and runs programs on it.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"clinker/icd/about"
)

// errReported is a failure whose cause has been printed.
var errReported = errors.New("failed")

func main() {
	root := &cobra.Command{
		Use:           "clinker",
		Short:         "Clinker runs OpenCL programs on Vulkan devices",
		Version:       about.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(devicesCommand(), doctorCommand(), probeCommand(), cacheCommand(), compileCommand(), runCommand())
	err := root.Execute()
	if err == nil {
		return
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "clinker:", err)
	}
	if notStarted := (*exec.Error)(nil); errors.As(err, &notStarted) {
		os.Exit(127) // as a shell does
	}
	os.Exit(1)
}
