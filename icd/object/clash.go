package object

import (
	"slices"

	"clinker/sync/queue"
)

// kernelUses gives kernels that use mapped memory, which OpenCL leaves undefined, the result that they
// would have on shared memory.
type kernelUses struct {
	name string
	// touched lists the uses that some shader really makes.
	touched    []use
	clashes    []clash
	reconciled bool
}

// clash is a mapping that a kernel uses.
type clash struct {
	*mapping
	written bool
}

// planReconciling plans a turn on the host if the kernel uses mapped memory that the device does not share.
func (k *kernelUses) planReconciling(c *Context, p *queue.Plan) bool {
	if k.reconciled {
		return false
	}
	k.clashes = k.clashes[:0]
	for _, u := range k.touched {
		for _, mapped := range u.memory.contents.mapped {
			if (mapped.writable || u.write) && mapped.box.place.Area.Range(mapped.size).Overlaps(u.memory.start.Range(u.memory.extent())) {
				k.clashes = append(k.clashes, clash{mapped, u.write})
			}
		}
	}
	if len(k.clashes) == 0 {
		return false
	}
	c.warnOfMapped.Do(func() {
		c.Report("kernel "+k.name+" uses memory that is still mapped, which OpenCL leaves undefined: unmap it first", true)
	})
	if k.clashes = slices.DeleteFunc(k.clashes, func(c clash) bool { return c.box.memory.contents.Shared }); len(k.clashes) == 0 {
		return false
	}
	p.Kind, p.Cost = queue.OnHost, slowCost
	return true
}

// reconcile runs the kernel between copies of what is mapped.
func (k *kernelUses) reconcile(kernel job) error {
	k.reconciled = true
	l := kernel.common().lane
	q := l.private()
	for _, c := range k.clashes {
		if c.writable {
			if err := l.transfer(q, c.box, c.host, c.size, true, blocking); err != nil {
				return err
			}
		}
	}
	if err := submit(q, borrowed{kernel}, blocking, nil); err != nil {
		return err
	}
	for _, c := range k.clashes {
		if c.written {
			if err := l.transfer(q, c.box, c.host, c.size, false, blocking); err != nil {
				return err
			}
		}
	}
	return nil
}
