package asm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A Modifier follows an instruction's operands, and is spelled as in assembly. One that has
// no name here is a conversion, such as Modifier("index_key:1"). One that the
// instruction does not take on the processor is an error.
type Modifier string

// Of a result.
const (
	Clamp Modifier = "clamp"
	Mul2  Modifier = "mul:2"
	Mul4  Modifier = "mul:4"
	Div2  Modifier = "div:2"
)

// Of an access to memory.
const (
	Offen Modifier = "offen" // a buffer's address has an offset
	Idxen Modifier = "idxen" // a buffer's address has an index
	GDS   Modifier = "gds"
	Unorm Modifier = "unorm"
	D16   Modifier = "d16"
	A16   Modifier = "a16"

	// The methods whose names end in Rtn, Lds and Tfe add these.
	Returning Modifier = "return" // whichever bit of the cache policy makes an atomic return the old value
	LDS       Modifier = "lds"
	TFE       Modifier = "tfe"
)

// Cache policies. SC0, SC1 and NT are those of gfx942 and gfx950, and scopes those of gfx12 and later.
const (
	GLC         Modifier = "glc"
	SLC         Modifier = "slc"
	DLC         Modifier = "dlc"
	SC0         Modifier = "sc0"
	SC1         Modifier = "sc1"
	NT          Modifier = "nt"
	ScopeSE     Modifier = "scope:SCOPE_SE"
	ScopeDevice Modifier = "scope:SCOPE_DEV"
	ScopeSystem Modifier = "scope:SCOPE_SYS"
)

// Of DPP, which takes the first source from another lane.
const (
	RowMirror     Modifier = "row_mirror"
	RowHalfMirror Modifier = "row_half_mirror"
	RowBcast15    Modifier = "row_bcast:15"
	RowBcast31    Modifier = "row_bcast:31"
	WaveShl       Modifier = "wave_shl:1"
	WaveShr       Modifier = "wave_shr:1"
	WaveRol       Modifier = "wave_rol:1"
	WaveRor       Modifier = "wave_ror:1"
	BoundCtrl     Modifier = "bound_ctrl:1" // a lane with no source reads 0
	FetchInactive Modifier = "fi:1"
)

// A Part is what SDWA selects of a register.
type Part string

// The parts.
const (
	Byte0 Part = "BYTE_0"
	Byte1 Part = "BYTE_1"
	Byte2 Part = "BYTE_2"
	Byte3 Part = "BYTE_3"
	Word0 Part = "WORD_0"
	Word1 Part = "WORD_1"
)

// What SDWA leaves in the rest of a result. Without either, it is preserved.
const (
	UnusedPad  Modifier = "dst_unused:UNUSED_PAD"
	UnusedSext Modifier = "dst_unused:UNUSED_SEXT"
)

func named(name string, value any) Modifier { return Modifier(fmt.Sprint(name, ":", value)) }

func listed(name string, values []int) Modifier {
	return named(name, strings.ReplaceAll(fmt.Sprint(values), " ", ","))
}

// Offset is added to an address.
func Offset(bytes int) Modifier { return named("offset", bytes) }

// Offset0 is the first offset of an LDS instruction that has two, in its own units.
func Offset0(n int) Modifier { return named("offset0", n) }

// Offset1 is the second.
func Offset1(n int) Modifier { return named("offset1", n) }

// Hint is a temporal hint of gfx12 and later, such as "TH_LOAD_NT".
func Hint(name string) Modifier { return named("th", name) }

// Dim is the shape of an image, such as "SQ_RSRC_IMG_2D".
func Dim(name string) Modifier { return named("dim", name) }

// DMask has a bit for each of an image's channels.
func DMask(channels int) Modifier { return named("dmask", channels) }

// RowShl shifts each row of 16 lanes toward lane 0.
func RowShl(lanes int) Modifier { return named("row_shl", lanes) }

// RowShr shifts each row away from lane 0.
func RowShr(lanes int) Modifier { return named("row_shr", lanes) }

// RowRor rotates each row.
func RowRor(lanes int) Modifier { return named("row_ror", lanes) }

// RowShare gives one lane of a row to all.
func RowShare(lane int) Modifier { return named("row_share", lane) }

// RowXMask reads the lane whose number differs in some bits.
func RowXMask(bits int) Modifier { return named("row_xmask", bits) }

// RowMask has a bit for each row that is written.
func RowMask(rows int) Modifier { return named("row_mask", rows) }

// BankMask has a bit for each four lanes of a row that are written.
func BankMask(banks int) Modifier { return named("bank_mask", banks) }

// DstSel chooses where the result goes.
func DstSel(p Part) Modifier { return named("dst_sel", p) }

// Src0Sel chooses what is read of the first source.
func Src0Sel(p Part) Modifier { return named("src0_sel", p) }

// Src1Sel chooses what is read of the second source.
func Src1Sel(p Part) Modifier { return named("src1_sel", p) }

// CBSZ is the size of a matrix product's broadcast.
func CBSZ(n int) Modifier { return named("cbsz", n) }

// ABID is the block of A that is broadcast.
func ABID(n int) Modifier { return named("abid", n) }

// BLGP is the pattern in which B's lanes are grouped.
func BLGP(n int) Modifier { return named("blgp", n) }

// BitOp3 is the truth table of v_bitop3.
func BitOp3(table int) Modifier { return named("bitop3", table) }

// OpSel has 1 for each source, and then the result, that uses its high half.
func OpSel(bits ...int) Modifier { return listed("op_sel", bits) }

// OpSelHi is [OpSel] for the high half of a packed result.
func OpSelHi(bits ...int) Modifier { return listed("op_sel_hi", bits) }

// NegLo has 1 for each packed source that is negated for the low result.
func NegLo(bits ...int) Modifier { return listed("neg_lo", bits) }

// NegHi is [NegLo] for the high result.
func NegHi(bits ...int) Modifier { return listed("neg_hi", bits) }

// QuadPerm gives the lane that each of four reads.
func QuadPerm(a, b, c, d int) Modifier { return listed("quad_perm", []int{a, b, c, d}) }

// DPP8 gives the lane that each of eight reads.
func DPP8(lanes [8]int) Modifier { return listed("dpp8", lanes[:]) }

func (m Modifier) isHint() bool { return strings.HasPrefix(string(m), "th:") }

func (m Modifier) isCachePolicy() bool {
	return m.isHint() || slices.Contains([]Modifier{GLC, SLC, DLC, SC0, SC1, NT, ScopeSE, ScopeDevice, ScopeSystem, "scc", "nv", "scale_offset"}, m)
}

// textOf puts the words of the cache policy together, as assembly needs them.
func (k *Kernel) textOf(op isa.Op, modifiers []Modifier) string {
	var others, policy string
	for _, m := range modifiers {
		if m == Returning {
			if m = k.returning(op); slices.Contains(modifiers, m) || slices.ContainsFunc(modifiers, Modifier.isHint) {
				continue
			}
		}
		if m.isCachePolicy() {
			policy += " " + string(m)
		} else {
			others += " " + string(m)
		}
	}
	return others + policy
}

func (k *Kernel) returning(op isa.Op) Modifier {
	switch t := k.draft.Target; {
	case t.Generation() >= 12:
		return Hint("TH_ATOMIC_RETURN")
	case t.HasFeature("gfx940-insts") && !strings.HasPrefix(string(op), "s_"):
		return SC0
	}
	return GLC
}
