package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/harness"
)

func TestHostThat(t *testing.T) {
	habits := strings.Fields(harness.Host(t, "guest"))
	require.NotEmpty(t, habits)
	for _, habit := range habits {
		t.Run(habit, func(t *testing.T) {
			harness.Validate(t)
			assert.Regexp(t, `(?m)^fine\n\z`, harness.Host(t, "guest", habit))
		})
	}
}
