package isa

import (
	"fmt"
	"strings"
)

// An Op identifies an operation, whatever its encoding and processor: it is
// "v_max3_f32" also where the mnemonic is v_max3_num_f32. Generated packages
// have a constant for each.
type Op string

// OpDual is the operation of a VOPD pair; [Inst.Dual] gives its halves.
const OpDual Op = "v_dual"

// A Format is a family of encodings. DPP and SDWA extend a format, and are [Flags].
type Format string

// The formats.
const (
	FormatSOP1    Format = "SOP1"
	FormatSOP2    Format = "SOP2"
	FormatSOPK    Format = "SOPK"
	FormatSOPC    Format = "SOPC"
	FormatSOPP    Format = "SOPP"
	FormatSMEM    Format = "SMEM" // and SMRD
	FormatVOP1    Format = "VOP1"
	FormatVOP2    Format = "VOP2"
	FormatVOPC    Format = "VOPC"
	FormatVOP3    Format = "VOP3"
	FormatVOP3P   Format = "VOP3P" // with MFMA and WMMA
	FormatVOPD    Format = "VOPD"
	FormatVINTRP  Format = "VINTRP"
	FormatVINTERP Format = "VINTERP"
	FormatLDSDIR  Format = "LDSDIR"
	FormatDS      Format = "DS"
	FormatFLAT    Format = "FLAT"
	FormatGLOBAL  Format = "GLOBAL"
	FormatSCRATCH Format = "SCRATCH"
	FormatMUBUF   Format = "MUBUF"
	FormatMTBUF   Format = "MTBUF"
	FormatMIMG    Format = "MIMG" // with VIMAGE and VSAMPLE
	FormatEXP     Format = "EXP"
)

// A Field names a modifier. Those without a constant go by their name in
// assembly, as in Field("byte_sel").
type Field string

// The common fields. Values are as the hardware encodes them.
const (
	FieldClamp         Field = "clamp"
	FieldOMod          Field = "omod"      // 1 is mul:2, 2 is mul:4, 3 is div:2
	FieldOpSel         Field = "op_sel"    // bit i is element i of the array
	FieldOpSelHi       Field = "op_sel_hi" // likewise
	FieldDPPCtrl       Field = "dpp_ctrl"
	FieldDPP8          Field = "dpp8" // three bits a lane, lane 0 lowest
	FieldRowMask       Field = "row_mask"
	FieldBankMask      Field = "bank_mask"
	FieldBoundCtrl     Field = "bound_ctrl"
	FieldFetchInactive Field = "fi"
	FieldDstSel        Field = "dst_sel"    // 0 to 3 are bytes, 4 and 5 words, 6 the dword
	FieldDstUnused     Field = "dst_unused" // 0 pads, 1 sign-extends, 2 preserves
	FieldSrc0Sel       Field = "src0_sel"
	FieldSrc1Sel       Field = "src1_sel"
	FieldOffset        Field = "offset" // sign-extended where it is signed
	FieldOffset0       Field = "offset0"
	FieldOffset1       Field = "offset1"
	FieldCachePolicy   Field = "cpol" // glc 1, slc 2, dlc 4, scc 16; from gfx12, th in bits 0-2 and scope in 3-4
)

// Flags are facts about an instruction.
type Flags uint64

// The flags. Reads and Writes are for registers that the operation uses of
// its own accord, whatever its operands are.
const (
	MayLoad Flags = 1 << iota
	MayStore
	Atomic
	AtomicReturn
	Branch
	Call
	Return
	Convergent
	DPP16
	DPP8
	SDWA
	Packed
	True16
	Fake16
	ReadsExec
	WritesExec
	ReadsVCC
	WritesVCC
	ReadsSCC
	WritesSCC
	ReadsM0
	WritesM0
	ReadsMode
	WritesMode
	ReadsFlatScratch
	Conditional // a Branch that may go on to the next instruction
	KeepsHalf   // its 16-bit result leaves the other half of the VGPR as it was
)

var flagNames = [...]string{
	"MayLoad", "MayStore", "Atomic", "AtomicReturn", "Branch", "Call", "Return", "Convergent",
	"DPP16", "DPP8", "SDWA", "Packed", "True16", "Fake16",
	"ReadsExec", "WritesExec", "ReadsVCC", "WritesVCC", "ReadsSCC", "WritesSCC",
	"ReadsM0", "WritesM0", "ReadsMode", "WritesMode", "ReadsFlatScratch", "Conditional", "KeepsHalf",
}

// String returns the flags' names, as in "MayLoad|ReadsExec".
func (f Flags) String() string { return joinBits("", flagNames[:], uint64(f)) }

// GoString returns the flags as a Go expression.
func (f Flags) GoString() string { return joinBits("isa.", flagNames[:], uint64(f)) }

// joinBits names the bits of a set.
func joinBits(prefix string, bitNames []string, set uint64) string {
	var names []string
	for i, name := range bitNames {
		if set&(1<<i) != 0 {
			names = append(names, prefix+name)
		}
	}
	if rest := set >> len(bitNames) << len(bitNames); rest != 0 || set == 0 {
		names = append(names, fmt.Sprintf("%#x", rest))
	}
	return strings.Join(names, "|")
}

// A Role is what an operand is for.
type Role uint8

// The roles. Sources are numbered as the operation uses them, so the constant
// of v_fmamk is Src1 and the accumulator of v_fmac is Src2.
const (
	Dst      Role = iota + 1 // the result
	SDst                     // a lane mask that is written: a comparison's result or a carry
	Src0                     // the first source
	Src1                     // the second source
	Src2                     // the third source, a carry-in or a lane mask
	Old                      // the destination's earlier value, where part of it survives
	Imm                      // a number in the instruction word, such as a branch's offset in words
	Data                     // what is stored, or an atomic's operand
	Data1                    // the second datum of a DS instruction
	Addr                     // a vector address; an image instruction may have several
	SAddr                    // a scalar base address
	SOffset                  // a scalar offset
	Resource                 // a buffer or image descriptor
	Sampler                  // a sampler descriptor
	Other                    // any other operand
	Dst1                     // a second result: of a swap, the register of Src0
	Scale0                   // the scales of a matrix product's Src0
	Scale1                   // the scales of its Src1
	Index                    // where the elements of a sparse matrix are
	LDSAddr                  // where in LDS an asynchronous copy puts or finds its data

	roleCount
)

var roleNames = [...]string{
	"", "Dst", "SDst", "Src0", "Src1", "Src2", "Old", "Imm", "Data", "Data1",
	"Addr", "SAddr", "SOffset", "Resource", "Sampler", "Other", "Dst1", "Scale0", "Scale1", "Index", "LDSAddr",
}

// String returns the role's name.
func (r Role) String() string { return enumName("", "Role", roleNames[:], uint8(r)) }

// GoString returns the role as a Go expression.
func (r Role) GoString() string { return enumName("isa.", "Role", roleNames[:], uint8(r)) }

// A Type is what an operand holds. Of a wider one, such as a matrix, it is what
// each register holds, or each pair. Bits that have no meaning as a number, and
// floats of 8 bits or fewer, count as integers. An Imm has no type.
type Type uint8

// The types.
const (
	I16 Type = iota + 1
	I32
	I64
	F16
	BF16
	F32
	F64
	V2I16
	V2F16
	V2BF16
	V2F16Splat // a V2F16 whose inline floating-point constants fill both halves
)

var typeNames = [...]string{"", "I16", "I32", "I64", "F16", "BF16", "F32", "F64", "V2I16", "V2F16", "V2BF16", "V2F16Splat"}

// String returns the type's name.
func (t Type) String() string { return enumName("", "Type", typeNames[:], uint8(t)) }

// GoString returns the type as a Go expression.
func (t Type) GoString() string { return enumName("isa.", "Type", typeNames[:], uint8(t)) }

// A File says where an operand's value is.
type File uint8

// The files.
const (
	VGPR     File = iota + 1
	AGPR          // accumulation registers
	SGPR          // scalar registers
	TTMP          // the trap handler's scalar registers
	Special       // Index is one of VCCLo, M0 and so on
	Constant      // the value is in the instruction
)

var fileNames = [...]string{"", "VGPR", "AGPR", "SGPR", "TTMP", "Special", "Constant"}

// String returns the file's name.
func (f File) String() string { return enumName("", "File", fileNames[:], uint8(f)) }

func enumName(prefix, typ string, names []string, v uint8) string {
	if v == 0 || int(v) >= len(names) {
		return fmt.Sprintf("%s%s(%d)", prefix, typ, v)
	}
	return prefix + names[v]
}
