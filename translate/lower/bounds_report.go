package lower

import (
	"encoding/binary"
	"unsafe"

	"clinker/translate/ir"
	"clinker/translate/source"
)

// Bounds is what the numbers in a checked shader's report stand for.
type Bounds struct {
	Sites []Site
	// Objects starts with what null points to.
	Objects []Object
}

// Site is an access that is checked.
type Site struct {
	Pos    source.Pos
	Access Access
	Bytes  uint64
}

// Object is a buffer or a variable.
type Object struct {
	// Param is the number of an argument, or -1.
	Param int
	// Name is empty for a private variable.
	Name  string
	Space ir.Type
	Size  uint64
}

// Fault is the first access out of bounds that a work-item made.
type Fault struct {
	Site
	Object
	Offset   int64
	GlobalID [3]uint64
	// WorkItems counts all those of the launch that made one.
	WorkItems uint32
}

// faultRecord is how a fault lies in a work-item's private memory, and in the launch's status.
type faultRecord struct {
	_         uint32 // the loop check's
	WorkItems uint32
	// Site counts from 1.
	Site, Object uint32
	Offset       int64
	Size         uint64
	GlobalID     [3]uint64
}

var record faultRecord

// StatusBytes is the size of a launch's status.
const StatusBytes = uint64(unsafe.Sizeof(record))

// Fault reads a launch's status.
func (b *Bounds) Fault(status []byte) (f Fault, found bool) {
	var r faultRecord
	if _, err := binary.Decode(status, binary.LittleEndian, &r); err != nil || r.WorkItems == 0 {
		return f, false
	}
	f = Fault{b.Sites[r.Site-1], b.Objects[r.Object], r.Offset, r.GlobalID, r.WorkItems}
	f.Size = r.Size
	return f, true
}

func (c *boundsChecker) get(base *ir.Value, field uintptr, t ir.Type) *ir.Value {
	return c.Load(c.Offset(base, int64(field)), t, 1, uint32(t.Size()), 0)[0]
}

func (c *boundsChecker) put(base *ir.Value, field uintptr, values ...*ir.Value) {
	c.Store(c.Offset(base, int64(field)), values, uint32(values[0].Type.Size()), 0)
}

func (c *boundsChecker) startFault() {
	c.fault = c.Variable(StatusBytes, 8)
	c.put(c.fault, unsafe.Offsetof(record.Site), c.Const(ir.I32, 0))
}

func (c *boundsChecker) hasFaulted() *ir.Value {
	return c.DoInt(ir.OpNe, c.get(c.fault, unsafe.Offsetof(record.Site), ir.I32), 0)
}

func (c *boundsChecker) noteFault(site Site, pointer []*ir.Value) {
	c.k.Bounds.Sites = append(c.k.Bounds.Sites, site)
	c.When(c.Not(c.hasFaulted()), func() {
		c.put(c.fault, unsafe.Offsetof(record.Site), c.Int(ir.I32, int64(len(c.k.Bounds.Sites))), pointer[objectPart])
		c.put(c.fault, unsafe.Offsetof(record.Offset), pointer[offsetPart])
	})
}

// reportFault counts a work-item that has faulted. The first to get here tells the host the rest.
func (c *boundsChecker) reportFault() {
	c.When(c.hasFaulted(), func() {
		status := argument(c.Builder, ir.GlobalPtr, ir.Field{Kind: ir.StatusAddress})
		counter := c.Offset(status, int64(unsafe.Offsetof(record.WorkItems)))
		earlier := c.Atomic(ir.I32, ir.Sync{Kind: ir.AtomicAdd, Scope: ir.DeviceScope}, counter, c.Const(ir.I32, 1))
		c.When(c.DoInt(ir.OpEq, earlier, 0), func() {
			number, size := c.get(c.fault, unsafe.Offsetof(record.Object), ir.I32), c.Const(ir.I64, 0)
			for i, object := range c.k.Bounds.Objects {
				size = c.Select(c.DoInt(ir.OpEq, number, int64(i)), c.sizeOf(object), size)
			}
			c.put(status, unsafe.Offsetof(record.Site), c.get(c.fault, unsafe.Offsetof(record.Site), ir.I32), number)
			c.put(status, unsafe.Offsetof(record.Offset), c.get(c.fault, unsafe.Offsetof(record.Offset), ir.I64), size)
			for dim := range 3 {
				id := entryBuilder{c.Rewriter, c.k}.workItem(ir.GlobalID, c.Int(ir.I32, int64(dim)))
				c.put(status, unsafe.Offsetof(record.GlobalID)+8*uintptr(dim), id)
			}
		})
	})
}
