// Package token defines the tokens that the preprocessor gives to the parser, and reads their literals.
package token

import "clinker/translate/source"

// Token is one preprocessed token. A token from a macro's body has the position of the macro's use.
type Token struct {
	Kind  Kind
	Flags Flags
	Pos   source.Pos
	// Text is the spelling, with the quotes of a literal.
	Text string
}

// Flags tell how a token was written. Only the preprocessor needs them.
type Flags uint8

// The flags.
const (
	SpaceBefore Flags = 1 << iota
	StartsLine
	// NoExpand marks a macro's name that was met within that macro's own expansion.
	NoExpand
)

// Kind classifies a token.
type Kind uint8

// The kinds of token.
const (
	// EOF ends every list of preprocessed tokens.
	EOF Kind = iota
	// Identifier includes the keywords.
	Identifier
	// Number is read by ParseNumber, Char by ParseChar and String by ParseString.
	// Adjacent strings are not yet joined.
	Number
	Char
	String
	// Pragma opens a pragma that matters to the parser; its Text is one of the Pragma constants.
	// The tokens after the pragma's name follow, then PragmaEnd. Other pragmas never reach the parser.
	Pragma
	PragmaEnd
	// Stray is a character that begins no token, or an unterminated literal. It never reaches the parser.
	Stray

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Dot
	Arrow
	Ellipsis
	Comma
	Semicolon
	Colon
	Question
	Increment
	Decrement
	Plus
	Minus
	Star
	Slash
	Percent
	Amp
	Pipe
	Caret
	Tilde
	Not
	ShiftLeft
	ShiftRight
	Less
	Greater
	LessEqual
	GreaterEqual
	Equal
	NotEqual
	AndAnd
	OrOr
	Assign
	PlusAssign
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	AmpAssign
	PipeAssign
	CaretAssign
	ShiftLeftAssign
	ShiftRightAssign
	Hash
	HashHash

	// KindCount sizes tables that are indexed by Kind.
	KindCount
)

// The texts of Pragma tokens.
const (
	PragmaPack      = "pack"               // "(" ... ")", macros expanded
	PragmaUnroll    = "unroll"             // nothing, or a constant expression, macros expanded
	PragmaNoUnroll  = "nounroll"           // nothing
	PragmaContract  = "OPENCL FP_CONTRACT" // one identifier: ON, OFF or DEFAULT
	PragmaExtension = "OPENCL EXTENSION"   // a name, ":", and "enable" or "disable"
)

var spellings = [KindCount]string{
	EOF: "end of file", Identifier: "identifier", Number: "number", Char: "character", String: "string",
	Pragma: "#pragma", PragmaEnd: "end of #pragma", Stray: "stray character",
	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}",
	Dot: ".", Arrow: "->", Ellipsis: "...", Comma: ",", Semicolon: ";", Colon: ":", Question: "?",
	Increment: "++", Decrement: "--", Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%",
	Amp: "&", Pipe: "|", Caret: "^", Tilde: "~", Not: "!", ShiftLeft: "<<", ShiftRight: ">>",
	Less: "<", Greater: ">", LessEqual: "<=", GreaterEqual: ">=", Equal: "==", NotEqual: "!=",
	AndAnd: "&&", OrOr: "||", Assign: "=", PlusAssign: "+=", MinusAssign: "-=", StarAssign: "*=",
	SlashAssign: "/=", PercentAssign: "%=", AmpAssign: "&=", PipeAssign: "|=", CaretAssign: "^=",
	ShiftLeftAssign: "<<=", ShiftRightAssign: ">>=", Hash: "#", HashHash: "##",
}

// String returns a punctuator's spelling, or a description of any other kind.
func (k Kind) String() string { return spellings[k] }

var precedences = [KindCount]uint8{
	OrOr: 1, AndAnd: 2, Pipe: 3, Caret: 4, Amp: 5, Equal: 6, NotEqual: 6,
	Less: 7, Greater: 7, LessEqual: 7, GreaterEqual: 7, ShiftLeft: 8, ShiftRight: 8,
	Plus: 9, Minus: 9, Star: 10, Slash: 10, Percent: 10,
}

// Precedence is how tightly a binary operator binds, from 1 for || to 10 for *. It is 0 for other kinds.
func (k Kind) Precedence() int { return int(precedences[k]) }
