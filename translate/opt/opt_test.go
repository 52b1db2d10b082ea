package opt_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/translate/ir"
	"clinker/translate/ir/irtest"
	"clinker/translate/opt"
)

func TestSimplifyKeepsResults(t *testing.T) { irtest.Preserves(t, false, opt.Simplify) }

func TestOptimizeKeepsResults(t *testing.T) {
	irtest.Preserves(t, true, func(f *ir.Func) *ir.Func {
		return opt.Optimize(opt.Simplify(f), func(pass string, f *ir.Func) { require.NoError(t, ir.Verify(f), pass) })
	})
}
