package translate

import (
	"encoding/binary"

	"clinker/translate/ir"
	"clinker/translate/lower"
)

// ParamSet is a set of a kernel's parameters.
type ParamSet = lower.ParamSet

// Tuning asks for shaders that take longer to compile or serve fewer launches, and run faster.
// They give the same results.
type Tuning struct {
	Hot bool
	// Eager merges groups however few they are, for tests.
	Eager bool
	// Fixed holds the parameters whose values are compiled in.
	Fixed ParamSet
}

// Tune returns the tuning for many launches like l, in which the steady arguments keep their values.
func (k *Kernel) Tune(l *Launch, steady ParamSet) Tuning {
	var integers ParamSet
	next := 0
	for i, param := range k.Params {
		if param.Kind != ir.ValueParam {
			next++
			continue
		}
		if param.Lanes == 1 && k.Func.ParamTypes[next].IsInt() {
			integers |= 1 << i
		}
		next += param.Lanes
	}
	plain, tuning := *l, Tuning{Hot: true}
	plain.Tuning = Tuning{}
	var plan Plan
	k.Plan(&plain, &plan)
	// Specialize has met any error, and reported it.
	_ = guarded(k.Name, func() error {
		tuning.Fixed = k.lowering(&plan.Parts[0].facts, k.program.inliner).Steering(integers & steady)
		return nil
	})
	return tuning
}

func (a *Arg) integer() uint64 {
	var bytes [8]byte
	copy(bytes[:], a.Bytes)
	return binary.LittleEndian.Uint64(bytes[:])
}

// itemsPerShare is how many work-items a launch needs, for each compute unit and each group that is merged.
// On a GPU they keep the unit busy for a few rounds. A CPU gains with few, but pays more for compiling.
func (k *Kernel) itemsPerShare(t Tuning) float64 {
	switch {
	case t.Eager:
		return 1.0 / 1024
	case !k.program.target.CPU:
		return 4096
	case t.Hot:
		return 256
	}
	return 512 << 10
}
