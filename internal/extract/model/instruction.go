package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// An Instruction is an operation with its sources and its links.
type Instruction struct {
	catalog.Instruction
	Records    []*tdparse.Record // one for each variant
	Entries    []*Entry
	Intrinsics []*Intrinsic
}

// addTarget adds the processors and instructions of recs, if it has any.
func (m *Model) addTarget(recs *tdparse.Records) error {
	if mcset.Defines(recs) {
		return nil // package mcset reads its instructions
	}
	if !instset.Defines(recs) {
		for _, r := range recs.DerivedFrom("Instruction") {
			if !r.Value("isPseudo").Bool() && m.files.Holds(r) {
				m.skip(r, "it is not an instruction of an AMD GCN processor")
			}
		}
		return nil
	}
	if m.Target != nil {
		return fmt.Errorf("both %s and %s define an instruction set; read them one at a time",
			m.Target.Files()[0], recs.Files()[0])
	}
	keep := func(real, pseudo *tdparse.Record) bool {
		return m.files.Holds(real) || pseudo != nil && m.files.Holds(pseudo)
	}
	var encodable map[isa.Op]bool // on any processor, chosen or not
	var patterns sync.WaitGroup
	patterns.Go(func() {
		encodable = encodableOps(recs)
		m.selected = selectedOps(recs, encodable)
	})
	set, err := instset.Extract(recs, instset.Options{CPUs: m.opts.CPUs, Attrs: m.opts.Attrs, Keep: keep, Facts: m.opts.Facts})
	patterns.Wait()
	if err != nil {
		return err
	}
	m.Target, m.Set = recs, set
	m.skipped = append(m.skipped, set.Skipped...)

	b := instructionBuilder{byOp: map[isa.Op]*Instruction{}, variantAt: map[*tdparse.Record]int{}}
	for i := range set.Tables.Instructions {
		b.addEncoding(newEntry(set, i))
	}
	for _, r := range recs.DerivedFrom("InstSI") {
		if awaitsEncoding(r) && m.files.Holds(r) && !encodable[instset.OpOf(r)] {
			m.skip(r, "no generation gives it an encoding")
			if len(m.opts.CPUs) == 0 {
				b.variant(instset.OpOf(r), r)
			}
		}
	}
	m.Instructions = slices.SortedFunc(maps.Values(b.byOp), func(a, b *Instruction) int { return cmp.Compare(a.Op, b.Op) })
	return nil
}

// awaitsEncoding tells a pseudo that describes a machine instruction from the
// hundreds that LLVM leaves unencoded on purpose, for its code generator.
func awaitsEncoding(r *tdparse.Record) bool {
	return r.Value("isPseudo").Bool() && !InLLVMTarget(r)
}

// encodableOps returns the operations that some processor has.
func encodableOps(recs *tdparse.Records) map[isa.Op]bool {
	ops := map[isa.Op]bool{}
	encoded := map[string]bool{}
	var pseudos []*tdparse.Record
	for _, r := range recs.DerivedFrom("InstSI") {
		switch name := r.Value("PseudoInstr").Text(); {
		case r.Value("isPseudo").Bool() || r.Value("isCodeGenOnly").Bool():
			pseudos = append(pseudos, r)
		case name != "":
			encoded[name] = true
		default:
			ops[instset.OpOf(r)] = true
		}
	}
	for _, r := range pseudos {
		if encoded[r.Value("PseudoInstr").Text()] {
			ops[instset.OpOf(r)] = true
		}
	}
	return ops
}

type instructionBuilder struct {
	byOp      map[isa.Op]*Instruction
	variantAt map[*tdparse.Record]int
}

func (b *instructionBuilder) addEncoding(entry *Entry) {
	op := entry.Op
	if entry.SecondOp != "" {
		op = isa.OpDual
	}
	inst, variant := b.variant(op, cmp.Or(entry.Pseudo, entry.Real))
	e := catalog.Encoding{Record: entry.Record, Format: entry.Layout.Format, Opcode: entry.Opcode(), Size: entry.Layout.Size}
	if entry.Mnemonic != inst.Mnemonic {
		e.Mnemonic = entry.Mnemonic
	}
	for _, name := range predicates(entry.Real) {
		if !slices.Contains(variant.Predicates, name) {
			e.Predicates = append(e.Predicates, name)
		}
	}
	variant.Encodings = append(variant.Encodings, e)
	inst.Entries = append(inst.Entries, entry)
}

// variant returns the variant that a record defines, which it adds if need be.
func (b *instructionBuilder) variant(op isa.Op, r *tdparse.Record) (*Instruction, *catalog.Variant) {
	inst := b.byOp[op]
	if inst == nil {
		inst = &Instruction{Instruction: catalog.Instruction{Op: op, Mnemonic: string(op), Convergent: true}}
		b.byOp[op] = inst
	}
	at, known := b.variantAt[r]
	if !known || at >= len(inst.Records) || inst.Records[at] != r {
		v := catalog.Variant{
			Name:       r.Name(),
			Operands:   slices.Concat(operands(r.Value("OutOperandList"), true), operands(r.Value("InOperandList"), false)),
			Predicates: predicates(r),
			Convergent: r.Value("isConvergent").Bool(),
		}
		at = len(inst.Variants)
		b.variantAt[r] = at
		inst.Variants, inst.Records = append(inst.Variants, v), append(inst.Records, r)
		inst.Convergent = inst.Convergent && v.Convergent
	}
	return inst, &inst.Variants[at]
}

func operands(list tdparse.Value, results bool) []catalog.Operand {
	_, args := list.Dag()
	var operands []catalog.Operand
	for _, arg := range args {
		o := catalog.Operand{Name: arg.Name, Result: results}
		if class := arg.Value.Record(); class != nil {
			if registers := class.Value("RegClass").Record(); class.Anonymous() && registers != nil {
				class = registers
			}
			o.Class = displayName(class)
		}
		operands = append(operands, o)
	}
	return operands
}

func predicates(r *tdparse.Record) []string {
	var names []string
	for _, p := range record.Defs(r.Value("Predicates")) {
		if name := displayName(p); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
