// Gensemantics writes generated/semantics from the built-in definitions. It
// imports nothing that is generated, so it can restore a deleted folder.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/tdgen/tdgen/internal/emit/output"
	emit "github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
)

func main() {
	dir := flag.String("o", "generated/semantics", "the package's `DIRECTORY`")
	check := flag.Bool("check", false, "write nothing; print a diff and fail if the package is not up to date")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*dir, *check); err != nil {
		log.Fatal(err)
	}
}

func run(dir string, check bool) error {
	recs, err := load.Builtin(context.Background())
	if err != nil {
		return err
	}
	set, err := semantics.Read(recs)
	if err != nil {
		return err
	}
	files, err := emit.Builtin(set)
	if err != nil {
		return err
	}
	changes, err := output.Plan(dir, files)
	switch {
	case err != nil:
		return err
	case !check:
		return output.Apply(dir, changes)
	case len(changes) == 0:
		return nil
	}
	for _, c := range changes {
		fmt.Print(c.Diff())
	}
	return fmt.Errorf("%s is not up to date: run go generate ./defs", dir)
}
