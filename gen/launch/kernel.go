// Package launch runs a kernel on a grid of workgroups, set up as the HSA ABI says.
//
//	kernel, err := launch.Open(file, "saxpy", "", amdgpu.NewTarget, amdgpu.Operations())
//	...
//	config := launch.Config{Grid: launch.Size{X: 4}, Block: launch.Size{X: 256}}
//	err = kernel.Run(ctx, config, launch.Value[float32](2), launch.Buffer(x), launch.Buffer(y))
//
// The target must know the kernel's instructions, so for compiled kernels amdgpu
// is a package that tdgen has generated from LLVM's tree.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
)

// A Kernel is loaded and ready to run, any number of times and from any goroutine.
// Its runs share the code object's variables.
type Kernel struct {
	source  *codeobject.Kernel
	target  *isa.Target
	program *engine.Program
	image   []byte
	inputs  []codeobject.Input
	varying []varyingInput

	sharedAperture, privateAperture uint32 // the high halves of their addresses
}

// imageAddress is where the code object is, since it is the first thing that each run maps.
var imageAddress = new(engine.Buffers).Map("", nil)

// Open prepares a kernel from assembly, or from any file that [codeobject.ReadAll]
// takes. The name may be "" if there is one kernel, and the processor if the file
// names just one. newTarget is a generated package's NewTarget.
func Open(file []byte, name, processor string, newTarget func(cpu, attrs string) (*isa.Target, error), operations []engine.Operation) (*Kernel, error) {
	targets := targetMaker(newTarget)
	var target *isa.Target
	objects, err := codeobject.ReadAll(file, processor)
	switch {
	case !errors.Is(err, codeobject.ErrFormat):
	case len(file) == 0:
		err = errors.New("it is empty")
	case asmfile.IsBinary(file):
		err = fmt.Errorf("it has bytes that are not text, so it is not assembly, and it is %w", err)
	case !asmfile.HasKernel(file):
		err = errors.New("it is neither a code object nor assembly with an .amdhsa_kernel block")
	default:
		declared, waveSize := asmfile.Declared(file)
		if target, err = targets.with(cmp.Or(processor, declared), waveSize); err == nil {
			objects = make([]*codeobject.Object, 1)
			objects[0], err = codeobject.Assemble(target, file)
		}
	}
	if err != nil {
		return nil, err
	}
	kernel, err := codeobject.FindKernel(name, objects...)
	if err == nil && target == nil {
		target, err = targets.forMachineCode(kernel.Object, cmp.Or(processor, kernel.Object.Processor), kernel.Descriptor.WaveSize)
	}
	if err != nil {
		return nil, err
	}
	return Prepare(kernel, target, operations)
}

// Prepare loads a kernel's code object. The target must have the kernel's processor and wave size.
// From gfx11, give it +real-true16 if the code may use the high halves of registers.
func Prepare(kernel *codeobject.Kernel, target *isa.Target, operations []engine.Operation) (*Kernel, error) {
	if kernel == nil || target == nil {
		return nil, errors.New("a launch needs a kernel and a target")
	}
	o, d := kernel.Object, &kernel.Descriptor
	switch {
	case o.Processor != "" && !o.RunsOn(target.Name()):
		return nil, fmt.Errorf("%s is for %s, and not for %s", kernel.Name, o.TargetID, target.Name())
	case d.WaveSize != target.WaveSize():
		return nil, fmt.Errorf("%s has waves of %d lanes, but the target has %d", kernel.Name, d.WaveSize, target.WaveSize())
	}
	image, err := o.Load(imageAddress)
	if err != nil {
		return nil, err
	}
	start, end := codeSpan(o)
	if end > uint64(len(image)) || start > end {
		return nil, errors.New("malformed code object: its code is outside its segments")
	}
	opts := engine.Options{Address: imageAddress + start, Entry: kernel.Entry - start}
	if d.Preloaded > 0 && target.Generation() == 9 {
		opts.Entry += 256 // past the code that loads the arguments where firmware does not
	}
	opts.VGPRs, opts.AGPRs = vectorRegisters(d, target)
	k := &Kernel{source: kernel, target: target, image: image, inputs: d.Inputs(target)}
	k.varying = varyingInputs(k.inputs)
	if err := k.checkInputs(); err != nil {
		return nil, err
	}
	// The engine gets a copy, since a stray store could change the image.
	if k.program, err = engine.Prepare(target, operations, slices.Clone(image[start:end]), opts); err != nil {
		return nil, fmt.Errorf("%s: %w", kernel.Name, err)
	}
	return k, k.findApertures()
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
		return min(total, ofEachKind), min(max(total-firstAGPR, 0), ofEachKind)
	case target.HasFeature("mai-insts"):
		return total, total
	default:
		_, most := asmfile.VGPRFile(target, d.WaveSize)
		return min(total, most), 0
	}
}

func (k *Kernel) checkInputs() error {
	const mostSGPRs = 64 // twice what any processor sets up
	for _, in := range k.inputs {
		if r := in.Register; r.File == isa.SGPR && r.Index+r.Dwords > mostSGPRs {
			return fmt.Errorf("the descriptor of %s asks for its %s in %s, which no processor sets up", k.source.Name, in.Kind, r)
		}
	}
	return nil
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
