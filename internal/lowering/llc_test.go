package lowering

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var llcTargets = []string{
	"gfx700", "gfx803", "gfx950", "gfx1030", "gfx1100 +real-true16", "gfx1200 -real-true16,+wavefrontsize64", "gfx1250 -real-true16",
}

// everyday are the calls that lower on every one of those, from LLVM's patterns.
var everyday = strings.Fields(`llvm.umax.i32 llvm.smin.i32 llvm.umax.i64 llvm.ctpop.i32 llvm.ctpop.i64 llvm.fshr.i32 llvm.fshl.i32
	llvm.ctlz.i32 llvm.cttz.i64 llvm.abs.i32 llvm.bswap.i32 llvm.bitreverse.i32 llvm.bitreverse.i64 llvm.uadd.sat.i32
	llvm.fma.f32 llvm.fma.f64 llvm.copysign.f32 llvm.copysign.f64 llvm.floor.f32 llvm.rint.f32 llvm.ldexp.f32 llvm.maxnum.f32
	llvm.minimum.f32 llvm.maximumnum.f16 llvm.maximumnum.v2f16 llvm.maximumnum.bf16 llvm.canonicalize.f64 llvm.fabs.f16 fneg.f64 fneg.v2bf16
	llvm.amdgcn.rcp.f32 llvm.amdgcn.rsq.f64 llvm.amdgcn.fmed3.f32 llvm.amdgcn.ubfe.i32 llvm.amdgcn.mbcnt.lo add.i32 shl.i64 fsub.f64`)

func loadLLVM(t testing.TB, tree string, targets ...string) *model.Model {
	in, err := load.Load(t.Context(), load.Request{LLVM: testenv.Shared(t, tree)})
	if err != nil {
		t.Fatal(err)
	}
	opts := model.Options{Facts: load.Facts()}
	for _, name := range targets {
		opts.CPUs = append(opts.CPUs, strings.Fields(name)[0])
	}
	opts.CPUs = slices.Compact(opts.CPUs)
	m, err := model.Build(opts, in.Records...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A call is a callee at one type. Each argument is a name, the negation of one, or a constant.
type call struct {
	name   string
	result irtype.Type
	types  []irtype.Type
	args   []string
}

func (c call) String() string { return c.name + "(" + strings.Join(c.args, ", ") + ")" }

func callsOf(callee lower.Callee) (calls []call) {
	if strings.Contains(callee.Name, "::") {
		return nil
	}
	overloads := []string{""}
	if callee.Result == irtype.Overloaded {
		overloads = strings.Fields("i16 i32 i64 v2i16 v3i32 f16 bf16 f32 f64 v2f16 v2bf16 v3f16 v2f32")
	}
	for _, overload := range overloads {
		t := irtype.Resolve(overload, irtype.Type{})
		if overload != "" && !t.Is(callee.Overload) {
			continue
		}
		for variant := range 2 {
			c := call{name: strings.TrimSuffix(callee.Name+"."+overload, "."), result: irtype.Resolve(callee.Result, t)}
			for i, p := range callee.Params {
				typ, arg := irtype.Resolve(p.Type, t), fmt.Sprint("a", i)
				switch {
				case p.Immediate && strings.Contains(c.name, ".dpp"):
					arg = "1"
				case p.Immediate:
					arg = fmt.Sprint(variant)
				case variant == 1 && i == 0 && typ.Float():
					arg = "fneg(a0)"
				case variant == 1 && i == 1 && typ.Float():
					arg = "2.0"
				case variant == 1 && i == 1:
					arg = "9"
				}
				c.types, c.args = append(c.types, typ), append(c.args, arg)
			}
			calls = append(calls, c)
		}
	}
	return calls
}

func irName(t irtype.Type) string {
	if t.Count > 0 {
		return fmt.Sprintf("<%d x %s>", t.Count, irtype.Word(t.Element))
	}
	return irtype.Word(t.Element)
}

// function returns IR that takes argument n from v[4n:4n+3], and leaves the result from v0.
func (c call) function(name string) string {
	var params, args []string
	var body strings.Builder
	for i, t := range c.types {
		params = append(params, fmt.Sprintf("i128 %%r%d", i))
		value := c.args[i]
		if strings.Contains(value, "a") {
			fmt.Fprintf(&body, "%%t%d = trunc i128 %%r%[1]d to i%d\n%%a%[1]d = bitcast i%[2]d %%t%[1]d to %[3]s\n", i, t.Bits(), irName(t))
			if value = fmt.Sprint("%a", i); strings.HasPrefix(c.args[i], "fneg") {
				fmt.Fprintf(&body, "%%n = fneg %s %s\n", irName(t), value)
				value = "%n"
			}
		} else if t.Count > 0 {
			value = fmt.Sprintf("splat (%s %s)", irtype.Word(t.Element), value)
		}
		args = append(args, irName(t)+" "+value)
	}
	if word, _, _ := strings.Cut(c.name, "."); word == "llvm" {
		fmt.Fprintf(&body, "%%v = call %s @%s(%s)\n", irName(c.result), c.name, strings.Join(args, ", "))
	} else {
		fmt.Fprintf(&body, "%%v = %s %s\n", word, strings.Replace(strings.Join(args, ", "), ", "+irName(c.result), ",", 1))
	}
	return fmt.Sprintf("define i128 @%s(%s) {\n%s%%b = bitcast %s %%v to i%d\n%%z = zext i%[5]d %%b to i128\nret i128 %%z\n}\n",
		name, strings.Join(params, ", "), &body, irName(c.result), c.result.Bits())
}

// llcIsNoGuide reports whether llc 22 stops at a call, whose types are not legal, or may give another result.
func llcIsNoGuide(c call, target *isa.Target) bool {
	has16Bits := slices.ContainsFunc(append(c.types, c.result), func(t irtype.Type) bool { return t.ElementBits == 16 })
	isOdd := c.result.Count == 3 && c.result.ElementBits == 16
	return strings.HasPrefix(c.name, "llvm.amdgcn.") && (has16Bits && target.Generation() < 8 || isOdd) ||
		strings.HasPrefix(c.name, "llvm.fmuladd.") || // which it may or may not fuse
		strings.Contains(c.name, "scalef32.pk.") && slices.Contains(c.args, "2.0") || // it loses op_sel as it folds a packed constant
		c.result.String() == "v2bf16" && slices.Contains(c.args, "2.0") // it reads the wrong half of an inline bfloat
}

// TestAgainstLLC lowers every callee at many types, runs the code beside llc's, and compares the results.
func TestAgainstLLC(t *testing.T) {
	m := loadLLVM(t, "llvm-22", llcTargets...)
	rules, err := read(m, false) // unchecked, so that a pattern that llc selects is compared even if it is wrong
	if err != nil {
		t.Fatal(err)
	}
	tables := rules.tables
	for _, name := range llcTargets {
		t.Run(name, func(t *testing.T) {
			cpu, attrs, _ := strings.Cut(name, " ")
			target, err := isa.NewTarget(&m.Set.Tables, cpu, attrs)
			if err != nil {
				t.Fatal(err)
			}
			var module strings.Builder
			var calls []call
			var lowered, missing []string
			for _, callee := range tables.Callees {
				for _, c := range callsOf(callee) {
					switch _, err := tables.Lower(target, c.String(), lower.Options{}); {
					case strings.Contains(c.name, "writelane") && target.Generation() < 10: // two SGPRs would need M0
					case err != nil && !errors.Is(err, lower.ErrNoPattern) && !strings.Contains(err.Error(), "needs target feature"):
						t.Errorf("%s: %v", c, err)
					case err != nil:
						missing = append(missing, c.name)
					case !llcIsNoGuide(c, target):
						module.WriteString(c.function(fmt.Sprint("f", len(calls))))
						calls = append(calls, c)
						fallthrough
					default:
						lowered = append(lowered, c.name)
					}
				}
			}
			for _, name := range everyday {
				if slices.Contains(missing, name) || !slices.Contains(lowered, name) {
					t.Errorf("%s has no pattern", name)
				}
			}
			t.Logf("%d calls of %d names", len(calls), len(slices.Compact(lowered)))
			out := llvmtest.Run(t, "llc", "-mtriple=amdgcn-amd-amdpal", "-mcpu="+cpu, "-mattr="+attrs, "-o", "-", llvmtest.Write(t, "calls.ll", []byte(module.String())))
			for i, body := range regexp.MustCompile(`(?ms)^f\d+:(.*?)^\.Lfunc_end`).FindAllStringSubmatch(string(out), -1) {
				theirs := lanetest.Parse(t, target, body[1])
				for _, uniform := range []bool{false, true} {
					ours, err := tables.Lower(target, calls[i].String(), lower.Options{Uniform: uniform})
					if err == nil {
						err = compare(target, calls[i], theirs, ours)
					}
					if err != nil {
						t.Errorf("%s: %v\n%v", calls[i], err, ours)
						break
					}
				}
			}
		})
	}
}

// elementsOf reads a value from some registers of a lane.
func elementsOf(t irtype.Type, word func(i int) *uint32) []uint64 {
	elements := make([]uint64, max(t.Count, 1))
	for bit := range t.Bits() {
		elements[bit/t.ElementBits] |= uint64(*word(bit / 32)>>(bit%32)&1) << (bit % t.ElementBits)
	}
	return elements
}

func registerOf(w *wave.Wave, o isa.Operand, lane int) func(int) *uint32 {
	return func(i int) *uint32 {
		if o.File == isa.SGPR {
			return &w.S[o.Index+i]
		}
		return &w.V[o.Index+i][lane]
	}
}

// randomElement avoids what makes a call poison, and what LLVM leaves open.
func (c call) randomElement(r *rand.Rand, arg int) uint64 {
	t := c.types[arg]
	for {
		v := lanetest.Random(r, t.Element, t.ElementBits)
		f, isFloat := lanetest.Formats[t.Element]
		switch word, _, _ := strings.Cut(strings.TrimPrefix(c.name, "llvm."), "."); {
		case arg == 1 && slices.Contains([]string{"shl", "lshr", "ashr"}, word):
			return v % uint64(t.ElementBits)
		case v == 0 && (word == "ctlz" || word == "cttz") && c.args[1] == "1":
		case isFloat && f.IsSignaling(v) && (word == "maxnum" || word == "minnum"):
		default:
			return v
		}
	}
}

func compare(target *isa.Target, c call, theirs []isa.Inst, ours *lower.Code) error {
	r := rand.New(rand.NewPCG(4, 0))
	for range 2 {
		a, b := amdgpu.NewWave(target), amdgpu.NewWave(target)
		for i := range 24 {
			b.S[i] = r.Uint32()
			for lane := range a.Lanes() {
				a.V[i][lane], b.V[i][lane] = r.Uint32(), r.Uint32()
			}
		}
		for _, arg := range ours.Arguments {
			at := int(arg.Name[1] - '0')
			t := c.types[at]
			for element := range max(t.Count, 1) {
				v := c.randomElement(r, at)
				for lane := range a.Lanes() {
					if arg.Registers.File == isa.VGPR {
						v = c.randomElement(r, at)
					}
					for _, word := range []func(int) *uint32{registerOf(a, isa.Reg(isa.VGPR, 4*at, 4), lane), registerOf(b, arg.Registers, lane)} {
						for bit := range t.ElementBits {
							to := element*t.ElementBits + bit
							*word(to / 32) = *word(to / 32)&^(1<<(to%32)) | uint32(v>>bit&1)<<(to%32)
						}
					}
				}
			}
		}
		if err := errors.Join(a.Run(theirs), b.Run(ours.Instructions)); err != nil {
			return err
		}
		for lane := range a.Lanes() {
			want, got := elementsOf(c.result, registerOf(a, isa.Reg(isa.VGPR, 0, 4), lane)), elementsOf(c.result, registerOf(b, ours.Result.Registers, lane))
			f, isFloat := lanetest.Formats[c.result.Element]
			if !slices.EqualFunc(want, got, func(x, y uint64) bool { return x == y || isFloat && f.IsNaN(x) && f.IsNaN(y) }) {
				return fmt.Errorf("lane %d is %#x, but %#x after %v", lane, got, want, theirs)
			}
			if ours.Result.Registers.File == isa.SGPR {
				break
			}
		}
	}
	return nil
}

func TestEverydayCallsInLLVM24(t *testing.T) {
	const cpu = "gfx1201"
	selector, err := NewSelector(t.Context(), loadLLVM(t, "llvm-24", cpu), cpu, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, callee := range selector.tables.Callees {
		for _, c := range callsOf(callee) {
			if slices.Contains(everyday, c.name) {
				if _, err := selector.Lower(t.Context(), c.String(), lower.Options{}); err != nil {
					t.Errorf("%s: %v", c, err)
				}
			}
		}
	}
}
