// Package littest writes the tests that a patch to LLVM needs, in the form
// that LLVM's test runner, lit, reads.
package littest

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/internal/subtarget/featureset"
	"github.com/tdgen/tdgen/tdparse"
)

// A File is one test.
type File struct {
	Name string
	Text []byte
}

// A Suite writes tests for one processor.
type Suite struct {
	model  *model.Model
	modes  []*mode                          // the one that was asked for comes first
	calls  map[*tdparse.Record][]*isel.Node // that patterns match, by intrinsic
	others map[string]*isa.Target           // processors that lack an instruction
}

// A mode is the processor with one wave size and one way to name 16-bit values.
type mode struct {
	*sampler
	attrs  string // for -mattr
	suffix string // of its files' names
}

// plainWord matches what may go into a file's name, a RUN line or a symbol.
var plainWord = regexp.MustCompile(`^[\w.+,-]*$`)

// New returns the suite for a processor. m must have all the processors.
func New(m *model.Model, cpu, attrs string) (*Suite, error) {
	target, err := isa.NewTarget(&m.Set.Tables, cpu, attrs)
	if err != nil {
		return nil, err
	}
	if !plainWord.MatchString(target.Name() + attrs) {
		return nil, fmt.Errorf("%q cannot go in a RUN line", target.Name()+" "+attrs)
	}
	s := &Suite{model: m, others: map[string]*isa.Target{}}
	for _, wave := range waveSettings(target, attrs) {
		for _, halves := range halfSettings(target, attrs) {
			all := strings.Trim(attrs+wave.attr+halves.attr, ",")
			if t, err := isa.NewTarget(&m.Set.Tables, cpu, all); err == nil { // some have only one wave size
				s.modes = append(s.modes, &mode{newSampler(&m.Set.Tables, t), all, wave.suffix + halves.suffix})
			}
		}
	}
	return s, nil
}

type setting struct{ attr, suffix string }

func waveSettings(t *isa.Target, given string) []setting {
	if t.Generation() < 10 || featureset.Switches(given, subtarget.Wave32, subtarget.Wave64) || t.HasFeature("gfx1250-insts") && t.Generation() == 12 {
		return []setting{{}}
	}
	return []setting{{}, {",+wavefrontsize64", "-w64"}}
}

func halfSettings(t *isa.Target, given string) []setting {
	if t.Generation() < 11 || featureset.Switches(given, "real-true16") {
		return []setting{{}}
	}
	return []setting{{",+real-true16", ""}, {",-real-true16", "-fake16"}}
}

// Files returns the tests of what some names stand for.
func (s *Suite) Files(names []string) ([]File, error) {
	subjects, err := s.choose(names)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, inst := range subjects.instructions {
		tests := s.machineCodeTests(inst)
		if len(tests) == 0 {
			return nil, fmt.Errorf("no form of %s both assembles and decodes on %s: tdgen vet may say why", inst.Op, s.cpu())
		}
		files = append(files, tests...)
	}
	for _, i := range subjects.intrinsics {
		files = append(files, s.irTest(i))
	}
	for _, b := range subjects.builtins {
		files = append(files, s.openCLTest(b))
	}
	return files, nil
}

func (s *Suite) cpu() string { return s.modes[0].target.Name() }

// A page is a test while it is written.
type page struct {
	comment string // what starts a comment
	bytes.Buffer
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) remark(format string, args ...any) { p.line(p.comment+" "+format, args...) }

func (p *page) file(name string) File {
	return File{name, append([]byte(p.comment+stamp(p.Bytes())), p.Bytes()...)}
}

func stamp(body []byte) string {
	return fmt.Sprintf(" NOTE: Written by tdgen tests (%08x).\n", crc32.ChecksumIEEE(body))
}

// Untouched reports whether a file's text is as some Suite wrote it, so that
// replacing it loses nobody's work.
func Untouched(text []byte) bool {
	first, body, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	return strings.TrimLeft(first, "/#;")+"\n" == stamp([]byte(body))
}

func attrFlag(attrs string) string {
	if attrs == "" {
		return ""
	}
	return " -mattr=" + attrs
}
