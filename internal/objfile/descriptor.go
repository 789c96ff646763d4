package objfile

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// DescriptorSize is the size of a kernel descriptor, and EntryField is where it holds the distance to the code.
const (
	DescriptorSize = 64
	EntryField     = 16
)

// Where its other words are.
const (
	rsrc3      = 44
	rsrc1      = 48
	rsrc2      = 52
	properties = 56
)

// A field is a line of an .amdhsa_kernel block, and the bits that it sets.
type field struct {
	word, bit, width int // a width of 0 marks one that encodeCounts uses
	initial          int64
	on               func(*isa.Target) bool // nil for every processor
	userSGPRs        int64                  // that each unit of its value takes
}

func generations(first, last int) func(*isa.Target) bool {
	return func(t *isa.Target) bool { return first <= t.Generation() && t.Generation() <= last }
}

func since(first int) func(*isa.Target) bool { return generations(first, math.MaxInt) }

func with(features ...string) func(*isa.Target) bool {
	return func(t *isa.Target) bool { return slices.ContainsFunc(features, t.HasFeature) }
}

func ownScratch(t *isa.Target) bool { return !t.HasFeature("architected-flat-scratch") }

func hasIEEEMode(t *isa.Target) bool {
	major, minor, _ := ParseTargetID(t.Name()).Version()
	return t.Generation() < 12 && (major != 11 || minor < 7)
}

// PairsComputeUnits reports whether a workgroup can spread over two compute units.
func PairsComputeUnits(t *isa.Target) bool {
	return t.Generation() >= 10 && (t.Generation() != 12 || !t.HasFeature("gfx1250-insts"))
}

// fields has each name without ".amdhsa_".
var fields = map[string]field{
	"group_segment_fixed_size":   {word: 0, width: 32},
	"private_segment_fixed_size": {word: 4, width: 32},
	"kernarg_size":               {word: 8, width: 32},

	"user_sgpr_private_segment_buffer": {word: properties, bit: 0, width: 1, userSGPRs: 4, on: ownScratch},
	"user_sgpr_dispatch_ptr":           {word: properties, bit: 1, width: 1, userSGPRs: 2},
	"user_sgpr_queue_ptr":              {word: properties, bit: 2, width: 1, userSGPRs: 2},
	"user_sgpr_kernarg_segment_ptr":    {word: properties, bit: 3, width: 1, userSGPRs: 2},
	"user_sgpr_dispatch_id":            {word: properties, bit: 4, width: 1, userSGPRs: 2},
	"user_sgpr_flat_scratch_init":      {word: properties, bit: 5, width: 1, userSGPRs: 2, on: ownScratch},
	"user_sgpr_private_segment_size":   {word: properties, bit: 6, width: 1, userSGPRs: 1},
	"wavefront_size32":                 {word: properties, bit: 10, width: 1, on: since(10)},
	"uses_dynamic_stack":               {word: properties, bit: 11, width: 1},
	"user_sgpr_kernarg_preload_length": {word: properties, bit: 16, width: 7, userSGPRs: 1, on: with("gfx90a-insts", "gfx1250-insts")},
	"user_sgpr_kernarg_preload_offset": {word: properties, bit: 23, width: 9, on: with("gfx90a-insts", "gfx1250-insts")},

	"float_round_mode_32":      {word: rsrc1, bit: 12, width: 2},
	"float_round_mode_16_64":   {word: rsrc1, bit: 14, width: 2},
	"float_denorm_mode_32":     {word: rsrc1, bit: 16, width: 2},
	"float_denorm_mode_16_64":  {word: rsrc1, bit: 18, width: 2, initial: 3},
	"dx10_clamp":               {word: rsrc1, bit: 21, width: 1, initial: 1, on: hasIEEEMode},
	"round_robin_scheduling":   {word: rsrc1, bit: 21, width: 1, on: since(12)},
	"ieee_mode":                {word: rsrc1, bit: 23, width: 1, initial: 1, on: hasIEEEMode},
	"fp16_overflow":            {word: rsrc1, bit: 26, width: 1, on: since(9)},
	"workgroup_processor_mode": {word: rsrc1, bit: 29, width: 1, on: PairsComputeUnits},
	"memory_ordered":           {word: rsrc1, bit: 30, width: 1, initial: 1, on: since(10)},
	"forward_progress":         {word: rsrc1, bit: 31, width: 1, initial: 1, on: since(10)},

	"system_sgpr_private_segment_wavefront_offset": {word: rsrc2, bit: 0, width: 1, on: ownScratch},

	"enable_private_segment":       {word: rsrc2, bit: 0, width: 1, on: with("architected-flat-scratch")},
	"system_sgpr_workgroup_id_x":   {word: rsrc2, bit: 7, width: 1, initial: 1},
	"system_sgpr_workgroup_id_y":   {word: rsrc2, bit: 8, width: 1},
	"system_sgpr_workgroup_id_z":   {word: rsrc2, bit: 9, width: 1},
	"system_sgpr_workgroup_info":   {word: rsrc2, bit: 10, width: 1},
	"system_vgpr_workitem_id":      {word: rsrc2, bit: 11, width: 2},
	"exception_fp_ieee_invalid_op": {word: rsrc2, bit: 24, width: 1},
	"exception_fp_denorm_src":      {word: rsrc2, bit: 25, width: 1},
	"exception_fp_ieee_div_zero":   {word: rsrc2, bit: 26, width: 1},
	"exception_fp_ieee_overflow":   {word: rsrc2, bit: 27, width: 1},
	"exception_fp_ieee_underflow":  {word: rsrc2, bit: 28, width: 1},
	"exception_fp_ieee_inexact":    {word: rsrc2, bit: 29, width: 1},
	"exception_int_div_zero":       {word: rsrc2, bit: 30, width: 1},

	"shared_vgpr_count":   {word: rsrc3, bit: 0, width: 4, on: generations(10, 11)},
	"inst_pref_size":      {word: rsrc3, bit: 4, width: 8, on: since(11)},
	"named_barrier_count": {word: rsrc3, bit: 14, width: 3, on: with("gfx1250-insts")},
	"tg_split":            {word: rsrc3, bit: 16, width: 1, on: with("gfx90a-insts")},

	"user_sgpr_count":      {},
	"next_free_vgpr":       {},
	"next_free_sgpr":       {},
	"accum_offset":         {on: with("gfx90a-insts")},
	"reserve_vcc":          {initial: 1},
	"reserve_flat_scratch": {initial: 1, on: ownScratch},
	"reserve_xnack_mask":   {on: since(8)},
}

// CheckField fails unless a processor's descriptors have a field.
func CheckField(t *isa.Target, name string) error {
	switch f, known := fields[name]; {
	case !known:
		return fmt.Errorf(".amdhsa_%.60s is not a setting of a kernel%s", name, spell.Hint(name, maps.Keys(fields)))
	case !f.isOn(t):
		return fmt.Errorf(".amdhsa_%s is not supported on %s", name, t.Name())
	}
	return nil
}

func (f field) isOn(t *isa.Target) bool { return f.on == nil || f.on(t) }

// A Descriptor says how the hardware starts a kernel.
type Descriptor struct {
	Target *isa.Target
	ID     TargetID
	Values map[string]int64 // by the name of the field; the others have their defaults

	// ForHardware also refuses register counts that can be encoded, but that no wave can have.
	ForHardware bool
}

// A FieldError is a fault in the value of one field.
type FieldError struct{ Field, Message string }

func (e *FieldError) Error() string { return ".amdhsa_" + e.Field + " " + e.Message }

// An encoder keeps the first fault.
type encoder struct {
	Descriptor
	bytes [DescriptorSize]byte
	fault *FieldError
}

// Encode returns the descriptor's bytes, with zeros at [EntryField].
func (d Descriptor) Encode() ([]byte, *FieldError) {
	t, e := d.Target, &encoder{Descriptor: d}
	e.Values = maps.Clone(d.Values)
	for _, name := range []string{"next_free_vgpr", "next_free_sgpr", "accum_offset"} {
		_, given := d.Values[name]
		e.require(given || !fields[name].isOn(t), name, "is missing from this kernel")
	}
	e.setDefault("wavefront_size32", asmtext.Bit(t.WaveSize() == 32))
	e.setDefault("workgroup_processor_mode", asmtext.Bit(PairsComputeUnits(t) && !t.HasFeature("cumode")))
	e.setDefault("tg_split", asmtext.Bit(fields["tg_split"].isOn(t) && t.HasFeature("tgsplit")))
	e.setDefault("reserve_xnack_mask", asmtext.Bit(d.ID.XNACK == Any || d.ID.XNACK == On))
	var userSGPRs int64
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := fields[name]
		if f.initial != 0 && f.isOn(t) {
			e.setDefault(name, f.initial)
		}
		if name == "inst_pref_size" && t.Generation() == 11 {
			f.width = 6
		}
		if f.width > 0 {
			e.set(f.word, f.bit, e.within(name, 0, 1<<f.width-1))
		}
		userSGPRs += f.userSGPRs * e.Values[name]
	}
	e.setDefault("user_sgpr_count", userSGPRs)
	e.set(rsrc2, 1, e.within("user_sgpr_count", userSGPRs, 31+asmtext.Bit(t.HasFeature("gfx1250-insts"))))
	e.encodeVGPRs()
	if t.Generation() < 10 {
		e.encodeSGPRs()
	}
	preloaded, size := 4*(e.Values["user_sgpr_kernarg_preload_offset"]+e.Values["user_sgpr_kernarg_preload_length"]), e.Values["kernarg_size"]
	e.require(e.Values["user_sgpr_kernarg_preload_length"] == 0 || size == 0 || preloaded <= size,
		"user_sgpr_kernarg_preload_length", "reaches past the end of the arguments")
	return e.bytes[:], e.fault
}

func (e *encoder) require(holds bool, name, format string, args ...any) {
	if !holds && e.fault == nil {
		e.fault = &FieldError{name, fmt.Sprintf(format, args...)}
	}
}

// within returns the value of a field, which must be in a range.
func (e *encoder) within(name string, low, high int64) int64 {
	n := e.Values[name]
	e.require(low <= n && n <= high, name, "must be from %d to %d, not %d", low, high, n)
	return n
}

func (e *encoder) setDefault(name string, n int64) {
	if _, given := e.Values[name]; !given {
		e.Values[name] = n
	}
}

func (e *encoder) set(word, bit int, n int64) {
	le := binary.LittleEndian
	le.PutUint32(e.bytes[word:], le.Uint32(e.bytes[word:])|uint32(n)<<bit)
}

// blocks returns how the hardware takes a number of registers: in blocks, less one.
func blocks(n, size int64) int64 { return (max(n, 1)+size-1)/size - 1 }

func (e *encoder) encodeVGPRs() {
	waveSize := 64 >> (e.Values["wavefront_size32"] & 1)
	granule, most := VGPRFile(e.Target, waveSize)
	vgprs := e.within("next_free_vgpr", 0, int64(most))
	e.set(rsrc1, 0, blocks(vgprs, int64(granule)))
	if fields["accum_offset"].isOn(e.Target) {
		first := e.within("accum_offset", 4, 256)
		e.require(first%4 == 0, "accum_offset", "must be a multiple of 4")
		e.require(!e.ForHardware || blocks(first, 4) <= blocks(vgprs, 4), "accum_offset", "is past the %d registers of .amdhsa_next_free_vgpr", vgprs)
		e.set(rsrc3, 0, blocks(first, 4))
	}
	shared := e.Values["shared_vgpr_count"]
	e.require(shared == 0 || waveSize == 64, "shared_vgpr_count", "is only for waves of 64 lanes")
	e.require(2*shared+blocks(vgprs, int64(granule)) < 64, "shared_vgpr_count", "leaves too few registers for .amdhsa_next_free_vgpr")
}

func (e *encoder) encodeSGPRs() {
	const withInitBug = 96 // such a processor must always be given this many
	t := e.Target
	extra := ExtraSGPRs(t, e.within("reserve_vcc", 0, 1) != 0, e.within("reserve_flat_scratch", 0, 1) != 0, e.within("reserve_xnack_mask", 0, 1) != 0)
	most := int64(102)
	switch {
	case !e.ForHardware:
		most = 128
	case t.HasFeature("sgpr-init-bug"):
		most = withInitBug - extra
	case t.Generation() < 8:
		most = 104 - extra
	}
	sgprs := e.within("next_free_sgpr", 0, most)
	if e.Values["user_sgpr_kernarg_preload_length"] > 0 {
		sgprs = max(sgprs, e.Values["user_sgpr_count"])
	}
	if sgprs += extra; t.HasFeature("sgpr-init-bug") {
		sgprs = withInitBug
	}
	e.set(rsrc1, 6, min(blocks(sgprs, 8), 15))
}
