package check

import (
	"fmt"
	"slices"
	"strings"

	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/syntax"
)

func (c *checker) kernelAttribute(f *function, a *syntax.Attribute) {
	if f.kernel == nil {
		c.errorf(a, "attribute '%s' can only be applied to an OpenCL kernel function", a.Name)
		return
	}
	var text string
	switch a.Name {
	case "intel_reqd_sub_group_size":
		size, ok := c.attributeNumbers(a, 1)
		if !ok {
			return
		}
		if f.kernel.RequiredSubgroupSize = uint32(size[0]); !slices.Contains(c.target.SubgroupSizes(), uint32(size[0])) {
			c.errorf(a, "this device has no sub-groups of size %d, only of %v", size[0], c.target.SubgroupSizes())
		}
		text = fmt.Sprintf("%s(%d)", a.Name, size[0])
	case "vec_type_hint":
		if a.Type == nil {
			c.errorf(a, "'vec_type_hint' attribute takes one argument")
			return
		}
		t := c.typeName(a.Type)
		if t.Kind != types.Invalid && (!t.IsNumeric() || t.Kind == types.Bool) {
			c.errorf(a, "invalid attribute argument '%v' - expecting a vector or vectorizable scalar type", t)
		}
		text = fmt.Sprintf("%s(%s)", a.Name, t.Canonical())
	default:
		size, ok := c.attributeNumbers(a, 3)
		if !ok {
			return
		}
		if a.Name == "reqd_work_group_size" {
			f.kernel.RequiredLocalSize = [3]uint32{uint32(size[0]), uint32(size[1]), uint32(size[2])}
		}
		text = fmt.Sprintf("%s(%d,%d,%d)", a.Name, size[0], size[1], size[2])
	}
	f.kernelAttributes = slices.DeleteFunc(f.kernelAttributes, func(s string) bool { return strings.HasPrefix(s, a.Name) })
	f.kernelAttributes = append(f.kernelAttributes, text)
	f.kernel.Attributes = strings.Join(f.kernelAttributes, " ")
}

func (c *checker) defineKernel(f *function, written []*syntax.Type) {
	switch {
	case f.IR.Linkage == ir.Internal:
		c.errorf(f, "kernel functions cannot be declared static")
	case f.Type.Elem.Kind > types.Void:
		c.errorf(f, "kernel must have void return type")
	case f.name == "main":
		c.errorf(f, "kernel cannot be called 'main'")
	case f.overloadable:
		c.errorf(f, "kernel functions cannot be overloadable")
	}
	for i, v := range f.Params {
		d := &written[i].Declarator
		c.checkKernelParam(d.At, v.Type.Type)
		param := describeParam(v.Type)
		if d.Name != nil {
			param.Name = d.Name.Text
		}
		f.kernel.Params = append(f.kernel.Params, param)
	}
	c.module.Kernels = append(c.module.Kernels, f.kernel)
}

func (c *checker) checkKernelParam(at syntax.At, t *types.Type) {
	isVersion1 := c.options.Version < options.CL20
	switch {
	case t.Kind == types.Pointer && t.Elem.Space == types.Private || isGenericPointer(t):
		c.errorf(at, "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space")
	case t.Kind == types.Pointer && t.Elem.Kind == types.Pointer && isVersion1:
		c.errorf(at, "kernel parameter cannot be declared as a pointer to a pointer")
	case t.Kind == types.Struct && t.Record.HasPointer && isVersion1:
		c.errorf(at, "%v kernel parameters may not contain pointers", t.Record.Kind)
	case t.Kind == types.Struct && t.Record.HasUnportable:
		c.errorf(at, "'%v' cannot be used as the type of a kernel parameter: it holds a bool, a size_t or the like", t)
	case t.Kind == types.Bool || t.Kind == types.Event || t.Unportable || t.Atomic:
		c.errorf(at, "'%v' cannot be used as the type of a kernel parameter", t)
	}
}

var pointerParams = [types.Generic + 1]ir.ParamKind{
	types.Global: ir.GlobalParam, types.Constant: ir.ConstantParam, types.Local: ir.LocalParam,
}

var imageDims = [...]ir.ImageDim{
	types.Image1D: ir.Image1D, types.Image1DBuffer: ir.Image1DBuffer, types.Image1DArray: ir.Image1DArray,
	types.Image2D: ir.Image2D, types.Image2DArray: ir.Image2DArray, types.Image3D: ir.Image3D,
}

var imageAccesses = [...]ir.ImageAccess{
	types.ReadOnly: ir.ReadOnly, types.WriteOnly: ir.WriteOnly, types.ReadWrite: ir.ReadWrite,
}

func describeParam(t types.Qualified) ir.Param {
	p := ir.Param{TypeName: t.BaseName(), Lanes: t.Lanes()}
	switch {
	case t.Kind == types.Pointer:
		p.Kind, p.Align, p.TypeName = pointerParams[t.Elem.Space], uint32(t.Elem.Align()), t.Unnamed().BaseName()
		p.Const = t.Elem.Qualifiers&types.Const != 0 || t.Elem.Space == types.Constant
		p.Volatile, p.Restrict = t.Elem.Qualifiers&types.Volatile != 0, t.Qualifiers&types.Restrict != 0
	case t.IsImage():
		p.Kind, p.Dim, p.Access = ir.ImageParam, imageDims[t.Kind], imageAccesses[t.Access]
	case t.Kind == types.Sampler:
		p.Kind = ir.SamplerParam
	case t.Kind == types.Struct:
		p.Kind, p.Size, p.Align = ir.AggregateParam, uint64(t.Size()), uint32(t.Align())
	default:
		p.Kind, p.Size = ir.ValueParam, uint64(t.Size())
	}
	return p
}
