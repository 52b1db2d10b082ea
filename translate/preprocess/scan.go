package preprocess

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clinker/translate/token"
)

type punctuator struct {
	text string
	kind token.Kind
}

// punctuators lists, for each first byte, the longest first.
var punctuators = func() (table [utf8.RuneSelf][]punctuator) {
	all := []punctuator{
		{"<:", token.LBracket}, {":>", token.RBracket}, {"<%", token.LBrace}, {"%>", token.RBrace},
		{"%:", token.Hash}, {"%:%:", token.HashHash},
	}
	for kind := token.LParen; kind < token.KindCount; kind++ {
		all = append(all, punctuator{kind.String(), kind})
	}
	slices.SortFunc(all, func(a, b punctuator) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, p := range all {
		table[p.text[0]] = append(table[p.text[0]], p)
	}
	return table
}()

var inName = func() (table [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		table[c] = c == '_' || c == '$' || unicode.IsLetter(c) || unicode.IsDigit(c)
	}
	return table
}()

func isDigit(c byte) bool { return c-'0' < 10 }

// scan finds the token at the start of text, which is not empty and begins with no blank.
func scan(text string) (kind token.Kind, size int) {
	switch c := text[0]; {
	case isDigit(c), c == '.' && len(text) > 1 && isDigit(text[1]):
		return token.Number, numberSize(text)
	case c == '"', c == '\'':
		return scanQuoted(text, 0)
	case c == 'L' && len(text) > 1 && (text[1] == '"' || text[1] == '\''):
		return scanQuoted(text, 1)
	case inName[c], c >= utf8.RuneSelf, c == '\\':
		if size = nameSize(text); size > 0 {
			return token.Identifier, size
		}
	default:
		for _, p := range punctuators[c] {
			if len(p.text) == 1 || len(text) > 1 && text[1] == p.text[1] && strings.HasPrefix(text, p.text) {
				return p.kind, len(p.text)
			}
		}
	}
	_, size = utf8.DecodeRuneInString(text)
	return token.Stray, size
}

func nameSize(text string) int {
	i := 0
	for i < len(text) {
		if c := text[i]; inName[c] {
			i++
		} else if c < utf8.RuneSelf && c != '\\' {
			break
		} else if r, size := extendedCharacter(text[i:]); unicode.In(r, unicode.L, unicode.M, unicode.N) {
			i += size
		} else {
			break
		}
	}
	return i
}

// extendedCharacter reads a character that is written in UTF-8 or as a universal character name.
func extendedCharacter(text string) (r rune, size int) {
	switch {
	case strings.HasPrefix(text, `\u`):
		size = 6
	case strings.HasPrefix(text, `\U`):
		size = 10
	default:
		return utf8.DecodeRuneInString(text)
	}
	decoded, _ := token.ParseString(`"` + text[:min(size, len(text))] + `"`) // an error decodes to no character
	if r, _ = utf8.DecodeRuneInString(decoded); r < utf8.RuneSelf {
		return utf8.RuneError, 1
	}
	return r, size
}

func numberSize(text string) int {
	for i := 1; i < len(text); i++ {
		c, previous := text[i], text[i-1]|0x20
		isSign := (c == '+' || c == '-') && (previous == 'e' || previous == 'p')
		if !inName[c] && c != '.' && !isSign {
			return i
		}
	}
	return len(text)
}

// scanQuoted reads a literal whose quote is at text[open]. Without its end, it is stray to the end of the line.
func scanQuoted(text string, open int) (token.Kind, int) {
	i := open + 1
	for ; i < len(text) && !isLineEnd(text[i]); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && !isLineEnd(text[i+1]):
			i++
		case c != text[open]:
		case c == '"':
			return token.String, i + 1
		default:
			return token.Char, i + 1
		}
	}
	return token.Stray, i
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// Classify returns the kind of the token that text spells, or Stray if it is not exactly one.
func Classify(text string) token.Kind {
	if text != "" {
		if kind, size := scan(text); size == len(text) {
			return kind
		}
	}
	return token.Stray
}
