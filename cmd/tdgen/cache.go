package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/internal/load/cache"
	"github.com/tdgen/tdgen/internal/load/checkout"
)

func init() {
	register(&command{
		name:    "cache",
		summary: "print the cache's directory, or clear it",
		usage:   "cache [clear]",
		about: fmt.Sprintf(`
The cache holds what commands extracted from definitions, up to %d MiB, and the
last %d versions of LLVM that -llvm fetched. Clearing it is always safe.

$%s chooses another directory. With %[3]s=off, nothing that is
extracted is kept or reused.`, cache.MaxBytes>>20, checkout.MaxTrees, cache.EnvVar),
		example: "tdgen cache clear",
		setup:   func(*flag.FlagSet) func(*env, []string) error { return manageCache },
	})
}

func manageCache(e *env, args []string) error {
	switch {
	case len(args) == 1 && args[0] == "clear":
		return cache.Clear()
	case len(args) > 0:
		return usagef("cache takes nothing, or the word clear")
	}
	dir, err := cache.Dir()
	if err == nil {
		_, err = fmt.Fprintln(e.stdout, dir)
	}
	return err
}
