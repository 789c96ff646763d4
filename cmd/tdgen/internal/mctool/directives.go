package mctool

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/objfile"
)

// inertDirectives put no bytes among the instructions.
var inertDirectives = strings.Fields(`.addrsig .addrsig_sym .balign .file .global .globl .hidden .ident .loc .local
	.p2align .protected .size .type .weak`)

func wordsOf(it *Item) []string { return strings.Fields(strings.ReplaceAll(it.Text, ",", " ")) }

func (a *assembler) directive(it *Item) {
	switch words := wordsOf(it); {
	case words[0] == ".text" && len(words) == 1:
		a.section = 0
	case words[0] == ".section" && len(words) > 1:
		a.enterSection(strings.Trim(words[1], `"`), words[2:])
	case words[0] == ".attribute" && len(words) == 3 && (words[1] == "arch" || words[1] == "5"):
		a.setArchitecture(it, strings.Trim(words[2], `"`))
	case words[0] == ".attribute": // the others change no encoding
	case !slices.Contains(inertDirectives, words[0]) && !strings.HasPrefix(words[0], ".cfi_"):
		it.failf(0, "the directive %.40q is not supported here", words[0])
	}
}

// notCode is the section of whatever is not in one of code.
const notCode = -1

func (a *assembler) enterSection(name string, attributes []string) {
	if _, known := a.sections[name]; !known {
		a.sections[name] = notCode
		if objfile.IsPartOf(name, ".text") || name == ".init" || name == ".fini" || len(attributes) > 0 && strings.Contains(attributes[0], "x") {
			a.sections[name] = len(a.sections)
		}
	}
	a.section = a.sections[name]
}

// An Architecture returns the RISC-V machine that ".attribute arch" describes.
type Architecture func(bits int, extensions []string) (*mc.Machine, error)

var (
	architecture = regexp.MustCompile(`^rv(32|64)([ieg]\w*)$`)
	// A name is one letter, or else runs to an underscore. A version such as 2p1 may follow.
	extension = regexp.MustCompile(`[sxz][^_]*|[a-z](?:\d+(?:p\d+)?)?`)
)

func (a *assembler) setArchitecture(it *Item, text string) {
	m := architecture.FindStringSubmatch(text)
	if m == nil {
		it.failf(0, "%.40q is not an architecture such as rv64imac", text)
		return
	}
	extensions := extension.FindAllString(m[2], -1)
	if extensions[0][0] == 'g' {
		extensions = slices.Concat(strings.Fields("i m a f d zicsr zifencei"), extensions[1:])
	}
	bits, _ := strconv.Atoi(m[1])
	if a.machines[text] == nil {
		machine, err := a.architecture(bits, extensions)
		if err != nil {
			it.failf(0, "%v", err)
			return
		}
		a.machines[text] = machine
	}
	a.machine = a.machines[text]
}

// checkAlignment refuses to pad, since no record says which instruction does nothing.
func checkAlignment(it *Item) {
	words := wordsOf(it)
	if len(words) < 2 || words[0] != ".p2align" && words[0] != ".balign" {
		return
	}
	n, err := strconv.ParseUint(words[1], 0, 16)
	if words[0] == ".p2align" {
		n = 1 << min(n, 32)
	}
	if err != nil || n == 0 || uint64(it.address)%n != 0 {
		it.failf(0, "this alignment needs padding, which is not supported")
	}
}
