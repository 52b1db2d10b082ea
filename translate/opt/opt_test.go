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

func TestInliningStopsAtItsLimit(t *testing.T) {
	callee, caller := &ir.Func{Name: "callee"}, &ir.Func{Name: "caller"}
	ir.NewBuilder(callee).Body(func() {})
	b := ir.NewBuilder(caller)
	b.Body(func() { b.Call(callee) })
	// A tall function is inlined as it stands, so it can claim a size without having it.
	callee.NumValues = opt.MaxInlinedValues
	_, err := (&opt.Inliner{Tall: map[*ir.Func]bool{callee: true}}).Flatten(caller)
	require.EqualError(t, err, "caller has more than 8388608 instructions once its calls are inlined")
}
