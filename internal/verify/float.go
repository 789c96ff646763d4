package verify

import (
	"slices"

	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// A nanResult is an element that arithmetic gave, and so may be one of several NaNs.
//
// More arithmetic is given its number, since one NaN is as good as another
// there. Whatever looks at bits is given its loose form, in which a NaN has
// undefined bits for its sign and payload. If that reaches the pattern's
// result, the comparison holds the instructions to LLVM's rules for payloads.
type nanResult struct {
	number
	loose    *term.Term
	payloads []number
	quiet    bool // it is never a signalling NaN
}

// settle returns a value as arithmetic sees it.
func (p *problem) settle(v value) value {
	if len(p.nans) == 0 {
		return v
	}
	v.Terms = slices.Clone(v.Terms)
	for i, t := range v.Terms {
		v.Terms[i] = p.Substitute(t, p.settled)
	}
	return v
}

func (p *problem) settleAll(values []value) []value {
	settled := make([]value, len(values))
	for i, v := range values {
		settled[i] = p.settle(v)
	}
	return settled
}

// arithmetic is run for a FloatMeaning.
func (p *problem) arithmetic(m *meaning.Meaning, nodeType lang.Type, args []value, either *term.Term) (outcome, error) {
	typ := nodeType
	if m.Format != "" {
		var ok bool
		if typ, ok = lang.ParseType(m.Format); !ok || !typ.HasArithmetic() {
			return outcome{}, record.Errorf(m.Record, "its Format is %q, but must be f16, bf16, f32 or f64", m.Format)
		}
		typ.Len = nodeType.Len
	}
	args = p.settleAll(args)
	out, err := p.run(m, p.constant(typ, 0), args, either)
	if err != nil || typ.Kind != lang.Float {
		return out, err
	}
	if err := p.allowDenormals(m, &out.value, args, either); err != nil {
		return out, err
	}
	for _, arg := range args {
		for _, t := range arg.Terms {
			if arg.Type.Kind == lang.Float {
				out.payloads = append(out.payloads, number{arg.Type.Element(), t})
			} else if t.Bits() == 16 || t.Bits() == 32 && typ.Bits >= 32 { // as in f16_to_fp
				out.payloads = append(out.payloads, number{lang.F16, p.Resize(t, 16)})
			}
		}
	}
	// With IEEE mode off, the target does not tell signalling NaNs from quiet ones.
	quiet := m.Quiet && (!p.HasIEEEMode || p.Mode&ieeeMode != 0)
	for i, t := range out.Terms {
		n := number{typ.Element(), t}
		loose := p.Select(p.isNaN(n), p.Or(p.Undefined(t.Bits()), p.Const(t.Bits(), exponentMask(n.typ))), t)
		p.nans, p.settled[loose] = append(p.nans, nanResult{n, loose, out.payloads, quiet}), t
		out.Terms[i] = p.Resize(loose, int(nodeType.Bits))
	}
	out.Type, p.UsedMode = nodeType, true
	return out, nil
}

// allowDenormals lets a result be what it would have been without flushing.
func (p *problem) allowDenormals(m *meaning.Meaning, v *value, args []value, either *term.Term) error {
	mode := p.Mode
	defer func() { p.Mode = mode }()
	if p.Mode |= keepsResults; m.MayKeepDenormals {
		p.Mode |= keepsF32 | keepsF64F16
	}
	if p.Mode == mode {
		return nil
	}
	kept, err := p.run(m, p.constant(v.Type, 0), args, either)
	if p.unflushed == nil {
		p.unflushed = p.Input(1)
	}
	for i, t := range kept.Terms {
		v.Terms[i] = p.Select(p.unflushed, t, v.Terms[i])
	}
	return err
}

func fractionMask(t lang.Type) uint64 { return 1<<term.FractionBits(t) - 1 }
func exponentMask(t lang.Type) uint64 { return (t.SignBit() - 1) &^ fractionMask(t) }
func quietBit(t lang.Type) uint64     { return 1 << (term.FractionBits(t) - 1) }

func (p *problem) magnitude(t *term.Term) *term.Term { return p.And(t, p.Const(t.Bits(), t.Mask()>>1)) }

func (p *problem) isNaN(n number) *term.Term {
	bits := n.bits.Bits()
	return p.Apply(lang.OpLt, lang.Uint(bits), lang.Bool, p.Const(bits, exponentMask(n.typ)), p.magnitude(n.bits))
}

// mayBe returns whether some bits are a NaN that LLVM allows for a result. Its sign is
// free. It is quiet with no payload, or has that of an argument, quieted or as it was.
func (p *problem) mayBe(r nanResult, actual *term.Term) *term.Term {
	bits, fraction := actual.Bits(), term.FractionBits(r.typ)
	exponent, quiet := p.Const(bits, exponentMask(r.typ)), p.Const(bits, quietBit(r.typ))
	got := p.magnitude(actual)
	allowed := p.Eq(got, p.Or(exponent, quiet))
	for _, from := range r.payloads {
		// A conversion keeps the high bits of a payload.
		had := term.FractionBits(from.typ)
		payload := p.Resize(p.Extract(from.bits, max(had-fraction, 0), min(had, fraction)), bits)
		if had < fraction {
			payload = p.Apply(lang.OpShl, lang.Uint(bits), lang.Uint(bits), payload, p.Const(32, uint64(fraction-had)))
		}
		unchanged := p.Or(exponent, payload)
		carries := p.Eq(got, p.Or(unchanged, quiet))
		if !r.quiet {
			carries = p.Or(carries, p.And(p.Eq(got, unchanged), p.Not(p.IsZero(payload))))
		}
		allowed = p.Or(allowed, p.And(p.isNaN(from), carries))
	}
	return allowed
}

// breaksNaNRules returns whether an element of the result has a NaN that LLVM does not allow there.
func (p *problem) breaksNaNRules(expected, actual *term.Term) *term.Term {
	broken := p.Bool(false)
	for _, r := range p.nans {
		for offset, bits := 0, r.loose.Bits(); offset+bits <= expected.Bits(); offset += bits {
			if p.magnitude(p.Extract(expected, offset, bits)) == p.magnitude(r.loose) {
				broken = p.Or(broken, p.And(p.isNaN(r.number), p.Not(p.mayBe(r, p.Extract(actual, offset, bits)))))
			}
		}
	}
	return broken
}
