// Package opt holds the passes that make a function smaller and faster, whatever the device,
// and the Rewriter on which those and the lowering passes are built.
package opt

import "clinker/translate/ir"

// Rewriter builds a new function from an old one. On the way it drops dead code, folds constants and branches,
// and shares equal values, so that a pass has only to say what it does differently.
type Rewriter struct {
	*ir.Builder
	// Hook may rewrite an old instruction itself, and report that it did.
	Hook func(old *ir.Value) bool
	// Retype, if set, gives the new type of each old one.
	Retype func(ir.Type) ir.Type
	// TypeOf, if set, gives the new type of each old result instead.
	TypeOf func(old *ir.Value) ir.Type
	// Parts, if set, says how many new values stand for an old one, up to MaxParts.
	Parts func(old *ir.Value) int
	// Part selects the part that Get and Set deal with.
	Part int
	// PartType, if set, gives the type of each part of a value of an old type.
	PartType func(t ir.Type, part int) ir.Type
	// ConstantPart, if set, gives the bits of each part of an old constant.
	ConstantPart func(old *ir.Value, part int) uint64
	// Registers are mutable variables for a pass's own use. Carried lists those that change within an old
	// construct: they become its extra results and parameters.
	Registers []*ir.Value
	Carried   func(old *ir.Value) []int

	*frame
	folder *folder
	// depth counts the old constructs that are being copied.
	depth int
}

// MaxParts is the most new values that can stand for an old one.
const MaxParts = 8

// frame is the state of copying one old function.
type frame struct {
	*Uses
	// parts holds the new values by part and old ID. A value with no later parts is the same in all.
	parts   [MaxParts][]*ir.Value
	targets map[*ir.Value]*jumpTarget
}

// NewRewriter returns a rewriter that builds a function with this name and signature.
func NewRewriter(name string, params, results []ir.Type) *Rewriter {
	b := ir.NewBuilder(&ir.Func{Name: name, ParamTypes: params, ResultTypes: results})
	r := &Rewriter{Builder: b, folder: newFolder(b)}
	b.Folder = r.folder
	return r
}

// Rewrite builds a function like old's, after configure has set up the rewriter.
func Rewrite(old *Uses, configure func(r *Rewriter)) *ir.Func {
	r := NewRewriter(old.Func.Name, old.Func.ParamTypes, old.Func.ResultTypes)
	if configure != nil {
		configure(r)
	}
	r.Body(func() { r.InlineAndReturn(old, r.Built().Params) })
	return r.Built()
}

// Simplify only cleans up.
func Simplify(f *ir.Func) *ir.Func { return Rewrite(Analyze(f), nil) }

// Built returns the new function.
func (r *Rewriter) Built() *ir.Func { return r.Func }

// Inline copies callee's body to the current place, and returns its results.
func (r *Rewriter) Inline(callee *Uses, args []*ir.Value) []*ir.Value {
	defer r.enter(callee, args)()
	body := callee.Func.Body
	r.flatten(body, body.Regions[0])
	if r.Dead() {
		return r.Zeros(callee.Func.ResultTypes)
	}
	return r.GetAll(body.Results)
}

// InlineAndReturn copies callee's body to the current place, so that its returns leave the new function.
func (r *Rewriter) InlineAndReturn(callee *Uses, args []*ir.Value) {
	defer r.enter(callee, args)()
	body := callee.Func.Body
	r.targets[body] = &jumpTarget{exit: r.Built().Body, results: body.Results}
	r.copyCode(body.Regions[0].Code)
}

func (r *Rewriter) enter(callee *Uses, args []*ir.Value) (leave func()) {
	caller := r.frame
	r.frame = &frame{Uses: callee, targets: map[*ir.Value]*jumpTarget{}}
	r.parts[0] = make([]*ir.Value, callee.Func.NumValues)
	r.SetAll(callee.Func.Params, args)
	return func() { r.frame = caller }
}

// Get returns the new value for an old one.
func (r *Rewriter) Get(old *ir.Value) *ir.Value { return r.GetPart(old, r.Part) }

// GetPart returns one of the new values for an old one.
func (r *Rewriter) GetPart(old *ir.Value, part int) *ir.Value {
	switch {
	case old.IsConst() && r.ConstantPart != nil:
		return r.Const(r.partType(old.Type, part), r.ConstantPart(old, part))
	case old.IsConst():
		return r.Const(r.newType(old.Type), old.Imm)
	case part > 0 && r.parts[part] != nil && r.parts[part][old.ID] != nil:
		return r.parts[part][old.ID]
	}
	return r.parts[0][old.ID]
}

// GetAll returns all parts of each old value.
func (r *Rewriter) GetAll(olds []*ir.Value) []*ir.Value {
	values := make([]*ir.Value, 0, len(olds))
	for _, old := range olds {
		values = r.appendNew(values, old, old)
	}
	return values
}

// appendNew appends as many parts of old as its receiver has.
func (r *Rewriter) appendNew(values []*ir.Value, old, receiver *ir.Value) []*ir.Value {
	for part := range r.partsOf(receiver) {
		values = append(values, r.GetPart(old, r.Part+part))
	}
	return values
}

// Set records the new values for an old one.
func (r *Rewriter) Set(old *ir.Value, parts ...*ir.Value) {
	for i, value := range parts {
		table := &r.parts[r.Part+i]
		if *table == nil {
			*table = make([]*ir.Value, len(r.parts[0]))
		}
		(*table)[old.ID] = value
	}
}

// SetAll is the reverse of GetAll. It returns the values that are left over.
func (r *Rewriter) SetAll(olds, values []*ir.Value) []*ir.Value {
	for _, old := range olds {
		n := r.partsOf(old)
		r.Set(old, values[:n]...)
		values = values[n:]
	}
	return values
}

// Max bounds a new integer value, read as unsigned.
func (r *Rewriter) Max(v *ir.Value) uint64 { return r.folder.known(v).max }

// MayBeSet has a bit set wherever a new integer value may have.
func (r *Rewriter) MayBeSet(v *ir.Value) uint64 { return r.folder.known(v).bits }

// SplitConstant writes a new integer as a sum. The variable part is nil if there is none.
func (r *Rewriter) SplitConstant(v *ir.Value) (*ir.Value, int64) {
	return r.folder.splitConstant(v)
}

func (r *Rewriter) partsOf(old *ir.Value) int {
	if r.Parts == nil {
		return 1
	}
	return r.Parts(old)
}

func (r *Rewriter) newType(t ir.Type) ir.Type {
	if r.Retype == nil {
		return t
	}
	return r.Retype(t)
}

func (r *Rewriter) partType(t ir.Type, part int) ir.Type {
	if r.PartType == nil {
		return r.newType(t)
	}
	return r.PartType(t, part)
}

func (r *Rewriter) newTypes(olds []*ir.Value) []ir.Type {
	types := make([]ir.Type, 0, len(olds))
	for _, old := range olds {
		t := old.Type
		if r.TypeOf != nil {
			t = r.TypeOf(old)
		}
		for part := range r.partsOf(old) {
			types = append(types, r.partType(t, part))
		}
	}
	return types
}

func (r *Rewriter) copyCode(code []*ir.Value) {
	for _, old := range code {
		if r.Dead() {
			return
		}
		if !r.Live(old) && !old.Op.IsTerminator() {
			continue
		}
		if old.Pos != 0 {
			r.Pos = old.Pos
		}
		if r.Hook == nil || !r.Hook(old) {
			r.Keep(old)
		}
	}
}

// Keep copies an old instruction as it is.
func (r *Rewriter) Keep(old *ir.Value) {
	switch {
	case old.Op.IsConstruct():
		r.depth++
		r.copyConstruct(old)
		r.depth--
	case old.Op == ir.OpUnreachable:
		r.Unreachable()
	case old.Op.IsTerminator():
		r.copyJump(old)
	case old.Op == ir.OpLoad && r.foldConstantLoad(old):
	default:
		var scratch [4]*ir.Value
		args := scratch[:0]
		for _, arg := range old.Args {
			args = r.appendNew(args, arg, arg)
		}
		r.KeepWith(old, args...)
	}
}

// KeepWith copies an old instruction, other than a construct or a jump, with these new operands.
func (r *Rewriter) KeepWith(old *ir.Value, args ...*ir.Value) {
	v := r.New(old.Op, r.newType(old.Type), args...)
	v.Flags, v.Align, v.Imm, v.Detail = old.Flags, old.Align, old.Imm, old.Detail
	if len(old.Results) > 0 {
		r.GiveResults(v, r.newTypes(old.Results))
		r.SetAll(old.Results, v.Results)
	}
	r.Set(old, r.Place(v))
}
