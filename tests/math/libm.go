// Package accuracy measures the math built-ins against the host's long double functions.
package accuracy

/*
#cgo LDFLAGS: -lm
#include "libm.h"
*/
import "C"

import "unsafe"

// exact is (high + low) 2^exponent, which is finer and wider than a double.
type exact struct {
	high, low float64
	exponent  int
}

// libm returns the reference function of a name. Functions of one argument ignore y.
func libm(name string) func(x, y float64) exact {
	for _, entry := range unsafe.Slice(C.references, C.reference_count) {
		if C.GoString(entry.name) == name {
			return func(x, y float64) exact {
				value := C.evaluate(entry, C.double(x), C.double(y))
				return exact{float64(value.high), float64(value.low), int(value.exponent)}
			}
		}
	}
	panic("no reference for " + name)
}
