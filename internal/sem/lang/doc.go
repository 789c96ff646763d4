// Package lang is the checked form of the language in which operations get
// their meaning: its types, its one table of primitives, and the tree that
// statements become.
//
// The checker builds a [Definition], generated code holds its [Definition.Code],
// and the machine decodes and runs it. docs/reference/semantics.md describes the language.
package lang
