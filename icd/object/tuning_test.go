package object

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"clinker/sync/queue"
	"clinker/translate"
)

func TestHotKernelsFollowTheirArguments(t *testing.T) {
	c := newContext(t, "")
	const items = 64 // With a loop, any launch counts.
	q, m := c.NewQueue(c.Devices[0], 0, nil), zeroedBuffer(t, c, items)
	k := newKernel(t, c, `kernel void k(global uint *a, uint n, uint d) {
		for (uint i = 0; i < n; i++) a[get_global_id(0)] += get_global_id(0) / d;
	}`, m)
	k.Arguments[1].Set, k.Arguments[2].Set = 1, 1
	want := make([]uint32, items)
	for _, phase := range []struct {
		n, d  uint32
		fixed translate.ParamSet
	}{{3, 7, 0b110}, {3, 5, 0b010}, {4, 7, 0}} {
		binary.LittleEndian.PutUint32(k.launch.Args[1].Bytes, phase.n)
		binary.LittleEndian.PutUint32(k.launch.Args[2].Bytes, phase.d)
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			require.NoError(t, q.Launch(k, line(uint64(items)), queue.Options{}))
			for i := range want {
				want[i] += phase.n * (uint32(i) / phase.d)
			}
			if k.launch.Tuning.Hot {
				break
			}
			require.True(t, time.Now().Before(deadline), "the kernel never became hot")
		}
		require.Equal(t, phase.fixed, k.launch.Tuning.Fixed)
		require.Equal(t, want, read(t, q, m))
	}
}
