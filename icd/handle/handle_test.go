package handle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type thing struct {
	Header
	destroyed []bool
}

func (t *thing) Destroy(released bool) { t.destroyed = append(t.destroyed, released) }

func open() *thing {
	t := new(thing)
	t.Open(t, Other, 0)
	return t
}

func TestHoldsAreCountedApartFromReferences(t *testing.T) {
	o := open()
	o.Hold()
	assert.True(t, o.Release())
	assert.False(t, o.Release(), "a release too many must not take the driver's hold")
	found, _ := Lookup[*thing](o.Handle())
	assert.Same(t, o, found)
	assert.EqualValues(t, 1, o.Retain())
	assert.True(t, o.Release())
	assert.Empty(t, o.destroyed)
	o.Drop(false)
	assert.Equal(t, []bool{false}, o.destroyed)
	assert.False(t, o.TryHold())
}

func TestBadHandlesAreNotFound(t *testing.T) {
	alive, stale := open(), open()
	stale.Release()
	start, size := Arena()
	for range quarantine / 2 {
		o := open()
		require.NotEqual(t, stale.Handle(), o.Handle())
		o.Release()
	}
	for _, bad := range []Handle{0, 42, alive.Handle() + 8, stale.Handle(), Handle(start + size - slotBytes), Handle(start + size)} {
		_, ok := Lookup[*thing](bad)
		assert.False(t, ok, "%#x", bad)
	}
	_, ok := Lookup[error](alive.Handle())
	assert.False(t, ok, "an object of another type")
}

func TestSlotsAreUsedAgain(t *testing.T) {
	for range 10 * quarantine {
		open().Release()
	}
	assert.Less(t, int(used), 2*quarantine)
}
