package launchio

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/launch"
)

func TestSplitParts(t *testing.T) {
	for text, want := range map[string][]string{
		"{i8:2,f32[0,0],i32:5}":              {"i8:2", "f32[0,0]", "i32:5"},
		"{ u32:640, 480 , {a:1,b:2}, [c:3]}": {"u32:640, 480", "{a:1,b:2}", "[c:3]"},
		"[in:a,b.bin,u64:0]":                 {"in:a,b.bin", "u64:0"},
		"{f32[1}":                            nil,
		"{i8:1}x":                            nil,
		strings.Repeat("[", 1e5):             nil,
	} {
		if got, err := splitParts(text); !cmp.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%.40s gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestParseCode(t *testing.T) {
	at := launch.Location{
		Address: 0x120, Symbol: "_Z1kPf",
		Frame:     codeobject.Frame{Function: "void tile::load<4>(float*)", File: "src/tile.h", Line: 7},
		InlinedAt: []codeobject.Frame{{Function: "k(float*)", File: "k.hip", Line: 30}},
	}
	for text, want := range map[string]bool{
		"0x100-0x120": true, "0x120": true, "0x124-0x200": false,
		"7": true, "25-35": true, "8-29": false, "tile.h:7": true, "k.hip:7": false, "ile.h:7": false,
		"_Z1kPf": true, "k": true, "load": true, "tile::load<4>": true, "oad": false, "float": false,
	} {
		if contains, err := ParseCode(text); err != nil || contains(at) != want {
			t.Errorf("%s: want %v; the error is %v", text, want, err)
		}
	}
}

func FuzzParseArguments(f *testing.F) {
	for _, text := range []string{"{i8:2,[f32[0*2,nan],local:4],u32:1,2}", "out:a:b.npy:f16:2x3", "bytes:00ff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := parser{listRoom: 1 << 10, outputRoom: 1 << 10}
		if arguments, err := p.parseAll([]string{text}, ""); err == nil {
			if len(Args(arguments)) != 1 || PrintLists(io.Discard, arguments) != nil {
				t.Errorf("%q is not one argument", text)
			}
		}
	})
}
