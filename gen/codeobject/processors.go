package codeobject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// processors is indexed by the low byte of the header's flags.
var processors = [256]string{
	0x20: "gfx600", 0x21: "gfx601", 0x22: "gfx700", 0x23: "gfx701", 0x24: "gfx702", 0x25: "gfx703",
	0x26: "gfx704", 0x28: "gfx801", 0x29: "gfx802", 0x2a: "gfx803", 0x2b: "gfx810", 0x2c: "gfx900",
	0x2d: "gfx902", 0x2e: "gfx904", 0x2f: "gfx906", 0x30: "gfx908", 0x31: "gfx909", 0x32: "gfx90c",
	0x33: "gfx1010", 0x34: "gfx1011", 0x35: "gfx1012", 0x36: "gfx1030", 0x37: "gfx1031", 0x38: "gfx1032",
	0x39: "gfx1033", 0x3a: "gfx602", 0x3b: "gfx705", 0x3c: "gfx805", 0x3d: "gfx1035", 0x3e: "gfx1034",
	0x3f: "gfx90a", 0x40: "gfx940", 0x41: "gfx1100", 0x42: "gfx1013", 0x43: "gfx1150", 0x44: "gfx1103",
	0x45: "gfx1036", 0x46: "gfx1101", 0x47: "gfx1102", 0x48: "gfx1200", 0x49: "gfx1250", 0x4a: "gfx1151",
	0x4b: "gfx941", 0x4c: "gfx942", 0x4e: "gfx1201", 0x4f: "gfx950", 0x50: "gfx1310", 0x51: "gfx9-generic",
	0x52: "gfx10-1-generic", 0x53: "gfx10-3-generic", 0x54: "gfx11-generic", 0x55: "gfx1152", 0x57: "gfx1154", 0x58: "gfx1153",
	0x59: "gfx12-generic", 0x5a: "gfx1251", 0x5b: "gfx12-5-generic", 0x5c: "gfx1172", 0x5d: "gfx1170", 0x5e: "gfx1171",
	0x5f: "gfx9-4-generic", 0x62: "gfx11-7-generic", 0x63: "gfx13-generic",
}

// RunsOn reports whether the object is for a processor such as "gfx90a", or for
// a generic one that covers it. A target ID such as "gfx90a:xnack-" also rules
// out an object that needs the opposite setting.
func (o *Object) RunsOn(targetID string) bool {
	return subtarget.Runs(cmp.Or(o.TargetID, o.Processor), targetID)
}

// settingsOf returns what follows the processor in a target ID, from the header's flags.
func settingsOf(processor string, version int, flags uint32) string {
	switch {
	case version >= 4: // each feature has two bits: unsupported, any, off or on
		sramecc := [4]string{2: ":sramecc-", 3: ":sramecc+"}
		xnack := [4]string{2: ":xnack-", 3: ":xnack+"}
		return sramecc[flags>>10&3] + xnack[flags>>8&3]
	case version != 0 && flags&0x200 == 0 && slices.Contains([]string{"gfx906", "gfx908", "gfx90a"}, processor):
		return ":sramecc-" // LLVM sets the older flag for "any" too, so only its absence says something
	}
	return ""
}

// renamed holds the numbers in version 2 notes that are not a processor's own.
var renamed = map[string]string{
	"gfx800": "gfx802", "gfx804": "gfx803", "gfx901": "gfx900", "gfx903": "gfx902", "gfx905": "gfx904", "gfx907": "gfx906",
}

// processorInNote reads version 2's note of the instruction set.
func processorInNote(note []byte) string {
	if len(note) < 16 {
		return ""
	}
	major, minor, stepping := le.Uint32(note[4:]), le.Uint32(note[8:]), le.Uint32(note[12:])
	name := fmt.Sprintf("gfx%d%d%x", major, minor, stepping)
	if slices.Contains(processors[:], name) {
		return name
	}
	return renamed[name]
}
