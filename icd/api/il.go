package api

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/object"
	"clinker/translate/il"
)

func createProgramWithIL(a *struct {
	context contextRef
	module  *byte
	length  uint64
}) (*object.Program, error) {
	c, err := a.context.get()
	if err != nil {
		return nil, err
	}
	if a.module == nil {
		return nil, errNull("il")
	}
	return c.NewILProgram(slices.Clone(unsafe.Slice(a.module, a.length)))
}

func setProgramSpecializationConstant(a *struct {
	program  programRef
	id, size uint64
	value    *byte
}) error {
	switch p, err := a.program.get(); {
	case err != nil:
		return err
	case p.IL == nil:
		return cl.INVALID_PROGRAM.Because("the program was not made from SPIR-V")
	case a.value == nil:
		return errNull("spec_value")
	default:
		return p.SetConstant(uint32(a.id), unsafe.Slice(a.value, min(a.size, 1<<30)))
	}
}

func intermediateLanguages(d *object.Device) answers {
	var names []string
	var versions []nameVersion
	for minor := range uint32(il.LatestMinor + 1) {
		names, versions = append(names, fmt.Sprint("SPIR-V_1.", minor)), append(versions, versioned(version(1, minor), "SPIR-V")...)
	}
	support := il.Supported(&d.Target)
	return answers{
		cl.DEVICE_IL_VERSION:                      strings.Join(names, " "),
		cl.DEVICE_ILS_WITH_VERSION:                versions,
		cl.DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS: guest.LastingStrings(support.InstructionSets),
		cl.DEVICE_SPIRV_EXTENSIONS:                guest.LastingStrings(support.Extensions),
		cl.DEVICE_SPIRV_CAPABILITIES:              support.Capabilities,
	}
}
