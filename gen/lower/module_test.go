package lower_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A function is one of those in LLVM's tests.
type function struct {
	name   string
	text   string // its IR, without comments
	params []param
	result *node             // what it returns or stores
	checks map[string]string // the assembly that the test expects, by FileCheck prefix
}

type param struct {
	name, typ string
	inreg     bool
}

const irType = `(?:<\d+ x \w+>|ptr addrspace\(\d\)|\w+)`

var (
	definition = regexp.MustCompile(`(?ms)^define [^\n]*@(\w+)\(([^\n]*)\) \{\n(.*?)^\}`)
	typedValue = regexp.MustCompile(`(` + irType + `)( inreg)? ([%\w.-]+)(?:,|$| to )`)
	operation  = regexp.MustCompile(`^(%[\w.]+) = (?:call (?:nnan )?(` + irType + `) @([\w.]+)\((.*)\)|(\w+) (.*?)(?: to (` + irType + `))?)$`)
	checkLine  = regexp.MustCompile(`^; ([\w-]+)-NEXT: +(.*)`)
	vectorType = regexp.MustCompile(`<(\d+) x (\w+)>`)
	typeNames  = strings.NewReplacer("bfloat", "bf16", "float", "f32", "half", "f16", "double", "f64", "ptr addrspace(", "p", ")", "", "ptr", "p0")
)

func shortType(ir string) string { return typeNames.Replace(vectorType.ReplaceAllString(ir, "v$1$2")) }

func readReference(t *testing.T, name string) string {
	text, err := os.ReadFile(testenv.Shared(t, "reference/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// patched returns the pieces of files that a patch leaves. It ends the functions that a hunk cuts short.
func patched(patch string) []string {
	patch = regexp.MustCompile(`(?m)^-.*\n`).ReplaceAllString(patch, "")
	patch = regexp.MustCompile(`(?m)^\+`).ReplaceAllString(patch, "")
	patch = regexp.MustCompile(`(?m)^%\w+ = call .*\n@@`).ReplaceAllStringFunc(patch, func(cut string) string {
		words := strings.Fields(cut)
		return strings.TrimSuffix(cut, "@@") + "ret " + words[3] + " " + words[0] + "\n@@"
	})
	patch = regexp.MustCompile(`(?m)^(ret .*\n)([^}])`).ReplaceAllString(patch, "$1}\n$2")
	return regexp.MustCompile(`(?m)^@@.*\n`).Split(patch, -1)
}

func parseFunctions(modules ...string) []*function {
	var functions []*function
	for _, module := range modules {
		for _, m := range definition.FindAllStringSubmatch(module, -1) {
			f := &function{name: m[1], text: regexp.MustCompile(`(?m)^;.*\n`).ReplaceAllString(m[0], ""), checks: map[string]string{}}
			for _, p := range typedValue.FindAllStringSubmatch(m[2], -1) {
				f.params = append(f.params, param{p[3], shortType(p[1]), p[2] != ""})
			}
			f.parseBody(m[3])
			functions = append(functions, f)
		}
	}
	return functions
}

func (f *function) parseBody(body string) {
	values := map[string]*node{}
	operands := func(text string) (nodes []*node) {
		for _, m := range typedValue.FindAllStringSubmatch(text, -1) {
			if values[m[3]] != nil {
				nodes = append(nodes, values[m[3]])
			} else {
				nodes = append(nodes, &node{word: m[3], typ: shortType(m[1])})
			}
		}
		return nodes
	}
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		verb, rest, _ := strings.Cut(line, " ")
		if m := checkLine.FindStringSubmatch(line); m != nil {
			f.checks[m[1]] += m[2] + "\n"
		} else if m := operation.FindStringSubmatch(line); m != nil {
			n := &node{word: m[3] + m[5], typ: shortType(m[2] + m[7]), args: operands(m[4] + m[6])}
			if n.word == "extractelement" {
				n.typ, _, _ = shape(n.args[0].typ)
			} else if n.typ == "" {
				n.typ = n.args[0].typ
			}
			values[m[1]] = n
		} else if verb == "store" || verb == "ret" && rest != "void" {
			f.result = operands(rest)[0]
		}
	}
}
