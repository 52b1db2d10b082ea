// Bench times OpenCL drivers through the public API, each in its own process, and checks every result.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

const usage = `Usage: bench [-rows REGEXP] [-list] [-rounds N] [-plot FILE] NAME=DRIVER...

DRIVER is an ICD library, such as build/libclinker.so or libpocl.so.2, or a command prefix that
makes a driver the first platform, such as "env OCL_ICD_VENDORS=rusticl.icd". Each ratio is a
driver's time over the first driver's, so above 1 the first is faster.

`

// row is one measurement. Its name starts with its group and a colon. run returns seconds, or
// bytes in the memory group, or 0 if the device lacks a feature. It panics on an error or a wrong result.
type row struct {
	name string
	run  func(w *worker) float64
}

func allRows() []row {
	return slices.Concat(memoryRows, buildRows, launchRows, transferRows, kernelRows, applicationRows, oddRows, heldOutRows, imageRows, builtinRows())
}

func main() {
	pattern := flag.String("rows", "", "run only the rows whose names match")
	list := flag.Bool("list", false, "print the rows' names")
	picture := flag.String("plot", "", "draw the ratios in this SVG file")
	rounds := flag.Int("rounds", 1, "let the drivers take so many turns, and give each row's best")
	scratch := flag.String("worker", "", "(internal) measure the named rows, with caches in this folder")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if *scratch != "" {
		work(*scratch, flag.Args())
		return
	}
	if err := compare(*pattern, *picture, *list, max(*rounds, 1), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func compare(pattern, picture string, list bool, rounds int, specs []string) error {
	selected, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	var names []string
	for _, r := range allRows() {
		names = append(names, r.name)
	}
	names = slices.DeleteFunc(append([]string{startRow}, names...), func(name string) bool { return !selected.MatchString(name) })
	switch {
	case len(names) == 0:
		return fmt.Errorf("no row matches %q; -list shows them", pattern)
	case list:
		fmt.Println(strings.Join(names, "\n"))
		return nil
	case len(specs) == 0:
		flag.Usage()
		os.Exit(2)
	}

	var drivers []*driver
	for _, spec := range specs {
		name, how, found := strings.Cut(spec, "=")
		if !found {
			return fmt.Errorf("%q is not NAME=DRIVER", spec)
		}
		drivers = append(drivers, &driver{name: name, how: how})
	}
	for range rounds {
		for _, d := range drivers {
			if err := d.takeTurn(names); err != nil {
				return fmt.Errorf("%s: %w", d.name, err)
			}
		}
	}
	err = report(os.Stdout, drivers, names)
	if picture != "" {
		err = errors.Join(err, plot(picture, drivers, names))
	}
	return err
}
