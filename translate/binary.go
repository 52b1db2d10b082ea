package translate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"clinker/translate/il"
	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/source"
	"clinker/translate/target"
	"clinker/translate/token"
)

// The format is described in docs/binaries.md. Applications store binaries, so what these numbers mean must never change.
const (
	binaryMagic  = "Clinker\x00"
	binaryFormat = 1

	// A reader passes over a section of firstOptional or above that it does not know.
	sectionTokens = 1
	sectionIL     = 2
	firstOptional = 64

	pragmaPrefix = "#pragma "
	pragmaEnd    = "\n"
)

// Binary returns the program in a form that Load reads, also in later releases.
func (p *Program) Binary() []byte {
	data := binary.AppendUvarint([]byte(binaryMagic), binaryFormat)
	data = binary.AppendUvarint(data, uint64(p.kind))
	data = appendBlock(data, strings.Join(abilities(p.target), " "))
	for _, u := range p.units {
		if u.il.Module != nil {
			data = appendBlock(binary.AppendUvarint(data, sectionIL), u.encodeIL())
		} else {
			data = appendBlock(binary.AppendUvarint(data, sectionTokens), u.encode())
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// abilities lists what source for the target could have tested for.
func abilities(t *target.Target) []string { return slices.Concat(t.Extensions(), t.Features()) }

func appendBlock[T string | []byte](data []byte, block T) []byte {
	return append(binary.AppendUvarint(data, uint64(len(block))), block...)
}

// encode writes each token as the number of its spelling. A new number is followed by the spelling.
func (u *unit) encode() []byte {
	data := appendBlock(make([]byte, 0, 2*len(u.tokens)), u.options.Language())
	numbers := map[string]int{}
	for _, t := range u.tokens[:len(u.tokens)-1] {
		spelling := t.Text
		switch t.Kind {
		case token.Pragma:
			spelling = pragmaPrefix + t.Text
		case token.PragmaEnd:
			spelling = pragmaEnd
		}
		if number, known := numbers[spelling]; known {
			data = binary.AppendUvarint(data, uint64(number))
			continue
		}
		data = appendBlock(binary.AppendUvarint(data, uint64(len(numbers))), spelling)
		numbers[spelling] = len(numbers)
	}
	return data
}

func (u *unit) encodeIL() []byte {
	data := appendBlock(appendBlock(nil, u.options.Language()), u.il.Bytes)
	for _, id := range slices.Sorted(maps.Keys(u.il.Constants)) {
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(id)), u.il.Constants[id])
	}
	return data
}

var errMalformed = errors.New("it is malformed")

// Load reads what Binary wrote, for a device with the same features.
func Load(t *target.Target, data []byte) (*Program, error) {
	p, log, err := logged(func(log *strings.Builder) (*Program, error) { return load(t, data, log) })
	if errors.Is(err, ErrBuild) {
		return nil, fmt.Errorf("%w: %s", ErrBinary, log)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBinary, err)
	}
	return p, nil
}

func load(t *target.Target, data []byte, log *strings.Builder) (*Program, error) {
	if !bytes.HasPrefix(data, []byte(binaryMagic)) {
		return nil, errors.New("it is not Clinker's")
	}
	end := len(data) - crc32.Size
	if end < len(binaryMagic) || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("it is truncated or corrupt")
	}
	r := reader{rest: data[len(binaryMagic):end]}
	if format := r.number(); format != binaryFormat {
		return nil, fmt.Errorf("it has format %d, which needs a later release", format)
	}
	kind, assumed := r.number(), strings.Fields(string(r.block()))
	if r.failed || kind > uint64(Executable) {
		return nil, errMalformed
	}
	if err := checkAbilities(t, assumed); err != nil {
		return nil, err
	}
	var units []*unit
	for len(r.rest) > 0 {
		section, content := r.number(), r.block()
		switch decode := decoders[section]; {
		case r.failed:
			return nil, errMalformed
		case decode != nil:
			u, err := decode(t, content, log)
			if err != nil {
				return nil, err
			}
			units = append(units, u)
		case section < firstOptional:
			return nil, fmt.Errorf("it has a section of kind %d, which needs a later release", section)
		}
	}
	return newProgram(Kind(kind), t, units, log)
}

// checkAbilities allows for extensions that later releases add. Double is apart: it changes what 1.0 means.
func checkAbilities(t *target.Target, assumed []string) error {
	offered := abilities(t)
	for _, name := range assumed {
		if !slices.Contains(offered, name) {
			return fmt.Errorf("it was built for a device with %s", name)
		}
	}
	if t.HasDouble() && !slices.Contains(assumed, "cl_khr_fp64") {
		return errors.New("it was built for a device without cl_khr_fp64")
	}
	return nil
}

var decoders = map[uint64]func(*target.Target, []byte, *strings.Builder) (*unit, error){sectionTokens: decodeUnit, sectionIL: decodeIL}

func decodeIL(t *target.Target, content []byte, log *strings.Builder) (*unit, error) {
	r := reader{rest: content}
	opts, err := options.Parse(string(r.block()))
	if err != nil {
		return nil, err
	}
	module, err := il.Parse(r.block())
	if err != nil {
		return nil, fmt.Errorf("its SPIR-V module: %w", err)
	}
	constants := il.Constants{}
	for len(r.rest) > 0 {
		id := uint32(r.number())
		constants[id] = r.number()
	}
	if r.failed {
		return nil, errMalformed
	}
	u := readUnit(t, IL{module, constants}, opts, log)
	if u == nil {
		return nil, ErrBuild
	}
	return u, nil
}

func decodeUnit(t *target.Target, content []byte, log *strings.Builder) (*unit, error) {
	r := reader{rest: content}
	opts, err := options.Parse(string(r.block()))
	if err != nil {
		return nil, err
	}
	var distinct []token.Token
	tokens := make([]token.Token, 0, len(r.rest)+1)
	for len(r.rest) > 0 {
		number := r.number()
		if number == uint64(len(distinct)) {
			distinct = append(distinct, tokenOf(string(r.block())))
		}
		if number >= uint64(len(distinct)) || distinct[number].Kind == token.Stray {
			return nil, errMalformed
		}
		next := distinct[number]
		next.Pos = source.Pos(len(tokens) + 1)
		tokens = append(tokens, next)
	}
	if r.failed {
		return nil, errMalformed
	}
	u := checkUnit(t, append(tokens, token.Token{}), opts, &source.Diagnostics{NoWarnings: true}, log)
	if u == nil {
		return nil, ErrBuild
	}
	return u, nil
}

func tokenOf(spelling string) token.Token {
	if name, ok := strings.CutPrefix(spelling, pragmaPrefix); ok {
		return token.Token{Kind: token.Pragma, Text: name}
	}
	if spelling == pragmaEnd {
		return token.Token{Kind: token.PragmaEnd}
	}
	return token.Token{Kind: preprocess.Classify(spelling), Text: spelling}
}

// reader gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		*r = reader{failed: true}
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) block() []byte {
	size := r.number()
	if size > uint64(len(r.rest)) {
		*r = reader{failed: true}
		return nil
	}
	block := r.rest[:size]
	r.rest = r.rest[size:]
	return block
}
