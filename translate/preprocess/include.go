package preprocess

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clinker/translate/source"
	"clinker/translate/token"
)

// header is a file that was found.
type header struct {
	path string
	// text is there from the start only for the main file and embedded headers.
	text     string
	embedded bool
	size     int64
	// nextDir is where #include_next goes on in the search path.
	nextDir int
}

// identity is the same for all the names of a file.
func (h header) identity() string {
	if h.embedded {
		return "embedded:" + h.path
	}
	// A path that cannot be resolved is that of source text in no file, which nothing can include.
	resolved, _ := filepath.EvalSymlinks(h.path)
	absolute, _ := filepath.Abs(resolved)
	return absolute
}

type openFile struct {
	lexer
	header       header
	conditionals []conditional
	parent       *openFile
	depth        int
}

func (p *preprocessor) enter(h header, includedAt source.Pos) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), h.text)
	if err != nil {
		p.fatalf(includedAt, "cannot decode '%s': %v", h.path, err)
	}
	if !p.hasRoom(int64(len(text)), includedAt) {
		text = ""
	}
	f := &openFile{lexer: newLexer(p.diags.Files.Add(h.path, text, includedAt), p.diags), header: h, parent: p.file}
	if p.file != nil {
		f.depth = p.file.depth + 1
	}
	p.file = f
}

func (p *preprocessor) hasRoom(size int64, pos source.Pos) bool {
	if int64(p.diags.Files.Size())+size > maxSourceBytes {
		p.fatalf(pos, "the program is too large: with its headers it has over %d MiB", maxSourceBytes>>20)
	}
	return !p.ended
}

// leave closes the current file, and reports whether another goes on.
func (p *preprocessor) leave() bool {
	for _, c := range p.file.conditionals {
		p.diags.Errorf(c.pos, "unterminated conditional directive")
	}
	p.file.conditionals = nil
	if p.file.parent == nil {
		return false
	}
	p.file = p.file.parent
	return true
}

func (p *preprocessor) include(directive token.Token, operands []token.Token) {
	const fileCost = 256 // bounds the number of inclusions, however small the files are
	name, quoted := p.headerName(directive.Pos, operands)
	if name == "" {
		return
	}
	pos := operands[0].Pos
	p.charge(fileCost, pos)
	h, found := p.find(name, quoted, directive.Text == "include_next")
	switch {
	case !found:
		p.fatalf(pos, "'%s' file not found", name)
	case p.once != nil && p.once[h.identity()]:
	case p.file.depth >= maxIncludeDepth:
		p.fatalf(pos, "#include nested too deeply")
	case h.embedded:
		p.enter(h, pos)
	case p.hasRoom(h.size, pos):
		text, err := os.ReadFile(h.path)
		if err != nil {
			p.fatalf(pos, "cannot read '%s': %v", name, err)
		}
		h.text = string(text)
		p.enter(h, pos)
	}
}

// headerName reads "name" or <name>, which macros may supply. After an error the name is empty.
func (p *preprocessor) headerName(pos source.Pos, operands []token.Token) (name string, quoted bool) {
	if at(operands, 0).Kind == token.Identifier {
		operands = p.expandAll(operands)
	}
	end := slices.IndexFunc(operands, func(t token.Token) bool { return t.Kind == token.Greater })
	switch first := at(operands, 0); {
	case first.Kind == token.String && first.Text[0] == '"':
		name, quoted = first.Text[1:len(first.Text)-1], true
	case first.Kind == token.Less && end > 0:
		name = spell(operands[1:end], verbatim)
	}
	if name == "" {
		p.diags.Errorf(pos, `expected "FILENAME" or <FILENAME>`)
	}
	// Source that was written on Windows separates folders with backslashes.
	return strings.ReplaceAll(name, `\`, "/"), quoted
}

// find looks beside the including header, among the embedded headers, beside the main file,
// in the -I directories, and in the working directory.
func (p *preprocessor) find(name string, quoted, next bool) (header, bool) {
	current := p.file.header
	beside := filepath.Join(filepath.Dir(current.path), name)
	looksBeside := quoted && !next && !filepath.IsAbs(name)
	var candidates []header
	if looksBeside && p.file.parent != nil {
		candidates = append(candidates, header{path: beside, embedded: current.embedded})
	}
	if !next || p.file.parent == nil {
		candidates = append(candidates, header{path: filepath.Clean(name), embedded: true})
	}
	if looksBeside && p.file.parent == nil && p.Name != Unnamed {
		candidates = append(candidates, header{path: beside})
	}
	for i, dir := range p.Options.IncludeDirs {
		if !filepath.IsAbs(name) && (!next || i >= current.nextDir) {
			candidates = append(candidates, header{path: filepath.Join(dir, name), nextDir: i + 1})
		}
	}
	candidates = append(candidates, header{path: name, nextDir: len(p.Options.IncludeDirs)})
	for _, h := range candidates {
		if p.exists(&h) {
			return h, true
		}
	}
	return header{}, false
}

// exists accepts only regular files, since a pipe or a device might never end.
func (p *preprocessor) exists(h *header) (found bool) {
	if h.embedded {
		h.text, found = p.Headers[h.path]
		return found
	}
	info, err := os.Stat(h.path)
	if err != nil {
		return false
	}
	h.size = info.Size()
	return info.Mode().IsRegular()
}

// cleanNames keys headers as find looks them up.
func cleanNames(headers map[string]string) map[string]string {
	clean := make(map[string]string, len(headers))
	for name, text := range headers {
		key := filepath.Clean(strings.ReplaceAll(name, `\`, "/"))
		if _, taken := headers[key]; !taken || key == name {
			clean[key] = text
		}
	}
	return clean
}
