// Package irtype is LLVM IR's scalar and vector types, as they end an overloaded
// intrinsic's name. Unlike those of semantics, they have pointers and no sign.
package irtype

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// MaxBits is the size of the largest type, that of the widest register tuple.
const MaxBits = 1024

// Overloaded stands in a signature for the type that ends the name.
const Overloaded = "T"

// Type is a scalar or vector IR type.
type Type struct {
	Element     string // "i32", "bf16", "p3"
	ElementBits int
	Count       int // of elements; 0 for a scalar
}

// Common types.
var (
	I1  = Type{Element: "i1", ElementBits: 1}
	I32 = Type{Element: "i32", ElementBits: 32}
	I64 = Type{Element: "i64", ElementBits: 64}
)

var (
	syntax = regexp.MustCompile(`^(?:v([1-9][0-9]{0,3}))?([a-z]+[0-9]+)$`)

	// Pointers are as wide as AMDGPU's data layout makes them.
	elementBits = map[string]int{
		"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "f16": 16, "bf16": 16, "f32": 32, "f64": 64,
		"p0": 64, "p1": 64, "p2": 32, "p3": 32, "p4": 64, "p5": 32, "p6": 32,
	}
)

// floatWords are what IR calls the floats, by what an intrinsic's name calls them.
var floatWords = map[string]string{
	"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double",
	"f80": "x86_fp80", "f128": "fp128", "ppcf128": "ppc_fp128",
}

// Word returns IR's word for a scalar type: "float" for "f32", and "i32" for "i32".
func Word(name string) string { return cmp.Or(floatWords[name], name) }

// FromWord is the inverse of [Word].
func FromWord(word string) string {
	for name := range floatWords {
		if floatWords[name] == word {
			return name
		}
	}
	return word
}

// Parse reads a name such as "i32", "p3" or "v2f16".
func Parse(name string) (Type, error) {
	m := syntax.FindStringSubmatch(name)
	if m == nil || elementBits[m[2]] == 0 {
		return Type{}, fmt.Errorf("%q is not a supported type, such as i32, f16, p1 or v2f32", name)
	}
	t := Type{Element: m[2], ElementBits: elementBits[m[2]]}
	t.Count, _ = strconv.Atoi(m[1]) // a scalar has no digits, and gets 0
	if t.Bits() > MaxBits {
		return Type{}, fmt.Errorf("%s is wider than the limit of %d bits", name, MaxBits)
	}
	return t, nil
}

// Resolve returns the type that a checked signature spells, or overload for a
// name that is not a type.
func Resolve(name string, overload Type) Type {
	if t, err := Parse(name); err == nil {
		return t
	}
	return overload
}

func (t Type) String() string {
	if t.Count == 0 {
		return t.Element
	}
	return "v" + strconv.Itoa(t.Count) + t.Element
}

// Bits returns the size of t.
func (t Type) Bits() int { return t.ElementBits * max(t.Count, 1) }

// Words returns the number of 32-bit registers that t takes.
func (t Type) Words() int { return (t.Bits() + 31) / 32 }

// WithCount returns a vector of count of t's elements, or for 0 one element.
func (t Type) WithCount(count int) Type {
	t.Count = count
	return t
}

// Float reports whether t's elements are floats.
func (t Type) Float() bool { return t.Element[0] == 'f' || t.Element[0] == 'b' }

// Is reports whether t belongs to a class of overloads: "any", "integer" or "float".
func (t Type) Is(class string) bool {
	return class == "any" || class == "float" && t.Float() || class == "integer" && t.Element[0] == 'i'
}
