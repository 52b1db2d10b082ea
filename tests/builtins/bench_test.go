package builtins_test

import (
	"fmt"
	"strings"
	"testing"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// steps each advance x, a value of the given type, by some functions of one family. y is a second operand, and
// memory and shared are arrays of 1,024 floats.
var steps = []struct{ family, typ, step string }{
	{"integer", "int4", "x = add_sat(rotate(x, y), y) ^ hadd(x, y) ^ as_int4(abs_diff(x, y)) ^ clz(x) ^ popcount(x)"},
	{"multiply", "int4", "x = mad_sat(x, y, x) ^ mad_hi(x, y, y) ^ mad24(x, y, y)"},
	{"narrow", "uchar4", "x = add_sat(rotate(x, y), y) ^ rhadd(x, y) ^ mul_hi(x, y) ^ sub_sat(y, x)"},
	{"long", "long2", "x = add_sat(rotate(x, y), y) ^ mul_hi(x, y) ^ clz(x)"},
	{"common", "float4", "x = mix(clamp(x, -y, y), sign(x) + step(y, x), 0.3f) + smoothstep(-y, y, radians(x))"},
	{"geometric", "float4", "x = normalize(cross(x, y) + y) * dot(x, y) + length(x)"},
	{"relational", "float4", "x = select(x + y, bitselect(x, y, -x), isless(x, y) | isnan(x) | isinf(x)) + any(signbit(x))"},
	{"conversion", "float4", "x = convert_float4(convert_int4_rte(x)) * y + convert_float4(convert_uchar4_sat(x))"},
	{"saturation", "float4", "x = convert_float4(convert_int4_sat(x * y))"},
	{"directed", "float4", "x = convert_float4_rtz(convert_int4_rtn(x * y))"},
	{"shuffle", "uint4", "x = shuffle2(x, y, x) + y"},
	{"vload", "float4", "x += vload4((i + n) & 255, memory)"},
	{"halves", "float4", "vstore_half4(x, i & 255, (local half *)shared); x += vload_half4((i + n) & 255, (global half *)memory)"},
	{"atomic", "int", "x += atomic_add((local int *)shared + (x & 1023), y)"},
	{"copy", "float", "event_t e = async_work_group_copy(shared, memory, 1024, 0); wait_group_events(1, &e); x += shared[n]; barrier(CLK_LOCAL_MEM_FENCE)"},
}

// BenchmarkFamilies times whichever OpenCL driver the loader finds, so that two can be compared.
func BenchmarkFamilies(b *testing.B) {
	const workItems, turns = 1 << 20, 256
	s := harness.Open(b)
	out, memory := harness.Buffer(s, make([]byte, 16*workItems)), harness.Buffer(s, make([]float32, 1024))
	for _, c := range steps {
		b.Run(c.family, func(b *testing.B) {
			s := s.For(b)
			kernel := s.Kernel(fmt.Sprintf(`kernel void steps(global %[1]s *out, global float *memory, int turns) {
				local float shared[1024];
				int i = get_global_id(0);
				%[1]s x = out[i] + (%[2]s)i, y = x + (%[2]s)turns;
				for (int n = 0; n < turns; n++) { %[3]s; }
				out[i] = x + (%[2]s)shared[i & 1023];
			}`, c.typ, strings.TrimRight(c.typ, "24"), c.step))
			launch := func() { s.Run(kernel, cl.Global(workItems).In(128), out, memory, int32(turns)) }
			launch()
			for b.Loop() {
				launch()
			}
		})
	}
}
