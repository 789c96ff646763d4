// Package gosrc has what every back end needs to write Go: identifiers,
// comments and literals. Text from a .td file reaches Go only through it, and
// so stays text.
package gosrc
