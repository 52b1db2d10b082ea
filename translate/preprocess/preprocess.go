// Package preprocess is the C99 preprocessor, with Clang's extensions and OpenCL's predefined macros.
package preprocess

import (
	"slices"
	"strings"

	"clinker/translate/options"
	"clinker/translate/source"
	"clinker/translate/target"
	"clinker/translate/token"
)

// Running out of stack or memory would end the host process, so these limits come first.
const (
	maxIncludeDepth = 200
	maxNesting      = 1000     // of macro arguments, and of #if expressions
	maxSourceBytes  = 64 << 20 // over all inclusions
	maxTokens       = 8 << 20  // in the result, and in any one expansion
	maxWork         = 48 << 20 // tokens and bytes that expansion makes, in all
)

const chunkTokens = 8 << 10

// Unnamed is the name of source text that is in no file.
const Unnamed = "<source>"

// Input is one translation unit.
type Input struct {
	// Name is the file's in diagnostics. Quoted includes are looked for beside it.
	Name, Text string
	// Headers are found by their names before any directory is searched.
	Headers map[string]string
	Options *options.Options
	Target  *target.Target
	// HasBuiltin and HasAttribute answer __has_builtin and __has_attribute. Nil answers no.
	HasBuiltin, HasAttribute func(name string) bool
}

type preprocessor struct {
	Input
	diags *source.Diagnostics
	// The result is gathered in chunks, since growing one slice would cost more than all the rest.
	chunks [][]token.Token
	out    []token.Token

	file  *openFile
	once  map[string]bool // the files that hold #pragma once
	line  []token.Token   // the current directive
	ended bool            // by a fatal error

	// macros hides the predefined table; a nil entry is a macro that was undefined.
	macros  map[string]*macro
	pushed  map[string][]*macro
	counter int

	expansions []expansion
	// space is owed to the next token by a macro's name.
	space      token.Flags
	spare      [][]token.Token
	nesting    int
	work       int
	collecting int  // macro calls whose arguments are being read
	inIf       bool // "defined" is an operator
}

// Run preprocesses a unit. The tokens end with EOF, and are of no use if diags has an error.
func Run(in Input, diags *source.Diagnostics) []token.Token {
	const bytesPerToken = 3
	p := &preprocessor{Input: in, diags: diags, macros: make(map[string]*macro, 32)}
	p.out = make([]token.Token, 0, min(len(in.Text)/bytesPerToken+16, chunkTokens))
	p.Headers = cleanNames(in.Headers)
	p.defineForBuild()
	p.enter(header{path: in.Name, text: in.Text}, 0)
	for {
		t := p.next()
		switch {
		case t.Kind == token.EOF:
			return slices.Concat(append(p.chunks, p.out, []token.Token{t})...)
		case t.Kind == token.Identifier && t.Text == "_Pragma":
			p.pragmaOperator(t)
		default:
			p.emit(t)
		}
	}
}

func (p *preprocessor) emit(t token.Token) {
	if t.Kind != token.Stray {
		if len(p.out) == chunkTokens {
			p.chunks, p.out = append(p.chunks, p.out), make([]token.Token, 0, chunkTokens)
		}
		p.out = append(p.out, t)
		p.checkSize(len(p.chunks)*chunkTokens+len(p.out), t.Pos)
		return
	}
	if quote := strings.TrimPrefix(t.Text, "L")[0]; quote == '"' || quote == '\'' {
		p.diags.Errorf(t.Pos, "missing terminating %c character", quote)
	} else {
		p.diags.Errorf(t.Pos, "unexpected character %+q", t.Text)
	}
}

// fatalf reports an error after which nothing more is read.
func (p *preprocessor) fatalf(pos source.Pos, format string, args ...any) {
	if !p.ended {
		p.diags.Errorf(pos, format, args...)
	}
	p.ended = true
}

func (p *preprocessor) checkSize(tokens int, pos source.Pos) {
	if tokens > maxTokens {
		p.fatalf(pos, "the program is too large: it expands to over %d tokens", maxTokens)
	}
}

func (p *preprocessor) charge(work int, pos source.Pos) {
	if p.work += work; p.work > maxWork {
		p.fatalf(pos, "macro expansion is too large")
	}
}

// nextInFile returns the next token of the files, obeying directives. A macro's arguments end with their file.
func (p *preprocessor) nextInFile() token.Token {
	for !p.ended {
		t := p.file.next()
		switch {
		case t.Kind == token.Hash && t.Flags&token.StartsLine != 0:
			p.directive(t)
		case t.Kind != token.EOF, p.collecting > 0, !p.leave():
			return t
		}
	}
	return token.Token{}
}

// spell writes tokens as they stood in the source, with one space for any white space.
func spell(tokens []token.Token, text func(token.Token) string) string {
	var spelling strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&token.SpaceBefore != 0 {
			spelling.WriteByte(' ')
		}
		spelling.WriteString(text(t))
	}
	return spelling.String()
}

func verbatim(t token.Token) string { return t.Text }

// at returns tokens[i], or EOF beyond the end.
func at(tokens []token.Token, i int) token.Token {
	if i < len(tokens) {
		return tokens[i]
	}
	return token.Token{}
}
