package translate

import (
	"clinker/translate/ir"
	"clinker/translate/lower"
	"clinker/translate/opt"
)

// Some limits hold for a kernel once it is inlined and optimised, which is work for its first launch.
// So that they fail the build, a kernel whose source comes near one is compiled on trial.

// bulk is a generous estimate of what a function comes to once its calls are inlined. It saturates.
type bulk struct {
	instructions, privateBytes uint64
	// forks counts the branches along the chain of calls that has most, as if all were nested.
	forks int
}

// instructionsPerLane is about what a large math function has.
const instructionsPerLane = 400

func (b *bulk) addOwn(f *ir.Func) {
	b.addCall(bulk{instructions: 2*uint64(f.Size) + instructionsPerLane*uint64(f.MathLanes), privateBytes: f.PrivateBytes})
	b.forks += f.Forks
}

func (b *bulk) addCall(callee bulk) {
	const most = 1 << 60
	b.instructions = min(b.instructions+callee.instructions, most)
	b.privateBytes = min(b.privateBytes+callee.privateBytes, most)
	b.forks = max(b.forks, callee.forks)
}

func (k *Kernel) nearsLimit(b bulk) bool {
	return b.instructions > opt.MaxInlinedValues || b.privateBytes > k.program.target.PrivateMemoryBytes() || b.forks > lower.MaxNesting
}

func (k *Kernel) try() error {
	var plan Plan
	k.Plan(k.TypicalLaunch(), &plan)
	_, err := k.Specialize(&plan.Parts[0])
	return err
}
