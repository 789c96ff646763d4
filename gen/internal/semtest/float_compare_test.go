package semtest

import (
	"math"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
)

// checkFloatCompare checks the mask that a vector comparison writes, and a cmpx's EXEC.
func checkFloatCompare(t *testing.T, op string, rows [][]uint64, holds func(row []uint64) bool) {
	t.Helper()
	const inactive = 5
	c := newFloatCall(t, floatGFX942, op, keepingMode)
	for len(rows) > 0 {
		var want uint64
		for lane := 0; lane < 64 && len(rows) > 0; lane++ {
			c.Set("a", lane, rows[0][0])
			c.Set("b", lane, rows[0][1])
			if lane == inactive {
				continue
			}
			if holds(rows[0]) {
				want |= 1 << lane
			}
			rows = rows[1:]
			c.Wave.SetSpecial64(isa.ExecLo, (2<<lane-1)&^(1<<inactive))
		}
		wantExec := c.Wave.Special64(isa.ExecLo)
		if strings.Contains(op, "x_") {
			wantExec = want
		}
		c.MustRun()
		got, exec := uint64(*c.Word("flag", 0, 1))<<32|uint64(*c.Word("flag", 0, 0)), c.Wave.Special64(isa.ExecLo)
		if got != want || exec != wantExec {
			t.Fatalf("%s gives %#x and EXEC %#x, want %#x and %#x", op, got, exec, want, wantExec)
		}
	}
}

func TestFloatCompares(t *testing.T) {
	// In the order of their opcodes, whose four bits accept less, equal, greater and unordered.
	for accepted, test := range strings.Fields("f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru") {
		for _, suffix := range []string{"f16", "f32", "f64"} {
			f := formatNamed(suffix)
			rows := everyRow(f.edges(), f.edges())
			holds := func(row []uint64) bool {
				a, b := f.Float64(row[0]), f.Float64(row[1])
				for bit, is := range []bool{a < b, a == b, a > b} {
					if is {
						return accepted>>bit&1 != 0
					}
				}
				return accepted&8 != 0
			}
			forms := "v_cmp{,x,s,sx}"
			if suffix == "f16" {
				forms = "v_cmp{,x}"
			}
			for _, op := range spellings(forms + "_" + test + "_" + suffix) {
				checkFloatCompare(t, op, rows, holds)
			}
			if suffix == "f64" || test == "f" || test == "tru" {
				continue
			}
			c := newFloatCall(t, floatGFX12, "s_cmp_"+test+"_"+suffix, keepingMode)
			c.each(rows, func(row []uint64, _ int) {
				if c.SCC() != holds(row) {
					t.Fatalf("s_cmp_%s_%s(%#x) = %v", test, suffix, row, c.SCC())
				}
			})
		}
	}
}

func TestFloatClasses(t *testing.T) {
	for _, op := range spellings("v_cmp{,x}_class_f{16,32,64}") {
		_, suffix := lastWords(op)
		f := formatNamed(suffix)
		infinity, sign := f.FromFloat64(math.Inf(1)), uint64(1)<<(f.width()-1)
		normal := infinity & -infinity
		// The lowest and the highest pattern of each class.
		classes := [][]uint64{
			{infinity + 1, sign | (infinity + normal/2 - 1)}, {infinity + normal/2, sign | (sign - 1)},
			{sign | infinity}, {sign | normal, sign | (infinity - 1)}, {sign | 1, sign | (normal - 1)}, {sign},
			{0}, {1, normal - 1}, {normal, infinity - 1}, {infinity},
		}
		var values, masks []uint64
		classOf := map[uint64]int{}
		for class, members := range classes {
			values, masks = append(values, members...), append(masks, 1<<class, 0xffff&^(1<<class))
			for _, v := range members {
				classOf[v] = class
			}
		}
		checkFloatCompare(t, op, everyRow(values, masks), func(row []uint64) bool { return row[1]>>classOf[row[0]]&1 != 0 })
	}
}
