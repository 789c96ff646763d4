package launch

import (
	"slices"

	"github.com/tdgen/tdgen/gen/codeobject"
)

// A Location is a place in a kernel's code.
type Location = codeobject.Location

// Locate returns where a wave's PC is. Outside the code, the Address is the PC.
func (k *Kernel) Locate(pc uint64) Location {
	if l, isCode := k.source.Object.Locate(pc - imageAddress); isCode {
		return l
	}
	return Location{Address: pc}
}

// stack returns the calls that led to a location, innermost first. calls has their PCs, outermost first.
func (k *Kernel) stack(l Location, calls []uint64) []codeobject.Frame {
	frames := slices.Clone(l.InlinedAt)
	for _, pc := range slices.Backward(calls) {
		call := k.Locate(pc)
		frames = append(append(frames, call.Frame), call.InlinedAt...)
	}
	// clang gives an OpenCL kernel a stub that only calls its body.
	all := append([]codeobject.Frame{l.Frame}, frames...)
	if n := len(all); n >= 2 && all[n-1].Function == all[n-2].Function {
		frames = frames[:len(frames)-1]
	}
	return frames
}
