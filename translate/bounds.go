package translate

import (
	"fmt"
	"strings"

	"clinker/translate/ir"
	"clinker/translate/lower"
	"clinker/translate/opt"
	"clinker/translate/source"
	"clinker/translate/token"
)

// StatusBytes is the size of Resources.Status.
const StatusBytes = lower.StatusBytes

// markForChecks returns an Inliner's Prepare. It lays the units' positions end to end, so that they still tell their
// unit after inlining, and drops the library's, so that a built-in's accesses count as its call's.
func (p *Program) markForChecks() func(*ir.Func) *ir.Func {
	starts := map[*ir.Func]source.Pos{}
	var start source.Pos
	for _, u := range p.units {
		for _, f := range u.module.Funcs {
			starts[f] = start
		}
		start += u.positions()
	}
	return func(f *ir.Func) *ir.Func {
		start, own := starts[f]
		return opt.Rewrite(opt.Analyze(f), func(r *opt.Rewriter) {
			r.Hook = func(old *ir.Value) bool {
				if r.Pos = 0; own && old.Pos != 0 {
					r.Pos = start + old.Pos
				}
				if old.Op != ir.OpVariable {
					return false
				}
				r.Keep(old)
				r.Get(old).Flags |= ir.Volatile
				return true
			}
		})
	}
}

// positions bounds the positions in the unit.
func (u *unit) positions() source.Pos { return source.Pos(max(u.files.Size(), len(u.tokens))) }

// place returns "file:line: " and the source of a position that markForChecks made, as far as they are known.
func (p *Program) place(pos source.Pos) (heading, text string) {
	for _, u := range p.units {
		if pos > u.positions() {
			pos -= u.positions()
			continue
		}
		if f := u.files.File(pos); f != nil {
			at := u.files.Position(pos)
			return fmt.Sprintf("%s:%d: ", at.File, at.Line), strings.TrimSpace(f.Line(pos))
		}
		return "", statementAt(u.tokens, int(pos)-1)
	}
	return "", ""
}

// statementAt spells the tokens around one, for a unit from a binary, which has no lines.
func statementAt(tokens []token.Token, at int) string {
	const reach = 40
	if at < 0 || at >= len(tokens) {
		return ""
	}
	goesOn := func(i int) bool {
		return i >= max(at-reach, 0) && i < min(at+reach, len(tokens)-1) && !strings.Contains(";{}", tokens[i].Text)
	}
	first := at
	for goesOn(first - 1) {
		first--
	}
	var words []string
	for i := first; i <= at || goesOn(i); i++ {
		words = append(words, tokens[i].Text)
	}
	return strings.Join(words, " ")
}

// Fault describes the access out of bounds that a launch left in its status, if it left one.
func (s *Shader) Fault(status []byte) (report string, found bool) {
	f, found := s.bounds.Fault(status)
	if !found {
		return "", false
	}
	verb := map[Access]string{Reads: "reads", Writes: "writes", Reads | Writes: "updates"}[f.Access]
	heading, text := s.kernel.program.place(f.Pos)
	report = fmt.Sprintf("%skernel %s, work-item (%d, %d, %d), %s %s at offset %d of %s", heading, s.kernel.Name,
		f.GlobalID[0], f.GlobalID[1], f.GlobalID[2], verb, Counted(f.Bytes, "byte"), f.Offset, s.kernel.describe(f.Object))
	if text != "" {
		report += "\n    " + strings.ToValidUTF8(text, "\uFFFD")
	}
	if f.WorkItems > 1 {
		report += fmt.Sprintf("\n  %s went out of bounds too", Counted(uint64(f.WorkItems-1), "other work-item"))
	}
	return report, true
}

func (k *Kernel) describe(o lower.Object) string {
	var name string
	switch {
	case o.Space == ir.Void:
		return "a null pointer"
	case o.Param >= 0:
		if name = fmt.Sprintf("argument %d", o.Param); k.Params[o.Param].Name != "" {
			name += " (" + k.Params[o.Param].Name + ")"
		}
		if o.Size == 0 {
			return name + ", which is null or in no allocation"
		}
	case o.Name == "":
		name = fmt.Sprintf("a %v variable", o.Space)
	default:
		name = fmt.Sprintf("the %v variable %s", o.Space, o.Name[strings.LastIndex(o.Name, ".")+1:])
	}
	return name + ", which has " + Counted(o.Size, "byte")
}

// Counted puts a number before a noun of a report, in the plural if need be.
func Counted(n uint64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
