package verify

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/symbolic"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

// A processor is a value of -mcpu.
type processor struct {
	name  string
	chips func() ([]*chip, error) // the default one first
}

// A chip is a processor in one wave size, with or without true16.
type chip struct {
	*Checker
	attrs     string
	target    *isa.Target
	machine   *symbolic.Machine
	encodings map[string]*encoding // by pseudoName
	modes     []mode               // the default one first

	loweringTraits func() string
}

// A mode is the floating-point environment of a function.
type mode struct {
	*isel.Processor
	bits uint32 // of MODE
}

// The bits of MODE that a function's attributes decide.
const (
	keepsF32     = 3 << 4
	keepsF64F16  = 3 << 6
	keepsResults = 1<<5 | 1<<7
	ieeeMode     = 1 << 9
)

const realTrue16 = "real-true16"

func (c *Checker) chooseProcessors() error {
	names := c.opts.CPUs
	if len(names) == 0 {
		for i, p := range c.set.Tables.Processors {
			if len(c.set.Processors[i].Modes) > 0 && strings.HasPrefix(p.Name, "gfx") && !strings.HasSuffix(p.Name, "-generic") {
				names = append(names, p.Name)
			}
		}
	}
	for i, name := range names {
		if slices.Index(names, name) < i {
			continue
		}
		p := c.newProcessor(name)
		if c.processors = append(c.processors, p); len(c.opts.CPUs) > 0 {
			if _, err := p.chips(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Checker) newProcessor(name string) *processor {
	return &processor{name: name, chips: sync.OnceValues(func() ([]*chip, error) { return c.chipsOf(name) })}
}

func (c *Checker) processor(name string) *processor {
	if at := slices.IndexFunc(c.processors, func(p *processor) bool { return p.name == name }); at >= 0 {
		return c.processors[at]
	}
	return nil
}

func (c *Checker) chipsOf(cpu string) ([]*chip, error) {
	first, err := c.newChip(cpu, c.opts.Attrs)
	if err != nil || c.opts.Attrs != "" {
		return []*chip{first}, err
	}
	chips := []*chip{first}
	at := slices.IndexFunc(c.set.Tables.Processors, func(p isa.Processor) bool { return p.Name == first.target.Name() })
	for _, other := range c.set.Processors[at].Modes[1:] {
		var attrs []string
		if other.WaveSize != first.target.WaveSize() {
			attrs = append(attrs, "+"+subtarget.Wave64)
		}
		if other.Has(realTrue16) != first.target.HasFeature(realTrue16) {
			attrs = append(attrs, [...]string{"-", "+"}[lang.Bit(other.Has(realTrue16))]+realTrue16)
		}
		chip, err := c.newChip(cpu, strings.Join(attrs, ","))
		if err != nil {
			return nil, err
		}
		chips = append(chips, chip)
	}
	return chips, nil
}

func (c *Checker) newChip(cpu, attrs string) (*chip, error) {
	target, err := isa.NewTarget(&c.set.Tables, cpu, attrs)
	if err != nil {
		return nil, err
	}
	ch := &chip{Checker: c, attrs: attrs, target: target, encodings: map[string]*encoding{}}
	ch.loweringTraits = sync.OnceValue(ch.traitsForLowering)
	ch.machine = symbolic.NewMachine(target, func(op isa.Op) (*lang.Definition, error) {
		if o := c.operation(op); o != nil {
			return o.Definition()
		}
		return nil, nil
	})
	for i, inst := range target.Instructions() {
		name := sourceName(c.set.Sources[i])
		if ch.encodings[name] == nil && !inst.DecodeOnly {
			ch.encodings[name] = newEncoding(&c.set.Tables, inst, c.set.Sources[i].Real)
		}
	}
	usual := ch.machine.Processor().DefaultMode()
	for _, ieee := range slices.Compact([]uint32{0, usual & ieeeMode}) {
		for _, flushed := range []uint32{0, keepsF32, keepsF32 | keepsF64F16, keepsF64F16} {
			bits := usual &^ ieee &^ flushed
			ch.modes = append(ch.modes, mode{bits: bits, Processor: c.patterns.On(isel.Subtarget{
				Has:  target.HasFeature,
				Mode: isel.Mode{FlushF32: bits&keepsF32 == 0, FlushF64F16: bits&keepsF64F16 == 0, IEEE: bits&ieeeMode != 0},
			})})
		}
	}
	return ch, nil
}

// describe says how a chip and a MODE differ from the processor's defaults.
func (ch *chip) describe(mode uint32) string {
	var parts []string
	if ch.attrs != "" {
		parts = append(parts, ch.attrs)
	}
	cleared := ch.modes[0].bits &^ mode
	for _, field := range []struct {
		bits uint32
		text string
	}{{keepsF32, "f32 denormals flushed"}, {keepsF64F16, "f16 and f64 denormals flushed"}, {ieeeMode, "IEEE mode off"}} {
		if cleared&field.bits != 0 {
			parts = append(parts, field.text)
		}
	}
	return strings.Join(parts, ", ")
}

// pseudoName is the name by which a pattern's instruction finds its encodings.
func pseudoName(r *tdparse.Record) string {
	if name := r.Value("PseudoInstr").Text(); name != "" && r.Value("isPseudo").Bool() {
		return name
	}
	return r.Name()
}

func sourceName(s instset.Source) string {
	if s.Pseudo == nil {
		return s.Real.Name()
	}
	return pseudoName(s.Pseudo)
}

// Giving returns the filter for [Checker.Run] that keeps what gives one of some
// instructions. Each is a mnemonic, an operation or the name of a record.
func (c *Checker) Giving(mnemonics []string) (func(*tdparse.Record) bool, error) {
	spellings := map[string][]string{} // the pseudos that each names
	for i, inst := range c.set.Tables.Instructions {
		for _, name := range []string{inst.Mnemonic, inst.Mnemonic + inst.Suffix, string(inst.Op)} {
			spellings[name] = append(spellings[name], sourceName(c.set.Sources[i]))
		}
	}
	instructions := c.recs.DerivedFrom("Instruction")
	for _, r := range instructions {
		for _, name := range []string{strings.ToLower(r.Name()), string(instset.OpOf(r))} {
			spellings[name] = append(spellings[name], pseudoName(r))
		}
	}
	wanted := map[string]bool{}
	for _, mnemonic := range mnemonics {
		pseudos := spellings[strings.ToLower(mnemonic)]
		if pseudos == nil {
			return nil, fmt.Errorf("there is no instruction %q%s", mnemonic, spell.Hint(strings.ToLower(mnemonic), func(yield func(string) bool) {
				for _, inst := range c.set.Tables.Instructions {
					if !yield(inst.Mnemonic) {
						return
					}
				}
			}))
		}
		for _, name := range pseudos {
			wanted[name] = true
		}
	}
	kept := map[*tdparse.Record]bool{}
	for _, r := range instructions {
		expansion, _ := c.meanings.Expansion(r)
		if wanted[pseudoName(r)] || expansion != "" && wanted[pseudoName(c.recs.Def(expansion))] {
			kept[r] = true
		}
	}
	for _, p := range c.patterns.Patterns {
		if slices.ContainsFunc(p.Instructions(), func(r *tdparse.Record) bool { return kept[r] }) {
			kept[p.Record] = true
		}
	}
	ops := map[string]bool{}
	for i, inst := range c.set.Tables.Instructions {
		ops[string(inst.Op)] = ops[string(inst.Op)] || wanted[sourceName(c.set.Sources[i])]
	}
	for _, rule := range c.lowerings {
		kept[rule.Origin] = emits(rule.Result, ops)
	}
	return func(r *tdparse.Record) bool { return kept[r] }, nil
}
