package launchio

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"slices"
	"text/tabwriter"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// Stats counts what a kernel does. It is for one goroutine.
type Stats struct {
	sites          map[uint64]*site
	workgroups     int
	lanes          int
	loaded, stored map[engine.Space]uint64
}

// A site counts the executions of one instruction, or of all with one mnemonic.
type site struct {
	mnemonic    string
	isVector    bool
	count       uint64
	activeLanes uint64
}

// NewStats returns Stats that have counted nothing.
func NewStats() *Stats {
	return &Stats{sites: map[uint64]*site{}, loaded: map[engine.Space]uint64{}, stored: map[engine.Space]uint64{}}
}

// Observer returns the observer for another workgroup.
func (s *Stats) Observer([3]int) engine.Observer {
	s.workgroups++
	return engine.Observer{Before: s.countInstruction, Access: s.countAccess}
}

var scalarFormats = []isa.Format{isa.FormatSOP1, isa.FormatSOP2, isa.FormatSOPK, isa.FormatSOPC, isa.FormatSOPP, isa.FormatSMEM}

func (s *Stats) countInstruction(w *engine.Wave, pc uint64, inst isa.Inst) {
	at := s.sites[pc]
	if at == nil {
		at = &site{mnemonic: inst.Mnemonic(), isVector: !slices.Contains(scalarFormats, inst.Format())}
		if _, second, ok := inst.Dual(); ok {
			at.mnemonic += " :: " + second.Mnemonic()
		}
		s.sites[pc], s.lanes = at, w.Lanes()
	}
	at.count++
	at.activeLanes += uint64(bits.OnesCount64(w.Exec() << (64 - s.lanes)))
}

func (s *Stats) countAccess(_ *engine.Wave, a engine.Access) {
	if a.Loads {
		s.loaded[a.Space] += uint64(len(a.Data))
	}
	if a.Stores {
		s.stored[a.Space] += uint64(len(a.Data))
	}
}

func (s *site) add(other *site) {
	s.mnemonic, s.isVector = other.mnemonic, other.isVector
	s.count, s.activeLanes = s.count+other.count, s.activeLanes+other.activeLanes
}

func percent(part, whole uint64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

// Print writes the totals, the bytes moved and the mix, most common first.
func (s *Stats) Print(out io.Writer) error {
	var all, vector site
	mix := map[string]*site{}
	for _, at := range s.sites {
		mix[at.mnemonic] = cmp.Or(mix[at.mnemonic], new(site))
		mix[at.mnemonic].add(at)
		if all.add(at); at.isVector {
			vector.add(at)
		}
	}
	laneUse := func(at *site) string { return percent(at.activeLanes, at.count*uint64(s.lanes)) }

	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "workgroups\t%d\n", s.workgroups)
	fmt.Fprintf(w, "instructions\t%d (%d vector, %d scalar)\n", all.count, vector.count, all.count-vector.count)
	fmt.Fprintf(w, "lane use\t%s of %d lanes\n", laneUse(&vector), s.lanes)
	fmt.Fprintln(w, "\nmemory\tbytes loaded\tbytes stored")
	for _, space := range []engine.Space{engine.Global, engine.LDS, engine.Scratch} {
		fmt.Fprintf(w, "%v\t%d\t%d\n", space, s.loaded[space], s.stored[space])
	}
	fmt.Fprintln(w, "\ninstruction\tcount\tshare\tlane use")
	commonFirst := func(a, b *site) int {
		return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.mnemonic, b.mnemonic))
	}
	for _, at := range slices.SortedFunc(maps.Values(mix), commonFirst) {
		use := "-"
		if at.isVector {
			use = laneUse(at)
		}
		fmt.Fprintf(w, "%s\t%d\t%s\t%s\n", spell.Printable(at.mnemonic), at.count, percent(at.count, all.count), use)
	}
	return w.Flush()
}
