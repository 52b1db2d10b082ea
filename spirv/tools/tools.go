// Package tools validates, assembles and disassembles SPIR-V with the SPIRV-Tools library.
// It serves the tests and the command line; the driver does not link it.
package tools

// #cgo LDFLAGS: -lSPIRV-Tools -l:libstdc++.a -static-libgcc -lm
// #include <stdlib.h>
// #include <spirv-tools/libspirv.h>
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// Validate checks a module against the rules of Vulkan 1.1, the oldest that a device may have.
func Validate(code []uint32) error {
	return call("invalid SPIR-V", code, func(context C.spv_const_context, words *C.uint32_t, problem *C.spv_diagnostic) C.spv_result_t {
		return C.spvValidateBinary(context, words, C.size_t(len(code)), problem)
	})
}

// Disassemble returns a module as text.
func Disassemble(code []uint32) (string, error) {
	const style = C.SPV_BINARY_TO_TEXT_OPTION_INDENT | C.SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
	var text C.spv_text
	err := call("unreadable SPIR-V", code, func(context C.spv_const_context, words *C.uint32_t, problem *C.spv_diagnostic) C.spv_result_t {
		return C.spvBinaryToText(context, words, C.size_t(len(code)), style, &text, problem)
	})
	if err != nil {
		return "", err
	}
	defer C.spvTextDestroy(text)
	return C.GoStringN(text.str, C.int(text.length)), nil
}

// Assemble makes a module of SPIR-V 1.4 from its text, and does not validate it.
func Assemble(text string) ([]uint32, error) {
	context, source := C.spvContextCreate(C.SPV_ENV_UNIVERSAL_1_4), C.CString(text)
	defer C.spvContextDestroy(context)
	defer C.free(unsafe.Pointer(source))
	var module C.spv_binary
	var problem C.spv_diagnostic
	result := C.spvTextToBinary(C.spv_const_context(context), source, C.size_t(len(text)), &module, &problem)
	if err := outcome("bad SPIR-V text", result, problem); err != nil {
		return nil, err
	}
	defer C.spvBinaryDestroy(module)
	return slices.Clone(unsafe.Slice((*uint32)(unsafe.Pointer(module.code)), module.wordCount)), nil
}

func call(failure string, code []uint32, tool func(C.spv_const_context, *C.uint32_t, *C.spv_diagnostic) C.spv_result_t) error {
	if len(code) == 0 {
		return errors.New(failure + ": the module is empty")
	}
	context := C.spvContextCreate(C.SPV_ENV_VULKAN_1_1)
	defer C.spvContextDestroy(context)
	var problem C.spv_diagnostic
	result := tool(C.spv_const_context(context), (*C.uint32_t)(unsafe.Pointer(&code[0])), &problem)
	return outcome(failure, result, problem)
}

func outcome(failure string, result C.spv_result_t, problem C.spv_diagnostic) error {
	defer C.spvDiagnosticDestroy(problem)
	switch {
	case result == C.SPV_SUCCESS:
		return nil
	case problem == nil:
		return fmt.Errorf("%s: error %d", failure, result)
	}
	return fmt.Errorf("%s: %s", failure, C.GoString(problem.error))
}
