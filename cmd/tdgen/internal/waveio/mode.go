package waveio

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
)

// declaredMode returns the MODE that the file gives the function in which the program starts.
func (p *Program) declaredMode(text []byte, target *isa.Target) (mode uint32, ok bool) {
	const rsrc1Offset = 48
	descriptors := map[string][]byte{}
	for _, k := range p.file.Kernels {
		descriptors[k.Name] = k.Descriptor
	}
	var descriptor []byte
	function := 0 // how many have ended before it
	for i := range p.file.Items {
		it := &p.file.Items[i]
		label, isLabel := it.Label()
		if it.Section != p.entry.Section {
			continue
		} else if it.Offset >= p.entry.Offset && !isLabel && (it.IsInstruction || it.Size > 0 && descriptor != nil) {
			break
		}
		if functionEnd.MatchString(label) {
			function, descriptor = function+1, nil
		} else if descriptors[label] != nil {
			descriptor = descriptors[label]
		}
	}
	var d codeobject.Descriptor
	if len(descriptor) >= rsrc1Offset+4 {
		d.Rsrc1, ok = binary.LittleEndian.Uint32(descriptor[rsrc1Offset:]), true
	} else {
		d.Rsrc1, ok = rsrc1FromLLC(text, function)
	}
	return d.Mode(target), ok
}

var (
	computeRsrc1 = regexp.MustCompile(`\.AMDGPU\.config.*\n\s*\.long\s+47176\s*\n\s*\.long\s+([1-9]\d*)`)
	modeComments = regexp.MustCompile(`(?m)^; FloatMode: (\d+)\s*\n; IeeeMode: ([01])`)
	palRsrc1     = regexp.MustCompile(`_PGM_RSRC1\w*\)':\s*(0x[[:xdigit:]]+)`)
	endOfCode    = regexp.MustCompile(`(?m)^\.Lfunc_end\d+:`)
)

// rsrc1FromLLC reads what llc writes where there is no descriptor: for compute, a table
// of registers before the function; for PAL, metadata, which is
// read if the file has one function; and for any shader, comments after it.
// A function that is called has neither, since it runs in its caller's mode.
func rsrc1FromLLC(text []byte, function int) (rsrc1 uint32, ok bool) {
	var clean strings.Builder
	for line := range asmfile.Lines(text) {
		clean.WriteString(line.Text + "\n")
	}
	parts := endOfCode.Split(clean.String(), function+3)
	if len(parts) < function+2 {
		return 0, false
	}
	number := func(digits string) uint32 {
		n, _ := strconv.ParseUint(digits, 0, 32)
		return uint32(n)
	}
	if m := computeRsrc1.FindStringSubmatch(parts[function]); m != nil {
		return number(m[1]), true
	}
	if m := palRsrc1.FindStringSubmatch(parts[1]); m != nil && len(parts) == 2 {
		return number(m[1]), true
	}
	if m := modeComments.FindStringSubmatch(parts[function+1]); m != nil {
		const floatModeShift, dx10Clamp, ieeeShift = 12, 1 << 21, 23
		return number(m[1])&0xff<<floatModeShift | dx10Clamp | number(m[2])<<ieeeShift, true
	}
	return 0, false
}
