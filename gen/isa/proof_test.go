package isa_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/semantics"
)

var rounds = flag.Int("rounds", 1, "how many random instructions of each record to execute")

func TestFactsMatchExecution(t *testing.T) {
	for _, mode := range []string{"gfx900", "gfx1310 +real-true16", "gfx1310 +wavefrontsize64,-real-true16"} {
		t.Run(mode, func(t *testing.T) { proveFacts(t, builtin, mode) })
	}
}

func TestFactsMatchExecutionOfLLVMsInstructions(t *testing.T) {
	for _, mode := range []string{
		"gfx700", "gfx803", "gfx906", "gfx908", "gfx950", "gfx1010 +wavefrontsize64", "gfx1030",
		"gfx1100 +real-true16", "gfx1201 +wavefrontsize64,-real-true16", "gfx1250",
	} {
		t.Run(mode, func(t *testing.T) { proveFacts(t, llvm22, mode) })
	}
}

// A proof holds the facts of one target's instructions against what the engine does with them.
type proof struct {
	*bench
	t               *testing.T
	first, second   state
	result, result2 outcome

	reported map[string]bool
	// For each operation that the engine takes: the flags that it has, and those that have been seen to be true.
	claimed, seen map[isa.Op]isa.Flags
}

// executed marks an operation in proof.seen that has run.
const executed = isa.Convergent

func proveFacts(t *testing.T, tr tree, mode string) {
	cpu, attrs, _ := strings.Cut(mode, " ")
	tables := tr.tablesOf(t, cpu)
	target, random := newTarget(t, tables, cpu, attrs), rand.New(rand.NewPCG(*seed, 13))
	code, addresses := randomProgram(t, sampler{random, tables}, target)
	program, err := engine.Prepare(target, semantics.Operations(), code, engine.Options{VGPRs: vectorRegisters, AGPRs: vectorRegisters})
	if err != nil {
		t.Fatal(err)
	}
	p := &proof{t: t, reported: map[string]bool{}, claimed: map[isa.Op]isa.Flags{}, seen: map[isa.Op]isa.Flags{}}
	if p.bench, err = newBench(random, program); err != nil {
		t.Fatal(err)
	}
	var all isa.RegisterSet
	all.Add(isa.VGPR, 0, vectorRegisters)
	all.Add(isa.AGPR, 0, vectorRegisters)
	p.randomize(&p.first, all)
	checked := 0
	for _, address := range addresses {
		in, err := program.Inst(address)
		if err != nil {
			continue // it has no semantics
		}
		p.claimed[in.Op()] |= executed | in.Flags()&(isa.MayLoad|isa.MayStore|isa.Atomic|isa.Branch|isa.Call|isa.Return)
		// Try again while the operation has yet to show all that it claims.
		for try := 0; try == 0 || try < 16 && p.claimed[in.Op()]&^p.seen[in.Op()] != 0; try++ {
			if p.check(in, address) {
				checked++
			}
		}
	}
	for _, op := range slices.Sorted(maps.Keys(p.claimed)) {
		if unseen := p.claimed[op] &^ p.seen[op]; unseen != 0 && op != "s_trap" && op != "v_illegal" { // which always fault
			t.Errorf("%s never ran, or never did what its flags say: %v", op, unseen)
		}
	}
	t.Logf("%d runs of %d operations", checked, len(p.claimed))
	if len(p.claimed) < 25 {
		t.Errorf("only %d operations have semantics", len(p.claimed))
	}
}

// randomProgram has each record with random operands that the assembler accepts, and an s_endpgm after each.
func randomProgram(t *testing.T, s sampler, target *isa.Target) (code []byte, addresses []uint64) {
	end := unhex(t, assemble(target, "s_endpgm"))
	for _, inst := range target.Instructions() {
		format := s.tables.Layouts[inst.Layout].Format
		wanted := *rounds
		switch format {
		case isa.FormatMIMG, isa.FormatMTBUF, isa.FormatEXP:
			continue
		case isa.FormatVOP1, isa.FormatVOP2, isa.FormatVOPC, isa.FormatVOP3, isa.FormatVOPD:
		default:
			wanted *= 4 // these have fewer encodings, and more operands that the engine refuses
		}
		for try := 0; try < 200**rounds && wanted > 0; try++ {
			in, err := target.Decode(s.fill(inst))
			if err != nil || in.Op() != inst.Op && inst.SecondOp == "" {
				continue
			}
			if in, err = target.Parse(in.String()); err == nil && isModest(in) {
				addresses, wanted = append(addresses, uint64(len(code))), wanted-1
				code = append(append(code, unhex(t, encoded(in))...), end...)
			}
		}
	}
	return code, addresses
}

// isModest leaves out what would mostly fault: a large offset, GDS, and registers that the bench lacks.
func isModest(in isa.Inst) bool {
	if a, ok := in.Access(); ok && (a.Offset < 0 || a.Offset > 0x8000 || a.Space == isa.SpaceGDS || a.Atomic != "" && a.Offset%8 != 0) {
		return false
	}
	first, isPair := in.Field("offset0")
	if second, _ := in.Field("offset1"); isPair && first == second {
		return false // it makes one access of its two
	}
	for o := range in.Operands() {
		const lastSafeBase = 96 // M0 must not take it past the last SGPR
		if o.File == isa.VGPR && o.Index+o.Dwords > vectorRegisters || o.Relative && o.File != isa.VGPR && (o.File != isa.SGPR || o.Index > lastSafeBase) {
			return false
		}
	}
	return true
}

func (p *proof) fail(in isa.Inst, format string, args ...any) {
	if key := string(in.Op()) + format; !p.reported[key] {
		p.reported[key] = true
		p.t.Errorf("%v: %s", in, fmt.Sprintf(format, args...))
	}
}

// transposes matches the loads whose result the manuals define only if every lane is active.
var transposes = regexp.MustCompile(`_tr\d*_`)

// check runs an instruction twice, and reports whether it ran without a fault. The
// second time, every bit is inverted in the registers that it is not said to read.
func (p *proof) check(in isa.Inst, address uint64) bool {
	usage := in.Registers()
	p.randomize(&p.first, usage.Read.Union(usage.Written))
	if _, accesses := in.Access(); accesses {
		p.aim(&p.first, in)
	}
	if transposes.MatchString(in.Mnemonic()) {
		*p.scalar(&p.first, isa.Special, isa.ExecLo), *p.scalar(&p.first, isa.Special, isa.ExecHi) = math.MaxUint32, math.MaxUint32
	}
	if p.run(address, &p.first, &p.result) != nil {
		return false
	}
	p.seen[in.Op()] |= executed
	p.invertAllBut(&p.second, &p.first, usage.Read)
	if err := p.run(address, &p.second, &p.result2); err != nil {
		p.fail(in, "a register that is not read makes it fault: %v", err)
		return true
	}
	if p.result.pc != p.result2.pc || !reflect.DeepEqual(p.result.accesses, p.result2.accesses) && len(p.result.accesses)+len(p.result2.accesses) > 0 {
		p.fail(in, "a register outside {%v} changes where it goes, or its accesses", usage.Read)
	}
	p.checkRegisters(in, &usage)
	p.checkFlow(in, address)
	p.checkAccesses(in)
	return true
}

func (p *proof) checkRegisters(in isa.Inst, usage *isa.Usage) {
	// word compares one word before and after each of the two runs.
	word := func(r isa.Register, before, after, before2, after2 uint32, active bool) {
		changed, differs := before^after|before2^after2, after^after2
		switch {
		case changed != 0 && !usage.Written.Has(r.File, r.Index):
			p.fail(in, "it changes %v, which is not in {%v}", r, usage.Written)
		case differs&changed != 0:
			p.fail(in, "%v depends on a register outside {%v}", r, usage.Read)
		case differs != 0 && active && usage.Written.Has(r.File, r.Index) && !usage.Partial.Has(r.File, r.Index):
			p.fail(in, "the bits %#x of %v survive a write that is not partial", differs, r)
		}
	}
	for i, r := range p.scalars {
		word(r, p.first.scalars[i], p.result.scalars[i], p.second.scalars[i], p.result2.scalars[i], true)
	}
	active := uint64(math.MaxUint64)
	if usage.Read.Has(isa.Special, isa.ExecLo) {
		active = p.value(&p.first, isa.Reg(isa.Special, isa.ExecLo, 2), 0)
	}
	for i := range p.first.vectors {
		r := vectorAt(i)
		before, after, before2, after2 := &p.first.vectors[i], &p.result.vectors[i], &p.second.vectors[i], &p.result2.vectors[i]
		if !usage.Written.Has(r.File, r.Index) && *before == *after && *before2 == *after2 {
			continue
		}
		for lane := range p.wave.Lanes() {
			word(r, before[lane], after[lane], before2[lane], after2[lane], active>>lane&1 != 0)
		}
	}
}

func (p *proof) checkFlow(in isa.Inst, address uint64) {
	flow := in.Flow()
	target, direct := in.BranchTarget(address)
	next, pc := address+uint64(in.Len()), p.result.pc
	switch {
	case p.result.ended != flow.End:
		p.fail(in, "its flow is %+v, but the wave has ended: %v", flow, p.result.ended)
	case flow.End:
		p.seen[in.Op()] |= isa.Return
	case direct && pc == target, flow.Indirect && pc != next:
		p.seen[in.Op()] |= isa.Branch | isa.Call
	case pc != next || direct && !flow.Conditional:
		p.fail(in, "its flow is %+v, but it goes from %#x to %#x", flow, address, pc)
	}
}

func (p *proof) checkAccesses(in isa.Inst) {
	want, _ := in.Access()
	moved := map[int]int{} // by lane
	for i, a := range p.result.accesses {
		var flags isa.Flags
		switch {
		case a.Loads && a.Stores:
			flags = isa.MayLoad | isa.MayStore | isa.Atomic
		case a.Loads:
			flags = isa.MayLoad
		default:
			flags = isa.MayStore
		}
		p.seen[in.Op()] |= flags
		if flags&^in.Flags() != 0 {
			p.fail(in, "it has the flags %v, but does %v", in.Flags(), flags)
		}
		if want.LDS && a.Space == engine.LDS || strings.Contains(in.Mnemonic(), "_src2") && !a.Stores {
			continue // the other end of the copy
		}
		if a.Loads != want.Load || a.Stores != want.Store || want.Scalar && a.Lane > 0 ||
			(want.Space == isa.SpaceLDS) != (a.Space == engine.LDS) {
			p.fail(in, "its access is %+v, but it does %+v", want, a)
		}
		if moved[a.Lane] += len(a.Data); i == 0 {
			p.checkFirstAccess(in, &want, &a)
		}
	}
	bytes := want.Bytes
	if want.Pair {
		bytes *= 2
	}
	for _, got := range moved {
		if got > bytes || got < bytes && !strings.HasSuffix(in.Mnemonic(), "_block") && want.Atomic != "condxchg32" {
			p.fail(in, "a lane moves %d bytes, and not %d", got, bytes)
		}
	}
}

// offTheAddress matches the instructions whose first access need not be at their address.
var offTheAddress = regexp.MustCompile(`_src2|_block$`)

// checkFirstAccess covers the offset, where the address is one register or pair, and the sign.
func (p *proof) checkFirstAccess(in isa.Inst, want *isa.Access, a *engine.Access) {
	address, hasAddress := in.Operand(isa.Addr)
	_, hasBase := in.Operand(isa.SAddr)
	plain := hasAddress && !hasBase && (want.Space == isa.SpaceGlobal || want.Space == isa.SpaceLDS) && !offTheAddress.MatchString(in.Mnemonic())
	if plain && a.Lane != engine.NoLane {
		// The hardware may drop the low bits of an address that is not aligned.
		if sum := p.value(&p.first, address, a.Lane) + uint64(want.Offset); sum-a.Address >= 16 {
			p.fail(in, "its offset is %d, which gives %#x, but it accesses %#x", want.Offset, sum, a.Address)
		}
	}
	dst, hasDst := in.Operand(isa.Dst)
	if !hasDst || want.Bytes > 2 || in.Flags()&isa.KeepsHalf != 0 || dst.File == isa.Special {
		return
	}
	negative := a.Data[len(a.Data)-1] >= 0x80
	if extended := int32(p.value(&p.result.state, dst, max(a.Lane, 0))) < 0; extended != (negative && want.Signed) {
		p.fail(in, "it loads %x, and extends the sign: %v", a.Data, extended)
	}
}
