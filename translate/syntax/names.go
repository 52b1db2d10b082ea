package syntax

import (
	"math/bits"

	"clinker/translate/token"
)

// Name is an identifier or a keyword. A parser makes one for each spelling.
type Name struct {
	Text string
	// ID numbers a parser's names densely, so that tables can be slices.
	ID      int32
	keyword Keyword
	class   Class
}

// Class is what the grammar needs to know of an identifier.
type Class uint8

// The classes.
const (
	Ordinary Class = iota
	TypeName
	// VectorName is a type name that can start a vector literal.
	VectorName
)

// Keyword is a reserved word, under any of its spellings.
type Keyword uint8

// The keywords that a Words can hold.
const (
	notKeyword Keyword = iota

	Const
	Volatile
	Restrict
	Private
	Global
	Constant
	Local
	Generic
	ReadOnly
	WriteOnly
	ReadWrite

	Typedef
	Extern
	Static
	Auto
	Register
	Inline
	Kernel
	noreturn

	Void
	Bool
	Char
	Short
	Int
	Long
	Signed
	Unsigned
	Half
	Float
	Double
	AutoType

	Struct
	Union
	Enum
)

// The keywords that start an operation on a type.
const (
	Sizeof Keyword = iota + lastSpecifier + 1
	Alignof
	VecStep
	AsType
	ConvertVector
)

const (
	kwTypeof Keyword = iota + Enum + 1
	kwAttribute
	kwAlignas
	kwUnsupportedType
	lastSpecifier = kwUnsupportedType
)

const (
	kwIf Keyword = iota + ConvertVector + 1
	kwElse
	kwSwitch
	kwCase
	kwDefault
	kwWhile
	kwDo
	kwFor
	kwGoto
	kwBreak
	kwContinue
	kwReturn
	kwTrue
	kwFalse
	kwGeneric
	kwOffsetof
	kwCompatible
	kwStaticAssert
	kwExtension
	kwLabel
	kwAsm
)

// spellings gives each keyword's usual spelling first.
var spellings = [...][]string{
	Const: {"const", "__const", "__const__"}, Volatile: {"volatile", "__volatile", "__volatile__"},
	Restrict: {"restrict", "__restrict", "__restrict__"},
	Private:  {"__private", "private"}, Global: {"__global", "global"}, Constant: {"__constant", "constant"},
	Local: {"__local", "local"}, Generic: {"__generic", "generic"},
	ReadOnly: {"__read_only", "read_only"}, WriteOnly: {"__write_only", "write_only"},
	ReadWrite: {"__read_write", "read_write"},

	Typedef: {"typedef"}, Extern: {"extern"}, Static: {"static"}, Auto: {"auto"}, Register: {"register"},
	Inline: {"inline", "__inline", "__inline__"}, Kernel: {"__kernel", "kernel"}, noreturn: {"_Noreturn"},

	Void: {"void"}, Bool: {"bool", "_Bool"}, Char: {"char"}, Short: {"short"}, Int: {"int"}, Long: {"long"},
	Signed: {"signed", "__signed", "__signed__"}, Unsigned: {"unsigned"},
	Half: {"half", "_Float16", "__fp16"}, Float: {"float"}, Double: {"double"}, AutoType: {"__auto_type"},
	Struct: {"struct"}, Union: {"union"}, Enum: {"enum"},
	kwTypeof: {"typeof", "__typeof", "__typeof__"}, kwAttribute: {"__attribute__", "__attribute"},
	kwAlignas:         {"_Alignas"},
	kwUnsupportedType: {"_Complex", "_Imaginary", "_Atomic", "_Thread_local", "__int128", "pipe"},

	Sizeof: {"sizeof"}, Alignof: {"_Alignof", "__alignof", "__alignof__"}, VecStep: {"vec_step"},
	AsType: {"__builtin_astype"}, ConvertVector: {"__builtin_convertvector"},

	kwIf: {"if"}, kwElse: {"else"}, kwSwitch: {"switch"}, kwCase: {"case"}, kwDefault: {"default"},
	kwWhile: {"while"}, kwDo: {"do"}, kwFor: {"for"}, kwGoto: {"goto"}, kwBreak: {"break"},
	kwContinue: {"continue"}, kwReturn: {"return"}, kwTrue: {"true"}, kwFalse: {"false"},
	kwGeneric: {"_Generic"}, kwOffsetof: {"__builtin_offsetof"}, kwCompatible: {"__builtin_types_compatible_p"},
	kwStaticAssert: {"_Static_assert"}, kwExtension: {"__extension__"}, kwLabel: {"__label__"},
	kwAsm: {"__asm__", "__asm"},
}

var keywords = func() map[string]Keyword {
	all := map[string]Keyword{}
	for keyword, texts := range spellings {
		for _, text := range texts {
			all[text] = Keyword(keyword)
		}
	}
	return all
}()

func (k Keyword) String() string { return spellings[k][0] }

// Words is a set of the keywords that make up specifiers and qualifiers.
type Words uint32

// Sets of related keywords.
const (
	SpaceWords   Words = 1<<(Generic+1) - 1<<Private
	AccessWords  Words = 1<<(ReadWrite+1) - 1<<ReadOnly
	StorageWords Words = 1<<(Register+1) - 1<<Typedef
	TypeWords    Words = 1<<(AutoType+1) - 1<<Void
)

// Has reports whether k is in the set.
func (w Words) Has(k Keyword) bool { return w&(1<<k) != 0 }

// Count returns the size of the set.
func (w Words) Count() int { return bits.OnesCount32(uint32(w)) }

// First returns the lowest keyword of a set that is not empty.
func (w Words) First() Keyword { return Keyword(bits.TrailingZeros32(uint32(w))) }

// shadowed remembers a name's class outside the scope that redeclared it.
type shadowed struct {
	name  *Name
	class Class
}

// intern returns the Name of the identifier at an index.
func (p *Parser) intern(index int) *Name {
	text := p.tokens[index].Text
	if name := p.names[text]; name != nil {
		return name
	}
	name := &Name{Text: text, ID: int32(len(p.names)), keyword: keywords[text]}
	// Plain typeof is not reserved, so its first use decides what it is.
	if text == "pipe" && !p.config.Version2 || text == "typeof" && p.tokens[index+1].Kind != token.LParen {
		name.keyword = notKeyword
	}
	if name.keyword == notKeyword {
		name.class = p.config.Predeclared(text)
	}
	p.names[text] = name
	return name
}

func (p *Parser) declare(name *Name, class Class) {
	if name != nil && name.class != class {
		p.shadows = append(p.shadows, shadowed{name, name.class})
		name.class = class
	}
}

func (p *Parser) openScope() (mark int) { return len(p.shadows) }

func (p *Parser) closeScope(mark int) {
	for i := len(p.shadows) - 1; i >= mark; i-- {
		p.shadows[i].name.class = p.shadows[i].class
	}
	p.shadows = p.shadows[:mark]
}
