package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeSuite behaves as its arguments say, and notes them.
const fakeSuite = `#!/bin/sh
[ $1 = --list ] && exec printf '\t%s\n' passes too-long fails skips hangs silent dies-at-exit
shift
echo "$@" >>runs
for name; do
	printf '\n%s...\n' $name
	result=pass
	case $name in
	fails) result=fail status=1; echo the reason ;;
	skips) result=skip ;;
	too-long) echo Wimpy mode enabled, skipping test ;;
	hangs) exec sleep 60 ;;
	silent) exit ;;
	dies-at-exit) status=134 ;;
	esac
	echo $name passed
	results="$results${results:+,} \"$name\": \"$result\""
done
echo "{\"results\": {$results}}" >"$CL_CONFORMANCE_RESULTS_FILENAME"
exit $status
`

func TestFromProgramsToTable(t *testing.T) {
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	require.NoError(t, os.WriteFile(in("test_fake"), []byte(fakeSuite), 0o700))
	require.NoError(t, os.WriteFile(in("gpu.tsv"), []byte("pass\tcts/earlier/kept\n"), 0o600))
	subtests, err := listCTS(folder)
	require.NoError(t, err)

	r := runner{resultsFile: in("gpu.tsv"), logFolder: in("logs"), jobs: 6, batchSize: 4, timeout: 2 * time.Second, budget: time.Minute}
	require.ErrorContains(t, r.run(t.Context(), subtests), "cts/fake/fails")
	stored, err := readResults(r.resultsFile)
	require.NoError(t, err)
	assert.Equal(t, results{
		"cts/earlier/kept": passed, "cts/fake/passes": passed, "cts/fake/fails": failed, "cts/fake/skips": skipped,
		"cts/fake/too-long": skipped, "cts/fake/hangs": timedOut, "cts/fake/silent": crashed, "cts/fake/dies-at-exit": crashed,
	}, stored)
	runs, err := os.ReadFile(in("runs"))
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"passes too-long fails skips", "fails", "hangs silent dies-at-exit", "hangs", "silent", "dies-at-exit"},
		strings.Split(strings.TrimSpace(string(runs)), "\n"))
	log, err := os.ReadFile(in("logs/cts.fake.fails.log"))
	require.NoError(t, err)
	assert.Contains(t, string(log), "the reason")

	require.NoError(t, os.WriteFile(in("page.md"), []byte("before\n"+tablesStart+"stale\n"+tablesEnd+"after\n"), 0o600))
	require.NoError(t, writeTables(in("page.md"), []string{r.resultsFile}))
	page, err := os.ReadFile(in("page.md"))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^before\n.*\| fake \| 1 / 4 / 2 \|\n\| \*\*all\*\* \| 2 / 4 / 2 \|.*after\n$`, string(page))
	assert.NotContains(t, string(page), "stale")
}
