// Package meaning reads the records that say what the source side of a selection
// pattern computes. The classes are those of defs/MeaningBase.td.
package meaning

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/tdparse"
)

// A Set is the built-in meanings and a user's. It is safe for concurrent use.
type Set struct {
	// ReadCpp, if set, returns one of the target's C++ files, or nil if the tree has none.
	ReadCpp func(name string) []byte

	layers []*layer // the user's first
	lapsed sync.Map // an error or nil for each C++ function that was looked at
	files  sync.Map
}

// A layer is the meanings of one load.
type layer struct {
	functions  check.Library
	meanings   map[key]*Meaning
	symbols    map[string]uint64
	expansions map[string]*tdparse.Record
	cpp        map[string]*tdparse.Record
	refusals   []*tdparse.Record
}

type key struct{ class, name string }

// The classes whose records have statements.
const (
	nodeClass      = "NodeMeaning"
	conditionClass = "NodeCondition"
	complexClass   = "ComplexPatternMeaning"
	predicateClass = "PredicateMeaning"
	transformClass = "TransformMeaning"
)

// A Meaning is one record's statements, with the fields that MeaningBase.td describes.
type Meaning struct {
	Record   *tdparse.Record
	Operands []string
	Whole    bool

	Variadic, OnlyMoves            bool
	Float, Quiet, MayKeepDenormals bool
	Format                         string
	Reason                         string

	Constants    [][]int64
	RegisterBits int

	Paths                            [][]int64
	Uniform, Divergent, ZeroExtended bool

	builtin    bool
	statements check.Text
	instances  *sync.Map // by signature
}

// A MissingError says why something has no meaning.
type MissingError struct {
	What string // the node, fragment or function
	Why  string // the same for many of them

	Deliberate bool // a NoMeaning says so
}

func (e *MissingError) Error() string { return e.What + ": " + e.Why }

// Read returns the meanings in builtin, which is defs/Meanings.td, with those in own in front of them.
func Read(builtin, own *tdparse.Records) (*Set, error) {
	base, err := readLayer(builtin, nil)
	if err != nil {
		return nil, err
	}
	user, err := readLayer(own, base)
	if err != nil {
		return nil, err
	}
	return &Set{layers: []*layer{user, base}}, nil
}

func readLayer(recs *tdparse.Records, outer *layer) (*layer, error) {
	l := &layer{
		meanings: map[key]*Meaning{}, symbols: map[string]uint64{},
		expansions: map[string]*tdparse.Record{}, cpp: map[string]*tdparse.Record{},
	}
	if outer != nil {
		l.functions.Outer = &outer.functions
	}
	inOrder := func(class string) []*tdparse.Record {
		return slices.SortedFunc(slices.Values(recs.DerivedFrom(class)), tdparse.DeclarationOrder)
	}
	var errs []error
	for _, r := range inOrder("MeaningFunctions") {
		_, err := l.functions.Add(l.text(r, "Declarations"))
		errs = append(errs, err)
	}
	for _, class := range []string{nodeClass, conditionClass, complexClass, predicateClass, transformClass} {
		for _, r := range inOrder(class) {
			errs = append(errs, l.add(class, r, outer == nil))
		}
	}
	for _, r := range inOrder("SymbolMeaning") {
		value, _ := r.Value("Value").Int()
		l.symbols[r.Value("Symbol").Text()] = uint64(value)
	}
	for _, r := range inOrder("PseudoExpansion") {
		l.expansions[r.Value("Pseudo").Text()] = r
	}
	for _, r := range inOrder("CppFunction") {
		l.cpp[r.Value("Function").Text()] = r
	}
	l.refusals = inOrder("NoMeaning")
	return l, errors.Join(errs...)
}

func (l *layer) text(r *tdparse.Record, field string) check.Text {
	return check.Text{
		Text: r.Value(field).Text(), Functions: &l.functions,
		ErrorAt: func(offset int, message string) error { return r.ErrorIn(field, offset, message) },
	}
}

func (l *layer) add(class string, r *tdparse.Record, builtin bool) error {
	is := func(field string) bool { return r.Value(field).Bool() }
	bits, _ := r.Value("RegisterBits").Int()
	m := Meaning{
		Record: r, Operands: record.Texts(r.Value("Operands")), Whole: is("Whole"),
		Variadic: is("Variadic"), OnlyMoves: is("OnlyMoves"),
		Float: r.IsA("FloatMeaning"), MayKeepDenormals: is("MayKeepDenormals"), Format: r.Value("Format").Text(),
		Reason:    r.Value("Reason").Text(),
		Constants: numberLists(r.Value("Constants")), RegisterBits: int(bits), Paths: numberLists(r.Value("Paths")),
		Uniform: is("Uniform"), Divergent: is("Divergent"), ZeroExtended: is("ZeroExtended"),
		builtin: builtin, statements: l.text(r, "Statements"), instances: new(sync.Map),
	}
	if bits < 0 || bits > 64 {
		return record.Errorf(r, "RegisterBits is %d, but must be from 0 to 64", bits)
	}
	for _, field := range []string{"Names", "QuietNames"} {
		named := m
		named.Quiet = field == "QuietNames"
		for _, name := range record.Texts(r.Value(field)) {
			if earlier := l.meanings[key{class, name}]; earlier != nil {
				return record.Errorf(r, "%s already has the meaning at %s", name, record.Position(earlier.Record))
			}
			l.meanings[key{class, name}] = &named
		}
	}
	return nil
}

func numberLists(v tdparse.Value) (lists [][]int64) {
	for _, list := range v.List() {
		var numbers []int64
		for _, element := range list.List() {
			n, _ := element.Int()
			numbers = append(numbers, n)
		}
		lists = append(lists, numbers)
	}
	return lists
}

// find returns the meaning that has one of some names. Without one, otherwise says why.
func (s *Set) find(class, title, otherwise string, names ...string) (*Meaning, error) {
	for _, l := range s.layers {
		for _, name := range names {
			if m := l.meanings[key{class, name}]; m != nil {
				return m, s.stillStands(m.Record)
			}
		}
		for _, refusal := range l.refusals {
			for _, pattern := range record.Texts(refusal.Value("Names")) {
				prefix, isPrefix := strings.CutSuffix(pattern, "*")
				if slices.ContainsFunc(names, func(name string) bool { return name == pattern || isPrefix && strings.HasPrefix(name, prefix) }) {
					return nil, &MissingError{What: title, Why: refusal.Value("Reason").Text(), Deliberate: true}
				}
			}
		}
	}
	return nil, &MissingError{What: title, Why: otherwise}
}

func namesOf(node *tdparse.Record) []string {
	return []string{node.Name(), node.Value("Opcode").Text()}
}

// Node returns the meaning of an SDNode, an intrinsic or a pseudo-instruction. The error is a *[MissingError].
func (s *Set) Node(r *tdparse.Record) (*Meaning, error) { return s.Named(namesOf(r)...) }

// Named is [Set.Node] for the first of some names that has a meaning.
func (s *Set) Named(names ...string) (*Meaning, error) {
	return s.find(nodeClass, names[0], "no NodeMeaning says what it computes", names...)
}

// Condition returns what says where a node can reach selection, or nil if it always can.
func (s *Set) Condition(node *tdparse.Record) (*Meaning, error) {
	if m, err := s.find(conditionClass, "", "", namesOf(node)...); m != nil {
		return m, err
	}
	return nil, nil
}

// Complex returns the meaning of a ComplexPattern.
func (s *Set) Complex(r *tdparse.Record) (*Meaning, error) {
	return s.find(complexClass, r.Name(), "no ComplexPatternMeaning says what it matches", r.Value("SelectFunc").Text())
}

// Predicate returns the meaning of a fragment's C++, or nil if it has no C++.
func (s *Set) Predicate(fragment *tdparse.Record) (*Meaning, error) {
	code := fragment.Value("PredicateCode").Text() + fragment.Value("ImmediateCode").Text()
	if strings.TrimSpace(code) == "" {
		return nil, nil
	}
	return s.findCpp(predicateClass, fragment, code)
}

// Transform returns the meaning of an SDNodeXForm.
func (s *Set) Transform(r *tdparse.Record) (*Meaning, error) {
	return s.findCpp(transformClass, r, r.Value("XFormFunction").Text())
}

func (s *Set) findCpp(class string, r *tdparse.Record, code string) (*Meaning, error) {
	name, digest := r.Name(), Digest(code)
	if r.Anonymous() {
		name = "the fragment at " + record.Position(r).String()
	}
	return s.find(class, fmt.Sprintf("%s (digest %s)", name, digest), "no "+class+" stands for its C++ as it is now", digest)
}

// RecordsOf returns the meanings of a node, a fragment, a transform or a ComplexPattern.
func (s *Set) RecordsOf(r *tdparse.Record) (records []*tdparse.Record) {
	lookups := map[string]func(*tdparse.Record) (*Meaning, error){
		"SDNode": s.Node, "Intrinsic": s.Node, "Instruction": s.Node, "PatFrags": s.Predicate, "SDNodeXForm": s.Transform, "ComplexPattern": s.Complex,
	}
	for class, find := range lookups {
		if r.IsA(class) {
			if m, _ := find(r); m != nil {
				records = append(records, m.Record)
			}
		}
	}
	return records
}

// Symbol returns the number that a def such as SETOEQ stands for.
func (s *Set) Symbol(name string) (uint64, bool) {
	for _, l := range s.layers {
		if value, ok := l.symbols[name]; ok {
			return value, true
		}
	}
	return 0, false
}

// Expansion returns the name of the instruction that a pseudo becomes, or "".
func (s *Set) Expansion(pseudo *tdparse.Record) (string, error) {
	for _, l := range s.layers {
		if r := l.expansions[pseudo.Name()]; r != nil {
			return r.Value("Instruction").Text(), s.stillStands(r)
		}
	}
	return "", nil
}
