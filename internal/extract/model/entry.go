package model

import (
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
)

// An Entry is one encoding in the tables, with what it refers to by position.
type Entry struct {
	*isa.Instruction
	instset.Source
	Layout *isa.Layout
	tables *isa.Tables
}

func newEntry(set *instset.Set, index int) *Entry {
	inst := &set.Tables.Instructions[index]
	return &Entry{inst, set.Sources[index], &set.Tables.Layouts[inst.Layout], &set.Tables}
}

// Operands returns the registers, constants and modifiers, as Layout.Syntax numbers them.
func (e *Entry) Operands() []*isa.OperandSpec {
	operands := make([]*isa.OperandSpec, len(e.Layout.Operands))
	for i, index := range e.Layout.Operands {
		operands[i] = &e.tables.Operands[index]
	}
	return operands
}
