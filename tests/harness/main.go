// Package harness runs tests on an OpenCL driver through the real loader.
//
// A test package calls Main from TestMain, and each test calls Open. The driver is the one that
// OCL_ICD_VENDORS or OCL_ICD_FILENAMES names, or else the one in the build folder. Any message of
// the Vulkan validation layer, which also gives each module to SPIRV-Tools' validator, fails the test.
package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Main prepares the process for the loaders, and runs the tests.
func Main(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	scratch, err := os.MkdirTemp("", "clinker-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	settings := map[string]string{"XDG_CACHE_HOME": scratch, "NODEVICE_SELECT": "1"}
	if os.Getenv("OCL_ICD_VENDORS")+os.Getenv("OCL_ICD_FILENAMES") == "" {
		settings["OCL_ICD_VENDORS"] = Built("vendors")
	}
	if os.Getenv("CLINKER_TEST_VALIDATE") != "0" {
		if validation, err = startValidation(scratch, settings); err != nil {
			return err
		}
	}
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}

	m.Run() // the testing package exits with its result
	if messages := validation.take(); messages != "" {
		return fmt.Errorf("the Vulkan validation layer reported, outside any test:\n%s", messages)
	}
	return nil
}

// Built is the path of a file in the build folder, which CLINKER_TEST_BUILD may name.
func Built(name string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(cmp.Or(os.Getenv("CLINKER_TEST_BUILD"), filepath.Join(thisFile, "../../../build")), name)
}
