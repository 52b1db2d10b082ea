// Package lower specialises a kernel on the facts of a launch, and rewrites it
// until only what the target can run is left.
package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
	"clinker/translate/target"
)

// Facts are what a shader may assume of every launch that uses it.
type Facts struct {
	// Local is the size of the work-groups; Enqueued is larger in the last groups of a non-uniform launch.
	Local, Enqueued [3]uint32
	// Small says that every id and size fits 31 bits.
	Small bool
	// Offset says that the launch has a global offset.
	Offset bool
	// Guarded marks the dimensions whose last group reaches past the global size.
	Guarded [3]bool
	// Disjoint says that no two buffer arguments overlap.
	Disjoint bool
	// Merged is the number of neighbouring work-groups that one Vulkan work-group runs: see MergeFactor.
	Merged int
	// Fixed holds the integer parameters whose values are known.
	Fixed ParamSet
	Args  []ArgFacts
}

// MaxAlign is the largest alignment that any access makes use of.
const MaxAlign = 16

// ArgFacts are the facts of one argument.
type ArgFacts struct {
	// Align is that of a buffer's address, up to MaxAlign.
	Align                     uint32
	LocalBytes                uint32
	Sampler                   uint32
	ChannelOrder, ChannelType uint32
	// Value is that of a Fixed parameter.
	Value uint64
}

// Access says how a kernel uses a buffer or an image.
type Access uint8

// The kinds of access.
const (
	Reads Access = 1 << iota
	Writes
)

// Kernel is a kernel on its way to becoming a shader.
type Kernel struct {
	*ir.Kernel
	Target *target.Target
	Facts  *Facts
	// Inliner resolves the declarations of the kernel's program.
	Inliner *opt.Inliner
	// Variables is the block of a program that has variables, or nil.
	Variables *Data
	Observe   opt.Observer

	// The rest is what Lower gives.

	Entry *ir.Func
	// Access has an element for each parameter.
	Access []Access
	// VariableAccess is what the kernel does with Variables.
	VariableAccess Access
	// Shape is the size of the Vulkan work-groups. SubgroupSize is 0 unless the kernel works on sub-groups.
	Shape        [3]uint32
	SubgroupSize uint32
	// Untraced says that some global access cannot be traced to an argument.
	Untraced bool
	// Synchronizes says that work-items order their accesses against each other.
	Synchronizes bool
	Data         Data
	// Printed lists the argument types of each printf call.
	Printed     [][]ir.PrintedArg
	ChecksLoops bool
	// Bounds is set if accesses are checked.
	Bounds *Bounds

	// tagged says that some pointer stays generic until run time.
	tagged bool
	// localArgs holds, by parameter, the storage of the local arguments.
	localArgs    []*ir.Global
	privateBytes uint64
	err          error
}

// passes each take Entry, and return it unchanged if they have nothing to do.
var passes = [...]struct {
	name string
	run  func(*Kernel, *opt.Uses) *ir.Func
}{
	{"optimize", (*Kernel).optimize},               // the facts make loops countable and handles constant
	{"bounds", (*Kernel).checkBounds},              // after optimize, which takes pointers out of variables, and before any pass hides their origin
	{"generic", (*Kernel).dispatchGenericAccesses}, // after optimize, which resolves most, and before any pass asks for an access's space
	{"merge", (*Kernel).mergeGroups},               // after optimize, which leaves few private variables, and before memory, which needs whole objects
	{"combine", (*Kernel).combineAccesses},         // after merge, so that each group's accesses are combined alike
	{"fences", (*Kernel).dropFences},               // after merge, which must see them
	{"services", (*Kernel).lowerServices},          // before memory, since printf becomes stores
	{"shorten", (*Kernel).shortenAccesses},         // before memory, which cuts accesses up
	{"memory", (*Kernel).lowerMemory},              // before the integer passes, since addresses become integers
	{"hoist", (*Kernel).hoistLimits},               // after memory, which finds the loads that nothing can change
	{"arithmetic", (*Kernel).expandArithmetic},     // may use any integer width
	{"widen", (*Kernel).widenNarrowIntegers},       // masks the counts of shifts, which split relies on
	{"majorities", (*Kernel).respellMajorities},    // before funnels, whose results it would take apart
	{"funnels", (*Kernel).splitFunnels},            // after every pass that makes shifts
	{"sums", (*Kernel).multiplySums},               // after every pass that reads sums
	{"split", (*Kernel).splitWideIntegers},         // last of those that change types
	{"idle loads", (*Kernel).guardIdleLoads},       // after every pass that makes loads or could fold its branches
	{"loop check", (*Kernel).checkLoops},           // after every pass that makes loops
	{"stack", (*Kernel).checkStack},                // after every pass that makes accesses
	{"control", (*Kernel).routeJumps},              // last, since any folding can undo it
}

// Lower makes Entry and what describes it.
func (k *Kernel) Lower() error {
	if err := k.start(); err != nil {
		return err
	}
	var uses *opt.Uses
	for _, pass := range passes {
		if uses == nil || uses.Func != k.Entry {
			uses = opt.Analyze(k.Entry)
		}
		if k.Entry = pass.run(k, uses); k.err != nil {
			return k.err
		}
		if k.Entry != uses.Func {
			k.Observe.See(pass.name, k.Entry)
		}
	}
	return nil
}

func (k *Kernel) start() error {
	body, err := k.Inliner.Flatten(k.Func)
	if err != nil {
		return err
	}
	k.Access = make([]Access, len(k.Params))
	k.Entry = k.makeEntry(body)
	k.Observe.See("entry", k.Entry)
	return nil
}

func (k *Kernel) optimize(uses *opt.Uses) *ir.Func { return opt.Optimize(uses.Func, k.Observe) }

func (k *Kernel) fail(err error) {
	if k.err == nil {
		k.err = err
	}
}

// contains reports whether any live instruction matches.
func contains(uses *opt.Uses, matches func(*ir.Value) bool) bool {
	found := false
	uses.Walk(func(v *ir.Value) { found = found || matches(v) })
	return found
}

// involves reports whether an instruction takes or gives a value of a matching type.
func involves(v *ir.Value, matches func(ir.Type) bool) bool {
	for _, values := range [...][]*ir.Value{v.Args, v.Results} {
		for _, value := range values {
			if matches(value.Type) {
				return true
			}
		}
	}
	return matches(v.Type)
}

func argument(b *ir.Builder, t ir.Type, field ir.Field) *ir.Value {
	return b.EmitImm(ir.OpArgument, t, field.Imm())
}
