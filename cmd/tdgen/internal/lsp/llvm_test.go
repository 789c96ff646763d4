package lsp_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/editor"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func TestAMDGPU(t *testing.T) {
	dir := testenv.Shared(t, "llvm-22/llvm/lib/Target/AMDGPU")
	s := start(t)
	b := s.open(filepath.Join(dir, "VOP3Instructions.td"))
	base := s.open(filepath.Join(dir, "VOPInstructions.td"))
	same(t, "a definition", base.Find("multiclass |VOP3Inst<").Start, places(b, "definition", "V_ADD3_U32 : |VOP3Inst")[0].Range.Start)
	// The opcodes are those of AMD's manuals for Vega and RDNA3.
	contains(t, hover(b, "add, |V_ADD3_U32_e64"), "opcode 0x1ff in VOP3", "opcode 0x255 in VOP3", "d = a + b + c", "-> (V_ADD3_U32_e64", "int Size = 8;  // let in class VOP3_Pseudo")

	b.Replace("<add, add, V_ADD3_U32_e64>", "<add, xor, V_ADD3_U32_e64>")
	wrong := slices.DeleteFunc(b.Await("verify"), func(d editor.Diagnostic) bool { return d.Source != "verify" })
	if len(wrong) != 1 || wrong[0].Range.Start.Line != b.Find("<add, xor, V_ADD3_U32_e64>").Start.Line {
		t.Errorf("after one pattern is spoilt, verify finds %+v", wrong)
	}
	t.Log(wrong)

	b.Replace("V_ADD3_U32 : VOP3Inst", "V_ADD3_U32 : VOP3Inzt")
	same(t, "one typo", b.Find("VOP3Inzt"), b.Await("tablegen")[0].Range)
}

// Each of these loads only with a root or an include directory that has to be found.
func TestOtherProjects(t *testing.T) {
	shared, installed := testenv.Shared(t, "llvm-22"), "/usr/lib/llvm-22/include"
	s := start(t, "include/Toy/Ops.td", "include \"mlir/IR/OpBase.td\"\ninclude \"Toy/Dialect.td\"\ndef AddOp : Op<Toy, \"add\">;\n",
		"include/Toy/Dialect.td", "def Toy : Dialect { let name = \"toy\"; }\n")
	for _, file := range []string{
		"include/Toy/Ops.td", "include/Toy/Dialect.td",
		filepath.Join(installed, "mlir/Dialect/Arith/IR/ArithOps.td"),
		filepath.Join(shared, "llvm/lib/Target/Sparc/SparcInstrFormats.td"),
		filepath.Join(shared, "llvm/include/llvm/IR/IntrinsicsX86.td"),
		filepath.Join(shared, "llvm/include/llvm/Target/GlobalISel/SelectionDAGCompat.td"),
		filepath.Join(shared, "clang/include/clang/Basic/BuiltinsX86.td"),
	} {
		b := s.open(file)
		at := strings.Index(b.Text, "\ndef ") + 1
		b.Set(b.Text[:at] + "def Typo : NoSuchClass;\n" + b.Text[at:])
		same(t, file, b.Find("NoSuchClass"), b.Await("tablegen")[0].Range)
		b.Close()
	}
}

func TestAnotherTargetsInstruction(t *testing.T) {
	b := start(t).open(testenv.Shared(t, "llvm-22/llvm/lib/Target/BPF/BPFInstrInfo.td"))
	contains(t, hover(b, "def |NEG_64"), "Encodings", "8 bytes", "(ineg i64:$src)")
}
