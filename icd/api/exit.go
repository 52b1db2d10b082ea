package api

import (
	"strings"

	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/icd/trace"
)

func closeCore() {
	object.Close()
	trace.Close()
}

// noteLateCall counts a release that comes during exit, as from a static destructor. Nothing is destroyed any longer.
func noteLateCall(a *struct {
	object  handle.Handle
	pointer uintptr
	entry   uint64
}) error {
	name := served[a.entry].name
	if c, ok := handle.Lookup[*object.Context](a.object); ok && name == "clSVMFree" {
		if m, err := allocationAt(c, a.pointer); err == nil {
			m.Unreference()
		}
	}
	if o, ok := handle.Lookup[interface{ Unreference() (int32, bool) }](a.object); ok && strings.HasPrefix(name, "clRelease") {
		o.Unreference()
	}
	return nil
}

func listLeaks() {
	if leaks := object.Leaks(); leaks != "" {
		guest.Warn(leaks)
	}
}
