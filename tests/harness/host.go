package harness

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Host runs a program of tests/hosts, which `make hosts` builds.
// It must succeed within a minute. The result is all that it printed.
func Host(t testing.TB, name string, args ...string) string {
	t.Helper()
	return Command(t, Built("hosts/"+name), args...)
}

// Command is Host for any program.
func Command(t testing.TB, name string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, name, args...)
	output, err := command.CombinedOutput()
	require.NoError(t, ctx.Err(), "%s hangs after printing:\n%s", name, output)
	require.NoError(t, err, "%s printed:\n%s", name, output)
	return string(output)
}
