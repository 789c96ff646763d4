package wave

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Adapt returns generated operations as a list for [New], to which Go
// operations can be added. Those that compute a result from up to three sources
// have a Kind and a Kernel, which may be called, wrapped or replaced.
func Adapt(operations []engine.Operation) []Operation {
	list := make([]Operation, len(operations))
	for i := range operations {
		list[i] = adapt(&operations[i])
		list[i].Sources = slices.Clone(list[i].Sources)
	}
	return list
}

// adapted is where an Operation came from, and what it was then.
type adapted struct {
	from engine.Operation
	as   Operation
}

type adaptedKey struct {
	op   isa.Op
	code string
	id   string
}

// Programs ask for the list once for each wave, and adapting must decode every operation.
var adaptedOperations sync.Map

func adapt(from *engine.Operation) Operation {
	key := adaptedKey{op: from.Op, id: from.ID}
	if from.ID == "" {
		key.code = strings.Join(from.Code, "\n")
	}
	if known, ok := adaptedOperations.Load(key); ok {
		return known.(*adapted).as
	}
	a := &adapted{from: *from}
	a.as = Operation{Op: from.Op, Formula: formula(from.Statements), Provenance: provenance(from), adapted: a}
	if meaning, err := generatedMeaning(from); err == nil {
		a.as.describe(meaning)
	}
	adaptedOperations.Store(key, a)
	return a.as
}

// decoded holds each generated operation's meaning, so that waves share it and its translations.
var decoded sync.Map

type decodedKey struct {
	code *string
	scan unsafe.Pointer
}

func generatedMeaning(o *engine.Operation) (*translate.Meaning, error) {
	if o.Op == returns {
		return kindMeanings()[EndsProgram], nil
	}
	key := decodedKey{unsafe.SliceData(o.Code), closureOf(o.Scan)}
	if m, ok := decoded.Load(key); ok {
		return m.(*translate.Meaning), nil
	}
	m, err := translate.Decode(o.Code, o.Scan)
	if err == nil {
		decoded.Store(key, m)
	}
	return m, err
}

func formula(statements string) string {
	var lines []string
	for line := range strings.Lines(statements) {
		if code, _, _ := strings.Cut(line, "//"); strings.TrimSpace(code) != "" {
			lines = append(lines, strings.TrimSpace(code))
		}
	}
	if lines == nil {
		return "no effect"
	}
	return strings.NewReplacer("{; ", "{ ", "; }", " }").Replace(strings.Join(lines, "; "))
}

func provenance(o *engine.Operation) string {
	var parts []string
	if o.Source != "" {
		parts = append(parts, "Documented in "+o.Source+".")
	}
	if len(o.Assumed) > 0 {
		parts = append(parts, "Assumed: "+strings.Join(o.Assumed, "; ")+".")
	}
	if o.Inexact {
		parts = append(parts, "Not bit-exact.")
	}
	return strings.Join(parts, " ")
}

// controlKinds are the operations that a Kind without a kernel was made for.
var controlKinds = map[isa.Op]Kind{
	"s_endpgm": EndsProgram, returns: EndsProgram,
	"s_setreg_imm32_b32": SetsModeField, "s_round_mode": SetsRounding, "s_denorm_mode": SetsDenormals,
}

// describe fills in the Kind, the types and the kernels, where they can say what an operation does.
func (o *Operation) describe(m *translate.Meaning) {
	if o.Kind = controlKinds[o.Op]; o.Kind != 0 {
		return
	}
	if m.Native == nil && !slices.ContainsFunc(m.Body.Args, func(n *lang.Node) bool { return n.Primitive == nil || n.Primitive.Name != "yield" }) {
		o.Kind = NoEffect
		return
	}
	s, ok := signatureOf(m)
	if !ok {
		return
	}
	o.Kind = map[lang.Scope]Kind{lang.Vector: Lanewise, lang.Packed: Packed, lang.Scalar: Scalar}[m.Scope]
	if m.Native != nil {
		o.Kind = ExclusiveScan
	}
	o.Result, o.Sources, o.Flag, o.IgnoresClamp = s.result, s.sources, s.flag, m.IgnoresClamp && langTypes[s.result].IsFloat()
	o.Kernel = s.kernel(m, false)
	if s.clamps || m.Native != nil {
		o.Clamped = s.kernel(m, true)
	}
}

// isUnchanged reports whether o still does what Adapt made it do, so that its statements can run in place of its kernel.
func (o *Operation) isUnchanged() bool {
	if o.adapted == nil {
		return false
	}
	was := &o.adapted.as
	return o.Kind == was.Kind && o.Result == was.Result && slices.Equal(o.Sources, was.Sources) &&
		o.Flag == was.Flag && o.IgnoresClamp == was.IgnoresClamp &&
		closureOf(o.Kernel) == closureOf(was.Kernel) && closureOf(o.Clamped) == closureOf(was.Clamped)
}

// closureOf returns the identity of a func. Package reflect would give only that of its code.
func closureOf[F func(*Frame) | translate.Scan](f F) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}
