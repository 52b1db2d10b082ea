package source

import (
	"fmt"
	"sort"
	"strings"
	"sync"
)

// Files is the set of files that one compilation read. The zero value is empty.
type Files struct {
	files []*File
	end   Pos
}

// File is one reading of a file: a header that is included twice is two Files.
type File struct {
	Name string
	Text string
	// IncludedAt is the directive that included the file.
	IncludedAt Pos

	base       Pos
	indexed    sync.Once
	lineStarts []int32 // built on first need, since most builds print no position
	renamings  []renaming
}

// renaming is the effect of a #line directive on the lines from physical on.
type renaming struct {
	physical, presumed int
	name               string
}

// Position is a Pos as people read it. Line and Column count from 1; the zero Position is nowhere.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Add gives positions to a file's text.
func (s *Files) Add(name, text string, includedAt Pos) *File {
	f := &File{Name: name, Text: text, IncludedAt: includedAt, base: s.end + 1}
	s.end = f.Pos(len(text))
	s.files = append(s.files, f)
	return f
}

// Size is the length of all files together.
func (s *Files) Size() int { return int(s.end) }

// File returns the file that holds pos, or nil.
func (s *Files) File(pos Pos) *File {
	if pos <= 0 || pos > s.end {
		return nil
	}
	return s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].base > pos })-1]
}

// Position resolves pos, obeying #line directives.
func (s *Files) Position(pos Pos) Position {
	f := s.File(pos)
	if f == nil {
		return Position{}
	}
	line, start := f.lineOf(pos)
	p := Position{File: f.Name, Line: line, Column: int(pos-f.base) - start + 1}
	if i := sort.Search(len(f.renamings), func(i int) bool { return f.renamings[i].physical > line }); i > 0 {
		r := f.renamings[i-1]
		p.File, p.Line = r.name, r.presumed+line-r.physical
	}
	return p
}

// Pos returns the position of a byte of the file.
func (f *File) Pos(offset int) Pos { return f.base + Pos(offset) }

// Line returns the text of the line that holds pos.
func (f *File) Line(pos Pos) string {
	_, start := f.lineOf(pos)
	line := f.Text[start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		return line[:end]
	}
	return line
}

// Rename gives a new name and number to the line after the one that holds pos.
// Calls must come in the order of the text.
func (f *File) Rename(pos Pos, name string, line int) {
	physical, _ := f.lineOf(pos)
	f.renamings = append(f.renamings, renaming{physical + 1, line, name})
}

// lineOf returns the physical line that holds pos, and the offset at which it starts.
func (f *File) lineOf(pos Pos) (line, start int) {
	f.indexed.Do(func() {
		f.lineStarts = []int32{0}
		for i := range len(f.Text) {
			if c := f.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				f.lineStarts = append(f.lineStarts, int32(i+1))
			}
		}
	})
	line = sort.Search(len(f.lineStarts), func(i int) bool { return f.lineStarts[i] > int32(pos-f.base) })
	return line, int(f.lineStarts[line-1])
}
