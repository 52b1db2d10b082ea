package ir

import (
	"fmt"
	"strings"
)

// String prints the function, numbering values in the order in which they appear.
func (f *Func) String() string {
	p := printer{names: map[*Value]string{}}
	fmt.Fprintf(&p.out, "func %s(%s)", f.Name, p.define(f.Params))
	if f.Body != nil {
		p.names[f.Body] = "body"
		p.region(f.Body.Regions[0], 0)
	}
	p.out.WriteByte('\n')
	return p.out.String()
}

type printer struct {
	out            strings.Builder
	names          map[*Value]string
	values, labels int
}

func (p *printer) define(values []*Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		p.names[v] = fmt.Sprintf("%%%d", p.values)
		p.values++
		parts[i] = p.names[v] + ":" + v.Type.String()
	}
	return strings.Join(parts, ", ")
}

func (p *printer) operand(v *Value) string {
	switch {
	case v == nil:
		return "nil"
	case !v.IsConst():
		if name, ok := p.names[v]; ok {
			return name
		}
		return "?" + v.Op.String()
	case v.Type == Bool:
		return fmt.Sprint(v.Imm != 0)
	case v.Type.IsFloat():
		return fmt.Sprintf("%g:%s", FloatValue(v.Type, v.Imm), v.Type)
	}
	return fmt.Sprint(v.Int())
}

func (p *printer) region(r *Region, depth int) {
	p.out.WriteString(" {\n")
	for _, v := range r.Code {
		p.out.WriteString(strings.Repeat("  ", depth+1))
		p.instruction(v, depth+1)
		p.out.WriteByte('\n')
	}
	p.out.WriteString(strings.Repeat("  ", depth) + "}")
}

func (p *printer) instruction(v *Value, depth int) {
	if v.Type != Void {
		p.out.WriteString(p.define([]*Value{v}) + " = ")
	} else if len(v.Results) > 0 {
		p.out.WriteString(p.define(v.Results) + " = ")
	}
	p.out.WriteString(v.Op.String())
	for bit, name := range flagNames {
		if v.Has(1 << bit) {
			p.out.WriteString("." + name)
		}
	}
	if subject := p.subject(v); subject != "" {
		p.out.WriteString(" " + subject)
	}
	for i, arg := range v.Args {
		p.out.WriteString([...]string{" ", ", "}[min(i, 1)] + p.operand(arg))
	}
	if v.Align != 0 {
		fmt.Fprintf(&p.out, " align %d", v.Align)
	}
	if !v.Op.IsConstruct() {
		return
	}
	if len(v.Params) > 0 {
		p.out.WriteString(" as " + p.define(v.Params))
	}
	for i, region := range v.Regions {
		if i < len(v.Cases) {
			fmt.Fprintf(&p.out, " case %v", v.Cases[i])
		} else if i > 0 {
			p.out.WriteString(" else")
		}
		p.region(region, depth)
	}
}

func (p *printer) subject(v *Value) string {
	switch v.Op {
	case OpBlock, OpIf, OpSwitch, OpLoop:
		p.labels++
		p.names[v] = fmt.Sprintf("@%d", p.labels)
		return p.names[v]
	case OpExit, OpContinue:
		return p.operand(v.Owner)
	case OpCall:
		return v.Callee.Name
	case OpAddress, OpElement:
		return v.Global.Name
	case OpArgument:
		return fmt.Sprint(FieldOf(v.Imm))
	case OpAtomic, OpBarrier, OpSubgroupBarrier, OpFence:
		return fmt.Sprint(v.Sync())
	case OpCombine:
		return fmt.Sprint(v.Combination())
	case OpPointsInto:
		return Type(v.Imm).String()
	case OpBuiltin:
		return fmt.Sprintf("[%d]", Builtin(v.Imm))
	case OpWorkItem, OpImageQuery, OpVariable, OpCopy, OpClear, OpImageFetch, OpImageSample, OpImageWrite:
		return fmt.Sprintf("[%d]", v.Imm)
	}
	return ""
}
