package printf

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// directive is a conversion specification, or with no verb, text to copy.
type directive struct {
	text  string
	verb  byte
	flags string
	width int
	// precision is negative where none is given.
	precision int
	vector    bool
	length    string
}

// specification matches flags, width, precision, vector size, length modifier and verb.
var specification = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%([-+ #0]*)(\d*)(\.\d*)?(v\d+)?(hh|hl|h|ll|l|z|t|j)?([diouxXfFeEgGaAcsp%])`)
})

// maxField bounds widths and precisions, and so the host's memory that one conversion can take.
const maxField = 1 << 16

// parse splits a format. What is not a valid specification is copied as it stands.
func parse(format string) []directive {
	var directives []directive
	for {
		parts := specification().FindStringSubmatch(format)
		if parts == nil {
			return append(directives, directive{text: format})
		}
		var before string
		before, format, _ = strings.Cut(format, parts[0])
		d := directive{
			text: parts[0], flags: parts[1], width: field(parts[2]), precision: -1,
			vector: parts[4] != "", length: parts[5], verb: parts[6][0],
		}
		if parts[3] != "" {
			d.precision = field(parts[3][1:])
		}
		if d.verb == '%' {
			d = directive{text: "%"}
		}
		directives = append(directives, directive{text: before}, d)
	}
}

func field(digits string) int {
	n, _ := strconv.Atoi(digits) // no digits give 0, and too many the largest int
	return min(n, maxField)
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func appendCall(text []byte, directives []directive, args []argument, constants Constants) []byte {
	for i := range directives {
		d := &directives[i]
		if d.verb == 0 || len(args) == 0 {
			text = append(text, d.text...)
			continue
		}
		for lane, bits := range args[0].lanes {
			if lane > 0 {
				text = append(text, ',')
			}
			text = d.appendPadded(text, d.convert(args[0].Type, bits, constants))
		}
		args = args[1:]
	}
	return text
}

// converted is a value as text, before it is padded to its field's width.
type converted struct {
	// prefix holds the sign and the base, which go before any zeros that pad body.
	prefix, body string
	takesZeros   bool
}

func (d *directive) appendPadded(text []byte, c converted) []byte {
	room := max(d.width-len(c.prefix)-len(c.body), 0)
	switch {
	case d.has('-'):
		c.body += strings.Repeat(" ", room)
	case d.has('0') && c.takesZeros:
		c.prefix += strings.Repeat("0", room)
	default:
		c.prefix = strings.Repeat(" ", room) + c.prefix
	}
	return append(append(text, c.prefix...), c.body...)
}
