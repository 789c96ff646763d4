package classes

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	model "github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

var everything = flag.Bool("everything", false, "compare all of MLIR's dialects and AMDGPU's tables with LLVM, which takes minutes")

// A source is a file that llvm-tblgen reads too.
type source struct {
	path string
	dirs []string
}

func llvmSource(t *testing.T, name string) source {
	path := testenv.Shared(t, "llvm-22/llvm/"+name)
	return source{path, []string{filepath.Dir(path), testenv.Shared(t, "llvm-22/llvm/include")}}
}

func (s source) load(t *testing.T) *tdparse.Records {
	return load(t, s.path, tdparse.Options{IncludeDirs: s.dirs})
}

func (s source) tblgen(t *testing.T, args ...string) (string, error) {
	for _, dir := range s.dirs {
		args = append(args, "-I", dir)
	}
	out, err := exec.Command(testenv.Tool(t, "llvm-tblgen"), append(args, s.path)...).Output()
	return string(out), err
}

func mlirSources(t *testing.T) []source {
	tool, err := filepath.EvalSymlinks(testenv.Tool(t, "llvm-tblgen"))
	if err != nil {
		t.Fatal(err)
	}
	include := filepath.Join(tool, "../../include")
	patterns := []string{"Arith/IR/ArithOps.td", "SCF/IR/SCFOps.td", "GPU/IR/GPUOps.td"}
	if *everything {
		patterns = []string{"*/*Ops.td", "*/IR/*Ops.td", "*/Transforms/Passes.td"}
	}
	var sources []source
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(include, "mlir/Dialect", pattern))
		if len(paths) == 0 {
			t.Fatalf("no %s: install libmlir-22-dev", pattern)
		}
		for _, path := range paths {
			sources = append(sources, source{path, []string{include, testenv.Shared(t, "llvm-22/llvm/include")}})
		}
	}
	return sources
}

// TestValuesAgainstLLVM generates the classes of some files, and compares each field of each def with --dump-json.
func TestValuesAgainstLLVM(t *testing.T) {
	t.Parallel()
	sources := append(mlirSources(t), llvmSource(t, "lib/Target/Sparc/Sparc.td"), source{path: "testdata/awkward.td"})
	if *everything {
		sources = append(sources, llvmSource(t, "lib/Target/BPF/BPF.td"))
	}
	compareValues(t, sources, distinctClasses)
}

// TestLanguageTestsAgainstLLVM does the same for LLVM's tests of the language, which hold its oddest values.
func TestLanguageTestsAgainstLLVM(t *testing.T) {
	if !*everything {
		t.Skip("needs -everything")
	}
	paths, _ := filepath.Glob(testenv.Shared(t, "llvm-22/llvm/test/TableGen") + "/*.td")
	var sources []source
	for _, path := range paths {
		if !strings.Contains(string(readFile(t, path)), `include "`) {
			sources = append(sources, source{path: path})
		}
	}
	compareValues(t, sources, func(recs *tdparse.Records) (names []string) {
		for _, c := range recs.Classes() {
			names = append(names, c.Name())
		}
		return names
	})
}

func compareValues(t *testing.T, sources []source, classes func(*tdparse.Records) []string) {
	m := newModule(t)
	var imports, packages strings.Builder
	for i, s := range sources {
		dump := filepath.Join(m.Dir, fmt.Sprint(i, filepath.Base(s.path), ".json"))
		if _, err := s.tblgen(t, "--dump-json", "-o", dump); err != nil {
			if !*everything {
				t.Fatalf("%s: %v", s.path, err)
			}
			t.Logf("llvm-tblgen cannot read %s alone", s.path)
			continue
		}
		recs := s.load(t)
		if len(recs.Classes()) == 0 {
			continue
		}
		set, files := generate(t, recs, classes(recs)...)
		checkFormatted(t, files, "classes_gen.go")
		pkg, n := fmt.Sprint("p", i), newNames(set)
		m.Write(pkg, files)
		fmt.Fprintf(&imports, "import %s %q\n", pkg, "user/"+pkg)
		fmt.Fprintf(&packages, "%q: {\n", dump)
		for _, c := range set.Classes {
			var fields []string
			for f := range recs.Class(c.Name).Fields() {
				fields = append(fields, f.Name)
			}
			fmt.Fprintf(&packages, "newClass(%q, %#v, %s.%s(), %[3]s.%[5]s),\n", c.Name, fields, pkg, n.classes[c].all, n.classes[c].lookup)
		}
		packages.WriteString("},\n")
	}
	m.Write(".", map[string][]byte{
		"main.go":     readFile(t, "testdata/values.go"),
		"packages.go": fmt.Appendf(nil, "package main\n%svar packages = map[string][]class{\n%s}\n", &imports, &packages),
	})
	out := run(t, m)
	if !regexp.MustCompile(`^compared \d{3,}\n$`).MatchString(out) {
		t.Errorf("%.4000s", out)
	}
	t.Logf("%d files: %.40s", strings.Count(imports.String(), "\n"), out)
}

// distinctClasses returns the classes that have no parents, which between them hold every
// def, and a few subclasses with many fields. The intrinsics that every target includes are left out, for time.
func distinctClasses(recs *tdparse.Records) []string {
	var names []string
	for _, c := range recs.Classes() {
		isRoot := len(c.Superclasses()) == 0 && !slices.Contains([]string{"GenericEnum", "GenericTable", "SearchIndex"}, c.Name())
		isIntrinsic := strings.HasPrefix(filepath.Base(c.Locations()[0].File), "Intrinsics")
		if !isIntrinsic && (isRoot || slices.Contains([]string{"InstSP", "InstBPF", "Attr", "Type", "OpInterface"}, c.Name())) && len(recs.DerivedFrom(c.Name())) > 0 {
			names = append(names, c.Name())
		}
	}
	return names
}

// TestTablesAgainstLLVM compares enums, rows and lookups with --gen-searchable-tables.
func TestTablesAgainstLLVM(t *testing.T) {
	t.Parallel()
	names := []string{"test/TableGen/generic-tables.td", "test/TableGen/generic-tables-instruction.td", "lib/Target/Sparc/Sparc.td", "lib/Target/RISCV/RISCV.td"}
	if *everything {
		names = append(names, "lib/Target/AMDGPU/AMDGPU.td")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			s := llvmSource(t, name)
			cpp, err := s.tblgen(t, "--gen-searchable-tables")
			if err != nil {
				t.Fatal(err)
			}
			set, files := generate(t, s.load(t))
			m := newModule(t)
			m.Write("p", files)
			m.Write(".", map[string][]byte{"rows.go": readFile(t, "testdata/rows.go"), "main.go": printingProgram(set)})
			got := map[string][]string{}
			for line := range strings.Lines(run(t, m)) {
				name, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
				got[name] = append(got[name], text)
			}
			want := readSearchable(cpp, set)
			for name := range want {
				if !slices.Equal(want[name], got[name]) {
					t.Errorf("%s (-LLVM +tdgen):\n%.1500s", name, cmp.Diff(want[name], got[name]))
				}
			}
			if len(got) != len(want) || len(want) == 0 {
				t.Errorf("%d entries, tables and lookups, want %d", len(got), len(want))
			}
			t.Logf("%d enums and %d tables", len(set.Enums), len(set.Tables))
		})
	}
}

func printingProgram(set *model.Set) []byte {
	n, text := newNames(set), []byte("package main\nimport \"user/p\"\nfunc main() {\n")
	for _, e := range set.Enums {
		for _, entry := range e.Entries {
			text = fmt.Appendf(text, "printEntry(%q, %q, p.%s)\n", e.Name, entry.Name, *n.entries[entry])
		}
	}
	for _, table := range set.Tables {
		text = fmt.Appendf(text, "printTable(%q, p.%s()", table.Name, n.tables[table].all)
		for _, index := range table.Indexes {
			text = fmt.Appendf(text, ", lookup{%q, p.%s, %#v}", index.Name, *n.indexes[index], index.Key)
		}
		text = append(text, ")\n"...)
	}
	return append(text, "}\n"...)
}

var (
	cppEnum  = regexp.MustCompile(`(?ms)^enum (\w+)[^{]*\{\n(.*?)^\};`)
	cppEntry = regexp.MustCompile(`(?m)^  (\w+) = (-?\d+),$`)
	cppTable = regexp.MustCompile(`(?ms)^constexpr \S+ (\w+)\[\] = \{\n(.*?)^ \};`)
	cppRow   = regexp.MustCompile(`(?m)^  \{ (.*) \}, // \d+$`)
	cppIndex = regexp.MustCompile(`(?ms)(\w+)\([^\n]*\) \{\n  struct IndexType .*? Index\[\] = \{\n(.*?)^  \};`)
	cppKey   = regexp.MustCompile(`(?m)^    \{ (.*), (\d+) \},$`)
)

// readSearchable returns the lines that testdata/rows.go should print for each name.
// For a lookup, these are the row that each row's key finds.
func readSearchable(cpp string, set *model.Set) map[string][]string {
	lines := map[string][]string{}
	for _, enum := range cppEnum.FindAllStringSubmatch(cpp, -1) {
		for _, entry := range cppEntry.FindAllStringSubmatch(enum[2], -1) {
			lines[enum[1]+"."+entry[1]] = []string{entry[2]}
		}
	}
	plain := strings.NewReplacer(`"`, "", "Intrinsic::", "")
	for _, table := range cppTable.FindAllStringSubmatch(cpp, -1) {
		for _, row := range cppRow.FindAllStringSubmatch(table[2], -1) {
			lines[table[1]] = append(lines[table[1]], plain.Replace(row[1]))
		}
	}
	for _, index := range cppIndex.FindAllStringSubmatch(cpp, -1) {
		keys, first := cppKey.FindAllStringSubmatch(index[2], -1), map[string]string{}
		lines[index[1]] = make([]string, len(keys))
		for _, key := range keys {
			if first[key[1]] == "" {
				first[key[1]] = key[2]
			}
			row, _ := strconv.Atoi(key[2])
			lines[index[1]][row] = first[key[1]]
		}
	}
	// A primary key has no index in C++, as the table is sorted by it.
	for _, table := range set.Tables {
		for _, index := range table.Indexes {
			if !index.Primary {
				continue
			}
			first, overload := map[string]string{}, lines[index.Name]
			lines[index.Name] = nil
			for i, row := range lines[table.Name] {
				cells, key := strings.Split(row, ", "), ""
				for _, column := range index.Key {
					key += cells[column] + ", "
				}
				if first[key] == "" {
					first[key] = strconv.Itoa(i)
				}
				lines[index.Name] = append(lines[index.Name], first[key])
			}
			lines[index.Name] = append(lines[index.Name], overload...)
		}
	}
	return lines
}
