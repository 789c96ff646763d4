package asmfile

import (
	"debug/elf"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/reloc"
)

// Where the words of a kernel descriptor are.
const (
	entryField     = 16
	rsrc3          = 44
	rsrc1          = 48
	rsrc2          = 52
	properties     = 56
	descriptorSize = 64
)

// A setting is a line of an .amdhsa_kernel block, and the bits that it sets.
type setting struct {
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

// settings has each name without ".amdhsa_".
var settings = map[string]setting{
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
	"dx10_clamp":               {word: rsrc1, bit: 21, width: 1, initial: 1, on: generations(6, 11)},
	"round_robin_scheduling":   {word: rsrc1, bit: 21, width: 1, on: since(12)},
	"ieee_mode":                {word: rsrc1, bit: 23, width: 1, initial: 1, on: generations(6, 11)},
	"fp16_overflow":            {word: rsrc1, bit: 26, width: 1, on: since(9)},
	"workgroup_processor_mode": {word: rsrc1, bit: 29, width: 1, on: since(10)},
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

// A descriptor is an .amdhsa_kernel block being assembled.
type descriptor struct {
	target *isa.Target
	start  Statement
	given  map[string]Statement
	order  []string
	values map[string]int64
	bytes  []byte
}

func (a *assembler) kernelDescriptor(s *scanner) {
	at, name := s.peek().at, s.name()
	d := &descriptor{target: a.target, start: s.Statement, given: map[string]Statement{}, values: map[string]int64{}}
	operands, fault := a.readSettings(d)

	// Code that is joined is to be executed, so the descriptor must keep out of its way.
	if current := a.section; a.JoinCode {
		a.switchTo(".rodata", "")
		defer func() { a.section = current }()
	}
	section, offset := a.section, len(a.section.Data)
	section.Loaded = true
	if fault == nil {
		fault = a.defineLabel(s.Statement, name+".kd")
	}
	if s.fault != nil || fault != nil {
		s.fault = fault
		s.fail(at, "expected the name of a kernel")
		return
	}
	symbol, code := a.lookUp(name+".kd"), a.lookUp(name)
	symbol.Type, symbol.Size, code.Type = elf.STT_OBJECT, descriptorSize, elf.STT_FUNC
	a.emit(make([]byte, descriptorSize)...)
	a.fixUp(s.Statement, at, blank{offset + entryField, 8, reloc.Rel64}, func() (value, error) {
		if code.Section == nil {
			return value{}, code.notANumber()
		}
		return value{n: entryField, symbol: code}, nil
	})
	a.later(func() *Error {
		for _, key := range d.order {
			var err error
			if d.values[key], err = operands[key].number(); err != nil {
				return d.given[key].errorf(0, "%v", err)
			}
		}
		d.bytes = section.Data[offset:]
		return d.encode()
	})
}

func (a *assembler) readSettings(d *descriptor) (map[string]expression, *Error) {
	operands := map[string]expression{}
	var r reader
	for _, line := range d.start.Block[:len(d.start.Block)-1] {
		for statement := range split(line, r.withoutComments(line)) {
			s := &scanner{Statement: statement}
			name := s.name()
			key, prefixed := strings.CutPrefix(name, ".amdhsa_")
			switch setting, known := settings[key]; {
			case !known || !prefixed:
				s.fail(0, "%.60s is not a setting of a kernel", name)
			case setting.on != nil && !setting.on(a.target):
				s.fail(0, "%s is not supported on %s", name, a.target.Name())
			case operands[key] != nil:
				s.fail(0, "%s is given twice", name)
			}
			d.given[key], d.order, operands[key] = statement, append(d.order, key), a.expression(s)
			if s.peek().kind != endToken {
				s.unexpected("the end of the line")
			}
			if s.fault != nil {
				return nil, s.fault
			}
		}
	}
	for _, key := range []string{"next_free_vgpr", "next_free_sgpr", "accum_offset"} {
		if on := settings[key].on; operands[key] == nil && (on == nil || on(a.target)) {
			return nil, d.start.errorf(0, "this kernel needs .amdhsa_%s", key)
		}
	}
	return operands, nil
}

func (d *descriptor) setDefault(key string, n int64) {
	if _, given := d.given[key]; !given {
		d.values[key] = n
	}
}

func (d *descriptor) set(word, bit int, n int64) {
	le := binary.LittleEndian
	le.PutUint32(d.bytes[word:], le.Uint32(d.bytes[word:])|uint32(n)<<bit)
}

// outside returns an error if a setting is out of a range.
func (d *descriptor) outside(key string, low, high int64) *Error {
	if n := d.values[key]; n < low || n > high {
		line, given := d.given[key]
		if !given {
			line = d.start
		}
		return line.errorf(0, ".amdhsa_%s must be from %d to %d, not %d", key, low, high, n)
	}
	return nil
}

func (d *descriptor) encode() *Error {
	t := d.target
	for _, key := range d.order {
		if width := settings[key].width; width > 0 {
			if err := d.outside(key, 0, 1<<width-1); err != nil {
				return err
			}
		}
	}
	for key, s := range settings {
		d.setDefault(key, s.initial*bit(s.on == nil || s.on(t)))
	}
	wave32 := bit(t.WaveSize() == 32)
	d.setDefault("wavefront_size32", wave32)
	d.setDefault("workgroup_processor_mode", bit(t.Generation() >= 10 && !t.HasFeature("cumode") && !t.HasFeature("gfx1250-insts")))
	d.setDefault("reserve_xnack_mask", bit(t.HasFeature("xnack-support")))
	if d.values["wavefront_size32"] != wave32 {
		return d.given["wavefront_size32"].errorf(0, "the instructions are being assembled for waves of %d lanes, and this says otherwise", t.WaveSize())
	}
	var userSGPRs int64
	for key, s := range settings {
		if userSGPRs += s.userSGPRs * d.values[key]; s.width > 0 {
			d.set(s.word, s.bit, d.values[key])
		}
	}
	d.setDefault("user_sgpr_count", userSGPRs)
	return d.encodeCounts(userSGPRs)
}

// encodeCounts sets the numbers of registers, which the hardware takes in blocks.
func (d *descriptor) encodeCounts(userSGPRs int64) *Error {
	t, v := d.target, d.values
	granule, mostVGPRs := VGPRFile(t, t.WaveSize())
	mostUserSGPRs := 31 + bit(t.HasFeature("gfx1250-insts"))
	for _, err := range []*Error{
		d.outside("user_sgpr_count", userSGPRs, mostUserSGPRs), d.outside("next_free_vgpr", 0, int64(mostVGPRs)), d.outside("next_free_sgpr", 0, 128),
	} {
		if err != nil {
			return err
		}
	}
	blocks := func(n, size int64) int64 { return (max(n, 1)+size-1)/size - 1 }
	d.set(rsrc2, 1, v["user_sgpr_count"])
	d.set(rsrc1, 0, blocks(v["next_free_vgpr"], int64(granule)))
	if t.Generation() < 10 {
		d.set(rsrc1, 6, min(blocks(v["next_free_sgpr"]+extraSGPRs(t, []int64{v["reserve_vcc"], v["reserve_flat_scratch"], v["reserve_xnack_mask"]}), 8), 15))
	}
	if line, given := d.given["accum_offset"]; given {
		if v["accum_offset"]%4 != 0 {
			return line.errorf(0, ".amdhsa_accum_offset must be a multiple of 4")
		}
		d.set(rsrc3, 0, blocks(v["accum_offset"], 4))
		return d.outside("accum_offset", 4, 256)
	}
	return nil
}

// VGPRFile returns in blocks of how many a descriptor counts vector registers, and the most that a wave can have.
func VGPRFile(t *isa.Target, waveSize int) (granule, most int) {
	switch {
	case t.HasFeature("1024-addressable-vgprs"):
		return 512 / waveSize, 64 * 512 / waveSize
	case t.HasFeature("gfx90a-insts"):
		return 8, 512
	}
	return 256 / waveSize, 256
}
