// Suites runs outside test suites on the first OpenCL device, and tabulates their stored results.
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "suites", Short: "Run outside test suites on the first OpenCL device", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		runCommand("cts FOLDER", "Run the Khronos CTS programs that are built in FOLDER", listCTS),
		runCommand("piglit FOLDER", "Run the cl profile of the piglit that is installed in FOLDER", listPiglit),
		&cobra.Command{
			Use:   "table PAGE RESULTS...",
			Short: "Rewrite the tables in a Markdown page from files of results",
			Args:  cobra.MinimumNArgs(2),
			RunE:  func(_ *cobra.Command, args []string) error { return writeTables(args[0], args[1:]) },
		},
	)
	if root.Execute() != nil {
		os.Exit(1)
	}
}

func runCommand(use, short string, list func(folder string) ([]subtest, error)) *cobra.Command {
	var r runner
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	command.RunE = func(command *cobra.Command, args []string) error {
		subtests, err := list(args[0])
		if err != nil {
			return err
		}
		if len(subtests) == 0 {
			return fmt.Errorf("no tests in %s", args[0])
		}
		return r.run(command.Context(), subtests)
	}
	flags := command.Flags()
	flags.StringVar(&r.resultsFile, "results", "", "the device's file of results, to which this run's are added")
	flags.StringVar(&r.logFolder, "logs", "build/suite-logs", "the folder for the output of failed sub-tests")
	flags.StringVar(&r.pattern, "run", "", "run only the sub-tests whose SUITE/NAME matches")
	flags.BoolVar(&r.resume, "resume", false, "leave out the sub-tests that the results show as passed")
	flags.IntVar(&r.jobs, "jobs", max(1, runtime.NumCPU()/2), "how many sub-tests run at once")
	flags.IntVar(&r.batchSize, "batch", 1, "how many of a CTS program's sub-tests may share a process")
	flags.DurationVar(&r.timeout, "timeout", 10*time.Minute, "the limit for one process")
	flags.DurationVar(&r.budget, "budget", 24*time.Hour, "the limit for the run; unfinished sub-tests get no result")
	return command
}
