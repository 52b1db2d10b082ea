package translate

import (
	"fmt"
	"sync"

	"clinker/translate/emit"
	"clinker/translate/ir"
	"clinker/translate/lower"
	"clinker/translate/opt"
)

// preparedKernel holds what is learnt of a kernel once, when it is first planned.
type preparedKernel struct {
	once       sync.Once
	seesGroups bool

	lock         sync.Mutex
	mergeFactors map[string]int
}

// mergeFactor returns how many groups at most are merged in the shader for facts, which key encodes.
func (k *Kernel) mergeFactor(key []byte, facts lower.Facts) int {
	p := &k.prepared
	p.lock.Lock()
	defer p.lock.Unlock()
	factor, ok := p.mergeFactors[string(key)]
	if !ok {
		factor, _ = stored(k, "merge factor", key, func() (int, error) { return k.findMergeFactor(facts), nil })
		if p.mergeFactors == nil {
			p.mergeFactors = map[string]int{}
		}
		p.mergeFactors[string(key)] = factor
	}
	return factor
}

func (k *Kernel) findMergeFactor(facts lower.Facts) (factor int) {
	if k.program.target.CheckBounds {
		return 1 // a report names one work-item
	}
	// Specialize meets any error again, and reports it.
	_ = guarded(k.Name, func() error {
		factor = k.lowering(&facts, k.program.inliner).MergeFactor()
		return nil
	})
	return factor
}

func (k *Kernel) lowering(facts *lower.Facts, inliner *opt.Inliner) *lower.Kernel {
	return &lower.Kernel{Kernel: k.Kernel, Target: k.program.target, Facts: facts, Variables: k.program.variables, Inliner: inliner, Observe: inliner.Observe}
}

func (k *Kernel) seesGroups() bool {
	k.prepared.once.Do(func() {
		// Specialize meets any error again, and reports it.
		k.prepared.seesGroups, _ = stored(k, "sees groups", nil, func() (sees bool, err error) {
			err = guarded(k.Name, func() error {
				body, err := k.program.inliner.Flatten(k.Func)
				sees = err != nil || lower.SeesGroups(body)
				return nil
			})
			return sees, err
		})
	})
	return k.prepared.seesGroups
}

// Specialize compiles the shader for a part of a launch. It is safe for concurrent use.
func (k *Kernel) Specialize(part *Part) (*Shader, error) {
	return k.storedShaderOf(part, func() (*Shader, error) { return k.specialize(part, k.program.inliner) })
}

// SpecializeObserved is Specialize, but shows observe every function after every pass.
func (k *Kernel) SpecializeObserved(part *Part, observe func(pass string, f *ir.Func)) (*Shader, error) {
	shared := k.program.inliner
	return k.specialize(part, &opt.Inliner{Define: shared.Define, DefineGlobal: shared.DefineGlobal, Prepare: shared.Prepare, Tall: shared.Tall, Observe: observe})
}

func (k *Kernel) specialize(part *Part, inliner *opt.Inliner) (shader *Shader, err error) {
	err = guarded(k.Name, func() error {
		lowered := k.lowering(&part.facts, inliner)
		if err := lowered.Lower(); err != nil {
			return fmt.Errorf("kernel %s: %w", k.Name, err)
		}
		shader = newShader(k, lowered, emit.Emit(lowered))
		return nil
	})
	return shader, err
}

func guarded(kernel string, work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("kernel %s: internal compiler error: %v; please report this", kernel, fault)
		}
	}()
	return work()
}
