package model

import (
	"slices"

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

// Registers returns the operands that are registers or constants, and not modifiers.
func (e *Entry) Registers() []*isa.OperandSpec {
	return slices.DeleteFunc(e.Operands(), func(o *isa.OperandSpec) bool { return o.Role == 0 })
}

// RegClass returns the registers that one of the entry's operands takes, or nil.
func (e *Entry) RegClass(o *isa.OperandSpec) *isa.RegClass {
	if o.Class == 0 {
		return nil
	}
	return &e.tables.RegClasses[o.Class-1]
}
