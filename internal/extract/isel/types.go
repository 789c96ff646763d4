package isel

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// maxTypes is about twice the number of LLVM's value types. Any more are not checked.
const maxTypes = 512

// A typeSet has a bit for each of a universe's types.
type typeSet [maxTypes / 64]uint64

func (s *typeSet) add(i int) { s[i/64] |= 1 << (i % 64) }

func (s typeSet) and(o typeSet) typeSet {
	for i := range s {
		s[i] &= o[i]
	}
	return s
}

func (s typeSet) or(o typeSet) typeSet {
	for i := range s {
		s[i] |= o[i]
	}
	return s
}

func (s typeSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s typeSet) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (s typeSet) first() int {
	for i := range s.members() {
		return i
	}
	return -1
}

func only(i int) (s typeSet) {
	s.add(i)
	return s
}

// A domain is what is known of one value's type.
type domain struct {
	types   typeSet
	listed  bool // the types were named, and so need not be ones that registers hold
	pointer bool // it may stay an integer of no particular size
	modal   bool // it depends on the hardware mode
}

// A universe is the value types of a load, in the order of their declaration.
type universe struct {
	types []Type
	index map[*tdparse.Record]int

	all, integers, floats, vectors, addresses typeSet
	relations                                 [relationCount]func() *support
	legal                                     func() typeSet // what some register class holds
}

func newUniverse(recs *tdparse.Records) *universe {
	u := &universe{index: map[*tdparse.Record]int{}}
	defs := recs.DerivedFrom("ValueType")
	slices.SortFunc(defs, tdparse.DeclarationOrder)
	byName := map[string]int{}
	for _, r := range defs {
		if r.IsA("HwModeSelect") || r.Value("isOverloaded").Bool() || r.Name() == "iPTR" || len(u.types) == maxTypes {
			continue
		}
		// A def such as PtrValueType<i32, 3> is another name for a type.
		name := cmp.Or(r.Value("LLVMName").Text(), r.Value("Value").String(), r.Name())
		if _, known := byName[name]; !known {
			byName[name] = len(u.types)
			u.types = append(u.types, typeOf(r))
		}
		u.index[r] = byName[name]
	}
	u.all = u.where(func(Type) bool { return true })
	u.integers = u.where(func(t Type) bool { return t.Integer })
	u.floats = u.where(func(t Type) bool { return t.Float })
	u.vectors = u.where(func(t Type) bool { return t.Count > 0 })
	u.addresses = u.where(func(t Type) bool { return t.Integer && t.Count == 0 })
	for r := range relationCount {
		u.relations[r] = sync.OnceValue(func() *support { return u.supportOf(r) })
	}
	u.legal = sync.OnceValue(func() (legal typeSet) {
		for _, class := range recs.DerivedFrom("RegisterClass") {
			for _, vt := range record.Defs(class.Value("RegTypes")) {
				for _, r := range append(record.Defs(vt.Value("Objects")), vt) {
					if i, ok := u.index[r]; ok {
						legal.add(i)
					}
				}
			}
		}
		return cmp.Or(legal, u.all)
	})
	return u
}

func typeOf(r *tdparse.Record) Type {
	t := Type{
		Name: r.Name(), Element: r.Name(), Bits: integer(r, "Size"),
		Float: r.Value("isFP").Bool(), Integer: r.Value("isInteger").Bool(), Scalable: r.Value("isScalable").Bool(),
	}
	if r.Value("isVector").Bool() {
		t.Count, t.Element = integer(r, "nElem"), r.Value("ElementType").Record().Name()
	}
	if t.Name == "untyped" {
		t.Bits = 0
	}
	return t
}

func (u *universe) where(keep func(Type) bool) (s typeSet) {
	for i, t := range u.types {
		if keep(t) {
			s.add(i)
		}
	}
	return s
}

func (u *universe) unknown() domain { return domain{types: u.all} }

func (u *universe) describe(d domain) string {
	switch {
	case d.pointer && d.types.count() > 1:
		return "a pointer"
	case d.types == u.integers:
		return "an integer"
	case d.types == u.floats:
		return "a float"
	case d.types == u.vectors:
		return "a vector"
	case d.types == u.all:
		return "of any type"
	case d.types == typeSet{}:
		return "of no type in this hardware mode"
	}
	var names []string
	for i := range d.types.members() {
		names = append(names, u.types[i].Name)
	}
	if len(names) == 1 {
		return names[0]
	}
	return "one of " + spell.Abridge(names)
}

// modal is a record as it is in a hardware mode, or with nil in the default one.
type modal struct{ record, mode *tdparse.Record }

// domainOf returns the types of a value type, a register, a register class or an operand.
func (s *Set) domainOf(r, mode *tdparse.Record) domain {
	return s.domains.get(modal{r, mode}, func(m modal) domain { return s.findDomain(m.record, m.mode, 0) })
}

// maxIndirection bounds a chain such as operand, class by mode, class, type by mode, type.
const maxIndirection = 8

func (s *Set) findDomain(r, mode *tdparse.Record, depth int) domain {
	u := s.types
	through := func(next *tdparse.Record) domain { return s.findDomain(next, mode, depth+1) }
	union := func(defs []*tdparse.Record) domain {
		all := domain{listed: true}
		for _, def := range defs {
			d := through(def)
			all.types, all.modal, all.pointer = all.types.or(d.types), all.modal || d.modal, all.pointer || d.pointer
		}
		return all
	}
	if i, ok := u.index[r]; ok {
		return domain{types: only(i), listed: true}
	}
	switch {
	case depth > maxIndirection:
	case r.IsA("HwModeSelect"):
		return s.domainByMode(r, mode, through)
	case r.IsA("ValueType"):
		return u.overloaded(r.Name())
	case r.IsA("RegisterOperand"):
		return through(r.Value("RegClass").Record())
	case r.IsA("Operand"):
		return through(r.Value("Type").Record())
	case r.IsA("ComplexPattern"):
		return through(r.Value("Ty").Record())
	case r.IsA("RegisterClass") && s.builtin:
		size := integer(r, "Size")
		return domain{listed: true, types: u.where(func(t Type) bool { return t.Bits == size || size == 32 && t.Bits == 16 })}
	case r.IsA("RegisterClass"):
		return union(record.Defs(r.Value("RegTypes")))
	case r.IsA("Register") && !s.builtin:
		if classes := s.classesWith(r); len(classes) > 0 {
			return union(classes)
		}
	}
	return u.unknown()
}

func (s *Set) domainByMode(r, mode *tdparse.Record, through func(*tdparse.Record) domain) domain {
	modes, objects := record.Defs(r.Value("Modes")), record.Defs(r.Value("Objects"))
	fallback := slices.Index(modes, s.recs.Def("DefaultMode"))
	at := slices.Index(modes, mode)
	if at < 0 {
		at = fallback
	}
	if at < 0 || at >= len(objects) {
		return domain{listed: true, modal: true}
	}
	d := through(objects[at])
	d.modal = d.modal || fallback < 0 || slices.ContainsFunc(objects, func(o *tdparse.Record) bool { return through(o) != d })
	return d
}

// overloaded returns the types that a stand-in such as iAny allows.
func (u *universe) overloaded(name string) domain {
	switch name {
	case "iPTR", "pAny":
		return domain{types: u.addresses, pointer: true}
	case "iAny":
		return domain{types: u.integers}
	case "fAny":
		return domain{types: u.floats}
	case "vAny":
		return domain{types: u.vectors}
	}
	return u.unknown()
}

// classesWith returns the classes whose lists of members mention a register. A
// class that only takes it out again counts too, which errs towards accepting a pattern.
func (s *Set) classesWith(register *tdparse.Record) []*tdparse.Record {
	seen := map[tdparse.Value]bool{}
	var mentions func(v tdparse.Value) bool
	mentions = func(v tdparse.Value) bool {
		if found, ok := seen[v]; ok {
			return found
		}
		seen[v] = false
		op, args := v.Dag()
		if op.Record().Name() == "sequence" && len(args) >= 3 {
			seen[v] = inSequence(register.Name(), args)
		} else if r := v.Record(); r != nil {
			seen[v] = r == register || r.IsA("RegisterClass") && mentions(r.Value("MemberList"))
		} else {
			seen[v] = slices.ContainsFunc(v.List(), mentions) ||
				slices.ContainsFunc(args, func(arg tdparse.DagArg) bool { return mentions(arg.Value) })
		}
		return seen[v]
	}
	return slices.DeleteFunc(s.recs.DerivedFrom("RegisterClass"), func(class *tdparse.Record) bool {
		return !mentions(class.Value("MemberList"))
	})
}

// inSequence reports whether a name is among those of (sequence "R%u", from, to).
func inSequence(name string, args []tdparse.DagArg) bool {
	before, after, _ := strings.Cut(args[0].Value.Text(), "%u")
	digits, hasPrefix := strings.CutPrefix(name, before)
	digits, hasSuffix := strings.CutSuffix(digits, after)
	n, err := strconv.ParseInt(digits, 10, 64)
	from, _ := args[1].Value.Int()
	to, _ := args[2].Value.Int()
	return hasPrefix && hasSuffix && err == nil && min(from, to) <= n && n <= max(from, to)
}
