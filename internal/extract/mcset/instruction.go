package mcset

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

const maxSize = 16 // of an instruction, in bytes

// isMachineCode tells instructions from what only the compiler uses.
func isMachineCode(r *tdparse.Record) bool {
	return !r.Value("isPseudo").Bool() && !r.Value("isCodeGenOnly").Bool() && r.Value("Namespace").Text() != "TargetOpcode"
}

func hasEncoding(r *tdparse.Record) bool {
	return r.Value("Inst").Kind() == tdparse.Bits && r.Value("Size").Bool()
}

// A skip is a reason to leave out an instruction. Its kind is the same for all that share the reason.
type skip struct{ kind, detail string }

func (s skip) Error() string { return s.detail }

func (x *extractor) addInstructions(keep func(*tdparse.Record) bool) {
	records := slices.DeleteFunc(x.recs.DerivedFrom("Instruction"), func(r *tdparse.Record) bool { return !isMachineCode(r) })
	encodings := make([]encoding, len(records))
	for i, r := range records {
		encodings[i] = x.encodingOf(r)
	}
	x.findCuts(records, encodings)
	namespaces := map[string][]*mc.Instruction{}
	var outlines []*mc.Instruction
	for i, r := range records {
		namespace := r.Value("DecoderNamespace").Text()
		leaveOut := func() {
			if in := x.outline(r, encodings[i]); in != nil {
				namespaces[namespace], outlines = append(namespaces[namespace], in), append(outlines, in)
			}
		}
		if keep != nil && !keep(r) {
			leaveOut()
			continue
		}
		in, err := x.instruction(r, encodings[i])
		if err != nil {
			reason := skip{kind: "malformed"}
			errors.As(err, &reason)
			x.Skipped = append(x.Skipped, warning(r, reason.kind, fmt.Sprintf("skipped %s: %v", r.Name(), err)))
			leaveOut()
			continue
		}
		namespaces[namespace] = append(namespaces[namespace], in)
		if x.dialect.instruction != nil {
			x.dialect.instruction(x, r, in)
		}
		for _, field := range []string{"DecoderMethod", "PostEncoderMethod"} {
			if name := r.Value(field).Text(); name != "" {
				x.Inexact = append(x.Inexact, warning(r, "instruction",
					fmt.Sprintf("C++ (%s) has a say in the bits of %s; tdgen takes them as the record has them", name, r.Name())))
			}
		}
		x.described[r], x.Locations[in.Op] = in, record.Position(r).String()
	}
	rank(namespaces)
	owners := map[string]mc.Op{}
	for _, r := range records {
		in := x.described[r]
		if in == nil {
			continue
		}
		x.Tables.Instructions = append(x.Tables.Instructions, *in)
		if in.NeverDecoded || r.Value("DecoderMethod").Text() != "" {
			continue
		}
		key := fmt.Sprint(in.Pattern, in.Requires, in.Prefers, r.Value("DecoderNamespace").Text())
		if owner, taken := owners[key]; taken {
			x.Collisions = append(x.Collisions, warning(r, "same bits",
				fmt.Sprintf("%s and %s have the same fixed bits and features, so the decoder cannot always tell them apart", owner, in.Op)))
		} else {
			owners[key] = in.Op
		}
	}
	x.addUndescribed(outlines)
}

// rank orders the decoder namespaces, which LLVM does in C++. A namespace other
// than the largest is how an extension takes over some bits, so it comes first
// wherever its features are on.
func rank(namespaces map[string][]*mc.Instruction) {
	names := slices.Sorted(maps.Keys(namespaces))
	slices.SortStableFunc(names, func(a, b string) int { return len(namespaces[b]) - len(namespaces[a]) })
	for _, name := range names[min(1, len(names)):] {
		preferences := map[string]bool{}
		for _, in := range namespaces[name] {
			if in.Prefers != "" {
				preferences[in.Prefers] = true
			}
		}
		for _, in := range namespaces[name] {
			if in.Requires+in.Prefers == "" && len(preferences) == 1 {
				in.Prefers = slices.Collect(maps.Keys(preferences))[0]
			}
			if in.Requires+in.Prefers != "" {
				in.Rank = max(in.Rank, 1)
			}
		}
	}
}

func (x *extractor) instruction(r *tdparse.Record, e encoding) (*mc.Instruction, error) {
	if e.err != nil {
		return nil, e.err
	}
	if x.dialect.undescribed != nil && x.dialect.undescribed(r) {
		return nil, skip{"chosen by C++", "C++ tells it from the other instructions of its opcode"}
	}
	in := &mc.Instruction{Op: mc.Op(r.Name()), Pattern: e.pattern, NeverDecoded: r.Value("isAsmParserOnly").Bool()}
	var err error
	if in.Requires, in.Prefers, err = x.conditions(r); err != nil {
		return nil, err
	}
	operands, err := x.operandsOf(r, e)
	if err != nil {
		return nil, err
	}
	if in.Syntax, err = rewriteSyntax(r.Value("AsmString").Text(), operands.text); err != nil {
		return nil, err
	}
	in.Fields = operands.fields()
	return in, nil
}

// An encoding is a record's Inst: the fixed bits, and where each variable's bits are.
type encoding struct {
	pattern string
	slices  map[string][]mc.Slice
	err     error
}

func (x *extractor) encodingOf(r *tdparse.Record) encoding {
	bits := r.Value("Inst").Bits()
	size, _ := r.Value("Size").Int()
	switch {
	case !hasEncoding(r):
		return encoding{err: skip{"no encoding", "it has no Inst bits, or no Size"}}
	case size < 0 || size > maxSize || 8*int(size) > len(bits):
		return encoding{err: skip{"size", fmt.Sprintf("its Size is %d, but Inst has %d bits and the limit is %d", size, len(bits), 8*maxSize)}}
	}
	if x.target.Value("InstructionSet").Record().Value("isLittleEndianEncoding").Bool() {
		slices.Reverse(bits) // the target's manual numbers the highest bit 0
	}
	bits = bits[:8*size]
	e, pattern := encoding{slices: map[string][]mc.Slice{}}, make([]byte, len(bits))
	for at, bit := range bits {
		symbol := byte('-')
		switch {
		case bit.Kind == tdparse.Zero:
			symbol = '0'
		case bit.Kind == tdparse.One:
			symbol = '1'
		case bit.Kind == tdparse.Ref && bit.Index < 64:
			e.slices[bit.Field] = appendBit(e.slices[bit.Field], at, bit.Index)
		case bit.Kind != tdparse.Unknown:
			return encoding{err: skip{"computed bit", fmt.Sprintf("bit %d of Inst is neither fixed nor one of an operand's first 64", at)}}
		}
		pattern[len(bits)-1-at] = symbol
	}
	if e.pattern = string(pattern); !slices.ContainsFunc(pattern, func(c byte) bool { return c != '-' }) {
		e.err = skip{"no encoding", "no bit of its Inst is fixed"}
	}
	return e
}

func appendBit(runs []mc.Slice, at, from int) []mc.Slice {
	if n := len(runs) - 1; n >= 0 && runs[n].At+runs[n].Width == at && runs[n].From+runs[n].Width == from {
		runs[n].Width++
		return runs
	}
	return append(runs, mc.Slice{At: at, From: from, Width: 1})
}

// maskOf returns the bits of a field that its slices hold.
func maskOf(runs []mc.Slice) (mask uint64) {
	for _, s := range runs {
		mask |= (1<<s.Width - 1) << s.From
	}
	return mask
}
