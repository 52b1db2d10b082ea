package hazard

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyRealHazardsGetBarriers(t *testing.T) {
	read := func(start uint64) Access { return Access{Start: start, Size: 10} }
	write := func(start uint64) Access { return Access{Start: start, Size: 10, Write: true} }
	var tracker Tracker
	assert.Equal(t, None, tracker.Add([]Access{read(0), write(10)}, false))
	assert.Equal(t, None, tracker.Add([]Access{read(0), write(20)}, false))
	assert.Equal(t, None, tracker.Add([]Access{read(100)}, false))
	assert.Equal(t, Compute, tracker.Add([]Access{read(29)}, false))
	assert.Equal(t, Compute, tracker.Add([]Access{write(30)}, false))
	assert.Equal(t, Full, tracker.Add([]Access{read(10)}, true), "a compute barrier does not hold back a transfer")
	assert.Equal(t, Full, tracker.Add([]Access{Everything}, false))
	tracker.Reset()
	assert.Equal(t, None, tracker.Add([]Access{write(0)}, true))
}

func TestEveryConflictHasABarrierThatCoversItsStages(t *testing.T) {
	type command struct {
		accesses []Access
		transfer bool
		before   Barrier
	}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var tracker Tracker
		var history []command
		for range 300 {
			c := command{transfer: random.Uint64N(2+seed) == 0}
			for range 1 + random.IntN(3) {
				c.accesses = append(c.accesses, Access{random.Uint64N(100 << (seed % 16)), 1 + random.Uint64N(20), random.IntN(3) == 0})
			}
			c.before = tracker.Add(c.accesses, c.transfer)
			strongest := c.before
			for _, earlier := range slices.Backward(history) {
				needed := Compute
				if c.transfer || earlier.transfer {
					needed = Full
				}
				if strongest < needed && slices.ContainsFunc(c.accesses, func(a Access) bool { return slices.ContainsFunc(earlier.accesses, a.Conflicts) }) {
					require.Fail(t, "missing barrier", "seed %d: %v, then %v", seed, earlier, c)
				}
				strongest = max(strongest, earlier.before)
			}
			history = append(history, c)
		}
	}
}
