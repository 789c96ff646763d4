package isa

import "slices"

// The types here are the records of defs/Hazards.td, whose classes explain
// each field. Package hazard applies them.

// A Group is a set of instructions. It names only groups that come before it in [Tables].
type Group struct {
	Name           string
	All, Any, None []string

	Formats           []Format
	Ops               []string // patterns, as for path.Match
	Traits            []string
	Flags             Flags
	Latencies         []int
	HardwareRegisters []int
	LeastBytes        int
	Modifier          Field
	Mask, Usual       int64
	HighResult        bool
	InLDS             bool
}

// Storage is a set of the places that a rule can be about.
type Storage uint32

// The places.
const (
	InVGPR Storage = 1 << iota
	InAGPR
	InSGPR // or a TTMP
	InVCC
	InExec        // as an operand, or when it is written
	InActiveLanes // EXEC, as the mask that an instruction runs under
	InZeroFlag    // vccz or execz
	InM0
	InSCC
	InOtherScalar
	InLDSDirect
	InScratchBase
	InHardwareRegister
	InLDS
	InMemory
)

var storageNames = [...]string{
	"InVGPR", "InAGPR", "InSGPR", "InVCC", "InExec", "InActiveLanes", "InZeroFlag", "InM0", "InSCC",
	"InOtherScalar", "InLDSDirect", "InScratchBase", "InHardwareRegister", "InLDS", "InMemory",
}

// String returns the places' names, as in "InVGPR|InAGPR".
func (s Storage) String() string { return joinBits("", storageNames[:], uint64(s)) }

// GoString returns the places as a Go expression.
func (s Storage) GoString() string { return joinBits("isa.", storageNames[:], uint64(s)) }

// A Party is an instruction of a [Group], with the registers that a rule is about.
type Party struct {
	Group            string
	Reads, Writes    bool
	Storage          Storage
	Roles            []Role
	LeastDwords      int
	SGPRs            []int
	NoScalarIn       []Role
	OverwritesSource bool
}

// A Scope is the processors that a rule is for.
type Scope struct {
	Since, Until  int
	With, Without []string
	Allows        []string
}

// A Certainty says how sure it is that breaking a rule does harm.
type Certainty uint8

// The certainties.
const (
	Certain    Certainty = iota
	Doubtful             // reported by a static check, but not by a launch
	Precaution           // kept to when waits are placed, and never reported
)

// String returns the certainty's name.
func (c Certainty) String() string {
	return enumName("", "Certainty", []string{"", "Certain", "Doubtful", "Precaution"}, uint8(c)+1)
}

// GoString returns the certainty as a Go expression.
func (c Certainty) GoString() string { return "isa." + c.String() }

// An Event is an instruction that raises a counter, and what it holds until the counter falls.
type Event struct {
	On          Scope
	Counter     Counters
	Holder      Party
	Order       string
	AlsoBy      Counters
	Except      string
	ExceptWaits bool
	EndedBy     []Party
	Certainty   Certainty
	Source      string
}

// A Match says how the registers of a [Hazard]'s two instructions relate.
type Match string

// The matches.
const (
	MatchOverlapping Match = "Overlapping"
	MatchIdentical   Match = "Identical"
	MatchStaggered   Match = "Staggered"
	MatchUnrelated   Match = "Unrelated"
)

// A Hazard is two instructions that need something between them.
type Hazard struct {
	On              Scope
	What            string
	First, Second   Party
	Match           Match
	SameOp, OtherOp bool

	Distance   int
	PlusPasses bool
	Counted    Party

	Between       []Party
	BetweenWithin int
	After         []Party
	Lasting       bool

	Counter, AlsoBy     Counters
	InOrder             bool
	EndedBy, EndedByTwo []Party
	EndedByOverwrite    bool
	Repair              string

	Certainty Certainty
	Source    string
}

// Rules returns the groups of the target's tables, and the events and hazards
// that apply to the target. Their contents must not be changed.
func (t *Target) Rules() (groups []Group, events []Event, hazards []Hazard) {
	events = slices.DeleteFunc(slices.Clone(t.tables.Events), func(e Event) bool { return !t.isIn(&e.On) })
	hazards = slices.DeleteFunc(slices.Clone(t.tables.Hazards), func(h Hazard) bool { return !t.isIn(&h.On) })
	return t.tables.Groups, events, hazards
}

func (t *Target) isIn(s *Scope) bool {
	isOff := func(setting string) bool {
		on, given := t.chip.Settings[setting]
		return given && !on
	}
	return s.Since <= t.chip.Gen && t.chip.Gen <= s.Until && t.chip.Satisfies(s.With, s.Without) && !slices.ContainsFunc(s.Allows, isOff)
}
