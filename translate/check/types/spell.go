package types

import (
	"strconv"
	"strings"
)

var kindNames = [...]string{
	Invalid: "<error>", Void: "void", Bool: "bool", Char: "char", UChar: "uchar", Short: "short", UShort: "ushort",
	Int: "int", UInt: "uint", Long: "long", ULong: "ulong", Half: "half", Float: "float", Double: "double",
	Event: "event_t", Sampler: "sampler_t", Image1D: "image1d_t", Image1DBuffer: "image1d_buffer_t",
	Image1DArray: "image1d_array_t", Image2D: "image2d_t", Image2DArray: "image2d_array_t", Image3D: "image3d_t",
}

func (k Kind) String() string { return kindNames[k] }

func (s Space) String() string {
	return [...]string{"", "__private", "__global", "__constant", "__local", "__generic"}[s]
}

func (a Access) String() string {
	return [...]string{"", "__read_only", "__write_only", "__read_write"}[a]
}

func (k RecordKind) String() string { return [...]string{"struct", "union", "enum"}[k] }

// String spells t as a cast would.
func (t *Type) String() string { return t.Plain().String() }

// String spells q as a cast would.
func (q Qualified) String() string { return q.declare("") }

// BaseName spells a type that has a name or a tag, without any qualifier.
func (t *Type) BaseName() string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Record != nil && t.Record.Tag == "":
		return t.Record.Kind.String() + " (unnamed)"
	case t.Record != nil:
		return t.Record.Kind.String() + " " + t.Record.Tag
	case t.Kind == Vector:
		return t.Elem.Kind.String() + strconv.Itoa(t.Lanes())
	case t.Kind == Pointer:
		return t.Elem.BaseName() + "*"
	case t.Kind == Array:
		return t.Elem.BaseName() + "[" + strconv.FormatInt(t.Len, 10) + "]"
	}
	return t.Kind.String()
}

// declare spells a declaration of inner, which is the part of the declarator built so far.
func (q Qualified) declare(inner string) string {
	if q.Name == "" {
		switch q.Kind {
		case Pointer:
			inner = "*" + join(q.qualifierWords(), inner)
			if q.Elem.Name == "" && (q.Elem.Kind == Array || q.Elem.Kind == Function) {
				inner = "(" + inner + ")"
			}
			return q.Elem.declare(inner)
		case Array:
			length := ""
			if q.Len != Unsized {
				length = strconv.FormatInt(q.Len, 10)
			}
			return q.Part(q.Elem).declare(inner + "[" + length + "]")
		case Function:
			params := make([]string, len(q.Params))
			for i, param := range q.Params {
				params[i] = param.Type.String()
			}
			return q.Elem.declare(inner + "(" + strings.Join(params, ", ") + ")")
		}
	}
	base := join(join(q.qualifierWords(), q.Access.String()), q.BaseName())
	if strings.HasPrefix(inner, "[") {
		return base + inner
	}
	return join(base, inner)
}

func (q Qualified) qualifierWords() string {
	words := ""
	for i, word := range [...]string{"const", "volatile", "restrict"} {
		if q.Qualifiers&(1<<i) != 0 {
			words = join(words, word)
		}
	}
	return join(words, q.Space.String())
}

func join(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " " + b
}

// Unnamed returns q without the typedef's name that would spell it.
func (q Qualified) Unnamed() Qualified {
	q.Type = q.Named("", 0)
	return q
}

// Canonical spells t with no typedef's name, so that equal types give equal text in every unit.
func (t *Type) Canonical() string {
	switch {
	case t.Kind == Pointer:
		return join(t.Elem.qualifierWords(), t.Elem.Canonical()) + "*"
	case t.Kind == Array:
		return t.Elem.Canonical() + "[" + strconv.FormatInt(t.Len, 10) + "]"
	case t.Atomic:
		return "atomic_" + t.Kind.String()
	case t.Kind == Struct && t.Record.Tag == "":
		return t.Name
	case t.Kind != Struct && t.Record != nil:
		return t.Kind.String()
	}
	return t.Plain().Unnamed().String()
}
