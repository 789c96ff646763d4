package functions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A helper is a function of the language, for one set of types. After its own
// parameters it takes the values that it uses, and those that it assigns by pointer.
type helper struct {
	id, name      string // the name is that in the statements
	params        []*lang.Node
	result        lang.Type
	body          *lang.Node
	used, written []Value
	inner         []lang.Type // of what it computes with
	operands      operands

	goName string // empty if nothing calls it
}

// maxInlined is the size of the largest function that is too small to be worth a call.
const maxInlined = 8

func (t *simplifier) call(n *lang.Node) *lang.Node {
	args := t.expressions(n.Args)
	if t.called[n.Name] == nil {
		f := t.def.Functions[slices.IndexFunc(t.def.Functions, func(f *lang.Function) bool { return f.Name == n.Name })]
		h := &helper{result: f.Result, body: t.body(f.Body)}
		h.name, _, _ = strings.Cut(strings.Replace(f.Name, "#", ".", 1), ".")
		for i, name := range f.Params {
			h.params = append(h.params, variable(name, args[i].Type))
		}
		t.called[n.Name] = t.share(h)
	}
	h := t.called[n.Name]
	if value := h.inlined(); value != nil {
		return value
	}
	return &lang.Node{Form: lang.Call, Name: h.id, Type: h.result, Args: args}
}

// inlined returns the result of a small function that ignores its parameters, or nil.
func (h *helper) inlined() *lang.Node {
	if len(h.body.Args) != 1 || !isReturn(h.body.Args[0]) || h.result.Kind == lang.None {
		return nil
	}
	value := h.body.Args[0].Args[1]
	if len(slices.Collect(value.All())) > maxInlined || slices.ContainsFunc(h.params, func(p *lang.Node) bool { return mentions(value, p.Name) }) {
		return nil
	}
	return value
}

// share returns the set's helper that is the same as h.
func (t *simplifier) share(h *helper) *helper {
	h.used, h.written = t.uses(h.body)
	content := fmt.Sprint(h.name, h.params, h.types(), h.used, h.body)
	if t.ids[content] == "" {
		h.id, h.operands, h.inner = fmt.Sprintf("#%d", len(t.helpers)), t.operands, t.typesWithin(h.body)
		t.ids[content], t.helpers[h.id] = h.id, h
	}
	return t.helpers[t.ids[content]]
}

// types returns those of the parameters, of the operands that the helper uses, and of its result.
func (h *helper) types() (types []lang.Type) {
	for _, p := range h.params {
		types = append(types, p.Type)
	}
	for _, v := range h.used {
		if v.Kind == Operand {
			types = append(types, v.Type)
		}
	}
	return append(types, h.result)
}

// typeWord spells a type as a part of a name, with 4xu8 for [4]u8.
func typeWord(t lang.Type) string { return strings.NewReplacer("[", "", "]", "x").Replace(t.String()) }

// repacked returns the bits of x as another type, where either is an array.
func (t *simplifier) repacked(x *lang.Node, to lang.Type) *lang.Node {
	source, result := variable("x", x.Type), variable("y", to)
	part := func(whole *lang.Node, i int) *lang.Node {
		if whole.Type.Len == 0 {
			return whole
		}
		return &lang.Node{Form: lang.Element, Type: whole.Type.Element(), Args: []*lang.Node{whole, constant(lang.U32, uint64(i))}}
	}
	do := func(op lang.Op, t lang.Type, args ...*lang.Node) *lang.Node { return reduced(apply(op, t, args...)) }
	narrow, wide := lang.Uint(int(x.Type.Bits)), lang.Uint(int(to.Bits))
	body := []*lang.Node{{Form: lang.Declare, Name: result.Name, Type: to}}
	for i := range max(int(to.Len), 1) {
		first, bits := i*wide.Size(), constant(wide, 0)
		for j := first / narrow.Size(); j*narrow.Size() < first+wide.Size(); j++ {
			offset := j*narrow.Size() - first
			piece := do(lang.OpShr, narrow, do(lang.OpReinterpret, narrow, part(source, j)), constant(lang.U32, uint64(max(-offset, 0))))
			bits = do(lang.OpOr, wide, bits, do(lang.OpShl, wide, do(lang.OpResize, wide, piece), constant(lang.U32, uint64(max(offset, 0)))))
		}
		body = append(body, assignment(part(result, i), do(lang.OpReinterpret, to.Element(), bits)))
	}
	if body = append(body, returnOf(result)); to.Len == 0 {
		body = []*lang.Node{returnOf(body[1].Args[1])}
	}
	own := *t
	own.operands = nil // which could be called x or y
	h := own.share(&helper{
		name: "as_" + strings.ReplaceAll(typeWord(to), "_", ""), params: []*lang.Node{source}, result: to, body: &lang.Node{Form: lang.Block, Args: body},
	})
	return &lang.Node{Form: lang.Call, Name: h.id, Type: to, Args: []*lang.Node{x}}
}

// NameHelpers names the helpers that some functions need. Those of one name in the statements are told apart by their types.
func (s *Set) NameHelpers(functions []*Function) {
	byName, seen := map[string][]*helper{}, map[*helper]bool{}
	var visit func(body *lang.Node)
	visit = func(body *lang.Node) {
		for n := range body.All() {
			if h := s.helpers[n.Name]; n.Form == lang.Call && !seen[h] {
				seen[h], byName[h.name] = true, append(byName[h.name], h)
				visit(h.body)
			}
		}
	}
	for _, f := range functions {
		visit(f.body)
	}
	s.names = map[string]bool{}
	scope := gosrc.NewScope()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		for _, h := range byName[name] {
			h.goName = scope.Claim(unreserved(identifier(s.prefix+"_"+name+"_"+h.differenceFrom(byName[name])), nil))
			s.names[h.goName] = true
		}
	}
}

// differenceFrom returns words for as few of a helper's types as tell it from its
// namesakes: first those that its callers see, and then those within it.
func (h *helper) differenceFrom(namesakes []*helper) string {
	var words []string
	rivals := slices.Clone(namesakes)
	try := func(t lang.Type, differs func(rival *helper) bool) {
		if t.Kind != lang.None && slices.ContainsFunc(rivals, differs) {
			words, rivals = append(words, typeWord(t)), slices.DeleteFunc(rivals, differs)
		}
	}
	for i, t := range h.types() {
		try(t, func(rival *helper) bool { return i >= len(rival.types()) || rival.types()[i] != t })
	}
	for _, t := range h.inner {
		try(t, func(rival *helper) bool { return !slices.Contains(rival.inner, t) })
	}
	return strings.Join(slices.Compact(words), "_")
}

// typesWithin returns the types of the elements that a body computes with, also in its helpers.
func (s *Set) typesWithin(body *lang.Node) (types []lang.Type) {
	for n := range body.All() {
		found := []lang.Type{n.Type.Element()}
		if n.Form == lang.Call {
			found = append(found, s.helpers[n.Name].inner...)
		}
		for _, t := range found {
			if !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	return types
}

// EmitHelpers writes what the functions call.
func (s *Set) EmitHelpers(f *jen.File) {
	helpers := slices.SortedFunc(maps.Values(s.helpers), func(a, b *helper) int { return cmp.Compare(a.goName, b.goName) })
	for _, h := range helpers {
		if h.goName == "" {
			continue
		}
		w := newWriter(s, h.operands)
		w.pointers = h.written
		var names []string
		var types []*jen.Statement
		for _, p := range h.params {
			names, types = append(names, w.local(p.Name)), append(types, goType(p.Type))
		}
		for _, v := range h.used {
			names, types = append(names, w.nameOf(v)), append(types, w.declaredType(v))
		}
		declaration := f.Line().Func().Id(h.goName).Params(grouped(names, types)...)
		if h.result.Kind != lang.None {
			declaration.Add(goType(h.result))
		}
		declaration.Block(w.block(withoutLastReturn(h.body))...)
	}
}

// withoutLastReturn drops a bare return that ends a function anyway.
func withoutLastReturn(body *lang.Node) *lang.Node {
	if last := len(body.Args) - 1; last >= 0 && body.Args[last] == bareReturn {
		return with(body, body.Args[:last]...)
	}
	return body
}
