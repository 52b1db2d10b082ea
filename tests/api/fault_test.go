package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/harness"
)

func TestEachVulkanCallMayFail(t *testing.T) {
	onAnyDevice(t)
	harness.Validate(t)
	output := harness.Host(t, "faults", "2")
	assert.Regexp(t, `\n\d\d+ faults were borne\n\z`, output)
	assert.NotContains(t, output, "never called")
}
