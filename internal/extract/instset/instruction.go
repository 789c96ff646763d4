package instset

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A draft is an instruction while it is being extracted.
type draft struct {
	*extractor
	Source
	encoding
	generation int
	reachable  bool // some processor has it, so that its generation is no guess
	corrected  []*correction
	operands   []*operand // the record's, outputs first

	inst   isa.Instruction
	layout isa.Layout
	slots  []isa.OperandSpec // what Layout.Operands will point to
}

// A droppedError names an operand in the text that the encoding has no bits for.
type droppedError string

func (e droppedError) Error() string { return "its encoding has no bits for $" + string(e) }

func (x *extractor) skip(r *tdparse.Record, err error) {
	var dropped droppedError
	errors.As(err, &dropped)
	x.Skipped = append(x.Skipped, Skip{r, err.Error(), string(dropped)})
}

// An unresolvedError is a mistake in the record, and not something that tdgen cannot describe.
type unresolvedError string

func (e unresolvedError) Error() string { return string(e) }

func (x *extractor) addInstruction(real *tdparse.Record, cond *condition) error {
	d := &draft{extractor: x, Source: Source{Real: real, Pseudo: x.pseudoOf(real)}, generation: x.generationOf(real, cond)}
	d.reachable = len(cond.chips) > 0
	switch err := d.describe(); {
	case errors.As(err, new(unresolvedError)):
		return record.Errorf(real, "%s: %v", real.Name(), err)
	case err != nil:
		x.skip(real, err)
		return nil
	}
	x.addTransfer(d.inst.Op)
	d.inst.Schedule = d.schedule()
	d.inst.Predicates = x.predicateSet(cond)
	d.inst.Layout = x.internLayout(d.layout, d.slots)
	x.Tables.Instructions = append(x.Tables.Instructions, d.inst)
	x.Sources = append(x.Sources, d.Source)
	return nil
}

// maxSlots is the most operands and modifiers that the run time takes.
const maxSlots = 32

func (d *draft) describe() (err error) {
	if d.encoding, err = encodingOf(d.Real); err != nil {
		return err
	}
	if err := d.readOperands(); err != nil {
		return err
	}
	d.layout = isa.Layout{Format: d.format(), Size: number(d.Real, "Size")}
	d.inst = isa.Instruction{
		Record:       d.Real.Name(),
		Mnemonic:     mnemonicOf(d.Real),
		Flags:        d.flags(),
		Namespace:    text(d.Real, "DecoderNamespace"),
		AssembleOnly: flag(d.Real, "isAsmParserOnly"),
		DecodeOnly:   isDecodeOnly(d.Real),
		PartlyListed: d.is("OnlySomeEncodings"),
	}
	switch {
	case d.inst.Mnemonic == "":
		return errors.New("its AsmString has no mnemonic")
	case endsLikeAnEncoding(d.Pseudo):
		return errors.New("its mnemonic ends in a suffix that names an encoding, such as _e64")
	case d.layout.Format == "":
		return errors.New("no field such as VOP3 or SOP1 names its format")
	}
	d.inst.Op, d.inst.SecondOp = d.operations()
	if d.inst.SecondOp == "" {
		d.corrected = d.correctionsOf(d.inst.Op, d.generation)
	}
	d.correctOperands()
	if err := d.placeOpcode(); err != nil {
		return err
	}
	d.joinFamily()
	if err := d.placeExtraAddresses(); err != nil {
		return err
	}
	if err := d.readSyntax(); err != nil {
		return err
	}
	if err := d.addImplicitOperands(); err != nil {
		return err
	}
	if d.completeEffects(); len(d.slots) > maxSlots {
		return fmt.Errorf("it has more than %d operands", maxSlots)
	}
	d.presetUnusedBits()
	d.layout.Mask, d.inst.Bits = d.mask, d.bits
	return nil
}

// is reports whether a bit is set. A real takes many of its own from its pseudo.
func (d *draft) is(field string) bool { return flag(d.Real, field) || flag(d.Pseudo, field) }

var flagFields = [...]struct {
	field string
	flags isa.Flags
}{
	{"mayLoad", isa.MayLoad}, {"mayStore", isa.MayStore},
	{"IsAtomicNoRet", isa.Atomic}, {"IsAtomicRet", isa.Atomic | isa.AtomicReturn},
	{"isBranch", isa.Branch}, {"isCall", isa.Call}, {"isReturn", isa.Return}, {"isConvergent", isa.Convergent},
	{"SDWA", isa.SDWA}, {"IsPacked", isa.Packed},
}

var implicitRegisters = map[string]struct{ reads, writes isa.Flags }{
	"EXEC":     {isa.ReadsExec, isa.WritesExec},
	"VCC":      {isa.ReadsVCC, isa.WritesVCC},
	"SCC":      {isa.ReadsSCC, isa.WritesSCC},
	"M0":       {isa.ReadsM0, isa.WritesM0},
	"MODE":     {isa.ReadsMode, isa.WritesMode},
	"FLAT_SCR": {reads: isa.ReadsFlatScratch},
}

func (d *draft) flags() (flags isa.Flags) {
	for _, f := range flagFields {
		if d.is(f.field) {
			flags |= f.flags
		}
	}
	if flags&isa.Branch != 0 && !d.is("isBarrier") {
		flags |= isa.Conditional
	}
	for _, r := range [...]*tdparse.Record{d.Real, d.Pseudo} {
		for _, reg := range records(r, "Uses") {
			flags |= implicitRegisters[strings.TrimSuffix(reg.Name(), "_LO")].reads
		}
		for _, reg := range records(r, "Defs") {
			flags |= implicitRegisters[strings.TrimSuffix(reg.Name(), "_LO")].writes
		}
	}
	switch {
	case d.operand("dpp8") != nil:
		flags |= isa.DPP8
	case d.operand("dpp_ctrl") != nil:
		flags |= isa.DPP16
	}
	for _, p := range records(d.Real, "Predicates") {
		switch p.Name() {
		case "UseRealTrue16Insts":
			flags |= isa.True16
		case "UseFakeTrue16Insts":
			flags |= isa.Fake16
		}
	}
	return flags
}

// A familyKey is what LLVM's records have in common when they differ only in register widths.
type familyKey struct{ base, encoding *tdparse.Record }

func (d *draft) joinFamily() {
	key := familyKey{base: d.Real.Value("F8F8Opcode").Record()}
	if base := d.Real.Value("BaseOpcode").Record(); base != nil && d.operand("dmask") != nil {
		key = familyKey{base, d.Real.Value("MIMGEncoding").Record()}
		d.inst.Image = isa.ImageAddress{
			Extra:       number(base, "NumExtraArgs"),
			Coordinates: flag(base, "Coordinates"),
			Level:       flag(base, "LodOrClampOrMip"),
			Gradients:   flag(base, "Gradients"),
			G16:         flag(base, "G16"),
			Gather:      d.is("Gather4"),
			MSAA:        flag(base, "MSAA"),
		}
	}
	if key.base == nil {
		return
	}
	if d.families[key] == 0 {
		d.families[key] = len(d.families) + 1
	}
	d.inst.Family = d.families[key]
}

// placeExtraAddresses gives a byte to each address register that Inst leaves
// out. They follow the instruction, padded to whole words.
func (d *draft) placeExtraAddresses() error {
	const most = 12
	if d.layout.Format != isa.FormatMIMG || d.layout.Size != 8 {
		return nil
	}
	n := 0
	for _, o := range d.operands {
		if strings.HasPrefix(o.name, "vaddr") && o.bits == nil {
			o.bits = span(uint8(64+8*n), 8)
			n++
		}
	}
	if n > most {
		return fmt.Errorf("it has more than %d extra addresses", most)
	}
	d.layout.Size += (n + 3) &^ 3
	return nil
}
