package engine

import "github.com/tdgen/tdgen/gen/isa"

// An Operation is the meaning of an [isa.Op], in all its encodings and on every
// processor. tdgen generates these from TableGen.
type Operation struct {
	Op         isa.Op
	Statements string   // what it does, as its record has it
	Source     string   // the document that states the behaviour, if one does
	Assumed    []string // what no document states
	Inexact    bool     // the hardware only approximates it, so the last bits may differ

	// ID is a digest of the record. Operations with one ID have one meaning.
	ID string
	// Code is the checked statements. Only tdgen writes it, and later releases go on reading it.
	Code []string
	// Scan, if set, is an exclusive scan compiled to Go, which is quicker than its Code.
	Scan func(dst, src, masks []uint32, exec uint64, clamp bool)
}
