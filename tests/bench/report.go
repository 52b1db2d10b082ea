package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

func (r result) String() string {
	switch {
	case r.Failure != "":
		return "FAILED"
	case r.Value == 0:
		return "not offered"
	case strings.HasPrefix(r.Row, memoryGroup):
		return fmt.Sprintf("%.1f MiB", r.Value/(1<<20))
	}
	value, units := r.Value, []string{"s", "ms", "µs", "ns"}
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
			cells = append(cells, peer.results[name].String(), geometricMean(ratios(peer, first, name)))
		}
		line(cells)
		for _, d := range drivers {
			if failure := d.results[name].Failure; failure != "" {
				failures = append(failures, fmt.Errorf("%s: %s: %s", d.name, name, failure))
			}
		}
	}
	for _, group := range groups(rows) {
		mean, worst := []string{"**" + group.name + ": geometric mean**", ""}, []string{"**" + group.name + ": worst**", ""}
		for _, peer := range peers {
			all := ratios(peer, first, group.rows...)
			mean, worst = append(mean, "", geometricMean(all)), append(worst, "", geometricMean(all[:min(len(all), 1)]))
		}
		if len(peers) > 0 && len(group.rows) > 1 {
			line(mean)
			line(worst)
		}
	}
	return errors.Join(append(failures, table.Flush())...)
}

type group struct {
	name string
	rows []string
}

// groups sorts rows by the start of their names. The last group has all that are times.
func groups(rows []string) (found []group) {
	times := group{name: "all times"}
	for _, row := range rows {
		name, _, _ := strings.Cut(row, ":")
		if len(found) == 0 || found[len(found)-1].name != name {
			found = append(found, group{name: name})
		}
		found[len(found)-1].rows = append(found[len(found)-1].rows, row)
		if name != memoryGroup {
			times.rows = append(times.rows, row)
		}
	}
	return append(found, times)
}

// ratios are those of the rows that both drivers ran, the lowest first.
func ratios(peer, first *driver, rows ...string) (all []float64) {
	for _, name := range rows {
		if theirs, ours := peer.results[name].Value, first.results[name].Value; theirs > 0 && ours > 0 {
			all = append(all, theirs/ours)
		}
	}
	slices.Sort(all)
	return all
}

func geometricMean(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return fmt.Sprintf("%.2f", math.Exp(sum/float64(len(values))))
}
