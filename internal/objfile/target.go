package objfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A TargetID is a processor, with the settings that some code needs.
type TargetID struct {
	Processor      string
	SRAMECC, XNACK Setting
}

// A Setting says what code needs of a feature. The numbers are those in an ELF header.
type Setting uint32

// The settings.
const (
	Unsupported Setting = iota
	Any
	Off
	On
)

// withSRAMECC serves definitions that lack the feature, since it changes no instruction.
var withSRAMECC = strings.Fields("gfx906 gfx908 gfx90a gfx942 gfx950 gfx9-4-generic gfx1250 gfx1251 gfx12-5-generic")

// TargetOf returns the ID of a target.
func TargetOf(t *isa.Target) TargetID {
	id := ParseTargetID(t.ID())
	if t.HasFeature("sramecc-support") || slices.Contains(withSRAMECC, id.Processor) {
		id.SRAMECC = cmp.Or(id.SRAMECC, Any)
	}
	if t.HasFeature("xnack-support") {
		id.XNACK = cmp.Or(id.XNACK, Any)
	}
	return id
}

// ParseTargetID reads one such as "gfx90a:xnack-". A setting that it does not name is Unsupported.
func ParseTargetID(text string) TargetID {
	parts := strings.Split(text, ":")
	id := TargetID{Processor: cmp.Or(codeNames[parts[0]], parts[0])}
	for _, part := range parts[1:] {
		switch part {
		case "sramecc-":
			id.SRAMECC = Off
		case "sramecc+":
			id.SRAMECC = On
		case "xnack-":
			id.XNACK = Off
		case "xnack+":
			id.XNACK = On
		}
	}
	return id
}

// With returns the ID with the settings that another names.
func (id TargetID) With(other TargetID) (TargetID, error) {
	if other.SRAMECC != Unsupported && id.SRAMECC == Unsupported || other.XNACK != Unsupported && id.XNACK == Unsupported {
		return id, fmt.Errorf("%s does not have every setting in %s", id.Processor, other)
	}
	id.SRAMECC, id.XNACK = cmp.Or(other.SRAMECC, id.SRAMECC), cmp.Or(other.XNACK, id.XNACK)
	return id, nil
}

func (id TargetID) String() string {
	return id.Processor + [...]string{Off: ":sramecc-", On: ":sramecc+"}[id.SRAMECC] + [...]string{Off: ":xnack-", On: ":xnack+"}[id.XNACK]
}

// WithTriple returns the ID as metadata has it.
func (id TargetID) WithTriple() string { return "amdgcn-amd-amdhsa--" + id.String() }

// IsGeneric reports whether the processor stands for a family.
func (id TargetID) IsGeneric() bool { return strings.HasSuffix(id.Processor, "-generic") }

// Version returns the parts of the processor's number, such as 9, 0 and 10 for gfx90a.
// A generic processor has those of its first member.
func (id TargetID) Version() (major, minor, stepping int64) {
	digits := strings.TrimPrefix(id.Processor, "gfx")
	if id.IsGeneric() {
		_, _ = fmt.Sscanf(digits, "%d-%d", &major, &minor) // the second may be missing
		return major, minor, 0
	}
	if n := len(digits); n >= 3 {
		major, _ = strconv.ParseInt(digits[:n-2], 10, 64)
		minor, _ = strconv.ParseInt(digits[n-2:n-1], 16, 64)
		stepping, _ = strconv.ParseInt(digits[n-1:], 16, 64)
	}
	return major, minor, stepping
}

// codeNames are the older names of processors, which no file holds.
var codeNames = map[string]string{
	"tahiti": "gfx600", "pitcairn": "gfx601", "verde": "gfx601", "hainan": "gfx602", "oland": "gfx602",
	"kaveri": "gfx700", "hawaii": "gfx701", "kabini": "gfx703", "mullins": "gfx703", "bonaire": "gfx704",
	"carrizo": "gfx801", "iceland": "gfx802", "tonga": "gfx802", "fiji": "gfx803", "polaris10": "gfx803",
	"polaris11": "gfx803", "tongapro": "gfx805", "stoney": "gfx810",
}
