package api

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/harness"
)

var faultsEach = flag.Int("faults", 1, "how many calls of each Vulkan function fail in turn; with 0, every call fails in every way")

func TestEachVulkanCallMayFail(t *testing.T) {
	onAnyDevice(t)
	harness.Validate(t)
	t.Setenv("CLINKER_CACHE", "0")
	if *faultsEach == 1 && os.Getenv("CLINKER_MASK") == "" {
		t.Setenv("CLINKER_MASK", "unified") // which has more ways to fail
	}
	output := harness.Host(t, "faults", fmt.Sprint(*faultsEach))
	assert.Regexp(t, `\n\d\d+ faults were borne\n\z`, output)
	assert.NotContains(t, output, "never called")
}
