package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Collision is two records that want one thing, of which one then loses.
type Collision struct {
	Kind    CollisionKind
	Records []*tdparse.Record // those involved, the likeliest mistake first
	Message string
}

// A CollisionKind is what two records both want. Its value names a check of vet.
type CollisionKind string

// The kinds of collision.
const (
	SameBits    CollisionKind = "ambiguous-encoding"
	SameText    CollisionKind = "ambiguous-syntax"
	SameBuiltin CollisionKind = "ambiguous-builtin"
)

// Collisions returns a warning for each collision that involves one of files.
// The other party may be a record that the model has left out.
func (m *Model) Collisions(files FileSet) ([]*tdparse.Diagnostic, error) {
	set := m.Set
	if len(set.Sources) > 0 && !m.files.Covers(m.Target) {
		var err error
		if set, err = instset.Extract(m.Target, instset.Options{CPUs: m.opts.CPUs, Facts: m.opts.Facts}); err != nil {
			return nil, err
		}
	}
	return locate(files, m.contested, pseudoCollisions(m.Target), instructionCollisions(m.Target, set)), nil
}

func locate(files FileSet, collisions ...[]Collision) []*tdparse.Diagnostic {
	var warnings []*tdparse.Diagnostic
	for _, c := range slices.Concat(collisions...) {
		if at, involved := files.Locate(c.Records...); involved {
			warnings = append(warnings, &tdparse.Diagnostic{Pos: at, Severity: tdparse.Warning, Code: string(c.Kind), Message: c.Message})
		}
	}
	// The forms of one instruction collide alike.
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(warnings, func(w *tdparse.Diagnostic) bool {
		key := [2]string{w.Pos.String(), w.Message}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// pseudoCollisions finds instructions that were given one name. An encoding
// refers to its pseudo by that name, and so would describe the wrong one.
func pseudoCollisions(recs *tdparse.Records) []Collision {
	if recs == nil {
		return nil
	}
	var found []Collision
	byName := map[string]*tdparse.Record{}
	for _, r := range recs.DerivedFrom("InstSI") {
		name := r.Value("PseudoInstr").Text()
		if name == "" || !r.Value("isPseudo").Bool() {
			continue
		}
		if other := byName[name]; other != nil && (awaitsEncoding(r) || awaitsEncoding(other)) {
			earlier, later := record.InOrder(recs, other, r)
			message := fmt.Sprintf("%s and %s are both called %s", later.Name(), earlier.Name(), name)
			found = append(found, Collision{SameText, []*tdparse.Record{later, earlier}, message})
		}
		byName[name] = r
	}
	return found
}

// instructionCollisions finds the instructions that the decoder or the assembler
// cannot tell apart in one mode of a processor. A namespace that overrides
// another does so on purpose.
func instructionCollisions(recs *tdparse.Records, set *instset.Set) []Collision {
	type opcode struct {
		namespace    string
		format       isa.Format
		size, number int
		secondOp     isa.Op
	}
	type text struct {
		namespace, mnemonic, suffix string
		layout                      int
		secondOp                    isa.Op
	}
	f := collisionFinder{recs: recs, processors: processorsOf(set)}
	byOpcode, byText := map[opcode][]*Entry{}, map[text][]*Entry{}
	for i := range set.Tables.Instructions {
		e := newEntry(set, i)
		namespace := strings.TrimSuffix(e.Namespace, "_FAKE16")
		if !e.AssembleOnly {
			key := opcode{namespace, e.Layout.Format, e.Layout.Size, e.Opcode(), e.SecondOp}
			byOpcode[key] = f.compare(SameBits, byOpcode[key], e)
		}
		if !e.DecodeOnly {
			key := text{namespace, e.Mnemonic, e.Suffix, e.Instruction.Layout, e.SecondOp}
			byText[key] = f.compare(SameText, byText[key], e)
		}
	}
	return f.found
}

type collisionFinder struct {
	recs       *tdparse.Records
	processors []*Processor
	found      []Collision
}

// compare notes the first of some similar entries that e collides with, and adds e to them.
func (f *collisionFinder) compare(kind CollisionKind, similar []*Entry, e *Entry) []*Entry {
	for _, other := range similar {
		switch {
		case kind == SameText && other.Opcode() == e.Opcode():
			continue
		case kind == SameBits && (other.Op == e.Op || !overlap(other, e) || specialises(other, e) || specialises(e, other)):
			continue
		}
		on := Names(f.processors, func(p *Processor) bool {
			return slices.ContainsFunc(p.Modes, func(m *Mode) bool { return m.HasEntry(other) && m.HasEntry(e) })
		})
		if len(on) > 0 {
			f.note(kind, other, e, on)
			break
		}
	}
	return append(similar, e)
}

func overlap(a, b *Entry) bool {
	differ := func(word int) bool { return (a.Bits[word]^b.Bits[word])&a.Layout.Mask[word]&b.Layout.Mask[word] != 0 }
	return !differ(0) && !differ(1)
}

// specialises reports whether LLVM gives one setting of general's modifiers a
// name of its own: v_dot4_i32_i8 is v_dot4_i32_iu8 with both sources signed.
func specialises(special, general *Entry) bool {
	setsModifier := special.Bits[0]&special.Layout.Mask[0]&^general.Layout.Mask[0] != 0
	return setsModifier && len(special.Registers()) == len(general.Registers()) &&
		InLLVMTarget(special.Real) && InLLVMTarget(general.Real)
}

func (f *collisionFinder) note(kind CollisionKind, a, b *Entry, on []string) {
	source := func(e *Entry) *tdparse.Record {
		if a.Pseudo == b.Pseudo {
			return e.Real
		}
		return cmp.Or(e.Pseudo, e.Real)
	}
	if earlier, _ := record.InOrder(f.recs, source(a), source(b)); earlier != source(a) {
		a, b = b, a
	}
	message := fmt.Sprintf("%s and %s cannot be told apart on %s: both are %s opcode %#x", b.Mnemonic, a.Mnemonic, spell.Abridge(on), a.Layout.Format, a.Opcode())
	if kind == SameText {
		message = fmt.Sprintf("%s is %s opcode %#x and also %#x on %s, with the same operands", b.Mnemonic, b.Layout.Format, b.Opcode(), a.Opcode(), spell.Abridge(on))
	}
	f.found = append(f.found, Collision{kind, []*tdparse.Record{b.Real, a.Real, source(b), source(a)}, message})
}
