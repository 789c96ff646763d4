package codeobject

import (
	"debug/dwarf"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// ParameterTypes returns the C type of each explicit argument, such as "float*",
// or "" where nothing says. It tries DWARF, which sees through typedefs, then a
// C++ kernel's symbol, and then the metadata. Without metadata it returns nil.
func (k *Kernel) ParameterTypes() []string {
	if k.Metadata == nil {
		return nil
	}
	var types []string
	for _, a := range k.Metadata.Args {
		if !a.Hidden() {
			types = append(types, a.TypeName)
		}
	}
	for _, better := range [][]string{typesInSymbol(k.Name), k.Object.debugInfo().parameterTypes(k.Entry)} {
		for i, name := range better {
			if len(better) == len(types) && name != "" { // an empty struct takes no argument
				types[i] = name
			}
		}
	}
	return types
}

func typesInSymbol(symbol string) (types []string) {
	tree, err := demangle.ToAST(symbol)
	if err != nil {
		return nil
	}
	if typed, ok := tree.(*demangle.Typed); ok {
		if function, ok := typed.Type.(*demangle.FunctionType); ok {
			for _, parameter := range function.Args {
				types = append(types, demangle.ASTToString(parameter, maxDemangled))
			}
		}
	}
	return types
}

func (d *debugInfo) parameterTypes(entry uint64) (types []string) {
	d.at(entry, func(_ *unit, around []scope) {
		if len(around) == 0 || !around[0].entry.Children {
			return
		}
		r := d.data.Reader()
		r.Seek(around[0].entry.Offset)
		_, _ = r.Next() // the function, which has been read before
		for e, _ := r.Next(); e != nil && e.Tag != 0; e, _ = r.Next() {
			if r.SkipChildren(); e.Tag == dwarf.TagFormalParameter {
				types = append(types, d.typeName(d.follow(d.attribute(e, dwarf.AttrType))))
			}
		}
	})
	return types
}

// typeName names a number, or a pointer to one. A vector counts as its element.
func (d *debugInfo) typeName(t *dwarf.Entry) string {
	const maxDepth = 32
	transparent := []dwarf.Tag{dwarf.TagTypedef, dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagAtomicType, dwarf.TagArrayType}
	pointers := 0
	for i := 0; t != nil && i < maxDepth; i, t = i+1, d.follow(t.Val(dwarf.AttrType)) {
		switch name, _ := t.Val(dwarf.AttrName).(string); {
		case t.Tag == dwarf.TagBaseType:
			return name + strings.Repeat("*", pointers)
		case t.Tag == dwarf.TagPointerType:
			pointers++
		case !slices.Contains(transparent, t.Tag):
			return ""
		}
	}
	return ""
}
