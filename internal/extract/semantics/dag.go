package semantics

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/tdparse"
)

// Kind is the TableGen class of a Dag.
type Kind string

// The kinds.
const (
	Lanewise      Kind = "Lanewise"
	Packed        Kind = "Packed"
	Scalar        Kind = "Scalar"
	Scan          Kind = "ExclusiveScan"
	NoEffect      Kind = "NoEffect"
	EndsProgram   Kind = "EndsProgram"
	SetsModeField Kind = "SetsModeField"
	SetsRounding  Kind = "SetsRounding"
	SetsDenormals Kind = "SetsDenormals"
)

var kinds = []Kind{Lanewise, Packed, Scalar, Scan, NoEffect, EndsProgram, SetsModeField, SetsRounding, SetsDenormals}

// A Dag is a checked record of the classes that hold expressions in place of statements.
type Dag struct {
	Kind    Kind
	Result  Type
	Sources []Type
	// Value is the result. In a scan it is one step of the fold, of the
	// running value $a and a lane's value $b.
	Value        *Expr
	Clamped      *Expr // replaces Value under clamp; may be nil
	Flag         *Expr // the carry or SCC; may be nil
	Identity     *Expr // a scan's first value
	IgnoresClamp bool
}

func (o *Dag) read(rec *tdparse.Record) error {
	switch o.Kind {
	case Scan:
		return o.readScan(rec)
	case Lanewise, Packed, Scalar:
		if err := o.readSignature(rec); err != nil {
			return err
		}
		return o.readValues(rec)
	}
	return nil
}

func (o *Dag) readSignature(rec *tdparse.Record) (err error) {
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

func (o *Dag) readValues(rec *tdparse.Record) (err error) {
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

func (o *Dag) readScan(rec *tdparse.Record) (err error) {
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
	return checkDag(&Expr{Operator: op, Args: []*Expr{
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
