package preprocess

import "strings"

// cut says that from offset on, the spliced text is shift bytes behind the file's.
type cut struct{ offset, shift int }

// splice replaces trigraphs and joins continued lines, so that the lexer sees neither.
func splice(text string) (string, []cut) {
	special := `\`
	if strings.Contains(text, "??") {
		special = `\?`
	}
	var spliced strings.Builder
	var cuts []cut
	copied := 0
	for at := 0; ; {
		skip := strings.IndexAny(text[at:], special)
		if skip < 0 {
			break
		}
		at += skip
		c, size := trigraph(text[at:])
		lineEnd := 0
		if c == '\\' {
			lineEnd = continuation(text[at+size:])
		}
		if size == 1 && lineEnd == 0 {
			at++
			continue
		}
		if cuts == nil {
			spliced.Grow(len(text))
		}
		spliced.WriteString(text[copied:at])
		if lineEnd == 0 {
			spliced.WriteByte(c)
		}
		at += size + lineEnd
		copied = at
		cuts = append(cuts, cut{spliced.Len(), at - spliced.Len()})
	}
	if cuts == nil {
		return text, nil
	}
	spliced.WriteString(text[copied:])
	return spliced.String(), cuts
}

// trigraph returns the character at the start of text, and how many bytes spell it.
func trigraph(text string) (c byte, size int) {
	if len(text) >= 3 && text[:2] == "??" {
		if i := strings.IndexByte(`=(/)'<!>-`, text[2]); i >= 0 {
			return `#[\]^{|}~`[i], 3
		}
	}
	return text[0], 1
}

// continuation returns the length of the blanks and the line end at the start of text, or 0 if the line goes on.
func continuation(text string) int {
	rest := strings.TrimLeft(text, " \t")
	for _, end := range [...]string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(rest, end) {
			return len(text) - len(rest) + len(end)
		}
	}
	return 0
}
