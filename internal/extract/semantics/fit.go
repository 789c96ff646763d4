package semantics

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Fits checks the operation against rows of its instruction in some tables:
// their operands, and what they say that they read and write. The error is for
// the first row that disagrees.
func (o *Operation) Fits(tables *isa.Tables, rows []*isa.Instruction) error {
	def, err := o.Definition()
	if err != nil {
		return err
	}
	f := fitter{def: def, tables: tables, may: EffectsOf(def)}
	// Under a guard, an effect may be for other rows.
	f.must = effectsOf(def, f.may.asksAboutInstruction())
	for _, row := range rows {
		if err := f.check(row); err != nil {
			return record.Errorf(o.Record, "%s does not fit %s: %v", o.Op, row.Record, err)
		}
	}
	return nil
}

func (e Effects) asksAboutInstruction() bool {
	guards := []lang.Op{lang.OpFeature, lang.OpField, lang.OpPresent, lang.OpIsConstant, lang.OpIsLiteral, lang.OpIsVector, lang.OpDwords}
	return e.Reads["generation"] || e.Reads["imm"] || slices.ContainsFunc(guards, func(op lang.Op) bool { return e.Calls[op] })
}

type fitter struct {
	def       *lang.Definition
	tables    *isa.Tables
	may, must Effects
}

func (f *fitter) check(row *isa.Instruction) error {
	layout := &f.tables.Layouts[row.Layout]
	if layout.Format == isa.FormatVOPD || f.isRefused(layout) {
		return nil
	}
	if err := f.checkOperands(row, layout); err != nil {
		return err
	}
	return f.checkEffects(row.Flags)
}

// isRefused reports whether the engine refuses every instruction of a layout, for a
// modifier that makes it another operation.
func (f *fitter) isRefused(layout *isa.Layout) bool {
	return !f.may.Fields["tfe"] && slices.ContainsFunc(layout.Operands, func(i int) bool {
		spec := &f.tables.Operands[i]
		return spec.Name == "tfe" && len(spec.Bits) == 0
	})
}

var operandInText = regexp.MustCompile(`\$\d+`)

func (f *fitter) checkOperands(row *isa.Instruction, layout *isa.Layout) error {
	inText, found := operandInText.FindAllString(layout.Syntax, -1), map[string]bool{}
	for position, index := range layout.Operands {
		spec := &f.tables.Operands[index]
		at := slices.IndexFunc(f.def.Operands, func(o lang.Operand) bool {
			role, _ := lang.RoleOf(o.Name)
			return role == spec.Role
		})
		switch explicit := slices.Contains(inText, "$"+strconv.Itoa(position)); {
		case at >= 0:
			declared := f.def.Operands[at]
			found[declared.Name] = true
			if err := f.checkOperand(declared, spec); err != nil {
				return err
			}
			if err := f.checkAssignment(declared.Name, layout); err != nil {
				return err
			}
		case spec.Role == 0 || spec.Role == isa.Old || !explicit:
		case len(f.def.Body.Args) > 0 || spec.Written:
			return fmt.Errorf("the signature has nothing for its operand %s, whose role is %v", spec.Name, spec.Role)
		}
	}
	for _, o := range f.def.Operands {
		implied := o.Type == lang.Bool && (f.def.Scope == lang.Scalar || row.Flags&(isa.ReadsVCC|isa.WritesVCC) != 0)
		if !found[o.Name] && !o.Optional && !implied {
			return fmt.Errorf("it has no operand for %s", o.Name)
		}
	}
	return nil
}

// checkAssignment requires that the statements assign an operand just if its record says that it is written.
func (f *fitter) checkAssignment(name string, layout *isa.Layout) error {
	role, _ := lang.RoleOf(name)
	written := slices.ContainsFunc(layout.Operands, func(i int) bool {
		spec := &f.tables.Operands[i]
		return spec.Role == role && spec.Written
	})
	switch {
	case written && !f.may.Writes[name]:
		return fmt.Errorf("its record says that it writes %s, and the statements never assign it", name)
	case !written && f.must.Writes[name]:
		return fmt.Errorf("the statements assign %s, which its record says is only read; copy it to a local", name)
	}
	return nil
}

// singleTypes gives the types that are one number their widths, and says which are floats.
var singleTypes = map[isa.Type]struct {
	bits    uint8
	isFloat bool
}{
	isa.I16: {16, false}, isa.I32: {32, false}, isa.I64: {64, false},
	isa.F16: {16, true}, isa.BF16: {16, true}, isa.F32: {32, true}, isa.F64: {64, true},
}

func (f *fitter) checkOperand(declared lang.Operand, spec *isa.OperandSpec) error {
	t := declared.Type
	if f.def.Scope == lang.Packed {
		t.Len = 2
	}
	if spec.Class > 0 {
		switch dwords := f.tables.RegClasses[spec.Class-1].Dwords; {
		case (dwords == 0) != (t == lang.Bool):
			return fmt.Errorf("%s is %s, but a lane mask is a bool and nothing else is", declared.Name, t)
		case t != lang.Bool && dwords != t.Words() && (!declared.Optional || dwords > t.Words()):
			return fmt.Errorf("%s is %s, but the operand has %d bits", declared.Name, t, 32*dwords)
		}
	}
	// Records give a type only to say what a constant means, and often a loose one. That of a
	// vector operation's first source is dependable. An unsigned type stands for any bits.
	actual, isSingle := singleTypes[spec.Type]
	if !isSingle || spec.Role != isa.Src0 || f.def.Scope == lang.Scalar || t.Len != 0 {
		return nil
	}
	if t.Kind == lang.Signed && actual.isFloat || t.HasArithmetic() && (!actual.isFloat || actual.bits != t.Bits) {
		return fmt.Errorf("%s is %s, but the operand is %v", declared.Name, t, spec.Type)
	}
	return nil
}

func (f *fitter) checkEffects(flags isa.Flags) error {
	writesMask := slices.ContainsFunc(f.def.Operands, func(o lang.Operand) bool { return o.Type == lang.Bool && f.may.Writes[o.Name] })
	for _, effect := range []struct {
		flag      isa.Flags
		what      string
		may, must bool
	}{
		{isa.WritesExec, "write EXEC", f.may.Writes["exec"], f.must.Writes["exec"]},
		{isa.WritesVCC, "write VCC", f.may.Writes["vcc"] || writesMask, f.must.Writes["vcc"]},
		{isa.WritesSCC, "write SCC", f.may.Writes["scc"] || writesMask, f.must.Writes["scc"]},
		{isa.WritesM0, "write M0", f.may.Writes["m0"], f.must.Writes["m0"]},
		{isa.MayLoad, "load", f.may.Loads, f.must.Loads},
		{isa.MayStore, "store", f.may.Stores, f.must.Stores},
	} {
		switch said := flags&effect.flag != 0; {
		case said && !effect.may:
			return fmt.Errorf("its record says that it may %s, and the statements do not", effect.what)
		case !said && effect.must:
			return fmt.Errorf("the statements %s, and its record does not say so", effect.what)
		}
	}
	for _, name := range []string{"scc", "vcc", "m0"} {
		state := lang.States[name]
		if f.must.Reads[name] && flags&(state.Implies|state.Sets) == 0 {
			return fmt.Errorf("the statements read %s, and its record does not say so", name)
		}
	}
	if f.must.Branches && flags&(isa.Branch|isa.Call|isa.Return) == 0 {
		return errors.New("the statements write pc, and its record does not call it a branch")
	}
	return nil
}
