package littest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// A signature is an intrinsic with a type for each of its overloads.
type signature struct {
	name            string // with the suffixes of the types
	results, params []*catalog.IRType
}

// selectedCalls returns the calls of an intrinsic that the processor's patterns
// match, and whether any processor's do.
func (s *Suite) selectedCalls(i *model.Intrinsic) (calls []*isel.Node, inPatterns bool) {
	if s.calls == nil {
		s.calls = map[*tdparse.Record][]*isel.Node{}
		set := isel.Read(s.model.Target)
		on := set.On(isel.Subtarget{Has: s.modes[0].target.HasFeature, Mode: isel.Mode{IEEE: true}})
		for _, p := range set.Patterns {
			admitted, _ := on.Admits(p)
			variants, _ := p.AnyVariants() // vet reports a malformed pattern
			for _, v := range variants {
				v.Source.Walk(func(n *isel.Node) {
					switch {
					case n.Kind != isel.Intrinsic:
					case admitted:
						s.calls[n.Record] = append(s.calls[n.Record], n)
					case s.calls[n.Record] == nil:
						s.calls[n.Record] = []*isel.Node{}
					}
				})
			}
		}
	}
	calls, inPatterns = s.calls[i.Record]
	return calls, inPatterns
}

// maxSignatures bounds a test of an intrinsic that takes any type.
const maxSignatures = 8

// signatures returns the types to call an intrinsic with: those that patterns
// select, or where C++ selects it the plainest that it allows.
func (s *Suite) signatures(i *model.Intrinsic) (all []signature) {
	calls, _ := s.selectedCalls(i)
	if len(calls) == 0 {
		calls = []*isel.Node{nil}
	}
	for _, call := range calls {
		sig, ok := instantiate(i, call)
		if ok && len(all) < maxSignatures && !slices.ContainsFunc(all, func(s signature) bool { return s.name == sig.name }) {
			all = append(all, sig)
		}
	}
	return all
}

func instantiate(i *model.Intrinsic, call *isel.Node) (sig signature, ok bool) {
	values := slices.Concat(i.Results, i.Params)
	var selected []isel.Type
	if call != nil {
		selected = slices.Clone(call.Types)
		for _, arg := range call.Args {
			selected = append(selected, arg.Type())
		}
	}
	if len(selected) != len(values) {
		selected = make([]isel.Type, len(values))
	}
	sig.name = i.Name
	chosen := map[int]*catalog.IRType{}
	for n, v := range values {
		if v.Type.Kind == catalog.IRAny {
			chosen[v.Type.Overload] = cmp.Or(requiredType(i, n-len(i.Results), v.Type), overloadType(v.Type, selected[n]))
			sig.name += "." + mangle(chosen[v.Type.Overload])
		}
	}
	types := make([]*catalog.IRType, len(values))
	for n, v := range values {
		switch types[n] = v.Type; v.Type.Kind {
		case catalog.IRAny, catalog.IRMatch:
			types[n] = chosen[v.Type.Overload]
		case catalog.IRDerived, catalog.IRSpecial:
			return sig, false
		}
	}
	sig.results, sig.params = types[:len(i.Results)], types[len(i.Results):]
	return sig, !slices.Contains(types, nil)
}

// Address spaces.
const (
	globalSpace         = 1
	localSpace          = 3
	bufferResourceSpace = 8
)

var floatNames = map[string]string{"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}

// overloadType returns a type for an overload. selected is the zero Type if no pattern gives one.
func overloadType(overload *catalog.IRType, selected isel.Type) *catalog.IRType {
	switch {
	case overload.Name == "anyptr" && selected.Bits == 32:
		return &catalog.IRType{Kind: catalog.IRPointer, AddressSpace: localSpace}
	case overload.Name == "anyptr":
		return &catalog.IRType{Kind: catalog.IRPointer, AddressSpace: globalSpace}
	case selected.Bits != 0:
	case overload.Name == "anyfloat":
		selected = isel.Type{Element: "f32", Bits: 32}
	case overload.Name == "anyvector":
		selected = isel.Type{Element: "i32", Bits: 128, Count: 4}
	default:
		selected = isel.Type{Element: "i32", Bits: 32}
	}
	t := &catalog.IRType{Kind: catalog.IRInt, Name: selected.Element, Bits: selected.ElementBits()}
	if name := floatNames[selected.Element]; name != "" {
		t.Kind, t.Name = catalog.IRFloat, name
	}
	if selected.Count > 0 {
		return &catalog.IRType{Kind: catalog.IRVector, Lanes: selected.Count, Bits: selected.Bits, Elem: t}
	}
	return t
}

// mangle returns a type as the name of an overloaded intrinsic has it.
func mangle(t *catalog.IRType) string {
	switch t.Kind {
	case catalog.IRVector:
		return fmt.Sprintf("v%d%s", t.Lanes, mangle(t.Elem))
	case catalog.IRPointer:
		return fmt.Sprintf("p%d", t.AddressSpace)
	}
	for short, name := range floatNames {
		if name == t.Name {
			return short
		}
	}
	return t.Name
}

func (sig signature) resultType() string {
	var names []string
	for _, t := range sig.results {
		names = append(names, t.String())
	}
	switch len(names) {
	case 0:
		return "void"
	case 1:
		return names[0]
	}
	return "{ " + strings.Join(names, ", ") + " }"
}
