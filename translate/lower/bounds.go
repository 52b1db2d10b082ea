package lower

import (
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// Under CheckBounds a pointer has these parts, so that an access is held to the object that its pointer was
// derived from, even where it would hit another. Offsets count bytes from the start of that object.
const (
	addressPart = iota
	objectPart  // the I32 index in Bounds.Objects
	offsetPart
	lowPart  // the least offset that is allowed
	highPart // the first that is not
	pointerParts
)

// unbounded is further than any valid pointer moves.
const unbounded = 1 << 60

// boundsChecker skips each access that leaves its object, and notes a work-item's first.
type boundsChecker struct {
	*opt.Rewriter
	k       *Kernel
	aliases *aliases
	// numbers gives the index in Bounds.Objects of a parameter's number, a Global or an old Variable.
	numbers map[any]int64
	// escaping lists the old objects that a forged pointer may point into.
	escaping []*ir.Value
	// fault is a private faultRecord.
	fault *ir.Value
}

func (k *Kernel) checkBounds(uses *opt.Uses) *ir.Func {
	if !k.Target.CheckBounds {
		return uses.Func
	}
	k.Bounds = &Bounds{Objects: []Object{{Param: -1}}}
	c := &boundsChecker{Rewriter: opt.NewRewriter(k.Name, nil, nil), k: k, aliases: findAliases(uses), numbers: map[any]int64{}}
	if escaped := c.aliases.escaped; len(escaped) > 0 {
		for _, class := range c.aliases.all {
			if slices.ContainsFunc(spaces, func(t ir.Type) bool { return escaped[t] != nil && escaped[t].root() == class }) {
				c.escaping = append(c.escaping, class.objects...)
			}
		}
	}
	c.Hook, c.Parts, c.PartType, c.ConstantPart = c.rewrite, partsOfPointers, typeOfPart, partOfConstant
	c.Body(func() {
		c.startFault()
		c.Inline(uses, nil)
		c.reportFault()
	})
	return opt.Optimize(c.Built(), nil)
}

var spaces = []ir.Type{ir.PrivatePtr, ir.LocalPtr, ir.GlobalPtr}

func partsOfPointers(old *ir.Value) int {
	if old.Type.IsPointer() {
		return pointerParts
	}
	return 1
}

func typeOfPart(t ir.Type, part int) ir.Type {
	return [pointerParts]ir.Type{t, ir.I32, ir.I64, ir.I64, ir.I64}[part]
}

// partOfConstant makes a constant pointer an offset from null, which is object 0 and is empty.
func partOfConstant(old *ir.Value, part int) uint64 {
	return [pointerParts]uint64{addressPart: old.Imm, offsetPart: old.Imm}[part]
}

func (c *boundsChecker) rewrite(old *ir.Value) bool {
	switch {
	case old.Op == ir.OpLoad || old.Op == ir.OpStore || old.Op == ir.OpAtomic:
		c.access(old)
	case old.Op == ir.OpContinue:
		c.leaveAfterFault(old.Owner)
		return false
	case old.Op.IsConstruct() || old.Op.IsTerminator() || !involves(old, ir.Type.IsPointer):
		return false
	case old.Op == ir.OpSelect:
		for part := range pointerParts {
			c.Part = part
			c.Set(old, c.Select(c.GetPart(old.Args[0], 0), c.Get(old.Args[1]), c.Get(old.Args[2])))
		}
		c.Part = 0
	default:
		if c.KeepWith(old, c.addresses(old.Args)...); old.Type.IsPointer() {
			c.Set(old, c.derive(old, c.Get(old))...)
		}
	}
	return true
}

func (c *boundsChecker) addresses(olds []*ir.Value) []*ir.Value {
	values := make([]*ir.Value, len(olds))
	for i, old := range olds {
		values[i] = c.Get(old)
	}
	return values
}

// derive gives the parts of the pointer that an old instruction makes.
func (c *boundsChecker) derive(old, address *ir.Value) []*ir.Value {
	switch {
	case old.Op == ir.OpVariable || old.Op == ir.OpAddress || old.Op == ir.OpArgument:
		return c.whole(old, address)
	case !old.Args[0].Type.IsPointer():
		return c.locate(old, address)
	}
	parts := c.GetAll(old.Args[:1])
	if parts[addressPart] = address; old.Op == ir.OpOffset {
		parts[offsetPart] = c.Do(ir.OpAdd, parts[offsetPart], c.Get(old.Args[1]))
	}
	return parts
}

// whole gives the parts of the pointer by which an old object is known.
func (c *boundsChecker) whole(old, address *ir.Value) []*ir.Value {
	identity, size, _ := describe(old)
	object := Object{Param: -1, Space: old.Type, Size: size}
	if param, ok := paramOf(old); ok {
		identity, object.Param = param, param
	} else if old.Op == ir.OpAddress {
		object.Name, object.Param = old.Global.Name, slices.Index(c.k.localArgs, old.Global)
	} else if old.Op == ir.OpArgument {
		return c.anywhere(address)
	}
	if c.numbers[identity] == 0 {
		c.numbers[identity] = int64(len(c.k.Bounds.Objects))
		c.k.Bounds.Objects = append(c.k.Bounds.Objects, object)
	}
	zero := c.Const(ir.I64, 0)
	parts := []*ir.Value{address, c.Int(ir.I32, c.numbers[identity]), zero, zero, c.sizeOf(object)}
	if old.Op == ir.OpArgument {
		parts[offsetPart] = argument(c.Builder, ir.I64, ir.Field{Kind: ir.ParamBefore, Index: object.Param})
	}
	return parts
}

func (c *boundsChecker) sizeOf(o Object) *ir.Value {
	if o.Param >= 0 {
		return argument(c.Builder, ir.I64, ir.Field{Kind: ir.ParamSize, Index: o.Param})
	}
	return c.Const(ir.I64, o.Size)
}

// anywhere gives the parts of a pointer that is valid unless it is null.
func (c *boundsChecker) anywhere(address *ir.Value) []*ir.Value {
	zero := c.Const(ir.I64, 0)
	reach := c.Select(c.DoInt(ir.OpEq, address, 0), zero, c.Const(ir.I64, unbounded))
	return []*ir.Value{address, c.Const(ir.I32, 0), zero, c.Do(ir.OpSub, zero, reach), reach}
}

// locate finds the object of a pointer that an old instruction loads, or makes from an integer. One that lies in
// several, as where the end of one is the start of the next, may reach all of those.
func (c *boundsChecker) locate(old, address *ir.Value) []*ir.Value {
	parts, at := c.anywhere(address), c.Bitcast(address, ir.I64)
	behind, ahead, found := c.Const(ir.I64, 0), c.Const(ir.I64, 0), c.Bool(false)
	for _, object := range c.escaping {
		if !mayPointInto(address.Type, object.Type) || !c.sees(old, object) {
			continue
		}
		whole := c.whole(object, c.startOf(object))
		offset := c.Do(ir.OpAdd, whole[offsetPart], c.Do(ir.OpSub, at, c.Bitcast(c.Bitcast(whole[addressPart], address.Type), ir.I64)))
		within := c.Do(ir.OpAnd, c.Do(ir.OpLeU, offset, whole[highPart]), c.DoInt(ir.OpNe, at, 0))
		better := c.Do(ir.OpOr, c.Do(ir.OpLtU, offset, whole[highPart]), c.Do(ir.OpAnd, within, c.Not(found)))
		parts[objectPart] = c.Select(better, whole[objectPart], parts[objectPart])
		parts[offsetPart] = c.Select(better, offset, parts[offsetPart])
		widened := func(reach, room *ir.Value) *ir.Value {
			if inDeviceMemory(object.Type) {
				// A pointer at the edge may belong to a neighbour that the kernel does not name.
				room = c.Select(c.DoInt(ir.OpEq, room, 0), c.Const(ir.I64, unbounded), room)
			}
			return c.Select(within, c.Do(ir.OpMaxU, reach, room), reach)
		}
		behind, ahead = widened(behind, offset), widened(ahead, c.Do(ir.OpSub, whole[highPart], offset))
		found = c.Do(ir.OpOr, found, within)
	}
	parts[lowPart] = c.Select(found, c.Do(ir.OpSub, parts[offsetPart], behind), parts[lowPart])
	parts[highPart] = c.Select(found, c.Do(ir.OpAdd, parts[offsetPart], ahead), parts[highPart])
	return parts
}

func mayPointInto(pointer, object ir.Type) bool {
	return pointer == object || pointer == ir.GenericPtr && object != ir.ConstantPtr
}

// sees reports whether an old object exists at an old instruction.
func (c *boundsChecker) sees(old, object *ir.Value) bool {
	if object.Op != ir.OpVariable {
		return true
	}
	for ; old != nil; old = c.Parent(old) {
		if construct := c.Parent(object); c.Parent(old) == construct {
			return slices.ContainsFunc(construct.Regions, func(r *ir.Region) bool {
				at := slices.Index(r.Code, object)
				return at >= 0 && at < slices.Index(r.Code, old)
			})
		}
	}
	return false
}

func (c *boundsChecker) startOf(object *ir.Value) *ir.Value {
	switch object.Op {
	case ir.OpVariable:
		return c.Get(object)
	case ir.OpAddress:
		return c.Address(object.Global)
	}
	return c.EmitImm(ir.OpArgument, object.Type, object.Imm)
}

func (c *boundsChecker) access(old *ir.Value) {
	site, outputs := Site{Pos: c.Pos, Access: accessOf(old)}, old.Results
	if old.Op == ir.OpAtomic {
		if site.Bytes = atomicType(old).Size(); old.Type != ir.Void {
			outputs = []*ir.Value{old}
		}
	} else {
		site.Bytes = old.Lanes()[0].Type.Size() * uint64(len(old.Lanes()))
	}
	pointer, args, types := c.GetAll(old.Args[:1]), c.addresses(old.Args), ir.TypesOf(outputs)
	last := c.DoInt(ir.OpSub, pointer[highPart], int64(site.Bytes))
	inside := c.Do(ir.OpAnd, c.Do(ir.OpLeS, pointer[lowPart], pointer[offsetPart]), c.Do(ir.OpLeS, pointer[offsetPart], last))
	values := c.Choose(inside, types, func() []*ir.Value {
		switch old.Op {
		case ir.OpLoad:
			return c.Load(args[0], types[0], len(types), old.Align, old.Flags)
		case ir.OpStore:
			c.Store(args[0], args[1:], old.Align, old.Flags)
			return nil
		}
		c.KeepWith(old, args...)
		return c.addresses(outputs)
	}, func() []*ir.Value {
		c.noteFault(site, pointer)
		return c.Zeros(types)
	})
	for i, output := range outputs {
		if c.Set(output, values[i]); output.Type.IsPointer() {
			c.Set(output, c.locate(old, values[i])...)
		}
	}
}

// leaveAfterFault ends a loop that the zeros of skipped loads could keep going, unless others would wait in it.
func (c *boundsChecker) leaveAfterFault(loop *ir.Value) {
	waits, loads := false, false
	loop.Walk(func(v *ir.Value) {
		waits, loads = waits || v.Op == ir.OpBarrier || v.Op == ir.OpSubgroupBarrier, loads || v.Op == ir.OpLoad || v.Op == ir.OpAtomic
	})
	if waits || !loads || loop.Exits == 0 {
		return
	}
	c.When(c.hasFaulted(), func() {
		c.Jump(ir.OpExit, loop, func(result *ir.Value) (zeros []*ir.Value) {
			for part := range partsOfPointers(result) {
				zeros = append(zeros, c.Const(typeOfPart(result.Type, part), 0))
			}
			return zeros
		})
	})
}
