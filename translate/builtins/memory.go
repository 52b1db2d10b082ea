package builtins

import (
	"strings"

	"clinker/translate/ir"
)

var (
	void  = scalar(Void)
	sizeT = scalar(ULong)
)

// vectorAccess declares vloadn and vstoren, and their kin for halves.
func (s *set) vectorAccess() {
	rest, loads := strings.CutPrefix(s.name, "vload")
	rest, stores := strings.CutPrefix(rest, "vstore")
	if loads == stores {
		return
	}
	rest, aligned := strings.CutPrefix(rest, "a")
	rest, halves := strings.CutPrefix(rest, "_half")
	lanes, rest := cutWidth(rest)
	mode, valid := parseRounding(rest)
	if !valid || rest != "" && (loads || !halves) || !halves && (aligned || lanes == 1) {
		return
	}

	a := access{lanes: lanes, aligned: aligned}
	switch {
	case halves && loads:
		s.loads(a.loadHalves, vector(Float, lanes), Half)
	case halves:
		for _, t := range s.types([]Kind{Float, Double}, []int{lanes}) {
			s.stores(a.storeHalves(mode), t, Half)
		}
	default:
		for _, t := range s.types(numbers, []int{lanes}) {
			if loads {
				s.loads(func(c *call) []*ir.Value { return a.load(c, c.kind.lane()) }, t, t.Kind)
			} else {
				s.stores(func(c *call) []*ir.Value { return a.store(c, c.args[0]) }, t, t.Kind)
			}
		}
	}
}

func (s *set) loads(emit emitter, t Type, stored Kind) {
	for _, space := range append(s.writableSpaces(), Constant) {
		s.add(t.Kind, emit, t, sizeT, scalar(stored).constIn(space))
	}
}

func (s *set) stores(emit emitter, t Type, stored Kind) {
	for _, space := range s.writableSpaces() {
		s.add(t.Kind, emit, void, t, sizeT, scalar(stored).in(space))
	}
}

// access is how a vector lies in memory: as an array of elements, or aligned and padded like a vector.
type access struct {
	lanes   int
	aligned bool
}

// address applies a call's last two arguments, an offset and a pointer.
func (a access) address(c *call) (pointer *ir.Value, align uint32) {
	last := len(c.args) - 1
	stored := c.Params[last]
	alignment, stride := stored.size(), stored.size()*uint64(a.lanes)
	if a.aligned {
		stride = vector(stored.Kind, a.lanes).size()
		alignment = stride
	}
	bytes := c.EmitWith(ir.OpMul, ir.I64, ir.NoWrap, c.arg(last-1), c.Const(ir.I64, stride))
	return c.Do(ir.OpOffset, c.arg(last), bytes), uint32(alignment)
}

func (a access) load(c *call, t ir.Type) []*ir.Value {
	pointer, align := a.address(c)
	return c.Load(pointer, t, a.lanes, align, 0)
}

func (a access) store(c *call, lanes []*ir.Value) []*ir.Value {
	pointer, align := a.address(c)
	c.Store(pointer, lanes, align, 0)
	return nil
}

func (a access) loadHalves(c *call) []*ir.Value {
	return each(a.load(c, ir.I16), func(x *ir.Value) *ir.Value { return c.Emit(ir.OpHalfToFloat, ir.F32, x) })
}

func (a access) storeHalves(mode rounding) emitter {
	return func(c *call) []*ir.Value {
		return a.store(c, each(c.args[0], func(x *ir.Value) *ir.Value { return c.narrowedBits(x, Half, mode) }))
	}
}

func (s *set) asyncCopy() {
	event := scalar(Event)
	switch s.name {
	case "async_work_group_copy":
		s.groupCopies(sizeT, event)
	case "async_work_group_strided_copy":
		s.groupCopies(sizeT, sizeT, event)
	case "wait_group_events":
		// Each work-item has already done its share of every copy.
		for _, space := range s.withGeneric(Private) {
			s.add(Void, func(c *call) []*ir.Value {
				c.Barrier(ir.LocalMemory|ir.GlobalMemory, ir.WorkGroupScope)
				return nil
			}, void, scalar(Int), event.in(space))
		}
	case "prefetch":
		// It is a hint, which Vulkan has no way to pass on.
		for _, t := range s.types(numbers, allWidths) {
			s.add(t.Kind, func(*call) []*ir.Value { return nil }, void, t.constIn(Global), sizeT)
		}
	}
}

func (s *set) groupCopies(rest ...Type) {
	for _, t := range s.types(numbers, allWidths) {
		s.add(t.Kind, groupCopy, scalar(Event), append([]Type{t.in(Local), t.constIn(Global)}, rest...)...)
		s.add(t.Kind, groupCopy, scalar(Event), append([]Type{t.in(Global), t.constIn(Local)}, rest...)...)
	}
}

func groupCopy(c *call) []*ir.Value {
	to, from, event := c.Params[0], c.Params[1], len(c.args)-1
	toStride, fromStride := c.Int(ir.I64, 1), c.Int(ir.I64, 1)
	if strided := event > 3; strided && to.Pointer == Global {
		toStride = c.arg(3)
	} else if strided {
		fromStride = c.arg(3)
	}
	macros := []string{"V=" + vector(c.kind, to.storedLanes()).name(), "TO=" + to.Pointer.String(), "FROM=" + from.Pointer.String()}
	routine{"group_copy", c.kind, macros}.call(c.Builder, nil, c.arg(0), c.arg(1), c.arg(2), toStride, fromStride)
	return c.args[event]
}
