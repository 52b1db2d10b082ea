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

const driverFile = "libclinker.so"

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
	self, err := os.Executable()
	if err != nil {
		return err
	}
	driver := filepath.Join(filepath.Dir(self), driverFile)
	if _, err := os.Stat(driver); err != nil {
		return fmt.Errorf("the driver must lie beside this program: %w", err)
	}
	program, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	// ocl-icd takes a library for OCL_ICD_VENDORS. The Khronos loader takes it for a folder, in which it
	// finds no drivers, and then loads OCL_ICD_FILENAMES.
	if err := errors.Join(os.Setenv("OCL_ICD_VENDORS", driver), os.Setenv("OCL_ICD_FILENAMES", driver)); err != nil {
		return err
	}
	return &exec.Error{Name: args[0], Err: syscall.Exec(program, args, os.Environ())}
}
