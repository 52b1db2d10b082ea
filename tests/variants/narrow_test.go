package variants

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// A driver may do in 16 bits what ends in a narrow store, and NVIDIA's then gets the swap of two bytes wrong.
func TestSwapsOfTwoBytes(t *testing.T) {
	s := harness.Open(t)
	for name, test := range map[string]struct {
		body string
		want []uint16
	}{
		"lanes":            {`*(global uchar2 *)out = (*(global uchar2 *)in).yx;`, []uint16{0x3412, 0xffff}},
		"then a byte":      {`*(global uchar2 *)out = (*(global uchar2 *)in).yx; ((global uchar *)out)[2] = 0;`, []uint16{0x3412, 0xff00}},
		"no swap":          {`out[0] = in[0]; ((global uchar *)out)[2] = 0;`, []uint16{0x1234, 0xff00}},
		"shifts":           {`out[0] = in[0] >> 8 | in[0] << 8;`, []uint16{0x3412, 0xffff}},
		"masks":            {`uint x = *(global uint *)in; out[0] = (x >> 8 & 255) | (x & 255) << 8;`, []uint16{0x3412, 0xffff}},
		"upper half":       {`uint x = *(global uint *)in; out[0] = x >> 24 | (x >> 8 & 0xff00);`, []uint16{0x7856, 0xffff}},
		"rotation":         {`out[0] = rotate(in[0], (ushort)8);`, []uint16{0x3412, 0xffff}},
		"other rotation":   {`out[0] = rotate(in[0], (ushort)4);`, []uint16{0x2341, 0xffff}},
		"sum":              {`out[0] = in[0] / 256 + in[0] * 256;`, []uint16{0x3412, 0xffff}},
		"then a sum":       {`out[0] = rotate(in[0], (ushort)8) + in[1];`, []uint16{0x8a8a, 0xffff}},
		"into a word":      {`*(global uint *)out = rotate(in[0], (ushort)8);`, []uint16{0x3412, 0}},
		"in local memory":  {`local ushort x[2]; x[in[2]] = rotate(in[0], (ushort)8); barrier(CLK_LOCAL_MEM_FENCE); out[0] = x[0];`, []uint16{0x3412, 0xffff}},
		"in a private one": {`ushort x[9] = {0}; x[in[2]] = rotate(in[0], (ushort)8); out[0] = x[in[3]];`, []uint16{0x3412, 0xffff}},
		"a whole word":     {`*(global uchar4 *)out = (*(global uchar4 *)in).wzyx;`, []uint16{0x7856, 0x3412}},
	} {
		out := []uint16{0xffff, 0xffff}
		s.Run(s.Kernel(`kernel void k(global ushort *out, global ushort *in) {`+test.body+`}`), cl.Global(1), out, []uint16{0x1234, 0x5678, 0, 0})
		assert.Equal(t, fmt.Sprintf("%x", test.want), fmt.Sprintf("%x", out), name)
	}
}
