package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// subtest is one process of a suite.
type subtest struct {
	name    string // SUITE/NAME
	folder  string
	command []string
	// variables are added to the environment.
	variables []string
	// verdict reads the outcome from the output, or from the file that the process was given for it.
	verdict func(output []byte, resultsFile string) outcome
}

type runner struct {
	resultsFile, logFolder, pattern string
	resume                          bool
	jobs                            int
	timeout, budget                 time.Duration
}

func (r *runner) run(ctx context.Context, subtests []subtest) error {
	selected, err := regexp.Compile(r.pattern)
	if err != nil {
		return err
	}
	stored, err := readResults(r.resultsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	subtests = slices.DeleteFunc(subtests, func(s subtest) bool {
		return !selected.MatchString(s.name) || r.resume && stored[s.name] == passed
	})
	if err := os.MkdirAll(r.logFolder, 0o777); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, r.budget)
	defer cancel()
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(r.jobs)
	fresh := results{}
	for _, s := range subtests {
		group.Go(func() error {
			began := time.Now()
			result, err := r.runOne(ctx, s)
			if err != nil || ctx.Err() != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			fresh[s.name], stored[s.name] = result, result
			fmt.Printf("[%d/%d] %-7s %5.1fs %s\n", len(fresh), len(subtests), result, time.Since(began).Seconds(), s.name)
			if r.resultsFile == "" {
				return nil
			}
			return stored.write(r.resultsFile) // after each, so that an interrupted run loses nothing
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	fmt.Printf("Passed / failed / skipped: %s. Not run: %d.\n", fresh.tally(""), len(subtests)-len(fresh))
	if failures := fresh.failures(); len(failures) > 0 {
		return fmt.Errorf("these failed, and their output is in %s:\n%s", r.logFolder, strings.Join(failures, "\n"))
	}
	return nil
}

func (r *runner) runOne(ctx context.Context, s subtest) (outcome, error) {
	scratch, err := os.MkdirTemp("", "clinker-suite")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	resultsFile := filepath.Join(scratch, "results.json")

	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	command := exec.CommandContext(limited, s.command[0], s.command[1:]...)
	command.Dir, command.WaitDelay = s.folder, time.Second
	command.Env = slices.Concat(os.Environ(), s.variables, []string{"CL_CONFORMANCE_RESULTS_FILENAME=" + resultsFile})
	output, err := command.CombinedOutput()

	result := s.verdict(output, resultsFile)
	switch {
	case ctx.Err() != nil:
		return "", nil
	case limited.Err() != nil:
		result = timedOut
	case result == "" || err != nil && result != failed:
		result = crashed
	}
	log := filepath.Join(r.logFolder, strings.NewReplacer("/", ".", " ", "_").Replace(s.name)+".log")
	if !result.isFailure() {
		return result, os.RemoveAll(log)
	}
	return result, os.WriteFile(log, fmt.Appendf(nil, "%s\n%s\n%v\n", command, output, err), 0o666)
}
