// Package symbolic prints and parses the operands that are numbers with a
// syntax of their own, such as hwreg(...) and row_shl:1. LLVM's records only
// name these, so the facts about each are here.
package symbolic

import "github.com/tdgen/tdgen/internal/subtarget"

// Traits are facts about an instruction that change how its operands read.
type Traits struct {
	Scalar  bool // scalar memory
	Buffer  bool // goes through a buffer descriptor
	Segment bool // global or scratch, not flat
	Atomic  bool
	Store   bool
}

// Params describe one operand. The first group is given to Bind, which works out the rest.
type Params struct {
	Traits
	Chip    *subtarget.Chip
	Name    string
	Default int64
	Count   int // the length of an array
	Width   int // in bits

	Min, Max int64
	Words    []string // what a modifier may start with
	Quiet    bool     // its default is not printed
	Optional bool     // it may be left out
	signed   bool
	bias     int64  // is added to a value to encode it
	prefix   string // " name:"
}

// Decode returns the value that an operand's bits stand for.
func (p *Params) Decode(raw uint64) int64 {
	unused := (64 - p.Width) & 63
	if p.signed {
		return int64(raw<<unused) >> unused
	}
	return int64(raw<<unused>>unused) - p.bias
}

// Encode returns the bits for a value from Min to Max.
func (p *Params) Encode(v int64) uint64 { return uint64(v+p.bias) & (1<<p.Width - 1) }

// A Kind is one syntax. A modifier prints its own leading space, and parses its own name.
type Kind struct {
	Print func(b []byte, p *Params, v int64) []byte
	Parse func(s *Scanner, p *Params) int64
	// Valid, if set, rules out bits that mean nothing.
	Valid func(p *Params, raw uint64) bool
	setup []func(*Params)
}

func newKind(print func([]byte, *Params, int64) []byte, parse func(*Scanner, *Params) int64, setup ...func(*Params)) *Kind {
	return &Kind{Print: print, Parse: parse, setup: setup}
}

func (k *Kind) validIf(valid func(*Params, uint64) bool) *Kind {
	k.Valid = valid
	return k
}

// kindNamed is a switch and not a map so that nothing runs at init.
func kindNamed(name string) *Kind {
	switch name {
	// Operands with a place in the text.
	case "imm":
		return newKind(printImm, parseExpr, eitherSign)
	case "unsigned":
		return newKind(printHex, parseExpr)
	case "signed":
		return newKind(printLowHex, parseExpr, eitherSign, signed)
	case "branch":
		return newKind(printBranch, parseExpr, eitherSign, signed)
	case "endpgm":
		return newKind(printEndpgm, parseExpr, quiet)
	case "smem-offset":
		return newKind(printHex, parseExpr, smemOffset, optional)
	case "version":
		return newKind(printVersion, parseExpr, eitherSign)
	case "waitcnt":
		return newKind(printWaitcnt, parseWaitcnt, eitherSign)
	case "depctr":
		return newKind(printDepCtr, parseDepCtr, eitherSign)
	case "delay":
		return newKind(printDelay, parseDelay)
	case "wait-event":
		return newKind(printWaitEvent, parseWaitEvent, eitherSign)
	case "hwreg":
		return newKind(printHwreg, parseHwreg)
	case "sendmsg":
		return newKind(printSendMsg, parseSendMsg)
	case "gpr-idx":
		return newKind(printGPRIndex, parseGPRIndex, upTo(15))
	case "exp-target":
		return newKind(printExportTarget, parseExportTarget)
	case "interp-slot":
		return newKind(printInterpSlot, parseInterpSlot)
	case "interp-attr":
		return newKind(printInterpAttr, parseInterpAttr)

	// Modifiers.
	case "flag":
		return newKind(printFlag, parseFlag, negatable, quiet)
	case "int-clamp": // gfx6 and gfx7 have the bit, but it does nothing for integers
		return newKind(printFlag, parseFlag, negatable, quiet, upTo(0))
	case "r128":
		return newKind(printFlag, parseFlag, r128OrA16, negatable, quiet)
	case "int":
		return newKind(printNamed, parseNamed, quiet)
	case "int-always":
		return newKind(printNamed, parseNamed, optional)
	case "hex":
		return newKind(printNamedHex, parseNamed, quiet)
	case "hex-always":
		return newKind(printNamedHex, parseNamed, optional)
	case "bitop3":
		return newKind(printBitOp3, parseNamed, quiet)
	case "array":
		return newKind(printArray, parseArray, quiet)
	case "array-always":
		return newKind(printArray, parseArray, optional)
	case "omod":
		return newKind(printOMod, parseOMod, quiet, startsWith("mul", "div"))
	case "offset":
		return newKind(printNamed, parseNamed, bufferOffset, quiet).validIf(atMostMax)
	case "flat-offset":
		return newKind(printNamed, parseNamed, flatOffset, quiet)
	case "named-smem-offset":
		return newKind(printNamedHex, parseNamed, smemOffset, func(p *Params) { p.Optional = p.Chip.Gen >= 12 })
	case "swizzle":
		return newKind(printSwizzle, parseSwizzle, quiet)
	case "cpol":
		return cachePolicy()
	case "format":
		return newKind(printFormat, parseFormat, bufferFormat, quiet)
	case "dim":
		return newKind(printDim, parseDim)
	case "dpp-ctrl":
		return newKind(printDPPControl, parseDPPControl, dppControlWords).validIf(validDPPControl)
	case "dpp8":
		return newKind(printDPP8, parseDPP8)
	case "dpp8-fi": // the low bits of the source codes 0xe9 and 0xea
		return newKind(printNamed, parseNamed, quiet, upTo(1), func(p *Params) { p.bias = 1 }).validIf(atMostMax)
	case "bound-ctrl":
		return newKind(printNamed, parseBoundControl, quiet)
	case "sdwa-sel":
		return enum("BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD").alwaysWithDefault(6)
	case "sdwa-unused":
		return enum("UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE").alwaysWithDefault(2)
	case "matrix-fmt":
		return enum("MATRIX_FMT_FP8", "MATRIX_FMT_BF8", "MATRIX_FMT_FP6", "MATRIX_FMT_BF6", "MATRIX_FMT_FP4")
	case "matrix-scale":
		return enum("MATRIX_SCALE_ROW0", "MATRIX_SCALE_ROW1")
	case "matrix-scale-fmt":
		return enum("MATRIX_SCALE_FMT_E8", "MATRIX_SCALE_FMT_E5M3", "MATRIX_SCALE_FMT_E4M3")
	}
	return nil
}

// Bind returns the kind with a name, or nil, and completes the operand's Params for it.
func Bind(name string, p *Params) *Kind {
	k := kindNamed(name)
	if k == nil {
		return nil
	}
	p.Width = max(p.Width, p.Count)
	p.Max, p.Words = 1<<p.Width-1, []string{p.Name}
	for _, setup := range k.setup {
		setup(p)
	}
	p.prefix = " " + p.Name + ":"
	return k
}

func optional(p *Params) { p.Optional = true }

func quiet(p *Params) { p.Optional, p.Quiet = true, true }

func signed(p *Params) { p.signed = true }

// eitherSign lets a field be written as a signed or an unsigned number.
func eitherSign(p *Params) { p.Min = -(p.Max + 1) / 2 }

func upTo(most int64) func(*Params) { return func(p *Params) { p.Max = most } }

func startsWith(words ...string) func(*Params) { return func(p *Params) { p.Words = words } }

func atMostMax(p *Params, raw uint64) bool { return raw-uint64(p.bias) <= uint64(p.Max) }
