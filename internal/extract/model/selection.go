package model

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/tdparse"
)

// selectedOps returns, for each intrinsic, the operations of the patterns that
// it heads. One that heads none gets those of the patterns that hold it deeper.
func selectedOps(recs *tdparse.Records, encodable map[isa.Op]bool) map[*tdparse.Record][]isa.Op {
	s := newSelection(recs, encodable)
	headed, nested := map[*tdparse.Record][]isa.Op{}, map[*tdparse.Record][]isa.Op{}
	link := func(pattern tdparse.Value, ops func() []isa.Op) {
		u := s.usesIn(pattern)
		for _, intrinsic := range u.heads {
			headed[intrinsic] = append(headed[intrinsic], ops()...)
		}
		for _, intrinsic := range u.all {
			nested[intrinsic] = append(nested[intrinsic], ops()...)
		}
	}
	images := map[*tdparse.Record][]isa.Op{}
	for _, r := range recs.DerivedFrom("InstSI") {
		for _, pattern := range r.Value("Pattern").List() {
			link(pattern, func() []isa.Op { return s.opOf(r) })
		}
		if base := r.Value("BaseOpcode").Record(); base != nil && images[base] == nil {
			images[base] = s.opOf(r)
		}
	}
	for _, r := range recs.DerivedFrom("Pattern") {
		for _, result := range r.Value("ResultInstrs").List() {
			link(r.Value("PatternToMatch"), func() []isa.Op { return s.opsIn(result) })
		}
	}
	// Image intrinsics are selected from a table.
	for _, r := range recs.DerivedFrom("ImageDimIntrinsicInfo") {
		intrinsic := r.Value("Intr").Record()
		headed[intrinsic] = append(headed[intrinsic], images[r.Value("BaseOpcode").Record()]...)
	}
	for intrinsic, ops := range nested {
		if len(headed[intrinsic]) == 0 {
			headed[intrinsic] = ops
		}
	}
	for intrinsic, ops := range headed {
		slices.Sort(ops)
		headed[intrinsic] = slices.Compact(ops)
	}
	return headed
}

// A selection reads patterns. It remembers each dag, since they share parts.
type selection struct {
	recs      *tdparse.Records
	encodable map[isa.Op]bool
	uses      map[tdparse.Value]uses
	results   map[tdparse.Value][]isa.Op
}

func newSelection(recs *tdparse.Records, encodable map[isa.Op]bool) *selection {
	return &selection{recs: recs, encodable: encodable, uses: map[tdparse.Value]uses{}, results: map[tdparse.Value][]isa.Op{}}
}

// uses are the intrinsics at the head of a pattern, and anywhere in it.
type uses struct{ heads, all []*tdparse.Record }

func (s *selection) usesIn(pattern tdparse.Value) uses {
	u, known := s.uses[pattern]
	if known || pattern.Kind() != tdparse.Dag {
		return u
	}
	s.uses[pattern] = u // a fragment may refer to itself
	op, args := pattern.Dag()
	operator := op.Record()
	if operator == nil {
		return u
	}
	if intrinsic := s.intrinsicFor(operator); intrinsic != nil {
		u = uses{[]*tdparse.Record{intrinsic}, []*tdparse.Record{intrinsic}}
	}
	for _, fragment := range operator.Value("Fragments").List() {
		inner := s.usesIn(fragment)
		u = uses{union(u.heads, inner.heads), union(u.all, inner.all)}
	}
	transparent := operator.Name() == "set" || operator.IsA("ValueType")
	for _, arg := range args {
		inner := s.usesIn(arg.Value)
		if u.all = union(u.all, inner.all); transparent {
			u.heads = union(u.heads, inner.heads)
		}
	}
	s.uses[pattern] = u
	return u
}

// intrinsicFor returns the intrinsic that an operator is. One that belongs to
// no target reaches the patterns as the node of its name, with F for floats.
func (s *selection) intrinsicFor(operator *tdparse.Record) *tdparse.Record {
	if operator.IsA("Intrinsic") {
		return operator
	}
	node, generic := strings.CutPrefix(operator.Value("Opcode").Text(), "ISD::")
	if !generic {
		return nil
	}
	node = strings.ToLower(node)
	for _, name := range []string{node, strings.TrimPrefix(node, "f")} {
		if r := s.recs.Def("int_" + name); r != nil && r.IsA("Intrinsic") {
			return r
		}
	}
	return nil
}

// opsIn returns the outermost machine operations of a pattern's result. Those
// below them only prepare operands.
func (s *selection) opsIn(result tdparse.Value) []isa.Op {
	ops, known := s.results[result]
	if known || result.Kind() != tdparse.Dag {
		return ops
	}
	s.results[result] = nil
	op, args := result.Dag()
	if operator := op.Record(); operator != nil && operator.IsA("InstSI") {
		ops = s.opOf(operator)
	} else {
		for _, fragment := range operator.Value("Fragments").List() {
			ops = union(ops, s.opsIn(fragment))
		}
		for i := 0; i < len(args) && len(operator.Value("Fragments").List()) == 0; i++ {
			ops = union(ops, s.opsIn(args[i].Value))
		}
	}
	s.results[result] = ops
	return ops
}

// opOf returns nothing for a pseudo that LLVM's C++ expands.
func (s *selection) opOf(instruction *tdparse.Record) []isa.Op {
	if op := instset.OpOf(instruction); s.encodable[op] || awaitsEncoding(instruction) {
		return []isa.Op{op}
	}
	return nil
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(slices.Clip(a), item)
		}
	}
	return a
}
