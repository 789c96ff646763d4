package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// compareShapes describes how the operands, modifiers and flags changed, in the
// forms that both sides have. A change that several forms share is said once.
func compareShapes(before, after []*encoding) []string {
	inForm := func(encodings []*encoding, form string) []*encoding {
		return slices.DeleteFunc(slices.Clone(encodings), func(e *encoding) bool { return e.form != form })
	}
	var texts []string
	for _, form := range distinct(before, func(e *encoding) string { return e.form }) {
		a, b := inForm(before, form), inForm(after, form)
		if len(b) == 0 {
			continue
		}
		for _, aspect := range []struct {
			name string
			of   func(*encoding) []string
		}{
			{"operands", func(e *encoding) []string { return e.operands }},
			{"modifiers", func(e *encoding) []string { return e.modifiers }},
			{"flags", func(e *encoding) []string { return e.flags }},
		} {
			was, is := union(a, aspect.of), union(b, aspect.of)
			for _, text := range became(aspect.name, join(without(was, is)), join(without(is, was))) {
				if !slices.Contains(texts, text) {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

func union(encodings []*encoding, aspect func(*encoding) []string) []string {
	var all []string
	for _, e := range encodings {
		all = append(all, aspect(e)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// describeOperands says what each operand takes, as in "Src0 F32 [v32 s32 inline]".
// It uses no record's name, since LLVM renames register classes and means the same.
func describeOperands(entry *model.Entry) []string {
	var operands []string
	for _, o := range entry.Registers() {
		words := []string{o.Role.String()}
		if o.Type != 0 {
			words = append(words, o.Type.String())
		}
		takes := describeClass(entry.RegClass(o))
		if o.Inline {
			takes = append(takes, "inline")
		}
		if o.Literal {
			takes = append(takes, "literal")
		}
		if len(takes) > 0 {
			words = append(words, fmt.Sprint(takes))
		}
		if o.Read && o.Written {
			words = append(words, "read and written")
		}
		operands = append(operands, strings.Join(words, " "))
	}
	return operands
}

func describeClass(class *isa.RegClass) []string {
	if class == nil {
		return nil
	}
	size := fmt.Sprint(32 * class.Dwords)
	switch {
	case class.Dwords == 0:
		return []string{"mask"}
	case class.Half:
		size = "16"
	}
	var files []string
	for i, has := range []bool{class.VGPRs > 0, class.AGPRs > 0, class.SGPRs} {
		if has {
			files = append(files, "vas"[i:i+1]+size)
		}
	}
	return files
}

// describeModifiers lists those that the text may have, the sources' included.
func describeModifiers(entry *model.Entry) []string {
	var modifiers []string
	for _, o := range entry.Operands() {
		if o.Role == 0 && len(o.Bits) > 0 {
			modifiers = append(modifiers, o.Name)
		}
		for name, at := range map[string]uint8{"neg": o.Neg, "abs": o.Abs, "sext": o.Sext} {
			if at != 0 {
				modifiers = append(modifiers, name)
			}
		}
	}
	return modifiers
}

// describeFlags leaves out those that tell forms apart, and convergence, which is compared by itself.
func describeFlags(entry *model.Entry) []string {
	flags := entry.Flags &^ (isa.DPP16 | isa.DPP8 | isa.SDWA | isa.True16 | isa.Fake16 | isa.Convergent)
	if flags == 0 {
		return nil
	}
	return strings.Split(flags.String(), "|")
}
