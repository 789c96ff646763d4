package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// The README's example says what each of its statements prints, in a comment.
func TestReadmeExample(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, code, _ := strings.Cut(string(readme), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	want := ""
	for _, comment := range regexp.MustCompile(`fmt\.Print.*// (.*\n)`).FindAllStringSubmatch(code, -1) {
		want += comment[1]
	}
	m := testenv.NewModule(t)
	m.Write(".", map[string][]byte{"main.go": []byte(`package main
import ("fmt"; "github.com/tdgen/tdgen/generated/amdgpu")
func main() {` + code + "}")})
	if diff := cmp.Diff(want, m.Go("run", ".")); diff != "" {
		t.Errorf("(-README +printed):\n%s", diff)
	}
}
