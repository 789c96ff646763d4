package isa

import (
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

// waitModifiers are the modifiers by which an instruction waits before it starts.
var waitModifiers = map[Field]Counters{"wait_exp": ExpCnt, "wait_vdst": VAVDst, "wait_va_vdst": VAVDst, "wait_vm_vsrc": VMVSrc}

// pairShift is where s_wait_loadcnt_dscnt and its like have their first count.
const pairShift = 8

// Waits yields each counter that the instruction waits for, with the value that
// it must have fallen to. That of s_waitcnt_vmcnt and its like is their Imm, to
// which the hardware adds Src0 unless it is null. A modifier such as wait_exp
// is a wait too, unless it is all ones.
func (in Inst) Waits() iter.Seq2[Counters, int] {
	return func(yield func(Counters, int) bool) {
		f := in.shape()
		if format := f.layout.Format; format == FormatVINTERP || format == FormatLDSDIR {
			for _, s := range f.layout.fields {
				counter, v := waitModifiers[Field(s.params.Name)], s.value(&in.bits)
				if counter != 0 && v != 1<<s.params.Width-1 && !yield(counter, int(v)) {
					return
				}
			}
			return
		}
		if !strings.HasPrefix(string(f.Op), "s_wait") {
			return
		}
		in.eachWait(yield)
	}
}

// eachWait is for the instructions whose names start with s_wait.
func (in *Inst) eachWait(yield func(Counters, int) bool) {
	t, op, s := in.Target(), string(in.form.Op), in.form.layout.byRole[0][Imm]
	if op == "s_wait_idle" || s != nil && s.Kind == "waitcnt" && t.chip.Gen >= 12 { // which ignores its operand
		for counter := range t.memoryCounters().each() {
			if !yield(counter, 0) {
				return
			}
		}
		return
	}
	if s == nil {
		return
	}
	v := int64(s.raw(&in.bits))
	if s.Kind == "waitcnt" || s.Kind == "depctr" {
		for counter := range packedIn(s.Kind).each() {
			if limit, waits := symbolic.Limit(t.chip, s.Kind, counter.name(), v); waits && !yield(counter, int(limit)) {
				return
			}
		}
		return
	}
	// The rest name their counters, as in s_waitcnt_vscnt and s_wait_loadcnt_dscnt.
	_, names, _ := strings.Cut(op[len("s_wait"):], "_")
	first, second, both := strings.Cut(names, "_")
	count := func(name string, v int64) bool {
		i := slices.IndexFunc(counterNames[:], func(n [2]string) bool { return n[1] == name })
		return i < 0 || yield(1<<i, int(v)&t.CounterLimit(1<<i))
	}
	if !both {
		count(first, v)
	} else if count(first, v>>pairShift) {
		count(second, v)
	}
}

// packedIn returns the counters that share an operand of the kind "waitcnt" or "depctr".
func packedIn(kind string) Counters {
	if kind == "depctr" {
		return aluCounters
	}
	return VMCnt | LGKMCnt | ExpCnt
}

// memoryCounters returns the counters that the processor has, other than those of s_wait_alu.
func (t *Target) memoryCounters() Counters {
	const sinceGFX12 = LoadCnt | StoreCnt | DSCnt | KMCnt
	switch {
	case t.chip.Gen < 10:
		return VMCnt | LGKMCnt | ExpCnt
	case t.chip.Gen < 12:
		return VMCnt | VSCnt | LGKMCnt | ExpCnt
	case t.chip.Gen == 12 && t.chip.GFX1250:
		return sinceGFX12 | XCnt | AsyncCnt | TensorCnt
	}
	return sinceGFX12 | ExpCnt | SampleCnt | BVHCnt
}

// CounterLimit returns the most that one counter can hold. A wait for that much waits for nothing.
func (t *Target) CounterLimit(counter Counters) int {
	switch counter {
	case VMCnt, LGKMCnt, ExpCnt:
		return int(symbolic.Most(t.chip, "waitcnt", counter.name()))
	case BVHCnt:
		return 1<<3 - 1
	case KMCnt:
		return 1<<5 - 1
	}
	if counter&aluCounters != 0 {
		return int(symbolic.Most(t.chip, "depctr", counter.name()))
	}
	return 1<<6 - 1
}

// BuildWaits returns the fewest instructions that wait until each counter has
// fallen to its count. It fails with [ErrOperand] for a counter that the
// processor lacks, or a count that is more than the counter holds.
func (t *Target) BuildWaits(counts map[Counters]int) ([]Inst, error) {
	var all Counters
	for _, counter := range slices.Sorted(maps.Keys(counts)) {
		all |= counter
		has := counter&t.memoryCounters() != 0 || counter&aluCounters != 0 && t.chip.Gen >= 10 || counter&(AsyncCnt|TensorCnt) != 0 && t.chip.GFX1250
		if bits.OnesCount32(uint32(counter)) != 1 || !has {
			return nil, errorf(ErrOperand, "%s has no counter %v", t.name, counter)
		}
		if n, most := counts[counter], t.CounterLimit(counter); n < 0 || n > most {
			return nil, errorf(ErrOperand, "%s on %s is from 0 to %d, not %d", counter.name(), t.name, most, n)
		}
	}
	var waits []Inst
	for _, text := range t.waitTexts(all, counts) {
		in, err := t.Parse(text)
		if err != nil {
			return nil, err
		}
		waits = append(waits, in)
	}
	return waits, nil
}

func (t *Target) waitTexts(left Counters, counts map[Counters]int) (texts []string) {
	pack := func(mnemonic string, counters Counters) {
		if left&counters == 0 {
			return
		}
		for counter := range (left & counters).each() {
			mnemonic += fmt.Sprintf(" %s(%d)", counter.name(), counts[counter])
		}
		texts, left = append(texts, mnemonic), left&^counters
	}
	single, alu := "s_wait_%s %d", "s_wait_alu"
	if t.chip.Gen < 12 {
		single, alu = "s_waitcnt_%s null, %d", "s_waitcnt_depctr"
		pack("s_waitcnt", packedIn("waitcnt"))
	}
	for _, first := range [...]Counters{LoadCnt, StoreCnt} {
		if pair := first | DSCnt; left&pair == pair {
			texts = append(texts, fmt.Sprintf("s_wait_%s_dscnt %d", first.name(), counts[first]<<pairShift|counts[DSCnt]))
			left &^= pair
		}
	}
	for counter := range (left &^ aluCounters).each() {
		texts = append(texts, fmt.Sprintf(single, counter.name(), counts[counter]))
	}
	pack(alu, aluCounters)
	return texts
}
