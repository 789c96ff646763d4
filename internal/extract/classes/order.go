package classes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// keyOrder returns an Index's Order. Rows with one key stay in the table's
// order, so that a lookup finds the same one as LLVM's does.
func (t *Table) keyOrder(key []int) []int {
	order := make([]int, len(t.Rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		for _, column := range key {
			if c := compareKeys(t.Rows[i].Values[column], t.Rows[j].Values[column]); c != 0 {
				return c
			}
		}
		return 0
	})
	return order
}

func compareKeys(a, b *Value) int {
	switch a.Type.Kind {
	case Bits:
		return slices.Compare(a.Words, b.Words)
	case String:
		return cmp.Compare(upper(a.Text), upper(b.Text))
	case Name:
		return cmp.Compare(a.Text, b.Text)
	case Member:
		return cmp.Compare(a.Entry.Value, b.Entry.Value)
	}
	return cmp.Compare(a.Int, b.Int)
}

// upper changes ASCII letters only, as LLVM's tables do.
func upper(text string) string {
	changed := []byte(text)
	for i, c := range changed {
		if 'a' <= c && c <= 'z' {
			changed[i] = c - 'a' + 'A'
		}
	}
	return string(changed)
}

// sortRows sorts the rows by some columns, as llvm-tblgen does.
func (t *Table) sortRows(columns []int) {
	slices.SortStableFunc(t.Rows, func(a, b *Row) int {
		for _, column := range columns {
			if c := t.compareCells(a, b, column); c != 0 {
				return c
			}
		}
		return 0
	})
}

func (t *Table) compareCells(rowA, rowB *Row, column int) int {
	a, b := rowA.Values[column], rowB.Values[column]
	switch {
	case a == b:
		return 0
	case a.Type.Kind == Name:
		field := t.Columns[column].Name
		return compareDefs(rowA.record.Value(field).Record(), rowB.record.Value(field).Record())
	case a.Type.Kind == Bits:
		return cmp.Compare(int64(a.Words[0]), int64(b.Words[0]))
	case a.Type.Kind == String:
		// LLVM compares C++ literals, so the closing quote counts.
		return cmp.Compare(upper(a.Text)+`"`, upper(b.Text)+`"`)
	}
	return compareKeys(a, b)
}

// compareDefs orders instructions and intrinsics as LLVM numbers them, and other defs by name.
func compareDefs(a, b *tdparse.Record) int {
	switch {
	case a.IsA("Intrinsic") && b.IsA("Intrinsic"):
		return cmp.Or(cmp.Compare(a.Value("TargetPrefix").Text(), b.Value("TargetPrefix").Text()), cmp.Compare(irName(a), irName(b)))
	case !a.IsA("Instruction") || !b.IsA("Instruction"):
		return cmp.Compare(a.Name(), b.Name())
	case instructionGroup(a) == everyTargets && instructionGroup(b) == everyTargets:
		return tdparse.DeclarationOrder(a, b)
	}
	return cmp.Or(cmp.Compare(instructionGroup(a), instructionGroup(b)), cmp.Compare(a.Name(), b.Name()))
}

func irName(intrinsic *tdparse.Record) string {
	derived := "llvm." + strings.ReplaceAll(strings.TrimPrefix(intrinsic.Name(), "int_"), "_", ".")
	return cmp.Or(intrinsic.Value("LLVMName").Text(), derived)
}

// The groups in which LLVM numbers instructions.
const (
	everyTargets = iota
	pseudos
	reals
)

func instructionGroup(r *tdparse.Record) int {
	switch {
	case r.Value("Namespace").Text() == "TargetOpcode":
		return everyTargets
	case r.Value("isPseudo").Bool():
		return pseudos
	}
	return reals
}
