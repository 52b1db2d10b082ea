package lower

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/ir"
	"clinker/translate/ir/irtest"
	"clinker/translate/opt"
	"clinker/translate/target"
)

// randomHash mixes four words by sums, rotations, funnel shifts and logic in one width.
func randomHash(r *rand.Rand, t ir.Type, steps int) *ir.Func {
	words := []ir.Type{ir.I32, ir.I32, ir.I32, ir.I32}
	f := &ir.Func{Name: "hash", ParamTypes: words, ResultTypes: words}
	b := ir.NewBuilder(f)
	b.Body(func() {
		state := b.Reinterpret(f.Params, t, int(16/t.Size()))
		pick := func() *ir.Value { return state[len(state)-1-r.IntN(min(len(state), 4))] }
		for range steps {
			low, high, count := pick(), pick(), 1+r.Int64N(int64(t.Bits())-1)
			join := []ir.Op{ir.OpOr, ir.OpXor, ir.OpAdd}[r.IntN(3)]
			turned := b.Do(join, b.DoInt(ir.OpShl, high, int64(t.Bits())-count), b.DoInt(ir.OpShrU, low, count))
			x, y, z := pick(), pick(), pick()
			majority := b.Do(ir.OpOr, b.Do(ir.OpAnd, x, y), b.Do(ir.OpAnd, z, b.Do(ir.OpXor, x, y)))
			terms := []*ir.Value{pick(), turned, majority, b.Const(t, irtest.Interesting(r))}
			r.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
			state = append(state, b.Do(ir.OpAdd, b.Do(ir.OpAdd, b.Do(ir.OpAdd, terms[0], terms[1]), terms[2]), terms[3]))
		}
		b.Return(b.Reinterpret(state[len(state)-4:], ir.I32, 4)...)
	})
	return opt.Simplify(f)
}

func nvidia(deviceID uint32) *Kernel {
	t := target.Portable()
	t.Driver, t.DeviceID = target.NVIDIA, deviceID
	return &Kernel{Target: t}
}

const pascal, hopper, tegra = 0x1b80, 0x2335, 0x92ba03d7

func TestHashesKeepTheirResults(t *testing.T) {
	k, r := nvidia(hopper), rand.New(rand.NewPCG(5, 6))
	for i, pass := range []func(*opt.Uses) *ir.Func{k.multiplySums, k.splitFunnels, k.respellMajorities, k.respellMajorities} {
		for range 50 {
			before := randomHash(r, []ir.Type{ir.I32, ir.I64}[i%2], 40)
			after := pass(opt.Analyze(before))
			require.NotSame(t, before, after)
			require.NoError(t, ir.Verify(after))
			after = opt.Rewrite(opt.Analyze(after), func(w *opt.Rewriter) {
				w.Hook = func(old *ir.Value) bool {
					w.Set(old, w.Const(ir.I32, 1))
					return old.Op == ir.OpArgument && ir.FieldOf(old.Imm).Kind == ir.OneField
				}
			})
			args := []uint64{r.Uint64(), r.Uint64(), irtest.Interesting(r), r.Uint64()}
			require.Equal(t, irtest.Run(before, args), irtest.Run(after, args), "%s\n%s", before, after)
		}
	}
}

func TestOnlyMajoritiesAreRespelt(t *testing.T) {
	irtest.Preserves(t, false, func(f *ir.Func) *ir.Func { return nvidia(hopper).respellMajorities(opt.Analyze(f)) })
}

func TestSumsStayWhereMultiplyingWouldNotPay(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	long, short := randomHash(r, ir.I32, 40), randomHash(r, ir.I32, 5)
	assert.Same(t, long, nvidia(pascal).multiplySums(opt.Analyze(long)))
	assert.Same(t, long, nvidia(tegra).multiplySums(opt.Analyze(long)))
	assert.Same(t, short, nvidia(hopper).multiplySums(opt.Analyze(short)))
}
