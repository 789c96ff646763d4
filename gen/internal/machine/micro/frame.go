package micro

import (
	"iter"
	"unsafe"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Register is a word for each lane. A wave of 32 lanes uses the first half.
type Register = [64]uint32

// A Bank is an array of registers that a Ref can point into.
type Bank uint8

// The banks. The first five are all the VGPRs, as each kind of operand sees
// them: they differ only while MODE moves some of them.
const (
	Src0VGPRs Bank = iota
	Src1VGPRs
	Src2VGPRs
	DstVGPRs
	UnmovedVGPRs
	AGPRs
	VectorTemporaries
	VectorConstants

	SGPRs
	Specials
	ScalarTemporaries
	ScalarConstants

	bankCount
)

// VGPRViews is how many banks are the VGPRs.
const VGPRViews = UnmovedVGPRs + 1

// IsVGPR reports whether b is a view of the VGPRs.
func (b Bank) IsVGPR() bool { return b < VGPRViews }

// IsVector reports whether b holds Registers, and not single words.
func (b Bank) IsVector() bool { return b <= VectorConstants }

// The words of the bank Specials. Those below 256 are isa's special registers, by their index.
const (
	TTMP0 = 256
	TTMPs = 16

	SCC  = TTMP0 + TTMPs // a bool, so two words
	Mode = SCC + 2

	// The apertures have two words each, in the order of isa's numbers.
	SharedBase   = Mode + 2
	SharedLimit  = SharedBase + 2
	PrivateBase  = SharedLimit + 2
	PrivateLimit = PrivateBase + 2

	SpecialWords = PrivateLimit + 2
)

// The sizes of the scalar registers, and of the temporaries that one instruction may have at once.
const (
	SGPRCount            = 106
	MaxVectorTemporaries = 160
	MaxScalarTemporaries = 512
)

// Temporaries hold values within an instruction, so waves that take turns share them.
type Temporaries struct {
	Vector [MaxVectorTemporaries]Register
	Scalar [MaxScalarTemporaries]uint32
}

// A Ref is a register: its Bank in the low byte, and above that its offset in bytes.
// Translation checks each against the size of its bank, and nothing does afterwards.
type Ref uint32

// MaxBankBytes is as far as a Ref reaches.
const MaxBankBytes = 1 << 24

// At returns the Ref of a bank's register.
func At(bank Bank, index int) Ref { return Ref(bank).Plus(index) }

// Bank returns the bank that r is in.
func (r Ref) Bank() Bank { return Bank(r) }

// Plus returns the register n further on.
func (r Ref) Plus(n int) Ref {
	if r.Bank().IsVector() {
		n *= len(Register{})
	}
	return r + Ref(n*4)<<8
}

// A Window is memory that the vector code may reach directly.
type Window struct {
	Data unsafe.Pointer
	Size uint64
}

// A Frame is what micro-operations run on. The vector code knows its layout.
type Frame struct {
	Banks [bankCount]unsafe.Pointer
	Lanes int
	// HighLanes is all ones in a wave of 64 lanes, and otherwise zero.
	HighLanes uint32

	// End is the address of the operation at which the vector code stops.
	End uintptr

	// Fuel goes down by the Repeats of each Jump that is taken. The vector code
	// leaves to its caller a Jump that would make it negative.
	Fuel int64

	Global []Window // by the high 32 bits of an address
	LDS    Window

	// OnHost says, for each format with arithmetic, that the host can do as MODE
	// asks. It flushes either no denormals or, if Flushes, all of F32's and F64's.
	OnHost  [4]bool
	Flushes bool
	// AppliesOmod is all ones for each format whose results omod changes.
	AppliesOmod [4]uint32
	Env         float.Env

	// The rest is for checkers.

	// Undefined has, by [Slot], the lanes of a vector register or the bits of a scalar one that may be undefined.
	Undefined []uint64
	// LoggedGlobal and LoggedLDS are for loads that go into the Log. LDS must have all ones in DefinedLDS there.
	LoggedGlobal []Window
	LoggedLDS    Window
	DefinedLDS   unsafe.Pointer
	Log          *Log
}

// UseVGPRs points every view of the VGPRs at the registers from first.
func (f *Frame) UseVGPRs(first *Register) {
	for bank := range VGPRViews {
		f.Banks[bank] = unsafe.Pointer(first)
	}
}

// UseTemporaries sets the banks of temporaries.
func (f *Frame) UseTemporaries(t *Temporaries) {
	f.Banks[VectorTemporaries], f.Banks[ScalarTemporaries] = unsafe.Pointer(&t.Vector), unsafe.Pointer(&t.Scalar)
}

// UseConstants sets the banks of constants.
func (f *Frame) UseConstants(c *Constants) {
	f.Banks[VectorConstants] = unsafe.Pointer(unsafe.SliceData(c.vectors))
	f.Banks[ScalarConstants] = unsafe.Pointer(unsafe.SliceData(c.scalars))
}

// SetMode makes the frame's arithmetic that of a MODE.
func (f *Frame) SetMode(p float.Processor, mode uint32) {
	f.Env.Set(p, mode)
	for format := range f.AppliesOmod {
		f.AppliesOmod[format] = -uint32(lang.Bit(f.Env.Of(float.Format(format)).AppliesOmod()))
	}
	single := &f.Env.F32
	f.Flushes = single.FlushIn && single.FlushOut
	f.OnHost = [...]bool{
		float.F16:  f.Env.F16.Native(),
		float.BF16: f.Env.BF16.Native() && !f.Flushes,
		float.F32:  single.Rounding == float.NearestEven && single.FlushIn == single.FlushOut,
		float.F64:  f.Env.F64.Native() && !f.Flushes,
	}
}

func (f *Frame) pointer(r Ref) unsafe.Pointer { return unsafe.Add(f.Banks[r.Bank()], r>>8) }

// Vector returns a register of a vector bank.
func (f *Frame) Vector(r Ref) *Register { return (*Register)(f.pointer(r)) }

// Word returns a register of a scalar bank, or lane 0 of another.
func (f *Frame) Word(r Ref) *uint32 { return (*uint32)(f.pointer(r)) }

// Words returns neighbouring registers of a scalar bank.
func (f *Frame) Words(r Ref, count int) []uint32 { return unsafe.Slice(f.Word(r), count) }

// Scalar returns the 64 bits of two scalar registers.
func (f *Frame) Scalar(p Pair) uint64 { return Join(*f.Word(p.Lo), *f.Word(p.Hi)) }

// SetScalar sets two scalar registers.
func (f *Frame) SetScalar(p Pair, v uint64) { *f.Word(p.Hi), *f.Word(p.Lo) = uint32(v>>32), uint32(v) }

// Mask returns the bool at r.
func (f *Frame) Mask(r Ref) uint64 {
	if f.Lanes == 32 {
		return uint64(*f.Word(r))
	}
	return f.Scalar(Pair{r, r.Plus(1)})
}

// SetMask sets the bool at r.
func (f *Frame) SetMask(r Ref, mask uint64) {
	*f.Word(r) = uint32(mask)
	if f.Lanes == 64 {
		*f.Word(r.Plus(1)) = uint32(mask >> 32)
	}
}

// Join returns the 64 bits of two words.
func Join(low, high uint32) uint64 { return uint64(low) | uint64(high)<<32 }

// SetLanes sets the size of the wave.
func (f *Frame) SetLanes(lanes int) { f.Lanes, f.HighLanes = lanes, uint32((uint64(1)<<lanes-1)>>32) }

// LanesOf yields the lanes whose bits are set in a mask, lowest first.
func LanesOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(int(lowest(mask))); mask &= mask - 1 {
		}
	}
}
