// Package irtest makes random functions and interprets them, so that tests can compare a pass's output with its input.
package irtest

import "clinker/translate/ir"

// Run interprets a function of pure operations, constructs and private variables.
// It gives zero where an operation's result is unspecified.
func Run(f *ir.Func, args []uint64) []uint64 {
	m := &machine{values: make([]uint64, f.NumValues), memory: make([]byte, 16)}
	m.assign(f.Params, args)
	m.construct(f.Body)
	return m.read(f.Body.Results)
}

type machine struct {
	values []uint64
	memory []byte
}

func (m *machine) value(v *ir.Value) uint64 {
	if v.IsConst() {
		return v.Imm
	}
	return m.values[v.ID]
}

func (m *machine) read(values []*ir.Value) []uint64 {
	bits := make([]uint64, len(values))
	for i, v := range values {
		bits[i] = m.value(v)
	}
	return bits
}

func (m *machine) assign(values []*ir.Value, bits []uint64) {
	for i, v := range values {
		m.values[v.ID] = bits[i] & v.Type.Mask()
	}
}

// construct returns the jump that goes beyond v, if one is taken.
func (m *machine) construct(v *ir.Value) *ir.Value {
	region := v.Regions[len(v.Regions)-1]
	switch v.Op {
	case ir.OpLoop:
		m.assign(v.Params, m.read(v.Args))
	case ir.OpIf:
		region = v.Regions[1-m.value(v.Args[0])]
	case ir.OpSwitch:
		for i, cases := range v.Cases {
			for _, c := range cases {
				if c == m.value(v.Args[0]) {
					region = v.Regions[i]
				}
			}
		}
	}
	for {
		jump := m.region(region)
		if jump.Owner != v {
			return jump
		}
		m.assign(jump.Receivers(), m.read(jump.Args))
		if jump.Op == ir.OpExit {
			return nil
		}
	}
}

func (m *machine) region(r *ir.Region) *ir.Value {
	for _, v := range r.Code {
		switch {
		case v.Op == ir.OpExit || v.Op == ir.OpContinue:
			return v
		case v.Op.IsConstruct():
			if jump := m.construct(v); jump != nil {
				return jump
			}
		default:
			m.step(v)
		}
	}
	panic("a region has no terminator")
}

func (m *machine) step(v *ir.Value) {
	args := m.read(v.Args)
	switch v.Op {
	case ir.OpVariable:
		m.values[v.ID] = uint64(len(m.memory))
		m.memory = append(m.memory, make([]byte, v.Imm)...)
	case ir.OpLoad, ir.OpStore:
		m.access(v, args[0])
	case ir.OpSelect:
		m.values[v.ID] = args[2-args[0]]
	default:
		if v.Op > ir.OpOffset {
			panic("cannot run " + v.Op.String())
		}
		if bits, ok := ir.Evaluate(v.Op, v.Type, v.Args[0].Type, args[0], args[len(args)-1]); ok {
			m.values[v.ID] = bits
		} else {
			m.values[v.ID] = 0
		}
	}
}

func (m *machine) access(v *ir.Value, address uint64) {
	for _, lane := range v.Lanes() {
		var bits uint64
		for i := range lane.Type.Size() {
			if v.Op == ir.OpStore {
				m.memory[address] = byte(m.value(lane) >> (8 * i))
			}
			bits |= uint64(m.memory[address]) << (8 * i)
			address++
		}
		if v.Op == ir.OpLoad {
			m.values[lane.ID] = bits
		}
	}
}
