package verify

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
	"github.com/tdgen/tdgen/tdparse"
)

// result returns the value of a part of a result, and adds its instructions to the program.
func (p *problem) result(n *isel.Node) (held, error) {
	if n.Kind != isel.Instruction {
		v, err := p.leaf(n)
		if err != nil {
			return nil, err
		}
		return p.hold(v), nil
	}
	switch name := n.Record.Name(); {
	case name == "IMPLICIT_DEF":
		return p.widened(nil, max(n.Type().Bits/16, 1)), nil
	case (name == "COPY" || name == "COPY_TO_REGCLASS") && len(n.Args) > 0:
		return p.result(n.Args[0])
	case name == "EXTRACT_SUBREG" && len(n.Args) == 2:
		whole, err := p.result(n.Args[0])
		first, end, subErr := subregister(n.Args[1])
		if err = errors.Join(err, subErr); err != nil {
			return nil, err
		}
		return p.widened(whole, end)[first:end], nil
	case name == "INSERT_SUBREG" && len(n.Args) == 3:
		whole, err := p.result(n.Args[0])
		if err != nil {
			return nil, err
		}
		return p.insert(whole, n.Args[1:])
	case name == "REG_SEQUENCE" && len(n.Args) > 0:
		return p.insert(nil, n.Args[1:])
	}
	outputs, err := p.instruction(n)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}

// leaf returns the value of what is not an instruction.
func (p *problem) leaf(n *isel.Node) (value, error) {
	switch n.Kind {
	case isel.Integer:
		// LLVM extends it with its sign. The built-in definitions give it no type to go by.
		typ, err := bitsOf(n.Type())
		if err != nil || typ.Len != 0 || typ.Bits == 1 || n.Type().Bits == 0 || p.chip.patterns.Builtin() {
			typ = lang.U64
		}
		return p.constant(typ, uint64(n.Int)), nil
	case isel.Variable:
		if v, ok := p.bound["$"+n.Name]; ok {
			// The instructions get one of the values that LLVM allows.
			v = p.settle(v)
			v.Terms = slices.Clone(v.Terms)
			for i, t := range v.Terms {
				v.Terms[i] = p.underFirstChoice(t)
			}
			return v, nil
		}
	case isel.Transform:
		m, err := p.chip.meanings.Transform(n.Record)
		if err != nil {
			return value{}, err
		}
		arg, err := p.leaf(n.Args[0])
		if err != nil {
			return value{}, err
		}
		out, err := p.run(m, p.constant(lang.U64, 0), []value{arg}, p.Bool(false))
		out.immediate = true
		return out.value, err
	}
	return value{}, &skip{about: n.String(), reason: "its result has an operand that is not modelled"}
}

// subregister returns the halves that a SubRegIndex covers.
func subregister(n *isel.Node) (first, end int, err error) {
	offset, size := n.SubRegister()
	if offset < 0 || size <= 0 || (offset|size)%16 != 0 || offset+size > lang.MaxArrayBits {
		return 0, 0, &skip{about: n.String(), reason: "its result has an operand that is not modelled"}
	}
	return int(offset / 16), int((offset + size) / 16), nil
}

// insert puts values into a whole. The nodes are pairs of a value and its subregister.
func (p *problem) insert(whole held, pairs []*isel.Node) (held, error) {
	for pair := range slices.Chunk(pairs, 2) {
		part, err := p.result(pair[0])
		first, end, subErr := subregister(pair[len(pair)-1])
		if err = errors.Join(err, subErr); err != nil {
			return nil, err
		}
		whole = slices.Clone(p.widened(whole, end))
		copy(whole[first:end], p.widened(part, end-first))
	}
	return whole, nil
}

// instruction returns all that an instruction writes, its first result first.
func (p *problem) instruction(n *isel.Node) ([]held, error) {
	args := map[string]*isel.Node{}
	for i, in := range p.chip.patterns.Instruction(n.Record).Ins {
		if i < len(n.Args) {
			args[in.Name] = n.Args[i]
		}
	}
	r := n.Record
	if name, err := p.chip.meanings.Expansion(r); err != nil {
		return nil, err
	} else if expansion := p.chip.recs.Def(name); expansion != nil {
		r = expansion
	}
	if e := p.encodingOf(r); e != nil {
		return p.encode(e, r, args)
	}
	m, err := p.chip.meanings.Node(r)
	switch missing, _ := errors.AsType[*meaning.MissingError](err); {
	case err == nil:
		out, err := p.pseudo(m, n)
		return []held{out}, err
	case isEncodable(r) && missing != nil && !missing.Deliberate:
		return nil, &skip{about: r.Name(), reason: "the processor lacks this instruction", local: true}
	}
	return nil, err
}

// isEncodable reports whether a pseudo stands for an instruction of some processor, and is not one that C++ expands.
func isEncodable(r *tdparse.Record) bool {
	return r.IsA("SIMCInstr") || r.IsA("Pseudo")
}

// pseudo returns the value of an instruction that has a meaning and no encoding.
func (p *problem) pseudo(m *meaning.Meaning, n *isel.Node) (held, error) {
	args := make([]value, len(n.Args))
	for i, arg := range n.Args {
		typ, err := bitsOf(arg.Type())
		if err != nil {
			return nil, err
		}
		h, err := p.result(arg)
		if err != nil {
			return nil, err
		}
		args[i] = p.plain(typ, p.read(h, typ)...)
		if n.Record.Value("SALU").Bool() {
			p.makeUniform(args[i].Terms...)
		}
	}
	typ, err := bitsOf(n.Type())
	if err != nil {
		return nil, err
	}
	out, err := p.run(m, p.constant(typ, 0), args, p.Bool(false))
	if err != nil {
		return nil, err
	}
	return p.hold(out.value), nil
}

// bitsOf returns a type as an instruction sees it, with integers in place of floats.
func bitsOf(t isel.Type) (lang.Type, error) {
	t.Float = false
	return meaning.TypeOf(t)
}

// widestEnumerated is the widest field whose values are all tried.
const widestEnumerated = 8

// known returns a value that an instruction holds in a field of so many bits. If it
// depends on inputs, they become choices. The field is not all of the operand if partial.
func (p *problem) known(n *isel.Node, width int, partial bool) (uint64, error) {
	v, err := p.leaf(n)
	if err != nil {
		return 0, err
	}
	if bits, ok := v.Terms[0].Constant(); ok {
		return bits, nil
	}
	for _, t := range term.Inputs(v.Terms[0]) {
		in := p.inputs[t]
		if in == nil || in.name == "" || p.choices.has(in.name) {
			return 0, &skip{about: n.String(), reason: "its result has an operand that is not modelled"}
		}
		p.choices.add(fieldChoice(in, width, partial))
	}
	return 0, errNewChoice
}

func fieldChoice(in *input, width int, partial bool) choice {
	c := choice{name: in.name, partial: partial && in.typ.Bits > 1}
	if width = min(width, int(in.typ.Bits)); width > widestEnumerated {
		c.values, c.partial = integerEdges(width), true
		return c
	}
	for v := range uint64(1) << width {
		c.values = append(c.values, v)
	}
	return c
}

// execute adds an instruction to the program.
func (p *problem) execute(inst isa.Inst) error {
	p.code = append(p.code, inst)
	if p.chip.operation(inst.Op()) == nil {
		return &skip{about: inst.Mnemonic(), reason: "the instruction has no semantics"}
	}
	if err := p.wave.Execute(inst); err != nil {
		return &skip{about: err.Error(), reason: "the instruction cannot be evaluated"}
	}
	return nil
}

// cannotEncode is the skip for operands that do not fit an instruction.
func cannotEncode(e *encoding, err error) error {
	return &skip{about: fmt.Sprintf("%s: %v", e.Record, err), reason: "its result cannot be encoded", local: true}
}

func widthOf(mask uint64) int { return bits.Len64(mask) }
