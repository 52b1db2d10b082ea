package token

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ParseChar reads a Char token. The value has type int; plain char is signed.
func ParseChar(text string) (int32, error) {
	quoted, wide := strings.CutPrefix(text, "L")
	limit := uint64(0xff)
	if wide {
		limit = 0xffffffff
	}
	var value int32
	count := 0
	err := unescape(quoted[1:len(quoted)-1], limit, func(unit uint32) {
		value = value<<8 | int32(unit)
		count++
	})
	switch {
	case err != nil:
		return 0, err
	case count == 0:
		return 0, errors.New("empty character constant")
	case count == 1 && !wide:
		return int32(int8(value)), nil
	}
	return value, nil
}

// ParseString reads a String token. The result has no terminating NUL.
func ParseString(text string) (string, error) {
	if text[0] == 'L' {
		return "", errors.New("wide string literals are not supported")
	}
	body := text[1 : len(text)-1]
	if !strings.Contains(body, `\`) {
		return body, nil
	}
	bytes := make([]byte, 0, len(body))
	err := unescape(body, 0xff, func(unit uint32) { bytes = append(bytes, byte(unit)) })
	return string(bytes), err
}

// unescape calls put for each code unit of a literal's body. No unit may exceed limit.
func unescape(body string, limit uint64, put func(uint32)) error {
	for body != "" {
		if body[0] != '\\' || len(body) == 1 {
			put(uint32(body[0]))
			body = body[1:]
			continue
		}
		value, size, err := escape(body[1:])
		switch {
		case err != nil:
			return err
		case lower(body[1]) == 'u' && limit == 0xff:
			for _, b := range utf8.AppendRune(nil, rune(value)) {
				put(uint32(b))
			}
		case value > limit:
			return errors.New("escape sequence out of range")
		default:
			put(uint32(value))
		}
		body = body[1+size:]
	}
	return nil
}

// escape reads the escape sequence that follows a backslash.
func escape(text string) (value uint64, size int, err error) {
	switch c := text[0]; {
	case c >= '0' && c <= '7':
		digits, _ := cutDigits(text[:min(3, len(text))], 8)
		value, err = strconv.ParseUint(digits, 8, 64)
		return value, len(digits), err
	case c == 'x':
		digits, _ := cutDigits(text[1:], 16)
		if digits == "" {
			return 0, 0, errors.New(`\x used with no following hex digits`)
		}
		value, _ = strconv.ParseUint(digits, 16, 64) // saturates, and the caller checks the range
		return value, 1 + len(digits), nil
	case c == 'u' || c == 'U':
		size = 5
		if c == 'U' {
			size = 9
		}
		digits, _ := cutDigits(text[1:min(size, len(text))], 16)
		value, _ = strconv.ParseUint(digits, 16, 32)
		if len(digits) != size-1 || !utf8.ValidRune(rune(value)) {
			return 0, 0, fmt.Errorf(`invalid universal character name '\%c%s'`, c, digits)
		}
		return value, size, nil
	}
	if i := strings.IndexByte("abfnrtveE", text[0]); i >= 0 {
		return uint64("\a\b\f\n\r\t\v\x1b\x1b"[i]), 1, nil
	}
	return uint64(text[0]), 1, nil
}
