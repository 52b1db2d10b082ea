package harness

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
)

func TestMain(m *testing.M) { Main(m) }

// watchedTest notes a failure in place of failing.
type watchedTest struct {
	testing.TB
	failure *string
}

func (w watchedTest) Errorf(format string, args ...any) { *w.failure += fmt.Sprintf(format, args...) }

func TestValidationMessagesFailTests(t *testing.T) {
	if validation == nil {
		t.Skip("the validation layer is turned off")
	}
	failureOf := func(mistake string) (failure string) {
		t.Run(mistake, func(t *testing.T) {
			Validate(watchedTest{t, &failure})
			Host(t, "vulkan-mistakes", mistake)
		})
		return failure
	}
	assert.Contains(t, failureOf("module"), "SPIR-V module not valid")
	assert.Contains(t, failureOf("hazard"), "SYNC-HAZARD-WRITE-AFTER-WRITE")
	assert.Empty(t, failureOf("none"))
}

func TestRunCopiesSlicesBothWays(t *testing.T) {
	s := Open(t)
	kernel := s.Kernel(`kernel void scale(global int *x, int by) { x[get_global_id(0)] *= by; }`)
	values := []int32{1, 2, 3}
	s.Run(kernel, cl.Global(3), values, int32(7))
	assert.Equal(t, []int32{7, 14, 21}, values)
}
