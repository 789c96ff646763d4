// Package isel reads a target's instruction selection patterns: the Pat records
// and the Pattern fields of instructions. It expands their fragments, infers
// their types, and evaluates their predicates for a processor.
//
// It accepts what llvm-tblgen accepts, for any target. Patterns are worked out
// only when they are asked for, and everything is safe for concurrent use.
package isel

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Set is the patterns of one load.
type Set struct {
	Patterns []*Pattern // in the order of their records' declarations

	recs *tdparse.Records
	// builtin says that the records are built on tdgen's own definitions. Their
	// register classes list no types, and their patterns may leave modifiers out.
	builtin bool
	types   *universe
	printer record.Printer

	signatures memo[*tdparse.Record, *Signature]
	profiles   memo[*tdparse.Record, *profile]
	domains    memo[modal, domain]
	conditions memo[string, condition]
	modes      func() []*tdparse.Record
	fields     func() map[string][]*tdparse.Record // features, by their lower-case FieldName, the greatest value first
}

// A Pattern is a Pat record, or the Pattern field of an instruction.
type Pattern struct {
	Record          *tdparse.Record
	Source          tdparse.Value // as it is written; an instruction's starts with set
	Predicates      []*tdparse.Record
	AddedComplexity int

	set      *Set
	result   tdparse.Value // Missing for an instruction's own
	mu       sync.Mutex
	readings map[*tdparse.Record]reading // by hardware mode
}

// A Variant is a pattern with one alternative chosen from each of its PatFrags.
type Variant struct {
	// Source and Result share no nodes. Whatever has a name in Result is a Variable.
	Source, Result *Node
	// Complexity orders the patterns that match: the greatest is selected.
	Complexity int
	// Cost orders those of one complexity: the least is selected, and then the first.
	Cost [2]int // the instructions of Result, and their CodeSize
}

// Compare is negative if LLVM tries v before w, and zero if the order of their records decides.
func (v Variant) Compare(w Variant) int {
	return cmp.Or(w.Complexity-v.Complexity, slices.Compare(v.Cost[:], w.Cost[:]))
}

// Read lists the patterns of some records, without those that null_frag switches off.
func Read(recs *tdparse.Records) *Set {
	s := &Set{recs: recs, builtin: recs.Class("OperandWithDefaultOps") == nil, types: newUniverse(recs)}
	s.modes = sync.OnceValue(func() []*tdparse.Record { return recs.DerivedFrom("HwMode") })
	s.fields = sync.OnceValue(s.featuresByField)
	add := func(r *tdparse.Record, source, result tdparse.Value) {
		if !s.isOff(source) {
			added, _ := r.Value("AddedComplexity").Int()
			s.Patterns = append(s.Patterns, &Pattern{
				Record: r, Source: source, Predicates: record.Defs(r.Value("Predicates")), AddedComplexity: int(added),
				set: s, result: result,
			})
		}
	}
	for _, r := range recs.DerivedFrom("Instruction") {
		if dags := r.Value("Pattern").List(); len(dags) > 0 && dags[0].Kind() == tdparse.Dag {
			add(r, dags[0], tdparse.Value{})
		}
	}
	for _, r := range recs.DerivedFrom("Pattern") {
		if results := r.Value("ResultInstrs").List(); len(results) > 0 && r.Value("PatternToMatch").Kind() == tdparse.Dag {
			add(r, r.Value("PatternToMatch"), results[0])
		}
	}
	slices.SortFunc(s.Patterns, func(a, b *Pattern) int { return tdparse.DeclarationOrder(a.Record, b.Record) })
	return s
}

func (s *Set) isOff(v tdparse.Value) bool {
	op, args := v.Dag()
	return cmp.Or(op.Record(), v.Record()).Name() == "null_frag" ||
		slices.ContainsFunc(args, func(arg tdparse.DagArg) bool { return s.isOff(arg.Value) })
}

// Builtin reports whether the records are built on tdgen's own definitions, and not on LLVM's.
func (s *Set) Builtin() bool { return s.builtin }

// Giving returns the patterns whose results have one of some instructions.
func (s *Set) Giving(instructions ...*tdparse.Record) []*Pattern {
	return slices.DeleteFunc(slices.Clone(s.Patterns), func(p *Pattern) bool {
		return !slices.ContainsFunc(p.Instructions(), func(r *tdparse.Record) bool { return slices.Contains(instructions, r) })
	})
}

// Instructions returns those of the pattern's result, the outermost first.
func (p *Pattern) Instructions() []*tdparse.Record {
	if p.IsOwn() {
		return []*tdparse.Record{p.Record}
	}
	return slices.DeleteFunc(mentioned(p.result), func(r *tdparse.Record) bool { return !r.IsA("Instruction") })
}

// Mentions returns the pattern's record, and then every record that either side is built from.
func (p *Pattern) Mentions() []*tdparse.Record {
	return append([]*tdparse.Record{p.Record}, mentioned(p.result, p.Source)...)
}

// mentioned returns the records in some dags and in their fragments, once each.
func mentioned(dags ...tdparse.Value) (records []*tdparse.Record) {
	seen := map[tdparse.Value]bool{}
	var visit func(v tdparse.Value)
	visit = func(v tdparse.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		if r := v.Record(); r != nil {
			records = append(records, r)
			for _, fragment := range r.Value("Fragments").List() {
				visit(fragment)
			}
		}
		op, args := v.Dag()
		visit(op)
		for _, arg := range args {
			visit(arg.Value)
		}
	}
	for _, dag := range dags {
		visit(dag)
	}
	return records
}

// Pos returns where a user would look for the pattern.
func (p *Pattern) Pos() tdparse.Pos { return record.Position(p.Record) }

// IsOwn reports whether the pattern is the Pattern field of the instruction that it selects.
func (p *Pattern) IsOwn() bool { return p.result.Kind() == tdparse.Missing }

// SourceText returns the source as TableGen prints it.
func (p *Pattern) SourceText() string { return p.Source.String() }

// ResultText returns the result as TableGen prints it. An instruction's own
// pattern has none written, and gives the instruction with its inputs' names.
func (p *Pattern) ResultText() string {
	if !p.IsOwn() {
		return p.result.String()
	}
	var operands []string
	for _, in := range p.set.Instruction(p.Record).Ins {
		operands = append(operands, " ?:$"+in.Name)
	}
	return "(" + p.Record.Name() + strings.Join(operands, ",") + ")"
}

// Sides returns the source and the result with anonymous records spelled out, so
// that they stay the same when other records are added.
func (p *Pattern) Sides() (source, result string) {
	if p.IsOwn() {
		return p.set.printer.Value(p.Source), p.set.printer.Name(p.Record)
	}
	return p.set.printer.Value(p.Source), p.set.printer.Value(p.result)
}

// Conditions returns the sorted names of the predicates that do not always hold.
func (p *Pattern) Conditions() []string {
	var names []string
	for _, r := range p.Predicates {
		if r.Value("CondString").Text() != "" || p.set.builtin && r.Value("AssemblerMatcherPredicate").Bool() {
			names = append(names, p.set.printer.Name(r))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Key identifies the pattern across edits that only move it.
func (p *Pattern) Key() string {
	source, result := p.Sides()
	return source + " -> " + result + " if " + strings.Join(p.Conditions(), ", ")
}

// A reading is a pattern as it is in one hardware mode.
type reading struct {
	variants []Variant
	fault    *Fault
	modal    bool // another mode may read it otherwise
}

func (p *Pattern) in(mode *tdparse.Record) reading {
	p.mu.Lock()
	defer p.mu.Unlock()
	for m, r := range p.readings {
		if m == mode || !r.modal {
			return r
		}
	}
	if p.readings == nil {
		p.readings = map[*tdparse.Record]reading{}
	}
	p.readings[mode] = p.read(mode)
	return p.readings[mode]
}

// Variants returns the pattern's alternatives with the types that they have on
// a processor, or with nil in the default hardware mode. There are none if
// the types suit only other modes. The error is that of [Pattern.Check].
func (p *Pattern) Variants(on *Processor) ([]Variant, error) {
	var mode *tdparse.Record
	if on != nil {
		mode = on.hardwareMode()
	}
	if r := p.in(mode); r.fault == nil {
		return r.variants, nil
	}
	return nil, p.Check()
}

// AnyVariants is [Pattern.Variants] in the first hardware mode that the pattern's types suit.
func (p *Pattern) AnyVariants() ([]Variant, error) {
	first := p.in(nil)
	if first.fault == nil {
		return first.variants, nil
	}
	if first.modal {
		for _, mode := range p.set.modes() {
			if r := p.in(mode); r.fault == nil {
				return r.variants, nil
			}
		}
	}
	return nil, first.fault
}

// Check returns a *[Fault] if the pattern is malformed.
func (p *Pattern) Check() error {
	_, err := p.AnyVariants()
	return err
}

// A Fault is what makes a pattern malformed.
type Fault struct {
	Pos     tdparse.Pos
	Kind    FaultKind
	Message string
}

func (f *Fault) Error() string { return f.Pos.String() + ": " + f.Message }

// A FaultKind classifies a [Fault].
type FaultKind string

// The kinds of fault.
const (
	BadName     FaultKind = "pattern-name"     // a name that only one side has
	BadOperands FaultKind = "pattern-operands" // too many or too few
	BadType     FaultKind = "pattern-type"
	BadShape    FaultKind = "pattern" // anything else
)

// A memo remembers the results of a function. Callers that race compute the same thing twice.
type memo[K comparable, V any] struct{ known sync.Map }

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	v, ok := m.known.Load(key)
	if !ok {
		v, _ = m.known.LoadOrStore(key, compute(key))
	}
	return v.(V)
}

func integer(r *tdparse.Record, field string) int {
	n, _ := r.Value(field).Int()
	return int(n)
}
