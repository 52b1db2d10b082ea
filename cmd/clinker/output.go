package main

import (
	"encoding/json"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// listing is what a command reports, for people or with --json for programs.
type listing interface {
	// print separates columns by tabs.
	print(out io.Writer)
}

// lists makes a command of a function that gives a listing. A listing may come with a failure.
func lists(cmd *cobra.Command, list func() (listing, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Args, cmd.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, failure := list()
		if result == nil {
			return failure
		}
		if err := write(cmd.OutOrStdout(), result, *asJSON); err != nil {
			return err
		}
		return failure
	}
	return cmd
}

func write(out io.Writer, result listing, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	result.print(columns)
	return columns.Flush()
}
