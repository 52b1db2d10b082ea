package types

// RecordKind says which keyword declared a Record.
type RecordKind uint8

// The kinds of record.
const (
	StructRecord RecordKind = iota
	UnionRecord
	EnumRecord
)

// Record is what a struct, union or enum tag stands for.
type Record struct {
	Kind     RecordKind
	Complete bool
	// These say whether a member at any depth is const, a pointer, or of a size that the host cannot know.
	HasConst, HasPointer, HasUnportable bool
	// Depth counts the levels of members within members.
	Depth int32
	// Tag is empty for an anonymous record.
	Tag    string
	Fields []Field

	// byName gives the index of the field that has a name, or holds an anonymous member with it.
	byName      map[string]int
	size, align int64
}

// Field is a member of a struct or union. An anonymous struct or union has no Name.
type Field struct {
	Name   string
	Type   Qualified
	Offset int64
}

// Placement holds the attributes and pragmas that move a field.
type Placement struct {
	Packed bool
	// Aligned is a lower bound on the alignment, and Limit an upper one. Each may be 0.
	Aligned, Limit int64
}

// Add lays out one more field. If a name that it brings is taken, it returns that name.
func (r *Record) Add(name string, t Qualified, p Placement) (duplicate string) {
	align := t.Align()
	if p.Packed {
		align = 1
	}
	align = max(align, p.Aligned)
	if p.Limit != 0 {
		align = min(align, p.Limit)
	}
	field := Field{Name: name, Type: t}
	if r.Kind == StructRecord {
		field.Offset = roundUp(r.size, align)
	}
	r.size, r.align = min(max(r.size, field.Offset+t.Size()), 2*MaxSize), max(r.align, align)

	inner := t.Innermost()
	var nested Record
	if inner.Kind == Struct {
		nested = *inner.Record
	}
	r.HasConst = r.HasConst || nested.HasConst || t.Qualifiers&Const != 0
	r.HasPointer = r.HasPointer || nested.HasPointer || inner.Kind == Pointer
	r.HasUnportable = r.HasUnportable || nested.HasUnportable || inner.Unportable || inner.Kind == Bool
	r.Depth = max(r.Depth, nested.Depth+t.Depth+1)

	if r.byName == nil {
		r.byName = map[string]int{}
	}
	claim := func(name string) {
		if _, taken := r.byName[name]; taken {
			duplicate = max(duplicate, name)
			return
		}
		r.byName[name] = len(r.Fields)
	}
	if name != "" {
		claim(name)
	} else {
		for inherited := range t.Record.byName {
			claim(inherited)
		}
	}
	r.Fields = append(r.Fields, field)
	return duplicate
}

// Finish completes the record, with an alignment of at least aligned.
func (r *Record) Finish(aligned int64) {
	r.align = max(r.align, aligned, 1)
	r.size = roundUp(r.size, r.align)
	r.Complete = true
}

// Find returns the index of the field called name, or of the anonymous field that holds it.
func (r *Record) Find(name string) (index int, found bool) {
	index, found = r.byName[name]
	return index, found
}

// Size returns the number of bytes that an object of type t takes.
// As in GNU C it is 1 for void, so that arithmetic on void pointers counts bytes.
func (t *Type) Size() int64 {
	switch t.Kind {
	case Invalid, Void, Function, Bool, Char, UChar:
		return 1
	case Short, UShort, Half:
		return 2
	case Long, ULong, Double, Pointer:
		return 8
	case Vector:
		return (t.Len + t.Len&1) * t.Elem.Size()
	case Array:
		return max(t.Len, 0) * t.Elem.Size()
	case Struct:
		return t.Record.size
	}
	return 4
}

// Align returns the alignment of type t in bytes.
func (t *Type) Align() int64 {
	switch {
	case t.alignment != 0:
		return t.alignment
	case t.Kind == Array:
		return t.Elem.Align()
	case t.Kind == Struct:
		return max(t.Record.align, 1)
	}
	return t.Size()
}

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }
