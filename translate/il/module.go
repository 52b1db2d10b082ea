package il

import (
	"slices"
	"strings"

	"clinker/spirv"
	"clinker/translate/source"
)

// declarations is what stands outside the functions, by id.
type declarations struct {
	support     Support
	names       map[spirv.ID]string
	decorations map[spirv.ID][]decoration
	// sets holds the names of the imported instruction sets.
	sets      map[spirv.ID]string
	types     map[spirv.ID]*typ
	functions map[spirv.ID]*function
	// globals holds the instructions that make constants and the addresses of variables. They run where they are used.
	globals   map[spirv.ID]*instruction
	variables map[spirv.ID]variable
	entries   []spirv.Instruction
	modes     map[spirv.ID][]spirv.Instruction
	lines     map[[2]uint32]source.Pos
	// legacy is set for a module that was made from OpenCL C 1.x.
	legacy bool
}

type decoration struct {
	kind spirv.Decoration
	operands
}

func newDeclarations() declarations {
	return declarations{
		names: map[spirv.ID]string{}, decorations: map[spirv.ID][]decoration{}, sets: map[spirv.ID]string{},
		types: map[spirv.ID]*typ{}, functions: map[spirv.ID]*function{}, globals: map[spirv.ID]*instruction{},
		variables: map[spirv.ID]variable{}, modes: map[spirv.ID][]spirv.Instruction{}, lines: map[[2]uint32]source.Pos{},
	}
}

func (r *reader) read(code []spirv.Instruction) {
	r.support = Supported(r.env.Target)
	var functions []*function
	for len(code) > 0 {
		r.offset = code[0].Offset
		if code[0].Op != spirv.OpFunction {
			r.declare(code[0])
			code = code[1:]
			continue
		}
		end := slices.IndexFunc(code, func(in spirv.Instruction) bool { return in.Op == spirv.OpFunctionEnd })
		if end < 0 {
			fail("the function has no end")
		}
		functions, code = append(functions, r.declareFunction(code[:end])), code[end+1:]
	}
	for _, f := range functions {
		r.define(f)
	}
	for _, entry := range r.entries {
		r.offset = entry.Offset
		r.module.Kernels = append(r.module.Kernels, r.kernel(entry.Operands))
	}
}

func (r *reader) declare(in spirv.Instruction) {
	switch o := operands(in.Operands); in.Op {
	case spirv.OpCapability:
		r.support.require(spirv.Capability(o.next()))
	case spirv.OpExtension:
		if name := o.text(); !slices.Contains(r.support.Extensions, name) {
			fail("the extension %q is not supported", name)
		}
	case spirv.OpExtInstImport:
		id, name := o.next(), o.text()
		if r.sets[id] = name; !slices.Contains(r.support.InstructionSets, name) && !strings.HasPrefix(name, "NonSemantic.") {
			fail("the instruction set %q is not supported", name)
		}
	case spirv.OpMemoryModel:
		if o.next() != spirv.AddressingPhysical64 || o.next() != spirv.MemoryModelOpenCL {
			fail("the module is a shader, or has no 64-bit addresses: compile it for spir64")
		}
	case spirv.OpEntryPoint:
		r.entries = append(r.entries, in)
	case spirv.OpExecutionMode, spirv.OpExecutionModeId:
		id := o.next()
		r.modes[id] = append(r.modes[id], in)
	case spirv.OpSource:
		const openCLC, version2 = 3, 200000
		r.legacy = o.next() == openCLC && o.next() < version2
	case spirv.OpName, spirv.OpString:
		id := o.next()
		r.names[id] = o.text()
	case spirv.OpDecorate, spirv.OpDecorateId:
		id := o.next()
		kind := spirv.Decoration(o.next())
		r.decorate(id, decoration{kind, o})
	case spirv.OpGroupDecorate:
		group := r.decorations[o.next()]
		for _, id := range o {
			r.decorate(id, group...)
		}
	case spirv.OpNop, spirv.OpSourceContinued, spirv.OpSourceExtension, spirv.OpModuleProcessed, spirv.OpMemberName,
		spirv.OpLine, spirv.OpNoLine, spirv.OpExtInst, spirv.OpDecorationGroup, spirv.OpMemberDecorate,
		spirv.OpGroupMemberDecorate, spirv.OpDecorateString, spirv.OpMemberDecorateString:
	case spirv.OpVariable:
		r.declareVariable(r.decode(in))
	case spirv.OpUndef, spirv.OpConstantTrue, spirv.OpConstantFalse, spirv.OpConstant, spirv.OpConstantComposite,
		spirv.OpConstantSampler, spirv.OpConstantNull, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse,
		spirv.OpSpecConstant, spirv.OpSpecConstantComposite, spirv.OpSpecConstantOp, spirv.OpSizeOf:
		r.declareConstant(r.decode(in))
	default:
		r.declareType(in.Op, o)
	}
}

func (r *reader) decorate(id spirv.ID, decorations ...decoration) {
	const maxDecorations = 64
	r.spend(len(decorations))
	if r.decorations[id] = append(r.decorations[id], decorations...); len(r.decorations[id]) > maxDecorations {
		fail("%%%d has more than %d decorations", id, maxDecorations)
	}
}

// decoration returns the operands of an id's decoration, or nil.
func (r *reader) decoration(id spirv.ID, kind spirv.Decoration) *operands {
	for _, d := range r.decorations[id] {
		if d.kind == kind {
			return &d.operands
		}
	}
	return nil
}

func (r *reader) has(id spirv.ID, kind spirv.Decoration) bool { return r.decoration(id, kind) != nil }

func (r *reader) hasAttribute(param spirv.ID, attribute uint32) bool {
	return slices.ContainsFunc(r.decorations[param], func(d decoration) bool {
		return d.kind == spirv.DecorationFuncParamAttr && d.next() == attribute
	})
}

// instruction is one that has a result, with the operands that follow that.
type instruction struct {
	op     spirv.Op
	offset int
	id     spirv.ID
	typ    *typ
	operands
}

func (r *reader) decode(in spirv.Instruction) instruction {
	o := operands(in.Operands)
	t := r.typeOf(o.next())
	id := o.next()
	return instruction{in.Op, in.Offset, id, t, o}
}

// position gives a Pos to a line that an OpLine names.
func (r *reader) position(o operands) source.Pos {
	key := [2]uint32{o.next(), o.next()}
	if r.lines[key] == 0 {
		file := r.diags.Files.Add(r.names[key[0]], "\n", 0)
		file.Rename(file.Pos(0), file.Name, int(key[1]))
		r.lines[key] = file.Pos(1)
	}
	return r.lines[key]
}
