package irtest

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/translate/ir"
)

// Preserves checks that a pass keeps the results of many seeded random functions.
func Preserves(t *testing.T, memory bool, pass func(*ir.Func) *ir.Func) {
	t.Helper()
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		before := Random(r, memory)
		require.NoError(t, ir.Verify(before))
		after := pass(before)
		require.NoError(t, ir.Verify(after), "seed %d", seed)
		for range 8 {
			args := make([]uint64, Words)
			for i := range args {
				args[i] = Interesting(r)
			}
			require.Equal(t, Run(before, args), Run(after, args), "seed %d, arguments %x\n%s\n%s", seed, args, before, after)
		}
	}
}
