package float

// Rounding is a value of one of MODE's rounding fields.
type Rounding uint8

// The roundings, as MODE numbers them.
const (
	NearestEven Rounding = iota
	TowardPositive
	TowardNegative
	TowardZero
)

// The fields of MODE. Of the rounding and the denormal controls, the first two
// bits are for F32 and the next two for F16 and F64.
const (
	modeKeepsSources = 1 << 4
	modeKeepsResults = 1 << 5
	modeDenormals    = 0xf << 4
	modeDX10Clamp    = 1 << 8
	modeIEEE         = 1 << 9
	modeFP16Overflow = 1 << 23
	modeSwitches     = modeDX10Clamp | modeIEEE | modeFP16Overflow
)

// A Processor is what arithmetic depends on besides MODE.
type Processor struct {
	Generation  int
	HasIEEEMode bool // MODE has the IEEE and DX10_CLAMP bits
}

// DefaultMode returns the MODE of a compute kernel.
func (p Processor) DefaultMode() uint32 {
	return modeDenormals | choose[uint32](p.HasIEEEMode, modeDX10Clamp|modeIEEE, 0)
}

// Arithmetic is the operations of one format under one MODE. An instruction
// that overrides MODE changes the exported fields of a copy.
type Arithmetic struct {
	layout
	Rounding Rounding
	FlushIn  bool // denormal sources count as zero
	FlushOut bool // denormal results become zero
	Saturate bool // a finite result that overflows becomes the largest number
	rules
}

// rules is what all formats share under one MODE.
type rules struct {
	hasIEEEMode    bool
	keepsSignaling bool // a signalling NaN passes through unchanged
	clampKeepsNaN  bool

	// Of Min and Max:
	minMaxFlushes bool
	signalingWins bool // a signalling NaN is quieted and returned
	firstOfTwo    bool // of two NaNs the first is returned, and not the second
}

// An Env is the arithmetic of every format under one MODE.
type Env struct {
	F16, BF16, F32, F64 Arithmetic

	processor Processor
	switches  uint32 // the bits of modeSwitches that it was set to
}

// Set makes e the arithmetic of p under mode. It is quickest when only the
// rounding and denormal fields change, as they do around a division.
func (e *Env) Set(p Processor, mode uint32) {
	if p != e.processor || mode&modeSwitches != e.switches || e.F32.format != F32 {
		e.reset(p, mode)
	}
	e.F16.control(mode >> 2)
	e.F32.control(mode)
	e.F64.control(mode >> 2)
}

func (e *Env) reset(p Processor, mode uint32) {
	ieee := p.HasIEEEMode && mode&modeIEEE != 0
	shared := rules{
		hasIEEEMode:    p.HasIEEEMode,
		keepsSignaling: p.HasIEEEMode && !ieee,
		clampKeepsNaN:  p.HasIEEEMode && mode&modeDX10Clamp == 0,
		minMaxFlushes:  p.Generation >= 9,
		signalingWins:  ieee,
		firstOfTwo:     p.Generation == 11,
	}
	saturate := mode&modeFP16Overflow != 0
	*e = Env{
		F16: Arithmetic{layout: layouts[F16], rules: shared, Saturate: saturate},
		// BF16 always rounds to nearest even and keeps denormals.
		BF16:      Arithmetic{layout: layouts[BF16], rules: shared, Saturate: saturate},
		F32:       Arithmetic{layout: layouts[F32], rules: shared},
		F64:       Arithmetic{layout: layouts[F64], rules: shared},
		processor: p,
		switches:  mode & modeSwitches,
	}
}

// control reads a format's fields of MODE from the place of F32's.
func (f *Arithmetic) control(fields uint32) {
	f.Rounding = Rounding(fields & 3)
	f.FlushIn, f.FlushOut = fields&modeKeepsSources == 0, fields&modeKeepsResults == 0
}

// Of MODE the small formats obey only FP16_OVFL, so all waves share these.
var small, smallSaturating = smallFormats(false), smallFormats(true)

func smallFormats(saturate bool) (all [formatCount]Arithmetic) {
	for format := FP8; format < formatCount; format++ {
		all[format] = Arithmetic{layout: layouts[format], Saturate: saturate}
	}
	return all
}

// Of returns the arithmetic of a format, which must not be changed.
func (e *Env) Of(format Format) *Arithmetic {
	switch format {
	case F16:
		return &e.F16
	case BF16:
		return &e.BF16
	case F32:
		return &e.F32
	case F64:
		return &e.F64
	default:
		return &choose(e.F16.Saturate, &smallSaturating, &small)[format]
	}
}

// Native reports whether the host's arithmetic gives the same results as f, as
// long as they are not NaNs.
func (f *Arithmetic) Native() bool {
	return f.Rounding == NearestEven && !f.FlushIn && !f.FlushOut && !f.Saturate
}

// AppliesOmod reports whether Omod does anything. Where MODE has an IEEE bit,
// that must be off and denormal results flushed.
func (f *Arithmetic) AppliesOmod() bool {
	return f.format != BF16 && (!f.hasIEEEMode || !f.signalingWins && f.FlushOut)
}

// Omod applies an output modifier to a rounded result: 1 doubles, 2 quadruples
// and 3 halves. It takes -0 and denormals as +0, and flushes what it makes denormal.
func (f *Arithmetic) Omod(a uint64, omod uint8) uint64 {
	if omod == 0 || !f.AppliesOmod() || !f.isFinite(a) {
		return a
	}
	sign, magnitude, binade := a&f.sign, f.magnitude(a), f.smallestNormal()
	switch {
	case magnitude < binade:
		return 0
	case omod == 3:
		return choose(magnitude < 2*binade, sign, a-binade)
	case magnitude+uint64(omod)*binade > f.largest:
		return f.overflow(sign != 0)
	}
	return a + uint64(omod)*binade
}

// Clamp limits a to [0, 1].
func (f *Arithmetic) Clamp(a uint64) uint64 {
	if f.isNaN(a) {
		return choose(f.clampKeepsNaN, a, 0)
	}
	return choose(a&f.sign != 0, 0, min(a, f.one()))
}

// Flush returns a, or a zero of its sign if it is denormal, whatever MODE says.
func (f Format) Flush(a uint64) uint64 { return layouts[f].flush(a) }

func (l *layout) flush(a uint64) uint64 {
	return choose(l.magnitude(a) < l.smallestNormal(), a&l.sign, a)
}

// Source returns a as arithmetic reads it: flushed if MODE says so.
func (f *Arithmetic) Source(a uint64) uint64 {
	if f.FlushIn {
		return f.flush(a)
	}
	return a
}

// Quiet returns the NaN a as an operation passes it on.
func (f *Arithmetic) Quiet(a uint64) uint64 { return choose(f.keepsSignaling, a, a|f.quietBit()) }
