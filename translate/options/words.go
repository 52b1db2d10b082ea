package options

import (
	"errors"
	"strings"
)

const blanks = " \t\r\n\v\f"

// split cuts an option string into words. Double quotes group anywhere, and a backslash protects
// a double quote or a space. Single quotes group only in a word, or a directory after -I, that starts
// with one, so that -DC='x' defines a character.
func split(text string) ([]string, error) {
	var words []string
	for {
		if text = strings.TrimLeft(text, blanks); text == "" {
			return words, nil
		}
		var word []byte
		var quote byte
		shellStyle := text[0] == '\'' || strings.HasPrefix(text, "-I'")
		for ; text != "" && (quote != 0 || strings.IndexByte(blanks, text[0]) < 0); text = text[1:] {
			switch c := text[0]; {
			case quote != '\'' && (strings.HasPrefix(text, `\"`) || strings.HasPrefix(text, `\ `)):
				text = text[1:]
				word = append(word, text[0])
			case quote != 0 && c == quote:
				quote = 0
			case quote == 0 && (c == '"' || c == '\'' && shellStyle):
				quote = c
			default:
				word = append(word, c)
			}
		}
		if quote != 0 {
			return nil, errors.New("a quotation mark in the options is not closed")
		}
		words = append(words, string(word))
	}
}

// Quote returns text as one word of an option string.
func Quote(text string) string { return `'` + strings.ReplaceAll(text, `'`, `'"'"'`) + `'` }
