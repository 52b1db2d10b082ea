package main

import (
	"compress/gzip"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const piglitPrefix = "piglit/"

type piglitProfile struct {
	Tests []struct {
		Name    string `xml:"name,attr"`
		Options []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:"value,attr"`
		} `xml:"option"`
	} `xml:"Test"`
}

func listPiglit(folder string) (subtests []subtest, err error) {
	file, err := os.Open(filepath.Join(folder, "tests/cl.xml.gz"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var profile piglitProfile
	if err := xml.NewDecoder(text).Decode(&profile); err != nil {
		return nil, err
	}
	for _, test := range profile.Tests {
		s := subtest{name: piglitPrefix + strings.ReplaceAll(test.Name, "@", "/"), folder: folder, verdict: piglitVerdict}
		for _, option := range test.Options {
			words := strings.Split(strings.Trim(option.Value, "[']"), "', '") // a Python string, or a list of them
			switch option.Name {
			case "command":
				s.command = append([]string{"./bin/" + words[0]}, words[1:]...)
			case "filename":
				s.command = []string{"./bin/cl-program-tester", words[0]}
			}
		}
		subtests = append(subtests, s)
	}
	return subtests, nil
}

var piglitResult = regexp.MustCompile(`PIGLIT: \{"result": "(\w+)"`)

func piglitVerdict(output []byte, _ string) outcome {
	if match := piglitResult.FindSubmatch(output); match != nil {
		return outcome(match[1])
	}
	return ""
}
