package mcset

import (
	"cmp"
	"regexp"
	"strings"
)

// In an AsmString, these are an escape, an operand, and a choice of variants such as {att|intel}.
var asmStringToken = regexp.MustCompile(`\\.|\$\$|\$\{(\w+)(?::\w*)?\}|\$(\w+)|[{|}$]`)

// rewriteSyntax turns the first variant of an AsmString into the syntax of package mc.
func rewriteSyntax(asm string, operand func(before, name string) (string, error)) (string, error) {
	var out strings.Builder
	inChoice, variant, next := false, 0, 0
	write := func(text string) {
		if variant == 0 {
			out.WriteString(text)
		}
	}
	for _, at := range asmStringToken.FindAllStringIndex(asm, -1) {
		write(asm[next:at[0]])
		next = at[1]
		switch token := asm[at[0]:at[1]]; {
		case token == "$$" || token == `\$` || token == "$":
			write("$$")
		case token[0] == '\\':
			write(token[1:])
		case token == "{":
			inChoice = true
		case token == "|" && inChoice:
			variant++
		case token == "}" && inChoice:
			inChoice, variant = false, 0
		case token[0] != '$':
			write(token)
		case variant == 0:
			name := asmStringToken.FindStringSubmatch(token)
			text, err := operand(out.String(), cmp.Or(name[1], name[2]))
			if err != nil {
				return "", err
			}
			write(text)
		}
	}
	write(asm[next:])
	syntax := strings.TrimSpace(out.String())
	if syntax == "" || strings.Contains(syntax, "\n") {
		return "", skip{"syntax", "its AsmString is not one line of text"}
	}
	return syntax, nil
}
