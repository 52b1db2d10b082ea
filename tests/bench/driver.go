package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// rowTimeout ends a worker that has been silent for so long.
const rowTimeout = 5 * time.Minute

// result is what a worker reports for a row. With neither a value nor a failure, the device lacks a feature.
type result struct {
	Row, Device, Failure string
	Value                float64
}

type driver struct {
	name, how, device string
	results           map[string]result
}

// takeTurn measures the rows once more, and keeps each one's first failure or its best figure, since noise only adds.
func (d *driver) takeTurn(rows []string) error {
	earlier := d.results
	d.results = map[string]result{}
	err := d.measure(rows)
	for row, r := range earlier {
		if now := d.results[row]; r.Failure != "" || now.Failure == "" && r.Value < now.Value {
			d.results[row] = r
		}
	}
	return err
}

func (d *driver) measure(rows []string) error {
	scratch, err := os.MkdirTemp("", "clinker-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	if rows[0] == startRow {
		var starts []result
		for range 3 {
			if err := d.runWorker(scratch, rows[:1]); err != nil {
				return err
			}
			starts = append(starts, d.results[startRow])
		}
		slices.SortFunc(starts, func(a, b result) int { return cmp.Compare(a.Value, b.Value) })
		d.results[startRow] = starts[1]
	}
	// A crash costs one row: a new worker takes the rest.
	for rows = d.unmeasured(rows); len(rows) > 0; rows = d.unmeasured(rows) {
		if err := d.runWorker(scratch, rows); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) unmeasured(rows []string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(name string) bool { return d.results[name].Row != "" })
}

var libraryName = regexp.MustCompile(`^\S+\.so[.\d]*$`)

func (d *driver) workerCommand(ctx context.Context, scratch string, rows []string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	prefix := strings.Fields(d.how)
	if library := d.how; libraryName.MatchString(library) {
		if strings.Contains(library, "/") {
			library, err = filepath.Abs(library)
		}
		// ocl-icd reads the folder; the Khronos loader takes the library first.
		prefix = []string{"env", "OCL_ICD_VENDORS=" + scratch + "/", "OCL_ICD_FILENAMES=" + library}
		err = errors.Join(err, os.WriteFile(filepath.Join(scratch, "driver.icd"), []byte(library+"\n"), 0o600))
	}
	words := slices.Concat(prefix, []string{self, "-worker", scratch}, rows)
	return exec.CommandContext(ctx, words[0], words[1:]...), err
}

func (d *driver) runWorker(scratch string, rows []string) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	command, err := d.workerCommand(ctx, scratch, rows)
	if err != nil {
		return err
	}
	command.Stderr = os.Stderr
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	watchdog := time.AfterFunc(rowTimeout, stop)
	defer watchdog.Stop()

	for reports := json.NewDecoder(output); ; watchdog.Reset(rowTimeout) {
		var r result
		if reports.Decode(&r) != nil {
			break
		}
		if r.Row == "" {
			d.device = r.Device
			continue
		}
		d.results[r.Row], rows = r, rows[1:]
		fmt.Fprintf(os.Stderr, "%s: %s: %s\n", d.name, r.Row, r)
	}
	err = command.Wait()
	if d.device == "" {
		return errors.Join(errors.New("no usable device"), err)
	}
	if len(rows) > 0 {
		d.results[rows[0]] = result{Row: rows[0], Failure: fmt.Sprint("the process ended: ", err)}
		return nil
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: after its last row, the process ended: %v\n", d.name, err)
	}
	return nil
}
