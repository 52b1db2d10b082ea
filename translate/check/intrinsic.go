package check

import (
	"math"
	"math/bits"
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
	if typeName, ok := strings.CutPrefix(name, "as_"); ok {
		return c.asType(x, namesOfVersion1[typeName])
	}
	if builtin, ok := strings.CutPrefix(name, "__builtin_"); ok {
		return c.clangBuiltin(x, builtin)
	}
	return nil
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
	"bswap16": 1, "bswap32": 1, "bswap64": 1,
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
		return c.convertAs(passing, c.values(x.Args)[0], longType)
	case "assume", "unreachable":
		return c.convert(c.constant(x.At, intType, 0), voidType)
	case "constant_p":
		e := c.rvalue(c.unevaluatedOperand(x.Args[0]))
		constant := e.Type.IsArithmetic()
		if constant {
			_, constant = c.number(e)
		}
		return c.truthValue(x.At, intType, constant)
	case "choose_expr":
		if n, _ := c.integerConstant(x.Args[0], notIntegerConstant); n != 0 {
			return c.expression(x.Args[1])
		}
		return c.expression(x.Args[2])
	}
	return c.byteSwap(x, map[string]types.Kind{"bswap16": types.UShort, "bswap32": types.UInt, "bswap64": types.ULong}[name])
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

// renamedBuiltin calls the OpenCL function that one of Clang's stands for: __builtin_sqrtf is sqrt on floats.
func (c *checker) renamedBuiltin(x *syntax.Call, name string) *tree.Expr {
	args := c.values(x.Args)
	call := func(name string, kind types.Kind) *tree.Expr {
		for i, arg := range args {
			if arg.Type.IsArithmetic() && (i == 0 || name != "ldexp") {
				args[i] = c.convert(arg, types.Basic(kind))
			}
		}
		return c.callOverload(x.At, name, nil, c.builtinsOfLatest(name), args)
	}
	if base := strings.TrimRight(name, "l"); bitCounts[base] != nil && len(args) == 1 {
		kind := types.UInt
		if base != name {
			kind = types.ULong
		}
		t := types.Basic(kind)
		if n, ok := c.integer(args[0]); ok {
			return c.constant(x.At, intType, uint64(bitCounts[base](truncate(uint64(n), t), 8*int(t.Size()))))
		}
		return c.convert(call(base, kind), intType)
	}
	switch base, single := strings.CutSuffix(name, "f"); {
	case name == "rotateleft32" || name == "rotateleft64" || name == "rotateright32" || name == "rotateright64":
		if len(args) == 2 && args[1].Type.IsInteger() && strings.Contains(name, "right") {
			args[1] = c.arithmetic(x.At, token.Minus, false, c.constant(x.At, sizeType, 0), args[1])
		}
		return call("rotate", map[string]types.Kind{"32": types.UInt, "64": types.ULong}[name[len(name)-2:]])
	case name == "abs":
		return c.convert(call(name, types.Int), intType)
	case strings.HasPrefix(name, "is") && len(c.builtinsOfLatest(name)) > 0:
		return c.callOverload(x.At, name, nil, c.builtinsOfLatest(name), args)
	case single && len(c.builtinsOfLatest(base)) > 0:
		return call(base, types.Float)
	case len(c.builtinsOfLatest(name)) > 0:
		return call(name, c.specialFloat(x.At, true, 0).Type.Kind)
	}
	return c.reject(x.At, "use of unknown builtin '__builtin_%s'", name)
}
