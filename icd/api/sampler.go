package api

import (
	"clinker/icd/cl"
	"clinker/icd/object"
)

type newSampler struct {
	context                        contextRef
	normalised, addressing, filter uint64
}

func (a newSampler) create(properties []uint64) (*object.Sampler, error) {
	c, err := a.context.get()
	if err != nil {
		return nil, err
	}
	err = readProperties(properties, cl.INVALID_VALUE, map[uint64]*uint64{
		cl.SAMPLER_NORMALIZED_COORDS: &a.normalised, cl.SAMPLER_ADDRESSING_MODE: &a.addressing, cl.SAMPLER_FILTER_MODE: &a.filter,
	})
	switch {
	case !c.HasImages():
		return nil, errNoImages
	case err != nil:
		return nil, err
	case a.normalised > 1:
		return nil, cl.INVALID_VALUE.Because("normalized_coords is neither true nor false")
	case a.addressing < cl.ADDRESS_NONE || a.addressing > cl.ADDRESS_MIRRORED_REPEAT:
		return nil, cl.INVALID_VALUE.Because("%#x is no addressing mode", a.addressing)
	case a.filter != cl.FILTER_NEAREST && a.filter != cl.FILTER_LINEAR:
		return nil, cl.INVALID_VALUE.Because("%#x is no filter mode", a.filter)
	}
	return c.NewSampler(a.normalised != 0, uint32(a.addressing), uint32(a.filter), properties), nil
}

func createSampler(a *newSampler) (*object.Sampler, error) { return a.create(nil) }

func createSamplerWithProperties(a *struct {
	context    contextRef
	properties *uint64
}) (*object.Sampler, error) {
	return newSampler{a.context, 1, cl.ADDRESS_CLAMP, cl.FILTER_NEAREST}.create(propertyList(a.properties))
}

func samplerInfo(s *object.Sampler, name uint64) any {
	switch name {
	case cl.SAMPLER_REFERENCE_COUNT:
		return s.References()
	case cl.SAMPLER_CONTEXT:
		return s.Context.Handle()
	case cl.SAMPLER_NORMALIZED_COORDS:
		return s.Normalised
	case cl.SAMPLER_ADDRESSING_MODE:
		return s.Addressing
	case cl.SAMPLER_FILTER_MODE:
		return s.Filter
	case cl.SAMPLER_PROPERTIES:
		return s.Properties
	}
	return nil
}
