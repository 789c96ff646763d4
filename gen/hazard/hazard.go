// Package hazard finds the waits and wait states that AMD GPU code lacks,
// without running it, and places them in code that has none.
//
// The hardware does not stop an instruction whose operand is still being
// loaded, and on older processors not even one that follows too closely on
// another. Such code works most of the time. [Check] and [CheckObject] follow
// every path through it, and [Place] returns what has to be inserted.
//
// The rules come with a target's tables, from defs/Hazards.td.
package hazard

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Kind is a kind of finding.
type Kind string

// The kinds.
const (
	Wait   Kind = "wait"   // something is used while an instruction that a counter tracks is outstanding
	Hazard Kind = "hazard" // two instructions are too close together
)

// A Site is an instruction at its address.
type Site struct {
	Address uint64
	Inst    isa.Inst
}

// A Finding is an instruction that can come too early.
type Finding struct {
	Kind               Kind
	Producer, Consumer Site

	// Repair goes before the instruction at the address Before. That is the
	// consumer, unless a barrier between the two has to be held back.
	Repair []isa.Inst
	Before uint64

	Message string // what is wrong with the consumer, and the repair
	Note    string // what the producer is
	Source  string // where the rule comes from

	// Doubtful says that compilers keep to the rule, but that breaking it may do no harm. A launch does not report it.
	Doubtful bool
}

// A DecodeError is a word that a path leads to, and that is no instruction. What follows it has not been checked.
type DecodeError struct {
	Address uint64
	Err     error
}

func (e *DecodeError) Error() string { return fmt.Sprintf("at %#x: %v", e.Address, e.Err) }

// Unwrap returns the decoder's error.
func (e *DecodeError) Unwrap() error { return e.Err }

// Check returns the findings in code that is at an address and starts with its
// first byte, in the order of their consumers. Each assumes that those before
// it have been repaired. With a [DecodeError] it also returns those that it has.
func Check(target *isa.Target, code []byte, address uint64) ([]Finding, error) {
	c, err := newChecker(target)
	if err != nil {
		return nil, err
	}
	return c.check(code, address)
}

// CheckObject yields the findings in each function of a code object, one
// function at a time. It goes on after a [DecodeError], and stops after any
// other. targetFor returns the target for a wave size, which is 0 if the
// object has no kernel to say. The settings of the object's target ID are added to it.
func CheckObject(o *codeobject.Object, targetFor func(waveSize int) (*isa.Target, error)) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		kernels, _ := o.Kernels() // code can be checked even if it cannot be launched
		waveSizes, usual := map[uint64]int{}, 0
		for _, k := range kernels {
			waveSizes[k.Entry], usual = k.Descriptor.WaveSize, cmp.Or(usual, k.Descriptor.WaveSize)
		}
		checkers := map[int]*checker{}
		for address, code := range functions(o, waveSizes) {
			size := cmp.Or(waveSizes[address], usual)
			if checkers[size] == nil {
				target, err := targetFor(size)
				if err == nil {
					target, err = withSettings(target, o)
				}
				if err == nil {
					checkers[size], err = newChecker(target)
				}
				if err != nil {
					yield(Finding{}, err)
					return
				}
			}
			findings, err := checkers[size].check(code, address)
			for _, f := range findings {
				if !yield(f, nil) {
					return
				}
			}
			if _, isLocal := errors.AsType[*DecodeError](err); err != nil && (!yield(Finding{}, err) || !isLocal) {
				return
			}
		}
	}
}

// withSettings adds what an object says of XNACK, on which some rules depend.
func withSettings(target *isa.Target, o *codeobject.Object) (*isa.Target, error) {
	if o.TargetID == "" {
		return target, nil
	}
	target, err := target.ForCode(o.TargetID)
	if err != nil || o.Version != 2 && o.Version != 3 || strings.Contains(target.ID(), "xnack") {
		return target, err
	}
	return target.ForCode(o.Processor + ":xnack-") // such an object has no way to promise that it runs with either
}

// functions yields the code from each function or kernel to the next, or to the next variable.
func functions(o *codeobject.Object, kernels map[uint64]int) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		for _, s := range o.Sections {
			if !s.Executable {
				continue
			}
			isCode := map[uint64]bool{0: true} // by offset
			for _, sym := range s.Symbols {
				offset := sym.Address - s.Address
				switch _, isKernel := kernels[sym.Address]; {
				case sym.Type == codeobject.KernelHeader:
					isCode[offset], isCode[offset+codeobject.KernelHeaderSize] = false, true
				case sym.Type == elf.STT_OBJECT:
					if isCode[offset] = false; sym.Size > 0 && sym.Size%4 == 0 {
						if _, known := isCode[offset+sym.Size]; !known {
							isCode[offset+sym.Size] = true
						}
					}
				case sym.Type == elf.STT_FUNC || isKernel:
					isCode[offset] = true
				}
			}
			size := uint64(len(s.Data))
			starts := append(slices.Sorted(maps.Keys(isCode)), size)
			for i, start := range starts[:len(starts)-1] {
				if start < size && isCode[start] && !yield(s.Address+start, s.Data[start:min(starts[i+1], size)]) {
					return
				}
			}
		}
	}
}
