package object

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/translate"
)

// profile says what an object is, and which others it keeps alive. It has no kind if it cannot leak.
type profile struct {
	kind, detail string
	references   uint32
	keeps        []handle.Object
}

func profileOf(o handle.Object) profile {
	switch o := o.(type) {
	case *Context:
		return profile{"context", "", o.References(), nil}
	case *Queue:
		return profile{"queue", "", o.Header.References(), []handle.Object{o.Context}}
	case *Sampler:
		return profile{"sampler", "", o.References(), []handle.Object{o.Context}}
	case *Program:
		names, _ := o.KernelNames()
		if len(names) > 0 {
			return profile{"program", " with kernel " + names[0], o.References(), []handle.Object{o.Context}}
		}
		return profile{"program", "", o.References(), []handle.Object{o.Context}}
	case *Kernel:
		return profile{"kernel", " " + o.Name, o.References(), []handle.Object{o.Program}}
	case *Event:
		if o.Queue == nil {
			return profile{"user event", "", o.References(), []handle.Object{o.Context}}
		}
		return profile{"event", " of " + cl.CommandName(o.Command), o.References(), []handle.Object{o.Queue}}
	case *Memory:
		return o.profile()
	case *CommandBuffer:
		return o.profile()
	}
	return profile{}
}

func (m *Memory) profile() profile {
	p := profile{"buffer", fmt.Sprintf(" of %d bytes", m.Size), m.References(), []handle.Object{m.Context}}
	switch {
	case m.svm:
		p.kind = "SVM allocation"
	case m.Image != nil:
		p.kind = "image"
	case m.Parent != nil:
		p.kind = "sub-buffer"
	}
	if m.backing != nil {
		p.keeps = []handle.Object{m.backing}
	}
	return p
}

func (b *CommandBuffer) profile() profile {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := profile{"command buffer", "", b.References(), []handle.Object{b.Queue}}
	for _, m := range b.held {
		p.keeps = append(p.keeps, m)
	}
	for _, t := range b.tapes {
		for _, j := range t.jobs {
			for _, u := range j.common().uses {
				p.keeps = append(p.keeps, u.memory)
			}
		}
	}
	p.keeps = distinct(p.keeps)
	return p
}

// Leaks lists the objects that the application has not released, and those that they keep alive.
// Objects that are alike share a line.
func Leaks() string {
	holders := map[handle.Object]map[string]int{}
	var hold func(o handle.Object, holder string, times int)
	hold = func(o handle.Object, holder string, times int) {
		if holders[o] == nil {
			holders[o] = map[string]int{}
			p := profileOf(o)
			for _, kept := range p.keeps {
				hold(kept, p.kind, 1)
			}
		}
		holders[o][holder] += times
	}
	leaked := 0
	for o := range handle.Live() {
		if p := profileOf(o); p.references > 0 {
			leaked++
			hold(o, "reference", int(p.references))
		}
	}
	if leaked == 0 {
		return ""
	}
	lines := map[string]int{}
	for o, by := range holders {
		var reasons []string
		for _, holder := range slices.Sorted(maps.Keys(by)) {
			reasons = append(reasons, translate.Counted(uint64(by[holder]), holder))
		}
		p, state := profileOf(o), "released, but held by "
		if by["reference"] > 0 {
			state = "held by "
		}
		lines[p.kind+p.detail+": "+state+strings.Join(reasons, ", ")]++
	}
	report := "the program did not release " + translate.Counted(uint64(leaked), "object")
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		report += fmt.Sprintf("\n%6d x %s", lines[line], line)
	}
	return report
}
