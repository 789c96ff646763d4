package verify

import (
	"slices"

	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// An outcome is the value that a meaning gave, and its condition.
type outcome struct {
	value
	applies *term.Term
}

// run applies a meaning to whole values, or to each element in turn. The poison
// of the outcome is only what the statements set.
func (p *problem) run(m *meaning.Meaning, d value, args []value, either *term.Term) (outcome, error) {
	whole := m.Whole || d.Type.Len == 0
	out := outcome{value: p.plain(d.Type), applies: p.Bool(true)}
	for i := range len(d.Terms) {
		part := func(v value) meaning.Value {
			if whole || v.Type.Len != d.Type.Len {
				return v.Value
			}
			return meaning.Value{Type: v.Type.Element(), Terms: v.Terms[i : i+1]}
		}
		parts := make([]meaning.Value, len(args))
		for j, arg := range args {
			parts[j] = part(arg)
		}
		if m.Variadic && len(parts) > 0 {
			var err error
			if parts, err = asOneArray(parts); err != nil {
				return out, err
			}
		}
		made, err := m.Apply(p.Builder, part(d), parts, either)
		if err != nil {
			return out, err
		}
		for j, t := range made.D {
			if mask := made.Undefined[j]; !mask.Is(0) {
				t = p.Or(p.And(t, p.Not(mask)), p.And(p.Undefined(t.Bits()), mask))
			}
			out.Terms, out.poison = append(out.Terms, t), append(out.poison, made.Poison)
		}
		if out.applies = p.And(out.applies, made.Applies); whole {
			break
		}
	}
	for _, arg := range args {
		out.payloads = append(out.payloads, arg.payloads...)
	}
	return out, nil
}

func asOneArray(args []meaning.Value) ([]meaning.Value, error) {
	typ, ok := args[0].Type.Array(len(args))
	all := meaning.Value{Type: typ}
	for _, arg := range args {
		ok, all.Terms = ok && arg.Type == args[0].Type, append(all.Terms, arg.Terms...)
	}
	if !ok {
		return nil, &skip{reason: "the arguments of a variadic node make no array"}
	}
	return []meaning.Value{all}, nil
}

// mostEithers bounds the results that are tried. Further nodes choose as earlier ones do.
const mostEithers = 2

func (p *problem) nextEither() *term.Term {
	if len(p.eithers) < mostEithers {
		p.eithers = append(p.eithers, p.Input(1))
	}
	return p.eithers[p.uses%len(p.eithers)]
}

// compute returns a node's value, with all that LLVM leaves open about it.
func (p *problem) compute(m *meaning.Meaning, typ lang.Type, args []value) (value, error) {
	either := p.nextEither()
	var out outcome
	var err error
	if m.Float {
		out, err = p.arithmetic(m, typ, args, either)
	} else {
		out, err = p.run(m, p.constant(typ, 0), args, either)
	}
	if err != nil {
		return value{}, err
	}
	if slices.Contains(term.Inputs(out.Terms...), either) {
		p.uses++
	}
	p.applies = p.And(p.applies, out.applies)
	return out.value, p.spreadPoison(m, &out.value, args, either)
}

// spreadPoison adds the poison of a node's arguments to its own.
func (p *problem) spreadPoison(m *meaning.Meaning, v *value, args []value, either *term.Term) error {
	if !slices.ContainsFunc(args, func(arg value) bool { return !p.anyOf(arg.poison...).Is(0) }) {
		return nil
	}
	if m.OnlyMoves {
		// Poison moves as undefined bits would.
		marked := slices.Clone(args)
		for i, arg := range args {
			marked[i].Terms = slices.Clone(p.settle(arg).Terms)
			for j, t := range marked[i].Terms {
				marked[i].Terms[j] = p.Select(arg.poison[j], p.Undefined(t.Bits()), t)
			}
		}
		moved, err := p.run(m, p.constant(v.Type, 0), marked, either)
		for i, t := range moved.Terms {
			v.poison[i] = p.Or(v.poison[i], p.Not(p.IsZero(p.UndefinedBits(t))))
		}
		return err
	}
	for _, arg := range args {
		for i := range v.poison {
			if !m.Whole && len(arg.poison) == len(v.poison) {
				v.poison[i] = p.Or(v.poison[i], arg.poison[i])
			} else {
				v.poison[i] = p.Or(v.poison[i], p.anyOf(arg.poison...))
			}
		}
	}
	return nil
}
