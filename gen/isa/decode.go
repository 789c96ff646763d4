package isa

import "encoding/binary"

// Decode returns the instruction at the start of code. It allocates only to
// report an error, which wraps [ErrTruncated], [ErrUnsupported] or [ErrUnknown].
//
// Bits that name the high half of a register are read whether or not the
// feature real-true16 is on.
func (t *Target) Decode(code []byte) (in Inst, err error) {
	w := &in.bits
	switch {
	case len(code) >= maxSize:
		w[0], w[1], w[2] = binary.LittleEndian.Uint64(code), binary.LittleEndian.Uint64(code[8:]), binary.LittleEndian.Uint64(code[16:])
	case len(code) < 4:
		return Inst{}, errTruncated(4, len(code))
	default:
		for i := range len(code) / 4 {
			w.setDword(i, binary.LittleEndian.Uint32(code[4*i:]))
		}
	}
	candidates := t.decoder.lookup(uint32(w[0]))
	for i := range candidates {
		c := &candidates[i]
		if (w[0]&c.mask[0]^c.bits[0])|(w[1]&c.mask[1]^c.bits[1]) != 0 {
			continue
		}
		l := c.layout
		if in.form = c.form; l == nil {
			in.form = in.variant()
			l = in.form.layout
		}
		// With constants for the usual lengths, a caller's next Decode need not wait for this one.
		switch size := l.measure(w); {
		case size == 4:
			in.size, w[0], w[1], w[2] = 4, uint64(uint32(w[0])), 0, 0
			return in, nil
		case size == 8 && len(code) >= 8:
			in.size, w[1], w[2] = 8, 0, 0
			return in, nil
		case size > len(code) && size <= maxSize:
			return Inst{}, errTruncated(size, len(code))
		case size <= maxSize:
			in.size = uint8(size)
			keep := &sizeMasks[size/4]
			w[0], w[1], w[2] = w[0]&keep[0], w[1]&keep[1], w[2]&keep[2]
			return in, nil
		}
	}
	return t.decodeRest(code, *w)
}

// sizeMasks[n] keeps the first n dwords.
var sizeMasks = [maxSize/4 + 1]words{
	{},
	{1<<32 - 1},
	{1<<64 - 1},
	{1<<64 - 1, 1<<32 - 1},
	{1<<64 - 1, 1<<64 - 1},
	{1<<64 - 1, 1<<64 - 1, 1<<32 - 1},
	{1<<64 - 1, 1<<64 - 1, 1<<64 - 1},
}

func errTruncated(need, have int) error {
	return errorf(ErrTruncated, "truncated instruction: need %d bytes, have %d", need, have)
}

// whyUndecodable goes over the candidates again, slowly, to explain the failure.
func (t *Target) whyUndecodable(w words, have int) error {
	present := sizeMasks[min(have, maxSize)/4]
	var invalid error
	for _, c := range t.decoder.lookup(uint32(w[0])) {
		if (w[0]^c.bits[0])&c.mask[0]&present[0] != 0 || (w[1]^c.bits[1])&c.mask[1]&present[1] != 0 {
			continue
		}
		in := Inst{form: c.form, bits: w}
		if in.form.layout.Size > have {
			return errTruncated(in.form.layout.Size, have)
		}
		if in.form.family != nil {
			in.form = in.variant()
		}
		if bad := in.form.layout.offender(&w); bad != nil {
			invalid = errorf(ErrUnknown, "invalid instruction: %s with %#x as %s", c.form.Mnemonic, bad.bits.get(&w), bad.Name)
		}
	}
	if invalid != nil {
		return invalid
	}
	switch absent := t.foreign().matching(w.dword(0)); {
	case absent == nil:
		return errorf(ErrUnknown, "unknown instruction %#08x", w.dword(0))
	case t.formIndex().byMnemonic[absent.Mnemonic] != nil:
		return errorf(ErrUnsupported, "this encoding of %s is not supported on %s", absent.Mnemonic, t.name)
	default:
		return t.errUnsupported(absent)
	}
}
