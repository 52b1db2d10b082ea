package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const ctsPrefix = "cts/"

// reductions are each program's own options for a shorter run, beyond --wimpy.
var reductions = map[string][]string{
	"allocations":       {"single", "10%"},
	"bruteforce":        {"-[1024]"},
	"conversions":       {"-[4096]"},
	"half":              {"-[4096]"},
	"thread_dimensions": {"-n", "65536"},
}

// sizedByMemory matches the sub-tests that make images as large as the device's memory allows, and take minutes over it.
var sizedByMemory = regexp.MustCompile(`^cts/(basic/(imagedim|imagearraycopy3d|arrayimagecopy3d)|cl_\w+_images/|cl_get_info/|image_streams/|kernel_image_methods/|samplerless_reads/)`)

func variablesFor(name string) []string {
	if sizedByMemory.MatchString(name) {
		return []string{"CLINKER_MASK=memory," + os.Getenv("CLINKER_MASK")}
	}
	return nil
}

func listCTS(folder string) (subtests []subtest, err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	err = filepath.Walk(folder, func(path string, file fs.FileInfo, err error) error {
		suite, isTest := strings.CutPrefix(filepath.Base(path), "test_")
		if err != nil || !isTest || !file.Mode().IsRegular() || file.Mode()&0o100 == 0 {
			return err
		}
		listing, err := exec.Command(path, "--list").Output()
		if err != nil {
			return fmt.Errorf("%s --list: %w", path, err)
		}
		for line := range strings.Lines(string(listing)) {
			if name := strings.TrimSpace(line); strings.HasPrefix(line, "\t") {
				subtests = append(subtests, subtest{
					name:      ctsPrefix + suite + "/" + name,
					variables: variablesFor(ctsPrefix + suite + "/" + name),
					folder:    filepath.Dir(path),
					command:   slices.Concat([]string{path, "--wimpy"}, reductions[suite], []string{name}),
					verdict:   func(_ []byte, resultsFile string) outcome { return ctsVerdict(resultsFile, name) },
				})
			}
		}
		return nil
	})
	return subtests, err
}

func ctsVerdict(resultsFile, name string) outcome {
	var report struct{ Results map[string]outcome }
	text, err := os.ReadFile(resultsFile)
	if err != nil || json.Unmarshal(text, &report) != nil {
		return ""
	}
	return report.Results[name]
}
