package show

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/base/featureexpr"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/subtarget/featureset"
)

// addOtherTarget adds the instructions of a target other than AMDGPU, with a card for each mnemonic.
func (x *Index) addOtherTarget(src *Source, wanted func(record string) bool) error {
	set, attrs := src.other, src.attrs
	implies := featureset.Implications{"big-endian": nil, "little-endian": nil}
	for _, f := range set.Tables.Features {
		implies[f.Name] = f.Implies
	}
	features := make([]featureset.Set, len(x.Processors))
	for i := range x.Processors {
		p := &x.Processors[i]
		features[i] = featureset.Set{}
		for _, name := range p.Features {
			features[i][name] = true
		}
		if err := features[i].Apply(implies, attrs); err != nil {
			return err
		}
		p.Features = slices.Sorted(maps.Keys(features[i]))
	}

	having, cards := map[string][]string{}, map[string]Instruction{}
	isWanted := map[string]bool{} // by mnemonic
	for _, in := range set.Tables.Instructions {
		if wanted(string(in.Op)) {
			isWanted[mnemonicOf(in)] = true
		}
	}
	for _, in := range set.Tables.Instructions {
		if !isWanted[mnemonicOf(in)] {
			continue
		}
		if _, known := having[in.Requires]; !known {
			having[in.Requires] = nil
			for i, p := range x.Processors {
				if holds, _ := featureexpr.Eval(in.Requires, func(name string) bool { return features[i][name] }); holds {
					having[in.Requires] = append(having[in.Requires], p.Name)
				}
			}
		}
		name, location := mnemonicOf(in), set.Locations[in.Op]
		opcode, _ := strconv.ParseUint(strings.ReplaceAll(in.Pattern[max(len(in.Pattern)-64, 0):], "-", "0"), 2, 64)
		card := cards[name]
		card.Op, card.Mnemonics, card.Location = name, []string{name}, cmp.Or(card.Location, location)
		card.Encodings = append(card.Encodings, Encoding{
			Records: []string{string(in.Op)}, Mnemonic: name, Syntax: mcset.Readable(in.Syntax),
			Format: "its fixed bits", Opcode: int(opcode), Size: len(in.Pattern) / 8,
			Features: in.Requires, Processors: having[in.Requires], Fields: bitFields(in), Location: location,
		})
		cards[name] = card
	}
	patterns := newPatternLister(src, x)
	for _, name := range slices.Sorted(maps.Keys(cards)) {
		x.addInstruction(cards[name], patterns)
	}
	return nil
}

// mnemonicOf falls back on the record's name where the text starts with an operand or is an assignment, as BPF's is.
func mnemonicOf(in mc.Instruction) string {
	if word, _, _ := strings.Cut(strings.Fields(in.Syntax)[0], "<"); word != "" && !strings.ContainsAny(word, "$*") && !strings.Contains(in.Syntax, " = ") {
		return word
	}
	return string(in.Op)
}

// bitFields divides an instruction into fields, from bit 0 up, none of which crosses a word.
func bitFields(in mc.Instruction) (fields []model.BitField) {
	type owner struct {
		field *mc.Field
		slice mc.Slice
	}
	owners := make([]owner, len(in.Pattern))
	for i := range in.Fields {
		for _, s := range in.Fields[i].Slices {
			for bit := range s.Width {
				owners[s.At+bit] = owner{&in.Fields[i], s}
			}
		}
	}
	for at, o := range owners {
		value := strings.Trim(in.Pattern[len(owners)-1-at:][:1], "-")
		if last := len(fields) - 1; at%32 > 0 && o == owners[at-1] && (value == "") == (fields[last].Value == "") {
			fields[last].High, fields[last].Value = at, value+fields[last].Value
			continue
		}
		field := model.BitField{High: at, Low: at, Value: value}
		if o.field != nil {
			field.Name = mcset.SliceName(*o.field, o.slice)
		}
		fields = append(fields, field)
	}
	return fields
}
