package preprocess

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"clinker/translate/source"
	"clinker/translate/token"
)

// lexer cuts a file into tokens, one ahead of its reader.
type lexer struct {
	ahead token.Token
	// lineEnd is where the line before the latest token that starts a line ended.
	lineEnd source.Pos

	file   *source.File
	diags  *source.Diagnostics
	text   string
	offset int
	cuts   []cut
	shift  int
}

func newLexer(file *source.File, diags *source.Diagnostics) lexer {
	l := lexer{file: file, diags: diags}
	l.text, l.cuts = splice(file.Text)
	l.next()
	l.ahead.Flags |= token.StartsLine
	return l
}

// next returns the next token. EOF starts a line, and repeats.
func (l *lexer) next() token.Token {
	current := l.ahead
	flags := l.skipBlanks()
	if l.offset == len(l.text) {
		l.ahead = token.Token{Kind: token.EOF, Flags: token.StartsLine, Pos: l.pos()}
		return current
	}
	kind, size := scan(l.text[l.offset:])
	l.ahead = token.Token{Kind: kind, Flags: flags, Pos: l.pos(), Text: l.text[l.offset : l.offset+size]}
	if kind == token.Identifier && strings.IndexByte(l.ahead.Text, '\\') >= 0 {
		l.ahead.Text, _ = token.ParseString(`"` + l.ahead.Text + `"`) // scan has checked the escapes
	}
	l.offset += size
	return current
}

// appendLine appends what remains of the current line.
func (l *lexer) appendLine(tokens []token.Token) []token.Token {
	for l.ahead.Flags&token.StartsLine == 0 {
		tokens = append(tokens, l.next())
	}
	return tokens
}

func (l *lexer) pos() source.Pos {
	for len(l.cuts) > 0 && l.cuts[0].offset <= l.offset {
		l.shift, l.cuts = l.cuts[0].shift, l.cuts[1:]
	}
	return l.file.Pos(l.offset + l.shift)
}

// skipBlanks passes white space and comments. Text that was glued from several files or C strings
// may hold byte-order marks, NULs and DOS end-of-file marks anywhere, so those are blanks too.
func (l *lexer) skipBlanks() (flags token.Flags) {
	for l.offset < len(l.text) {
		size := 1
		switch c := l.text[l.offset]; c {
		case ' ', '\t', '\v', '\f', 0, 0x1a:
		case '\n', '\r':
			if flags&token.StartsLine == 0 {
				l.lineEnd = l.pos()
			}
			flags |= token.StartsLine
		case '/':
			size = l.commentSize()
		default:
			if c < utf8.RuneSelf {
				return flags
			}
			var r rune
			if r, size = utf8.DecodeRuneInString(l.text[l.offset:]); !unicode.In(r, unicode.Z, unicode.Cf) {
				return flags
			}
		}
		if size == 0 {
			break
		}
		l.offset += size
		flags |= token.SpaceBefore
	}
	return flags
}

func (l *lexer) commentSize() int {
	rest := l.text[l.offset:]
	if strings.HasPrefix(rest, "//") {
		size := 2
		for size < len(rest) && !isLineEnd(rest[size]) {
			size++
		}
		return size
	}
	if !strings.HasPrefix(rest, "/*") {
		return 0
	}
	if end := strings.Index(rest[2:], "*/"); end >= 0 {
		return end + 4
	}
	l.diags.Errorf(l.pos(), "unterminated /* comment")
	return len(rest)
}

// tokenize lexes the first line of a text that is in no file.
func tokenize(text string, diags *source.Diagnostics, name string) []token.Token {
	l := newLexer(diags.Files.Add(name, text, 0), diags)
	if l.ahead.Kind == token.EOF {
		return nil
	}
	l.ahead.Flags = 0
	return l.appendLine(nil)
}
