package semtest

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sharedLines(t *testing.T, path string) []string {
	t.Helper()
	return strings.Split(strings.TrimSpace(string(llvmtest.Read(t, testenv.Shared(t, path)))), "\n")
}

// goldenAttrs returns the features for a name such as gfx1100.w64.fake16.
func goldenAttrs(name string) (cpu, attrs string) {
	cpu, modes, _ := strings.Cut(name, ".")
	return cpu, strings.NewReplacer(".", ",", "w32", "+wavefrontsize32", "w64", "+wavefrontsize64", "true16", "+real-true16", "fake16", "-real-true16").Replace(modes)
}

func goldenTarget(t *testing.T, name string) *isa.Target {
	t.Helper()
	cpu, attrs := goldenAttrs(name)
	return llvmtest.Target(t, cpu, attrs)
}

// registerValue returns a lane's value of a register that a row names.
func registerValue(t *testing.T, w *engine.Wave, name string, lane int) uint64 {
	t.Helper()
	register, special := map[string]isa.Operand{
		"vcc_lo": isa.Reg(isa.Special, isa.VCCLo, 1), "exec_lo": isa.Reg(isa.Special, isa.ExecLo, 1), "scc": isa.Reg(isa.Special, isa.SCC, 1),
	}[name]
	if !special {
		index, err := strconv.Atoi(name[1:])
		mustSucceed(t, err)
		register = isa.Reg(map[byte]isa.File{'v': isa.VGPR, 's': isa.SGPR}[name[0]], index, 1)
	}
	value, err := w.Read(register, lane)
	mustSucceed(t, err)
	return value
}

// A hardwareRow is a program of tinygrad's RDNA3 suite, whose authors compare its results with hardware.
type hardwareRow struct {
	Name, Code string
	Lanes      int
	Text       []string
	Want       map[string]json.RawMessage // a number, or one for each of some lanes
	Error      *float64
}

func hardwareRows(t *testing.T) (rows []hardwareRow) {
	for _, line := range sharedLines(t, "golden/hardware/gfx1100.jsonl") {
		var row hardwareRow
		mustSucceed(t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

func (row *hardwareRow) accepts(got, want uint64) bool {
	if got == want || row.Error == nil {
		return got == want
	}
	near := func(format float.Format, shift int) bool {
		mask := uint64(1)<<format.Bits() - 1
		x, y := format.Value(got>>shift&mask), format.Value(want>>shift&mask)
		return x == y || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= *row.Error*max(1, math.Abs(y))
	}
	return near(float.F32, 0) || near(float.F16, 0) && near(float.F16, 16)
}

func (row *hardwareRow) run(t *testing.T, target *isa.Target) *engine.Wave {
	const endProgram, scratchBytes = "0000b0bf", 64 << 10
	code, err := hex.DecodeString(row.Code + endProgram)
	mustSucceed(t, err)
	program, err := engine.Prepare(target, operations, code, engine.Options{})
	mustSucceed(t, err)
	memory := new(engine.Buffers)
	group, err := program.NewWorkgroup(memory, 1, 64<<10)
	mustSucceed(t, err)

	w, buffer := group.Wave(0), memory.Map("buffer", make([]byte, 4096))
	mustSucceed(t, w.Write(isa.Reg(isa.SGPR, 80, 2), 0, memory.Map("arguments", binary.LittleEndian.AppendUint64(nil, buffer))))
	if strings.Contains(strings.Join(row.Text, " "), "scratch") {
		w.SetScratch(memory.Map("scratch", make([]byte, 32*scratchBytes)), scratchBytes)
	}
	w.SetMode(0x3c0)
	w.SetExec(1<<row.Lanes - 1)
	for lane := range row.Lanes {
		w.VGPRs()[255][lane] = uint32(lane)
	}
	mustSucceed(t, group.Run(t.Context(), 100_000))
	return w
}

func TestHardwareRows(t *testing.T) {
	target := goldenTarget(t, "gfx1100.w32.true16")
	for _, row := range hardwareRows(t) {
		t.Run(row.Name, func(t *testing.T) {
			w := row.run(t, target)
			for name, text := range row.Want {
				if text[0] != '{' {
					text = []byte(`{"0":` + string(text) + "}")
				}
				var want map[int]uint64
				mustSucceed(t, json.Unmarshal(text, &want))
				for lane, value := range want {
					if got := registerValue(t, w, name, lane); !row.accepts(got, value) {
						t.Errorf("%s is %#x in lane %d, want %#x, after %s", name, got, lane, value, strings.Join(row.Text, "; "))
					}
				}
			}
		})
	}
}

// Each row has a processor, the registers before, a program, the registers after, and a source.
func emulatorFaults(t *testing.T) (rows [][]string) {
	for _, line := range sharedLines(t, "golden/execution.tsv") {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}
