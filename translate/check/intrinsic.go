package check

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/syntax"
	"clinker/translate/token"
)

// specialCall checks a call that no overload can describe. It returns nil if name is not such a function.
func (c *checker) specialCall(x *syntax.Call, name string) *tree.Expr {
	if name == "printf" {
		return c.printf(x.At, c.values(x.Args))
	}
	if slices.Contains(spaceQueries, name) && c.defaultSpace() == types.Generic {
		return c.spaceQuery(x, name)
	}
	if typeName, ok := strings.CutPrefix(name, "as_"); ok {
		return c.asType(x, namesOfVersion1[typeName])
	}
	if builtin, ok := strings.CutPrefix(name, "__builtin_"); ok {
		return c.clangBuiltin(x, builtin)
	}
	return nil
}

// spaceQueries take a pointer to any type.
var spaceQueries = []string{"to_global", "to_local", "to_private", "get_fence"}

func (c *checker) spaceQuery(x *syntax.Call, name string) *tree.Expr {
	args := c.values(x.Args)
	if !c.hasArguments(x.At, len(args), 1) || isBad(args[0]) {
		return bad
	}
	given, overloads := args[0].Type, c.builtinsOfLatest(name)
	if given.Kind != types.Pointer || !types.Generic.Encloses(given.Elem.Space) {
		return c.reject(x.At, "'%s' needs a pointer that converts to the generic address space, not '%v'", name, given.Type)
	}
	e := c.callOverload(x.At, name, nil, overloads, []*tree.Expr{c.convert(args[0], overloads[0].Type.Params[0].Type)})
	if e.Type.Kind != types.Pointer {
		return e
	}
	target := given.Elem
	target.Space = e.Type.Elem.Space
	return c.convert(e, types.PointerTo(target))
}

func (c *checker) asType(x *syntax.Call, to *symbol) *tree.Expr {
	switch {
	case to == nil || !to.typ.IsNumeric():
		return nil
	case !c.isComputable(to.typ.Type) || to.typ.Lane().Kind == types.Double && !c.target.HasDouble():
		return c.reject(x.At, "this device does not support type '%v'", to.typ)
	case !c.hasArguments(x.At, len(x.Args), 1):
		return bad
	}
	return c.reinterpret(x.At, c.value(x.Args[0]), to.typ.Type)
}

func (c *checker) printf(at syntax.At, args []*tree.Expr) *tree.Expr {
	if len(args) == 0 {
		return c.reject(at, "too few arguments to function call, expected at least 1, have 0")
	}
	format := types.Qualified{Type: types.Basic(types.Char), Qualifiers: types.Const, Space: types.Constant}
	args[0] = c.convertAs(passing, args[0], types.PointerTo(format))
	for i, arg := range args {
		switch t := arg.Type.Type; {
		case isBad(arg):
			return bad
		case !t.IsNumeric() && t.Kind != types.Pointer:
			return c.reject(posOf(arg), "cannot pass expression of type '%v' to printf", t)
		case t.Kind == types.Half:
			args[i] = c.convert(arg, floatType)
		default:
			args[i] = c.promote(arg)
		}
	}
	e := c.node(tree.Printf, at, intType, nil, nil)
	e.More = args
	return e
}

// argumentCounts lists Clang's built-in functions that are not another name for one of OpenCL's.
var argumentCounts = map[string]int{
	"inf": 0, "inff": 0, "huge_val": 0, "huge_valf": 0, "nan": 1, "nanf": 1,
	"expect": 2, "unpredictable": 1, "assume": 1, "unreachable": 0, "constant_p": 1, "choose_expr": 3,
	"bswap16": 1, "bswap32": 1, "bswap64": 1, "memcpy": 3, "memset": 3,
}

// clangBuiltin checks a call of __builtin_name.
func (c *checker) clangBuiltin(x *syntax.Call, name string) *tree.Expr {
	count, known := argumentCounts[name]
	switch {
	case name == "shufflevector":
		return c.shuffleVector(x)
	case !known:
		return c.renamedBuiltin(x, name)
	case !c.hasArguments(x.At, len(x.Args), count):
		return bad
	}
	switch name {
	case "inf", "inff", "huge_val", "huge_valf":
		return c.specialFloat(x.At, name == "inf" || name == "huge_val", math.Inf(1))
	case "nan", "nanf":
		return c.specialFloat(x.At, name == "nan", math.Float64frombits(0x7ff8<<48))
	case "expect", "unpredictable":
		return c.cast(x.At, c.values(x.Args)[0], longType)
	case "assume", "unreachable":
		return c.convert(c.constant(x.At, intType, 0), voidType)
	case "constant_p":
		e := c.rvalue(c.unevaluatedOperand(x.Args[0]))
		constant := e.Type.IsArithmetic()
		if constant {
			_, constant = c.number(e)
		}
		return c.truthValue(x.At, intType, constant)
	case "memcpy", "memset":
		return c.setBytes(x.At, c.values(x.Args), name == "memcpy")
	case "choose_expr":
		if n, _ := c.integerConstant(x.Args[0], notIntegerConstant); n != 0 {
			return c.expression(x.Args[1])
		}
		return c.expression(x.Args[2])
	}
	return c.byteSwap(x, map[string]types.Kind{"bswap16": types.UShort, "bswap32": types.UInt, "bswap64": types.ULong}[name])
}

func (c *checker) setBytes(at syntax.At, args []*tree.Expr, copies bool) *tree.Expr {
	if !copies {
		args[1] = c.convertAs(passing, args[1], types.Basic(types.UChar))
	}
	args[2] = c.convertAs(passing, args[2], sizeType)
	switch to := args[0].Type; {
	case slices.ContainsFunc(args, isBad):
		return bad
	case to.Kind != types.Pointer || to.Elem.Space == types.Constant:
		return c.reject(at, "the destination must be a pointer to writable memory, not '%v'", to.Type)
	case copies && args[1].Type.Kind != types.Pointer:
		return c.reject(at, "the source must be a pointer, not '%v'", args[1].Type.Type)
	}
	e := c.node(tree.SetBytes, at, types.PointerTo(args[0].Type.Elem.Part(voidType.Plain())), nil, nil)
	e.More = args
	return e
}

func (c *checker) specialFloat(at syntax.At, double bool, value float64) *tree.Expr {
	if double && c.target.HasDouble() {
		return c.constant(at, types.Basic(types.Double), ir.FloatBits(ir.F64, value))
	}
	return c.constant(at, floatType, ir.FloatBits(ir.F32, value))
}

func (c *checker) byteSwap(x *syntax.Call, kind types.Kind) *tree.Expr {
	t := types.Basic(kind)
	reversed := make([]int, t.Size())
	for i := range reversed {
		reversed[i] = len(reversed) - 1 - i
	}
	bytes := c.reinterpret(x.At, c.convertAs(passing, c.value(x.Args[0]), t), types.WithLanes(types.UChar, len(reversed)))
	if isBad(bytes) {
		return bad
	}
	return c.reinterpret(x.At, c.swizzle(x.At, bytes, reversed), t)
}

// shuffleVector picks lanes from two vectors that are laid end to end.
func (c *checker) shuffleVector(x *syntax.Call) *tree.Expr {
	if len(x.Args) < 3 || c.body == nil {
		return c.reject(x.At, "__builtin_shufflevector needs two vectors and constant indices, within a function")
	}
	sources := c.values(x.Args[:2])
	t := sources[0].Type.Type
	result := types.WithLanes(t.Lane().Kind, len(x.Args)-2)
	if isBad(sources[0]) || isBad(sources[1]) {
		return bad
	}
	if t.Kind != types.Vector || !types.Compatible(t, sources[1].Type.Type) || result == nil {
		return c.reject(x.At, "__builtin_shufflevector needs two vectors of one type, and a valid number of indices")
	}
	var stores [2]*tree.Expr
	for i, source := range sources {
		sources[i] = c.use(x.At, c.privateVariable(t.Plain(), 0))
		stores[i] = c.node(tree.Assign, x.At, t, sources[i], source)
	}
	var parts []*tree.Expr
	for _, arg := range x.Args[2:] {
		index, _ := c.integerConstant(arg, notIntegerConstant)
		if index < -1 || index >= 2*t.Len {
			return c.reject(x.At, "index for __builtin_shufflevector must be less than the total number of vector elements")
		}
		index = max(index, 0)
		parts = append(parts, c.swizzle(x.At, sources[index/t.Len], []int{int(index % t.Len)}))
	}
	picked := c.node(tree.Comma, x.At, result, stores[1], c.construct(x.At, result, parts))
	return c.node(tree.Comma, x.At, result, stores[0], picked)
}

// bitCounts are the built-ins that take an unsigned integer and give an int, with their values for a constant.
var bitCounts = map[string]func(n uint64, width int) int{
	"popcount": func(n uint64, _ int) int { return bits.OnesCount64(n) },
	"clz":      func(n uint64, width int) int { return width - bits.Len64(n) },
	"ctz":      func(n uint64, width int) int { return min(bits.TrailingZeros64(n), width) },
}

// renaming says which OpenCL function one of Clang's stands for: __builtin_sqrtf is sqrt on floats.
type renaming struct {
	name string
	// operands, if set, is the kind that the arguments are converted to. Where toInt is set, the result is an int.
	operands types.Kind
	toInt    bool
}

var renamings = func() map[string]renaming {
	all := map[string]renaming{
		"abs": {"abs", types.Int, true}, "rotateleft32": {"rotate", types.UInt, false},
		"rotateleft64": {"rotate", types.ULong, false}, "rotateright32": {"rotate", types.UInt, false},
		"rotateright64": {"rotate", types.ULong, false},
	}
	for name := range bitCounts {
		all[name] = renaming{name, types.UInt, true}
		all[name+"l"], all[name+"ll"] = renaming{name, types.ULong, true}, renaming{name, types.ULong, true}
	}
	for name := range strings.FieldsSeq(`acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2
		expm1 fabs fdim floor fma fmax fmin fmod hypot ldexp lgamma log log10 log1p log2 logb nextafter pow remainder rint
		round sin sinh sqrt tan tanh tgamma trunc`) {
		all[name], all[name+"f"] = renaming{name, types.Double, false}, renaming{name, types.Float, false}
	}
	for name := range strings.FieldsSeq(`isfinite isinf isnan isnormal signbit isgreater isgreaterequal isless islessequal
		islessgreater isunordered`) {
		all[name] = renaming{name: name}
	}
	return all
}()

func (c *checker) renamedBuiltin(x *syntax.Call, name string) *tree.Expr {
	r, known := renamings[name]
	if !known {
		return c.reject(x.At, "use of unknown builtin '__builtin_%s'", name)
	}
	if r.operands == types.Double && !c.target.HasDouble() {
		r.operands = types.Float
	}
	args, t := c.values(x.Args), types.Basic(r.operands)
	for i, arg := range args {
		if r.operands != types.Invalid && (i == 0 || r.name != "ldexp") {
			args[i] = c.convertAs(passing, arg, t)
		}
	}
	if count := bitCounts[r.name]; count != nil && len(args) == 1 {
		if n, ok := c.integer(args[0]); ok {
			return c.constant(x.At, intType, uint64(count(uint64(n), 8*int(t.Size()))))
		}
	}
	if strings.HasPrefix(name, "rotateright") && len(args) == 2 {
		args[1] = c.arithmetic(x.At, token.Minus, false, c.constant(x.At, t, 0), args[1])
	}
	e := c.callOverload(x.At, r.name, nil, c.builtinsOfLatest(r.name), args)
	if r.toInt {
		return c.convert(e, intType)
	}
	return e
}

// HasBuiltin answers __has_builtin.
func HasBuiltin(name string) bool {
	name, prefixed := strings.CutPrefix(name, "__builtin_")
	_, own := argumentCounts[name]
	_, renamed := renamings[name]
	return prefixed && (own || renamed ||
		slices.Contains([]string{"shufflevector", "astype", "convertvector", "offsetof", "types_compatible_p"}, name))
}
