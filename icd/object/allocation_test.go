//go:build !race

// The race detector makes sync.Pool drop what it is given.

package object

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLaunchesAllocateNothing(t *testing.T) {
	launch := launcher(t)
	for range 10 {
		launch()
	}
	assert.Less(t, testing.AllocsPerRun(20, launch), 10.0, "allocations in a hundred launches")
}
