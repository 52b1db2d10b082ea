// Command clinker lists devices, compiles kernels, and runs programs on the Clinker OpenCL driver.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"
)

// errReported is a failure whose cause has been printed.
var errReported = errors.New("failed")

func main() {
	root := &cobra.Command{
		Use:               "clinker",
		Short:             "Clinker runs OpenCL programs on Vulkan devices",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(devicesCommand(), compileCommand(), runCommand())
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
