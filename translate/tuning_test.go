package translate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/translate"
	"clinker/translate/target"
)

func TestTuningFixesTheArgumentsThatSteer(t *testing.T) {
	const n, m = 1 << 2, 1 << 3
	for body, want := range map[string]translate.ParamSet{
		`if (i < n) out[i] = in[i * m];`:                                                   0,
		`for (int j = 0; j < n; j++) out[i] += in[j * m];`:                                 n,
		`for (int j = -m; j <= 2 * m; j++) out[i] += sqrt(in[j + n]);`:                     m,
		`for (int j = i; j < n; j += 64) out[j] = 0;`:                                      0,
		`out[i / n] = in[i % (m + 1)];`:                                                    n | m,
		`out[i] = n / i;`:                                                                  0,
		`out[i / n] = native_divide(in[i], n);`:                                            0,
		`for (int j = 0; j < n; j++) out[i] += native_sin((float)j);`:                      0,
		`float x = 2; for (int j = 0; j < n; j++) x = native_sqrt(x) + in[i]; out[i] = x;`: 0,
	} {
		k := kernelOf(t, target.Portable(), `kernel void k(global float *out, global const float *in, int n, short m) {
			int i = get_global_id(0);`+body+`}`)
		l := launchOf(k, 4096)
		assert.Equal(t, want, k.Tune(l, n|m).Fixed, body)
		assert.Equal(t, want&m, k.Tune(l, m).Fixed, body)
	}
}

func TestFixedArgumentsSelectTheShader(t *testing.T) {
	k := kernelOf(t, target.Portable(), `kernel void k(global uint *out, uint n) { out[get_global_id(0)] /= n; }`)
	l := launchOf(k, 64)
	l.Tuning = k.Tune(l, 2)
	keys := map[string]bool{}
	for _, n := range []byte{0, 8, 16} {
		var plan translate.Plan
		l.Args[1].Bytes = []byte{n, 0, 0, 0}
		k.Plan(l, &plan)
		keys[string(plan.Parts[0].Key)] = true
	}
	assert.Len(t, keys, 3)
	_, text := firstShader(t, k, l)
	assert.NotContains(t, text, "OpUDiv")
}
