package ir

// Op is what a Value does. Unless said otherwise, operands and result have one type.
type Op uint8

// The operations.
const (
	OpInvalid Op = iota

	// Values that stand in no region.
	OpConst  // Imm holds the bits, zero-extended. The null pointer is 0.
	OpParam  // parameter Imm of the function, or of the loop Owner
	OpResult // result Imm of Owner

	// Integers wrap. And, Or, Xor, Eq and Ne take Bool too.
	OpAdd
	OpSub
	OpMul
	OpMulHiS // the upper half of the product
	OpMulHiU
	OpDivS // rounds towards zero; division by zero gives some value and no trap
	OpDivU
	OpRemS // has the dividend's sign
	OpRemU
	OpAnd
	OpOr
	OpXor
	OpShl // the count has the value's type, and is taken modulo the width
	OpShrS
	OpShrU
	OpMinS
	OpMinU
	OpMaxS
	OpMaxU
	OpClz // of zero: the width
	OpPopcount

	// Comparisons give Bool. Eq, Ne, LtU and LeU take pointers too.
	OpEq
	OpNe
	OpLtS
	OpLeS
	OpLtU
	OpLeU
	OpFEq // false for NaN
	OpFNe // true for NaN
	OpFLt // false for NaN
	OpFLe // false for NaN

	// Floats round to nearest even, and are never contracted or reordered unless Fast.
	OpFAdd
	OpFSub
	OpFMul
	OpFNeg
	OpFAbs
	OpFloor
	OpCeil
	OpFTrunc
	OpRint
	OpFMad // a*b+c: fused where the target is known to fuse, else rounded twice

	// These are the device's instructions, with only the accuracy and special cases that Vulkan promises.
	OpFDiv
	OpFFma
	OpFMin // NMin: a NaN operand gives the other one
	OpFMax
	OpSqrt
	OpRsqrt
	OpExp2 // Exp2 to Cos take no F64
	OpLog2
	OpSin
	OpCos

	// Conversions.
	OpTrunc       // to a narrower integer
	OpZExt        // from Bool or a narrower integer
	OpSExt        // likewise: true becomes -1
	OpBitcast     // between types of one size; also between pointers and I64, and between pointers, whose bits it keeps; after lowering, F16 and I32
	OpFToS        // truncates; some value where out of range
	OpFToU        // likewise
	OpSToF        // rounds to nearest even
	OpUToF        // likewise
	OpFConvert    // between float widths, rounding to nearest even
	OpHalfToFloat // I16 bits to F32, exactly, on any device
	OpFloatToHalf // F32 to I16 bits, rounding to nearest even, on any device

	OpSelect // (Bool, a, b)
	OpOffset // (pointer, I64 bytes)

	OpPointsInto // (GenericPtr) gives whether it points into the space that is the Type in Imm; either answer for null
	OpBitReverse // of an I32
	OpDotS       // of two I32s that hold four signed bytes each, if the target has IntegerDot
	OpDotU       // likewise, of unsigned bytes
	OpDotSU      // likewise, of signed bytes and unsigned ones

	OpAddress    // of Detail.Global
	OpWorkItem   // (I32 dimension) gives the I64 answer to the Query in Imm, for any dimension at all
	OpImageQuery // (image) gives the I32 answer to the ImageField in Imm

	// What lowering makes. In the end, every access goes straight through an OpDevicePointer or an OpElement.
	OpArgument      // the one or two words of the argument block that start with the Field in Imm
	OpDevicePointer // (I64) or (I32, I32): a GlobalPtr
	OpElement       // (I32 index): a pointer into Detail.Global, which is an array of the Type in Imm
	OpBuiltin       // the I32 Vulkan input that the Builtin in Imm's low word names; the high word bounds it

	// Memory. Align is what is known of the (first) address. Nothing in memory is Bool.
	// After lowering, a Load or Store whose Imm is 1 or 2 moves that many bytes, zero-extended in an I32.
	OpVariable        // a PrivatePtr to Imm fresh bytes, which last until the region ends
	OpLoad            // (pointer): Results are adjacent lanes of one type, at most 16
	OpStore           // (pointer, lanes...)
	OpCopy            // (to, from): Imm bytes, which coincide or do not overlap; Align holds for both
	OpClear           // (pointer): zeroes Imm bytes
	OpAtomic          // (pointer[, value[, expected]]) as the Sync in Imm says; gives the old value
	OpBarrier         // waits for the work-group, and orders memory as the Sync in Imm says
	OpSubgroupBarrier // likewise for the sub-group
	OpFence           // orders memory as the Sync in Imm says
	OpPrintf          // (format, lanes...) with Detail.Printed; gives I32 0, or -1 if the buffer is full

	// Images and samplers are I32 handles, which are constants once a kernel is specialised:
	// a sampler is its CLK_ bits. Imm is the ImageDim. There are always three coordinates, of which
	// the dimension uses the first few, an array's layer last. Texels are four F32 or four I32.
	OpImageFetch  // (image, x, y, z): I32 coordinates that must be in range; Results are the texel
	OpImageSample // (image, sampler, u, v, w): F32 coordinates, always normalised but for the layer
	OpImageWrite  // (image, x, y, z, texel...)

	// These work among the active work-items of a sub-group, if the target's Subgroups say that it can.
	OpBallot  // (Bool): Results are four I32, with a bit for each work-item
	OpShuffle // (I32, I32 id): the first operand of the work-item with that id
	OpCombine // (a value of 32 or 64 bits): a reduction or scan, as the Combination in Imm says

	OpCall // Detail.Callee with Args; gives Results

	// Constructs hold Regions, and give the Results that an Exit hands them.
	OpBlock  // one region
	OpIf     // (Bool): then and else
	OpSwitch // (integer): a region for each list in Cases, then the default one; no fall-through
	OpLoop   // (first values of Params...): one region; Imm is an unroll hint

	// Terminators end every region, and stand nowhere else.
	OpExit     // leaves the enclosing construct Owner, with Args as its Results
	OpContinue // starts the next turn of the enclosing loop Owner, with Args as its Params
	OpUnreachable

	opCount
)

// Unroll hints. Any other number asks for that many turns at a time.
const (
	UnrollAuto  = 0
	UnrollNever = 1
	UnrollFully = 1 << 31
)

var opNames = [opCount]string{
	"invalid", "const", "param", "result",
	"add", "sub", "mul", "mulhis", "mulhiu", "divs", "divu", "rems", "remu", "and", "or", "xor",
	"shl", "shrs", "shru", "mins", "minu", "maxs", "maxu", "clz", "popcount",
	"eq", "ne", "lts", "les", "ltu", "leu", "feq", "fne", "flt", "fle",
	"fadd", "fsub", "fmul", "fneg", "fabs", "floor", "ceil", "ftrunc", "rint", "fmad",
	"fdiv", "ffma", "fmin", "fmax", "sqrt", "rsqrt", "exp2", "log2", "sin", "cos",
	"trunc", "zext", "sext", "bitcast", "ftos", "ftou", "stof", "utof", "fconvert", "halftofloat", "floattohalf",
	"select", "offset", "pointsinto", "bitreverse", "dots", "dotu", "dotsu",
	"address", "workitem", "imagequery", "argument", "devicepointer", "element", "builtin",
	"variable", "load", "store", "copy", "clear", "atomic", "barrier", "subgroupbarrier", "fence", "printf",
	"imagefetch", "imagesample", "imagewrite", "ballot", "shuffle", "combine", "call",
	"block", "if", "switch", "loop", "exit", "continue", "unreachable",
}

func (op Op) String() string { return opNames[op] }

// IsPure reports whether the op's value depends on its operands alone, and it has no effect.
func (op Op) IsPure() bool { return op <= OpBuiltin }

// IsComparison reports whether the op compares two operands.
func (op Op) IsComparison() bool { return op >= OpEq && op <= OpFLe }

// IsConversion reports whether the op gives its one operand another type.
func (op Op) IsConversion() bool { return op >= OpTrunc && op <= OpFloatToHalf }

// IsConstruct reports whether the op holds regions.
func (op Op) IsConstruct() bool { return op >= OpBlock && op <= OpLoop }

// IsTerminator reports whether the op ends a region.
func (op Op) IsTerminator() bool { return op >= OpExit }

// IsCommutative reports whether the op's two operands may change places.
func (op Op) IsCommutative() bool {
	switch op {
	case OpAdd, OpMul, OpMulHiS, OpMulHiU, OpAnd, OpOr, OpXor, OpMinS, OpMinU, OpMaxS, OpMaxU,
		OpEq, OpNe, OpFEq, OpFNe, OpFAdd, OpFMul:
		return true
	}
	return false
}

// Flags qualify an operation.
type Flags uint8

// The flags.
const (
	// NoWrap on Add, Sub and Mul promises that the signed result fits, as C does for int and long.
	NoWrap Flags = 1 << iota
	// Fast on a float operation allows contraction and reassociation.
	Fast
	// Volatile on Load, Store, Copy and Clear keeps the access, and makes it coherent across the device.
	// On a Variable it keeps the accesses that lie outside it, for the bounds checks.
	Volatile
	// Invariant on a Load promises that nothing writes the memory during the launch.
	Invariant
	// Unsigned on an image access marks I32 texels as unsigned.
	Unsigned
	// NonNegative on an integer promises that its top bit is clear.
	NonNegative
)

var flagNames = [...]string{"nowrap", "fast", "volatile", "invariant", "unsigned", "nonnegative"}
