package il

import (
	"fmt"
	"strconv"

	"clinker/spirv"
	"clinker/translate/builtins"
	"clinker/translate/ir"
)

var laneKinds = [ir.GenericPtr + 1]builtins.Kind{
	ir.Bool: builtins.Bool, ir.I8: builtins.Char, ir.I16: builtins.Short, ir.I32: builtins.Int, ir.I64: builtins.Long,
	ir.F16: builtins.Half, ir.F32: builtins.Float, ir.F64: builtins.Double,
}

var imageKinds = [...]builtins.Kind{
	ir.Image1D: builtins.Image1D, ir.Image1DBuffer: builtins.Image1DBuffer, ir.Image1DArray: builtins.Image1DArray,
	ir.Image2D: builtins.Image2D, ir.Image2DArray: builtins.Image2DArray, ir.Image3D: builtins.Image3D,
}

// kindOf returns the type in OpenCL C of a handle, a scalar or a vector's lanes.
func kindOf(t *typ, signed bool) builtins.Kind {
	switch {
	case t.op == spirv.OpTypeImage:
		return imageKinds[t.dim]
	case t.op == spirv.OpTypeSampler:
		return builtins.Sampler
	case t.op == spirv.OpTypeEvent:
		return builtins.Event
	case t.op == spirv.OpTypeSampledImage:
		return builtins.Void
	case t.lane.IsInt() && !signed:
		return laneKinds[t.lane] + 1
	}
	return laneKinds[t.lane]
}

func vectorName(name string, lanes int) string {
	if lanes == 1 {
		return name
	}
	return name + strconv.Itoa(lanes)
}

// plain makes a scalar or a vector of lanes.
func plain(all ...*ir.Value) value {
	t := scalarType(spirv.OpTypeInt, all[0].Type)
	if t.lane.IsFloat() {
		t.op = spirv.OpTypeFloat
	}
	if len(all) > 1 {
		t = vectorType(t, uint32(len(all)))
	}
	return value{typ: t, lanes: all}
}

// pointerTo makes a value of a pointer to t.
func pointerTo(t *typ, pointer *ir.Value) value {
	v := value{typ: scalarType(spirv.OpTypePointer, pointer.Type), lanes: lanes{pointer}}
	v.elem = t
	return v
}

func (b *body) word(n uint64) value { return plain(b.Const(ir.I32, n)) }

// rest reads the remaining operands.
func (b *body) rest(in *instruction) (args []value) {
	for len(in.operands) > 0 {
		args = append(args, b.operand(in))
	}
	return args
}

// builtin calls the overload that takes the arguments, and among those the one whose integers are most often as signed says.
func (b *body) builtin(name string, signed bool, args ...value) lanes {
	overloads, best, bestScore := builtins.Lookup(name, b.env), -1, -1
	for i := range overloads {
		if score := fit(overloads[i].Params, args, signed); score > bestScore {
			best, bestScore = i, score
		}
	}
	if best < 0 {
		fail("the device has no built-in %s for operands of these types", name)
	}
	var all lanes
	for _, arg := range args {
		all = append(all, arg.lanes...)
	}
	if scratch := overloads[best].Scratch; scratch != nil {
		b.mention(scratch)
	}
	return overloads[best].Emit(b.Builder, all)
}

// untranslated recognises the call of a built-in that llvm-spirv has left as an import with a mangled name.
// The operands must leave no doubt of the overload.
func (b *body) untranslated(callee *function, call instruction) (name string, ok bool) {
	if callee.code != nil {
		return "", false
	}
	var length int
	if _, err := fmt.Sscanf(callee.Name, "_Z%d%s", &length, &name); err != nil || length < 0 || length > len(name) {
		return "", false
	}
	args, matches := b.rest(&call), 0
	for _, overload := range builtins.Lookup(name[:length], b.env) {
		if fit(overload.Params, args, false) >= 0 {
			matches++
		}
	}
	return name[:length], matches == 1
}

// fit counts the arguments that have just their parameter's type. It is -1 if one differs by more than its sign.
func fit(params []builtins.Type, args []value, signed bool) (score int) {
	if len(params) != len(args) {
		return -1
	}
	for i, param := range params {
		t := args[i].typ
		if isPointer := t.op == spirv.OpTypePointer; isPointer != (param.Pointer != builtins.NotPointer) {
			return -1
		} else if isPointer {
			if t = t.pointee(); param.Pointer.Pointer() != args[i].lane {
				return -1
			} else if param.Kind == builtins.Void {
				continue
			}
		}
		switch {
		case param.Lanes != t.lanes || t.op == spirv.OpTypeImage && param.Access != builtins.ReadOnly+builtins.Access(t.access):
			return -1
		case param.Kind == kindOf(t, signed):
			score++
		case param.Kind != kindOf(t, !signed) && (param.Kind != builtins.AtomicFlag || t.lane != ir.I32):
			return -1
		}
	}
	return score
}

// builtInVariables names the function of OpenCL C that each stands for.
var builtInVariables = map[uint32]string{
	spirv.BuiltInNumWorkgroups: "get_num_groups", spirv.BuiltInWorkgroupSize: "get_local_size", spirv.BuiltInWorkgroupID: "get_group_id",
	spirv.BuiltInLocalInvocationID: "get_local_id", spirv.BuiltInGlobalInvocationID: "get_global_id",
	spirv.BuiltInLocalInvocationIndex: "get_local_linear_id", spirv.BuiltInWorkDim: "get_work_dim", spirv.BuiltInGlobalSize: "get_global_size",
	spirv.BuiltInEnqueuedWorkgroupSize: "get_enqueued_local_size", spirv.BuiltInGlobalOffset: "get_global_offset",
	spirv.BuiltInGlobalLinearID: "get_global_linear_id", spirv.BuiltInSubgroupSize: "get_sub_group_size",
	spirv.BuiltInSubgroupMaxSize: "get_max_sub_group_size", spirv.BuiltInNumSubgroups: "get_num_sub_groups",
	spirv.BuiltInNumEnqueuedSubgroups: "get_enqueued_num_sub_groups", spirv.BuiltInSubgroupID: "get_sub_group_id",
	spirv.BuiltInSubgroupLocalInvocationID: "get_sub_group_local_id", spirv.BuiltInSubgroupEqMask: "get_sub_group_eq_mask",
	spirv.BuiltInSubgroupGeMask: "get_sub_group_ge_mask", spirv.BuiltInSubgroupGtMask: "get_sub_group_gt_mask",
	spirv.BuiltInSubgroupLeMask: "get_sub_group_le_mask", spirv.BuiltInSubgroupLtMask: "get_sub_group_lt_mask",
}

func (b *body) builtInVariable(which uint32, t *typ) lanes {
	name, known := builtInVariables[which]
	if !known {
		fail("the built-in variable %d is not supported", which)
	}
	if t.lanes != 3 {
		return b.builtin(name, false)
	}
	return eachLane(3, func(dim int) *ir.Value { return b.builtin(name, false, b.word(uint64(dim)))[0] })
}
