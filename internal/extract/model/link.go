package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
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
		wholeTarget := recs == l.Target && l.files.Covers(recs)
		for _, r := range recs.DerivedFrom("Intrinsic") {
			name := intrinsicName(r)
			// Two roots may include the same file.
			if first := l.intrinsics[name].record; first != nil && first != recs.Def(first.Name()) && first.Name() == r.Name() {
				wanted[name] = wanted[name] || l.files.Holds(r)
				continue
			} else if first != nil {
				return nil, errorAt(r, "intrinsic %s is already defined at %v", name, Position(first))
			}
			l.intrinsics[name] = intrinsicSource{r, reader}
			if builtin := r.Value("ClangBuiltinName").Text(); builtin != "" && l.claims[builtin] == "" {
				l.claims[builtin] = name
			}
			incidental := wholeTarget && isForeign(r)
			wanted[name] = l.files.Holds(r) && !incidental || slices.ContainsFunc(l.selected[r], hasInstruction)
		}
	}
	maps.DeleteFunc(wanted, func(_ string, is bool) bool { return !is })
	return wanted, nil
}

// isForeign reports whether an intrinsic is among the thousands that LLVM's
// AMDGPU target includes only because all targets share one file.
func isForeign(r *tdparse.Record) bool {
	return definedIn(r, "llvm/IR") && !strings.HasPrefix(intrinsicName(r), "llvm.amdgcn.")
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
			return errorAt(b.Record, "builtin %s is already defined at %v", b.Name, Position(first.Record))
		}
	}
	return nil
}

// intrinsicOf returns the name of the intrinsic that a builtin calls, or "".
// Clang links many in C++, so failing a declared link the same name counts.
func (l *linker) intrinsicOf(b *Builtin) string {
	namesake := ""
	if rest, ok := strings.CutPrefix(b.Name, "__builtin_amdgcn_"); ok {
		namesake = "llvm.amdgcn." + strings.ReplaceAll(rest, "_", ".")
	}
	for _, name := range []string{l.claims[b.Name], b.Record.Value("IntrinsicName").Text(), namesake} {
		if l.intrinsics[name].record != nil {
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
