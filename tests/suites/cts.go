package main

import (
	"bytes"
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
		if suite == "conversions" {
			subtests = append(subtests, conversions(path)...)
			return nil
		}
		listing, err := exec.Command(path, "--list").Output()
		if err != nil {
			return fmt.Errorf("%s --list: %w", path, err)
		}
		for line := range strings.Lines(string(listing)) {
			if name := strings.TrimSpace(line); strings.HasPrefix(line, "\t") {
				subtests = append(subtests, ctsSubtest(path, suite+"/"+name, name, name))
			}
		}
		return nil
	})
	return subtests, err
}

// ctsSubtest describes a sub-test that its program runs when given the selectors, and reports as test.
func ctsSubtest(program, name, test string, selectors ...string) subtest {
	s := subtest{name: ctsPrefix + name, folder: filepath.Dir(program), selectors: selectors}
	r := reductionOf(s.name)
	s.command, s.last, s.long = append([]string{program, "--wimpy"}, r.options...), r.last, long.MatchString(s.name)
	s.variables = []string{"CLINKER_MASK=" + os.Getenv("CLINKER_MASK") + "," + r.mask}
	s.verdict = func(output []byte, resultsFile string) outcome {
		_, own, _ := bytes.Cut(output, []byte("\n"+test+"...\n"))
		own, _, _ = bytes.Cut(own, []byte(test+" passed\n"))
		switch result := ctsVerdict(resultsFile, test); {
		case result == passed && bytes.Contains(own, []byte("Unable to parse function name")):
			return failed
		case result == passed && leftOutAsLong.Match(own):
			return skipped
		default:
			return result
		}
	}
	return s
}

// conversions gives a sub-test for each result type. The program lists only one, and does nothing when given its name.
func conversions(program string) (subtests []subtest) {
	floats := []string{"half", "float", "double"}
	types := append([]string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}, floats...)
	for _, to := range types {
		results := []string{to, to + "_sat"}
		if slices.Contains(floats, to) {
			results = results[:1]
		}
		var names []string
		for _, result := range results {
			for _, rounding := range []string{"", "_rte", "_rtp", "_rtn", "_rtz"} {
				for _, from := range types {
					names = append(names, result+rounding+"_"+from)
				}
			}
		}
		subtests = append(subtests, ctsSubtest(program, "conversions/to_"+to, "conversions", names...))
	}
	return subtests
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
