package lower

import (
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// Values of cl_channel_type.
const (
	signedInt8    = 0x10d7
	unsignedInt8  = 0x10da
	unsignedInt32 = 0x10dc
)

// Texel returns the type of the image's texels, F32 or I32, and whether integers are signed.
func (a ArgFacts) Texel() (t ir.Type, signed bool) {
	if a.ChannelType < signedInt8 || a.ChannelType > unsignedInt32 {
		return ir.F32, false
	}
	return ir.I32, a.ChannelType < unsignedInt8
}

// BoundFormat gives the facts of an image with the format in which the device sees it.
func (k *Kernel) BoundFormat(param int) ArgFacts {
	facts := k.Facts.Args[param]
	if k.Params[param].Dim == ir.Image1DBuffer {
		facts.ChannelType = k.Target.TexelBufferType(facts.ChannelOrder, facts.ChannelType)
	}
	return facts
}

func (k *Kernel) isImageHandle(v *ir.Value) bool {
	return v.IsConst() && v.Imm < uint64(len(k.Params)) && k.Params[v.Imm].Kind == ir.ImageParam
}

func (k *Kernel) imageQuery(r *opt.Rewriter, param int, field ir.ImageField) *ir.Value {
	switch field {
	case ir.ImageChannelOrder:
		return r.Const(ir.I32, uint64(k.Facts.Args[param].ChannelOrder))
	case ir.ImageChannelType:
		return r.Const(ir.I32, uint64(k.Facts.Args[param].ChannelType))
	}
	return argument(r.Builder, ir.I32, ir.Field{Kind: ir.ParamImage, Index: param, Word: int(field)})
}

// allows reports whether an access suits the parameter's type, which a forged handle need not.
func allows(p ir.Param, access *ir.Value) bool {
	refused := map[ir.Op]bool{
		ir.OpImageFetch: p.Access == ir.WriteOnly, ir.OpImageSample: p.Access != ir.ReadOnly, ir.OpImageWrite: p.Access == ir.ReadOnly,
	}
	return p.Dim == ir.ImageDim(access.Imm) && !refused[access.Op]
}

// imageAccess drops an access of the wrong kind, or kind of texel, for its image. OpenCL leaves that undefined only
// if it runs, but Vulkan forbids it in a shader at all.
func (k *Kernel) imageAccess(r *opt.Rewriter, old *ir.Value) {
	param := r.Get(old.Args[0]).Imm
	texel, access := old.Results, Reads
	if old.Op == ir.OpImageWrite {
		texel, access = old.Args[4:], Writes
	}
	if t, _ := k.Facts.Args[param].Texel(); t != texel[0].Type || !allows(k.Params[param], old) {
		r.SetAll(old.Results, r.Zeros(ir.TypesOf(old.Results)))
		return
	}
	k.Access[param] |= access
	if k.BoundFormat(int(param)) == k.Facts.Args[param] {
		r.Keep(old)
	} else {
		accessRawShorts(r, old)
	}
}

func accessRawShorts(r *opt.Rewriter, old *ir.Value) {
	const most = 65535
	args, zero, one := r.GetAll(old.Args), r.Float(ir.F32, 0), r.Float(ir.F32, 1)
	for i := 4; i < len(args); i++ {
		unit := r.Select(r.Do(ir.OpFLt, zero, args[i]), r.Do(ir.OpFMin, args[i], one), zero)
		args[i] = r.Emit(ir.OpFToS, ir.I32, r.Do(ir.OpRint, r.Do(ir.OpFMul, unit, r.Float(ir.F32, most))))
	}
	access := r.New(old.Op, old.Type, args...)
	access.Imm, access.Flags = old.Imm, old.Flags|ir.Unsigned
	r.GiveResults(access, slices.Repeat([]ir.Type{ir.I32}, len(old.Results)))
	for i, lane := range r.Place(access).Results {
		r.Set(old.Results[i], r.Do(ir.OpFMul, r.Emit(ir.OpSToF, ir.F32, lane), r.Float(ir.F32, 1.0/most)))
	}
}
