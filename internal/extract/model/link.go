package model

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A linker chooses the builtins and intrinsics of a model, and links them. An
// instruction needs its intrinsics, and a builtin and an intrinsic each other.
// An intrinsic does not need its instructions: it only names their operations.
type linker struct {
	*Model
	sets []*tdparse.Records

	intrinsics map[string]intrinsicSource // by IR name
	claims     map[string]string          // the IR name that claims each builtin's name
}

type intrinsicSource struct {
	record *tdparse.Record
	reader *intrinsicReader
}

func (m *Model) addBuiltinsAndIntrinsics(sets []*tdparse.Records) error {
	l := linker{Model: m, sets: sets, intrinsics: map[string]intrinsicSource{}, claims: map[string]string{}}
	wanted, err := l.indexIntrinsics()
	if err != nil {
		return err
	}
	if err := l.chooseBuiltins(wanted); err != nil {
		return err
	}
	for _, b := range m.Builtins {
		if name := l.intrinsicOf(b); name != "" {
			wanted[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		source := l.intrinsics[name]
		i, err := source.reader.read(source.record)
		if err != nil {
			return err
		}
		i.Ops = l.selected[i.Record]
		for _, op := range i.Ops {
			if inst := m.Instruction(op); inst != nil {
				i.Instructions, inst.Intrinsics = append(i.Instructions, inst), append(inst.Intrinsics, i)
			}
		}
		m.Intrinsics = append(m.Intrinsics, i)
	}
	for _, b := range m.Builtins {
		if b.Intrinsic = m.Intrinsic(l.intrinsicOf(b)); b.Intrinsic != nil {
			b.Intrinsic.Builtins = append(b.Intrinsic.Builtins, b)
		}
	}
	return nil
}

// indexIntrinsics returns the names of the intrinsics that the chosen files
// define, or that the chosen instructions need.
func (l *linker) indexIntrinsics() (map[string]bool, error) {
	wanted := map[string]bool{}
	hasInstruction := func(op isa.Op) bool { return l.Instruction(op) != nil }
	for _, recs := range l.sets {
		reader := newIntrinsicReader(recs)
		incidental := l.incidentalIn(recs)
		for _, r := range recs.DerivedFrom("Intrinsic") {
			name := intrinsicName(r)
			if first := l.intrinsics[name].record; first != nil && l.repeats(first, r) {
				wanted[name] = wanted[name] || l.files.Holds(r)
				continue
			} else if first != nil {
				return nil, record.Errorf(r, "intrinsic %s is already defined at %v", name, record.Position(first))
			}
			l.intrinsics[name] = intrinsicSource{r, reader}
			wanted[name] = l.files.Holds(r) && !incidental(r) || slices.ContainsFunc(l.selected[r], hasInstruction)
			l.claim(recs, r, wanted[name])
		}
	}
	maps.DeleteFunc(wanted, func(_ string, is bool) bool { return !is })
	return wanted, nil
}

// repeats reports whether an intrinsic is an earlier one again, as two roots
// may both hold it. Two that the user wrote in different places are rivals.
func (l *linker) repeats(first, again *tdparse.Record) bool {
	p, q := record.Position(first), record.Position(again)
	samePlace := filepath.Base(p.File) == filepath.Base(q.File) && p.Line == q.Line
	return first.Name() == again.Name() && (samePlace || l.files == nil || !l.files.Holds(first) || !l.files.Holds(again))
}

// claim notes the builtins that an intrinsic says it stands for. Two targets may
// claim one name, and then the intrinsic that is wanted gets it.
func (l *linker) claim(recs *tdparse.Records, r *tdparse.Record, wanted bool) {
	for _, field := range []string{"ClangBuiltinName", "MSBuiltinName"} {
		builtin := r.Value(field).Text()
		rival := l.intrinsics[l.claims[builtin]].record
		switch {
		case builtin == "" || rival == r:
		case rival != nil && targetPrefix(rival) == targetPrefix(r):
			earlier, later := record.InOrder(recs, rival, r)
			l.contested = append(l.contested, Collision{
				Kind: SameBuiltin, Records: []*tdparse.Record{later, earlier},
				Message: fmt.Sprintf("%s and %s both stand for %s", intrinsicName(later), intrinsicName(earlier), builtin),
			})
		case rival == nil || wanted:
			l.claims[builtin] = intrinsicName(r)
		}
	}
}

// chooseBuiltins adds the builtins that the chosen files define, or that call
// one of the intrinsics.
func (l *linker) chooseBuiltins(intrinsics map[string]bool) error {
	for _, recs := range l.sets {
		for _, r := range recs.DerivedFrom("Builtin") {
			builtins, skipped, err := readBuiltins(r)
			wanted := l.files.Holds(r)
			if err != nil && wanted {
				return err
			}
			if skipped != "" && wanted {
				l.skip(r, skipped)
			}
			for _, b := range builtins {
				if wanted || intrinsics[l.intrinsicOf(b)] {
					l.Builtins = append(l.Builtins, b)
				}
			}
		}
	}
	slices.SortStableFunc(l.Builtins, func(a, b *Builtin) int { return cmp.Compare(a.Name, b.Name) })
	for i := 1; i < len(l.Builtins); i++ {
		if first, b := l.Builtins[i-1], l.Builtins[i]; first.Name == b.Name {
			return record.Errorf(b.Record, "builtin %s is already defined at %v", b.Name, record.Position(first.Record))
		}
	}
	return nil
}

// intrinsicOf returns the name of the intrinsic that a builtin calls, or "".
func (l *linker) intrinsicOf(b *Builtin) string {
	for _, name := range []string{l.claims[b.Name], b.Record.Value("IntrinsicName").Text(), l.namesake(b)} {
		if l.intrinsics[name].record != nil {
			return name
		}
	}
	return ""
}

var (
	builtinPrefix = regexp.MustCompile(`^__(builtin_)?`)
	widthSuffix   = regexp.MustCompile(`\.(32|64)$`)
)

// namesake returns the intrinsic of a target that is named as a builtin is,
// since clang links many in C++. The builtins for the widths of one overloaded
// intrinsic end in them: __builtin_riscv_clmul_32 is llvm.riscv.clmul.
func (l *linker) namesake(b *Builtin) string {
	words := strings.ReplaceAll(builtinPrefix.ReplaceAllString(b.Name, ""), "_", ".")
	name := "llvm." + words
	// The builtins in BuiltinsBPF.td leave out the target's name.
	file := strings.TrimSuffix(filepath.Base(record.Position(b.Record).File), ".td")
	for _, name := range []string{name, "llvm." + strings.ToLower(strings.TrimPrefix(file, "Builtins")) + "." + words} {
		if r := l.intrinsics[name].record; r != nil && (targetPrefix(r) != "" || strings.HasPrefix(name, "llvm.amdgcn.")) {
			return name
		}
	}
	name = widthSuffix.ReplaceAllString(name, "")
	if source := l.intrinsics[name]; source.record != nil && targetPrefix(source.record) != "" {
		if i, err := source.reader.read(source.record); err == nil && i.Overloaded() {
			return name
		}
	}
	return ""
}

// CouldHaveBuiltin reports whether the builtins that were read are those that
// would hold an intrinsic's. Clang keeps each target's in a file of its own,
// and had AMDGPU's outside TableGen in LLVM 22.
func (m *Model) CouldHaveBuiltin(i *Intrinsic) bool {
	return !isForeign(i.Record) && slices.ContainsFunc(m.Builtins, func(b *Builtin) bool {
		return strings.HasPrefix(b.Name, "__builtin_amdgcn_")
	})
}
