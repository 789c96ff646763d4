// Gensemantics writes generated/semantics and generated/ops from the built-in definitions.
// It imports nothing that is generated, so it can restore a deleted folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"path/filepath"

	"github.com/tdgen/tdgen/internal/emit/output"
	emit "github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
)

func main() {
	dir := flag.String("o", "generated/semantics", "the `DIRECTORY` of package semantics; package ops goes beside it")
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
	if err := set.Check(set.Operations); err != nil {
		return err
	}
	listing, err := emit.Builtin(set.Operations)
	if err != nil {
		return err
	}
	ops, err := emit.Ops("ops", set.Operations)
	if err != nil {
		return err
	}
	return errors.Join(write(dir, listing, check), write(filepath.Join(dir, "..", "ops"), ops, check))
}

func write(dir string, files map[string][]byte, check bool) error {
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
