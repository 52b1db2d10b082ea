package object

import "clinker/sync/queue"

// Prime dispatches no groups. Lavapipe compiles a shader at its first dispatch, and the seconds that this can take
// would count as the kernel's, which misleads programs that tune themselves.
func (j *launchJob) Prime(r queue.Recording) {
	if !j.lane.device.Target.CPU {
		return
	}
	for _, d := range j.dispatches {
		p := &j.parts[d.part]
		commands(r).Dispatch(p.variant.pipeline, p.set, j.constants[d.start:d.end], [3]uint32{})
	}
}
