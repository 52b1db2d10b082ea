// Core is the Go part of the driver, built as libclinker-core.so. Only the gate calls it.
package main

import "C"

import (
	"unsafe"

	"clinker/icd/api"
)

//export clinker_start
func clinker_start(gate unsafe.Pointer) int32 { return int32(api.Start(gate)) }

//export clinker_call
func clinker_call(entry uint32, call unsafe.Pointer) int32 {
	return int32(api.Serve(entry, (*api.Call)(call)))
}

func main() {}
