package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// A generic pointer whose space is not known by now is a 64-bit integer. A global address stands for itself,
// and a private or local one has a tag for its upper word, which makes an address that no machine has.
var tags = map[ir.Type]int64{ir.PrivatePtr: 0x5a5a0001, ir.LocalPtr: 0x5a5a0002}

func isGeneric(t ir.Type) bool { return t == ir.GenericPtr }

// dispatcher turns each access through a generic pointer into a branch on its tag.
type dispatcher struct {
	*opt.Rewriter
	origins opt.Origins
	// escaped holds the spaces into which a forged pointer can point.
	escaped opt.Spaces
}

func (k *Kernel) dispatchGenericAccesses(uses *opt.Uses) *ir.Func {
	if k.tagged = contains(uses, func(v *ir.Value) bool { return involves(v, isGeneric) }); !k.tagged {
		return uses.Func
	}
	d := &dispatcher{origins: opt.FindOrigins(uses), escaped: opt.SpaceOf(ir.GlobalPtr)}
	uses.Walk(func(v *ir.Value) {
		if v.Op == ir.OpBitcast || v.Op == ir.OpStore {
			for _, leaving := range v.Args[len(v.Args)-max(len(v.Lanes()), 1):] {
				if leaving.Type.IsPointer() {
					d.escaped |= opt.SpaceOf(leaving.Type)
				}
			}
		}
	})
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		d.Rewriter, r.Hook = r, d.rewrite
		r.Retype = func(t ir.Type) ir.Type {
			if isGeneric(t) {
				return ir.I64
			}
			return t
		}
	})
}

func (d *dispatcher) rewrite(old *ir.Value) bool {
	if len(old.Args) == 0 || old.Args[0].Type != ir.GenericPtr {
		return false
	}
	switch old.Op {
	case ir.OpOffset:
		d.Set(old, d.Do(ir.OpAdd, d.GetAll(old.Args)...))
	case ir.OpPointsInto:
		d.Set(old, d.pointsInto(old.Args[0], ir.Type(old.Imm)))
	case ir.OpLoad, ir.OpStore, ir.OpAtomic:
		d.access(old)
	default:
		return false
	}
	return true
}

func (d *dispatcher) mayPointInto(old *ir.Value, space ir.Type) bool {
	return d.origins.Of(old)&d.escaped&opt.SpaceOf(space) != 0
}

func (d *dispatcher) pointsInto(old *ir.Value, space ir.Type) *ir.Value {
	switch {
	case space == ir.GlobalPtr:
		return d.Not(d.Do(ir.OpOr, d.pointsInto(old, ir.LocalPtr), d.pointsInto(old, ir.PrivatePtr)))
	case !d.mayPointInto(old, space):
		return d.Bool(false)
	}
	return d.DoInt(ir.OpEq, d.Resize(d.DoInt(ir.OpShrU, d.Get(old), 32), ir.I32, false), tags[space])
}

func (d *dispatcher) access(old *ir.Value) {
	pointer, results := old.Args[0], old.Results
	if old.Type != ir.Void {
		results = []*ir.Value{old}
	}
	types := ir.TypesOf(results)
	for i, t := range types {
		types[i] = d.Retype(t)
	}
	var among func(spaces ...ir.Type) []*ir.Value
	among = func(spaces ...ir.Type) []*ir.Value {
		if len(spaces) > 1 {
			return d.Choose(d.pointsInto(pointer, spaces[0]), types,
				func() []*ir.Value { return among(spaces[0]) }, func() []*ir.Value { return among(spaces[1:]...) })
		}
		args := d.GetAll(old.Args)
		args[0] = d.Bitcast(args[0], spaces[0])
		d.KeepWith(old, args...)
		return d.GetAll(results)
	}
	var possible []ir.Type
	for _, space := range [...]ir.Type{ir.PrivatePtr, ir.LocalPtr, ir.GlobalPtr} {
		if d.mayPointInto(pointer, space) || space == ir.GlobalPtr && possible == nil {
			possible = append(possible, space)
		}
	}
	d.SetAll(results, among(possible...))
}

// widened makes 64 bits of a lowered address, with a tag if some generic pointer may come to hold them.
func (m *memoryLowerer) widened(address *ir.Value, space ir.Type) *ir.Value {
	if !m.k.tagged || inDeviceMemory(space) {
		return m.Resize(address, ir.I64, false)
	}
	tag := m.Select(m.DoInt(ir.OpEq, address, 0), m.Const(ir.I32, 0), m.Int(ir.I32, tags[space]))
	return m.Extract([]*ir.Value{address, tag}, 0, ir.I64)
}
