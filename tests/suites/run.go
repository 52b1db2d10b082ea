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

// subtest is the smallest part of a suite that a process can run.
type subtest struct {
	name   string // SUITE/NAME
	folder string
	// The command line is command, selectors and last. Sub-tests that differ only in their selectors can share a process.
	command, selectors, last []string
	long                     bool
	// variables are added to the environment.
	variables []string
	// verdict reads the outcome from the output, or from the file that the process was given for it.
	verdict func(output []byte, resultsFile string) outcome
}

type runner struct {
	resultsFile, logFolder, pattern string
	resume                          bool
	jobs, batchSize                 int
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
	record := func(name string, result outcome, took time.Duration) error {
		mutex.Lock()
		defer mutex.Unlock()
		fresh[name], stored[name] = result, result
		fmt.Printf("[%d/%d] %-7s %5.1fs %s\n", len(fresh), len(subtests), result, took.Seconds(), name)
		if r.resultsFile == "" {
			return nil
		}
		return stored.write(r.resultsFile) // after each, so that an interrupted run loses nothing
	}
	for _, b := range batches(subtests, r.batchSize) {
		group.Go(func() error { return r.runBatch(ctx, b, record) })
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

// runBatch records the sub-tests that go well together, and runs each of the others again by itself.
func (r *runner) runBatch(ctx context.Context, b batch, record func(string, outcome, time.Duration) error) error {
	began := time.Now()
	outcomes, log, err := r.runProcess(ctx, b)
	if err != nil || ctx.Err() != nil {
		return err
	}
	each := time.Since(began) / time.Duration(len(b))
	for i, s := range b {
		logFile := filepath.Join(r.logFolder, strings.NewReplacer("/", ".", " ", "_").Replace(s.name)+".log")
		switch {
		case !outcomes[i].isFailure():
			err = errors.Join(os.RemoveAll(logFile), record(s.name, outcomes[i], each))
		case len(b) > 1:
			err = r.runBatch(ctx, batch{s}, record)
		default:
			err = errors.Join(os.WriteFile(logFile, log, 0o666), record(s.name, outcomes[i], each))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) runProcess(ctx context.Context, b batch) (outcomes []outcome, log []byte, err error) {
	scratch, err := os.MkdirTemp("", "clinker-suite")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	resultsFile := filepath.Join(scratch, "results.json")

	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	words := b.commandLine()
	command := exec.CommandContext(limited, words[0], words[1:]...)
	command.Dir, command.WaitDelay = b[0].folder, time.Second
	command.Env = slices.Concat(os.Environ(), b[0].variables, []string{"CL_CONFORMANCE_RESULTS_FILENAME=" + resultsFile})
	output, ending := command.CombinedOutput()

	for _, s := range b {
		outcomes = append(outcomes, s.verdict(output, resultsFile))
	}
	unexplained := ending != nil && !slices.Contains(outcomes, failed)
	for i, result := range outcomes {
		switch {
		case limited.Err() != nil:
			outcomes[i] = timedOut
		case result == "" || unexplained:
			outcomes[i] = crashed
		}
	}
	return outcomes, fmt.Appendf(nil, "%s\n%s\n%v\n", command, output, ending), nil
}
