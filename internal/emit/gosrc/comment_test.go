package gosrc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

func TestCommentKeepsWordsAndDropsControls(t *testing.T) {
	for text, want := range map[string]string{
		"می\u200cشود":   "// می\u200cشود",
		"👩\u200d🔧":      "// 👩\u200d🔧",
		"a\u202eb\x00c": "// a\ufffdb\ufffdc",
		"a\rb":          "// a b",
		"go:build x":    "// go:build x",
	} {
		if got := strings.TrimSpace(fmt.Sprintf("%#v", gosrc.Comment(text))); got != want {
			t.Errorf("Comment(%q) = %q, want %q", text, got, want)
		}
	}
}
