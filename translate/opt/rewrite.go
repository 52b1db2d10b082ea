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
	// Split makes a pair of I32 values of each I64.
	Split bool
	// Registers are mutable variables for a pass's own use. Carried lists those that change within an old
	// construct: they become its extra results and parameters.
	Registers []*ir.Value
	Carried   func(old *ir.Value) []int

	*frame
	folder *folder
}

// frame is the state of copying one old function.
type frame struct {
	*Uses
	low, high []*ir.Value
	targets   map[*ir.Value]*jumpTarget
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
func (r *Rewriter) Built() *ir.Func { return r.Builder.Func }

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
	r.frame = &frame{Uses: callee, low: make([]*ir.Value, callee.Func.NumValues), targets: map[*ir.Value]*jumpTarget{}}
	if r.Split {
		r.high = make([]*ir.Value, callee.Func.NumValues)
	}
	r.SetAll(callee.Func.Params, args)
	return func() { r.frame = caller }
}

// Get returns the new value for an old one, or its low half if it is split.
func (r *Rewriter) Get(old *ir.Value) *ir.Value {
	if old.IsConst() {
		return r.Const(r.newType(old.Type), old.Imm)
	}
	return r.low[old.ID]
}

// High returns the high half of a split value.
func (r *Rewriter) High(old *ir.Value) *ir.Value {
	if old.IsConst() {
		return r.Const(ir.I32, old.Imm>>32)
	}
	return r.high[old.ID]
}

// GetAll returns the new values for old ones, with both halves of those that are split.
func (r *Rewriter) GetAll(olds []*ir.Value) []*ir.Value {
	values := make([]*ir.Value, 0, len(olds))
	for _, old := range olds {
		values = r.appendNew(values, old)
	}
	return values
}

func (r *Rewriter) appendNew(values []*ir.Value, old *ir.Value) []*ir.Value {
	values = append(values, r.Get(old))
	if r.splits(old) {
		values = append(values, r.High(old))
	}
	return values
}

// Set records the new value for an old one.
func (r *Rewriter) Set(old, value *ir.Value) { r.low[old.ID] = value }

// SetPair records the halves of a split value.
func (r *Rewriter) SetPair(old, low, high *ir.Value) { r.low[old.ID], r.high[old.ID] = low, high }

// SetAll is the reverse of GetAll. It returns the values that are left over.
func (r *Rewriter) SetAll(olds, values []*ir.Value) []*ir.Value {
	for _, old := range olds {
		r.low[old.ID], values = values[0], values[1:]
		if r.splits(old) {
			r.high[old.ID], values = values[0], values[1:]
		}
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

func (r *Rewriter) splits(old *ir.Value) bool { return r.Split && old.Type == ir.I64 }

func (r *Rewriter) newType(t ir.Type) ir.Type {
	switch {
	case r.Split && t == ir.I64:
		return ir.I32
	case r.Retype != nil:
		return r.Retype(t)
	}
	return t
}

func (r *Rewriter) newTypes(olds []*ir.Value) []ir.Type {
	types := make([]ir.Type, 0, len(olds))
	for _, old := range olds {
		types = append(types, r.newType(old.Type))
		if r.splits(old) {
			types = append(types, ir.I32)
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
		r.copyConstruct(old)
	case old.Op == ir.OpUnreachable:
		r.Unreachable()
	case old.Op.IsTerminator():
		r.copyJump(old)
	case old.Op == ir.OpLoad && r.foldConstantLoad(old):
	default:
		var scratch [4]*ir.Value
		args := scratch[:0]
		for _, arg := range old.Args {
			args = r.appendNew(args, arg)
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
