package main

import (
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "records",
		summary: "print a file's records, as llvm-tblgen does",
		usage:   "[FILE.td] --print-records | --dump-json | --null-backend [flags]",
		about: `
Records evaluates one file, or standard input, and prints what llvm-tblgen
prints for it. It never looks for a root and never leaves a record out. With
-llvm, the file and its includes are also looked for in that tree.`,
		example: `
tdgen -llvm 22.1.3 X86.td --print-records
echo 'def A { int x = !add(1, 2); }' | tdgen --dump-json`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			r := &recordsJob{input: treeFlags(flags)}
			flags.BoolVar(&r.text, "print-records", false, "print every class and def as text (the default)")
			flags.BoolVar(&r.json, "dump-json", false, "print every def as JSON")
			flags.BoolVar(&r.null, "null-backend", false, "evaluate the file and print nothing")
			flags.StringVar(&r.output, "o", standardStream, "write to `FILE`, not to standard output")
			flags.StringVar(&r.depfile, "d", "", "write to `FILE` a Make rule that lists the included files")
			flags.BoolVar(&r.ifChanged, "write-if-changed", false, "leave the -o file alone if it would not change")
			flags.BoolVar(&r.allowUnused, "no-warn-on-unused-template-args", false, "do not warn of unused template arguments")
			return r.run
		},
	})
}

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

type recordsJob struct {
	input                  *load.Request
	text, json, null       bool
	output, depfile        string
	ifChanged, allowUnused bool
}

func (r *recordsJob) run(e *env, args []string) error {
	switch {
	case len(args) > 1:
		return usagef("records reads one file, not %d", len(args))
	case r.text && r.json || r.text && r.null || r.json && r.null:
		return usagef("give only one of --print-records, --dump-json and --null-backend")
	case r.depfile != "" && r.output == standardStream:
		return usagef("-d needs -o")
	case filepath.Clean(r.depfile) == filepath.Clean(r.output):
		return usagef("-d and -o name the same file")
	}
	records, err := r.load(e, append(args, standardStream)[0])
	if err != nil {
		return err
	}
	write := records.WriteText
	if r.json {
		write = records.WriteJSON
	} else if r.null {
		write = func(io.Writer) error { return nil }
	}
	if r.output == standardStream {
		return write(e.stdout)
	}
	files := []output.File{{Path: r.output, Write: write, IfChanged: r.ifChanged}}
	if r.depfile != "" {
		included := slices.Sorted(slices.Values(records.Files()[1:]))
		files = append(files, output.File{Path: r.depfile, Write: func(w io.Writer) error {
			_, err := fmt.Fprintln(w, strings.Join(append([]string{r.output + ":"}, included...), " "))
			return err
		}})
	}
	return e.write(files...)
}

func (r *recordsJob) load(e *env, path string) (*tdparse.Records, error) {
	progress := startProgress(e.stderr, "loading")
	defer progress.stop()
	if load.IsStdin(path) {
		progress.stop() // the wait may be for the user
	}
	req := e.connect(*r.input)
	req.Fetching = progress.step
	req.Options.Report = func(d *tdparse.Diagnostic) {
		// A repeated let is legal, and is for vet to report.
		if d.Code != "repeated-let" && (!r.allowUnused || d.Code != "unused-template-argument") {
			progress.println(d.Error())
		}
	}
	return load.Alone(e.ctx, path, req)
}
