// Package show answers questions about the definitions: it lists things, and
// gathers what is known of one name into a card.
package show

import "github.com/tdgen/tdgen/internal/extract/model"

// A Card holds a chain from builtins to instructions, a processor, a feature or a record.
type Card struct {
	Name         string        `json:"name"`
	Builtins     []Function    `json:"builtins,omitempty"`
	Intrinsics   []Function    `json:"intrinsics,omitempty"`
	Instructions []Instruction `json:"instructions,omitempty"`
	Processor    *Processor    `json:"processor,omitempty"`
	Feature      *Feature      `json:"feature,omitempty"`
	Record       *Record       `json:"record,omitempty"`
	Namesakes    []*Record     `json:"namesakes,omitempty"` // a def, a class and a multiclass may share a name

	brief bool // the text is one line for each encoding
}

// A Function is a builtin or an intrinsic.
type Function struct {
	Name       string   `json:"name"`
	Signature  string   `json:"signature"`
	Attributes []string `json:"attributes"`
	Features   string   `json:"features,omitempty"`
	Processors []string `json:"processors"` // those that have the features
	Doc        string   `json:"doc,omitempty"`
	Location   string   `json:"location"`
}

// An Instruction is an operation with its encodings.
type Instruction struct {
	Op         string       `json:"op"`
	Mnemonics  []string     `json:"mnemonics"`
	Convergent bool         `json:"convergent"`
	Processors []string     `json:"processors"`
	Semantics  *Semantics   `json:"semantics,omitempty"`
	Variants   []*Semantics `json:"variants,omitempty"` // further semantics, for other processors
	Encodings  []Encoding   `json:"encodings"`
	Patterns   []Selection  `json:"patterns"`
	Location   string       `json:"location"`
}

// Semantics is what an instruction does, and how that is known.
type Semantics struct {
	Formula    string   `json:"formula"` // its statements, line for line
	Processors []string `json:"processors"`
	Source     string   `json:"source,omitempty"`
	Assumed    []string `json:"assumed"`
	BitExact   bool     `json:"bitExact"`
	Location   string   `json:"location"`
}

// An Encoding stands for the records that have the same bit fields.
type Encoding struct {
	Records    []string         `json:"records"`
	Mnemonic   string           `json:"mnemonic"`
	Syntax     string           `json:"syntax"`
	Format     string           `json:"format"`
	Opcode     int              `json:"opcode"`
	Size       int              `json:"size"`
	Features   string           `json:"features,omitempty"` // that it needs, on a target other than AMDGPU
	Processors []string         `json:"processors"`
	Fields     []model.BitField `json:"fields"`
	Location   string           `json:"location"`
}

// A Selection is a pattern that gives an instruction.
type Selection struct {
	Source     string   `json:"source"`
	Result     string   `json:"result"`
	Conditions []string `json:"conditions"` // its predicates
	Processors []string `json:"processors"` // those that have the instruction, and may meet them
	Location   string   `json:"location"`
}

// A Processor is a value of -mcpu.
type Processor struct {
	Name         string   `json:"name"`
	Generation   int      `json:"generation,omitempty"`
	WaveSizes    []int    `json:"waveSizes,omitempty"` // the default one first
	Features     []string `json:"features"`
	Instructions int      `json:"instructions"`
	Location     string   `json:"location"`
}

// A Feature is a value of -mattr.
type Feature struct {
	Name       string   `json:"name"`
	Record     string   `json:"record"`
	Doc        string   `json:"doc,omitempty"`
	Implies    []string `json:"implies"`
	Processors []string `json:"processors"` // those that have it by default
	Location   string   `json:"location"`
}

// A Record is a def, or a class or multiclass.
type Record struct {
	Name       string        `json:"name"`
	Kind       string        `json:"kind"` // "def", "class" or "multiclass"
	Doc        string        `json:"doc,omitempty"`
	Parameters []RecordField `json:"parameters,omitempty"`
	Defs       int           `json:"defs,omitempty"` // how many derive from a class
	Classes    []string      `json:"classes"`
	Fields     []RecordField `json:"fields"`
	Location   string        `json:"location"`
}

// A RecordField is a field of a Record, with its value as TableGen prints it.
type RecordField struct {
	Type   string  `json:"type"`
	Name   string  `json:"name"`
	Value  string  `json:"value"`
	Origin *Origin `json:"origin,omitempty"` // nil for a parameter
}
