package amdgpu

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// kernel declares the function that computes value in the active lanes of a wave.Frame.
func kernel(n gosrc.Naming, op *semantics.Operation, value *semantics.Expr) jen.Code {
	k := kernelWriter{op, value}
	var body []jen.Code
	switch op.Kind {
	case semantics.Scan:
		body = k.scan()
	case semantics.Packed:
		body = k.packed()
	default:
		body = k.lanewise()
	}
	return jen.Func().Id(n.Identifier(op.Op)).Params(jen.Id("x").Op("*").Qual(wavePath, "Frame")).Block(body...)
}

type kernelWriter struct {
	*semantics.Operation
	value *semantics.Expr // Value or Clamped
}

func frame(field string) *jen.Statement { return jen.Id("x").Dot(field) }

func eachLane(body ...jen.Code) jen.Code {
	return jen.For(jen.Id("i").Op(":=").Range().Add(frame("Active")).Call()).Block(body...)
}

func sourceName(n int) string { return "src" + strconv.Itoa(n) }

// used returns the positions of the sources that the kernel reads.
func (k kernelWriter) used() []int {
	var used []int
	for n := range k.Sources {
		if name := semantics.SourceNames[n]; k.value.Uses(name) || k.Flag.Uses(name) {
			used = append(used, n)
		}
	}
	return used
}

// A declaration gathers the two sides of one :=.
type declaration struct{ names, values []jen.Code }

func (d *declaration) add(name string, value jen.Code) {
	d.names, d.values = append(d.names, jen.Id(name)), append(d.values, value)
}

func (d *declaration) code() jen.Code {
	if len(d.names) == 0 {
		return jen.Null()
	}
	return jen.List(d.names...).Op(":=").List(d.values...)
}

// registers copies what the loop needs out of the frame, which Go would otherwise
// read in each lane. Slicing does the same for the checks for nil.
func (k kernelWriter) registers(sources []int) jen.Code {
	var d declaration
	words := func(name string, pair func() *jen.Statement, bits int) {
		d.add(name, pair().Dot("Lo").Index(jen.Op(":")))
		if bits == 64 {
			d.add(name+"Hi", pair().Dot("Hi").Index(jen.Op(":")))
		}
	}
	switch bits := k.Result.Bits(); {
	case bits >= 32 || k.Kind == semantics.Packed:
		words("dst", func() *jen.Statement { return frame("Dst") }, bits)
	case bits == 16:
		d.add("dst", frame("Half"))
	}
	for _, n := range sources {
		if bits := k.Sources[n].Bits(); bits == 1 {
			d.add(sourceName(n), frame("In"))
		} else {
			words(sourceName(n), func() *jen.Statement { return frame("Src").Index(jen.Lit(n)) }, bits)
		}
	}
	return d.code()
}

// converted converts code, whose Go type is from, unless that changes nothing.
func converted(code jen.Code, from, to string) *jen.Statement {
	if from == to {
		return jen.Add(code)
	}
	return jen.Id(to).Call(code)
}

// fromWord returns the value of type t that is in the low bits of a uint32.
func fromWord(word jen.Code, t semantics.Type) jen.Code {
	if t.Float() && t.Bits() == 16 {
		return jen.Uint64().Call(jen.Uint16().Call(word))
	}
	return converted(word, "uint32", goType(t))
}

func (k kernelWriter) read(n int) jen.Code {
	switch t, source := k.Sources[n], jen.Id(sourceName(n)); t.Bits() {
	case 1:
		return source.Op("&").Parens(jen.Lit(1).Op("<<").Id("i")).Op("!=").Lit(0)
	case 64:
		high := jen.Uint64().Call(jen.Id(sourceName(n) + "Hi").Index(jen.Id("i"))).Op("<<").Lit(32)
		return converted(high.Op("|").Uint64().Call(source.Index(jen.Id("i"))), "uint64", goType(t))
	default:
		return fromWord(source.Index(jen.Id("i")), t)
	}
}

// store writes a result, whose Go type is from, to lane i.
func (k kernelWriter) store(result jen.Code, from string) jen.Code {
	lane := func(name string) *jen.Statement { return jen.Id(name).Index(jen.Id("i")) }
	switch k.Result.Bits() {
	case 1:
		return setLaneBit(result)
	case 16:
		return jen.Id("dst").Dot("Set").Call(jen.Id("i"), converted(result, from, "uint16"))
	case 32:
		return lane("dst").Op("=").Add(converted(result, from, "uint32"))
	}
	return jen.Id("v").Op(":=").Add(result).Line().
		List(lane("dst"), lane("dstHi")).Op("=").List(jen.Uint32().Call(jen.Id("v")), jen.Uint32().Call(jen.Id("v").Op(">>").Lit(32)))
}

func setLaneBit(condition jen.Code) jen.Code {
	return jen.Id("out").Op("|=").Qual(wavePath, "Bit").Call(condition).Op("<<").Id("i")
}

func (k kernelWriter) lanewise() []jen.Code {
	var variables declaration
	for _, n := range k.used() {
		variables.add(semantics.SourceNames[n], k.read(n))
	}
	native, attempt := k.native()
	before, loop := []jen.Code{k.registers(k.used()), native}, []jen.Code{attempt, variables.code()}
	result := typedExpression(k.value)
	if k.Flag.Uses(semantics.ResultName) {
		loop = append(loop, jen.Id(semantics.ResultName).Op(":=").Add(result))
		result = jen.Id(semantics.ResultName)
	}
	loop = append(loop, k.store(result, goType(k.Result)))
	if k.Flag != nil {
		loop = append(loop, setLaneBit(expression(k.Flag)))
	}
	if k.Flag == nil && k.Result != semantics.Bool {
		return append(before, eachLane(loop...))
	}
	return append(before, jen.Var().Id("out").Uint64(), eachLane(loop...), frame("Out").Op("=").Id("out"))
}

func (k kernelWriter) packed() []jen.Code {
	half := func(name string, shift func(*jen.Statement) *jen.Statement, op string) []jen.Code {
		var variables declaration
		for _, n := range k.used() {
			variables.add(semantics.SourceNames[n], fromWord(shift(jen.Id(sourceName(n)).Index(jen.Id("i"))), k.Sources[n]))
		}
		assign := jen.Null()
		if len(variables.names) > 0 {
			assign = jen.List(variables.names...).Op(op).List(variables.values...)
		}
		result := jen.Uint16().Call(typedExpression(k.value))
		if k.Result == semantics.U16 {
			result = typedExpression(k.value)
		}
		return []jen.Code{assign, jen.Id(name).Op(":=").Add(result)}
	}
	native, attempt := k.native()
	loop := append([]jen.Code{attempt}, half("low", func(word *jen.Statement) *jen.Statement { return word }, ":=")...)
	loop = append(loop, half("high", func(word *jen.Statement) *jen.Statement { return word.Op(">>").Lit(16) }, "=")...)
	loop = append(loop, jen.Id("dst").Index(jen.Id("i")).Op("=").Uint32().Call(jen.Id("high")).Op("<<").Lit(16).Op("|").Uint32().Call(jen.Id("low")))
	return []jen.Code{k.registers(k.used()), native, eachLane(loop...)}
}

func (k kernelWriter) scan() []jen.Code {
	t := goType(k.Result)
	all := func(array *jen.Statement) jen.Code { return array.Index(jen.Op(":")) }
	args := []jen.Code{all(jen.Id("lanes")), all(jen.Id("lanes")), jen.Id("src1"), frame("Exec")}
	if k.Clamped != nil {
		args = append(args, jen.Lit(k.value == k.Clamped))
	}
	lane := func() *jen.Statement { return jen.Id("lanes").Index(jen.Id("i")) }
	return []jen.Code{
		k.registers([]int{0, 1}),
		jen.Var().Id("lanes").Index(jen.Lit(64)).Id(t),
		eachLane(lane().Op("=").Add(k.read(0))),
		jen.Id(scanNaming.Identifier(k.Op)).Call(args...),
		eachLane(k.store(lane(), t)),
	}
}
