package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"clinker/spirv"
	"clinker/spirv/tools"
	"clinker/translate"
	"clinker/translate/il"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/target"
)

type compilation struct {
	defines, includeDirs    []string
	options, device, kernel string
	output                  string
	localSize               []uint
	disassemble, printIR    bool
}

func compileCommand() *cobra.Command {
	var c compilation
	cmd := &cobra.Command{
		Use:   "compile FILE",
		Short: "Compile OpenCL C or a SPIR-V kernel module to Vulkan SPIR-V, and validate it",
		Long:  "Compile OpenCL C or a SPIR-V kernel module to Vulkan SPIR-V, and validate it. Each kernel is one module. FILE - is standard input.",
		Args:  cobra.ExactArgs(1),
		RunE:  c.run,
	}
	f := cmd.Flags()
	f.StringArrayVarP(&c.defines, "define", "D", nil, "define the macro `NAME[=VALUE]`")
	f.StringArrayVarP(&c.includeDirs, "include", "I", nil, "look for headers in `DIR`")
	f.StringVar(&c.options, "options", "", "build `OPTIONS`, as for clBuildProgram")
	f.StringVarP(&c.device, "device", "d", "portable", "`DEVICE`: a number from 'clinker devices', or portable or minimal")
	f.StringVarP(&c.kernel, "kernel", "k", "", "compile only the kernel `NAME`")
	f.UintSliceVar(&c.localSize, "local-size", nil, "the work-group size `X[,Y[,Z]]` (default 64, or what the kernel requires)")
	f.StringVarP(&c.output, "output", "o", "", "write the module, or with -S its text, to `FILE`")
	f.BoolVarP(&c.disassemble, "disassemble", "S", false, "print the modules as text")
	f.BoolVar(&c.printIR, "print-ir", false, "print and verify the compiler's IR after each pass")
	_ = cmd.RegisterFlagCompletionFunc("device", cobra.FixedCompletions([]string{"portable", "minimal"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagDirname("include")
	return cmd
}

func (c *compilation) run(cmd *cobra.Command, args []string) error {
	device, err := chooseTarget(c.device)
	if err != nil {
		return err
	}
	name, text, err := c.read(args[0], cmd.InOrStdin())
	if err != nil {
		return err
	}
	program, log, err := c.build(device, name, text)
	fmt.Fprint(cmd.ErrOrStderr(), log)
	if err != nil {
		return errReported
	}
	kernels, err := c.chooseKernels(program)
	if err != nil {
		return err
	}
	var result []byte
	for _, k := range kernels {
		code, err := c.specialize(k, device, cmd.OutOrStdout())
		if err != nil {
			return err
		}
		if result, err = c.appendModule(result, k, code); err != nil {
			return err
		}
		if err := tools.Validate(code); err != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "clinker: kernel %s: %v\nThis is a fault in Clinker. Please report it.\n", k.Name, err)
			return errors.Join(errReported, c.print(cmd, result))
		}
	}
	if c.output != "" {
		return os.WriteFile(c.output, result, 0o666)
	}
	return c.print(cmd, result)
}

func (c *compilation) build(device *target.Target, name string, text []byte) (*translate.Program, string, error) {
	if !spirv.IsModule(text) {
		return translate.BuildFile(device, name, string(text), c.buildOptions())
	}
	module, err := il.Parse(text)
	if err != nil {
		return nil, fmt.Sprintf("%s: error: the module cannot be read: %v\n", name, err), err
	}
	return translate.BuildIL(device, translate.IL{Module: module}, c.buildOptions())
}

func (c *compilation) print(cmd *cobra.Command, text []byte) (err error) {
	if c.disassemble && c.output == "" {
		_, err = cmd.OutOrStdout().Write(text)
	}
	return err
}

func (c *compilation) read(path string, stdin io.Reader) (name string, text []byte, err error) {
	if path == "-" {
		text, err = io.ReadAll(stdin)
		return preprocess.Unnamed, text, err
	}
	in, _ := os.Stat(path)
	if out, err := os.Stat(c.output); err == nil && os.SameFile(in, out) {
		return "", nil, fmt.Errorf("the output %s would overwrite the source", c.output)
	}
	text, err = os.ReadFile(path)
	return path, text, err
}

func (c *compilation) buildOptions() string {
	words := []string{c.options}
	for _, macro := range c.defines {
		words = append(words, "-D", options.Quote(macro))
	}
	for _, dir := range c.includeDirs {
		words = append(words, "-I", options.Quote(dir))
	}
	return strings.Join(words, " ")
}

func chooseTarget(name string) (*target.Target, error) {
	switch name {
	case "portable":
		return target.Portable(), nil
	case "minimal":
		return target.Minimal(), nil
	}
	index, err := strconv.ParseUint(name, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("unknown device %q: give a number from 'clinker devices', or portable or minimal", name)
	}
	usable, _, err := findDevices()
	if err != nil {
		return nil, err
	}
	if int(index) >= len(usable) {
		return nil, fmt.Errorf("there is no device %d: see 'clinker devices'", index)
	}
	return &usable[index].Target, nil
}

func (c *compilation) chooseKernels(program *translate.Program) ([]*translate.Kernel, error) {
	kernels := program.Kernels()
	var names []string
	for _, k := range kernels {
		names = append(names, k.Name)
	}
	switch chosen := program.Kernel(c.kernel); {
	case chosen != nil:
		return []*translate.Kernel{chosen}, nil
	case len(kernels) == 0 && (c.kernel != "" || c.output != "" || c.disassemble):
		return nil, errors.New("the program has no kernel")
	case c.kernel != "":
		return nil, fmt.Errorf("there is no kernel %q; the program has: %s", c.kernel, strings.Join(names, ", "))
	case len(kernels) > 1 && c.output != "" && !c.disassemble:
		return nil, fmt.Errorf("a module holds one kernel; choose with --kernel among: %s", strings.Join(names, ", "))
	}
	return kernels, nil
}

func (c *compilation) specialize(k *translate.Kernel, device *target.Target, out io.Writer) ([]uint32, error) {
	launch, err := typicalLaunch(k, device, c.localSize)
	if err != nil {
		return nil, err
	}
	var plan translate.Plan
	k.Plan(launch, &plan)
	var observe func(string, *ir.Func)
	var broken error
	if c.printIR {
		observe = func(pass string, f *ir.Func) {
			fmt.Fprintf(out, "; after %s\n%v\n", pass, f)
			if err := ir.Verify(f); err != nil && broken == nil {
				broken = fmt.Errorf("invalid IR after %s: %w", pass, err)
			}
		}
	}
	shader, err := k.SpecializeObserved(&plan.Parts[0], observe)
	if err = errors.Join(broken, err); err != nil {
		return nil, err
	}
	return shader.Code, nil
}

func (c *compilation) appendModule(result []byte, k *translate.Kernel, code []uint32) ([]byte, error) {
	if !c.disassemble {
		return spirv.Bytes(code), nil
	}
	text, err := tools.Disassemble(code)
	return fmt.Appendf(result, "; kernel %s\n%s\n", k.Name, text), err
}
