package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
)

const driverFile, coreFile = "libclinker.so", "libclinker-core.so"

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:                   "run [--] PROGRAM [ARGUMENT...]",
		Short:                 "Run a program with Clinker as its only OpenCL platform",
		DisableFlagsInUseLine: true,
		RunE:                  func(_ *cobra.Command, args []string) error { return run(args) },
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// run becomes the program, so that its signals and exit status are its own.
func run(args []string) error {
	if len(args) == 0 {
		return errors.New("name the program to run, as in: clinker run -- clinfo")
	}
	driver, err := findDriver()
	if err != nil {
		return err
	}
	program, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	environment := (&exec.Cmd{Env: append(os.Environ(), onlyDriver(driver)...)}).Environ() // keeps the last of each name
	return &exec.Error{Name: args[0], Err: syscall.Exec(program, args, environment)}
}

// findDriver returns the path of the gate, which lies beside this program with the core.
func findDriver() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, file := range []string{driverFile, coreFile} {
		if _, err := os.Stat(filepath.Join(filepath.Dir(self), file)); err != nil {
			return "", fmt.Errorf("the driver must lie beside this program: %w", err)
		}
	}
	return filepath.Join(filepath.Dir(self), driverFile), nil
}

// onlyDriver gives the settings that hide all other drivers. ocl-icd takes a library for OCL_ICD_VENDORS.
// The Khronos loader takes it for a folder, in which it finds no drivers, and then loads OCL_ICD_FILENAMES.
func onlyDriver(driver string) []string {
	return []string{"OCL_ICD_VENDORS=" + driver, "OCL_ICD_FILENAMES=" + driver}
}
