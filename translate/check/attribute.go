package check

import (
	"math"
	"slices"

	"clinker/translate/syntax"
)

const (
	// maxAlignment bounds the aligned attribute, and defaultAlignment is what it means with no argument.
	maxAlignment     = 1 << 28
	defaultAlignment = 16
)

// attributes is what a declaration's attributes ask for.
type attributes struct {
	aligned              int64
	packed, overloadable bool
	vector               *syntax.Attribute
	kernel               []*syntax.Attribute
}

// harmlessAttributes are hints, which change nothing that a program can observe.
var harmlessAttributes = []string{
	"always_inline", "annotate", "artificial", "cold", "const", "convergent", "deprecated", "endian", "fallthrough",
	"flatten", "format", "gnu_inline", "hot", "leaf", "malloc", "may_alias", "maybe_unused", "minsize", "no_sanitize",
	"nodebug", "noduplicate", "noinline", "nonnull", "noreturn", "nosvm", "nothrow", "optnone", "pure",
	"returns_nonnull", "section", "unused", "used", "visibility", "warn_unused_result", "weak", "align_value",
	"assume_aligned", "amdgpu_flat_work_group_size", "amdgpu_waves_per_eu", "amdgpu_num_sgpr", "amdgpu_num_vgpr",
}

// attributes reads those that a declaration's specifiers and one of its declarators have.
func (c *checker) attributes(shared, own []syntax.Attribute) (attrs attributes) {
	for _, list := range [...][]syntax.Attribute{shared, own} {
		for i := range list {
			switch a := &list[i]; a.Name {
			case "aligned":
				attrs.aligned = max(attrs.aligned, c.alignment(a))
			case "packed":
				attrs.packed = true
			case "overloadable":
				attrs.overloadable = true
			case "ext_vector_type", "vector_size":
				attrs.vector = a
			case "reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size":
				attrs.kernel = append(attrs.kernel, a)
			case "address_space", "alias", "cleanup", "mode":
				c.errorf(a, "the '%s' attribute is not supported", a.Name)
			default:
				if !slices.Contains(harmlessAttributes, a.Name) {
					c.warnf(a, "unknown attribute '%s' ignored", a.Name)
				}
			}
		}
	}
	return attrs
}

func (c *checker) alignment(a *syntax.Attribute) int64 {
	if len(a.Args) == 0 {
		return defaultAlignment
	}
	numbers, ok := c.attributeNumbers(a, 1)
	switch {
	case !ok:
	case numbers[0]&(numbers[0]-1) != 0:
		c.errorf(a, "requested alignment is not a power of 2")
	case numbers[0] > maxAlignment:
		c.errorf(a, "requested alignment must be %d bytes or smaller", maxAlignment)
	default:
		return numbers[0]
	}
	return 0
}

// attributeNumbers evaluates an attribute's arguments, which must be so many positive integers.
func (c *checker) attributeNumbers(a *syntax.Attribute, count int) (numbers []int64, ok bool) {
	if len(a.Args) != count {
		c.errorf(a, "'%s' attribute requires exactly %d argument(s)", a.Name, count)
		return nil, false
	}
	for _, arg := range a.Args {
		n, ok := c.integerConstant(arg, "'"+a.Name+"' attribute requires an integer constant")
		if !ok {
			return nil, false
		}
		if n <= 0 || n > math.MaxUint32 {
			c.errorf(a, "'%s' attribute must be greater than 0 and fit in 32 bits", a.Name)
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}

// HasAttribute answers __has_attribute.
func HasAttribute(name string) bool {
	return slices.Contains(harmlessAttributes, name) || slices.Contains([]string{
		"aligned", "packed", "overloadable", "ext_vector_type", "vector_size",
		"reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size", "opencl_unroll_hint",
	}, name)
}
