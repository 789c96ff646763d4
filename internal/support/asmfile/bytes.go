package asmfile

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// Decode yields the instructions in a list of bytes such as "0x01,0x71,...", or
// in place of one, an error. Bytes run on from line to line, but those between
// brackets must be exactly one instruction.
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
}

func (d *decoder) emit(in isa.Inst, err *Error) { d.stopped = d.stopped || !d.yield(in, err) }

func (d *decoder) fail(at place, message string) {
	d.emit(isa.Inst{}, &Error{Line: at.line, Column: at.column, Message: message})
}

func (d *decoder) drop(n int) { d.code, d.places = d.code[n:], d.places[n:] }

// tokens yields the column and text of each bracket and number.
func tokens(text string) iter.Seq2[int, string] {
	const separators = " \t,"
	return func(yield func(int, string) bool) {
		for rest := text; ; {
			if rest = strings.TrimLeft(rest, separators); rest == "" || rest[0] == '#' {
				return
			}
			n := strings.IndexAny(rest, separators+"[]#")
			if n < 0 {
				n = len(rest)
			}
			if n = max(n, 1); !yield(len(text)-len(rest)+1, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func (d *decoder) readLine(line Line) {
	// A line with a fault gives no bytes, since the rest of it would be out of step.
	for column, token := range tokens(line.Text) {
		if _, err := strconv.ParseUint(token, 0, 8); err != nil && token != "[" && token != "]" {
			d.flush()
			d.fail(place{line, column}, fmt.Sprintf("expected a byte such as 0x7e, found %.40q", token))
			return
		}
	}
	for column, token := range tokens(line.Text) {
		switch at := (place{line, column}); {
		case token == "[":
			if d.bracket != nil {
				d.fail(*d.bracket, `this "[" has no "]"`)
			}
			d.flush()
			d.bracket = &at
		case token == "]" && d.bracket == nil:
			d.flush()
			d.fail(at, `this "]" has no "["`)
		case token == "]":
			d.decodeBracketed()
			d.flush()
		default:
			b, _ := strconv.ParseUint(token, 0, 8) // checked above
			d.code, d.places = append(d.code, byte(b)), append(d.places, at)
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
