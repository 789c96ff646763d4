package launch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/check"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/monitor"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// Checks is a set of the mistakes that a run looks for, on the paths that really run.
type Checks uint8

// The checks.
const (
	Wait      = Checks(finding.Wait)      // a register or LDS is used while its load is outstanding
	Hazard    = Checks(finding.Hazard)    // two instructions have too few wait states between them
	Race      = Checks(finding.Race)      // two waves access the same bytes with nothing to order them
	Undefined = Checks(finding.Undefined) // what nothing wrote decides an output, an address or a branch
	ReadOnly  = Checks(finding.ReadOnly)  // a store goes to the arguments, constants, code or a read-only buffer

	AllChecks = Wait | Hazard | Race | Undefined | ReadOnly
)

// checkNames is in the order of the bits.
var checkNames = []string{"wait", "hazard", "race", "undefined", "readonly"}

// String returns text such as "wait,race", or "none".
func (c Checks) String() string {
	var names []string
	for i, name := range checkNames {
		if c>>i&1 != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ",")
}

// UnmarshalText reads what String returns, or "all".
func (c *Checks) UnmarshalText(text []byte) error {
	*c = 0
	for name := range strings.SplitSeq(strings.ToLower(string(text)), ",") {
		name = strings.TrimSpace(name)
		switch i := slices.Index(checkNames, name); {
		case i >= 0:
			*c |= 1 << i
		case name == "all":
			*c = AllChecks
		case name != "none":
			return fmt.Errorf("%q is not all, none or one of %s%s", name, strings.Join(checkNames, ", "), spell.Hint(name, slices.Values(checkNames)))
		}
	}
	return nil
}

func (d *Dispatch) kinds() finding.Kind { return finding.Kind(AllChecks &^ d.config.Skip) }

func (d *Dispatch) startChecks() {
	if d.kinds() == 0 {
		return
	}
	var regions []check.Region
	for _, r := range d.regions {
		watched := check.Region{Name: r.name, Address: r.address, Size: uint64(len(r.data) + r.ownSize), Unwatched: r.ownSize > 0}
		if r.address == imageAddress {
			watched.ReadOnly = d.kernel.readOnlySections()
		} else if r.isReadOnly {
			watched.ReadOnly = []check.Span{{Size: watched.Size}}
		}
		regions = append(regions, watched)
	}
	d.checks = check.NewRun(d.kinds(), regions)
}

func (k *Kernel) readOnlySections() (spans []check.Span) {
	for _, s := range k.source.Object.Sections {
		if s.Writable || s.Size == 0 {
			continue
		}
		name := "the constants in "
		if s.Executable {
			name = "the code in "
		}
		spans = append(spans, check.Span{Name: name + spell.Printable(s.Name), Offset: s.Address, Size: s.Size})
	}
	return spans
}

// watch returns nil if there are no checks.
func (d *Dispatch) watch(g *engine.Workgroup, report finding.Reporter) (c *check.Group, err error) {
	if d.checks == nil {
		return nil, nil
	}
	c = d.checks.Watch(g, report, func(report finding.Reporter) (m finding.Monitor) {
		m, err = monitor.New(d.kernel.target, d.kinds(), report)
		return m
	})
	return c, err
}
