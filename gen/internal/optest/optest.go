// Package optest runs one operation on plain values, with no encoding and no LLVM.
//
//	c := optest.New(t, optest.Processor{Gen: 9}, operations, "v_add_co_u32")
//	c.Set("a", 0, 0xffffffff)
//	c.Set("b", 0, 2)
//	c.MustRun()
//	sum, carry := c.Get("d", 0), c.Get("flag", 0)
package optest

import (
	"slices"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Processor is what the statements' guards see.
type Processor struct {
	Gen      int
	Lanes    int // 64 if zero
	Features []string
}

// Generation implements translate.Processor.
func (p Processor) Generation() int { return p.Gen }

// WaveSize implements translate.Processor.
func (p Processor) WaveSize() int { return 64 >> lang.Bit(p.Lanes == 32) }

// HasFeature implements translate.Processor.
func (p Processor) HasFeature(name string) bool { return slices.Contains(p.Features, name) }

// Address is where the instruction is. It is 8 bytes long.
const Address = 0x1000

const (
	ldsBytes = 1 << 16
	vgprs    = 160
)

// A Call is one operation, and a wave to run it on as often as a test likes.
type Call struct {
	Definition *lang.Definition
	Wave       *machine.State // all lanes are active, and Wave.SetModeRegister sets MODE
	Group      *machine.Workgroup
	Memory     *engine.Sparse

	// Inst has an operand for each that the operation declares: VGPRs, or SGPRs
	// for a lane mask, a scalar address and in a scalar operation. It may be changed
	// before the first run. Its Flags start as KeepsHalf.
	Inst translate.Instruction

	tb testing.TB
}

var executed sync.Map

// Executed reports whether a Call has run an operation without a fault.
func Executed(op isa.Op) bool {
	_, ok := executed.Load(op)
	return ok
}

// New returns a call of one of the operations.
func New(tb testing.TB, p Processor, operations []engine.Operation, op isa.Op) *Call {
	tb.Helper()
	i := slices.IndexFunc(operations, func(o engine.Operation) bool { return o.Op == op })
	if i < 0 {
		tb.Fatalf("%s has no semantics", op)
	}
	semantics, err := translate.Decode(operations[i].Code, operations[i].Scan)
	if err != nil {
		tb.Fatalf("%s: %v", op, err)
	}
	c := &Call{Definition: semantics.Definition, Memory: new(engine.Sparse), tb: tb}
	c.Inst = translate.Instruction{Op: op, Mnemonic: string(op), Format: isa.FormatVOP3, Flags: isa.KeepsHalf, Len: 8}
	c.layOutOperands(p.WaveSize())
	program := machine.NewProgram(machine.Config{
		Processor: p, SemanticsOf: func(isa.Op) (*translate.Semantics, error) { return semantics, nil },
		Address: Address, Code: make([]byte, c.Inst.Len), VGPRs: vgprs, Unencoded: &c.Inst,
	})
	c.Group = machine.NewWorkgroup(program, c.Memory, 1, ldsBytes, Address)
	c.Wave = &c.Group.Waves[0]
	return c
}

func (c *Call) layOutOperands(lanes int) {
	d := c.Definition
	next := map[isa.File]int{isa.VGPR: 2, isa.SGPR: 4}
	for _, declared := range d.Operands {
		role, _ := lang.RoleOf(declared.Name)
		o, typ := isa.Operand{Role: role, File: isa.VGPR}, declared.Type
		if d.Scope == lang.Packed {
			typ.Len, o.OpSelHi = 2, role != isa.Dst
		}
		o.Dwords = typ.Words()
		switch {
		case typ == lang.Bool && d.Scope == lang.Scalar:
			continue // it is SCC
		case typ == lang.Bool:
			o.File, o.Dwords = isa.SGPR, lanes/32
		case role == isa.Imm:
			o.File = isa.Constant
		case d.Scope == lang.Scalar || slices.Contains([]isa.Role{isa.SDst, isa.SAddr, isa.SOffset, isa.Resource}, role):
			o.File = isa.SGPR
		}
		o.Index = next[o.File]
		next[o.File] += (o.Dwords + 1) &^ 1
		c.Inst.Operands = append(c.Inst.Operands, o)
	}
	if d.Scope == lang.Packed {
		c.MakePacked()
	}
}

// MakePacked makes the instruction a VOP3P with its default op_sel_hi, as a packed operation's is from the start.
func (c *Call) MakePacked() {
	c.Inst.Format = isa.FormatVOP3P
	c.Field(isa.FieldOpSelHi, 7)
	for i := range c.Inst.Operands {
		c.Inst.Operands[i].OpSelHi = c.Inst.Operands[i].Role != isa.Dst
	}
}

func (c *Call) position(name string) int {
	role, _ := lang.RoleOf(name)
	i := slices.IndexFunc(c.Inst.Operands, func(o isa.Operand) bool { return o.Role == role })
	if i < 0 {
		c.tb.Fatalf("%s has no operand %s", c.Inst.Op, name)
	}
	return i
}

// Operand returns an operand, to give it modifiers, another file or a constant's Value.
func (c *Call) Operand(name string) *isa.Operand { return &c.Inst.Operands[c.position(name)] }

// Omit leaves out an optional operand.
func (c *Call) Omit(name string) {
	i := c.position(name)
	c.Inst.Operands = slices.Delete(c.Inst.Operands, i, i+1)
}

// Field gives the instruction a modifier.
func (c *Call) Field(name isa.Field, value int64) {
	c.Inst.Fields = slices.Insert(c.Inst.Fields, 0, translate.Field{Name: name, Value: value})
}

// Word returns one of an operand's registers. The lane matters only for a VGPR.
func (c *Call) Word(name string, lane, i int) *uint32 {
	o := c.Operand(name)
	if o.File == isa.VGPR {
		return &c.Wave.VGPRs[o.Index+i][lane]
	}
	return &c.Wave.SGPRs[o.Index+i]
}

func (c *Call) isBool(name string) bool {
	return slices.ContainsFunc(c.Definition.Operands, func(o lang.Operand) bool { return o.Name == name && o.Type == lang.Bool })
}

// Set sets up to 64 bits of an operand in a lane, a lane's bit of a mask, or a constant.
func (c *Call) Set(name string, lane int, v uint64) {
	switch o := c.Operand(name); {
	case o.File == isa.Constant:
		o.Value = v
	case c.isBool(name):
		word := c.Word(name, 0, lane/32)
		*word = *word&^(1<<(lane%32)) | uint32(v&1)<<(lane%32)
	default:
		for i := range min(o.Dwords, 2) {
			*c.Word(name, lane, i) = uint32(v >> (32 * i))
		}
	}
}

// Get returns what Set sets.
func (c *Call) Get(name string, lane int) (v uint64) {
	if c.isBool(name) {
		return uint64(*c.Word(name, 0, lane/32) >> (lane % 32) & 1)
	}
	for i := range min(c.Operand(name).Dwords, 2) {
		v |= uint64(*c.Word(name, lane, i)) << (32 * i)
	}
	return v
}

// SCC returns the scalar condition.
func (c *Call) SCC() bool { return c.Wave.Specials[micro.SCC] != 0 }

// SetSCC sets the scalar condition.
func (c *Call) SetSCC(holds bool) { c.Wave.SetSpecial64(micro.SCC, -lang.Bit(holds)) }

// Run executes the instruction. Afterwards Wave.PC is where the wave would go on.
func (c *Call) Run() error {
	c.Wave.PC = Address
	if err := c.Wave.Step(); err != nil {
		return err
	}
	executed.Store(c.Inst.Op, true)
	return nil
}

// MustRun is Run for an instruction that must not fault.
func (c *Call) MustRun() {
	if err := c.Run(); err != nil {
		c.tb.Helper()
		c.tb.Fatalf("%s: %v", c.Inst.Op, err)
	}
}
