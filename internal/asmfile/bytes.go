package asmfile

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"

	"github.com/tdgen/tdgen/gen/isa"
)

// Decode yields the instructions in a list of bytes such as "0x01,0x71,...", or
// in place of one, an error. Bytes run on from line to line, but those between
// brackets must be exactly one instruction. It also reads words such as 7E000301,
// alone or in the comments of llvm-objdump's listing.
func Decode(target *isa.Target, data []byte) iter.Seq2[isa.Inst, *Error] {
	skip := func(code []byte, err error) int {
		if errors.Is(err, isa.ErrTruncated) {
			return len(code)
		}
		return 4
	}
	return DecodeWith(Codec[isa.Inst]{Decode: target.Decode, Skip: skip}, data)
}

// An Instruction is one of any target.
type Instruction interface{ Len() int }

// A Codec decodes a target's instructions.
type Codec[I Instruction] struct {
	Decode    func(code []byte) (I, error)
	Skip      func(code []byte, err error) int // how many bytes to pass over after an error
	BigEndian bool                             // of words such as 7E000301
}

// DecodeWith is [Decode] for any target.
func DecodeWith[I Instruction](codec Codec[I], data []byte) iter.Seq2[I, *Error] {
	return func(yield func(I, *Error) bool) {
		d := decoder[I]{Codec: codec, yield: yield}
		if fault := checkBase(data); fault != nil {
			d.report(fault)
			return
		}
		for line := range Lines(data) {
			if d.readLine(line); d.stopped {
				return
			}
		}
		if d.bracket != nil {
			d.fail(*d.bracket, `this "[" has no "]"`)
			return
		}
		d.drain(0)
	}
}

type place struct {
	line   Line
	column int
}

// lookahead is more than the longest instruction has.
const lookahead = 32

type decoder[I Instruction] struct {
	Codec[I]
	yield   func(I, *Error) bool
	stopped bool

	code    []byte  // what has been read, but not decoded
	places  []place // one for each byte of code
	bracket *place  // the one that is open
}

func (d *decoder[I]) emit(in I, err *Error) { d.stopped = d.stopped || !d.yield(in, err) }

func (d *decoder[I]) report(err *Error) {
	var none I
	d.emit(none, err)
}

func (d *decoder[I]) fail(at place, message string) {
	d.report(&Error{Line: at.line, Column: at.column, Message: message})
}

func (d *decoder[I]) drop(n int) { d.code, d.places = d.code[n:], d.places[n:] }

func (d *decoder[I]) readLine(line Line) {
	// A line with a fault gives no bytes, since the rest of it would be out of step.
	fields, fault := fieldsOf(line)
	if fault != nil {
		d.flush()
		d.report(fault)
		return
	}
	for _, f := range fields {
		switch at := (place{line, f.column}); {
		case f.text == "[":
			if d.bracket != nil {
				d.fail(*d.bracket, `this "[" has no "]"`)
			}
			d.flush()
			d.bracket = &at
		case f.text == "]" && d.bracket == nil:
			d.flush()
			d.fail(at, `this "]" has no "["`)
		case f.text == "]":
			d.decodeBracketed()
			d.flush()
		default:
			if f.size == 4 && d.BigEndian {
				f.value = uint64(bits.ReverseBytes32(uint32(f.value)))
			}
			for i := range f.size {
				d.code, d.places = append(d.code, byte(f.value>>(8*i))), append(d.places, at)
			}
			if d.bracket == nil {
				d.drain(lookahead)
			}
		}
	}
}

// flush ends the current run of bytes. Those in a bracket are dropped.
func (d *decoder[I]) flush() {
	if d.bracket != nil {
		d.drop(len(d.code))
		d.bracket = nil
	}
	d.drain(0)
}

func (d *decoder[I]) decodeBracketed() {
	switch in, err := d.Decode(d.code); {
	case err != nil:
		d.fail(*d.bracket, err.Error())
	case in.Len() < len(d.code):
		name := "the instruction"
		if named, ok := any(in).(interface{ Mnemonic() string }); ok {
			name = named.Mnemonic()
		}
		d.fail(d.places[in.Len()], fmt.Sprintf("%s has %d bytes, but the brackets hold %d", name, in.Len(), len(d.code)))
	default:
		d.emit(in, nil)
	}
}

// drain decodes until at most keep bytes remain.
func (d *decoder[I]) drain(keep int) {
	for len(d.code) > keep {
		in, err := d.Decode(d.code)
		if err == nil {
			d.emit(in, nil)
			d.drop(in.Len())
			continue
		}
		d.report(&Error{Line: d.places[0].line, Column: d.places[0].column, Message: err.Error(), Cause: err})
		// Go on at the next word or the next line, whichever comes first.
		n, most := 1, min(d.Skip(d.code, err), len(d.code))
		for n < most && d.places[n].line.Number == d.places[0].line.Number {
			n++
		}
		d.drop(n)
	}
}
