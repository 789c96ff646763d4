package semantics

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tdgen/tdgen/tdparse"
)

var opSyntax = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Extract returns the operations that recs describe, sorted by Op. Its error
// locates every record that is wrong.
func Extract(recs *tdparse.Records) ([]*Operation, error) {
	var (
		ops  []*Operation
		errs []error
		seen = map[string]*tdparse.Record{}
	)
	for _, rec := range recs.DerivedFrom("Semantics") {
		op, err := extract(rec)
		if err == nil && seen[op.Op] != nil {
			err = fmt.Errorf("%s already has the semantics at %s", op.Op, Location(seen[op.Op]))
		}
		if err != nil {
			errs = append(errs, RecordError(rec, err))
			continue
		}
		seen[op.Op] = rec
		ops = append(ops, op)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	slices.SortFunc(ops, func(a, b *Operation) int { return cmp.Compare(a.Op, b.Op) })
	return ops, nil
}

// Location returns where rec is defined.
func Location(rec *tdparse.Record) tdparse.Pos { return rec.Locations()[0] }

// RecordError locates err at the definition of rec.
func RecordError(rec *tdparse.Record, err error) error {
	return &tdparse.Diagnostic{Pos: Location(rec), Severity: tdparse.Error, Message: rec.Name() + ": " + err.Error()}
}

func extract(rec *tdparse.Record) (*Operation, error) {
	op := &Operation{Op: rec.Value("Op").Text(), Record: rec, Source: rec.Value("Source").Text()}
	if rec.Anonymous() && op.Op == rec.Name() || !opSyntax.MatchString(op.Op) {
		return nil, fmt.Errorf("%q is not an operation: name the record after its lower-case mnemonic, or set Op", op.Op)
	}
	for _, text := range rec.Value("Assumed").List() {
		op.Assumed = append(op.Assumed, text.Text())
	}
	if op.Source == "" && len(op.Assumed) == 0 {
		op.Assumed = []string{"all of it, since the record names no Source"}
	}
	for _, kind := range kinds {
		if !rec.IsA(string(kind)) {
			continue
		}
		if op.Kind != "" {
			return nil, fmt.Errorf("it is both %s and %s", op.Kind, kind)
		}
		op.Kind = kind
	}
	switch op.Kind {
	case "":
		return nil, fmt.Errorf("it must derive from one of %v", kinds)
	case Scan:
		return op, op.readScan(rec)
	case Lanewise, Packed, Scalar:
		if err := op.readSignature(rec); err != nil {
			return nil, err
		}
		return op, op.readValues(rec)
	}
	return op, nil
}

func (o *Operation) readSignature(rec *tdparse.Record) (err error) {
	if o.Result, err = typeOf(rec.Value("Result").Record()); err != nil {
		return err
	}
	sources := rec.Value("Sources").List()
	if len(sources) == 0 || len(sources) > len(SourceNames) {
		return fmt.Errorf("it has %d sources, and must have from 1 to %d", len(sources), len(SourceNames))
	}
	for i, source := range sources {
		t, err := typeOf(source.Record())
		switch {
		case err != nil:
			return err
		case t == Bool && i != len(sources)-1:
			return errors.New("only the last source may be Bool")
		case o.Kind == Packed && (t.Bits() != 16 || o.Result.Bits() != 16):
			return fmt.Errorf("a packed operation works on 16-bit types, not on %s", t)
		}
		o.Sources = append(o.Sources, t)
	}
	o.IgnoresClamp = rec.Value("IgnoresClamp").Bool() && o.Result.Float()
	return nil
}

func (o *Operation) readValues(rec *tdparse.Record) (err error) {
	variables := map[string]Type{}
	for i, t := range o.Sources {
		variables[SourceNames[i]] = t
	}
	if o.Value, err = compile(rec.Value("Value"), variables, o.Result); err != nil {
		return err
	}
	if dag := rec.Value("Clamped"); dag.Kind() != tdparse.Unset {
		if !o.Result.Integer() || o.Kind == Scalar {
			return errors.New("only a vector operation with an integer result can have Clamped")
		}
		if o.Clamped, err = compile(dag, variables, o.Result); err != nil {
			return fmt.Errorf("in Clamped: %w", err)
		}
	}
	if dag := rec.Value("Flag"); dag.Kind() != tdparse.Unset {
		if o.Result == Bool || o.Kind == Packed {
			return errors.New("a comparison or a packed operation cannot have a Flag")
		}
		variables[ResultName] = o.Result
		if o.Flag, err = compile(dag, variables, Bool); err != nil {
			return fmt.Errorf("in Flag: %w", err)
		}
	}
	return nil
}

func (o *Operation) readScan(rec *tdparse.Record) (err error) {
	t, err := typeOf(rec.Value("Type").Record())
	if err != nil {
		return err
	}
	if !t.Integer() || t.Bits() > 32 {
		return fmt.Errorf("a scan works on 16-bit and 32-bit integers, not on %s", t)
	}
	o.Result, o.Sources = t, []Type{t, U32}
	if o.Identity, err = identity(rec.Value("Identity"), t); err != nil {
		return err
	}
	if o.Value, err = foldStep(rec.Value("Combine"), t); err != nil {
		return err
	}
	if saturating := rec.Value("Saturating"); saturating.Kind() != tdparse.Unset {
		o.Clamped, err = foldStep(saturating, t)
	}
	return err
}

func foldStep(operator tdparse.Value, t Type) (*Expr, error) {
	op, err := operatorOf(operator.Record())
	if err != nil {
		return nil, err
	}
	return check(&Expr{Operator: op, Args: []*Expr{
		{Operator: Variable, Type: t, Name: SourceNames[0]},
		{Operator: Variable, Type: t, Name: SourceNames[1]},
	}}, t)
}

func identity(def tdparse.Value, t Type) (*Expr, error) {
	smallest, largest := t.Limits()
	value, ok := map[string]int64{"Zero": 0, "One": 1, "AllOnes": smallest | largest, "Smallest": smallest, "Largest": largest}[def.String()]
	if !ok {
		return nil, fmt.Errorf("%s is not one of tdgen's identities, which are a closed set", def)
	}
	return &Expr{Operator: Literal, Type: t, Value: value}, nil
}
