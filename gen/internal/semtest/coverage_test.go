package semtest

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var updateTable = flag.Bool("update", false, "rewrite the table of processors in docs/reference/semantics.md")

// outOfScope matches what is not a compute operation: images, formatted buffers, exports, interpolation,
// GDS and GWS, ray tracing, tensors, clusters, and the debugger's instructions.
var outOfScope = regexp.MustCompile(`^(image_|tbuffer_|exp$|export$|v_interp_|tensor_|cluster_|s_cbranch_cdbg|s_ttracedata|s_set(halt|kill)|s_sendmsghalt)` +
	`|_format_|_(param|direct)_load|_gws_|_gs_reg_|ordered_count|_bvh_stack`)

// leftOut matches the compute operations that have no semantics.
var leftOut = regexp.MustCompile(`^(s_cbranch_([gi]_fork|join)|s_code_end|v_illegal|s_get_waveid_in_workgroup|v_screen_partition_4se_b32)$` +
	`|^v_\w+_ld_scale`) // by itself, the first half of a scaled matrix product

// refusals lists why an instruction may be refused although its operation has semantics.
var refusals = regexp.MustCompile(strings.Join([]string{
	`the modifier (gds|tfe) is not modelled`,
	`the register \w*(lds_direct|pops_exiting_wave_id) is not modelled`,
	`op_sel on a constant is not modelled`,
	`op_sel is undefined`,
	`only MSG_`,
	`a relative access must count from a VGPR or an SGPR`,
}, "|"))

func semanticsOf(op isa.Op) *engine.Operation {
	if i, found := slices.BinarySearchFunc(operations, op, func(o engine.Operation, op isa.Op) int { return strings.Compare(string(o.Op), string(op)) }); found {
		return &operations[i]
	}
	return nil
}

// checkTranslations requires each instruction to be ready to execute, or to be refused for a listed reason.
func checkTranslations(t *testing.T, target *isa.Target, encodings [][]byte) {
	t.Helper()
	end, err := target.Parse("s_endpgm")
	mustSucceed(t, err)
	var code []byte
	var addresses []uint64
	for _, encoding := range encodings {
		addresses = append(addresses, uint64(len(code)))
		code, err = target.Encode(append(code, encoding...), end)
		mustSucceed(t, err)
	}
	program, err := engine.Prepare(target, operations, code, engine.Options{})
	mustSucceed(t, err)
	refused := map[string][]string{}
	for i, address := range addresses {
		inst, err := program.Inst(address)
		op := string(inst.Op())
		switch excluded := outOfScope.MatchString(op) || leftOut.MatchString(op); {
		case inst.Len() != len(encodings[i]):
			t.Errorf("%x does not decode: %v", encodings[i], err)
		case excluded && (!errors.Is(err, engine.ErrNoSemantics) || !strings.Contains(err.Error(), "no semantics for "+inst.Mnemonic())):
			t.Errorf("%s is not refused by name: %v", inst, err)
		case excluded || err == nil:
		case refusals.MatchString(err.Error()):
			reason := refusals.FindString(err.Error())
			refused[reason] = append(refused[reason], inst.String())
		default:
			t.Errorf("%s: %v", inst, err)
		}
	}
	for reason, texts := range refused {
		t.Logf("%d of %d are refused because %s, such as %s", len(texts), len(encodings), reason, texts[len(texts)/2])
	}
}

// newestTarget returns a target of LLVM 24, which has gfx13.
func newestTarget(t *testing.T, cpu string) func(attrs string) *isa.Target {
	root := testenv.Shared(t, "llvm-24/llvm/lib/Target/AMDGPU/AMDGPU.td")
	in, err := load.Load(t.Context(), load.Request{Files: []string{root}, Instructions: true})
	mustSucceed(t, err)
	set, err := instset.Extract(in.Records[0], instset.Options{CPUs: []string{cpu}, Facts: load.Facts()})
	mustSucceed(t, err)
	return func(attrs string) *isa.Target {
		target, err := isa.NewTarget(&set.Tables, cpu, attrs)
		mustSucceed(t, err)
		return target
	}
}

// LLVM's tests spell each instruction with every kind of operand and modifier.
func TestLLVMsRowsTranslate(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "golden/isa"), "*.tsv.gz"))
	mustSucceed(t, err)
	gfx13 := newestTarget(t, "gfx1310")
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".tsv.gz")
		t.Run(name, func(t *testing.T) {
			unpacked, err := gzip.NewReader(bytes.NewReader(llvmtest.Read(t, file)))
			mustSucceed(t, err)
			text, err := io.ReadAll(unpacked)
			mustSucceed(t, err)
			var encodings [][]byte
			for row := range strings.Lines(string(text)) {
				digits, _, _ := strings.Cut(row, "\t")
				encoding, err := hex.DecodeString(digits)
				mustSucceed(t, err)
				encodings = append(encodings, encoding)
			}
			if cpu, attrs := goldenAttrs(name); cpu == "gfx1310" {
				checkTranslations(t, gfx13(attrs), encodings)
			} else {
				checkTranslations(t, goldenTarget(t, name), encodings)
			}
		})
	}
}

// everyEncoding returns a target's operations, and each of their encodings with operands of zero.
func everyEncoding(target *isa.Target) (ops map[isa.Op]bool, encodings [][]byte) {
	ops = map[isa.Op]bool{}
	for _, row := range target.Instructions() {
		if ops[row.Op] = true; row.SecondOp != "" {
			ops[row.SecondOp] = true
			continue // the registers of a pair cannot all be the same
		}
		code := append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, row.Bits[0]), row.Bits[1]), make([]byte, 8)...)
		if inst, err := target.Decode(code); err == nil {
			encodings = append(encodings, code[:inst.Len()])
		}
	}
	return ops, encodings
}

// oracleOperations returns the operations in the programs whose results come from outside.
func oracleOperations(t *testing.T) map[isa.Op]bool {
	ops := map[isa.Op]bool{}
	gfx11 := goldenTarget(t, "gfx1100.w32.true16")
	for _, row := range hardwareRows(t) {
		code, err := hex.DecodeString(row.Code)
		for mustSucceed(t, err); len(code) > 0; {
			inst, err := gfx11.Decode(code)
			mustSucceed(t, err)
			ops[inst.Op()], code = true, code[inst.Len():]
		}
	}
	for _, row := range emulatorFaults(t) {
		for line := range strings.SplitSeq(row[2], "; ") {
			inst, err := goldenTarget(t, row[0]).Parse(line)
			mustSucceed(t, err)
			ops[inst.Op()] = true
		}
	}
	return ops
}

// confirmedOperations returns those that agree with a selection pattern. The test of package verify keeps the list.
func confirmedOperations(t *testing.T) map[isa.Op]bool {
	ops := map[isa.Op]bool{}
	for line := range strings.Lines(string(llvmtest.Read(t, "../../../testdata/confirmed-operations.txt"))) {
		ops[isa.Op(strings.TrimSpace(line))] = true
	}
	return ops
}

// coverageRow returns a processor's row of the manual's table.
func coverageRow(t *testing.T, cpu string, ops, checked, confirmed map[isa.Op]bool) string {
	var compute, execute, documented, partly, assumed, compared, agreed int
	for op := range ops {
		if outOfScope.MatchString(string(op)) {
			continue
		}
		compute++
		switch o := semanticsOf(op); {
		case o == nil:
			continue
		case o.Source == "":
			assumed++
		case len(o.Assumed) > 0:
			partly++
		default:
			documented++
		}
		if execute++; checked[op] {
			compared++
		}
		if confirmed[op] {
			agreed++
		}
	}
	if 100*execute < 97*compute {
		t.Errorf("on %s only %d of %d compute operations execute", cpu, execute, compute)
	}
	return fmt.Sprintf("| %s | %d | %d | %d (%.1f%%) | %d | %d | %d | %d | %d |\n",
		cpu, len(ops), compute, execute, 100*float64(execute)/float64(compute), documented, partly, assumed, compared, agreed)
}

func TestCoverage(t *testing.T) {
	const heading = "| Processor | Operations | Compute | Execute | Documented | Partly assumed | Assumed | Outside results | Confirmed |\n|---|---|---|---|---|---|---|---|---|\n"
	table, checked, confirmed := heading, oracleOperations(t), confirmedOperations(t)
	for cpu := range strings.FieldsSeq("gfx600 gfx704 gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1150 gfx1201 gfx1250") {
		names := []string{cpu}
		if generation := goldenTarget(t, cpu).Generation(); generation >= 10 && cpu != "gfx1250" {
			names = append(names, cpu+".w64")
		}
		all := map[isa.Op]bool{}
		for _, name := range names {
			target := goldenTarget(t, name)
			ops, encodings := everyEncoding(target)
			t.Run(name, func(t *testing.T) { checkTranslations(t, target, encodings) })
			maps.Copy(all, ops)
		}
		table += coverageRow(t, cpu, all, checked, confirmed)
	}

	const path = "../../../docs/reference/semantics.md"
	before, rest, found := strings.Cut(string(llvmtest.Read(t, path)), heading[:strings.Index(heading, "\n")])
	rows, after, _ := strings.Cut(rest, "\n\n")
	switch written := heading[:strings.Index(heading, "\n")] + rows + "\n"; {
	case !found:
		t.Fatalf("%s has no table of processors", path)
	case *updateTable:
		mustSucceed(t, os.WriteFile(path, []byte(before+table+"\n"+after), 0o600))
	case written != table:
		t.Errorf("run go test ./gen/internal/semtest -run Coverage -update:\n%s", cmp.Diff(written, table))
	}
}
