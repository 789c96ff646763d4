package semantics

import (
	"fmt"
	"strconv"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

// A Scan is a record of the class ExclusiveScan.
type Scan struct {
	Type     lang.Type
	Identity uint64          // the bits of its first value
	Step     *lang.Primitive // combines the running value with a lane's
	Clamped  *lang.Primitive // replaces Step under clamp; may be nil
}

var (
	scanTypes = map[string]lang.Type{"U16": lang.U16, "I16": lang.Int(16), "U32": lang.U32, "I32": lang.I32}
	scanSteps = map[string]lang.Op{
		"Add": lang.OpAdd, "Sub": lang.OpSub, "Mul": lang.OpMul, "AddSat": lang.OpSaturatingAdd, "SubSat": lang.OpSaturatingSub,
		"Min": lang.OpMin, "Max": lang.OpMax, "And": lang.OpAnd, "Or": lang.OpOr, "Xor": lang.OpXor,
	}
)

// chosen returns what the def in a field stands for.
func chosen[T any](rec *tdparse.Record, field, what string, choices map[string]T) (T, error) {
	choice, ok := choices[rec.Value(field).String()]
	if !ok {
		return choice, fmt.Errorf("%s is not one of a scan's %s; write any other scan as a VectorOp", rec.Value(field), what)
	}
	return choice, nil
}

func readScan(rec *tdparse.Record) (*Scan, error) {
	t, err := chosen(rec, "Type", "types", scanTypes)
	if err != nil {
		return nil, err
	}
	smallest, largest := t.Limits()
	s := &Scan{Type: t}
	s.Identity, err = chosen(rec, "Identity", "identities",
		map[string]uint64{"Zero": 0, "One": 1, "AllOnes": t.Mask(), "Smallest": smallest, "Largest": largest})
	if err != nil {
		return nil, err
	}
	step, err := chosen(rec, "Combine", "operators", scanSteps)
	if err != nil {
		return nil, err
	}
	s.Step = step.On(t)
	if rec.Value("Saturating").Kind() != tdparse.Unset {
		if step, err = chosen(rec, "Saturating", "operators", scanSteps); err != nil {
			return nil, err
		}
		s.Clamped = step.On(t)
	}
	return s, nil
}

// IdentityText returns the identity as a literal of the language, and of Go.
func (s *Scan) IdentityText() string {
	if s.Type.Kind == lang.Unsigned && s.Identity > 1 {
		return fmt.Sprintf("%#x", s.Identity)
	}
	return strconv.FormatInt(s.Type.Extend(s.Identity), 10)
}

// StepText returns the expression that applies a step to x and y.
func StepText(step *lang.Primitive, x, y string) string {
	if step.Operator != "" {
		return x + " " + step.Operator + " " + y
	}
	return step.Name + "(" + x + ", " + y + ")"
}

// body says the scan in statements.
func (s *Scan) body(rec *tdparse.Record) *body {
	step := StepText(s.Step, "d", "value")
	if s.Clamped != nil {
		step = "clamp ? " + StepText(s.Clamped, "d", "value") + " : " + step
	}
	b := &body{options: lang.Definition{Scope: lang.Vector, IgnoresClamp: s.Clamped == nil}}
	b.signature.Text = fmt.Sprintf("d a: %s, b: u32", s.Type)
	b.statements.Text = fmt.Sprintf(`
		first = lane & 32
		selected = b & u32(exec >> first) & ((1 << (lane & 31)) - 1)
		d = %s
		for i in 0..31 {
			value = from_lane(a, first + i)
			if selected[i] { d = %s }
		}`, s.IdentityText(), step)
	b.signature.ErrorAt = func(_ int, message string) error { return record.Errorf(rec, "%s: %s", rec.Name(), message) }
	b.statements.ErrorAt = b.signature.ErrorAt
	return b
}
