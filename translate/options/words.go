package options

import (
	"errors"
	"strings"
)

const blanks = " \t\r\n\v\f"

// split cuts an option string into words. Double quotes group anywhere, and a backslash protects
// a double quote or a space. Single quotes group only at the start of a word or of -I's
// directory, so that -DC='x' defines a character.
func split(text string) ([]string, error) {
	var words []string
	for {
		if text = strings.TrimLeft(text, blanks); text == "" {
			return words, nil
		}
		var word []byte
		var quote byte
		for ; text != "" && (quote != 0 || strings.IndexByte(blanks, text[0]) < 0); text = text[1:] {
			switch c := text[0]; {
			case strings.HasPrefix(text, `\"`), strings.HasPrefix(text, `\ `):
				text = text[1:]
				word = append(word, text[0])
			case quote != 0 && c == quote:
				quote = 0
			case quote == 0 && (c == '"' || c == '\'' && (len(word) == 0 || string(word) == "-I")):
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
