package translate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clinker/translate/builtins"
	"clinker/translate/ir"
	"clinker/translate/opt"
	"clinker/translate/source"
)

const (
	// maxCallDepth keeps every walk of the call graph within the stack.
	maxCallDepth = 4096
	// tallDepth is the length from which a chain of calls is inlined in one go.
	tallDepth = 16
	// maxInlinedSize bounds a kernel's operations once each call is replaced by its callee's.
	maxInlinedSize = 1 << 25
)

// linker resolves symbols without generating any function's body.
type linker struct {
	diags   []source.Diagnostics // one for each unit, whose positions are its own
	funcs   map[string]defined[*ir.Func]
	globals map[string]defined[*ir.Global]
	needs   map[*ir.Func]*needs
	seen    map[*ir.Global]bool
}

// defined is a symbol's definition, and the diagnostics of its unit.
type defined[T any] struct {
	symbol T
	diags  *source.Diagnostics
}

// needs is what a function and its callees use.
type needs struct {
	locals       map[*ir.Global]bool
	privateBytes uint64
	depth, size  int
	bulk         bulk
	complete     bool
}

// link checks the units against each other, and gives an executable its kernels.
// Only what a kernel reaches must be defined.
func (p *Program) link(log *strings.Builder) (ok bool) {
	l := &linker{
		diags: make([]source.Diagnostics, len(p.units)),
		funcs: map[string]defined[*ir.Func]{}, globals: map[string]defined[*ir.Global]{},
		needs: map[*ir.Func]*needs{}, seen: map[*ir.Global]bool{},
	}
	for i, u := range p.units {
		l.diags[i].Files = u.files
		l.export(u.module, &l.diags[i])
	}
	if p.kind == Executable {
		p.byName = map[string]*Kernel{}
		for i, u := range p.units {
			for _, entry := range u.module.Kernels {
				k := l.kernel(p, entry, &l.diags[i])
				if p.byName[k.Name] != nil && !l.diags[i].Failed() {
					l.diags[i].Errorf(entry.Func.Pos, "multiple definitions of kernel '%s'", k.Name)
				}
				k.UniformGroups = u.options.UniformGroups
				p.kernels, p.byName[k.Name] = append(p.kernels, k), k
			}
		}
		p.inliner = l.inliner(libraryFor(*p.target))
		if p.target.CheckBounds {
			p.inliner.Prepare = p.markForChecks()
		}
	}
	ok = true
	for i := range l.diags {
		log.WriteString(l.diags[i].String())
		ok = ok && !l.diags[i].Failed()
	}
	return ok
}

func (l *linker) export(m *ir.Module, diags *source.Diagnostics) {
	for _, f := range m.Funcs {
		switch old := l.funcs[f.Name].symbol; {
		case f.IsDeclaration() || f.Linkage == ir.Internal:
		case old == nil || old.Linkage == ir.Inline:
			l.funcs[f.Name] = defined[*ir.Func]{f, diags}
		case f.Linkage != ir.Inline:
			diags.Errorf(f.Pos, "multiple definitions of function '%s'", f.Name)
		}
	}
	for _, g := range m.Globals {
		switch {
		case g.Declared || g.Linkage == ir.Internal:
		case l.globals[g.Name].symbol == nil:
			l.globals[g.Name] = defined[*ir.Global]{g, diags}
		case g.Linkage != ir.Inline && l.globals[g.Name].symbol.Linkage != ir.Inline:
			diags.Errorf(g.Pos, "multiple definitions of variable '%s'", g.Name)
		}
	}
}

func (l *linker) kernel(p *Program, entry *ir.Kernel, diags *source.Diagnostics) *Kernel {
	n := l.visit(entry.Func, diags, 0)
	k := &Kernel{Kernel: entry, PrivateBytes: n.privateBytes, program: p}
	k.needsTrial = k.nearsLimit(n.bulk)
	for g := range n.locals {
		const word = 4
		k.LocalBytes += (g.Size + word - 1) / word * word
	}
	if limit := p.target.LocalMemoryBytes; k.LocalBytes > uint64(limit) {
		diags.Errorf(entry.Func.Pos, "kernel '%s' uses %d bytes of local memory, but the device has %d", k.Name, k.LocalBytes, limit)
	}
	if limit := p.target.PrivateMemoryBytes(); k.PrivateBytes > limit {
		diags.Errorf(entry.Func.Pos, "kernel '%s' uses %d bytes of private memory, but the device has %d", k.Name, k.PrivateBytes, limit)
	}
	if n.size > maxInlinedSize {
		diags.Errorf(entry.Func.Pos, "kernel '%s' has more than %d operations once its calls are inlined", k.Name, maxInlinedSize)
	}
	return k
}

func (l *linker) visit(f *ir.Func, diags *source.Diagnostics, depth int) *needs {
	if n := l.needs[f]; n != nil {
		if !n.complete {
			diags.Errorf(f.Pos, "'%s' calls itself: recursion is not supported in OpenCL", f.Name)
			return &needs{}
		}
		return n
	}
	n := &needs{size: f.Size, locals: map[*ir.Global]bool{}}
	l.needs[f] = n
	callees := f.Callees
	if f.IsDeclaration() {
		callees, diags = l.resolveFunc(f, diags)
	}
	for _, g := range f.Globals {
		if l.visitGlobal(g, diags); g.Space == ir.LocalPtr {
			n.locals[g] = true
		}
	}
	for _, callee := range callees {
		if depth < maxCallDepth {
			n.add(l.visit(callee, diags, depth+1))
		}
		if depth+n.depth >= maxCallDepth && !diags.Failed() {
			diags.Errorf(f.Pos, "calls are nested more than %d deep", maxCallDepth)
		}
	}
	n.privateBytes += f.PrivateBytes
	n.bulk.addOwn(f)
	n.complete = true
	return n
}

func (n *needs) add(callee *needs) {
	n.privateBytes = max(n.privateBytes, callee.privateBytes)
	n.depth = max(n.depth, callee.depth+1)
	n.size = min(n.size+callee.size, maxInlinedSize+1)
	n.bulk.addCall(callee.bulk)
	maps.Copy(n.locals, callee.locals)
}

// resolveFunc returns the definition that a declaration stands for, unless it is a built-in or is missing.
func (l *linker) resolveFunc(decl *ir.Func, diags *source.Diagnostics) ([]*ir.Func, *source.Diagnostics) {
	switch d := l.funcs[decl.Name]; {
	case builtins.Provides(decl):
	case d.symbol == nil:
		diags.Errorf(decl.Pos, "undefined reference to function '%s'", decl.Name)
	case !slices.Equal(d.symbol.ParamTypes, decl.ParamTypes) || !slices.Equal(d.symbol.ResultTypes, decl.ResultTypes):
		diags.Errorf(decl.Pos, "function '%s' is declared with other types than its definition has", decl.Name)
	default:
		return []*ir.Func{d.symbol}, d.diags
	}
	return nil, diags
}

func (l *linker) visitGlobal(root *ir.Global, diags *source.Diagnostics) {
	for work := []defined[*ir.Global]{{root, diags}}; len(work) > 0; work = work[1:] {
		g, diags := work[0].symbol, work[0].diags
		if l.seen[g] {
			continue
		}
		l.seen[g] = true
		for _, r := range g.Relocations {
			work = append(work, defined[*ir.Global]{r.Target, diags})
		}
		switch d := l.globals[g.Name]; {
		case !g.Declared:
		case d.symbol == nil || g.Linkage == ir.Internal:
			diags.Errorf(g.Pos, "undefined reference to variable '%s'", g.Name)
		case d.symbol.Space != g.Space || d.symbol.Size < g.Size:
			diags.Errorf(g.Pos, "variable '%s' is declared with another type than its definition has", g.Name)
		default:
			work = append(work, d)
		}
	}
}

func (l *linker) inliner(library *builtins.Library) *opt.Inliner {
	funcs, globals := l.funcs, l.globals
	tall := map[*ir.Func]bool{}
	for f, n := range l.needs {
		if n.depth >= tallDepth {
			tall[f] = true
		}
	}
	return &opt.Inliner{
		Tall: tall,
		Define: func(decl *ir.Func) (*ir.Func, error) {
			if builtins.Provides(decl) {
				return library.Define(decl)
			}
			return definition(funcs, decl.Name)
		},
		DefineGlobal: func(decl *ir.Global) (*ir.Global, error) { return definition(globals, decl.Name) },
	}
}

func definition[T any](symbols map[string]defined[T], name string) (T, error) {
	d, ok := symbols[name]
	if !ok {
		return d.symbol, fmt.Errorf("undefined reference to '%s'", name)
	}
	return d.symbol, nil
}
