package engine

import (
	"errors"
	"strings"
	"sync"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// An Operation is the meaning of an [isa.Op], in all its encodings and on every
// processor. tdgen generates these from TableGen, and a generated package's
// Operations function returns them.
//
// To write one in Go, give it an Op and a Func, and append it to that list.
// Statements and Code cannot be changed at run time: executing an operation in
// which they were is an error.
type Operation struct {
	Op         isa.Op
	Statements string   // what it does, as its record has it
	Source     string   // the document that states the behaviour, if one does
	Assumed    []string // what no document states
	Inexact    bool     // the hardware only approximates it, so the last bits may differ

	// Func, if set, is what the operation does, in place of Code and Scan.
	Func *Func

	// ID is a digest of the record.
	ID string
	// Code is the checked statements. Only tdgen writes it, and later releases go on reading it.
	Code []string
	// Digest is a checksum of Statements and Code, as tdgen wrote them.
	Digest string
	// Scan, if set, is an exclusive scan compiled to Go, which runs in place of Code.
	Scan func(dst, src, masks []uint32, exec uint64, clamp bool)
}

// semanticsAmong returns the function by which the machine finds an operation. Of two with one Op, the later counts.
func semanticsAmong(operations []Operation) func(isa.Op) (*translate.Semantics, error) {
	return func(op isa.Op) (*translate.Semantics, error) {
		for i := len(operations) - 1; i >= 0; i-- {
			if o := &operations[i]; o.Op == op {
				return o.semantics()
			}
		}
		return nil, nil
	}
}

// decoded holds the semantics of generated operations, so that executors share them and their translations.
var decoded sync.Map

type decodedKey struct {
	code string
	scan unsafe.Pointer // package reflect would give only the code of a closure
}

func (o *Operation) semantics() (*translate.Semantics, error) {
	const remedy = "change the .td file and generate again, or set Func"
	switch {
	case o.Func != nil:
		return o.Func.semantics()
	case len(o.Code) == 0:
		return nil, errors.New("its Operation has no Code: " + remedy)
	case o.Digest != "" && o.Digest != lang.Digest(o.Statements, o.Code):
		return nil, errors.New("the Statements or Code of its Operation are not those that tdgen wrote: " + remedy)
	}
	key := decodedKey{strings.Join(o.Code, "\n"), *(*unsafe.Pointer)(unsafe.Pointer(&o.Scan))}
	if s, ok := decoded.Load(key); ok {
		return s.(*translate.Semantics), nil
	}
	s, err := translate.Decode(o.Code, o.Scan)
	if err == nil {
		decoded.Store(key, s)
	}
	return s, err
}
