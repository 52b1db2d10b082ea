package translate

import (
	"cmp"

	"clinker/translate/ir"
)

// What is assumed of the arguments, which a shader is specialised on.
const (
	bufferBytes      = 1 << 20
	localBytes       = 1 << 10
	defaultGroupSize = 64
	orderRGBA        = 0x10B5
	typeFloat        = 0x10DE
	clampNearest     = 0x12 // CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST
)

// TypicalLaunch is a launch of one work-group with plain arguments, for compiling a kernel that nobody has launched.
func (k *Kernel) TypicalLaunch() *Launch {
	l := &Launch{Dims: 3, Local: cmp.Or(k.RequiredLocalSize, [3]uint32{min(defaultGroupSize, k.program.target.MaxInvocations), 1, 1})}
	for d, size := range l.Local {
		l.Global[d] = uint64(size)
	}
	for i, param := range k.Params {
		l.Args = append(l.Args, typicalArgument(i, param))
	}
	return l
}

func typicalArgument(index int, param ir.Param) Arg {
	switch param.Kind {
	case ir.GlobalParam, ir.ConstantParam:
		return Arg{Address: uint64(index+1) * bufferBytes, Size: bufferBytes}
	case ir.LocalParam:
		return Arg{Size: localBytes}
	case ir.SamplerParam:
		return Arg{Sampler: clampNearest}
	case ir.ImageParam:
		return Arg{Image: ImageArg{ChannelOrder: orderRGBA, ChannelType: typeFloat}}
	default:
		return Arg{Bytes: make([]byte, param.Size)}
	}
}
