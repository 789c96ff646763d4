package meaning

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// TypeOf returns one of LLVM's types as the statements have it. What has no size, such as an index, is a u32.
func TypeOf(t isel.Type) (lang.Type, error) {
	element, ok := lang.U32, true
	switch bits := t.ElementBits(); {
	case t.Float:
		element, ok = lang.ParseType(t.Element)
	case bits > 0:
		element, ok = lang.Uint(bits), bits <= 64
	}
	if ok && t.Count > 0 {
		element, ok = element.Array(t.Count)
	}
	if !ok || t.Scalable {
		return element, &MissingError{What: t.Name, Why: "the language has no such type"}
	}
	return element, nil
}

// A Value is a term for each element of a type.
type Value struct {
	Type  lang.Type
	Terms term.Value
}

// An Outcome is what the statements left in their variables.
type Outcome struct {
	D, Undefined    term.Value
	Poison, Applies *term.Term
}

// Apply runs the statements on some arguments, with d starting as given. The
// error is located if it lies in a user's record, and otherwise a *[MissingError].
func (m *Meaning) Apply(b *term.Builder, d Value, args []Value, either *term.Term) (Outcome, error) {
	if len(args) > len(m.Operands) {
		return Outcome{}, m.blame(record.Errorf(m.Record, "its node has %d arguments, but Operands names %d", len(args), len(m.Operands)))
	}
	mask := lang.Uint(int(d.Type.Bits))
	mask.Len = d.Type.Len
	var signature strings.Builder
	fmt.Fprintf(&signature, "T = %s, Count = %d, d: %s, undefined: %s, poison applies either: bool", d.Type.Element(), len(d.Terms), d.Type, mask)
	operands := map[string]term.Value{
		"d": d.Terms, "undefined": b.Zero(mask), "poison": {b.Bool(false)}, "applies": {b.Bool(true)}, "either": {either},
	}
	for i, arg := range args {
		signature.WriteString(", " + m.Operands[i] + ": " + arg.Type.String())
		operands[m.Operands[i]] = arg.Terms
	}
	def, err := m.instance(signature.String())
	if err != nil {
		return Outcome{}, m.blame(err)
	}
	if err := b.Run(def, operands); err != nil {
		if unsupported := new(term.UnsupportedError); errors.As(err, &unsupported) {
			return Outcome{}, &MissingError{What: "the meaning at " + record.Position(m.Record).String(), Why: unsupported.Why}
		}
		return Outcome{}, m.blame(record.Errorf(m.Record, "this meaning cannot be evaluated: %v", err))
	}
	return Outcome{D: operands["d"], Undefined: operands["undefined"], Poison: operands["poison"][0], Applies: operands["applies"][0]}, nil
}

// blame makes a built-in meaning's error a reason to skip, since the user cannot mend it.
func (m *Meaning) blame(err error) error {
	if !m.builtin {
		return err
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return &MissingError{What: first, Why: "a built-in meaning does not cover these types"}
}

type instance struct {
	def *lang.Definition
	err error
}

func (m *Meaning) instance(signature string) (*lang.Definition, error) {
	known, ok := m.instances.Load(signature)
	if !ok {
		def, err := check.Operation(lang.Selection, check.Text{Text: signature, ErrorAt: func(_ int, message string) error {
			return record.Errorf(m.Record, "in its Operands: %s", message)
		}}, m.statements)
		known, _ = m.instances.LoadOrStore(signature, instance{def, err})
	}
	return known.(instance).def, known.(instance).err
}

// Holds evaluates a predicate on a constant. It is not known if the predicate looks at more than that.
func (m *Meaning) Holds(t isel.Type, bits uint64) (holds, known bool) {
	b, constant, ok := constantOf(t, bits)
	if !ok {
		return false, false
	}
	out, err := m.Apply(b, constant, nil, b.Bool(false))
	if err != nil {
		return false, false
	}
	return out.Applies.Is(1), true
}

// Transformed evaluates a transform of a constant.
func (m *Meaning) Transformed(t isel.Type, bits uint64) (result int64, known bool) {
	b, constant, ok := constantOf(t, bits)
	if !ok {
		return 0, false
	}
	out, err := m.Apply(b, Value{lang.U64, b.Zero(lang.U64)}, []Value{constant}, b.Bool(false))
	if err != nil {
		return 0, false
	}
	bits, known = out.D[0].Constant()
	return int64(bits), known
}

// constantOf returns a scalar constant on a processor that has no features.
func constantOf(t isel.Type, bits uint64) (*term.Builder, Value, bool) {
	typ, err := TypeOf(t)
	if err != nil || typ.Len != 0 {
		return nil, Value{}, false
	}
	b := term.NewBuilder(term.Processor{Lanes: 64, HasFeature: func(string) bool { return false }})
	return b, Value{typ, term.Value{b.Const(int(typ.Bits), bits)}}, true
}
