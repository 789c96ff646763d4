// Package semantics writes operations for the engine: the text that a package
// embeds, the compiled scans, and the packages of the built-in operations.
package semantics

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// The import paths of the run time.
const (
	EnginePath = "github.com/tdgen/tdgen/gen/engine"
	WavePath   = "github.com/tdgen/tdgen/gen/wave"
	isaPath    = "github.com/tdgen/tdgen/gen/isa"
	aluPath    = functions.ALUPath
)

// listingFile is the name of the file that a package embeds.
const listingFile = "semantics_gen.txt"

// A Listing is checked operations, as a package holds them for engine.ReadOperations.
type Listing struct {
	Operations []*semantics.Operation
	Prefix     string // of its identifiers
	InSource   bool   // the package is one file, so the text is a constant
}

// Texts returns the file to embed, if there is one.
func (l Listing) Texts() map[string][]byte {
	if l.InSource || len(l.Operations) == 0 {
		return nil
	}
	return map[string][]byte{listingFile: l.text()}
}

func (l Listing) text() []byte {
	var ops, text bytes.Buffer
	labels, codes, counts := map[string]string{}, map[string]string{}, map[string]int{}
	for _, op := range l.Operations {
		plain, _ := op.Engine()
		fmt.Fprintf(&ops, "\nop %s\nid %s %s\n", plain.Op, plain.ID, plain.Digest)
		if plain.Source != "" {
			fmt.Fprintf(&ops, "source %q\n", plain.Source)
		}
		for _, assumed := range plain.Assumed {
			fmt.Fprintf(&ops, "assumed %q\n", assumed)
		}
		if plain.Inexact {
			ops.WriteString("inexact\n")
		}
		fmt.Fprintf(&ops, "code %s\n", plain.Code[0])
		var calls []string
		for _, code := range plain.Code[1:] {
			// A function has a code for each set of types and aliases. Its label counts those.
			if name := code[:strings.IndexAny(code, ".: ")]; labels[code] == "" {
				counts[name]++
				labels[code] = fmt.Sprintf("%s/%d", name, counts[name])
				codes[labels[code]] = code
			}
			calls = append(calls, labels[code])
		}
		if len(calls) > 0 {
			fmt.Fprintf(&ops, "calls %s\n", strings.Join(calls, " "))
		}
		fmt.Fprintf(&ops, "statements\n%s\n", plain.Statements)
	}
	text.WriteString("// The checked statements that package engine executes.\n")
	for _, label := range slices.Sorted(maps.Keys(codes)) {
		fmt.Fprintf(&text, "func %s %s\n", label, codes[label])
	}
	return append(text.Bytes(), ops.Bytes()...)
}

// Emit declares the text and the compiled scans, and returns the expression for the list of operations.
func (l Listing) Emit(f *jen.File) jen.Code {
	if len(l.Operations) == 0 {
		return jen.Nil()
	}
	name := l.Prefix + "Listing"
	if f.Line(); l.InSource {
		f.Const().Id(name).Op("=").Add(gosrc.Paragraphs(string(l.text())))
	} else {
		f.Anon("embed")
		f.Comment("//go:embed " + listingFile)
		f.Var().Id(name).String()
	}
	naming, scans := gosrc.Naming{Kind: l.Prefix + "Scan", Prefix: scanPrefix, Separator: '_'}, jen.Dict{}
	for _, op := range l.Operations {
		if op.Scan != nil {
			emitLaneScan(f, naming.Identifier(op.Op), op)
			scans[jen.Lit(op.Op)] = jen.Id(naming.Identifier(op.Op))
		}
	}
	table := jen.Nil()
	if len(scans) > 0 {
		table = jen.Map(jen.Qual(isaPath, "Op")).Func().Params(append(scanParams("uint32"), jen.Id("clamp").Bool())...).Values(scans)
	}
	return jen.Qual(EnginePath, "ReadOperations").Call(jen.Id(name), table)
}
