package opt

import "clinker/translate/ir"

// Limits on an unrolled loop, in instructions. Vulkan drivers unroll for speed themselves; we do it
// where it takes a private array out of memory, or where the source asks for it.
const (
	maxUnrolledWanted = 16384
	maxUnrolledOther  = 192
	maxTurns          = 1024
	// maxUnrolledFunc stops unrolling in a function that has grown this large.
	maxUnrolledFunc = 400_000
)

// Unroll replaces loops that take a small, known number of turns by those turns.
// It returns f itself if there are none.
func Unroll(f *ir.Func) *ir.Func {
	u := &unroller{uses: Analyze(f), wanted: map[*ir.Value]bool{}, sizes: map[*ir.Value]int{}}
	u.uses.Walk(func(v *ir.Value) {
		if v.Op == ir.OpOffset && v.Type == ir.PrivatePtr {
			u.wantLoopsOf(v, 0)
		}
	})
	u.measure(f.Body)
	if !u.found {
		return f
	}
	return Rewrite(u.uses, func(r *Rewriter) {
		u.Rewriter = r
		r.Hook = u.rewrite
	})
}

type unroller struct {
	*Rewriter
	uses *Uses
	// wanted holds the loops on whose parameters the address of a private access depends.
	wanted map[*ir.Value]bool
	// sizes holds the size of one turn of each loop, with its inner loops unrolled where they will be.
	sizes map[*ir.Value]int
	found bool
}

func (u *unroller) wantLoopsOf(v *ir.Value, depth int) {
	if v.Op == ir.OpParam && v.Owner != nil {
		u.wanted[v.Owner] = true
		u.wantLoopsOf(v.Owner.Args[v.Imm], depth+1)
	}
	if v.Op.IsPure() && depth < 8 {
		for _, arg := range v.Args {
			u.wantLoopsOf(arg, depth+1)
		}
	}
}

func (u *unroller) measure(v *ir.Value) int {
	if !u.uses.Live(v) {
		return 0
	}
	size := 1
	if v.Op.IsConstruct() {
		for _, region := range v.Regions {
			for _, inner := range region.Code {
				size += u.measure(inner)
			}
		}
	}
	if v.Op == ir.OpLoop {
		u.sizes[v] = size
		if turns := u.turnsToUnroll(v, func(outer *ir.Value) *ir.Value { return outer }); turns > 0 {
			u.found = true
			return size * max(turns-1, 1)
		}
	}
	return size
}

// turnsToUnroll returns how often the loop's body is entered at most, or 0 to keep the loop.
// current gives the present form of a value from outside the loop.
func (u *unroller) turnsToUnroll(loop *ir.Value, current func(*ir.Value) *ir.Value) int {
	budget := maxUnrolledOther
	switch {
	case loop.Imm == ir.UnrollNever:
		return 0
	case loop.Imm == ir.UnrollFully || u.wanted[loop]:
		budget = maxUnrolledWanted
	}
	// The last entry usually only tests and leaves.
	return countTurns(u.uses, loop, current, min(max(budget/u.sizes[loop], 1), maxTurns)+1)
}

func (u *unroller) rewrite(old *ir.Value) bool {
	if old.Op != ir.OpLoop || u.Built().NumValues > maxUnrolledFunc {
		return false
	}
	turns := u.turnsToUnroll(old, u.Get)
	if turns == 0 {
		return false
	}
	u.bind(old.Params, old.Args)
	u.inBlock(old, func(target *jumpTarget) {
		target.params = u.liveAmong(old.Params)
		for range turns {
			u.copyTurn(old, target)
		}
		u.Unreachable()
	})
	return true
}

func (u *unroller) copyTurn(loop *ir.Value, target *jumpTarget) {
	code := loop.Regions[0].Code
	if last := loop.Regions[0].Terminator(); loop.Continues == 1 && last.Op == ir.OpContinue && last.Owner == loop {
		u.copyCode(code[:len(code)-1])
		u.bind(loop.Params, last.Args)
		return
	}
	next := u.Block(u.newTypes(target.params), func(turn *ir.Value) {
		target.next = turn
		target.passed = nil
		u.copyCode(code)
	})
	u.SetAll(target.params, target.passed.resolve(next, target.next))
}
