package asm

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// An Int is an integer constant.
type Int int64

// A Float is a floating-point constant. It is rounded to the type of its operand. For
// a packed operand it means what it does in assembly, where OpSelHi chooses its halves.
type Float float64

// Bits is a constant as its operand holds it, such as 0x7f800000 for an infinity of 32 bits.
type Bits uint64

func (n Int) text(*Kernel) (string, error)  { return strconv.FormatInt(int64(n), 10), nil }
func (b Bits) text(*Kernel) (string, error) { return fmt.Sprintf("%#x", uint64(b)), nil }

func (f Float) text(*Kernel) (string, error) {
	if math.IsInf(float64(f), 0) || math.IsNaN(float64(f)) {
		return "", errors.New("give an infinity or a NaN as Bits")
	}
	text := strconv.FormatFloat(float64(f), 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text, nil
}

// A decorated register has some text on either side.
type decorated struct {
	of            register
	before, after string
}

func (d decorated) text(k *Kernel) (string, error) {
	text, err := d.of.text(k)
	return d.before + text + d.after, err
}

func (d decorated) neg() decorated {
	if rest, negative := strings.CutPrefix(d.before, "-"); negative {
		return decorated{d.of, rest, d.after}
	}
	return decorated{d.of, "-" + d.before, d.after}
}

func (d decorated) abs() decorated { return decorated{d.of, "|", d.after + "|"} }

// A Half is 16 bits of a VGPR. Only processors from gfx11, with the feature real-true16, can name the high one.
type Half struct {
	anySource
	isHalf
	isHalfOrVGPR
	decorated
}

// Lo returns the register's low half.
func (r VGPR) Lo() Half { return Half{decorated: decorated{of: r.register, after: ".l"}} }

// Hi returns the register's high half.
func (r VGPR) Hi() Half { return Half{decorated: decorated{of: r.register, after: ".h"}} }

// A signed register is a float source that is negated, or whose absolute value is taken.
type (
	Signed16 struct {
		isFloatSource
		isHalf
		decorated
	}
	Signed32 struct {
		isFloatSource
		x1
		decorated
	}
	Signed64 struct {
		isFloatSource
		x2
		decorated
	}
)

// Extended is an SDWA source whose selected part is sign-extended.
type Extended struct {
	isIntSource
	x1
	decorated
}

// Sext returns the register with its sign extended.
func (r VGPR) Sext() Extended { return Extended{decorated: decorated{r.register, "sext(", ")"}} }

// Neg returns the float negated.
func (r Half) Neg() Signed16 { return Signed16{decorated: r.neg()} }

// Abs returns the float's absolute value.
func (r Half) Abs() Signed16 { return Signed16{decorated: r.abs()} }

// Neg returns the float negated.
func (r VGPR) Neg() Signed32 { return Signed32{decorated: decorated{of: r.register}.neg()} }

// Abs returns the float's absolute value.
func (r VGPR) Abs() Signed32 { return Signed32{decorated: decorated{of: r.register}.abs()} }

// Neg returns the float negated.
func (r SGPR) Neg() Signed32 { return Signed32{decorated: decorated{of: r.register}.neg()} }

// Abs returns the float's absolute value.
func (r SGPR) Abs() Signed32 { return Signed32{decorated: decorated{of: r.register}.abs()} }

// Neg returns the float negated.
func (r VGPR2) Neg() Signed64 { return Signed64{decorated: decorated{of: r.register}.neg()} }

// Abs returns the float's absolute value.
func (r VGPR2) Abs() Signed64 { return Signed64{decorated: decorated{of: r.register}.abs()} }

// Neg returns the float negated.
func (r SGPR2) Neg() Signed64 { return Signed64{decorated: decorated{of: r.register}.neg()} }

// Abs returns the float's absolute value.
func (r SGPR2) Abs() Signed64 { return Signed64{decorated: decorated{of: r.register}.abs()} }

// Neg returns the float negated.
func (r Signed16) Neg() Signed16 { return Signed16{decorated: r.neg()} }

// Neg returns the float negated.
func (r Signed32) Neg() Signed32 { return Signed32{decorated: r.neg()} }

// Neg returns the float negated.
func (r Signed64) Neg() Signed64 { return Signed64{decorated: r.neg()} }

type off struct {
	isVectors
	isOptionalVGPR
	isOptionalSGPR
	isBufferAddress
}

func (off) text(*Kernel) (string, error) { return "off", nil }

// Off stands for a register that is left out, as "off" does in assembly.
var Off off

// A List is the parts of an image's address, in registers that need not be in a row.
type List []Vectors

func (List) anyVectors() {}

func (l List) text(k *Kernel) (string, error) {
	texts := make([]string, len(l))
	for i, part := range l {
		err := errors.New("a part of the list is nil")
		if part != nil {
			texts[i], err = part.text(k)
		}
		if err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(texts, ", ") + "]", nil
}

// A HardwareRegister is the operand of s_getreg_b32 and s_setreg_b32.
type HardwareRegister struct {
	Name         string // such as "HW_REG_MODE"
	Offset, Size int    // of some of its bits; zeros for all
}

func (r HardwareRegister) text(k *Kernel) (string, error) {
	if r.Offset == 0 && r.Size == 0 {
		return Name("hwreg(" + r.Name + ")").text(k)
	}
	return Name(fmt.Sprintf("hwreg(%s, %d, %d)", r.Name, r.Offset, r.Size)).text(k)
}

// A Name is an operand that assembly spells in words, such as "sendmsg(MSG_DEALLOC_VGPRS)", "instid0(VALU_DEP_1)" or "mrt0".
type Name string

func (n Name) text(*Kernel) (string, error) {
	if strings.ContainsAny(string(n), ";/") {
		return "", fmt.Errorf("%q is not a name", string(n))
	}
	return string(n), nil
}
