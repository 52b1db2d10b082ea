package ir

// Each callback below builds one region of the construct that it is given. If it runs off the end,
// a Loop continues with the same Params, and any other construct is exited, with zeros for its results.

// Block builds a construct that Exit can leave early.
func (b *Builder) Block(results []Type, body func(block *Value)) []*Value {
	return b.close(b.open(OpBlock, results, 1), func(c *Value, _ int) { body(c) })
}

// If builds a two-way branch. Either callback may be nil.
func (b *Builder) If(cond *Value, results []Type, then, otherwise func(construct *Value)) []*Value {
	return b.close(b.open(OpIf, results, 2, cond), func(c *Value, region int) {
		if body := [...]func(*Value){then, otherwise}[region]; body != nil {
			body(c)
		}
	})
}

// When runs then if cond holds.
func (b *Builder) When(cond *Value, then func()) { b.If(cond, nil, func(*Value) { then() }, nil) }

// Choose gives what one of two callbacks returns, running only that one.
func (b *Builder) Choose(cond *Value, results []Type, then, otherwise func() []*Value) []*Value {
	return b.If(cond, results,
		func(c *Value) { b.Exit(c, then()...) },
		func(c *Value) { b.Exit(c, otherwise()...) })
}

// Switch builds arm i for each non-empty list of distinct constants cases[i], and arm len(cases) for the default.
func (b *Builder) Switch(selector *Value, cases [][]uint64, results []Type, arm func(construct *Value, i int)) []*Value {
	v := b.open(OpSwitch, results, len(cases)+1, selector)
	v.Cases = cases
	return b.close(v, arm)
}

// Loop builds a loop whose Params start as first. Only an Exit ends it.
func (b *Builder) Loop(first []*Value, results []Type, unroll uint64, body func(loop *Value)) []*Value {
	v := b.open(OpLoop, results, 1, first...)
	v.Imm = unroll
	v.Params = b.owned(OpParam, v, TypesOf(first))
	return b.close(v, func(c *Value, _ int) { body(c) })
}

// Exit leaves an enclosing construct, with its results.
func (b *Builder) Exit(construct *Value, results ...*Value) {
	if !b.dead {
		construct.Exits++
		b.jump(OpExit, construct, results)
	}
}

// Continue starts an enclosing loop's next turn.
func (b *Builder) Continue(loop *Value, params ...*Value) {
	if !b.dead {
		loop.Continues++
		b.jump(OpContinue, loop, params)
	}
}

// Return leaves the function.
func (b *Builder) Return(results ...*Value) { b.Exit(b.Func.Body, results...) }

// Unreachable ends a region that control never leaves.
func (b *Builder) Unreachable() { b.Place(b.New(OpUnreachable, Void)) }

// Zeros returns a zero of each type.
func (b *Builder) Zeros(types []Type) []*Value {
	zeros := b.lists.take(len(types))
	for i, t := range types {
		zeros[i] = b.Const(t, 0)
	}
	return zeros
}

func (b *Builder) jump(op Op, construct *Value, args []*Value) {
	v := b.New(op, Void, args...)
	v.Owner = construct
	b.Place(v)
}

func (b *Builder) open(op Op, results []Type, regions int, args ...*Value) *Value {
	v := b.New(op, Void, args...)
	v.Detail = &Detail{Regions: make([]*Region, regions)}
	b.GiveResults(v, results)
	return v
}

func (b *Builder) close(v *Value, body func(construct *Value, region int)) []*Value {
	b.fill(v, body)
	b.Place(v)
	if v.Exits == 0 {
		b.Unreachable()
	}
	return v.Results
}

func (b *Builder) fill(v *Value, body func(construct *Value, region int)) {
	outer, dead := b.start, b.dead
	for i := range v.Regions {
		b.start = len(b.code)
		if b.Folder != nil {
			b.Folder.Enter(v, i)
		}
		body(v, i)
		if v.Op == OpLoop {
			b.Continue(v, v.Params...)
		} else if !b.dead {
			b.Exit(v, b.Zeros(TypesOf(v.Results))...)
		}
		if b.Folder != nil {
			b.Folder.Leave()
		}
		code := b.lists.take(len(b.code) - b.start)
		copy(code, b.code[b.start:])
		v.Regions[i] = &Region{Code: code}
		b.code, b.dead = b.code[:b.start], dead
	}
	b.start = outer
}
