package hazard_test

import (
	"debug/elf"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/gen/isa"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A function is code whose branches go to indexes, so that it can be edited.
type function struct {
	name     string
	isKernel bool
	target   *isa.Target
	insts    []isa.Inst
	branches map[int]int
}

func decodeFunction(tb testing.TB, target *isa.Target, code []byte) *function {
	f := &function{target: target, branches: map[int]int{}}
	var addresses []uint64
	for at := 0; at < len(code); {
		in, err := target.Decode(code[at:])
		must(tb, err)
		f.insts, addresses, at = append(f.insts, in), append(addresses, uint64(at)), at+in.Len()
	}
	for i, in := range f.insts {
		if to, ok := in.BranchTarget(addresses[i]); ok {
			f.branches[i], _ = slices.BinarySearch(addresses, to)
		}
	}
	return f
}

func functionsOf(tb testing.TB, target *isa.Target, o *codeobject.Object) (all []*function) {
	for _, s := range o.Sections {
		for _, sym := range s.Symbols {
			if s.Executable && sym.Type == elf.STT_FUNC {
				f := decodeFunction(tb, target, s.Data[sym.Address-s.Address:][:sym.Size])
				f.isKernel = slices.ContainsFunc(f.insts, func(in isa.Inst) bool { return in.Flow().End })
				f.name, all = sym.Name, append(all, f)
			}
		}
	}
	return all
}

// edited returns the function with each instruction replaced by some. A branch stays the last of its own.
func (f *function) edited(replace func(i int, in isa.Inst) []isa.Inst) *function {
	g := &function{name: f.name, isKernel: f.isKernel, target: f.target, branches: map[int]int{}}
	var starts []int
	for i, in := range f.insts {
		starts, g.insts = append(starts, len(g.insts)), append(g.insts, replace(i, in)...)
	}
	starts = append(starts, len(g.insts))
	for from, to := range f.branches {
		g.branches[starts[from+1]-1] = starts[to]
	}
	return g
}

func (f *function) encode(tb testing.TB) (code []byte) {
	addresses := make([]uint64, len(f.insts)+1)
	for i, in := range f.insts {
		addresses[i+1] = addresses[i] + uint64(in.Len())
	}
	for i, in := range f.insts {
		var err error
		if to, ok := f.branches[i]; ok {
			in, err = in.BranchTo(addresses[i], addresses[to])
			must(tb, err)
		}
		code, err = in.Target().Encode(code, in)
		must(tb, err)
	}
	return code
}

func (f *function) check(tb testing.TB) []hazard.Finding {
	findings, err := hazard.Check(f.target, f.encode(tb), 0)
	must(tb, err)
	return findings
}

func (f *function) placed(tb testing.TB) *function {
	before, err := hazard.Place(f.target, f.insts, func(i int) (int, bool) {
		to, ok := f.branches[i]
		return to, ok
	})
	must(tb, err)
	return f.edited(func(i int, in isa.Inst) []isa.Inst { return append(before[i], in) })
}
