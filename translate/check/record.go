package check

import (
	"math"

	"clinker/translate/check/types"
	"clinker/translate/syntax"
)

// tagged returns the symbol of a struct, union or enum, declaring it if need be.
// A definition, or a tag that stands alone, does not refer to an outer scope's.
func (c *checker) tagged(at syntax.At, kind types.RecordKind, tag *syntax.Name, defines, alone bool) *symbol {
	fresh := &symbol{At: at, kind: typeSymbol}
	fresh.typ.Type = &types.Type{Kind: types.Struct, Record: &types.Record{Kind: kind}}
	if kind == types.EnumRecord {
		fresh.typ.Kind = types.UInt
	}
	if tag == nil {
		return fresh
	}
	fresh.typ.Record.Tag = tag.Text
	known := c.tags.find(tag).symbol
	if defines || alone {
		known = c.here(c.tags, tag)
	}
	switch {
	case known == nil:
		c.bind(&c.tags, tag, fresh)
		known = fresh
	case known.typ.Record.Kind != kind:
		c.errorf(at, "use of '%s' with tag type that does not match previous declaration", tag.Text)
		return fresh
	case defines && known.defined:
		c.redefinition(at, tag, known, false)
		return fresh
	}
	if defines {
		known.At, known.defined = at, true
	}
	return known
}

func (c *checker) record(r *syntax.Record) *types.Type {
	kind := types.StructRecord
	if r.IsUnion {
		kind = types.UnionRecord
	}
	t := c.tagged(r.At, kind, r.Tag, r.HasBody, r.Alone).typ.Type
	if !r.HasBody {
		return t
	}
	attrs := c.attributes(r.Attributes, nil)
	layout := types.Placement{Packed: attrs.packed, Limit: int64(r.Pack)}
	for _, member := range r.Members {
		if d, ok := member.(*syntax.Declaration); ok {
			c.members(t.Record, d, layout)
		} else {
			c.statement(member)
		}
	}
	if t.Record.Finish(attrs.aligned); t.Size() > types.MaxSize {
		c.errorf(r, "'%v' is too large", t)
	}
	return t
}

func (c *checker) members(r *types.Record, d *syntax.Declaration, layout types.Placement) {
	if d.Words&(syntax.StorageWords|1<<syntax.Inline|1<<syntax.Kernel) != 0 {
		c.errorf(d, "type name does not allow storage class to be specified")
	}
	base := c.specifiedType(&d.Specifiers)
	add := func(at syntax.At, name string, t types.Qualified, own []syntax.Attribute) {
		attrs, place := c.attributes(d.Attributes, own), layout
		place.Packed, place.Aligned = layout.Packed || attrs.packed, attrs.aligned
		if t = c.fieldType(at, r, t); name == "" && t.Kind == types.Invalid {
			return
		}
		if duplicate := r.Add(name, t, place); duplicate != "" {
			c.errorf(at, "duplicate member '%s'", duplicate)
		}
	}
	if nested, ok := d.Base.(*syntax.Record); ok && nested.Tag == nil && len(d.Declarators) == 0 {
		add(d.At, "", base, nil)
	}
	for i := range d.Declarators {
		field := &d.Declarators[i]
		t := c.derive(base, field)
		add(field.At, field.Name.Text, t, field.Attributes)
	}
}

func (c *checker) fieldType(at syntax.At, r *types.Record, t types.Qualified) types.Qualified {
	inner := t.Innermost()
	if last := len(r.Fields) - 1; last >= 0 && !r.Fields[last].Type.IsComplete() {
		c.errorf(at, "flexible array member '%s' is not at the end of the struct", r.Fields[last].Name)
	}
	switch {
	case !inner.IsComplete():
		return c.rejectType(at, "field has incomplete type '%v'", t)
	case t.Space != types.NoSpace:
		return c.rejectType(at, "field may not be qualified with an address space")
	case inner.IsOpaque():
		return c.rejectType(at, "the '%v' type cannot be used to declare a structure or union field", inner)
	case inner.Kind == types.Struct && inner.Record.Depth+t.Depth >= maxTypeDepth:
		return c.rejectType(at, "type nesting exceeds the maximum of %d levels", maxTypeDepth)
	}
	return t
}

// enumeration gives an enum the type that Clang does: the first of uint, int and their long kin that holds its values.
func (c *checker) enumeration(e *syntax.Enumeration) *types.Type {
	sym := c.tagged(e.At, types.EnumRecord, e.Tag, e.HasBody, false)
	if !e.HasBody {
		return sym.typ.Type
	}
	var next, lowest, highest int64
	for _, v := range e.Values {
		if v.Value != nil {
			next, _ = c.integerConstant(v.Value, notIntegerConstant)
		}
		lowest, highest = min(lowest, next), max(highest, next)
		t := intType
		if next < math.MinInt32 || next > math.MaxInt32 {
			t = smallestInteger(types.Int, min(next, 0), max(next, 0))
		}
		c.declare(v.Name, &symbol{At: v.At, kind: constantSymbol, typ: t.Plain(), bits: truncate(uint64(next), t)})
		next++
	}
	smallest := types.Int
	if c.attributes(e.Attributes, nil).packed {
		smallest = types.Char
	}
	sym.typ.Type = &types.Type{Kind: smallestInteger(smallest, lowest, highest).Kind, Record: sym.typ.Record}
	return sym.typ.Type
}

// smallestInteger returns the narrowest type from the signed kind on that holds a range, unsigned if it can be.
func smallestInteger(kind types.Kind, lowest, highest int64) *types.Type {
	for ; ; kind += 2 {
		bits := 8 * types.Basic(kind).Size()
		switch {
		case lowest >= 0 && highest>>bits == 0:
			return types.Basic(kind + 1)
		case lowest>>(bits-1) == -1 && highest>>(bits-1) == 0:
			return types.Basic(kind)
		}
	}
}
