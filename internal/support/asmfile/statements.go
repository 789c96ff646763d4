package asmfile

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A Statement is an instruction, or else a label or a directive.
type Statement struct {
	Line   Line
	Column int
	Text   string // without comments; a label ends with a colon, and a directive starts with a dot

	IsInstruction bool
}

// Parse assembles an instruction, and places any fault in its file.
func (s Statement) Parse(target *isa.Target) (isa.Inst, *Error) {
	in, err := target.Parse(s.Text)
	var fault *isa.Error
	if errors.As(err, &fault) {
		return in, &Error{s.Line, s.Column + fault.Column - 1, fault.Message}
	}
	return in, nil
}

// inertDirectives have no bearing on how instructions read. Any other could, so it is refused.
var inertDirectives = strings.Fields(`.addrsig .addrsig_sym .align .ascii .asciz .balign .bss .byte .comm .data .file .fill
	.global .globl .hidden .ident .loc .local .long .p2align .p2alignl .prefalign .protected .quad .rodata .section .set .short .size
	.sleb128 .space .text .type .uleb128 .weak .zero`)

var inertPrefixes = []string{".cfi_", ".amdgcn_", ".amdgpu_", ".amdhsa_", ".amd_", ".hsa_"}

// blocks holds the directives that start lines of other languages, each with the one that ends them.
var blocks = map[string]string{
	".amdgpu_metadata": ".end_amdgpu_metadata", ".amdgpu_pal_metadata": ".end_amdgpu_pal_metadata",
	".amdhsa_kernel": ".end_amdhsa_kernel", ".amd_kernel_code_t": ".end_amd_kernel_code_t",
}

var label = regexp.MustCompile(`^(?:[\w.$@]+|"[^"]*"):`)

// Statements yields the statements of an assembly file, or in place of one, an error.
// Blocks of metadata are skipped.
func Statements(data []byte) iter.Seq2[Statement, *Error] {
	return func(yield func(Statement, *Error) bool) {
		var r reader
		for line := range lines(data) {
			if r.blockEnd != "" {
				if strings.HasPrefix(strings.TrimSpace(line.Text), r.blockEnd) {
					r.blockEnd, r.unclosed = "", nil
				}
				continue
			}
			for s := range split(line, r.withoutComments(line)) {
				if !yield(s, r.check(s)) {
					return
				}
			}
		}
		if r.unclosed != nil {
			yield(Statement{}, r.unclosed)
		}
	}
}

// A reader remembers what spans lines.
type reader struct {
	blockEnd  string
	inComment bool
	unclosed  *Error // to report if the file ends here
}

// withoutComments blanks a line's comments, so that columns stay as they are.
func (r *reader) withoutComments(line Line) string {
	text, quoted, blank := []byte(line.Text), false, true
	for i := 0; i < len(text); i++ {
		switch rest := line.Text[i:]; {
		case r.inComment && strings.HasPrefix(rest, "*/"):
			r.inComment, r.unclosed = false, nil
			i += copy(text[i:], "  ") - 1
		case r.inComment:
			text[i] = ' '
		case quoted && rest[0] == '\\':
			i++
		case quoted || rest[0] == '"':
			quoted = quoted != (rest[0] == '"')
		case strings.HasPrefix(rest, "/*Invalid register") && !blank && strings.Contains(rest, "*/"):
			i += strings.Index(rest, "*/") + 1 // it is a mark that Parse reads
		case strings.HasPrefix(rest, "/*"):
			r.inComment, r.unclosed = true, &Error{line, i + 1, "this comment does not end"}
			i += copy(text[i:], "  ") - 1
		case rest[0] == ';' || strings.HasPrefix(rest, "//") || rest[0] == '#' && blank:
			return string(text[:i])
		case rest[0] != ' ' && rest[0] != '\t':
			blank = false
		}
	}
	return string(text)
}

// split yields a line's labels, and then what follows them.
func split(line Line, text string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		text = strings.TrimRight(text, " \t")
		for rest := text; ; {
			if rest = strings.TrimLeft(rest, " \t"); rest == "" {
				return
			}
			s := Statement{Line: line, Column: len(text) - len(rest) + 1, Text: label.FindString(rest)}
			if s.Text == "" {
				s.Text, s.IsInstruction = rest, rest[0] != '.'
			}
			if rest = rest[len(s.Text):]; !yield(s) {
				return
			}
		}
	}
}

func (r *reader) check(s Statement) *Error {
	if s.IsInstruction || strings.HasSuffix(s.Text, ":") {
		return nil
	}
	name := strings.Fields(s.Text)[0]
	switch {
	case blocks[name] != "":
		r.blockEnd, r.unclosed = blocks[name], &Error{s.Line, s.Column, name + " has no " + blocks[name]}
	case slices.Contains(inertDirectives, name):
	case slices.ContainsFunc(inertPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
	default:
		return &Error{s.Line, s.Column, fmt.Sprintf("the directive %.40q is not supported", name)}
	}
	return nil
}
