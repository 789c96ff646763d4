package launch

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/subtarget"
)

// Open prepares a kernel from assembly, or from any file that [codeobject.ReadAll]
// takes. The name is as for [codeobject.FindKernel], and may be "" if there is one
// kernel. The processor may be "" if the file names just one. newTarget is a generated
// package's NewTarget, and is given "" or "+wavefrontsize64" for its features.
func Open(file []byte, name, processor string, newTarget func(cpu, attrs string) (*isa.Target, error), operations []engine.Operation) (*Kernel, error) {
	return OpenWith(codeobject.Sources{}, file, name, processor, newTarget, operations)
}

// OpenWith is [Open] for assembly that includes other files, or needs symbols to be defined.
func OpenWith(sources codeobject.Sources, file []byte, name, processor string, newTarget func(cpu, attrs string) (*isa.Target, error), operations []engine.Operation) (*Kernel, error) {
	targetFor := func(declared string, waveSize int) (*isa.Target, error) {
		cpu, attrs := cmp.Or(processor, declared), ""
		if cpu == "" {
			return nil, errors.New("it does not name a known processor, so give one with -mcpu")
		}
		if waveSize == 64 { // wherever there is a choice, the default is 32
			attrs = "+" + subtarget.Wave64
		}
		return newTarget(cpu, attrs)
	}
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
		if target, err = targetFor(asmfile.Sources(sources).Declared(file, processor)); err == nil {
			objects = make([]*codeobject.Object, 1)
			objects[0], err = sources.Assemble(target, file)
		}
	}
	if err != nil {
		return nil, err
	}
	kernel, err := codeobject.FindKernel(name, objects...)
	if err != nil {
		return nil, err
	}
	if o := kernel.Object; target == nil {
		if processor != "" && o.Processor != "" && !o.RunsOn(processor) { // before a wave size that it lacks hides the cause
			return nil, wrongProcessor(kernel, processor)
		}
		if target, err = targetFor(o.TargetID, kernel.Descriptor.WaveSize); err != nil {
			return nil, err
		}
	}
	return Prepare(kernel, target, operations)
}
