package api

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

var (
	soakTime = flag.Duration("soak", 1500*time.Millisecond, "how long the soak runs")
	soakRest = flag.Duration("soak-rest", 0, "how long each of its threads rests between commands")
)

func TestSoakKeepsMemoryThreadsAndDescriptorsFlat(t *testing.T) {
	onAnyDevice(t)
	t.Setenv("VK_INSTANCE_LAYERS", "") // whose own memory grows
	const rounds = 6
	arguments := strings.Fields(fmt.Sprint(rounds, soakTime.Seconds()/rounds, soakRest.Microseconds()))
	output, err := exec.CommandContext(t.Context(), harness.Built("hosts/soak"), arguments...).CombinedOutput()
	t.Logf("\n%s", output)
	require.NoError(t, err)

	var held [rounds]struct{ commands, kib, threads, descriptors int }
	for i, line := range strings.SplitN(string(output), "\n", rounds) {
		h := &held[i]
		_, err := fmt.Sscanf(line, "%d commands, %d KiB, %d threads, %d descriptors", &h.commands, &h.kib, &h.threads, &h.descriptors)
		require.NoError(t, err)
	}
	warm, last := held[rounds/2-1], held[rounds-1]
	assert.LessOrEqual(t, last.kib-warm.kib, 16<<10)
	assert.LessOrEqual(t, last.threads-warm.threads, 4, "Go's scheduler may add a worker at any time")
	assert.Equal(t, warm.descriptors, last.descriptors)
}
