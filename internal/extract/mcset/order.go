package mcset

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// chooseByteOrder takes the order from a bit called BigEndian in the target's
// record, which LLVM's do not have, or else from the dialect.
func (x *extractor) chooseByteOrder() {
	_, known := dialects[x.target.Name()]
	big, declared := x.target.Value("BigEndian").Int()
	x.Tables.BigEndian = big != 0 || !declared && x.dialect.bigEndian
	matters := slices.ContainsFunc(x.Tables.Instructions, func(in mc.Instruction) bool { return len(in.Pattern) > 8 })
	if matters && !declared && !known {
		x.NoByteOrder = warning(x.target, "byte order", fmt.Sprintf("%s may be big-endian or little-endian: "+
			"put `bit BigEndian = 1;` or `bit BigEndian = 0;` in its record", x.target.Name()))
		x.NoByteOrder.Severity = tdparse.Error
	}
}
