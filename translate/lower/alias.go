package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// aliasClass is a set of objects, and all the pointers that may point into any of them.
type aliasClass struct {
	parent *aliasClass
	// objects are the Variables, Addresses and Arguments from which the pointers come.
	objects []*ir.Value
	// forged says that some pointer was loaded from memory or made from an integer.
	forged   bool
	accesses []*ir.Value
	access   Access
	// array is where private and local objects end up.
	array *array
}

// aliases sorts a function's pointers into classes. A pointer that is stored or turned into an integer
// escapes: it joins one class with all forged pointers of its space.
type aliases struct {
	classes []*aliasClass
	escaped map[ir.Type]*aliasClass
	globals map[*ir.Global]*aliasClass
	all     []*aliasClass
}

func findAliases(uses *opt.Uses) *aliases {
	a := &aliases{
		classes: make([]*aliasClass, uses.Func.NumValues),
		escaped: map[ir.Type]*aliasClass{},
		globals: map[*ir.Global]*aliasClass{},
	}
	var objects, accesses []*ir.Value
	uses.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.OpVariable || v.Op == ir.OpAddress || v.Op == ir.OpArgument && v.Type.IsPointer():
			objects = append(objects, v)
		case v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Op == ir.OpAtomic:
			accesses = append(accesses, v)
		}
		a.connect(uses, v)
	})
	for _, v := range objects {
		class := a.of(v)
		class.objects = append(class.objects, v)
	}
	for _, v := range accesses {
		class := a.of(v.Args[0])
		class.accesses = append(class.accesses, v)
		class.access |= accessOf(v)
	}
	return a
}

func accessOf(v *ir.Value) Access {
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpAtomic && v.Sync().Kind == ir.AtomicLoad:
		return Reads
	case v.Op == ir.OpStore:
		return Writes
	}
	return Reads | Writes
}

func (a *aliases) connect(uses *opt.Uses, v *ir.Value) {
	switch v.Op {
	case ir.OpAddress:
		if a.globals[v.Global] == nil {
			a.globals[v.Global] = a.of(v)
		}
		a.join(a.globals[v.Global], a.of(v))
	case ir.OpOffset:
		a.flow(v.Args[0], v)
	case ir.OpSelect:
		a.flow(v.Args[1], v)
		a.flow(v.Args[2], v)
	case ir.OpExit, ir.OpContinue, ir.OpLoop:
		for i, receiver := range v.Receivers() {
			if uses.Live(receiver) {
				a.flow(v.Args[i], receiver)
			}
		}
	case ir.OpBitcast:
		a.escape(v.Args[0], false)
		a.escape(v, true)
	case ir.OpLoad, ir.OpStore:
		for _, lane := range v.Lanes() {
			a.escape(lane, v.Op == ir.OpLoad)
		}
	}
}

func (a *aliases) flow(from, to *ir.Value) {
	switch {
	case !to.Type.IsPointer() || from.Is(0):
	case from.IsConst():
		a.escape(to, true)
	default:
		a.join(a.of(from), a.of(to))
	}
}

func (a *aliases) escape(v *ir.Value, forged bool) {
	if !v.Type.IsPointer() || v.IsConst() {
		return
	}
	space := v.Type
	if space == ir.ConstantPtr {
		space = ir.GlobalPtr
	}
	if a.escaped[space] == nil {
		a.escaped[space] = a.of(v)
	}
	a.join(a.escaped[space], a.of(v))
	a.of(v).forged = a.of(v).forged || forged
}

// of returns a pointer's class.
func (a *aliases) of(v *ir.Value) *aliasClass {
	if a.classes[v.ID] == nil {
		a.classes[v.ID] = &aliasClass{}
		a.all = append(a.all, a.classes[v.ID])
	}
	return a.classes[v.ID].root()
}

func (c *aliasClass) root() *aliasClass {
	for c.parent != nil {
		if c.parent.parent != nil {
			c.parent = c.parent.parent
		}
		c = c.parent
	}
	return c
}

func (a *aliases) join(x, y *aliasClass) {
	if x, y = x.root(), y.root(); x != y {
		y.parent, x.forged = x, x.forged || y.forged
	}
}

// recordAccess notes what the kernel does with its buffers.
func (k *Kernel) recordAccess(a *aliases) {
	for _, class := range a.all {
		if len(class.accesses) == 0 || !inDeviceMemory(class.accesses[0].Args[0].Type) {
			continue
		}
		k.Untraced = k.Untraced || class.forged || len(class.objects) == 0
		for _, object := range class.objects {
			if param, ok := paramOf(object); ok {
				k.Access[param] |= class.access
			} else if object.Op == ir.OpAddress && k.Variables.holds(object.Global) {
				k.VariableAccess |= class.access
			}
		}
	}
}

// invariant reports whether nothing writes a class of device memory during the launch.
func (k *Kernel) invariant(class *aliasClass) bool {
	if k.Untraced || !k.Facts.Disjoint {
		return false
	}
	for _, object := range class.objects {
		if param, ok := paramOf(object); ok && k.Access[param]&Writes != 0 {
			return false
		}
	}
	return class.access == Reads
}

// neverChanges reports whether a load is of device memory that stays as it is during the launch.
func (k *Kernel) neverChanges(a *aliases, load *ir.Value) bool {
	pointer := load.Args[0]
	return !load.Has(ir.Volatile) && (pointer.Type == ir.ConstantPtr || pointer.Type == ir.GlobalPtr && k.invariant(a.of(pointer)))
}

// alignment is the least that the buffers of a class have: a host pointer can have any.
func (k *Kernel) alignment(class *aliasClass) uint32 {
	align := uint32(MaxAlign)
	for _, object := range class.objects {
		if param, ok := paramOf(object); ok {
			align = min(align, k.Facts.Args[param].Align)
		}
	}
	return align
}

func paramOf(object *ir.Value) (int, bool) {
	field := ir.FieldOf(object.Imm)
	return field.Index, object.Op == ir.OpArgument && field.Kind == ir.ParamAddress
}

func inDeviceMemory(space ir.Type) bool { return space == ir.GlobalPtr || space == ir.ConstantPtr }
