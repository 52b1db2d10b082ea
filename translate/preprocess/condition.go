package preprocess

import (
	"cmp"

	"clinker/translate/source"
	"clinker/translate/token"
)

// integer is an intmax_t or a uintmax_t.
type integer struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) integer {
	if b {
		return integer{bits: 1}
	}
	return integer{}
}

// condition evaluates the expression of an #if. Its methods take live, which is false in an operand
// that is not evaluated.
type condition struct {
	diags  *source.Diagnostics
	rest   []token.Token
	pos    source.Pos // of the latest token
	depth  int
	failed bool
}

func (p *preprocessor) evaluate(pos source.Pos, operands []token.Token) bool {
	errors := p.diags.Errors()
	p.inIf = true
	tokens := p.expandAll(operands)
	p.inIf = false
	defer p.recycle(tokens)
	c := condition{diags: p.diags, rest: tokens, pos: pos, failed: p.ended || p.diags.Errors() > errors}
	value := c.expression(true)
	if c.take().Kind != token.EOF {
		c.fail("token is not a valid binary operator in a preprocessor subexpression")
	}
	return !c.failed && value.bits != 0
}

func (c *condition) fail(message string) {
	if !c.failed {
		c.diags.Errorf(c.pos, "%s", message)
	}
	c.failed, c.rest = true, nil
}

func (c *condition) take() token.Token {
	t := at(c.rest, 0)
	if t.Kind != token.EOF {
		c.rest, c.pos = c.rest[1:], t.Pos
	}
	return t
}

func (c *condition) accept(kind token.Kind) bool {
	return at(c.rest, 0).Kind == kind && c.take().Kind == kind
}

func (c *condition) expect(kind token.Kind) {
	if c.take().Kind != kind {
		c.fail("expected '" + kind.String() + "' in preprocessor expression")
	}
}

func (c *condition) descend() {
	if c.depth++; c.depth > maxNesting {
		c.fail("preprocessor expression is nested too deeply")
	}
}

// expression = ternary { "," ternary }
func (c *condition) expression(live bool) integer {
	value := c.ternary(live)
	for c.accept(token.Comma) {
		value = c.ternary(live)
	}
	return value
}

// ternary = binary [ "?" expression ":" ternary ]
func (c *condition) ternary(live bool) integer {
	test := c.binary(1, live)
	if !c.accept(token.Question) {
		return test
	}
	c.descend()
	value := c.expression(live && test.bits != 0)
	c.expect(token.Colon)
	otherwise := c.ternary(live && test.bits == 0)
	c.depth--
	if test.bits == 0 {
		value.bits = otherwise.bits
	}
	return integer{value.bits, value.unsigned || otherwise.unsigned}
}

// binary = unary { operator binary }, for operators of at least the given precedence
func (c *condition) binary(precedence int, live bool) integer {
	left := c.unary(live)
	for at(c.rest, 0).Kind.Precedence() >= precedence {
		op := c.take()
		decided := op.Kind == token.AndAnd && left.bits == 0 || op.Kind == token.OrOr && left.bits != 0
		right := c.binary(op.Kind.Precedence()+1, live && !decided)
		if (op.Kind == token.Slash || op.Kind == token.Percent) && right.bits == 0 {
			if live {
				c.pos = op.Pos
				c.fail("division by zero in preprocessor expression")
			}
			right.bits = 1
		}
		left = apply(op.Kind, left, right)
	}
	return left
}

// unary = ( "+" | "-" | "~" | "!" ) unary | "(" expression ")" | number | character | identifier
func (c *condition) unary(live bool) (value integer) {
	c.descend()
	var err error
	switch t := c.take(); t.Kind {
	case token.Plus, token.Minus:
		value = apply(t.Kind, integer{}, c.unary(live))
	case token.Tilde:
		value = c.unary(live)
		value.bits = ^value.bits
	case token.Not:
		value = truth(c.unary(live).bits == 0)
	case token.LParen:
		value = c.expression(live)
		c.expect(token.RParen)
	case token.Number:
		var n token.Numeral
		if n, err = token.ParseNumber(t.Text); n.IsFloat {
			c.fail("floating point literal in preprocessor expression")
		}
		value = integer{n.Value, n.Unsigned || int64(n.Value) < 0}
	case token.Char:
		var code int32
		code, err = token.ParseChar(t.Text)
		value.bits = uint64(code)
	case token.Identifier:
		if at(c.rest, 0).Kind == token.LParen {
			c.fail("function-like macro '" + t.Text + "' is not defined")
		}
		value = truth(t.Text == "true")
	case token.EOF:
		c.fail("expected value in expression")
	default:
		c.fail("invalid token at start of a preprocessor expression")
	}
	if err != nil {
		c.fail(err.Error())
	}
	c.depth--
	return value
}

func apply(op token.Kind, x, y integer) integer {
	a, b, unsigned := x.bits, y.bits, x.unsigned || y.unsigned
	if op == token.ShiftLeft || op == token.ShiftRight {
		unsigned = x.unsigned
	}
	if unsigned {
		return operate(op, a, b, true)
	}
	return operate(op, int64(a), int64(b), false)
}

func operate[T int64 | uint64](op token.Kind, a, b T, unsigned bool) integer {
	switch op {
	case token.Plus:
		a += b
	case token.Minus:
		a -= b
	case token.Star:
		a *= b
	case token.Slash:
		a /= b
	case token.Percent:
		a %= b
	case token.Amp:
		a &= b
	case token.Pipe:
		a |= b
	case token.Caret:
		a ^= b
	case token.ShiftLeft:
		a <<= uint64(b)
	case token.ShiftRight:
		a >>= uint64(b)
	case token.AndAnd:
		return truth(a != 0 && b != 0)
	case token.OrOr:
		return truth(a != 0 || b != 0)
	default:
		return truth(comparisons[op][cmp.Compare(a, b)+1])
	}
	return integer{uint64(a), unsigned}
}

// comparisons says whether an operator holds for less, equal and greater.
var comparisons = [token.KindCount][3]bool{
	token.Less: {true, false, false}, token.LessEqual: {true, true, false},
	token.Equal: {false, true, false}, token.NotEqual: {true, false, true},
	token.Greater: {false, false, true}, token.GreaterEqual: {false, true, true},
}
