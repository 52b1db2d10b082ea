package main

import (
	"fmt"

	"clinker/translate"
	"clinker/translate/ir"
	"clinker/translate/target"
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

// typicalLaunch is a launch of one work-group, with separate and aligned buffers.
func typicalLaunch(k *translate.Kernel, device *target.Target, localSize []uint) (*translate.Launch, error) {
	l := &translate.Launch{Dims: 3, Global: [3]uint64{1, 1, 1}, Local: k.RequiredLocalSize}
	if l.Local[0] == 0 {
		l.Local = [3]uint32{min(defaultGroupSize, device.MaxInvocations), 1, 1}
	}
	if len(localSize) > len(l.Local) {
		return nil, fmt.Errorf("--local-size has %d dimensions, but there are at most 3", len(localSize))
	}
	if len(localSize) > 0 {
		l.Local = [3]uint32{1, 1, 1}
		for d, size := range localSize {
			l.Local[d] = uint32(min(size, uint(device.MaxLocalSize[d])+1))
		}
		if k.RequiredLocalSize[0] != 0 && l.Local != k.RequiredLocalSize {
			return nil, fmt.Errorf("kernel %s requires the local size %v", k.Name, k.RequiredLocalSize)
		}
	}
	items := uint64(1)
	for d, size := range l.Local {
		l.Global[d] = uint64(size)
		if items *= uint64(size); size == 0 || size > device.MaxLocalSize[d] || items > uint64(device.MaxInvocations) {
			return nil, fmt.Errorf("kernel %s: the local size must lie within %v, with 1 to %d work-items", k.Name, device.MaxLocalSize, device.MaxInvocations)
		}
	}
	for i, param := range k.Params {
		l.Args = append(l.Args, typicalArgument(i, param))
	}
	return l, nil
}

func typicalArgument(index int, param ir.Param) translate.Arg {
	switch param.Kind {
	case ir.GlobalParam, ir.ConstantParam:
		return translate.Arg{Address: uint64(index+1) * bufferBytes, Size: bufferBytes}
	case ir.LocalParam:
		return translate.Arg{Size: localBytes}
	case ir.SamplerParam:
		return translate.Arg{Sampler: clampNearest}
	case ir.ImageParam:
		return translate.Arg{Image: translate.ImageArg{ChannelOrder: orderRGBA, ChannelType: typeFloat}}
	default:
		return translate.Arg{Bytes: make([]byte, param.Size)}
	}
}
