package asmfile

import (
	"errors"
	"fmt"
	"iter"

	"github.com/tdgen/tdgen/gen/isa"
)

// Decode yields the instructions in a list of bytes such as "0x01,0x71,...", or
// in place of one, an error. Bytes run on from line to line, but those between
// brackets must be exactly one instruction. It also reads words such as 7E000301,
// alone or in the comments of llvm-objdump's listing.
func Decode(target *isa.Target, data []byte) iter.Seq2[isa.Inst, *Error] {
	return func(yield func(isa.Inst, *Error) bool) {
		d := decoder{target: target, yield: yield}
		for line := range lines(data) {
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

type decoder struct {
	target  *isa.Target
	yield   func(isa.Inst, *Error) bool
	stopped bool

	code    []byte  // what has been read, but not decoded
	places  []place // one for each byte of code
	bracket *place  // the one that is open
	warned  bool
}

func (d *decoder) emit(in isa.Inst, err *Error) { d.stopped = d.stopped || !d.yield(in, err) }

func (d *decoder) fail(at place, message string) {
	d.emit(isa.Inst{}, &Error{Line: at.line, Column: at.column, Message: message})
}

func (d *decoder) drop(n int) { d.code, d.places = d.code[n:], d.places[n:] }

func (d *decoder) readLine(line Line) {
	// A line with a fault gives no bytes, since the rest of it would be out of step.
	fields, fault := fieldsOf(line)
	if fault != nil {
		d.flush()
		d.emit(isa.Inst{}, fault)
		return
	}
	if !d.warned && looksHexadecimal(fields) {
		d.warned = true
		d.emit(isa.Inst{}, &Error{Line: line, Column: fields[0].column, Warning: true,
			Message: "numbers without 0x are read as decimal, or after a 0 as octal; if these bytes are hexadecimal, write 0x before each"})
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
func (d *decoder) flush() {
	if d.bracket != nil {
		d.drop(len(d.code))
		d.bracket = nil
	}
	d.drain(0)
}

func (d *decoder) decodeBracketed() {
	switch in, err := d.target.Decode(d.code); {
	case err != nil:
		d.fail(*d.bracket, err.Error())
	case in.Len() < len(d.code):
		d.fail(d.places[in.Len()], fmt.Sprintf("%s has %d bytes, but the brackets hold %d", in.Mnemonic(), in.Len(), len(d.code)))
	default:
		d.emit(in, nil)
	}
}

// drain decodes until at most keep bytes remain.
func (d *decoder) drain(keep int) {
	for len(d.code) > keep {
		in, err := d.target.Decode(d.code)
		if err == nil {
			d.emit(in, nil)
			d.drop(in.Len())
			continue
		}
		d.fail(d.places[0], err.Error())
		// Go on at the next word or the next line, whichever comes first.
		n := 1
		for n < len(d.code) && (n < 4 || errors.Is(err, isa.ErrTruncated)) && d.places[n].line.Number == d.places[0].line.Number {
			n++
		}
		d.drop(n)
	}
}
