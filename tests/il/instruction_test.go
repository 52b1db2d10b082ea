package il

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/harness"
)

func minus(n uint32) uint32 { return -n }

var float = math.Float32bits

// These are what Clang's modules hold seldom or never.
var instructions = map[string]struct {
	module
	a, b, want uint32
}{
	"signed modulo": {module{body: `%r = OpSMod %int %a %b`}, minus(7), 3, 2},
	"float modulo":  {module{body: `%f = OpFMod %float %x %y %r = OpBitcast %int %f`}, float(7), float(-4), float(-1)},
	"carry":         {module{body: `%p = OpIAddCarry %pair %a %b %r = OpCompositeExtract %int %p 1`}, minus(1), 1, 1},
	"borrow":        {module{body: `%p = OpISubBorrow %pair %a %b %r = OpCompositeExtract %int %p 1`}, 1, 2, 1},
	"wide product":  {module{body: `%p = OpSMulExtended %pair %a %b %r = OpCompositeExtract %int %p 1`}, minus(1 << 20), 1 << 14, minus(4)},
	"narrow count":  {module{body: `%n = OpUConvert %char %b %r = OpShiftRightArithmetic %int %a %n`}, minus(16), 2, minus(4)},
	"extended index": {module{
		globals: `%c32 = OpConstant %long 32 %c30 = OpConstant %long 30 %less = OpConstant %long 0xfffffffb00000000`,
		body: `%w = OpUConvert %long %a %up = OpShiftLeftLogical %long %w %c32 %sum = OpIAdd %long %up %less
			%down = OpShiftRightArithmetic %long %sum %c30 %v = OpBitcast %int2 %down
			%low = OpCompositeExtract %int %v 0 %high = OpCompositeExtract %int %v 1 %r = OpIAdd %int %low %high`,
	}, 2, 0, minus(13)},
	"saturation": {module{body: `%n = OpSatConvertUToS %char %a %m = OpSatConvertSToU %char %b %v = OpCompositeConstruct %char4 %n %m %n %m %r = OpBitcast %int %v`},
		minus(1), minus(1), 0x007f007f},
	"rounding by a group": {module{
		decorations: `OpDecorate %up FPRoundingMode RTP %up = OpDecorationGroup OpGroupDecorate %up %r`,
		body:        `%r = OpConvertFToS %int %x`,
	}, float(2.25), 0, 3},
	"shuffle": {module{body: `%v = OpBitcast %char4 %a %w = OpBitcast %char4 %b %s = OpVectorShuffle %char4 %v %w 7 0 5 0xffffffff
		%nine = OpUConvert %char %c3 %t = OpVectorInsertDynamic %char4 %s %nine %c3 %r = OpBitcast %int %t`}, 0x44332211, 0x88776655, 0x03661188},
	"signed built-in":   {module{body: `%r = OpExtInst %int %std s_max %a %b`}, minus(1), 1, 1},
	"unsigned built-in": {module{body: `%r = OpExtInst %int %std u_mad_hi %a %b %c1`}, minus(1), 4, 4},
	"exchange that fails": {module{body: `%old = OpAtomicCompareExchange %int %second %c1 %c0 %c0 %c3 %a
		%now = OpAtomicIIncrement %int %second %c1 %c0 %r = OpIAdd %int %old %now`}, 5, 6, 12},
	"swapping phis": {module{body: `OpBranch %loop %loop = OpLabel
		%p = OpPhi %int %a %entry %q %loop %q = OpPhi %int %b %entry %p %loop %i = OpPhi %int %c0 %entry %j %loop
		%j = OpIAdd %int %i %c1 %more = OpULessThan %bool %j %a OpBranchConditional %more %loop %done
		%done = OpLabel %r = OpISub %int %p %q`}, 4, 10, 6},
	"switch on a long": {module{body: `%v = OpCompositeConstruct %int2 %a %b %w = OpBitcast %long %v
		OpSwitch %w %done 1 %one 0x200000001 %two 7 %done
		%one = OpLabel OpBranch %two %two = OpLabel %n = OpPhi %int %c1 %one %c2 %entry OpBranch %done
		%done = OpLabel %r = OpPhi %int %c0 %entry %n %two`}, 1, 2, 2},
	"structs by value": {module{
		globals: `%swapper = OpTypeFunction %pair %pair`,
		functions: `%swap = OpFunction %pair None %swapper %s = OpFunctionParameter %pair %l = OpLabel
			%s0 = OpCompositeExtract %int %s 0 %t = OpCompositeInsert %pair %s0 %s 1 OpReturnValue %t OpFunctionEnd`,
		body: `%p = OpCompositeConstruct %pair %b %a %q = OpFunctionCall %pair %swap %p %r = OpCompositeExtract %int %q 1`,
	}, 1, 2, 2},
	"a callee's own copy": {module{
		decorations: `OpDecorate %s FuncParamAttr ByVal`,
		globals:     `%pointer = OpTypePointer Function %pair %spoiler = OpTypeFunction %void %pointer %start = OpConstantComposite %pair %c2 %c3 %none = OpConstantNull %pair`,
		functions:   `%spoil = OpFunction %void None %spoiler %s = OpFunctionParameter %pointer %l = OpLabel OpStore %s %none OpReturn OpFunctionEnd`,
		body:        `%v = OpVariable %pointer Function %start %no = OpFunctionCall %void %spoil %v %m = OpAccessChain %private %v %c1 %r = OpLoad %int %m`,
	}, 0, 0, 3},
	"packed constants that point": {module{
		decorations: `OpDecorate %packed CPacked`,
		globals: `%length = OpSpecConstantOp %int IAdd %c1 %c2 %array = OpTypeArray %int %length %toArray = OpTypePointer UniformConstant %array
			%values = OpConstantComposite %array %c3 %c1 %c2 %table = OpVariable %toArray UniformConstant %values
			%inner = OpSpecConstantOp %constant InBoundsPtrAccessChain %table %c0 %c1 %tag = OpConstant %char 9
			%packed = OpTypeStruct %char %constant %toPacked = OpTypePointer UniformConstant %packed %toPointer = OpTypePointer UniformConstant %constant
			%record = OpConstantComposite %packed %tag %inner %holder = OpVariable %toPacked UniformConstant %record`,
		body: `%field = OpAccessChain %toPointer %holder %c1 %p = OpLoad %constant %field %q = OpPtrAccessChain %constant %p %a %r = OpLoad %int %q`,
	}, minus(1), 0, 3},
	"copy of a size from memory": {module{body: `OpCopyMemorySized %out %second %a %r = OpLoad %int %out`}, 3, 0x11223344, 0x223344},
	"built-in by its mangled name": {module{
		decorations: `OpDecorate %dot LinkageAttributes "_Z20dot_4x8packed_us_intjj" Import`,
		globals:     `%binary = OpTypeFunction %int %int %int`,
		functions:   `%dot = OpFunction %int None %binary %p = OpFunctionParameter %int %q = OpFunctionParameter %int OpFunctionEnd`,
		body:        `%r = OpFunctionCall %int %dot %a %b`,
	}, 0x02ff, 0x03ff, minus(249)},
	"dot products": {module{body: `%v = OpBitcast %char4 %a %w = OpBitcast %char4 %b %s = OpSUDot %int %v %w
		%r = OpSDotAccSat %int %a %b %s PackedVectorFormat4x8Bit`}, 0x02ff, 0x03ff, minus(242)},
	"bit fields": {module{body: `%f = OpBitFieldSExtract %int %a %c1 %c3 %g = OpBitFieldInsert %int %b %f %c2 %c3 %r = OpBitReverse %int %g`}, 0b1010, 1, 0b10101 << 27},
	"vector of pointers": {module{
		globals: `%pointers = OpTypeVector %global 2 %bool2 = OpTypeVector %bool 2 %nulls = OpConstantNull %pointers`,
		body:    `%v = OpCompositeInsert %pointers %out %nulls 1 %t = OpINotEqual %bool2 %v %nulls %any = OpAny %bool %t %r = OpSelect %int %any %a %b`,
	}, 5, 6, 5},
	"local struct of undefined members": {module{
		globals: `%toLocal = OpTypePointer Workgroup %pair %toMember = OpTypePointer Workgroup %int %any = OpUndef %int
			%start = OpConstantComposite %pair %any %any %shared = OpVariable %toLocal Workgroup %start`,
		body: `%p = OpAccessChain %toMember %shared %c1 OpStore %p %a %v = OpLoad %int %p %r = OpGroupIAdd %int %c2 InclusiveScan %v`,
	}, 5, 6, 5},
	"generic pointers": {module{
		globals: `%generic = OpTypePointer Generic %int %none = OpConstantNull %private`,
		body: `%own = OpVariable %private Function %c3 %p = OpPtrCastToGeneric %generic %own %q = OpPtrCastToGeneric %generic %second
			%first = OpIEqual %bool %a %c0 %g = OpSelect %generic %first %p %q %back = OpGenericCastToPtrExplicit %private %g Function
			%is = OpPtrNotEqual %bool %back %none %v = OpLoad %int %g %kind = OpGenericPtrMemSemantics %int %g %sum = OpIAdd %int %v %kind
			%r = OpSelect %int %is %c0 %sum`,
	}, 1, 6, 0x206},
	"built-in in constant memory": {module{
		decorations: `OpDecorate %size BuiltIn GlobalSize`,
		globals:     `%toSizes = OpTypePointer UniformConstant %long3 %size = OpVariable %toSizes UniformConstant`,
		body:        `%all = OpLoad %long3 %size %n = OpCompositeExtract %long %all 0 %r = OpUConvert %int %n`,
	}, 0, 0, 1},
	"built-in by index": {module{
		decorations: `OpDecorate %size BuiltIn GlobalSize`,
		globals:     `%toSizes = OpTypePointer Input %long3 %toSize = OpTypePointer Input %long %size = OpVariable %toSizes Input`,
		body:        `%p = OpAccessChain %toSize %size %a %n = OpLoad %long %p %r = OpUConvert %int %n`,
	}, 2, 0, 1},
}

func TestInstructions(t *testing.T) {
	s := harness.Open(t)
	for name, c := range instructions {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, run(s.For(t), build(s.For(t), c.module), c.a, c.b)) })
	}
}

func TestFloatComparisons(t *testing.T) {
	var m module
	sum, relations := "%c0", []string{"Equal", "NotEqual", "LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual"}
	for i := range 12 {
		m.globals += fmt.Sprintf(" %%bit%d = OpConstant %%int %d", i, 1<<i)
		m.body += fmt.Sprintf(" %%t%d = OpF%s%s %%bool %%x %%y %%v%[1]d = OpSelect %%int %%t%[1]d %%bit%[1]d %%c0 %%s%[1]d = OpIAdd %%int %%v%[1]d %[4]s",
			i, []string{"Ord", "Unord"}[i/6], relations[i%6], sum)
		sum = fmt.Sprintf("%%s%d", i)
	}
	m.body += " %r = OpCopyObject %int " + sum
	s := harness.Open(t)
	program := build(s, m)
	for y, want := range map[uint32]uint32{float(0): 0b101010_101010, float(1): 0b110001_110001, float(2): 0b010110_010110, minus(1): 0b111111_000000} {
		assert.Equal(t, want, run(s, program, float(1), y), "1 against %#x", y)
	}
}
