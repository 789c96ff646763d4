package littest

import (
	"errors"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A sampler makes instructions of one target.
type sampler struct {
	tables *isa.Tables
	target *isa.Target
	forms  map[isa.Op][]form
	codes  map[*isa.OperandSpec]map[kind]uint64
}

func newSampler(tables *isa.Tables, target *isa.Target) *sampler {
	s := &sampler{tables, target, map[isa.Op][]form{}, map[*isa.OperandSpec]map[kind]uint64{}}
	for _, inst := range target.Instructions() {
		if inst.AssembleOnly || inst.DecodeOnly {
			continue
		}
		layout := &tables.Layouts[inst.Layout]
		f := form{Instruction: inst, size: layout.Size}
		for _, i := range layout.Operands {
			f.specs = append(f.specs, &tables.Operands[i])
		}
		// Of the pairs that an operation can be in, those with a move stand for all.
		const partner = "v_mov_b32"
		if inst.SecondOp == "" || inst.SecondOp == partner {
			s.forms[inst.Op] = append(s.forms[inst.Op], f)
		} else if inst.Op == partner {
			s.forms[inst.SecondOp] = append(s.forms[inst.SecondOp], f)
		}
	}
	return s
}

// A sample is an instruction whose text and bytes give each other.
type sample struct {
	isa.Inst
	text string
	code []byte
}

// A refusal is a line that must not assemble.
type refusal struct{ text, why string }

// samples are the lines of one operation's tests.
type samples struct {
	*sampler
	good    []sample
	refused []refusal
	plain   []sample // the simplest of each form
	seen    map[string]bool
}

func (s *sampler) sample(op isa.Op) *samples {
	all := &samples{sampler: s, seen: map[string]bool{}}
	for _, f := range s.forms[op] {
		base, first, ok := all.start(f)
		if !ok || !all.keep(first) {
			continue
		}
		all.plain = append(all.plain, first)
		all.varyRegisters(f, base)
		all.varyModifiers(f, base, first)
		all.spoil(first)
	}
	return all
}

var errOneWay = errors.New("the text and the bytes do not give each other")

// read returns the sample that some bits are. If they decode but break a rule
// of the assembler, it returns their text with that error.
func (s *sampler) read(f form, e encoding) (sample, error) {
	decoded, err := s.target.Decode(e[:])
	if err != nil || decoded.Mnemonic() != f.Mnemonic {
		return sample{}, errOneWay
	}
	text := decoded.String()
	in, err := s.target.Parse(text)
	if err != nil {
		return sample{text: text}, err
	}
	code, _ := s.target.Encode(nil, in) // its own target can always encode it
	if again, err := s.target.Decode(code); err != nil || again.String() != text || !portable(in, text) {
		return sample{}, errOneWay
	}
	return sample{in, text, code}, nil
}

// start returns the simplest valid instruction of a form. Where the default
// modifiers or registers are not allowed, as with 64-bit DPP, it changes one.
func (s *samples) start(f form) (encoding, sample, bool) {
	base := s.sampler.plain(f)
	if first, err := s.read(f, base); err == nil {
		return base, first, true
	}
	for _, spec := range f.specs {
		values := trialValues(spec)
		if isRegister(spec) {
			values = slices.Sorted(maps.Values(s.codesOf(f, base, spec)))
		}
		for _, value := range values {
			if first, err := s.read(f, base.with(spec, value)); err == nil {
				return base.with(spec, value), first, true
			}
		}
	}
	return base, sample{}, false
}

func (s *samples) keep(x sample) bool {
	if s.seen[x.text] {
		return false
	}
	s.seen[x.text] = true
	s.good = append(s.good, x)
	return true
}

// try keeps some bits if they are valid.
func (s *samples) try(f form, e encoding) bool {
	x, err := s.read(f, e)
	if err == nil {
		s.keep(x)
	}
	return err == nil
}

func (s *samples) varyRegisters(f form, base encoding) {
	type use struct {
		spec *isa.OperandSpec
		kind kind
	}
	covered, brokeRule := map[use]bool{}, false
	try := func(e encoding, kindOf func(*isa.OperandSpec) kind) (encoding, bool) {
		var uses []use
		for _, spec := range f.specs {
			if k := kindOf(spec); k != asItIs && isRegister(spec) {
				if code, ok := s.codesOf(f, base, spec)[k]; ok {
					e, uses = e.with(spec, code), append(uses, use{spec, k})
				}
			}
		}
		x, err := s.read(f, e)
		if errors.Is(err, isa.ErrOperand) && !brokeRule {
			brokeRule = s.refuse(x.text, "")
		}
		if err != nil {
			return e, false
		}
		s.keep(x)
		for _, u := range uses {
			covered[u] = true
		}
		return e, true
	}
	inRow := func(row [3]kind, dst kind) func(*isa.OperandSpec) kind {
		return func(spec *isa.OperandSpec) kind {
			switch {
			case spec.Second:
			case spec.Role >= isa.Src0 && spec.Role <= isa.Src2:
				return row[spec.Role-isa.Src0]
			case spec.Role == isa.Dst:
				return dst
			}
			return asItIs
		}
	}
	for _, row := range sourceRows {
		try(base, inRow(row, asItIs))
	}
	last, ok := try(base, inRow(lastRow, lastVGPR))
	if i := slices.IndexFunc(f.specs, func(spec *isa.OperandSpec) bool { return spec.Name == string(isa.FieldClamp) }); ok && i >= 0 {
		s.try(f, last.with(f.specs[i], 1))
	}
	for _, spec := range f.specs {
		for k := asItIs + 1; k < kindCount; k++ {
			if !covered[use{spec, k}] {
				try(base, func(other *isa.OperandSpec) kind {
					if other == spec {
						return k
					}
					return asItIs
				})
			}
		}
	}
}

// trialValues returns values for a number or a modifier: all of a narrow one, and the edges of a wide one.
func trialValues(spec *isa.OperandSpec) (values []uint64) {
	all := mask(spec)
	switch {
	case isRegister(spec) || spec.Kind == "literal" || all == 0:
	case bits.OnesCount64(all) <= 9:
		for v := uint64(0); v != all; v = (v - all) & all {
			values = append(values, v)
		}
		values = append(values, all)
	default:
		for i := range bits.Len64(all) {
			values = append(values, 1<<i, 2<<i-1)
		}
	}
	return values
}

var (
	number = regexp.MustCompile(`\b(0x[0-9a-f]+|\d+)\b`)
	word   = regexp.MustCompile(`[\w-]+`)
)

func (s *samples) varyModifiers(f form, base encoding, first sample) {
	for _, spec := range f.specs {
		for _, at := range []uint8{spec.Neg, spec.Abs, spec.Sext, spec.OpSel, spec.OpSelHi, spec.NegHi} {
			if at != 0 {
				s.try(f, base.withBit(at))
			}
		}
		if spec.Neg != 0 && spec.Abs != 0 {
			s.try(f, base.withBit(spec.Neg).withBit(spec.Abs))
		}
		// Keep the first value, the last, and each that is written with a new word.
		words := map[string]bool{}
		hasNewWord := func(text string) (found bool) {
			for _, w := range word.FindAllString(number.ReplaceAllString(text, ""), -1) {
				found, words[w] = found || !words[w], true
			}
			return found
		}
		hasNewWord(first.text)
		var last sample
		for _, value := range trialValues(spec) {
			x, err := s.read(f, base.with(spec, value))
			if err != nil || x.text == first.text {
				continue
			}
			if hasNewWord(x.text) || last.text == "" || mask(spec) < 4 {
				s.keep(x)
			}
			last = x
		}
		if last.text != "" {
			s.keep(last)
		}
	}
}

// refuse keeps a line if the assembler finds fault with its operands.
func (s *samples) refuse(text, why string) bool {
	_, err := s.target.Parse(text)
	if s.seen[text] || !errors.Is(err, isa.ErrOperand) {
		return false
	}
	if why == "" {
		why = strings.ToUpper(err.Error()[:1]) + err.Error()[1:]
	}
	s.seen[text] = true
	s.refused = append(s.refused, refusal{text, why})
	return true
}
