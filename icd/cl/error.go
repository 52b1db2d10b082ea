// Package cl has OpenCL's constants, named as in its headers, and its errors.
package cl

import "fmt"

// Code is an OpenCL error code.
type Code int32

// Error is a code with the reason for it.
type Error struct {
	Code   Code
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// Because makes an error. The reason is one sentence, which names the argument and the rule.
func (c Code) Because(format string, args ...any) error {
	return &Error{c, fmt.Sprintf(format, args...)}
}
