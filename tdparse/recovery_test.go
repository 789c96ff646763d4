package tdparse_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/tdparse"
)

func TestSeveralErrors(t *testing.T) {
	for text := range strings.SplitSeq(readFile(t, "testdata/recovery.txt"), "---\n") {
		text = strings.TrimSpace(text)
		want, got := map[int]int{}, map[int]int{}
		for i, line := range strings.Split(text, "\n") {
			if _, marks, found := strings.Cut(line, "// !"); found {
				want[i+1] = 1 + len(marks)
			}
		}
		_, err := files{root: text}.load(t, tdparse.Options{})
		for _, d := range diagnosticOf(t, err).All() {
			got[d.Pos.Line]++
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("errors by line (-want +got):\n%s\n%s\n%v", diff, text, err)
		}
	}
}

func TestTheFirstErrorPrintsAll(t *testing.T) {
	records, err := files{root: "def A : X;\ndef B : Y;"}.load(t, tdparse.Options{})
	const first, second = "main.td:1:9: error: unknown class 'X'\ndef A : X;\n        ^", "main.td:2:9: error: unknown class 'Y'\ndef B : Y;\n        ^"
	if got := diagnosticOf(t, err).Error(); records != nil || got != first+"\n"+second {
		t.Errorf("got the records %v and the error\n%s", records, got)
	}
	if got := diagnosticOf(t, err).All()[0].Error(); got != first {
		t.Errorf("the first alone is\n%s", got)
	}
}

func TestErrorsAreBounded(t *testing.T) {
	for _, statement := range []string{"def A%d : C%d;", "def A%d : %d;"} {
		_, err := files{root: numbered(statement, 5000)}.load(t, tdparse.Options{})
		if all := diagnosticOf(t, err).All(); len(all) != 50 || !strings.Contains(err.Error(), "stopping after 50 errors") {
			t.Errorf("%s gives %d errors, ending with\n%v", statement, len(all), all[len(all)-1])
		}
	}
}
