package opt

import "clinker/translate/ir"

// Uses is what a walk over a function finds: which values matter, and which jumps reach each construct.
type Uses struct {
	Func *ir.Func

	live   []bool
	parent []*ir.Value
	jumps  map[*ir.Value][]*ir.Value
	work   []*ir.Value
}

// Analyze finds the uses within f.
func Analyze(f *ir.Func) *Uses {
	u := &Uses{
		Func:   f,
		live:   make([]bool, f.NumValues),
		parent: make([]*ir.Value, f.NumValues),
		jumps:  map[*ir.Value][]*ir.Value{},
	}
	u.scan(f.Body)
	u.mark(f.Body)
	u.markAll(f.Body.Results)
	for len(u.work) > 0 {
		v := u.work[len(u.work)-1]
		u.work = u.work[:len(u.work)-1]
		u.markNeeds(v)
	}
	return u
}

// Live reports whether the function's behaviour depends on v.
func (u *Uses) Live(v *ir.Value) bool { return u.live[v.ID] }

// Parent returns the construct in one of whose regions the instruction v stands.
func (u *Uses) Parent(v *ir.Value) *ir.Value { return u.parent[v.ID] }

// Jumps lists the Exits and Continues that aim at a construct.
func (u *Uses) Jumps(construct *ir.Value) []*ir.Value { return u.jumps[construct] }

// LeftEarly reports whether some Exit from a construct lies deeper than the end of one of its own regions.
func (u *Uses) LeftEarly(construct *ir.Value) bool {
	for _, jump := range u.jumps[construct] {
		if jump.Op == ir.OpExit && u.parent[jump.ID] != construct {
			return true
		}
	}
	return false
}

// Walk calls visit for each live instruction, in order.
func (u *Uses) Walk(visit func(*ir.Value)) {
	u.Func.Body.Walk(func(v *ir.Value) {
		if u.live[v.ID] {
			visit(v)
		}
	})
}

func (u *Uses) scan(construct *ir.Value) {
	for _, region := range construct.Regions {
		for _, v := range region.Code {
			u.parent[v.ID] = construct
			switch {
			case v.Op.IsPure() || v.Op == ir.OpUnreachable:
			case v.Op.IsTerminator():
				u.jumps[v.Owner] = append(u.jumps[v.Owner], v)
			case v.Op.IsConstruct():
				u.scan(v)
				if v.Exits == 0 {
					u.mark(v)
				}
			case hasEffect(v):
				u.mark(v)
			}
		}
	}
}

func hasEffect(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad:
		return v.Has(ir.Volatile)
	case ir.OpVariable, ir.OpImageFetch, ir.OpImageSample:
		return false
	}
	return true
}

func (u *Uses) mark(v *ir.Value) {
	if v != nil && !u.live[v.ID] {
		u.live[v.ID] = true
		u.work = append(u.work, v)
	}
}

func (u *Uses) markAll(values []*ir.Value) {
	for _, v := range values {
		u.mark(v)
	}
}

// markNeeds marks what a live value needs. What a jump carries is live only if the value that it becomes is.
func (u *Uses) markNeeds(v *ir.Value) {
	u.mark(u.parent[v.ID])
	switch {
	case v.Op == ir.OpResult:
		u.mark(v.Owner)
		u.markCarried(v, ir.OpExit)
	case v.Op == ir.OpParam && v.Owner != nil:
		u.mark(v.Owner.Args[v.Imm])
		u.markCarried(v, ir.OpContinue)
	case v.Op.IsTerminator():
	case v.Op.IsConstruct():
		u.markAll(u.jumps[v])
		if v.Op != ir.OpLoop {
			u.markAll(v.Args)
		}
	default:
		u.markAll(v.Args)
	}
}

func (u *Uses) markCarried(v *ir.Value, by ir.Op) {
	if !v.Owner.Op.IsConstruct() {
		return
	}
	for _, jump := range u.jumps[v.Owner] {
		if jump.Op == by {
			u.mark(jump.Args[v.Imm])
		}
	}
}
