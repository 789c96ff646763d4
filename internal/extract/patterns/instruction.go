package patterns

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// A placing puts the operands of a pattern's instruction where its encoding has them.
type placing struct {
	*conversion
	entry  *model.Entry
	args   map[string]*isel.Node // those that are not placed yet, by operand
	emit   lower.Node
	arrays map[string]int64 // op_sel and its like, gathered from the sources' modifiers
}

// entryOf returns an encoding of an instruction. All have their operands in one order.
func (r *reader) entryOf(instruction *tdparse.Record) *model.Entry {
	inst := r.Model.Instruction(instset.OpOf(instruction))
	if inst == nil {
		return nil
	}
	var form isa.Flags
	if instruction.Value("DPP").Bool() {
		form = isa.DPP16
	}
	for _, e := range inst.Entries {
		if cmp.Or(e.Pseudo, e.Real) == instruction && e.Flags&(isa.DPP16|isa.DPP8|isa.SDWA) == form && !e.DecodeOnly {
			return e
		}
	}
	return nil
}

func (c *conversion) instruction(n *isel.Node) (node lower.Node, words int, err error) {
	p := placing{conversion: c, entry: c.entryOf(n.Record), args: map[string]*isel.Node{}, arrays: map[string]int64{}}
	if p.entry == nil {
		return node, 0, obstacle("it gives " + n.Record.Name() + ", which has no encoding here")
	}
	op := string(p.entry.Op)
	isHidden := func(r *tdparse.Record) bool { return r.Name() != "EXEC" && r.Name() != "MODE" }
	isALU := strings.HasPrefix(op, "v_") && n.Record.Value("VALU").Bool() || strings.HasPrefix(op, "s_") && n.Record.Value("SALU").Bool()
	if !isALU || p.entry.Flags&(isa.MayLoad|isa.MayStore) != 0 ||
		slices.ContainsFunc(record.Defs(n.Record.Value("Uses")), isHidden) {
		return node, 0, obstacle(op + " depends on more than its operands")
	}
	for i, in := range c.Patterns.Instruction(n.Record).Ins[:min(len(n.Args), len(c.Patterns.Instruction(n.Record).Ins))] {
		p.args[in.Name] = n.Args[i]
	}
	constraints := n.Record.Value("Constraints").Text()
	p.emit = lower.Node{Form: lower.Emit, Name: op, Apart: strings.Contains(constraints, "@earlyclobber")}
	for _, o := range writtenOperands(p.entry) {
		if err := p.place(o); err != nil {
			return node, 0, err
		}
	}
	if p.emit.Type == "" {
		return node, 0, obstacle(op + " has no result")
	}
	// A scalar instruction is right only if all lanes agree on its sources.
	c.uniform = c.uniform || strings.HasPrefix(op, "s_") && slices.ContainsFunc(p.emit.Args, func(arg lower.Node) bool { return arg.Form != lower.Constant })
	if node, err = p.withFields(); err != nil {
		return node, 0, err
	}
	if tie := tieSyntax.FindStringSubmatch(constraints); tie != nil {
		if node, err = p.withOld(node, tie[1:]); err != nil {
			return node, 0, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.args)) {
		// The encoder takes the arrays from the sources' modifiers, and never from these operands.
		if value, ok := c.number(p.args[name]); !ok || value != 0 && !slices.Contains(arrayNames, name) {
			return node, 0, obstacle(op + " has no place for $" + name)
		}
	}
	return node, irtype.Resolve(p.emit.Type, irtype.I32).Words(), nil
}

var (
	tieSyntax     = regexp.MustCompile(`\$(\w+)\s*=\s*\$(\w+)`)
	operandSyntax = regexp.MustCompile(`\$(\d+)`)
	arrayNames    = []string{"neg_lo", "neg_hi", "op_sel", "op_sel_hi"} // in the order of their bits in a source's modifiers
)

// writtenOperands returns the registers and constants that the text has, in its order.
func writtenOperands(e *model.Entry) (operands []*isa.OperandSpec) {
	all := e.Operands()
	for _, m := range operandSyntax.FindAllStringSubmatch(e.Layout.Syntax, -1) {
		if at, _ := strconv.Atoi(m[1]); all[at].Role != 0 {
			operands = append(operands, all[at])
		}
	}
	return operands
}

func (p *placing) take(name string) *isel.Node {
	defer delete(p.args, name)
	return p.args[name]
}

func (p *placing) field(name string) *isa.OperandSpec {
	operands := p.entry.Operands()
	if at := slices.IndexFunc(operands, func(o *isa.OperandSpec) bool { return o.Role == 0 && o.Name == name }); at >= 0 {
		return operands[at]
	}
	return nil
}

func (p *placing) place(o *isa.OperandSpec) error {
	class, t := p.entry.RegClass(o), irtype.I32
	switch {
	case class == nil:
	case class.Dwords > 2:
		return tooWide
	case class.Dwords == 0:
		t = irtype.I1
	case class.Half:
		t = irtype.Resolve("i16", t)
	default:
		t = wordsType(class.Dwords)
	}
	isScalar := class != nil && class.VGPRs == 0 && t != irtype.I1 && strings.HasPrefix(p.emit.Name, "v_")
	switch {
	case !o.Written:
		return p.placeSource(o, t, isScalar)
	case p.emit.Type == "" && len(p.emit.Args) == 0:
		p.emit.Type, p.emit.Scalar = t.String(), isScalar
	case t == irtype.I1 && !p.emit.Carry && len(p.emit.Args) == 0:
		p.emit.Carry = true
	default:
		return obstacle(p.emit.Name + " has several results")
	}
	return nil
}

func (p *placing) placeSource(o *isa.OperandSpec, t irtype.Type, isScalar bool) error {
	arg := p.take(o.Name)
	if arg == nil {
		return obstacle(p.emit.Name + " depends on more than its operands")
	}
	source, words, err := p.build(arg)
	switch {
	case err != nil:
		return err
	case source.Form == lower.Constant && words < t.Words():
		bits, _ := p.number(arg)
		source = constant(t, cmp.Or(bits, int64(source.Bits)))
	case words != t.Words(), t == irtype.I1 && (source.Form == lower.Variable || source.Form == lower.Constant):
		return obstacle(p.emit.Name + " takes a value of another size")
	case p.entry.RegClass(o) == nil && !p.isConstant(source):
		return obstacle(p.emit.Name + " needs a constant")
	case isScalar:
		source = lower.Node{Form: lower.FirstLane, Args: []lower.Node{source}}
	}
	if modifiers := p.take(o.Name + "_modifiers"); modifiers != nil {
		bits, ok := p.number(modifiers)
		owner := p.values[modifiers.Name].modifiers
		if p.Patterns.Builtin() && bits&(modNeg|modAbs) == 0 && arg.Kind == isel.Variable && p.values[arg.Name].typ.Float() {
			owner = arg.Name // the built-in definitions have no ComplexPatterns to say so
		}
		if !ok || bits < 0 || bits >= modOpSelHi<<1 || owner != "" && arg.Name != owner {
			return obstacle("it computes the modifiers of " + p.emit.Name)
		}
		if source, err = p.modify(source, o, bits); err != nil {
			return err
		}
		// The selector folds fneg and fabs into an operand whose type is a float's.
		if own := p.values[owner].typ; owner != "" && o.Neg != 0 && (o.Abs != 0 || own.Count == 2) && !isScalar {
			t = own
		}
	}
	p.emit.Args, p.emit.Operands = append(p.emit.Args, source), append(p.emit.Operands, t.String())
	return nil
}

func (c *conversion) isConstant(n lower.Node) bool {
	return n.Form == lower.Constant || n.Form == lower.Variable && c.values[n.Name].constant
}

// modify applies the bits of a source's modifiers.
func (p *placing) modify(source lower.Node, o *isa.OperandSpec, bits int64) (lower.Node, error) {
	const signs = modNeg | modAbs
	if o.Signs && bits&signs != 0 {
		source, bits = lower.Node{Form: lower.WithSigns, Bits: uint64(bits & signs), Args: []lower.Node{source}}, bits&^signs
	}
	position := len(p.emit.Args)
	for bit, name := range arrayNames {
		switch array := p.field(name); {
		case bits>>bit&1 == 0:
		case array != nil && position < array.Count && (name != "op_sel" || p.entry.Flags&isa.True16 == 0):
			p.arrays[name] |= 1 << position
		case name == "op_sel_hi" && p.entry.Layout.Format == isa.FormatVOP3P: // its bits are fixed
		case name == "op_sel_hi" && position == 0 && p.field("op_sel") != nil && p.entry.Flags&isa.True16 == 0:
			p.arrays["op_sel"] |= 1 << (p.field("op_sel").Count - 1)
		default:
			return source, obstacle("it computes the modifiers of " + p.emit.Name)
		}
	}
	return source, nil
}

// withFields returns the instruction with the modifiers that its operands set.
func (p *placing) withFields() (lower.Node, error) {
	node := p.emit
	for _, o := range p.entry.Operands() {
		var value lower.Node
		switch arg := p.args[o.Name]; {
		case o.Role != 0:
			continue
		case slices.Contains(arrayNames, o.Name):
			if p.arrays[o.Name] == o.Default {
				continue
			}
			value = constant(irtype.I32, p.arrays[o.Name])
		case arg == nil && o.Name == string(isa.FieldDPPCtrl):
			return node, unreachable
		case arg == nil:
			continue
		default:
			var err error
			if value, _, err = p.build(p.take(o.Name)); err != nil {
				return node, err
			} else if !p.isConstant(value) {
				return node, obstacle(p.emit.Name + " needs a constant")
			} else if value.Form == lower.Constant && int64(value.Bits) == o.Default && o.Name != string(isa.FieldDPPCtrl) {
				continue
			}
		}
		if node = (lower.Node{Form: lower.WithField, Name: o.Name, Args: []lower.Node{node, value}}); o.Name == string(isa.FieldClamp) {
			node.Form, node.Name = lower.WithClamp, ""
		}
	}
	return node, nil
}

// withOld gives the result's register the input that is tied to it, which has one of two names.
func (p *placing) withOld(node lower.Node, names []string) (lower.Node, error) {
	arg := cmp.Or(p.take(names[0]), p.take(names[1]))
	if arg == nil {
		return node, obstacle(p.emit.Name + " overwrites a source")
	}
	old, words, err := p.build(arg)
	if err != nil {
		return node, err
	}
	if words != irtype.Resolve(p.emit.Type, irtype.I32).Words() {
		return node, obstacle(p.emit.Name + " takes a value of another size")
	}
	p.tied = p.tied || old.Form != lower.Undefined
	return lower.Node{Form: lower.WithOld, Args: []lower.Node{node, old}}, nil
}
