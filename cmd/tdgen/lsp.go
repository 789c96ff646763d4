//go:build !bootstrap

package main

import (
	"flag"
	"os"
	"runtime/debug"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/lsp"
)

func init() {
	register(&command{
		name:    "lsp",
		summary: "be the language server of an editor",
		usage:   "lsp [flags]",
		about: `
Lsp speaks the Language Server Protocol on standard input and output. It gives
an editor TableGen's errors, the findings of vet and verify, definitions,
references, symbols, completion and hover. It finds each file's root and
includes by itself; the flags are for where it guesses wrong.`,
		example: "tdgen lsp",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input := sourceFlags(flags)
			flags.Bool("stdio", true, "has no effect; some editors pass it")
			return func(e *env, args []string) error {
				if len(args) > 0 {
					return usagef("lsp takes no files: the editor opens them")
				}
				// Most of the heap is records that live long and hold few pointers, so collecting is cheap.
				if os.Getenv("GOGC") == "" {
					debug.SetGCPercent(30)
				}
				return lsp.Serve(e.ctx, e.stdin, e.stdout, e.stderr, *input)
			}
		},
	})
}
