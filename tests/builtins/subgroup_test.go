package builtins_test

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// The launch has two groups of three dimensions, whose last sub-groups are partial.
const (
	groupItems  = 7 * 3 * 2
	launchItems = 2 * groupItems
)

var groupedLaunch = cl.Global(7, 3, 4).In(7, 3, 2)

// item is what a reference knows of a work-item: its id within a sub-group or work-group, and that one's values.
type item struct {
	id     int
	values []number
	// active tells which work-items make the call.
	active []bool
}

// groupProbe is a call with x, which only some work-items make if it is divergent. want gives false if any value will do.
type groupProbe struct {
	call      string
	divergent bool
	want      func(at item) (uint64, bool)
}

// checkGroups runs the probes in one kernel. Their references see runs of size work-items.
func checkGroups(s *harness.Session, k kind, size int, probes []groupProbe) {
	var source strings.Builder
	fmt.Fprintf(&source, `kernel void probe(global %[1]s *out, global const %[1]s *in, global const int *active) {
		size_t i = get_global_linear_id(); %[1]s x = in[i];`, k.name)
	for n, p := range probes {
		fmt.Fprintf(&source, "if (%t || active[i]) out[%d + i] = %s;\n", !p.divergent, n*launchItems, p.call)
	}
	random := rand.New(rand.NewPCG(uint64(k.bits), 1))
	in, chosen, flags := make([]number, launchItems), make([]bool, launchItems), make([]int32, launchItems)
	for i := range in {
		// Sums and products of these floats are exact in any order.
		if in[i] = (number{k, random.Uint64() & k.mask()}); k.isFloat() {
			in[i].pattern = k.round([]float64{1, -1, 1, -1, 2, -0.5}[random.IntN(6)], "_rte")
		}
		flags[i] = random.Int32N(3)
		chosen[i] = flags[i] != 0
	}
	out := make([]byte, len(probes)*launchItems*k.bits/8)
	s.Run(s.Kernel(source.String()+"}", "-cl-std=CL3.0"), groupedLaunch, out, k.pack(in), flags)

	got := k.unpack(out, len(probes)*launchItems)
	for n, p := range probes {
		active := chosen
		if !p.divergent {
			active = slices.Repeat([]bool{true}, launchItems)
		}
		for i := range launchItems {
			id := i % groupItems % size
			end := min(i-id+size, i-i%groupItems+groupItems)
			want, specified := p.want(item{id, in[i-id : end], active[i-id : end]})
			if active[i] && specified && !assert.Equal(s.T, number{k, want & k.mask()}, got[n*launchItems+i], "%s in work-item %d", p.call, i) {
				break
			}
		}
	}
}

// combined applies an operation to the active values from first to before end.
func (at item) combined(operation string, first, end int) uint64 {
	k := at.values[0].kind
	huge := new(big.Int).Lsh(big.NewInt(1), 64)
	highest, _ := k.saturate(huge)
	lowest, _ := k.saturate(huge.Neg(huge))
	whole := number{k, map[string]uint64{"mul": 1, "and": k.mask(), "min": highest, "max": lowest}[operation]}
	real := map[string]float64{"mul": 1, "min": math.Inf(1), "max": math.Inf(-1)}[operation]
	for i := first; i < min(end, len(at.values)); i++ {
		switch x := at.values[i]; {
		case !at.active[i]:
		case k.isFloat():
			real = map[string]float64{"add": real + x.float(), "mul": real * x.float(), "min": min(real, x.float()), "max": max(real, x.float())}[operation]
		case operation == "min" || operation == "max":
			if x.int().Cmp(whole.int()) < 0 == (operation == "min") {
				whole = x
			}
		default:
			a, b := whole.pattern, x.pattern
			whole.pattern = map[string]uint64{"add": a + b, "mul": a * b, "and": a & b, "or": a | b, "xor": a ^ b}[operation]
		}
	}
	if k.isFloat() {
		return k.round(real, "_rte")
	}
	return whole.pattern
}

func collectives(prefix string, divergent bool, operations ...string) (probes []groupProbe) {
	for _, op := range operations {
		probes = append(probes,
			groupProbe{prefix + "reduce_" + op + "(x)", divergent, func(at item) (uint64, bool) { return at.combined(op, 0, launchItems), true }},
			groupProbe{prefix + "scan_inclusive_" + op + "(x)", divergent, func(at item) (uint64, bool) { return at.combined(op, 0, at.id+1), true }},
			groupProbe{prefix + "scan_exclusive_" + op + "(x)", divergent, func(at item) (uint64, bool) { return at.combined(op, 0, at.id), true }})
	}
	return probes
}

// reads is a probe that gives another work-item's value.
func reads(call string, divergent bool, source func(at item) int) groupProbe {
	return groupProbe{call, divergent, func(at item) (uint64, bool) {
		if i := source(at); i >= 0 && i < len(at.values) && at.active[i] {
			return at.values[i].pattern, true
		}
		return 0, false
	}}
}

func subgroupSize(s *harness.Session) int {
	k := s.Kernel("kernel void k() {}")
	return harness.Must(cl.Query[int]("clGetKernelSubGroupInfoKHR", k, s.Device, cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 8, []int{groupItems}))(s)
}

// operationsFor picks a few, since each takes a while to compile.
func operationsFor(k kind) []string {
	return map[kind][]string{
		char: {"min", "mul"}, ushort: {"max", "and"}, signedInt: {"add", "max", "xor"}, unsignedInt: {"min", "or"},
		long: {"add", "min"}, ulong: {"mul", "and"}, half: {"min"}, float: {"add", "mul", "max"}, double: {"add", "min"},
	}[k]
}

func TestSubgroupArithmeticAndShuffles(t *testing.T) {
	forKinds(t, []kind{char, ushort, signedInt, long, half, float, double}, []int{1}, func(s *harness.Session, k kind, _ int) {
		size, operations := subgroupSize(s), operationsFor(k)
		cluster := min(size, 4)
		checkGroups(s, k, size, slices.Concat(
			collectives("sub_group_", false, operations[0]), collectives("sub_group_non_uniform_", true, operations[1:]...), []groupProbe{
				{fmt.Sprintf("sub_group_clustered_reduce_%s(x, %d)", operations[0], cluster), true, func(at item) (uint64, bool) {
					return at.combined(operations[0], at.id&-cluster, at.id&-cluster+cluster), true
				}},
				reads("sub_group_broadcast_first(x)", true, func(at item) int { return slices.Index(at.active, true) }),
				reads("sub_group_broadcast(("+k.name+"3)(0, 1, x), 0).z", false, func(item) int { return 0 }),
				reads("sub_group_shuffle(x, get_sub_group_local_id() / 2)", true, func(at item) int { return at.id / 2 }),
			}))
	})
}

// ballotOf has a bit for each active work-item whose value is odd.
func ballotOf(at item) (mask uint64) {
	for i, x := range at.values {
		if at.active[i] {
			mask |= x.pattern & 1 << i
		}
	}
	return mask
}

func TestSubgroupIDsAndBallots(t *testing.T) {
	s := harness.Open(t)
	size := subgroupSize(s)
	cluster, whole := min(size, 4), uint64(1)<<size-1
	gives := func(call string, want func(at item) int) groupProbe {
		return groupProbe{strings.ReplaceAll(call, "ODD", "sub_group_ballot(x & 1)"), true, func(at item) (uint64, bool) {
			return uint64(want(at)), want(at) >= 0
		}}
	}
	holds := func(call string, want func(at item) bool) groupProbe {
		return gives("!!"+call, func(at item) int { return slices.Index([]bool{false, true}, want(at)) })
	}
	mask := func(call string, want func(at item) uint64) groupProbe {
		return groupProbe{"as_ulong2(" + call + ").x", true, func(at item) (uint64, bool) { return want(at), true }}
	}
	count := func(at item) int {
		return len(slices.DeleteFunc(slices.Clone(at.active), func(a bool) bool { return !a }))
	}
	checkGroups(s, ulong, size, []groupProbe{
		gives("get_sub_group_local_id()", func(at item) int { return at.id }),
		gives("get_local_linear_id() - get_sub_group_id() * get_max_sub_group_size()", func(at item) int { return at.id }),
		gives("get_sub_group_size()", func(at item) int { return len(at.values) }),
		gives("get_num_sub_groups()", func(item) int { return (groupItems + size - 1) / size }),
		mask("sub_group_ballot(x & 1)", ballotOf),
		mask("get_sub_group_eq_mask()", func(at item) uint64 { return 1 << at.id }),
		mask("get_sub_group_lt_mask()", func(at item) uint64 { return 1<<at.id - 1 }),
		mask("get_sub_group_ge_mask()", func(at item) uint64 { return whole >> at.id << at.id }),
		gives("sub_group_ballot_bit_count((uint4)-1)", func(item) int { return size }),
		gives("sub_group_ballot_inclusive_scan(ODD)", func(at item) int { return bits.OnesCount64(ballotOf(at) << (63 - at.id)) }),
		gives("sub_group_ballot_find_msb(ODD)", func(at item) int { return bits.Len64(ballotOf(at)) - 1 }),
		gives("sub_group_ballot_find_lsb(ODD)", func(at item) int { return bits.Len64(ballotOf(at)&-ballotOf(at)) - 1 }),
		holds("sub_group_inverse_ballot(ODD)", func(at item) bool { return ballotOf(at)>>at.id&1 != 0 }),
		holds("sub_group_elect()", func(at item) bool { return at.id == slices.Index(at.active, true) }),
		holds("sub_group_non_uniform_any(x & 1)", func(at item) bool { return ballotOf(at) != 0 }),
		holds("sub_group_non_uniform_all(x & 1)", func(at item) bool { return bits.OnesCount64(ballotOf(at)) == count(at) }),
		holds("sub_group_non_uniform_all_equal(x & 1)", func(at item) bool { return count(at) > 0 && bits.OnesCount64(ballotOf(at))%count(at) == 0 }),
		holds("sub_group_non_uniform_reduce_logical_xor((x & 1) * 6)", func(at item) bool { return bits.OnesCount64(ballotOf(at))&1 != 0 }),
		reads("sub_group_shuffle_xor(x, 3)", false, func(at item) int { return at.id ^ 3 }),
		reads("sub_group_shuffle_up(x, 2)", false, func(at item) int { return at.id - 2 }),
		reads("sub_group_shuffle_down(x, 1)", false, func(at item) int { return at.id + 1 }),
		reads("sub_group_rotate(x, -3)", false, func(at item) int { return (at.id - 3) & (size - 1) }),
		reads(fmt.Sprintf("sub_group_clustered_rotate(x, 1, %d)", cluster), false, func(at item) int { return at.id&-cluster + (at.id+1)%cluster }),
	})
}

func TestWorkGroupFunctions(t *testing.T) {
	forKinds(t, []kind{unsignedInt, long, half, float, double}, []int{1}, func(s *harness.Session, k kind, _ int) {
		checkGroups(s, k, groupItems, append(collectives("work_group_", false, operationsFor(k)[0]),
			reads("work_group_broadcast(x, 4, 2, 1)", false, func(item) int { return 4 + 2*7 + 21 }),
			reads("work_group_all(i != 5) == (i >= 42) && work_group_any(2 * (i == 5)) == (i < 42) ? x : 0", false, func(at item) int { return at.id })))
	})
}

func TestFloatReductionsInGroupsOfWholeSubgroups(t *testing.T) {
	s := harness.Open(t)
	k := s.Kernel(`kernel void k(global float *out) {
		float before = work_group_scan_exclusive_add(1.0f);
		out[get_global_id(0)] = work_group_reduce_add(before) + work_group_reduce_max(before);
	}`, "-cl-std=CL3.0")
	for _, items := range []int{3 * subgroupSize(s), 192, harness.Info[int](s, s.Device, cl.DEVICE_MAX_WORK_GROUP_SIZE)} {
		out := make([]float32, 2*items)
		s.Run(k, cl.Global(len(out)).In(items), out)
		assert.Equal(t, []float32{float32(items*(items-1)/2 + items - 1)}, slices.Compact(out), "%d work-items", items)
	}
}

func TestGroupFunctionsInLargeAndUnevenGroups(t *testing.T) {
	s := harness.Open(t)
	size, largest := subgroupSize(s), harness.Info[int](s, s.Device, cl.DEVICE_MAX_WORK_GROUP_SIZE)
	k := s.Kernel(fmt.Sprintf(`__attribute__((intel_reqd_sub_group_size(%d))) kernel void k(global int4 *out, local int *tile) {
		int l = get_local_id(0), total = 0;
		for (int turn = 1; turn <= get_work_dim() + 1; turn++) total += work_group_reduce_add(turn);
		tile[l] = l;
		sub_group_barrier(CLK_LOCAL_MEM_FENCE);
		out[get_global_id(0)] = (int4)(total, work_group_scan_exclusive_add(1), tile[l - get_sub_group_local_id()], get_enqueued_num_sub_groups());
	}`, size), "-cl-std=CL2.0")
	out := make([][4]int32, largest+3)
	s.Run(k, cl.Global(len(out)).In(largest), out, cl.Local(4*largest))
	for i, got := range out {
		l, items := i%largest, []int{largest, 3}[i/largest]
		require.Equal(t, [4]int32{int32(3 * items), int32(l), int32(l / size * size), int32(largest / size)}, got, "work-item %d", i)
	}

	const compileSubGroupSize = 0x410a
	ask := func(name int, input ...int) int {
		return harness.Must(cl.Query[int]("clGetKernelSubGroupInfo", k, s.Device, name, 8*len(input), input))(s)
	}
	assert.Equal(t, size, ask(compileSubGroupSize))
	assert.Equal(t, largest/size, ask(cl.KERNEL_MAX_NUM_SUB_GROUPS))
	assert.Equal(t, (15+size-1)/size, ask(cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 5, 3))
	assert.Equal(t, 2*size, ask(cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 2))
	assert.Zero(t, ask(cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, largest+1))
	assert.Positive(t, harness.Must(cl.Query[int]("clGetKernelWorkGroupInfo", k, s.Device, cl.KERNEL_LOCAL_MEM_SIZE))(s)-4*largest, "the scratch counts")
	assert.Contains(t, s.BuildError("__attribute__((intel_reqd_sub_group_size(3))) kernel void k() {}"), "no sub-groups of size 3")
}
