// Package kernels runs the OpenCL C files under testdata, which describe their own tests in the
// format of piglit's cl-program-tester. docs/testing.md has the format.
package kernels

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clinker/tests/cl"
)

// file is what a source's description says.
type file struct {
	buildOptions string
	extensions   []string
	failsToBuild bool
	tests        []test
}

type test struct {
	name, kernel string
	shape        cl.Range
	in, out      []argument
}

type section struct {
	settings map[string]string
	in, out  []argument
}

var knownSettings = strings.Fields(`name clc_version_min clc_version_max build_options require_device_extensions
	expect_build_fail kernel_name dimensions global_size local_size global_offset`)

var description = regexp.MustCompile(`(?s)/\*!(.*?)!\*/`)

func parseFile(source string) (file, error) {
	match := description.FindStringSubmatch(source)
	if match == nil {
		return file{}, errors.New("no description between /*! and !*/")
	}
	sections, err := parseSections(match[1])
	if err != nil {
		return file{}, err
	}
	config := sections[0].settings
	f := file{
		buildOptions: config["build_options"],
		extensions:   strings.Fields(config["require_device_extensions"]),
		failsToBuild: config["expect_build_fail"] == "true",
	}
	for _, s := range sections[1:] {
		t := test{name: s.settings["name"], kernel: s.settings["kernel_name"], in: s.in, out: s.out}
		if len(t.out) == 0 {
			return f, fmt.Errorf("test %q has no arg_out, so it checks nothing", t.name)
		}
		if t.shape, err = parseShape(s.settings); err != nil {
			return f, err
		}
		f.tests = append(f.tests, t)
	}
	return f, nil
}

// parseSections returns [config], then each [test], which starts with the settings of [config].
func parseSections(text string) ([]*section, error) {
	current := &section{settings: map[string]string{"dimensions": "1", "global_size": "1 1 1"}}
	sections := []*section{current}
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(text)) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key = strings.TrimSpace(key); key {
		case "", "[config]":
		case "[test]":
			current = &section{settings: maps.Clone(sections[0].settings)}
			sections = append(sections, current)
		case "arg_in", "arg_out":
			arg, err := parseArgument(value)
			if err != nil {
				return nil, fmt.Errorf("%s:%s: %w", key, value, err)
			}
			if key == "arg_in" {
				current.in = append(current.in, arg)
			} else {
				current.out = append(current.out, arg)
			}
		default:
			if !slices.Contains(knownSettings, key) {
				return nil, fmt.Errorf("unknown setting %q", key)
			}
			current.settings[key] = strings.TrimSpace(value)
		}
	}
	return sections, nil
}

func parseShape(settings map[string]string) (cl.Range, error) {
	dimensions, err := strconv.Atoi(settings["dimensions"])
	sizes := func(key string) (numbers []int) {
		words := strings.Fields(settings[key])
		for _, word := range words[:min(dimensions, len(words))] {
			number, numberErr := strconv.Atoi(word)
			numbers, err = append(numbers, number), errors.Join(err, numberErr)
		}
		if len(numbers) != 0 && len(numbers) != dimensions {
			err = fmt.Errorf("%s needs %d numbers", key, dimensions)
		}
		return numbers
	}
	shape := cl.Range{Offset: sizes("global_offset"), Global: sizes("global_size"), Local: sizes("local_size")}
	return shape, err
}
