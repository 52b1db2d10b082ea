package object

import (
	"clinker/icd/trace"
	"clinker/sync/queue"
)

// traceCommand puts a command on its queue's track, or on that of the thread that does its work.
func traceCommand(q *queue.Queue, work queue.Work) queue.Report {
	span := spanOf(work)
	if span.Name == "" {
		return nil
	}
	return func(times queue.Times, kind queue.Kind, err error) {
		if span.Start, span.End = times.Started, times.Ended; kind != queue.OnHost {
			span.Track = q.Name
		}
		span.Details["queue"], span.Details["waited µs"] = q.Name, (times.Started-times.Queued)/1000
		if err != nil {
			span.Details["failure"] = err.Error()
		}
		span.Write()
	}
}

// spanOf gives no name to work that takes no time.
func spanOf(work queue.Work) trace.Span {
	moving := func(name string, bytes uint64) trace.Span {
		return trace.Span{Category: "transfer", Name: name, Details: trace.Details{"bytes": bytes}}
	}
	switch j := work.(type) {
	case *launchJob:
		return trace.Span{Category: "kernel", Name: j.name, Details: trace.Details{"global size": j.global}}
	case *replayJob:
		return trace.Span{Category: "kernel", Name: "command buffer", Details: trace.Details{"commands": len(j.tape.jobs)}}
	case *transferJob:
		name, _ := directed(j, "read", "write")
		return moving(name, j.size.Bytes())
	case *copyJob:
		return moving("copy", j.copy.Size.Bytes())
	case *fillJob:
		return moving("fill", j.fill.Size.Bytes())
	case *hostJob:
		return moving("copy", j.bytes)
	case *mapJob:
		if j.opens {
			return moving("map", j.mapping.size.Bytes())
		}
		return moving("unmap", j.mapping.size.Bytes())
	case *migrating:
		return spanOf(j.job)
	case *concealed:
		return spanOf(j.job)
	case borrowed:
		return spanOf(j.job)
	}
	return trace.Span{}
}
