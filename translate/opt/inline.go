package opt

import (
	"fmt"
	"sync"

	"clinker/translate/ir"
)

// These bound a function once all its calls are inlined. The depth at a call keeps the passes within the stack.
const (
	MaxInlinedValues = 8 << 20
	maxDepthOfCall   = 1 << 13
)

// Inliner makes the self-contained, optimised form of a program's functions, each once.
// It is safe for concurrent use.
type Inliner struct {
	// Define and DefineGlobal find what a declaration stands for.
	Define       func(*ir.Func) (*ir.Func, error)
	DefineGlobal func(*ir.Global) (*ir.Global, error)
	// Prepare, if set, gives what to flatten in place of a function.
	Prepare func(*ir.Func) *ir.Func
	// Tall holds the functions that head long chains of calls. They are inlined as they were written,
	// since a flat copy of every link would take memory by the square of the length.
	Tall map[*ir.Func]bool
	// Observe, if set, sees the function after each pass.
	Observe Observer

	flattened sync.Map // *ir.Func to func() (*Uses, error)
}

// Flatten returns f without calls, block moves or declared globals. The program has no recursion.
func (in *Inliner) Flatten(f *ir.Func) (*Uses, error) {
	once, ok := in.flattened.Load(f)
	if !ok {
		once, _ = in.flattened.LoadOrStore(f, sync.OnceValues(func() (*Uses, error) { return in.flatten(f) }))
	}
	return once.(func() (*Uses, error))()
}

func (in *Inliner) ofDefinition(declaration *ir.Func, form func(*ir.Func) (*Uses, error)) (*Uses, error) {
	definition, err := in.Define(declaration)
	if err != nil {
		return nil, err
	}
	return form(definition)
}

// written returns the definition of f with its calls.
func (in *Inliner) written(f *ir.Func) (*Uses, error) {
	if f.IsDeclaration() {
		return in.ofDefinition(f, in.written)
	}
	in.Observe.See("generate", f.Define())
	if in.Prepare != nil {
		f = in.Prepare(f)
	}
	return Analyze(f), nil
}

func (in *Inliner) flatten(f *ir.Func) (*Uses, error) {
	if f.IsDeclaration() {
		return in.ofDefinition(f, in.Flatten)
	}
	body, err := in.written(f)
	if err != nil {
		return nil, err
	}
	inlined := Rewrite(body, func(r *Rewriter) {
		r.Hook = func(old *ir.Value) (done bool) {
			if err == nil {
				done, err = in.expand(r, old)
			}
			if err != nil {
				r.Unreachable()
			}
			return done || err != nil
		}
	})
	if err != nil {
		return nil, err
	}
	in.Observe.See("inline", inlined)
	return Analyze(Optimize(inlined, in.Observe)), nil
}

func (in *Inliner) expand(r *Rewriter, old *ir.Value) (bool, error) {
	switch {
	case old.Op == ir.OpCall:
		if r.depth > maxDepthOfCall {
			return false, fmt.Errorf("%s has branches and loops nested more than %d deep once its calls are inlined", r.Built().Name, maxDepthOfCall)
		}
		form := in.Flatten
		if in.Tall[old.Callee] {
			form = in.written
		}
		callee, err := form(old.Callee)
		if err != nil {
			return false, err
		}
		if r.Built().NumValues+callee.Func.NumValues > MaxInlinedValues {
			return false, fmt.Errorf("%s has more than %d instructions once its calls are inlined", r.Built().Name, MaxInlinedValues)
		}
		r.SetAll(old.Results, r.Inline(callee, r.GetAll(old.Args)))
	case old.Op == ir.OpAddress && old.Global.Declared:
		g, err := in.DefineGlobal(old.Global)
		if err != nil {
			return false, err
		}
		r.Set(old, r.Address(g))
	case old.Op == ir.OpCopy || old.Op == ir.OpClear:
		r.expandBlockMove(old)
	default:
		return false, nil
	}
	return true, nil
}
