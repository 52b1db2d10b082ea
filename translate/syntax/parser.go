// Package syntax parses preprocessed OpenCL C, one external declaration at a time.
package syntax

import (
	"clinker/translate/source"
	"clinker/translate/token"
)

// MaxDepth bounds the nesting of statements, expressions, declarators and initializers.
const MaxDepth = 4096

// Config is what the grammar depends on beside the tokens.
type Config struct {
	// Predeclared classifies an identifier that the source has not declared.
	Predeclared func(name string) Class
	// Version2 reserves the words that OpenCL C 2.0 added.
	Version2 bool
}

// Parser reads one translation unit.
type Parser struct {
	config Config
	diags  *source.Diagnostics

	tokens []token.Token
	index  int
	// tok is tokens[index], and name its Name if it is an identifier.
	tok  *token.Token
	name *Name

	names   map[string]*Name
	shadows []shadowed
	depth   int
	pragmas pragmaState
	// lastError is the index of the token at the last error, where no second one is reported.
	lastError int
}

// bailout is the panic that unwinds from a syntax error to a place where parsing can resume.
type bailout struct{}

// NewParser returns a parser of tokens, which end with EOF.
func NewParser(tokens []token.Token, config Config, diags *source.Diagnostics) *Parser {
	p := &Parser{config: config, diags: diags, tokens: tokens, index: -1, lastError: -1, names: map[string]*Name{}}
	p.pragmas.contract = true
	p.advance()
	return p
}

// Next returns the next *Declaration or *StaticAssert, and nil at the end.
func (p *Parser) Next() Stmt {
	for !p.at(token.EOF) {
		var decl Stmt
		switch {
		case p.accept(token.Semicolon):
		case p.at(token.RBrace):
			p.errorf(p.tok.Pos, "extraneous closing brace ('}')")
			p.advance()
		default:
			p.recovering(func() { decl = p.declaration(nil, true) })
		}
		if decl != nil {
			return decl
		}
	}
	return nil
}

func (p *Parser) step() {
	if p.index < len(p.tokens)-1 {
		p.index++
	}
	p.tok, p.name = &p.tokens[p.index], nil
	if p.tok.Kind == token.Identifier {
		p.name = p.intern(p.index)
	}
}

// advance moves to the next token, obeying the pragmas on the way, and returns the position that it left.
func (p *Parser) advance() (left At) {
	if p.tok != nil {
		left = p.here()
	}
	for p.step(); p.at(token.Pragma); p.step() {
		p.pragma()
	}
	return left
}

// peek returns the nth token after the current one, and its Name if it has one.
func (p *Parser) peek(n int) (token.Kind, *Name) {
	inPragma := false
	for i := p.index + 1; i < len(p.tokens); i++ {
		switch t := &p.tokens[i]; {
		case t.Kind == token.Pragma || t.Kind == token.PragmaEnd:
			inPragma = t.Kind == token.Pragma
		case inPragma:
		case n > 1:
			n--
		case t.Kind == token.Identifier:
			return t.Kind, p.intern(i)
		default:
			return t.Kind, nil
		}
	}
	return token.EOF, nil
}

func (p *Parser) nextIs(kind token.Kind) bool {
	next, _ := p.peek(1)
	return next == kind
}

func (p *Parser) here() At { return At(p.tok.Pos) }

func (p *Parser) at(kind token.Kind) bool { return p.tok.Kind == kind }

func (p *Parser) keyword() Keyword {
	if p.name == nil {
		return notKeyword
	}
	return p.name.keyword
}

func (p *Parser) atIdentifier() bool { return p.name != nil && p.name.keyword == notKeyword }

func (p *Parser) accept(kind token.Kind) bool {
	if !p.at(kind) {
		return false
	}
	p.advance()
	return true
}

func (p *Parser) acceptKeyword(k Keyword) bool {
	return p.keyword() == k && p.accept(token.Identifier)
}

func (p *Parser) expect(kind token.Kind) {
	if !p.accept(kind) {
		p.fail("expected '%v'", kind)
	}
}

func (p *Parser) identifier() (*Name, At) {
	if !p.atIdentifier() {
		p.fail("expected identifier")
	}
	name := p.name
	return name, p.advance()
}

// semicolon ends a statement. One that is missing at the end of a line is taken as read.
func (p *Parser) semicolon(where string) {
	if p.accept(token.Semicolon) {
		return
	}
	p.errorf(p.endOfPrevious(), "expected ';' %s", where)
	if p.tok.Flags&token.StartsLine == 0 && !p.at(token.RBrace) {
		panic(bailout{})
	}
}

func (p *Parser) endOfPrevious() source.Pos {
	previous := p.tokens[max(p.index-1, 0)]
	file := p.diags.Files.File(previous.Pos)
	if file == nil {
		return previous.Pos
	}
	// A token from a macro is not spelled at its position.
	start := int(previous.Pos - file.Pos(0))
	if end := start + len(previous.Text); end <= len(file.Text) && file.Text[start:end] == previous.Text {
		return file.Pos(end)
	}
	return previous.Pos
}

func (p *Parser) errorf(pos source.Pos, format string, args ...any) {
	switch {
	case p.pragmas.reading:
		p.diags.Warnf(pos, format+"; the pragma is ignored", args...)
	case p.index != p.lastError:
		p.lastError = p.index
		p.diags.Errorf(pos, format, args...)
	}
}

// fail reports an error at the current token and abandons the current construct.
func (p *Parser) fail(format string, args ...any) {
	p.errorf(p.tok.Pos, format, args...)
	panic(bailout{})
}

// nest counts a level of recursion, which the caller ends by decrementing depth.
func (p *Parser) nest() {
	if p.depth++; p.depth <= MaxDepth {
		return
	}
	p.errorf(p.tok.Pos, "nesting exceeds the maximum of %d levels", MaxDepth)
	p.index, p.lastError = len(p.tokens)-1, len(p.tokens)-1
	p.step()
	panic(bailout{})
}

// try reports whether parse ran without a bailout.
func (p *Parser) try(parse func()) (ok bool) {
	depth, scope := p.depth, p.openScope()
	defer func() {
		if ok {
			return
		}
		if cause := recover(); cause != (bailout{}) {
			panic(cause)
		}
		p.depth = depth
		p.closeScope(scope)
	}()
	parse()
	return true
}

// recovering runs parse, and after a syntax error skips the rest of the statement or declaration.
func (p *Parser) recovering(parse func()) bool {
	start := p.index
	if p.try(parse) {
		return true
	}
	p.skipStatement(start)
	p.accept(token.Semicolon)
	return false
}

// skipStatement moves to the end of the construct that began at token start:
// to its semicolon, past its body, or to the brace that closes the enclosing block.
func (p *Parser) skipStatement(start int) {
	braces, parens := 0, 0
	count := func(kind token.Kind) {
		switch kind {
		case token.LBrace:
			braces++
		case token.RBrace:
			braces--
		case token.LParen:
			parens++
		case token.RParen:
			parens--
		}
	}
	for _, t := range p.tokens[start:p.index] {
		count(t.Kind)
	}
	inFor := p.tokens[start].Text == "for"
	for !p.at(token.EOF) {
		kind := p.tok.Kind
		if braces <= 0 && (kind == token.RBrace || kind == token.Semicolon && (!inFor || parens <= 0)) {
			return
		}
		count(kind)
		p.advance()
		if kind == token.RBrace && braces == 0 && p.name != nil && p.keyword() != kwElse {
			return
		}
	}
	p.lastError = p.index
}
