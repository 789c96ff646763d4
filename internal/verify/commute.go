package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/symbolic"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

// commutations returns a subject for each instruction whose src0 and src1 LLVM may swap.
// Where it has a reversed twin, such as v_subrev for v_sub, LLVM changes to that.
func (c *Checker) commutations(keep func(*tdparse.Record) bool) (subjects []*subject) {
	type role struct {
		op       string
		original bool
	}
	twins := map[role]*tdparse.Record{}
	for _, r := range c.recs.DerivedFrom("Commutable_REV") {
		twins[role{r.Value("RevOp").Text(), r.Value("IsOrig").Bool()}] = r
	}
	instructions := slices.DeleteFunc(slices.Clone(c.recs.DerivedFrom("Instruction")), func(r *tdparse.Record) bool {
		return !r.Value("isCommutable").Bool() || !r.Value("isPseudo").Bool() || !keep(r)
	})
	slices.SortFunc(instructions, tdparse.DeclarationOrder)
	for _, r := range instructions {
		sources := slices.DeleteFunc(slices.Clone(c.patterns.Instruction(r).Ins), func(o isel.Operand) bool { return o.Name != "src0" && o.Name != "src1" })
		if len(sources) == 2 {
			twin := cmp.Or(twins[role{r.Value("RevOp").Text(), !r.Value("IsOrig").Bool()}], r)
			subjects = append(subjects, c.commutationSubject(r, twin))
		}
	}
	return subjects
}

func (c *Checker) commutationSubject(r, twin *tdparse.Record) *subject {
	isOn := func(ch *chip) bool {
		e := ch.encodings[pseudoName(r)]
		return e != nil && ch.encodings[pseudoName(twin)] != nil && e.Flags&(isa.DPP16|isa.DPP8) == 0 // LLVM never commutes DPP
	}
	return &subject{
		Checker: c,
		heading: sync.OnceValue(func() Result {
			return Result{
				Kind: Commutable, Record: r, Pos: record.Position(r), Key: r.Name() + " " + twin.Name(),
				Source: fmt.Sprintf("(%s ?:$src0, ?:$src1)", r.Name()), Result: fmt.Sprintf("(%s ?:$src1, ?:$src0)", twin.Name()),
			}
		}),
		details: func() string { return c.semanticsID(instset.OpOf(r)) + c.semanticsID(instset.OpOf(twin)) },
		alike:   func(a, b *chip) bool { return isOn(a) == isOn(b) },
		try: func(t *trial, chips []*chip) {
			if at := slices.IndexFunc(chips, isOn); at >= 0 {
				for _, m := range chips[at].modes {
					if !t.examine(chips[at], m.bits, r, commutationsPerPattern, func(p *problem) error { return p.stateCommutation(r, twin) }) {
						break
					}
				}
			}
		},
	}
}

// commutationsPerPattern is how many of them get as many inputs as one pattern does.
const commutationsPerPattern = 4

// stateCommutation states that twin, with src0 and src1 swapped, has the results of r. Any two NaNs count as equal.
func (p *problem) stateCommutation(r, twin *tdparse.Record) error {
	p.start(value{})
	e := p.encodingOf(r)
	args, typ := map[string]*isel.Node{}, lang.Uint(1)
	for _, i := range e.tables.Layouts[e.Layout].Operands {
		switch slot := &e.tables.Operands[i]; {
		case slot.Role == isa.Dst && slot.Class != 0:
			typ = p.typeIn(e, slot)
		case slot.Role == 0 || slot.Kind == "fixed" || slot.Written:
		case slot.Class == 0:
			args[slot.Name] = &isel.Node{Kind: isel.Integer, Int: 0x4248}
		default:
			p.variable("$"+slot.Name, p.typeIn(e, slot))
			args[slot.Name] = &isel.Node{Kind: isel.Variable, Name: slot.Name}
		}
	}
	swapped := maps.Clone(args)
	swapped["src0"], swapped["src1"] = args["src1"], args["src0"]
	var err error
	if p.expected, err = p.commuted(r, args, typ); err != nil {
		return err
	}
	if p.actual, err = p.commuted(twin, swapped, typ); err != nil {
		return err
	}
	for i, want := range p.expected.Terms[:min(len(p.expected.Terms), len(p.actual.Terms))] {
		got := p.actual.Terms[i]
		same := p.Eq(want, got)
		if element := typ.Element(); element.IsFloat() && want.Bits() == int(element.Bits) {
			same = p.Or(same, p.And(p.isNaN(number{element, want}), p.isNaN(number{element, got})))
		}
		p.wrong = p.Or(p.wrong, p.Not(same))
	}
	p.met, p.compared = p.Bool(true), nil // the semantics were compared only with themselves
	return nil
}

// commuted adds one of the two instructions to the program. It returns its result, and then any carry.
func (p *problem) commuted(r *tdparse.Record, args map[string]*isel.Node, typ lang.Type) (meaning.Value, error) {
	if err := p.setCarry(r); err != nil {
		return meaning.Value{}, err
	}
	outputs, err := p.encode(p.encodingOf(r), r, args)
	if err != nil {
		return meaning.Value{}, err
	}
	all := meaning.Value{Type: typ}
	for _, h := range outputs {
		if h[0].in == sccRegister { // the other instruction will set it too
			h = p.contents(p.copyOf(h[:p.Lanes/16], isa.SGPR))
		}
		all.Terms, typ = append(all.Terms, p.finish(h, typ).Terms...), lang.Uint(1)
	}
	return all, nil
}

// setCarry gives an instruction that both reads and writes SCC or VCC the same value there each time.
func (p *problem) setCarry(r *tdparse.Record) error {
	for _, used := range record.Defs(r.Value("Uses")) {
		if !slices.Contains(record.Defs(r.Value("Defs")), used) || used.Name() != "SCC" && used.Name() != "VCC" {
			continue
		}
		carry := p.variable(used.Name(), lang.Uint(1))
		if used.Name() == "VCC" {
			p.copyTo(isa.Reg(isa.Special, isa.VCCLo, p.Lanes/32), p.contents(p.copyOf(p.hold(carry), isa.SGPR)))
			continue
		}
		word := p.copyOf(halvesOf(p.Resize(carry.Terms[0], 32), symbolic.Register{}), isa.SGPR)
		inst, err := p.chip.target.Build("s_cmp_lg_u32", []isa.Operand{word, isa.Const(0)}, nil)
		if err != nil {
			return cannotEncode(p.encodingOf(r), err)
		}
		if err := p.execute(inst); err != nil {
			return err
		}
	}
	return nil
}

// typeIn returns the type of all that a slot's registers hold.
func (p *problem) typeIn(e *encoding, slot *isa.OperandSpec) lang.Type {
	class := &e.tables.RegClasses[slot.Class-1]
	typ := typeOfSlot(cmp.Or(slot.Holds, slot.Type))
	switch isTied := e.shape().ties[slot.Name] != ""; {
	case class.Dwords == 0:
		return lang.Uint(1)
	case slot.Mixed:
		return lang.F32
	case typ.Size() < 32*class.Dwords && (typ.Size() >= 32 || isTied && !class.Half):
		typ.Len = uint8(32 * class.Dwords / int(typ.Bits))
	}
	return typ
}
