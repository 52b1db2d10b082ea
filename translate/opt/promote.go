package opt

import (
	"cmp"
	"slices"

	"clinker/translate/ir"
)

// Promote turns private variables into SSA values, if all their accesses have known offsets.
// It returns f itself if there are none.
func Promote(f *ir.Func) *ir.Func {
	uses := Analyze(f)
	p := &promoter{variables: make([]*variable, f.NumValues), changed: map[*ir.Value][]int{}}
	p.findVariables(uses)
	if !p.makeSlots() {
		return f
	}
	p.findChanges(uses)
	return Rewrite(uses, func(r *Rewriter) {
		p.Rewriter = r
		r.Registers = make([]*ir.Value, p.registers)
		r.Carried = func(old *ir.Value) []int { return p.changed[old] }
		r.Hook = p.rewrite
	})
}

type promoter struct {
	*Rewriter
	// variables gives, by ID, the variable that a pointer points into.
	variables []*variable
	all       []*variable
	registers int
	// changed lists the registers that are stored to within a construct, and outlive it.
	changed map[*ir.Value][]int
}

type variable struct {
	def    *ir.Value
	pinned bool
	// slots first lists every access, and then the registers that hold the variable's bytes, in order.
	slots []slot
}

type slot struct {
	offset   uint64
	typ      ir.Type
	register int
}

func (s slot) end() uint64 { return s.offset + s.typ.Size() }

func (p *promoter) findVariables(uses *Uses) {
	uses.Walk(func(v *ir.Value) {
		if v.Op == ir.OpVariable {
			p.variables[v.ID] = &variable{def: v}
			p.all = append(p.all, p.variables[v.ID])
		}
		for i, arg := range v.Args {
			switch into := p.variables[arg.ID]; {
			case into == nil:
			case withConstant(v, ir.OpOffset) && arg == into.def:
				p.variables[v.ID] = into
			case i == 0 && (v.Op == ir.OpLoad || v.Op == ir.OpStore):
				into.recordAccess(v)
			case (v.Op.IsTerminator() || v.Op == ir.OpLoop) && !uses.Live(v.Receivers()[i]):
			default:
				into.pinned = true
			}
		}
	})
}

func (v *variable) recordAccess(access *ir.Value) {
	_, offset := BaseOf(access.Args[0])
	end := uint64(offset) + uint64(len(access.Lanes()))*access.Lanes()[0].Type.Size()
	if offset < 0 || end > v.def.Imm && v.def.Has(ir.Volatile) {
		v.pinned = true
	}
	for i, lane := range access.Lanes() {
		v.slots = append(v.slots, slot{offset: uint64(offset) + uint64(i)*lane.Type.Size(), typ: lane.Type})
	}
}

// makeSlots gives each group of overlapping accesses one register, and reports whether any variable is promoted.
func (p *promoter) makeSlots() bool {
	promoted := false
	for _, v := range p.all {
		if v.pinned {
			continue
		}
		promoted = true
		accesses := v.slots
		// The widest access comes first, and among those a pointer or a float, since integers also stand for raw bytes.
		slices.SortFunc(accesses, func(a, b slot) int {
			return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(b.end(), a.end()), cmp.Compare(b.typ, a.typ))
		})
		v.slots = nil
		var covered uint64
		for _, access := range accesses {
			if access.offset >= covered {
				p.addSlot(v, access.offset, access.typ)
			} else {
				for offset := covered; offset < access.end(); offset++ {
					p.addSlot(v, offset, ir.I8)
				}
			}
			covered = max(covered, access.end())
		}
	}
	return promoted
}

func (p *promoter) addSlot(v *variable, offset uint64, t ir.Type) {
	v.slots = append(v.slots, slot{offset, t, p.registers})
	p.registers++
}

// promoted returns the variable that v defines or points into, if that is promoted.
func (p *promoter) promoted(v *ir.Value) *variable {
	if into := p.variables[v.ID]; into != nil && !into.pinned {
		return into
	}
	return nil
}

// covering returns the slots that hold some of these bytes.
func (v *variable) covering(offset, size uint64) []slot {
	first, _ := slices.BinarySearchFunc(v.slots, offset+1, func(s slot, end uint64) int { return cmp.Compare(s.end(), end) })
	last := first
	for last < len(v.slots) && v.slots[last].offset < offset+size {
		last++
	}
	return v.slots[first:last]
}

func (p *promoter) findChanges(uses *Uses) {
	type change struct {
		construct *ir.Value
		register  int
	}
	seen := map[change]bool{}
	uses.Walk(func(v *ir.Value) {
		if v.Op != ir.OpStore || p.promoted(v.Args[0]) == nil {
			return
		}
		into := p.promoted(v.Args[0])
		_, offset := BaseOf(v.Args[0])
		for _, s := range into.covering(uint64(offset), uint64(len(v.Lanes()))*v.Args[1].Type.Size()) {
			for c := uses.Parent(v); c != uses.Parent(into.def) && !seen[change{c, s.register}]; c = uses.Parent(c) {
				seen[change{c, s.register}] = true
				p.changed[c] = append(p.changed[c], s.register)
			}
		}
	})
}

func (p *promoter) rewrite(old *ir.Value) bool {
	if into := p.promoted(old); into != nil {
		if old == into.def {
			for _, s := range into.slots {
				p.Registers[s.register] = p.Const(s.typ, 0)
			}
		}
		return true
	}
	if old.Op != ir.OpLoad && old.Op != ir.OpStore || p.promoted(old.Args[0]) == nil {
		return false
	}
	into := p.promoted(old.Args[0])
	_, start := BaseOf(old.Args[0])
	for i, lane := range old.Lanes() {
		offset := uint64(start) + uint64(i)*lane.Type.Size()
		slots := into.covering(offset, lane.Type.Size())
		if old.Op == ir.OpStore {
			p.store(slots, offset, p.Get(lane))
		} else if p.Live(lane) {
			p.Set(lane, p.load(slots, offset, lane.Type))
		}
	}
	return true
}

func (p *promoter) load(slots []slot, offset uint64, t ir.Type) *ir.Value {
	first := slots[0]
	return p.Extract(p.Registers[first.register:first.register+len(slots)], offset-first.offset, t)
}

func (p *promoter) store(slots []slot, offset uint64, value *ir.Value) {
	end := offset + value.Type.Size()
	for _, s := range slots {
		if s.offset >= offset && s.end() <= end {
			p.Registers[s.register] = p.Extract([]*ir.Value{value}, s.offset-offset, s.typ)
			continue
		}
		// A slot that is not covered whole starts no later than the value: wider accesses were sorted first.
		t, shift := s.typ.Int(), 8*(offset-s.offset)
		kept := p.Do(ir.OpAnd, p.Bitcast(p.Registers[s.register], t), p.Const(t, ^(value.Type.Mask()<<shift)))
		placed := p.Do(ir.OpShl, p.Resize(p.Bitcast(value, value.Type.Int()), t, false), p.Const(t, shift))
		p.Registers[s.register] = p.Bitcast(p.Do(ir.OpOr, kept, placed), s.typ)
	}
}
