package verify

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A fold is a node, and IR that computes the same from %a, %b and %c.
type fold struct {
	node, ir string
	result   lang.Type
	params   []lang.Type
	last     []uint64 // the node's further arguments, which are constant
}

func irWord(t lang.Type) string {
	if word := map[lang.Type]string{lang.F16: "half", lang.BF16: "bfloat", lang.F32: "float", lang.F64: "double"}[t]; word != "" {
		return word
	}
	return fmt.Sprintf("i%d", t.Bits)
}

func folds(meanings *meaning.Set) (all []fold) {
	// In ir, T is the first parameter's type and R is the result's. ARGS is all the parameters.
	add := func(node, ir string, result lang.Type, params []lang.Type, last ...uint64) {
		var args []string
		for i, t := range params {
			args = append(args, fmt.Sprintf("%s %%%c", irWord(t), 'a'+i))
		}
		ir = strings.NewReplacer("ARGS", strings.Join(args, ", "), "T", irWord(params[0]), "R", irWord(result)).Replace(ir)
		if !strings.Contains(node, "::") && !strings.HasPrefix(node, "int_") {
			node = "ISD::" + node
		}
		all = append(all, fold{node, ir, result, params, last})
	}
	// Each entry of a list is NODE=WORD.
	each := func(list, ir string, t lang.Type, count int) {
		for entry := range strings.FieldsSeq(list) {
			node, word, _ := strings.Cut(entry, "=")
			add(node, strings.ReplaceAll(ir, "WORD", word), t, []lang.Type{t, t, t}[:count])
		}
	}
	const binary, call = "WORD T %a, %b", "call T @llvm.WORD(ARGS)"
	condition := func(code string) uint64 {
		bits, _ := meanings.Symbol(code)
		return bits
	}
	flag := lang.Uint(1)
	for _, t := range []lang.Type{lang.U16, lang.U32, lang.U64} {
		one, two := []lang.Type{t}, []lang.Type{t, t}
		each("ADD=add SUB=sub MUL=mul AND=and OR=or XOR=xor SHL=shl SRL=lshr SRA=ashr UDIV=udiv SDIV=sdiv UREM=urem SREM=srem", binary, t, 2)
		each("UMIN=umin UMAX=umax SMIN=smin SMAX=smax UADDSAT=uadd.sat USUBSAT=usub.sat SADDSAT=sadd.sat SSUBSAT=ssub.sat", call, t, 2)
		each("FSHL=fshl FSHR=fshr", call, t, 3)
		each("ROTL=fshl ROTR=fshr", "call T @llvm.WORD(T %a, ARGS)", t, 2)
		each("BITREVERSE=bitreverse BSWAP=bswap CTPOP=ctpop", call, t, 1)
		each("ABS=abs CTLZ=ctlz CTTZ=cttz", "call T @llvm.WORD(ARGS, i1 false)", t, 1)
		each("CTLZ_ZERO_UNDEF=ctlz CTTZ_ZERO_UNDEF=cttz", "call T @llvm.WORD(ARGS, i1 true)", t, 1)
		for _, name := range []string{"abs", "ctlz", "cttz"} {
			add("int_"+name, "call T @llvm."+name+"(ARGS, i1 true)", t, one, 1)
		}
		wide := "WORD T %a to i128; WORD T %b to i128; "
		each("MULHU=zext MULHS=sext", wide+"mul i128 %1, %2; lshr i128 %3, "+strconv.Itoa(int(t.Bits))+"; trunc i128 %4 to T", t, 2)
		each("ABDU=zext ABDS=sext", wide+"sub i128 %1, %2; call i128 @llvm.abs(i128 %3, i1 false); trunc i128 %4 to T", t, 2)
		each("AVGFLOORU=zext AVGFLOORS=sext", wide+"add i128 %1, %2; ashr i128 %3, 1; trunc i128 %4 to T", t, 2)
		each("AVGCEILU=zext AVGCEILS=sext", wide+"add i128 %1, %2; add i128 %3, 1; ashr i128 %4, 1; trunc i128 %5 to T", t, 2)
		add("SIGN_EXTEND_INREG", "trunc T %a to i8; sext i8 %1 to T", t, one, 8)
		add("TRUNCATE", "trunc T %a to R", flag, one)
		add("ZERO_EXTEND", "zext T %a to R", t, []lang.Type{lang.Uint(8)})
		add("SIGN_EXTEND", "sext T %a to R", t, []lang.Type{lang.Uint(8)})
		add("SELECT", "select ARGS", t, []lang.Type{flag, t, t})
		for entry := range strings.FieldsSeq("EQ=eq NE=ne GT=sgt GE=sge LT=slt LE=sle UGT=ugt UGE=uge ULT=ult ULE=ule") {
			code, word, _ := strings.Cut(entry, "=")
			add("SETCC", "icmp "+word+" T %a, %b", flag, two, condition("SET"+code))
		}
	}
	for _, t := range []lang.Type{lang.F16, lang.BF16, lang.F32, lang.F64} {
		one, two := []lang.Type{t}, []lang.Type{t, t}
		each("FADD=fadd FSUB=fsub FMUL=fmul", binary, t, 2)
		each("FNEG=fneg", "WORD T %a", t, 1)
		each("FABS=fabs", call, t, 1)
		if t != lang.BF16 { // which opt does not round
			each("FFLOOR=floor FCEIL=ceil FTRUNC=trunc FROUNDEVEN=roundeven FRINT=rint FNEARBYINT=nearbyint", call, t, 1)
		}
		each("FCOPYSIGN=copysign FMINNUM=minnum FMAXNUM=maxnum FMINIMUM=minimum FMAXIMUM=maximum FMINIMUMNUM=minimumnum FMAXIMUMNUM=maximumnum", call, t, 2)
		each("FMA=fma int_fmuladd=fmuladd", call, t, 3)
		each("FMAD=fmul", "WORD T %a, %b; fadd T %1, %c", t, 3)
		add("FLDEXP", "call T @llvm.ldexp(ARGS)", t, []lang.Type{t, lang.U32})
		for _, integer := range []lang.Type{flag, lang.U16, lang.U32, lang.U64} {
			add("FP_TO_SINT", "fptosi T %a to R", integer, one)
			add("FP_TO_UINT", "fptoui T %a to R", integer, one)
			add("FP_TO_SINT_SAT", "call R @llvm.fptosi.sat(ARGS)", integer, one, uint64(integer.Bits))
			add("FP_TO_UINT_SAT", "call R @llvm.fptoui.sat(ARGS)", integer, one, uint64(integer.Bits))
			add("SINT_TO_FP", "sitofp T %a to R", t, []lang.Type{integer})
			add("UINT_TO_FP", "uitofp T %a to R", t, []lang.Type{integer})
		}
		for _, wider := range []lang.Type{lang.F32, lang.F64} {
			if wider.Bits > t.Bits {
				add("FP_EXTEND", "fpext T %a to R", wider, one)
				add("FP_ROUND", "fptrunc T %a to R", t, []lang.Type{wider})
			}
		}
		for code := range strings.FieldsSeq("OEQ OGT OGE OLT OLE ONE O UO UEQ UGT UGE ULT ULE UNE") {
			word := strings.NewReplacer("o ", "ord ", "uo ", "uno ").Replace(strings.ToLower(code) + " ")
			add("SETCC", "fcmp "+word+"T %a, %b", flag, two, condition("SET"+code))
		}
		for _, classes := range []uint64{0x155, 0x333, 0x0f0, 0x30f} {
			add("IS_FPCLASS", fmt.Sprintf("call i1 @llvm.is.fpclass(ARGS, i32 %d)", classes), flag, one, classes)
		}
	}
	each("FSQRT=sqrt", call, lang.F64, 1)
	each("AMDGPUISD::PERM=amdgcn.perm AMDGPUISD::BFE_U32=amdgcn.ubfe AMDGPUISD::BFE_I32=amdgcn.sbfe", call, lang.U32, 3)
	each("AMDGPUISD::FRACT=amdgcn.fract int_amdgcn_frexp_mant=amdgcn.frexp.mant", call, lang.F32, 1)
	each("AMDGPUISD::FMUL_LEGACY=amdgcn.fmul.legacy", call, lang.F32, 2)
	each("int_amdgcn_fma_legacy=amdgcn.fma.legacy AMDGPUISD::FMED3=amdgcn.fmed3 int_amdgcn_cubeid=amdgcn.cubeid int_amdgcn_cubema=amdgcn.cubema "+
		"int_amdgcn_cubesc=amdgcn.cubesc int_amdgcn_cubetc=amdgcn.cubetc", call, lang.F32, 3)
	add("int_amdgcn_frexp_exp", "call R @llvm.amdgcn.frexp.exp(ARGS)", lang.U32, []lang.Type{lang.F32})
	add("int_amdgcn_cvt_off_f32_i4", "call R @llvm.amdgcn.cvt.off.f32.i4(ARGS)", lang.F32, []lang.Type{lang.U32})
	return all
}

// function returns IR that gives the bits of a fold's result on some arguments.
func (f fold) function(name string, args []uint64) string {
	var text strings.Builder
	fmt.Fprintf(&text, "define i%d @%s() {\n", f.result.Bits, name)
	for i, t := range f.params {
		fmt.Fprintf(&text, "  %%%c = bitcast i%d %d to %s\n", 'a'+i, t.Bits, lang.Int(int(t.Bits)).Extend(args[i]), irWord(t))
	}
	steps := strings.Split(f.ir, "; ")
	for i, step := range steps {
		fmt.Fprintf(&text, "  %%%d = %s\n", i+1, step)
	}
	fmt.Fprintf(&text, "  %%r = bitcast %s %%%d to i%d\n  ret i%[3]d %%r\n}\n", irWord(f.result), len(steps), f.result.Bits)
	return text.String()
}

var foldedReturn = regexp.MustCompile(`@(f\d+_\d+)\(\)[^\n]*\n  ret i\d+ (\S+)\n`)

func TestMeaningsAgainstConstantFolding(t *testing.T) {
	const inputs = 48
	testenv.Slow(t)
	ch := builtinChip(t, "gfx942")
	all, arguments := folds(ch.meanings), map[string][]uint64{}
	s := sampler{PCG: rand.NewPCG(1, 1)}
	var module strings.Builder
	module.WriteString("target triple = \"amdgcn-amd-amdhsa\"\n")
	for i, f := range all {
		var columns []column
		for _, typ := range f.params {
			columns = append(columns, column{&input{typ: typ}, new(term.Lanes), edgesOf(typ)})
		}
		for n := range inputs {
			name := fmt.Sprintf("f%d_%d", i, n)
			for at, c := range columns {
				c.lanes[0] = s.draw(columns, at, 0) & c.typ.Mask()
				arguments[name] = append(arguments[name], c.lanes[0])
			}
			module.WriteString(f.function(name, arguments[name]))
		}
	}
	folded := map[string]string{}
	out := llvmtest.Run(t, "opt", "-S", "-passes=instsimplify,instcombine<no-verify-fixpoint>", llvmtest.Write(t, "folds.ll", []byte(module.String())))
	for _, match := range foldedReturn.FindAllStringSubmatch(string(out), -1) {
		folded[match[1]] = strings.NewReplacer("true", "1", "false", "0", "undef", "poison").Replace(match[2])
	}

	for i, f := range all {
		m, err := ch.meanings.Named(f.node)
		if err != nil {
			t.Fatal(err)
		}
		compared := 0
		for n := range inputs {
			name := fmt.Sprintf("f%d_%d", i, n)
			if folded[name] == "" {
				continue
			}
			compared++
			if problem := f.disagreement(ch, m, arguments[name], folded[name]); problem != "" {
				t.Errorf("%s of %#x: %s, but opt folds %q to %s", f.node, arguments[name], problem, f.ir, folded[name])
				break
			}
		}
		if compared < inputs/4 {
			t.Errorf("opt folded only %d of %q", compared, f.ir)
		}
	}
}

// disagreement says how a meaning fails to allow what opt gave, if it does.
func (f fold) disagreement(ch *chip, m *meaning.Meaning, arguments []uint64, folded string) string {
	p := newProblem(ch, ch.modes[0].bits, new(choices), new(evidence))
	p.Active = p.Bool(true)
	var args []value
	for i, typ := range f.params {
		args = append(args, p.constant(typ, arguments[i]))
	}
	for _, bits := range f.last {
		args = append(args, p.constant(lang.U32, bits))
	}
	v, err := p.compute(m, f.result, args)
	if err != nil {
		return err.Error()
	}
	if isPoison := v.poison[0].Is(1); isPoison || folded == "poison" {
		if isPoison != (folded == "poison") {
			return fmt.Sprintf("poison is %v", isPoison)
		}
		return ""
	}
	bits, _ := strconv.ParseInt(folded, 10, 64)
	if err := p.compare(v, p.constant(f.result, uint64(bits)).Value); err != nil || p.evaluate(p.wrong)[0] != 0 {
		return "it means " + p.format(p.settle(v).Value, 0)
	}
	return ""
}

func builtinChip(t *testing.T, cpu string) *chip {
	recs, err := load.SharedBuiltin()
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(t.Context(), recs, Options{CPUs: []string{cpu}})
	if err != nil {
		t.Fatal(err)
	}
	chips, _ := c.processors[0].chips()
	return chips[0]
}
