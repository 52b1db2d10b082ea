package preprocess

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clinker/translate/token"
)

// languageFeatures are the names that __has_feature and __has_extension know.
var languageFeatures = []string{"attribute_overloadable", "attribute_ext_vector_type", "c_alignof", "c_static_assert"}

// computedMacros are the macros that have no fixed body.
func computedMacros() map[string]func(*preprocessor, token.Token) token.Token {
	hasFeature := query(func(_ *preprocessor, name string) bool { return slices.Contains(languageFeatures, name) })
	never := query(func(*preprocessor, string) bool { return false })
	return map[string]func(*preprocessor, token.Token) token.Token{
		"__LINE__":          numeric(func(p *preprocessor, t token.Token) int { return p.diags.Files.Position(t.Pos).Line }),
		"__COUNTER__":       numeric(func(p *preprocessor, _ token.Token) int { p.counter++; return p.counter - 1 }),
		"__INCLUDE_LEVEL__": numeric(func(p *preprocessor, _ token.Token) int { return p.file.depth }),
		"__FILE__":          textual(presumedFile),
		"__FILE_NAME__":     textual(func(p *preprocessor, t token.Token) string { return filepath.Base(presumedFile(p, t)) }),
		"__BASE_FILE__":     textual(func(p *preprocessor, _ token.Token) string { return p.Name }),
		"__DATE__":          clock("Jan _2 2006"),
		"__TIME__":          clock(time.TimeOnly),
		"__TIMESTAMP__":     clock(time.ANSIC),

		"__has_include":      numeric((*preprocessor).hasInclude),
		"__has_include_next": numeric((*preprocessor).hasInclude),
		"__has_builtin":      query(func(p *preprocessor, name string) bool { return p.HasBuiltin != nil && p.HasBuiltin(name) }),
		"__has_attribute": query(func(p *preprocessor, name string) bool {
			return p.HasAttribute != nil && p.HasAttribute(strings.Trim(name, "_"))
		}),
		"__has_feature":            hasFeature,
		"__has_extension":          hasFeature,
		"__has_c_attribute":        never,
		"__has_declspec_attribute": never,
		"__has_warning":            never,
	}
}

func presumedFile(p *preprocessor, t token.Token) string { return p.diags.Files.Position(t.Pos).File }

func numeric(value func(*preprocessor, token.Token) int) func(*preprocessor, token.Token) token.Token {
	return func(p *preprocessor, t token.Token) token.Token {
		t.Kind, t.Text = token.Number, strconv.Itoa(value(p, t))
		return t
	}
}

func textual(value func(*preprocessor, token.Token) string) func(*preprocessor, token.Token) token.Token {
	return func(p *preprocessor, t token.Token) token.Token {
		t.Kind, t.Text = token.String, `"`+literalEscaper.Replace(value(p, t))+`"`
		p.charge(len(t.Text), t.Pos)
		return t
	}
}

func clock(layout string) func(*preprocessor, token.Token) token.Token {
	return textual(func(*preprocessor, token.Token) string { return time.Now().Format(layout) })
}

func query(answer func(p *preprocessor, name string) bool) func(*preprocessor, token.Token) token.Token {
	return numeric(func(p *preprocessor, t token.Token) int {
		operand, ok := p.parenthesized(t, p.nextRaw)
		return int(truth(ok && answer(p, spell(operand, verbatim))).bits)
	})
}

func (p *preprocessor) hasInclude(t token.Token) int {
	operand, ok := p.parenthesized(t, p.nextRaw)
	if !ok {
		return 0
	}
	name, quoted := p.headerName(t.Pos, operand)
	_, found := p.find(name, quoted, t.Text == "__has_include_next")
	return int(truth(found).bits)
}

// parenthesized reads the operand of an operator that is written like a call.
func (p *preprocessor) parenthesized(operator token.Token, next func() token.Token) (operand []token.Token, ok bool) {
	if p.peek() != token.LParen {
		p.diags.Errorf(operator.Pos, "missing '(' after '%s'", operator.Text)
		return nil, false
	}
	p.collecting++
	defer func() { p.collecting-- }()
	for depth := parenStep(next()); ; {
		t := next()
		if depth += parenStep(t); depth == 0 {
			return operand, !p.ended
		}
		if t.Kind == token.EOF {
			p.diags.Errorf(operator.Pos, "missing ')' after '%s'", operator.Text)
			return nil, false
		}
		operand = append(operand, t)
		p.checkSize(len(operand), t.Pos)
	}
}

// definedOperator = "defined" ( name | "(" name ")" )
func (p *preprocessor) definedOperator(t token.Token) token.Token {
	var operand []token.Token
	ok := true
	if p.peek() == token.LParen {
		operand, ok = p.parenthesized(t, p.nextRaw)
	} else {
		operand = []token.Token{p.nextRaw()}
	}
	t.Kind, t.Text = token.Number, "0"
	switch {
	case !ok:
	case len(operand) != 1 || operand[0].Kind != token.Identifier:
		p.diags.Errorf(t.Pos, "operator 'defined' requires an identifier")
	case p.lookup(operand[0].Text) != nil:
		t.Text = "1"
	}
	return t
}
