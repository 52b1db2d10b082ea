package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
)

func (r result) String() string {
	switch {
	case r.Failure != "":
		return "FAILED"
	case r.Seconds == 0:
		return "not offered"
	}
	value, units := r.Seconds, []string{"s", "ms", "µs", "ns"}
	for value < 0.9995 && len(units) > 1 {
		value, units = value*1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", value, units[0])
}

// report prints a Markdown table, and returns the failures.
func report(out io.Writer, drivers []*driver, rows []string) error {
	first, peers := drivers[0], drivers[1:]
	header := []string{"work", first.name}
	for _, d := range drivers {
		fmt.Fprintf(out, "- %s: %s\n", d.name, d.device)
	}
	for _, peer := range peers {
		header = append(header, peer.name, peer.name+" / "+first.name)
	}
	fmt.Fprintln(out)
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	line := func(cells []string) { fmt.Fprintf(table, "| %s\t|\n", strings.Join(cells, "\t| ")) }
	line(header)
	line(strings.Fields(strings.Repeat("--- ", len(header))))

	var failures []error
	for _, name := range rows {
		cells := []string{name, first.results[name].String()}
		for _, peer := range peers {
			cells = append(cells, peer.results[name].String(), meanRatio(peer, first, name))
		}
		line(cells)
		for _, d := range drivers {
			if failure := d.results[name].Failure; failure != "" {
				failures = append(failures, fmt.Errorf("%s: %s: %s", d.name, name, failure))
			}
		}
	}
	if len(peers) > 0 {
		cells := []string{"geometric mean", ""}
		for _, peer := range peers {
			cells = append(cells, "", meanRatio(peer, first, rows...))
		}
		line(cells)
	}
	return errors.Join(append(failures, table.Flush())...)
}

// meanRatio is the geometric mean over those rows that both drivers ran.
func meanRatio(peer, first *driver, rows ...string) string {
	var sum, count float64
	for _, name := range rows {
		if theirs, ours := peer.results[name].Seconds, first.results[name].Seconds; theirs > 0 && ours > 0 {
			sum, count = sum+math.Log(theirs/ours), count+1
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", math.Exp(sum/count))
}
