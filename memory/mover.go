package memory

import (
	_ "embed"
	"encoding/binary"
	"sync/atomic"

	"clinker/translate"
	"clinker/vk"
)

//go:embed mover.cl
var moverSource string

const (
	moverGroup = 128
	// From largeMove bytes on, a kernel beats a discrete GPU's copy engine within the device's memory.
	largeMove = 256 << 10
	// Up to smallMove bytes, the switch to the copy engine and back takes longer than the copy.
	smallMove = 32 << 10
	// smallMovesToCompile keeps a short program from paying for a pipeline that it gains nothing by.
	smallMovesToCompile = 32
	// manyRows is where the copy engine's cost for each row starts to tell.
	manyRows = 16
)

// mover is a kernel that copies boxes. The scheduler's lock guards its launch.
type mover struct {
	unit     uint64
	pipeline *vk.Pipeline
	shader   *translate.Shader
	launch   translate.Launch
	plan     translate.Plan
	block    []byte
}

// lazyMover is compiled in the background once there is enough demand. Vulkan's own copies serve until then.
type lazyMover struct {
	demand atomic.Int64
	ready  atomic.Pointer[mover]
}

// moverFor returns the kernel for a box whose addresses, pitches and width have these bits, if one is ready.
func (h *Heap) moverFor(bits uint64, demand int64) *mover {
	if h.Device.Unified || h.Compile == nil || bits%4 != 0 {
		return nil
	}
	lazy, unit, name := &h.movers[0], uint64(4), "uint"
	if bits%16 == 0 {
		lazy, unit, name = &h.movers[1], 16, "uint4"
	}
	if m := lazy.ready.Load(); m != nil {
		return m
	}
	if total := lazy.demand.Add(demand); total >= smallMovesToCompile && total-demand < smallMovesToCompile {
		h.Go(func() { lazy.ready.Store(h.newMover(unit, name)) })
	}
	return nil
}

func (h *Heap) newMover(unit uint64, name string) *mover {
	program, _, err := translate.Build(&h.Device.Target, moverSource, "-DUNIT="+name)
	if err != nil {
		return nil
	}
	kernel := program.Kernels()[0]
	m := &mover{unit: unit, launch: translate.Launch{Dims: 1, Global: [3]uint64{moverGroup, 1, 1}, Local: [3]uint32{moverGroup, 1, 1}}}
	for _, param := range kernel.Params {
		m.launch.Args = append(m.launch.Args, translate.Arg{Bytes: make([]byte, param.Size)})
	}
	// The kernel asks only for its id, so the shader of one group serves any number of them.
	kernel.Plan(&m.launch, &m.plan)
	if m.shader, err = kernel.Specialize(&m.plan.Parts[0]); err != nil {
		return nil
	}
	if m.pipeline, err = h.Compile(m.shader.Code); err != nil {
		return nil
	}
	m.block = make([]byte, m.shader.BlockBytes)
	return m
}

// move records a copy between areas of device addresses.
func (m *mover) move(commands *vk.Commands, maxGroups uint32, from, to Area, box Extent) {
	order, args := binary.LittleEndian, m.launch.Args
	for at, size := range box.Chunks(uint64(min(maxGroups, 1<<22)) * moverGroup * m.unit) {
		for i, area := range [...]Area{from.At(at), to.At(at)} {
			order.PutUint64(args[i].Bytes, area.Offset)
			order.PutUint64(args[2+i].Bytes, area.Row)
			order.PutUint64(args[2+i].Bytes[8:], area.Slice)
		}
		count := size.Bytes() / m.unit
		for i, value := range [...]uint64{size[0] / m.unit, size[1], count} {
			order.PutUint32(args[4+i].Bytes, uint32(value))
		}
		m.shader.Encode(m.block, &m.launch, &m.plan.Parts[0], [3]uint64{}, &translate.Resources{})
		commands.Dispatch(m.pipeline, 0, m.block, [3]uint32{uint32((count + moverGroup - 1) / moverGroup), 1, 1})
	}
}
