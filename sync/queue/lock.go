package queue

import (
	"runtime"
	"sync"
	"time"
)

// spinTime outlasts a few submissions, which are the longest that the lock is commonly held.
const spinTime = 30 * time.Microsecond

// spinningMutex spins for longer than Go's before it sleeps, since waking an application's thread takes
// longer than a launch does. With few cores, that would only hold up the lock's owner.
type spinningMutex struct{ sync.Mutex }

func (m *spinningMutex) Lock() {
	if m.TryLock() {
		return
	}
	for end := Now() + uint64(spinTime); runtime.NumCPU() >= 4 && Now() < end; {
		if m.TryLock() {
			return
		}
	}
	m.Mutex.Lock()
}
