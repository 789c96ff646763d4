// Package launch runs a kernel on a grid of workgroups, set up as the HSA ABI says,
// and finds what would go wrong on hardware.
//
//	kernel, err := launch.Open(file, "saxpy", "", amdgpu.NewTarget, amdgpu.Operations())
//	...
//	config := launch.Config{Grid: launch.Size{X: 4}, Block: launch.Size{X: 256}}
//	err = kernel.Run(ctx, config, launch.Value[float32](2), launch.Buffer(x), launch.Buffer(y))
//
// The target must know the kernel's instructions, so for compiled kernels amdgpu
// is a package that tdgen has generated from LLVM's tree.
//
// Package array reads, writes and compares .npy files. A simulator that has its own
// memory and schedule starts from [Kernel.Dispatch].
package launch

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A Kernel is loaded and ready to run, any number of times and from any goroutine.
// Its runs share the code object's variables.
type Kernel struct {
	*module
	source  *codeobject.Kernel
	name    string // for messages
	types   func() []string
	program *engine.Program

	inputs  []codeobject.Input
	defined []isa.Operand // the inputs' registers
	mode    uint32

	sharedAperture, privateAperture uint32 // the high halves of their addresses
}

// imageAddress is where the code object is, since it is the first thing that each run maps.
var imageAddress = new(engine.Buffers).Map("", nil)

func nameOf(kernel *codeobject.Kernel) string {
	return spell.Printable(codeobject.Demangle(kernel.Name))
}

func wrongProcessor(kernel *codeobject.Kernel, id string) error {
	return fmt.Errorf("%s is for %s, and not for %s", nameOf(kernel), kernel.Object.TargetID, id)
}

// Prepare loads a kernel's code object, and runs the constructors of its variables. The
// target must have the kernel's processor and wave size. Settings such as sramecc come from the code object.
func Prepare(kernel *codeobject.Kernel, target *isa.Target, operations []engine.Operation) (k *Kernel, err error) {
	if kernel == nil || target == nil {
		return nil, errors.New("a launch needs a kernel and a target")
	}
	m := &module{target: target, operations: operations}
	if o := kernel.Object; o.Processor != "" {
		if m.target, err = target.ForCode(o.TargetID); err != nil {
			return nil, wrongProcessor(kernel, target.ID())
		}
	}
	if m.image, err = kernel.Object.Load(imageAddress); err != nil {
		return nil, err
	}
	if k, err = m.prepare(kernel); err != nil {
		return nil, err
	}
	if err := k.construct(); err != nil {
		return nil, err
	}
	return k, nil
}

func (m *module) prepare(kernel *codeobject.Kernel) (k *Kernel, err error) {
	k = &Kernel{module: m, source: kernel, name: nameOf(kernel), types: sync.OnceValue(kernel.ParameterTypes)}
	if err := k.checkNeeds(); err != nil {
		return nil, err
	}
	start, end := codeSpan(kernel.Object)
	if end > uint64(len(m.image)) || start > end {
		return nil, errors.New("malformed code object: its code is outside its segments")
	}
	const nameableSGPRs = 106
	d := &kernel.Descriptor
	opts := engine.Options{Address: imageAddress + start, Entry: kernel.Entry - start, SGPRs: min(d.SGPRs(m.target), nameableSGPRs)}
	if d.Preloaded > 0 && m.target.Generation() == 9 {
		opts.Entry += 256 // past the code that loads the arguments where firmware does not
	}
	opts.VGPRs, opts.AGPRs = vectorRegisters(d, m.target)
	if err := k.readInputs(); err != nil {
		return nil, err
	}
	// The engine gets a copy, since a stray store could change the image.
	code := slices.Clone(m.image[start:end])
	if stub, ok := k.printfStub(); ok && stub-start < uint64(len(code)) {
		copy(code[stub-start:], "\xff\xff\xff\xff") // no instruction, so that a call is a fault
	}
	if k.program, err = engine.Prepare(m.target, m.operations, code, opts); err != nil {
		return nil, fmt.Errorf("%s: %w", k.name, err)
	}
	return k, k.findApertures()
}

// checkNeeds refuses a kernel that asks for what a launch cannot give it.
func (k *Kernel) checkNeeds() error {
	d, m := &k.source.Descriptor, k.source.Metadata
	switch {
	case d.WaveSize != k.target.WaveSize():
		return fmt.Errorf("%s has waves of %d lanes, but the target has %d", k.name, d.WaveSize, k.target.WaveSize())
	case d.TrapsOnExceptions():
		return fmt.Errorf("%w: %s asks for traps on arithmetic exceptions (.amdhsa_exception_*), and none is ever raised", errors.ErrUnsupported, k.name)
	case m != nil && slices.Max(m.ClusterSize[:]) > 1:
		return fmt.Errorf("%w: %s needs clusters of %s workgroups", errors.ErrUnsupported, k.name, triple(m.ClusterSize))
	}
	return nil
}

func codeSpan(o *codeobject.Object) (start, end uint64) {
	start = math.MaxUint64
	for _, s := range o.Sections {
		if s.Executable && len(s.Data) > 0 {
			start, end = min(start, s.Address), max(end, s.Address+s.Size)
		}
	}
	return start, end
}

func vectorRegisters(d *codeobject.Descriptor, target *isa.Target) (vgprs, agprs int) {
	const ofEachKind = 256
	switch total := d.VGPRs(target); {
	case target.HasFeature("gfx90a-insts"): // one file holds both
		firstAGPR := (int(d.Rsrc3&63) + 1) * 4
		return min(total, firstAGPR), min(max(total-firstAGPR, 0), ofEachKind)
	case target.HasFeature("mai-insts"):
		return total, total
	default:
		_, most := objfile.VGPRFile(target, d.WaveSize)
		return min(total, most), 0
	}
}

// Variable returns the memory of one of the code object's variables, to read or
// set between runs.
func (k *Kernel) Variable(name string) ([]byte, bool) {
	s, ok := k.source.Object.Symbol(name)
	if size := uint64(len(k.image)); !ok || s.Address > size || s.Size > size-s.Address {
		return nil, false
	}
	return k.image[s.Address:][:s.Size:s.Size], true
}
