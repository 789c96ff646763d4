package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// A Package is Go source that is yet to be written.
type Package struct {
	Kind     Kind // Target if empty
	Name     string
	FileName string   // if set, the one file that holds every part
	Doc      string   // the package comment, line for line; it goes with the first part
	Imports  []string // paths that need no alias, as each ends in its package's name
	Parts    []Part

	// Texts are files for the parts to embed, by base name, such as "trees_gen.txt".
	// Each gets the two lines of the header. A package in one file can have none.
	Texts map[string][]byte
}

const partSuffix = "_gen.go"

func (p Package) kindLine() string {
	if p.FileName != "" {
		return kindPrefix + string(Single)
	}
	return kindPrefix + string(cmp.Or(p.Kind, Target))
}

// A Part is one kind of table, with the code that reads it. Its file is Name_gen.go.
type Part struct {
	Name string
	Emit func(*jen.File) // runs beside the Emit of the parts in other files
}

// Render returns the formatted source, by base name.
func (p Package) Render() (map[string][]byte, error) {
	groups := map[string][]Part{}
	for _, part := range p.Parts {
		name := cmp.Or(p.FileName, part.Name+partSuffix)
		groups[name] = append(groups[name], part)
	}
	var (
		files   = map[string][]byte{}
		errs    []error
		mu      sync.Mutex
		writers sync.WaitGroup
	)
	for name, group := range groups {
		writers.Go(func() {
			text, err := p.renderFile(group)
			mu.Lock()
			defer mu.Unlock()
			if files[name] = text; err != nil {
				errs = append(errs, fmt.Errorf("generating %s: %.300w", name, err))
			}
		})
	}
	writers.Wait()
	for name, text := range p.Texts {
		files[name] = append([]byte(Header+"\n"+p.kindLine()+"\n"), text...)
	}
	return files, errors.Join(errs...)
}

func (p Package) renderFile(parts []Part) ([]byte, error) {
	f := jen.NewFile(p.Name)
	f.HeaderComment(Header)
	f.HeaderComment(p.kindLine())
	for _, imported := range p.Imports {
		f.ImportName(imported, path.Base(imported))
	}
	// A command's package comment is its manual, which is not ours to write.
	if parts[0].Name == p.Parts[0].Name && p.Doc != "" && p.Name != "main" {
		for line := range strings.Lines(gosrc.Comment(p.Doc).GoString()) {
			f.PackageComment(strings.TrimSpace(line))
		}
	}
	for _, part := range parts {
		part.Emit(f)
	}
	var text bytes.Buffer
	err := f.Render(&text)
	return text.Bytes(), err
}
