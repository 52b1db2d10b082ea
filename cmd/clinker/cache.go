package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"clinker/icd/cache"
)

func cacheCommand() *cobra.Command {
	cmd := lists(&cobra.Command{
		Use:   "cache",
		Short: "Show or clear the cache of compiled kernels",
	}, func() (listing, error) { return inspectCache(), nil })
	cmd.AddCommand(&cobra.Command{
		Use:               "clear",
		Short:             "Remove every entry of the cache. Programs that are using it may keep running",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              clearCache,
	})
	return cmd
}

type cacheState struct {
	Folder  string `json:"folder"`
	Entries int    `json:"entries"`
	Bytes   int64  `json:"bytes"`
	Limit   int64  `json:"max_bytes"`
	// Unused says why the driver goes without the cache.
	Unused string `json:"unused,omitempty"`
}

func inspectCache() cacheState {
	state := cacheState{Folder: cache.UserFolder(os.Getenv), Limit: cache.UserBytes}
	state.Entries, state.Bytes = cache.Usage(state.Folder)
	if _, err := cache.OpenUsers(os.Getenv); err != nil {
		state.Unused = err.Error()
	}
	return state
}

func (s cacheState) size() string {
	return fmt.Sprintf("%.1f of %d MiB", float64(s.Bytes)/(1<<20), s.Limit>>20)
}

func (s cacheState) print(out io.Writer) {
	fmt.Fprintf(out, "folder\t%s\nentries\t%d\nsize\t%s\n", s.Folder, s.Entries, s.size())
	if s.Unused != "" {
		fmt.Fprintf(out, "not in use\t%s\n", s.Unused)
	}
}

func clearCache(cmd *cobra.Command, _ []string) error {
	state := inspectCache()
	if !filepath.IsAbs(state.Folder) {
		return fmt.Errorf("there is no cache: %s", state.Unused)
	}
	if err := cache.Clear(state.Folder); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "removed %d entries from %s\n", state.Entries, state.Folder)
	return err
}
