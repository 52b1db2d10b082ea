package source

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Severity says how bad a diagnostic is.
type Severity uint8

// The severities.
const (
	Note Severity = iota
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

const (
	maxErrors   = 20
	maxWarnings = 100
	// excerptReach is how much of a long line is shown on each side of the caret.
	excerptReach = 120
)

// Diagnostic is one message about the source.
type Diagnostic struct {
	Severity Severity
	Pos      Pos
	Message  string
}

// Diagnostics collects a compilation's messages, and holds the files that they refer to.
// The zero value is ready for use.
type Diagnostics struct {
	Files Files
	// NoWarnings drops warnings, and WarningsAreErrors promotes them. The first wins.
	NoWarnings, WarningsAreErrors bool
	List                          []Diagnostic

	errors, warnings int
	droppedLast      bool
}

// Errorf reports an error. Only the first few are kept.
func (d *Diagnostics) Errorf(pos Pos, format string, args ...any) {
	d.errors++
	d.add(d.errors <= maxErrors, Error, pos, format, args)
}

// Warnf reports a warning.
func (d *Diagnostics) Warnf(pos Pos, format string, args ...any) {
	if d.WarningsAreErrors && !d.NoWarnings {
		d.Errorf(pos, format, args...)
		return
	}
	d.warnings++
	d.add(!d.NoWarnings && d.warnings <= maxWarnings, Warning, pos, format, args)
}

// Notef adds to the last error or warning.
func (d *Diagnostics) Notef(pos Pos, format string, args ...any) {
	d.add(!d.droppedLast, Note, pos, format, args)
}

func (d *Diagnostics) add(keep bool, severity Severity, pos Pos, format string, args []any) {
	d.droppedLast = !keep
	if keep {
		d.List = append(d.List, Diagnostic{severity, pos, fmt.Sprintf(format, args...)})
	}
}

// Errors counts the errors so far.
func (d *Diagnostics) Errors() int { return d.errors }

// Failed reports whether there was an error.
func (d *Diagnostics) Failed() bool { return d.errors > 0 }

// Full reports whether further errors would be dropped, so that a stage may as well stop.
func (d *Diagnostics) Full() bool { return d.errors > maxErrors }

// Headline renders a diagnostic's first line: "file:line:column: error: message".
func (d *Diagnostics) Headline(m Diagnostic) string {
	if d.Files.File(m.Pos) == nil {
		return fmt.Sprintf("%v: %s", m.Severity, m.Message)
	}
	return fmt.Sprintf("%v: %v: %s", d.Files.Position(m.Pos), m.Severity, m.Message)
}

// String renders the build log as Clang would. The log is valid UTF-8 without NUL, whatever the source is.
func (d *Diagnostics) String() string {
	var log strings.Builder
	var last *File
	for _, m := range d.List {
		f := d.Files.File(m.Pos)
		if f != nil && f != last && m.Severity != Note {
			d.writeIncludes(&log, f)
			last = f
		}
		log.WriteString(d.Headline(m) + "\n")
		if f != nil {
			log.WriteString(f.excerpt(m.Pos))
		}
	}
	if d.Full() {
		log.WriteString("fatal error: too many errors emitted, stopping now\n")
	}
	return strings.ReplaceAll(strings.ToValidUTF8(log.String(), "\uFFFD"), "\x00", "\uFFFD")
}

func (d *Diagnostics) writeIncludes(log *strings.Builder, f *File) {
	if parent := d.Files.File(f.IncludedAt); parent != nil {
		d.writeIncludes(log, parent)
		at := d.Files.Position(f.IncludedAt)
		fmt.Fprintf(log, "In file included from %s:%d:\n", at.File, at.Line)
	}
}

// excerpt returns the line that holds pos, and a caret under pos.
func (f *File) excerpt(pos Pos) string {
	_, start := f.lineOf(pos)
	before, after := f.Text[start:pos-f.base], f.Text[pos-f.base:]
	if len(before) > excerptReach {
		before = "..." + strings.ToValidUTF8(before[len(before)-excerptReach:], "")
	}
	if len(after) > excerptReach {
		after = strings.ToValidUTF8(after[:excerptReach], "") + "..."
	}
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	indent := make([]byte, 0, utf8.RuneCountInString(before))
	for _, r := range before {
		if r != '\t' {
			r = ' '
		}
		indent = append(indent, byte(r))
	}
	return before + after + "\n" + string(indent) + "^\n"
}
