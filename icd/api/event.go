package api

import (
	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/object"
	"clinker/sync/queue"
)

func createUserEvent(a *struct{ context contextRef }) (*object.Event, error) {
	c, err := a.context.get()
	if err != nil {
		return nil, err
	}
	return c.NewUserEvent(), nil
}

func setUserEventStatus(a *struct {
	event  eventRef
	status int64
}) error {
	e, err := a.event.get()
	switch {
	case err != nil:
		return err
	case e.Queue != nil:
		return cl.INVALID_EVENT.Because("the event is a command's, not a user event")
	case a.status > cl.COMPLETE:
		return cl.INVALID_VALUE.Because("execution_status is neither CL_COMPLETE nor negative")
	case a.status < 0:
		err = cl.Code(a.status).Because("the application failed the user event")
	}
	if !e.State.Set(err) {
		return cl.INVALID_OPERATION.Because("the user event's status has been set before")
	}
	return nil
}

func eventsOf(l list[eventRef]) (events []*object.Event, err error) {
	if l.count == 0 || l.first == nil {
		return nil, cl.INVALID_VALUE.Because("the list of events is empty")
	}
	for _, r := range l.all() {
		e, err := r.get()
		if err != nil {
			return nil, err
		}
		if events = append(events, e); e.Context != events[0].Context {
			return nil, errContext("one of the events")
		}
	}
	return events, nil
}

func waitForEvents(a *list[eventRef]) error {
	events, failure := eventsOf(*a)
	for i, e := range events {
		if err := e.State.Wait(); err != nil && failure == nil {
			failure = cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.Because("event %d has failed: %v", i, err)
		}
	}
	return failure
}

// executionStatus relies on OpenCL's statuses counting down from CL_QUEUED to CL_COMPLETE.
func executionStatus(status queue.Status, err error) int32 {
	if err != nil {
		return int32(object.CodeOf(err))
	}
	return cl.QUEUED - int32(status)
}

func eventInfo(e *object.Event, name uint64) any {
	switch name {
	case cl.EVENT_COMMAND_QUEUE:
		if e.Queue == nil {
			return null
		}
		return e.Queue.Handle()
	case cl.EVENT_CONTEXT:
		return e.Context.Handle()
	case cl.EVENT_COMMAND_TYPE:
		return e.Command
	case cl.EVENT_REFERENCE_COUNT:
		return e.References()
	case cl.EVENT_COMMAND_EXECUTION_STATUS:
		status, _, err := e.State.Poll()
		return executionStatus(status, err)
	}
	return nil
}

func profilingInfo(e *object.Event, name uint64) any {
	if e.Queue == nil || e.Queue.Flags&cl.QUEUE_PROFILING_ENABLE == 0 {
		return cl.PROFILING_INFO_NOT_AVAILABLE.Because("the event is not of a queue with CL_QUEUE_PROFILING_ENABLE")
	}
	status, times, err := e.State.Poll()
	if status != queue.Complete || err != nil {
		return cl.PROFILING_INFO_NOT_AVAILABLE.Because("the command has not completed")
	}
	switch name {
	case cl.PROFILING_COMMAND_QUEUED:
		return times.Queued
	case cl.PROFILING_COMMAND_SUBMIT:
		return times.Submitted
	case cl.PROFILING_COMMAND_START:
		return times.Started
	case cl.PROFILING_COMMAND_END, cl.PROFILING_COMMAND_COMPLETE:
		return times.Ended
	}
	return nil
}

func setEventCallback(a *struct {
	event  eventRef
	status int64
	callback
}) error {
	e, err := a.event.get()
	switch {
	case err != nil:
		return err
	case a.function == 0:
		return errNull("pfn_notify")
	case a.status < cl.COMPLETE || a.status > cl.SUBMITTED:
		return cl.INVALID_VALUE.Because("a callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE")
	}
	status, notify, event := queue.Status(cl.QUEUED-a.status), a.callback, uintptr(a.event)
	e.Hold()
	e.State.Notify(status, func(err error) {
		guest.Callback{Function: notify.function, Words: [4]uintptr{event, uintptr(executionStatus(status, err)), notify.data}, Held: event}.Post()
	})
	return nil
}
