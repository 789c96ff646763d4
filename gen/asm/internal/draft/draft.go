// Package draft is a kernel as package asm records it, and as package link reads it.
package draft

import (
	"fmt"
	"runtime"

	"github.com/tdgen/tdgen/gen/isa"
)

// A Kernel is code without its start, its waits or its branches' offsets.
type Kernel struct {
	Target *isa.Target
	Name   string
	Site   Site
	Err    error // the first mistake

	Steps     []Step
	Arguments []Argument
	// The registers that were handed out for the IDs in X, Y and Z.
	WorkgroupIDs, WorkItemIDs [3]Input

	Registers     map[isa.File]int // how many of each have been handed out, at most
	LDSSize       int
	LDSSite       Site
	ScratchSize   int
	WorkgroupSize [3]int // zeros for any
	ManualWaits   bool
}

// The first SGPRs are never handed out as scratch: two hold the address of the arguments, and three the workgroup's IDs.
const (
	FirstWorkgroupID = 2
	ReservedSGPRs    = 5
)

// A Step is an instruction.
type Step struct {
	Inst isa.Inst
	To   *Label // of a branch
	Site Site
}

// A Label is a place in a kernel.
type Label struct {
	Kernel *Kernel
	Step   int // the index of the step that follows
	Placed bool
}

// An Input is a register that must hold something when the first step runs.
type Input struct {
	Used     bool
	Register int
	Site     Site
}

// An Argument is loaded into SGPRs.
type Argument struct {
	Input
	Name         string
	Offset, Size int
	IsPointer    bool
}

// A Site is a call in the user's program.
type Site [1]uintptr

// Caller returns where the function that calls it was called from, or with skip above 0, one of its callers.
func Caller(skip int) (site Site) {
	runtime.Callers(skip+3, site[:])
	return site
}

// An Error is a mistake in a kernel.
type Error struct {
	File string // of the Go call that made it
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

// Unwrap returns the mistake, which for an instruction wraps an [isa.Error].
func (e *Error) Unwrap() error { return e.Err }

// Blame returns an [*Error] at the site.
func (s Site) Blame(cause error) error {
	frame, _ := runtime.CallersFrames(s[:]).Next()
	return &Error{frame.File, frame.Line, cause}
}
