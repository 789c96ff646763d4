// Package finding is what the checkers of a running kernel tell package launch,
// which counts repeats and adds source lines.
package finding

// A Kind is one check, or as a union several.
type Kind uint8

// The kinds.
const (
	Wait Kind = 1 << iota
	Hazard
	Race
	Undefined
	ReadOnly
)

// A Site is an instruction that some wave executed.
type Site struct {
	PC        uint64
	Workgroup int      // its number in the grid, counting along X first; negative if unknown
	Wave      int      // in its workgroup; negative if unknown
	Lane      int      // negative for the whole wave, or if unknown
	Callers   []uint64 // the PCs of the calls that led there, outermost first; nil if unknown
}

// Details are the words of a finding. They name no instruction or place, which launch adds.
type Details struct {
	At      Site
	Message string // such as "v3 is read while its load is outstanding; put s_waitcnt lgkmcnt(0) before this"
	Other   Site   // the producer, or the other access of a race
	Note    string // what Other did, such as "the load is here"; "" if there is no such site
}

// A Reporter takes the findings of one goroutine. Those with the same kind, pc and
// other are repeats, for which details is seldom called. It is called at once or never.
type Reporter func(kind Kind, pc, other uint64, details func() Details)
