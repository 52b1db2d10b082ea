package check

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
)

// maxRepeatedInits bounds what range designators may add to one initializer.
const maxRepeatedInits = 1 << 22

// initialization is an initializer, flattened into stores.
type initialization struct {
	*checker
	// typ is the object's type, with the length that the initializer gives to an unsized array.
	typ        *types.Type
	inits      []tree.Init
	designated bool
}

// cursor is the position within one aggregate that the next initializer goes to.
type cursor struct {
	typ           *types.Type
	offset, index int64
	// grows is set for the array whose length is being inferred.
	grows bool
}

// repetition asks for further copies of what a range designator's last element got.
type repetition struct{ copies, stride int64 }

func (c *checker) initializer(t *types.Type, x syntax.Expr) *initialization {
	in := &initialization{checker: c, typ: t}
	unsized := !t.IsComplete()
	var length int64
	if list, ok := x.(*syntax.InitList); ok {
		length = in.braced(cursor{typ: t, grows: unsized}, list)
	} else if s, ok := x.(*syntax.String); ok && isText(t) {
		length = in.text(cursor{typ: t, grows: unsized}, s)
	} else if e := c.expression(x); t.Kind != types.Array {
		in.store(t, 0, c.rvalue(e))
	} else if e.Op == tree.Literal && types.Compatible(t, e.Type.Type) {
		length, in.inits = e.Type.Len, []tree.Init{{Size: e.Type.Size(), Value: e}}
	} else if !isBad(e) {
		c.errorf(x, "array initializer must be an initializer list")
	}
	if unsized {
		in.typ = types.ArrayOf(t.Elem, length).Type
	}
	return in
}

func (in *initialization) leavesGaps() bool {
	var covered int64
	for _, init := range in.inits {
		covered += init.Size
	}
	return in.designated || covered < in.typ.Size()
}

func isText(t *types.Type) bool {
	return t.Kind == types.Array && (t.Elem.Kind == types.Char || t.Elem.Kind == types.UChar)
}

func (in *initialization) store(t *types.Type, offset int64, e *tree.Expr) {
	if t.Atomic {
		t = types.Basic(t.Kind)
	}
	in.inits = append(in.inits, tree.Init{Offset: offset, Size: t.Size(), Value: in.convertAs(initializing, e, t)})
}

// reset zeroes an object that gets an initializer of its own, since a designator may have reached into it.
func (in *initialization) reset(at cursor) {
	if in.designated {
		in.inits = append(in.inits, tree.Init{Offset: at.offset, Size: at.typ.Size()})
	}
}

func (in *initialization) text(at cursor, s *syntax.String) (length int64) {
	in.reset(at)
	text := s.Value + "\x00"
	if int64(len(s.Value)) > at.capacity() {
		in.warnf(s, "initializer-string for char array is too long")
	}
	for i := range min(int64(len(text)), at.capacity()) {
		in.store(at.typ.Elem.Type, at.offset+i, in.constant(s.At, at.typ.Elem.Type, uint64(text[i])))
	}
	return int64(len(text))
}

// braced initializes the object at top from its own list. It returns how many elements an array got.
func (in *initialization) braced(top cursor, list *syntax.InitList) (length int64) {
	if len(list.Items) == 1 && isText(top.typ) && list.Items[0].Path == nil {
		if s, ok := list.Items[0].Value.(*syntax.String); ok {
			return in.text(top, s)
		}
	}
	if !top.typ.IsAggregate() {
		in.bracedValue(top, list)
		return 0
	}
	in.reset(top)
	stack := append(make([]cursor, 0, 4), top)
	for _, item := range list.Items {
		var repeats []repetition
		if item.Path != nil {
			in.designated = true
			if stack, repeats = in.designate(stack[:1], item.Path); stack == nil {
				break
			}
		}
		for last := len(stack) - 1; last > 0 && stack[last].isFull(); last-- {
			stack = stack[:last]
			stack[last-1].advance()
		}
		if stack[0].isFull() {
			in.warnf(item.Value, "excess elements in initializer of '%v'", top.typ)
			continue
		}
		length = max(length, stack[0].index+1)
		first := len(in.inits)
		stack = in.element(stack, item.Value)
		in.repeat(item.Value, first, repeats)
		stack[len(stack)-1].advance()
	}
	return length
}

func (in *initialization) bracedValue(at cursor, list *syntax.InitList) {
	parts := make([]syntax.Expr, len(list.Items))
	for i, item := range list.Items {
		if parts[i] = item.Value; item.Path != nil {
			in.errorf(item.Path[0], "designator in initializer for non-aggregate type '%v'", at.typ)
			return
		}
	}
	switch {
	case at.typ.Kind == types.Invalid:
	case len(parts) == 0:
		in.store(at.typ, at.offset, in.constant(list.At, intType, 0))
	case at.typ.Kind == types.Vector:
		in.store(at.typ, at.offset, in.construct(list.At, at.typ, in.values(parts)))
	default:
		if len(parts) > 1 {
			in.warnf(parts[1], "excess elements in scalar initializer")
		}
		if inner, ok := parts[0].(*syntax.InitList); ok {
			in.bracedValue(at, inner)
		} else {
			in.store(at.typ, at.offset, in.value(parts[0]))
		}
	}
}

// element initializes the element that the stack points to, or where braces are left out, its first part that fits.
func (in *initialization) element(stack []cursor, x syntax.Expr) []cursor {
	var e *tree.Expr
	for {
		at := stack[len(stack)-1].element()
		if list, ok := x.(*syntax.InitList); ok {
			in.braced(at, list)
			return stack
		}
		s, isString := x.(*syntax.String)
		if isString && isText(at.typ) {
			in.text(at, s)
			return stack
		}
		if e == nil && (!isString || !at.typ.IsAggregate()) {
			e = in.value(x)
		}
		switch {
		case !at.typ.IsAggregate() || e != nil && (isBad(e) || types.Compatible(at.typ, e.Type.Type)):
			in.store(at.typ, at.offset, e)
			return stack
		case at.isFull():
			in.errorf(x, "initializer for aggregate with no elements requires explicit braces")
			return stack
		}
		stack = append(stack, at)
	}
}

// designate moves the cursor to what a path names. It returns no stack after an error.
func (in *initialization) designate(stack []cursor, path []syntax.Designator) (_ []cursor, repeats []repetition) {
	for i, d := range path {
		if i > 0 {
			stack = append(stack, stack[len(stack)-1].element())
		}
		at := &stack[len(stack)-1]
		switch {
		case at.typ.Kind == types.Invalid:
			return nil, nil
		case d.Field != nil && at.typ.Kind != types.Struct:
			in.errorf(d, "field designator cannot initialize a non-struct, non-union type '%v'", at.typ)
			return nil, nil
		case d.Field != nil:
			if stack = in.designateField(stack, d); stack == nil {
				return nil, nil
			}
		case at.typ.Kind != types.Array:
			in.errorf(d, "array designator cannot initialize non-array type '%v'", at.typ)
			return nil, nil
		default:
			first, last, ok := in.valueRange(d.Index, d.Last)
			if ok && (first < 0 || last < first || last >= at.capacity()) {
				in.errorf(d, "array designator index (%d) exceeds array bounds", last)
				ok = false
			}
			if at.index = last; !ok {
				return nil, nil
			}
			if last > first {
				repeats = append(repeats, repetition{last - first, at.typ.Elem.Size()})
			}
		}
	}
	return stack, repeats
}

func (in *initialization) designateField(stack []cursor, d syntax.Designator) []cursor {
	for {
		at := &stack[len(stack)-1]
		index, found := at.typ.Record.Find(d.Field.Text)
		if !found {
			in.errorf(d, "field designator '%s' does not refer to any field in type '%v'", d.Field.Text, at.typ)
			return nil
		}
		if at.index = int64(index); at.typ.Record.Fields[index].Name != "" {
			return stack
		}
		stack = append(stack, at.element())
	}
}

// valueRange evaluates "first ... last", of which last may be missing.
func (c *checker) valueRange(firstExpr, lastExpr syntax.Expr) (first, last int64, ok bool) {
	first, ok = c.integerConstant(firstExpr, notIntegerConstant)
	if lastExpr == nil || !ok {
		return first, first, ok
	}
	last, ok = c.integerConstant(lastExpr, notIntegerConstant)
	return first, last, ok
}

func (in *initialization) repeat(at syntax.Node, first int, repeats []repetition) {
	for _, r := range repeats {
		original := in.inits[first:]
		if r.copies > (maxRepeatedInits-int64(len(in.inits)))/int64(max(len(original), 1)) {
			in.errorf(at, "range designators give more than %d initializers", maxRepeatedInits)
			return
		}
		for n := r.copies; n > 0; n-- {
			for _, init := range original {
				init.Offset -= n * r.stride
				in.inits = append(in.inits, init)
			}
		}
	}
}

func (c *cursor) capacity() int64 {
	switch {
	case c.typ.Kind == types.Struct:
		return int64(len(c.typ.Record.Fields))
	case c.grows:
		return types.MaxSize / max(c.typ.Elem.Size(), 1)
	}
	return max(c.typ.Len, 0)
}

func (c *cursor) isFull() bool { return c.index >= c.capacity() }

func (c *cursor) advance() {
	if c.index++; c.typ.Kind == types.Struct && c.typ.Record.Kind == types.UnionRecord {
		c.index = c.capacity()
	}
}

func (c *cursor) element() cursor {
	if c.typ.Kind == types.Array {
		return cursor{typ: c.typ.Elem.Type, offset: c.offset + c.index*c.typ.Elem.Size()}
	}
	field := c.typ.Record.Fields[c.index]
	return cursor{typ: field.Type.Type, offset: c.offset + field.Offset}
}
