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
				subtests = append(subtests, ctsSubtest(path, suite, name))
			}
		}
		return nil
	})
	return subtests, err
}

func ctsSubtest(program, suite, name string) subtest {
	s := subtest{name: ctsPrefix + suite + "/" + name, folder: filepath.Dir(program)}
	r := reductionOf(s.name)
	s.command = slices.Concat([]string{program, "--wimpy"}, r.options, []string{name}, r.last)
	s.variables = []string{"CLINKER_MASK=" + os.Getenv("CLINKER_MASK") + "," + r.mask}
	s.verdict = func(output []byte, resultsFile string) outcome {
		result := ctsVerdict(resultsFile, name)
		if result == passed && leftOutAsLong.Match(output) {
			return skipped
		}
		return result
	}
	return s
}

// leftOutAsLong is what a sub-test says that does nothing under --wimpy, and reports a pass.
var leftOutAsLong = regexp.MustCompile(`(?i)wimpy mode.*, skipping`)

func ctsVerdict(resultsFile, name string) outcome {
	var report struct{ Results map[string]outcome }
	text, err := os.ReadFile(resultsFile)
	if err != nil || json.Unmarshal(text, &report) != nil {
		return ""
	}
	return report.Results[name]
}
