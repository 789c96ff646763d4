package isel

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// A predicate's condition is a C++ expression over the subtarget's accessors.
// With its arrows and scopes written as dots it is also a Go expression.
var asGo = strings.NewReplacer("->", ".", "::", ".", "<SIMachineFunctionInfo>", "", "\n", " ", "\r", " ")

// accessors says what the AMDGPU subtarget's methods return, where that is not
// simply the member that a feature of the same name sets. A string is a feature.
var accessors = map[string]string{
	"getGeneration":     `Gen`,
	"isWave32":          `"wavefrontsize32"`,
	"isWave64":          `"wavefrontsize64"`,
	"isXNACKEnabled":    `"xnack-support" || "xnack"`,
	"isGCN3Encoding":    `"gcn3-encoding"`,
	"getLDSBankCount":   `32 - 16*"ldsbankcount16"`,
	"hasAddNoCarry":     `"add-no-carry-insts"`,
	"hasCaymanISA":      `false`,
	"hasFminFmaxLegacy": `Gen < VOLCANIC_ISLANDS`,

	"needsAlignedVGPRs":     `"vgpr-align2"`,
	"useRealTrue16Insts":    `"true16" && "real-true16"`,
	"hasD16Writes32BitVgpr": `"d16-write-vgpr32"`,
	"enableFlatScratch":     `"architected-flat-scratch" || "enable-flat-scratch" && "flat-scratch-insts"`,
	"hasFlatScratchEnabled": `enableFlatScratch()`,
	"hasFlatScratchSTMode":  `"flat-scratch-insts" && ("gfx10-3-insts" || "gfx940-insts")`,
	"hasFlatScratchSVSMode": `"gfx940-insts" || "gfx11-insts"`,

	"ldsRequiresM0Init":         `Gen < GFX9`,
	"hasD16LoadStore":           `Gen >= GFX9`,
	"hasMed3_16":                `Gen >= GFX9`,
	"supportsMinMaxDenormModes": `Gen >= GFX9`,
	"d16PreservesUnusedBits":    `Gen >= GFX9 && !"sramecc-support"`,
	"hasFmaakFmamkF32Insts":     `Gen >= GFX10 || "gfx940-insts"`,
	"hasLDSFPAtomicAddF32":      `"gfx8-insts"`,
	"hasPkMovB32":               `"gfx90a-insts"`,
	"hasLdsAtomicAddF64":        `"gfx90a-insts" || "gfx1250-insts"`,
	"hasExportInsts":            `!"gfx940-insts" && !"gfx1250-insts"`,
	"hasVINTERPEncoding":        `"gfx11-insts" && !"gfx1250-insts"`,
	"hasAsyncMark":              `"vmem-to-lds-load-insts" || "asynccnt"`,

	"hasMTBUFInsts":           `!"gfx1250-insts"`,
	"hasFormattedMUBUFInsts":  `!"gfx1250-insts"`,
	"hasAddPC64Inst":          `"gfx1250-insts"`,
	"hasFmaakFmamkF64Insts":   `"gfx1250-insts"`,
	"hasPkMinMax3Insts":       `"gfx1250-insts"`,
	"hasSGetShaderCyclesInst": `"gfx1250-insts"`,

	"HonorSignDependentRoundingFPMath": `false`,

	// Of denormal modes, only this one is compared with.
	"getPreserveSign": `true`,
}

// constants numbers the generations as their GFX names do, which keeps their order.
var constants = map[string]int64{
	"false": 0, "true": 1,
	"R600": 2, "R700": 3, "EVERGREEN": 4, "NORTHERN_ISLANDS": 5, "SOUTHERN_ISLANDS": 6, "SEA_ISLANDS": 7, "VOLCANIC_ISLANDS": 8,
}

func constant(name string) (int64, bool) {
	if value, ok := constants[name]; ok {
		return value, true
	}
	value, err := strconv.ParseInt(strings.TrimPrefix(name, "GFX"), 10, 64)
	return value, err == nil
}

type condition struct {
	expr ast.Expr
	err  error
}

var errNotUnderstood = errors.New("its C++ is not an expression of features")

// run evaluates a condition. A truth value is 0 or 1.
func (p *Processor) run(code string) (int64, error) {
	c := p.set.conditions.get(code, func(code string) condition {
		expr, err := parser.ParseExpr(asGo.Replace(code))
		return condition{expr, err}
	})
	if c.err != nil {
		return 0, errNotUnderstood
	}
	return p.eval(c.expr)
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (p *Processor) eval(e ast.Expr) (int64, error) {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return p.eval(e.X)
	case *ast.BasicLit:
		if feature, err := strconv.Unquote(e.Value); err == nil {
			return truth(p.Has(feature)), nil
		}
		return strconv.ParseInt(e.Value, 0, 64)
	case *ast.Ident, *ast.SelectorExpr:
		return p.member(lastName(e))
	case *ast.CallExpr:
		if len(e.Args) == 0 {
			return p.call(lastName(e.Fun))
		}
		if lastName(e.Fun) == "hasFeature" {
			if feature := p.set.recs.Def(lastName(e.Args[0])); feature != nil {
				return truth(p.Has(feature.Value("Name").Text())), nil
			}
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			x, err := p.eval(e.X)
			return truth(x == 0), err
		}
	case *ast.BinaryExpr:
		return p.binary(e)
	}
	return 0, errNotUnderstood
}

func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func (p *Processor) binary(e *ast.BinaryExpr) (int64, error) {
	x, xErr := p.eval(e.X)
	if xErr == nil && (e.Op == token.LAND && x == 0 || e.Op == token.LOR && x != 0) {
		return truth(x != 0), nil
	}
	y, yErr := p.eval(e.Y)
	err := cmp.Or(xErr, yErr)
	switch e.Op {
	case token.LAND, token.LOR:
		// One side can decide it, whatever the other means.
		decisive := e.Op == token.LOR
		if yErr == nil && (y != 0) == decisive {
			return truth(decisive), nil
		}
		return truth(!decisive), err
	case token.EQL, token.NEQ:
		return truth((x == y) == (e.Op == token.EQL)), err
	case token.LSS, token.GEQ:
		return truth((x < y) == (e.Op == token.LSS)), err
	case token.GTR, token.LEQ:
		return truth((x > y) == (e.Op == token.GTR)), err
	case token.SUB:
		return x - y, err
	case token.MUL:
		return x * y, err
	}
	return 0, errNotUnderstood
}

// member returns a constant, a part of the mode, or a member of the subtarget.
func (p *Processor) member(name string) (int64, error) {
	switch name {
	case "IEEE":
		return truth(p.Mode.IEEE), nil
	case "FP32Denormals":
		return truth(p.Mode.FlushF32), nil
	case "FP64FP16Denormals":
		return truth(p.Mode.FlushF64F16), nil
	}
	if value, ok := constant(name); ok {
		return value, nil
	}
	if value, ok := p.field(name); ok {
		return value, nil
	}
	return 0, fmt.Errorf("the meaning of %s is not known", name)
}

// field returns the greatest value that a feature which is on gives a member.
func (p *Processor) field(name string) (greatest int64, ok bool) {
	features := p.set.fields()[strings.ToLower(name)]
	if len(features) == 0 || valueOf(features[len(features)-1]) == 0 {
		return 0, false // a feature that clears a member says that the C++ has another default
	}
	for _, f := range features {
		if p.Has(f.Value("Name").Text()) {
			return valueOf(f), true
		}
	}
	return 0, true
}

// valueOf returns what a feature sets its member to, or 0 if that is not known.
func valueOf(feature *tdparse.Record) int64 {
	text := feature.Value("Value").Text()
	value, _ := constant(text[strings.LastIndexByte(text, ':')+1:])
	return value
}

func (p *Processor) call(method string) (int64, error) {
	// A later LLVM may have made a feature of what was a method.
	stem, isQuestion := strings.CutPrefix(method, "has")
	if value, ok := p.field(method); ok && isQuestion {
		return value, nil
	}
	if code, ok := accessors[method]; ok && p.set.recs.Class("GCNPat") != nil {
		return p.run(code)
	}
	for _, name := range []string{method, stem, strings.TrimPrefix(method, "is"), strings.TrimPrefix(method, "get")} {
		if value, ok := p.field(name); ok {
			return value, nil
		}
	}
	return 0, fmt.Errorf("the meaning of %s() is not known", method)
}
