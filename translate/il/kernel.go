package il

import (
	"slices"
	"strings"

	"clinker/spirv"
	"clinker/translate/ir"
)

func (r *reader) kernel(o operands) *ir.Kernel {
	model, id, name := o.next(), o.next(), o.text()
	f := r.functions[id]
	switch {
	case model != spirv.ModelKernel:
		fail("the entry point %q is no kernel", name)
	case f == nil || f.IsDeclaration() || f.typ.elem.op != spirv.OpTypeVoid:
		fail("the entry point %q must be a function of the module that returns nothing", name)
	}
	r.spend(len(f.params) + len(r.modes[id]))
	k := &ir.Kernel{Name: name, Func: f.Func}
	for i, param := range f.params {
		k.Params = append(k.Params, r.describeParam(param, f.typ.members[i].typ))
	}
	for _, mode := range r.modes[id] {
		r.offset = mode.Offset
		r.applyMode(k, mode.Operands[1:])
	}
	return k
}

func (r *reader) applyMode(k *ir.Kernel, o operands) {
	switch mode := o.next(); mode {
	case spirv.ModeLocalSize, spirv.ModeLocalSizeID:
		for i := range k.RequiredLocalSize {
			if k.RequiredLocalSize[i] = o.next(); mode == spirv.ModeLocalSizeID {
				k.RequiredLocalSize[i] = uint32(r.constantInteger(k.RequiredLocalSize[i]))
			}
		}
		if slices.Contains(k.RequiredLocalSize[:], 0) {
			fail("a work-group's size must not be zero")
		}
	case spirv.ModeSubgroupSize:
		if k.RequiredSubgroupSize = o.next(); !slices.Contains(r.env.Target.SubgroupSizes(), k.RequiredSubgroupSize) {
			fail("the device has no sub-groups of size %d, only of %v", k.RequiredSubgroupSize, r.env.Target.SubgroupSizes())
		}
	case spirv.ModeInitializer, spirv.ModeFinalizer:
		fail("program-scope constructors and destructors are not supported")
	}
}

var pointerParams = map[ir.Type]ir.ParamKind{ir.GlobalPtr: ir.GlobalParam, ir.ConstantPtr: ir.ConstantParam, ir.LocalPtr: ir.LocalParam}

func (r *reader) describeParam(id spirv.ID, t *typ) ir.Param {
	const maxArgumentBytes = 1 << 16
	if t.lane == ir.PrivatePtr && r.hasAttribute(id, spirv.ParamByVal) {
		t = t.pointee()
		t = &typ{op: spirv.OpTypeStruct, size: t.size, align: t.align, name: spell(t)}
	}
	p := ir.Param{Name: r.names[id], TypeName: spell(t), Lanes: 1}
	switch kind, isBuffer := pointerParams[t.lane]; {
	case isBuffer:
		p.Kind, p.Align = kind, uint32(t.pointee().align)
		p.Const, p.Restrict = r.hasAttribute(id, spirv.ParamNoWrite), r.hasAttribute(id, spirv.ParamNoAlias)
		p.Volatile = r.has(id, spirv.DecorationVolatile)
	case t.op == spirv.OpTypeImage:
		p.Kind, p.Dim, p.Access = ir.ImageParam, t.dim, t.access
	case t.op == spirv.OpTypeSampler:
		p.Kind = ir.SamplerParam
	case t.isAggregate() && t.size <= maxArgumentBytes:
		p.Kind, p.Size, p.Align = ir.AggregateParam, t.size, uint32(t.align)
	case t.isNumeric():
		p.Kind, p.Size, p.Lanes = ir.ValueParam, t.size, t.lanes
	default:
		fail("the parameter %%%d has a type that the host cannot pass to a kernel", id)
	}
	return p
}

// spell names a type as OpenCL C would. SPIR-V's integers have no sign.
func spell(t *typ) string {
	switch t.op {
	case spirv.OpTypePointer:
		if t.elem == nil || t.elem.op == spirv.OpTypePointer {
			return "void*"
		}
		return spell(t.elem) + "*"
	case spirv.OpTypeStruct, spirv.OpTypeOpaque, spirv.OpTypeArray:
		return strings.Replace(t.name, ".", " ", 1)
	case spirv.OpTypeVector:
		return vectorName(kindOf(t, true).String(), t.lanes)
	}
	return kindOf(t, true).String()
}
