package amdgpu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/model"
)

const opsDoc = "The operations. Each is the same in all encodings and on all processors, as [isa.Inst.Op] returns it.\n\n" +
	"The comment on one that tdgen executes has its operands, and the statements that say what it computes. " +
	"If those need only the operands, package [" + semantics.OpsPath + "] has them as a function, named as the constant is but without Op."

func (g *generator) opDoc(name string, inst *model.Instruction) string {
	mnemonics := inst.Mnemonics()
	doc := name + " is " + mnemonics[0]
	if len(mnemonics) > 1 && len(mnemonics) <= 4 {
		doc += ", also called " + strings.Join(mnemonics[1:], " or ")
	}
	op := g.semantics[inst.Op]
	switch {
	case op == nil:
		return gosrc.Wrap(doc + ".")
	case !strings.Contains(op.Statements, "\n"):
		return gosrc.Wrap(doc + ". It changes no register and no memory.")
	case slices.ContainsFunc(g.functions, func(f *functions.Function) bool { return f.Op == op }):
		doc += ", which [" + semantics.FunctionName(op.Op) + "] computes"
	case slices.Contains(g.own, op) && op.Scan == nil:
		_, why := functions.NewSet("").Add(name, op)
		doc += fmt.Sprintf(". It has no Go function, because it %v. It computes", why)
	}
	return gosrc.Wrap(doc+":") + "\n\n" + functions.Indented(op.Statements)
}

func (g *generator) intrinsicDoc(i *model.Intrinsic) string {
	return declarationDoc(g.intrinsicIDs[i.Name], i.String(), i.Features) + g.computedBy("It", i)
}

func (g *generator) builtinDoc(b *model.Builtin) string {
	doc := declarationDoc(g.builtinIDs[b.Name], b.String(), b.Features)
	if b.Intrinsic != nil {
		becomes := "A call becomes [" + g.intrinsicIDs[b.Intrinsic.Name] + "]"
		if computed := g.computedBy(becomes+", which", b.Intrinsic); computed != "" {
			doc += computed
		} else {
			doc += "\n\n" + gosrc.Wrap(becomes+".")
		}
	}
	if b.Doc != "" {
		doc += "\n\n" + b.Doc
	}
	return doc
}

// computedBy returns a paragraph that links an intrinsic to its operations, or nothing if it has none.
func (g *generator) computedBy(subject string, i *model.Intrinsic) string {
	const maxLinks = 6
	var links []string
	for _, op := range i.Ops[:min(len(i.Ops), maxLinks)] {
		if g.Instruction(op) != nil {
			links = append(links, "["+opNaming.Identifier(string(op))+"]")
		} else {
			links = append(links, string(op))
		}
	}
	if len(links) == 0 {
		return ""
	}
	if len(i.Ops) > maxLinks {
		links = append(links, "another of its Ops")
	}
	return "\n\n" + gosrc.Wrap(subject+" is computed by "+strings.Join(links, " or ")+".")
}

func declarationDoc(id, declaration string, features catalog.Features) string {
	doc := id + " is:\n\n  " + declaration
	if features != "" {
		doc += "\n\n" + gosrc.Wrap(fmt.Sprintf("It needs target feature %s.", features))
	}
	return doc
}
