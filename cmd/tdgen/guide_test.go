package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// TestGuide follows each walkthrough as a reader would, in a module that has tdgen as a tool.
func TestGuide(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/guide/*.md")
	if len(pages) == 0 {
		t.Fatal("there are no walkthroughs")
	}
	for _, path := range pages {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".md"), func(t *testing.T) {
			t.Parallel()
			page := readPage(t, path)
			m := testenv.NewModule(t)
			m.Go("mod", "edit", "-module=example", "-tool="+commandPath)
			follow(t, m, page)
		})
	}
}

// TestReadme starts from an empty directory, as a newcomer does.
func TestReadme(t *testing.T) {
	m := testenv.ModuleAt(t, t.TempDir())
	testenv.NewModule(t).Go("mod", "download")
	// The module cache has all that tdgen needs, so it serves as the proxy.
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(strings.TrimSpace(m.Go("env", "GOMODCACHE")))+"/cache/download")
	t.Setenv("GONOSUMDB", "*")
	follow(t, m, readPage(t, "../../README.md"))
}

// readPage returns a page with the test's own places for the clone and for LLVM.
func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(text), "../tdgen", testenv.Checkout(t))
	if strings.Contains(page, "<!-- needs LLVM -->") {
		page = strings.ReplaceAll(page, "-llvm 22.1.3", "-llvm "+testenv.Shared(t, "llvm-22"))
		page = strings.ReplaceAll(page, "TDGEN_LLVM=22.1.3", "TDGEN_LLVM="+testenv.Shared(t, "llvm-22"))
	}
	return page
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: file=(\\S+))?\n(.*?)^```$")
	prompt      = regexp.MustCompile(`(?m)^\$ `)
	commandLine = regexp.MustCompile(`^(?:.*\\\n)*.*\n`)
)

// follow writes the blocks that name a file, and runs the commands of those that show a console.
func follow(t *testing.T, m *testenv.Module, page string) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the commands are for sh")
	}
	commands := 0
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch language, file, text := block[1], block[2], block[3]; {
		case file != "":
			m.Write(filepath.Dir(file), map[string][]byte{filepath.Base(file): []byte(text)})
		case language == "console":
			for _, step := range prompt.Split(text, -1)[1:] {
				command := commandLine.FindString(step)
				if got, want := m.Run("sh", "-c", command), step[len(command):]; !shows(want, got) {
					t.Fatalf("$ %sprints:\n%.4000s\nbut the page has:\n%s", command, got, want)
				}
				commands++
			}
		}
	}
	if commands == 0 {
		t.Error("the page has no commands")
	}
}

// shows reports whether a page's lines are some output, where "..." stands for any lines.
func shows(page, output string) bool {
	pattern := `\A`
	for line := range strings.Lines(page) {
		if line = strings.TrimRight(line, " \t\n"); line == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line) + `[ \t]*\n`
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(output)
}
