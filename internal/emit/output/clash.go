package output

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// checkClashes fails if a generated file that is to stay declares what a new one does.
func checkClashes(files map[string][]byte, staying []Change) error {
	if len(staying) == 0 {
		return nil
	}
	declared := map[string]bool{}
	for _, text := range files {
		for _, name := range declarations(text) {
			declared[name] = true
		}
	}
	for _, other := range staying {
		names := declarations(other.Old)
		if at := slices.IndexFunc(names, func(name string) bool { return declared[name] }); at >= 0 {
			return fmt.Errorf("%s, which tdgen wrote, already declares %s; delete the earlier output, or choose another directory", other.Path, names[at])
		}
	}
	return nil
}

// declarations returns the package-level names of a file, as far as it parses.
func declarations(text []byte) []string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	var names []string
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, id := range spec.Names {
						names = append(names, id.Name)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}
