package isa

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// A formIndex lists the forms that a name may stand for, the preferred first.
type formIndex struct {
	byMnemonic map[string][]*form
	byOp       map[[2]Op][]*form
}

// A variant is one of the encodings that a mnemonic's suffix can ask for, in order of preference.
type variant uint8

const (
	variantShort variant = iota
	variantLong
	variantSDWA
	variantDPP
	variantLongDPP
	anyVariant
)

var variantSuffixes = [...]string{"_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp"}

func (f *form) variant() variant {
	format := f.layout.Format
	long := format == FormatVOP3 || format == FormatVOP3P || format == FormatVINTERP
	switch dpp := f.Flags&(DPP16|DPP8) != 0; {
	case dpp && long:
		return variantLongDPP
	case dpp:
		return variantDPP
	case f.Flags&SDWA != 0:
		return variantSDWA
	case long:
		return variantLong
	}
	return variantShort
}

func cutVariant(name string) (mnemonic string, v variant) {
	for v, suffix := range slices.Backward(variantSuffixes[:]) {
		if mnemonic, ok := strings.CutSuffix(name, suffix); ok {
			return mnemonic, variant(v)
		}
	}
	return name, anyVariant
}

func (t *Target) newFormIndex() *formIndex {
	forms := slices.DeleteFunc(slices.Clone(t.forms), func(f *form) bool { return f.DecodeOnly })
	slices.SortStableFunc(forms, func(a, b *form) int {
		return (int(a.variant())-int(b.variant()))*maxSize + a.layout.Size - b.layout.Size
	})
	a := &formIndex{byMnemonic: map[string][]*form{}, byOp: map[[2]Op][]*form{}}
	for _, f := range forms {
		ops := [2]Op{f.Op, f.SecondOp}
		a.byMnemonic[f.Mnemonic] = append(a.byMnemonic[f.Mnemonic], f)
		a.byOp[ops] = append(a.byOp[ops], f)
	}
	for _, alias := range t.tables.Aliases {
		if to := a.byMnemonic[alias.To]; t.setHolds(alias.Predicates) && len(to) > 0 {
			a.byMnemonic[alias.From] = slices.Concat(a.byMnemonic[alias.From], to)
		}
	}
	return a
}

// errNoMnemonic explains why the target has no instruction of a name.
func (t *Target) errNoMnemonic(mnemonic string) *Error {
	if absent := t.foreign().byMnemonic[mnemonic]; absent != nil {
		return t.errUnsupported(absent)
	}
	known := slices.Values(slices.Sorted(maps.Keys(t.formIndex().byMnemonic)))
	return errorf(ErrUnknown, "unknown instruction %q%s", mnemonic, spell.Hint(mnemonic, known))
}
