package lang

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
)

// codeVersion starts the code of a definition. Users keep generated code, so
// Decode must go on reading every version that was released.
const codeVersion = "1"

var formWords = [...]string{Element: "at", Call: "call", Declare: "var", Assign: "=", If: "if", For: "for", Block: "do"}

// options returns a definition's switches, by their words in its code.
func (d *Definition) options() [4]option {
	return [...]option{
		{"ignores-exec", &d.IgnoresExec}, {"ignores-clamp", &d.IgnoresClamp},
		{"ignores-omod", &d.IgnoresOmod}, {"clears-half", &d.ClearsHalf},
	}
}

type option struct {
	word string
	on   *bool
}

// Code returns the definition as generated Go holds it: the operation, and then
// each function, which many operations can share. For example:
//
//	1 vector (d:u32 a:u32) (do (= d (add:u32 a 1:u32)))
//
// Definitions with the same code have the same meaning.
func (d *Definition) Code() []string {
	var text strings.Builder
	text.WriteString(codeVersion + " " + string(d.Scope))
	for _, option := range d.options() {
		if *option.on {
			text.WriteString(" " + option.word)
		}
	}
	operands := make([]string, len(d.Operands))
	for i, o := range d.Operands {
		if o.Optional {
			o.Name += "?"
		}
		operands[i] = o.Name + ":" + o.Type.String()
	}
	fmt.Fprintf(&text, " (%s) %s", strings.Join(operands, " "), d.Body)
	code := []string{text.String()}
	for _, f := range d.Functions {
		code = append(code, fmt.Sprintf("%s (%s) %s", typed(f.Name, f.Result), strings.Join(f.Params, " "), f.Body))
	}
	return code
}

func typed(word string, t Type) string {
	if t.Kind == None {
		return word
	}
	return word + ":" + t.String()
}

// String returns the node's code.
func (n *Node) String() string {
	var text strings.Builder
	n.write(&text)
	return text.String()
}

func (n *Node) write(text *strings.Builder) {
	switch n.Form {
	case Const:
		digits := strconv.FormatUint(n.Value, 10)
		if n.Value > 255 {
			digits = "0x" + strconv.FormatUint(n.Value, 16)
		}
		text.WriteString(typed(digits, n.Type))
		return
	case Text:
		text.WriteString(strconv.Quote(n.Name))
		return
	case Variable:
		text.WriteString(n.Name)
		return
	case Apply:
		text.WriteString("(" + typed(n.Primitive.Name, n.Type))
	case Declare:
		text.WriteString("(" + formWords[n.Form] + " " + typed(n.Name, n.Type))
	case Call, For:
		text.WriteString("(" + formWords[n.Form] + " " + n.Name)
	default:
		text.WriteString("(" + formWords[n.Form])
	}
	for _, arg := range n.Args {
		text.WriteByte(' ')
		arg.write(text)
	}
	text.WriteByte(')')
}

// Digest returns a checksum of an operation's statements and of the code that was made of them.
func Digest(statements string, code []string) string {
	sum := crc32.ChecksumIEEE([]byte(statements + "\x00" + strings.Join(code, "\x00")))
	return fmt.Sprintf("%08x", sum)
}
