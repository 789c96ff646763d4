package engine

import (
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// ReadOperations returns the operations in the text that a generated package
// embeds, each with its compiled scan if scans has one. Generated code calls it.
//
// The text is paragraphs of lines, and each line starts with a word that says what
// it holds. Later releases go on reading it. Damage to an operation's statements
// or code is an error when that operation is executed.
func ReadOperations(text string, scans map[isa.Op]func(dst, src, masks []uint32, exec uint64, clamp bool)) []Operation {
	text = strings.ReplaceAll(text, "\r\n", "\n") // as a checkout on Windows has it
	operations := make([]Operation, 0, strings.Count(text, "\nop "))
	functions := map[string]string{}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		var o Operation
		for paragraph != "" {
			var line string
			line, paragraph, _ = strings.Cut(paragraph, "\n")
			switch key, value, _ := strings.Cut(line, " "); key {
			case "func":
				label, code, _ := strings.Cut(value, " ")
				functions[label] = code
			case "op":
				o.Op, o.Scan = isa.Op(value), scans[isa.Op(value)]
			case "id":
				o.ID, o.Digest, _ = strings.Cut(value, " ")
			case "source":
				o.Source, _ = strconv.Unquote(value)
			case "assumed":
				assumed, _ := strconv.Unquote(value)
				o.Assumed = append(o.Assumed, assumed)
			case "inexact":
				o.Inexact = true
			case "code":
				o.Code = []string{value}
			case "calls":
				o.Code = append(make([]string, 0, 2+strings.Count(value, " ")), o.Code...)
				for label := range strings.SplitSeq(value, " ") {
					o.Code = append(o.Code, functions[label])
				}
			case "statements":
				o.Statements, paragraph = strings.TrimSuffix(paragraph, "\n"), ""
			}
		}
		if o.Op != "" {
			operations = append(operations, o)
		}
	}
	return operations
}
