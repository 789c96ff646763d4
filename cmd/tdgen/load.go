package main

import (
	"flag"
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// tablegenFlags declares the flags that say how TableGen is read.
func tablegenFlags(flags *flag.FlagSet, opts *tdparse.Options) {
	listFlag(flags, &opts.IncludeDirs, "I", "search `DIR` for included files (repeatable)")
	listFlag(flags, &opts.Defines, "D", "define the preprocessor macro `NAME` (repeatable)")
	limitFlag(flags, &opts.Limits)
}

// inputFlags declares the flags that choose the definitions.
func inputFlags(flags *flag.FlagSet) *load.Request {
	req := new(load.Request)
	listFlag(flags, &req.Files, "i", "read the definitions in `FILE.td`, not the built-in ones (repeatable)")
	flags.StringVar(&req.Root, "root", "", "read the -i files in the context of `FILE.td`")
	tablegenFlags(flags, &req.Options)
	return req
}

// load loads definitions and says which context it used. Notes, which a file
// asks for with dump, are printed. Warnings go to the request's Report, if any.
func (e *env) load(req load.Request) (*load.Input, error) {
	progress := startProgress(e.stderr, "loading")
	var mu sync.Mutex
	report := req.Options.Report
	req.Options.Report = func(d *tdparse.Diagnostic) {
		mu.Lock()
		defer mu.Unlock()
		if d.Severity == tdparse.Note {
			progress.println(d.Error())
		} else if report != nil {
			report(d)
		}
	}
	in, err := load.Load(e.ctx, req)
	progress.stop()
	if err == nil && in.Notice != "" {
		fmt.Fprintln(e.stderr, "tdgen:", in.Notice)
	}
	return in, err
}
