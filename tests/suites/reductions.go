package main

import "regexp"

// reduction shortens the CTS's sub-tests whose names match, beyond what --wimpy does. docs/conformance.md lists each.
type reduction struct {
	names   *regexp.Regexp
	options []string
	// last are options that must follow the sub-test's name.
	last []string
	// mask is added to CLINKER_MASK.
	mask string
}

func within(names string) *regexp.Regexp {
	return regexp.MustCompile("^" + ctsPrefix + "(" + names + ")")
}

var reductions = []reduction{
	{names: within("allocations/"), options: []string{"single", "10%"}},
	{names: within("bruteforce/"), options: []string{"-[1024]"}},
	// These allow a float sum the spread of five orders of its terms, which with few terms a sixth order can exceed.
	{names: within("c11_atomics/atomic_fetch_(add|sub)"), last: []string{"-internalIterations", "100"}},
	{names: within("c11_atomics/"), last: []string{"-internalIterations", "100", "-maxDeviceThreads", "128"}},
	{names: within("conversions/|half/"), options: []string{"-[4096]"}},
	{names: within("thread_dimensions/.*1d"), options: []string{"-b", "16777216", "-n", "4194304"}},
	{names: within("thread_dimensions/.*2d"), options: []string{"-b", "67108864", "-n", "4096"}},
	{names: within("thread_dimensions/.*3d"), options: []string{"-b", "1048576", "-n", "32"}},
	// The 1D sub-test covers the other channel orders.
	{names: within(`image_streams/(1Darray|[23]D)`), options: []string{"CL_RGBA"}, mask: "memory"},
	// These make images as large as the device's memory allows.
	{names: within(`basic/imagedim`), mask: "memory"},
	{names: within(`cl_\w+_images/|cl_get_info/|image_streams/|kernel_image_methods/|samplerless_reads/`), mask: "memory"},
}

func reductionOf(name string) reduction {
	for _, r := range reductions {
		if r.names.MatchString(name) {
			return r
		}
	}
	return reduction{}
}

// long matches the sub-tests that take many seconds even so, mostly in the Vulkan driver's compiler.
var long = within(`basic/(async_.*(local|global)$|arrayimagecopy3d|imagearraycopy3d|explicit_s2v|hiloeo|vector_creation|vload_|vstore_)|c11_atomics/atomic_(compare|exchange|fetch)|` +
	`conversions/|events/waitlists|image_streams/\d|integer_ops/(vector_scalar|quick_u?long)|relationals/shuffle|subgroups/subgroup_functions|vectors/vec_align`)
