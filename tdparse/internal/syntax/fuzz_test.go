package syntax_test

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/limit"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// FuzzParse checks that an error is located, and that no statement follows a fatal one.
func FuzzParse(f *testing.F) {
	f.Add("class C<int a = 1, list<bits<2>> b> : D<a, x = [1]<int>>, E { field int f; let append f{1-0} = (op:$o a.b[0...1], $n); }")
	f.Add("multiclass M : N<1> { defm a # b : M, C; foreach i = {1, 2...3} in if !cond(i: 1) then def; else { dump [{x}]; } }")
	f.Add("#ifndef G\n#define G\ninclude \"self\"\n#else\nlet a<1> = {0b1, ?}, b = !switch(1, 2: 3, 4) in defset list<C> S = {}\n#endif")
	f.Add(`deftype T = int; /* a /* b */ */ defvar s = "a\n" "b" # 0x1F; assert !cast<T>(-1), s; // end`)
	f.Fuzz(func(t *testing.T, text string) {
		limits := &limit.Set{Source: limit.Limit{Max: 1 << 18}, Tokens: limit.Limit{Max: 1 << 12}, Nesting: limit.Limit{Max: 20}}
		lex, err := lexer.New(t.Context(), "self", lexer.Config{Files: new(source.Set), Limits: limits, ReadFile: func(path string) ([]byte, error) {
			if path != "self" {
				return nil, fs.ErrNotExist
			}
			return []byte(text), nil
		}})
		if err != nil {
			t.Skip("too long")
		}
		failed := false
		for s := range syntax.Parse(lex, limits) {
			bad, isBad := s.(*syntax.Bad)
			if failed && !isBad {
				t.Fatalf("a %T follows an error", s)
			}
			if isBad && bad.Err != nil {
				p, ok := errors.AsType[*source.Problem](bad.Err)
				if !ok || p.Pos == 0 {
					t.Fatalf("the error has no position: %v", bad.Err)
				}
				failed = failed || p.Fatal
			}
		}
	})
}
