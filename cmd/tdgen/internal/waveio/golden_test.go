package waveio

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Each row has a processor, the registers before, a program, the registers after, and a source.
func TestWhatOtherEmulatorsGotWrong(t *testing.T) {
	features := strings.NewReplacer(".", ",", "w32", "+wavefrontsize32", "w64", "+wavefrontsize64", "true16", "+real-true16", "fake16", "-real-true16")
	for line := range strings.Lines(string(llvmtest.Read(t, testenv.Shared(t, "golden/execution.tsv")))) {
		row := strings.Split(line, "\t")
		cpu, modes, _ := strings.Cut(row[0], ".")
		target := llvmtest.Target(t, cpu, features.Replace(modes))
		program, err := Load([]byte(strings.ReplaceAll(row[2], ";", "\n")), asmfile.Sources{}, "", target, semantics.Operations())
		mustSucceed(t, err)
		for text := range strings.FieldsSeq(row[1]) {
			setting, err := ParseSetting(text)
			mustSucceed(t, err)
			mustSucceed(t, setting.Apply(program.Wave))
		}
		if fault := program.Run(100); fault != nil {
			t.Fatalf("%s: %v", row[2], fault)
		}
		for text := range strings.FieldsSeq(row[3]) {
			name, values, _ := strings.Cut(text, "=")
			got := registerValues(t, program, name)
			for lane, value := range strings.Split(values, ",") {
				want, err := strconv.ParseUint(value, 0, 64)
				mustSucceed(t, err)
				if got[lane] != want {
					t.Errorf("on %s after %s, %s is %#x in lane %d, want %#x", row[0], row[2], name, got[lane], lane, want)
				}
			}
		}
	}
}

// registerValues returns a register's values as tdgen run gives them: one, or one for each lane.
func registerValues(t *testing.T, program *Program, name string) []uint64 {
	t.Helper()
	registers, err := ParseRegisters(name)
	mustSucceed(t, err)
	var text bytes.Buffer
	mustSucceed(t, WriteJSON(&text, program.Wave, registers))
	var values map[string][]uint64
	mustSucceed(t, json.Unmarshal(text.Bytes(), &values))
	return values[name]
}
