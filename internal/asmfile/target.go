package asmfile

import (
	"regexp"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
	"github.com/tdgen/tdgen/internal/subtarget"
)

var targetID = regexp.MustCompile(`gfx[\w-]+(:\w+[+-])*`)

// checkTarget takes the settings in ".amdgcn_target", unless they contradict the target's.
func (a *assembler) checkTarget(s *scanner) {
	at, text := s.Peek(0), s.quoted()
	named, chosen := targetID.FindString(text), objfile.TargetOf(a.target)
	_, err := subtarget.SettingsOf(named)
	switch id := objfile.ParseTargetID(named); {
	case err != nil:
		s.FailWith(at, err)
	case a.Object && !strings.Contains(text, "-amdhsa-"):
		s.Fail(at, onlyHSA)
	case named == "":
	case !subtarget.Runs(named, chosen.String()) || a.Object && id.Processor != chosen.Processor:
		s.Fail(at, "this file is for %s, but the processor is %s", named, a.target.ID())
	default:
		a.id, err = a.id.With(id)
		s.check(at, err)
	}
}

func (a *assembler) setVersion(s *scanner) {
	if a.Object {
		a.version = int(s.Between(4, objfile.DefaultVersion, "the version of an object that is written"))
	} else {
		a.version = int(s.Between(2, 255, "the version"))
	}
}

// A survey is a pass that has no target, and looks for what the file says that it is for.
type survey struct {
	id       string
	waveSize int
}

// Declared returns the target ID and the wave size that a file says it is for: "" and 0 if it
// does not. The file's conditions may depend on the processor, which is "" if it is not known.
func (sources Sources) Declared(data []byte, processor string) (id string, waveSize int) {
	text := decode(data)
	if !mentions(text, ".amdgcn_target", ".amd_amdgpu_isa", ".amdhsa_wavefront_size32", ".include") {
		return "", 0
	}
	a := newAssembler(text, Options{Sources: sources}, map[string][]byte{}, nil)
	a.survey, a.id = &survey{}, objfile.ParseTargetID(processor)
	a.predefine()
	a.readAll()
	return a.survey.id, a.survey.waveSize
}

// look passes over mistakes, which assembling then reports.
func (found *survey) look(a *assembler, statement Statement, name string) {
	switch name {
	case assignment, ".set", ".equ", ".equiv":
		_ = a.perform(statement, name)
	case ".amdgcn_target", ".amd_amdgpu_isa":
		_ = a.scan(statement, func(s *scanner) {
			if id := targetID.FindString(s.quoted()); found.id == "" {
				if found.id = id; a.id.Processor == "" {
					a.id = objfile.ParseTargetID(id)
					a.predefineVersion()
				}
			}
		})
	case ".amdhsa_wavefront_size32":
		_ = a.scan(statement, func(s *scanner) {
			if is32 := s.Expr() != 0; s.Fault == nil && found.waveSize == 0 {
				found.waveSize = 64 >> asmtext.Bit(is32)
			}
		})
	}
	a.stopped = a.stopped || found.id != "" && found.waveSize != 0
}

// HasKernel reports whether a file may have an .amdhsa_kernel block.
func HasKernel(data []byte) bool { return mentions(decode(data), ".amdhsa_kernel", ".include") }

func mentions(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
