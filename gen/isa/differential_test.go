package isa_test

import (
	"encoding/binary"
	"encoding/hex"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
)

var seed = flag.Uint64("seed", 1, "the seed of the random operands")

// A sampler fills instructions with random operands.
type sampler struct {
	*rand.Rand
	tables *isa.Tables
}

// value favours what is likely to be valid: zero, aligned registers and constants.
func (s sampler) value() uint64 {
	switch v := s.Uint64(); s.IntN(8) {
	case 0, 1:
		return 0
	case 2:
		return v&0x3c | 0x100
	case 3:
		return v & 0x33c
	case 4:
		return [...]uint64{106, 124, 125, 126, 128, 193, 240, 242, 248, 253, 254, 255}[s.IntN(12)]
	case 5:
		return v & 3
	default:
		return v
	}
}

// fill returns an instruction with random operands, and a random literal after it.
func (s sampler) fill(inst *isa.Instruction) []byte {
	layout := &s.tables.Layouts[inst.Layout]
	code := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, inst.Bits[0]), inst.Bits[1])
	code = append(code, make([]byte, 8)...)
	for _, i := range layout.Operands {
		spec, v := &s.tables.Operands[i], s.value()
		switch spec.Kind { // any other value crashes llvm-mc, which takes long to recover from
		case "sdwa-sel":
			v %= 7
		case "sdwa-unused":
			v %= 3
		}
		for _, r := range spec.Bits {
			for bit := range r.Width {
				at := r.At + bit
				code[at/8] = code[at/8]&^(1<<(at%8)) | byte(v>>(r.From+bit)&1)<<(at%8)
			}
		}
		for _, at := range [...]uint8{spec.Neg, spec.Abs, spec.Sext, spec.OpSel} {
			if at != 0 && s.IntN(4) == 0 {
				code[at/8] |= 1 << (at % 8)
			}
		}
	}
	return binary.LittleEndian.AppendUint64(code[:layout.Size], s.value())
}

// samples returns two encodings of each record: one that is blindly random, and
// one that the target believes in, so that few records go untested.
func (s sampler) samples(target *isa.Target) (codes [][]byte) {
	for _, inst := range target.Instructions() {
		blind := s.fill(inst)
		if in, err := target.Decode(blind); err == nil {
			codes = append(codes, blind[:in.Len()])
		} else if s.IntN(16) == 0 { // few, since some of these crash llvm-mc
			codes = append(codes, blind)
		}
		for range 30 {
			code := s.fill(inst)
			if in, err := target.Decode(code); err == nil {
				if _, err := target.Parse(in.String()); err == nil {
					codes = append(codes, code[:in.Len()])
					break
				}
			}
		}
	}
	return codes
}

// TestDifferential compares with llvm-mc on every processor, wherever LLVM
// itself round-trips. Up to 0.2% may differ, as docs/testing.md explains.
func TestDifferential(t *testing.T) {
	for _, p := range llvm22.tables(t).Processors {
		if !strings.HasPrefix(p.Name, "gfx") {
			continue // another name for one that is tested
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			tables := llvm22.tables(t, p.Name)
			for _, attrs := range modesOf(p.Name) {
				target := newTarget(t, tables, p.Name, attrs)
				s := sampler{rand.New(rand.NewPCG(*seed, uint64(len(attrs)))), tables}
				compare(t, target, oracle{t, p.Name, attrs}, s.samples(target))
			}
		})
	}
}

// modesOf returns the -mattr values to try: all of them on one processor of each family.
func modesOf(cpu string) []string {
	switch cpu {
	case "gfx1030":
		return []string{"", "+wavefrontsize64"}
	case "gfx1151", "gfx1201":
		return []string{"+real-true16", "-real-true16,+wavefrontsize64"}
	case "gfx1250":
		return []string{"+real-true16", "-real-true16"}
	}
	return []string{""}
}

func compare(t *testing.T, target *isa.Target, llvm oracle, codes [][]byte) {
	var printed []row
	if target.Generation() >= 8 {
		given := map[string]bool{}
		for _, code := range codes {
			for n := 4; n <= len(code); n += 4 {
				given[hex.EncodeToString(code[:n])] = true
			}
		}
		printed = slices.DeleteFunc(llvm.disassemble(codes), func(r row) bool { return !given[r.code] })
	} else { // which LLVM cannot disassemble
		for _, code := range codes {
			if in, err := target.Decode(code); err == nil {
				printed = append(printed, row{encoded(in), in.String()})
			}
		}
	}
	var texts []string
	for _, r := range printed {
		texts = append(texts, r.text)
	}
	assembled := map[row]bool{}
	for _, r := range llvm.assemble(texts) {
		assembled[r] = true
	}
	compared, failed, mnemonics := 0, 0, map[string]bool{}
	for _, r := range printed {
		if !assembled[r] {
			continue
		}
		compared++
		mnemonic, _, _ := strings.Cut(r.text, " ")
		mnemonics[mnemonic] = true
		if problem := r.mismatch(target); problem != "" {
			failed++
			t.Log(problem)
		}
	}
	t.Logf("-mattr=%s: %d of %d agree, with %d mnemonics", llvm.attrs, compared-failed, compared, len(mnemonics))
	if compared < len(codes)/3 || failed*1000 > compared*2 {
		t.Errorf("%d samples gave %d to compare, and %d differ", len(codes), compared, failed)
	}
}
