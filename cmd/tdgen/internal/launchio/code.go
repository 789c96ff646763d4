package launchio

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/launch"
)

var (
	addressRange = regexp.MustCompile(`^0x([[:xdigit:]]{1,16})(?:-0x([[:xdigit:]]{1,16}))?$`)
	lineRange    = regexp.MustCompile(`^(?:(.+):)?(\d{1,9})(?:-(\d{1,9}))?$`)
)

func parseRange(first, last string, base int) (contains func(uint64) bool, err error) {
	low, _ := strconv.ParseUint(first, base, 64) // the patterns allow only what fits
	high, _ := strconv.ParseUint(cmp.Or(last, first), base, 64)
	if high < low {
		return nil, errors.New("the range ends before it starts")
	}
	return func(n uint64) bool { return low <= n && n <= high }, nil
}

// ParseCode reads a part of a kernel: addresses such as "0x100-0x140", lines such as
// "12-20" or "gemm.hip:12-20", or a function. Code that was inlined there is in it too.
func ParseCode(text string) (contains func(launch.Location) bool, err error) {
	if m := addressRange.FindStringSubmatch(text); m != nil {
		hasAddress, err := parseRange(m[1], m[2], 16)
		return func(l launch.Location) bool { return hasAddress(l.Address) }, err
	}
	hasFrame := func(f codeobject.Frame) bool { return isCalled(f.Function, text) }
	if m := lineRange.FindStringSubmatch(text); m != nil {
		var hasLine func(uint64) bool
		hasLine, err = parseRange(m[2], m[3], 10)
		hasFrame = func(f codeobject.Frame) bool {
			return hasLine(uint64(f.Line)) && (m[1] == "" || f.File == "" || strings.HasSuffix("/"+f.File, "/"+m[1]) || f.File == m[1])
		}
	}
	return func(l launch.Location) bool {
		return l.Symbol == text || hasFrame(l.Frame) || slices.ContainsFunc(l.InlinedAt, hasFrame)
	}, err
}

// isCalled reports whether a demangled function has a name, with or without its scope and parameters.
func isCalled(function, name string) bool {
	for _, rest := range []string{"(", "<"} {
		if before, _, found := strings.Cut(function+"(", name+rest); found && (before == "" || strings.HasSuffix(before, "::") || before == "void ") {
			return true
		}
	}
	return false
}
