package api

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// The validation layer cannot see accesses through device addresses, so random graphs of commands
// are compared with a model that runs them one after the other. A graph names only the events that
// OpenCL requires: within an in-order queue, every hazard is the driver's to find.

var graphCount = flag.Int("graphs", 30, "how many random command graphs to run")

const graphSource = `
	kernel void blend(global uint *to, global const uint *from, uint key) {
		size_t i = get_global_id(0);
		to[i] = to[i] * 3 + from[get_global_size(0) - 1 - i] + key;
	}
	kernel void overwrite(global uint *to, global const uint *from, uint key) {
		to[get_global_id(0)] = from[get_global_size(0) - 1 - get_global_id(0)] ^ key;
	}
	// Its pointers pass through memory, which hides from the compiler what it reads and writes.
	kernel void hidden(global uint *to, global uint *from, uint key) {
		global uint *volatile pointers[2];
		pointers[key & 1] = to;
		pointers[~key & 1] = from;
		pointers[key & 1][get_global_id(0)] -= pointers[~key & 1][get_global_size(0) - 1 - get_global_id(0)];
	}`

var graphKernels = map[string]func(old, from, key uint32) uint32{
	"blend":     func(old, from, key uint32) uint32 { return old*3 + from + key },
	"overwrite": func(_, from, key uint32) uint32 { return from ^ key },
	"hidden":    func(old, from, _ uint32) uint32 { return old - from },
}

const storeSize = 64 << 10

// store is a buffer or a block of host memory.
type store struct {
	model []byte
	views []view // the buffer, then its sub-buffers
	host  []byte
	uses  []use // the last write, and the reads since
}

type view struct {
	*store
	buffer       cl.Mem
	origin, size int
}

func (v view) bytes() []byte { return v.model[v.origin:][:v.size] }

type use struct {
	queue  int
	event  cl.Event
	writes bool
}

type graph struct {
	*harness.Session
	*rand.Rand
	kernels        map[string]cl.Kernel
	queues         []cl.Queue
	inOrder        []bool
	buffers, hosts []*store
	gates          []cl.Event
	log            []string
}

func TestRandomCommandGraphs(t *testing.T) {
	s := harness.Open(t)
	program := s.Build(graphSource)
	for seed := range *graphCount {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newGraph(s.For(t), program, uint64(seed))
			defer g.end()
			steps := []func(){g.launch, g.launch, g.launch, g.launch, g.copy, g.fill, g.read, g.write}
			rare := []func(){g.mapAndChange, g.replaceBuffer, g.openGate, g.openGate, g.flush}
			for range 120 {
				pick(g, steps)()
				if g.IntN(8) == 0 {
					pick(g, rare)()
				}
			}
			g.check()
		})
	}
}

func newGraph(s *harness.Session, program cl.Program, seed uint64) *graph {
	g := &graph{Session: s, Rand: rand.New(rand.NewPCG(seed, 0)), kernels: map[string]cl.Kernel{}}
	for name := range graphKernels {
		g.kernels[name] = s.KernelOf(program, name)
	}
	for range 1 + g.IntN(3) {
		properties := pick(g, append(queueKinds(s), 0, 0))
		g.queues = append(g.queues, s.NewQueue(properties))
		g.inOrder = append(g.inOrder, properties != cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
	}
	for range 2 + g.IntN(4) {
		g.buffers = append(g.buffers, g.newBuffer())
	}
	for range 2 {
		g.hosts = append(g.hosts, &store{model: make([]byte, storeSize), host: pages(s, storeSize)})
	}
	return g
}

func pick[T any](g *graph, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *graph) newBuffer() *store {
	b := &store{model: noise(byte(g.Int()), storeSize)}
	whole := placed(g.Session, pick(g, slices.Sorted(maps.Values(placements))), b.model)
	b.views = []view{{b, whole, 0, storeSize}}
	for range 3 {
		origin := g.IntN(storeSize/alignment(g.Session)) * alignment(g.Session)
		size := 4 + g.IntN(storeSize-origin)&^3
		b.views = append(b.views, view{b, harness.Must(whole.SubBuffer(0, origin, size))(g.Session), origin, size})
	}
	return b
}

func (g *graph) release(b *store) {
	for _, v := range b.views {
		g.OK(cl.Release(v.buffer))
	}
}

// replaceBuffer releases a buffer that commands may still use.
func (g *graph) replaceBuffer() {
	i := g.IntN(len(g.buffers))
	g.release(g.buffers[i])
	g.buffers[i] = g.newBuffer()
	g.log = append(g.log, fmt.Sprint("replace buffer ", i))
}

// twoViews picks views of different buffers.
func (g *graph) twoViews() (to, from view) {
	order := g.Perm(len(g.buffers))
	return pick(g, g.buffers[order[0]].views), pick(g, g.buffers[order[1]].views)
}

// span picks a size, as often small as large, and where it lies in two extents.
func (g *graph) span(first, second int) (size, inFirst, inSecond int) {
	size = 1 + g.IntN(min(first, second, pick(g, []int{64, storeSize})))
	return size, g.IntN(first - size + 1), g.IntN(second - size + 1)
}

// waitList gives what a command must wait for, and at times a user event.
func (g *graph) waitList(queue int, written, read *store) (events []cl.Event) {
	for _, s := range []*store{written, read} {
		for _, u := range s.uses {
			if (u.writes || s == written) && (u.queue != queue || !g.inOrder[queue]) {
				events = append(events, u.event)
			}
		}
	}
	if g.IntN(25) == 0 {
		g.gates = append(g.gates, userEvent(g.Session))
		events = append(events, g.gates[len(g.gates)-1])
	}
	return events
}

func (g *graph) enqueue(command cl.Command, written, read *store) {
	queue := g.IntN(len(g.queues))
	after := g.waitList(queue, written, read)
	event := harness.Own(g.queues[queue].Enqueue(command, after...))(g.Session)
	read.uses = append(read.uses, use{queue, event, false})
	written.uses = []use{{queue, event, true}}
	g.log = append(g.log, fmt.Sprintf("%x: %s on queue %d writes %p, reads %p, after %x", event, command.Name, queue, written, read, after))
}

func (g *graph) launch() {
	to, from := g.twoViews()
	name, key, count := pick(g, slices.Sorted(maps.Keys(graphKernels))), g.Uint32(), min(to.size, from.size)/4
	shape := cl.Global(count).In(1)
	if count >= 64 {
		count &^= 63
		shape = cl.Global(count).In(64)
	}
	g.OK(g.kernels[name].SetArgs(to.buffer, from.buffer, key))
	g.enqueue(cl.Launch(g.kernels[name], shape), to.store, from.store)
	out, in, compute := cl.Cast[uint32](to.bytes()), cl.Cast[uint32](from.bytes()), graphKernels[name]
	for i := range count {
		out[i] = compute(out[i], in[count-1-i], key)
	}
}

func (g *graph) copy() {
	to, from := g.twoViews()
	size, toOffset, fromOffset := g.span(to.size, from.size)
	g.enqueue(cl.Copy(from.buffer, to.buffer, fromOffset, toOffset, size), to.store, from.store)
	copy(to.bytes()[toOffset:][:size], from.bytes()[fromOffset:])
}

func (g *graph) fill() {
	to, _ := g.twoViews()
	pattern := noise(byte(g.Int()), min(pick(g, []int{1, 2, 4, 16}), to.size&-to.size))
	count, first, _ := g.span(to.size/len(pattern), storeSize)
	g.enqueue(cl.Fill(to.buffer, pattern, first*len(pattern), count*len(pattern)), to.store, to.store)
	copy(to.bytes()[first*len(pattern):], bytes.Repeat(pattern, count))
}

func (g *graph) read() {
	from, _ := g.twoViews()
	to := pick(g, g.hosts)
	size, offset, hostOffset := g.span(from.size, storeSize)
	g.enqueue(cl.Read(from.buffer, offset, to.host[hostOffset:][:size]), to, from.store)
	copy(to.model[hostOffset:][:size], from.bytes()[offset:])
}

func (g *graph) write() {
	to, _ := g.twoViews()
	from := pick(g, g.hosts)
	size, offset, hostOffset := g.span(to.size, storeSize)
	g.enqueue(cl.Write(to.buffer, offset, from.host[hostOffset:][:size]), to.store, from)
	copy(to.bytes()[offset:][:size], from.model[hostOffset:])
}

func (g *graph) mapAndChange() {
	v, _ := g.twoViews()
	size, offset, _ := g.span(v.size, storeSize)
	queue, model := g.IntN(len(g.queues)), v.bytes()[offset:][:size]
	mapped, event, err := g.queues[queue].EnqueueMap(v.buffer, cl.MAP_READ|cl.MAP_WRITE, offset, size, g.waitList(queue, v.store, v.store)...)
	harness.Own(event, err)(g.Session)
	g.openAllGates()
	promptly(g.Session, "a map", func() error { return cl.Wait(event) })
	equalBytes(g.T, model, mapped, "a mapping")
	copy(model, noise(byte(g.Int()), size/2))
	copy(mapped, model[:size/2])
	g.enqueue(cl.Unmap(v.buffer, mapped), v.store, v.store)
}

func (g *graph) flush() { g.OK(pick(g, g.queues).Flush()) }

func (g *graph) openGate() {
	if len(g.gates) > 0 {
		i := g.IntN(len(g.gates))
		g.OK(g.gates[i].SetStatus(cl.COMPLETE))
		g.log = append(g.log, fmt.Sprintf("%x is set", g.gates[i]))
		g.gates = slices.Delete(g.gates, i, i+1)
	}
}

func (g *graph) openAllGates() {
	for len(g.gates) > 0 {
		g.openGate()
	}
}

func (g *graph) finish() {
	g.openAllGates()
	for _, queue := range g.queues {
		promptly(g.Session, "clFinish", queue.Finish)
	}
}

func (g *graph) check() {
	g.finish()
	for _, h := range g.hosts {
		equalBytes(g.T, h.model, h.host, fmt.Sprintf("host memory %p", h))
	}
	for _, b := range g.buffers {
		equalBytes(g.T, b.model, harness.Read[byte](g.Session, b.views[0].buffer), fmt.Sprintf("buffer %p", b))
	}
}

func (g *graph) end() {
	if g.T.Failed() {
		g.T.Log(strings.Join(g.log, "\n"))
	}
	g.finish()
	for _, b := range g.buffers {
		g.release(b)
	}
}
