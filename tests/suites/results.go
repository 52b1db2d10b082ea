package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type outcome string

// The first three are spelt as both suites spell them.
const (
	passed   outcome = "pass"
	failed   outcome = "fail"
	skipped  outcome = "skip"
	crashed  outcome = "crash"
	timedOut outcome = "timeout"
)

func (o outcome) isFailure() bool { return o != passed && o != skipped }

// results are a device's outcomes by SUITE/NAME. Their file has a line for each: outcome, tab, name.
type results map[string]outcome

func readResults(path string) (results, error) {
	r := results{}
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		result, name, found := strings.Cut(strings.TrimSpace(line), "\t")
		if !found {
			return nil, fmt.Errorf("%s: %q is not an outcome, a tab and a name", path, line)
		}
		r[name] = outcome(result)
	}
	return r, err
}

func (r results) write(path string) error {
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(r)) {
		text = fmt.Appendf(text, "%s\t%s\n", r[name], name)
	}
	if err := os.WriteFile(path+".new", text, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func (r results) failures() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(name string) bool { return !r[name].isFailure() })
}

// tally counts the passed, failed and skipped sub-tests whose names have a prefix.
func (r results) tally(prefix string) string {
	counts, all := map[outcome]int{}, 0
	for name, result := range r {
		if strings.HasPrefix(name, prefix) {
			counts[result]++
			all++
		}
	}
	if all == 0 {
		return "not run"
	}
	return fmt.Sprintf("%d / %d / %d", counts[passed], all-counts[passed]-counts[skipped], counts[skipped])
}

const tablesStart, tablesEnd = "<!-- tables -->\n", "<!-- end of tables -->\n"

// writeTables replaces what lies between the two marks in a page. A device is named after its file.
func writeTables(page string, files []string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := bytes.Cut(text, []byte(tablesStart))
	_, after, found := bytes.Cut(rest, []byte(tablesEnd))
	if !found {
		return fmt.Errorf("%s needs the lines %q and %q", page, tablesStart, tablesEnd)
	}
	devices := map[string]results{}
	for _, file := range files {
		if devices[strings.TrimSuffix(filepath.Base(file), ".tsv")], err = readResults(file); err != nil {
			return err
		}
	}
	tables := table("Khronos CTS", ctsPrefix, devices) + "\n" + table("piglit", piglitPrefix, devices)
	return os.WriteFile(page, slices.Concat(before, []byte(tablesStart+tables+tablesEnd), after), 0o666)
}

func table(title, prefix string, devices map[string]results) string {
	names := slices.Sorted(maps.Keys(devices))
	names = slices.DeleteFunc(names, func(device string) bool { return devices[device].tally(prefix) == "not run" })
	suites := map[string]bool{}
	for _, r := range devices {
		for name := range r {
			if rest, within := strings.CutPrefix(name, prefix); within {
				suites[strings.Split(rest, "/")[0]] = true
			}
		}
	}
	text := fmt.Sprintf("| %s | %s |\n|%s\n", title, strings.Join(names, " | "), strings.Repeat("---|", len(names)+1))
	line := func(label, prefix string) {
		text += "| " + label
		for _, device := range names {
			text += " | " + devices[device].tally(prefix)
		}
		text += " |\n"
	}
	for _, suite := range slices.Sorted(maps.Keys(suites)) {
		line(suite, prefix+suite+"/")
	}
	line("**all**", prefix)
	return text
}
