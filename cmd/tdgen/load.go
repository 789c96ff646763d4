package main

import (
	"flag"
	"fmt"
	"os"
	"sync"

	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// llvmVar holds the default of -llvm.
const llvmVar = "TDGEN_LLVM"

// treeFlags declares the flags that say how TableGen is read.
func treeFlags(flags *flag.FlagSet) *load.Request {
	req := new(load.Request)
	flags.StringVar(&req.LLVM, "llvm", "", "use the files of `LLVM`: a release such as 22.1.3, a commit or a directory (default: $"+llvmVar+")")
	req.LLVM = os.Getenv(llvmVar)
	listFlag(flags, &req.Options.IncludeDirs, "I", "search `DIR` for included files (repeatable)")
	listFlag(flags, &req.Options.Defines, "D", "define the preprocessor macro `NAME` (repeatable)")
	limitFlag(flags, &req.Options.Limits)
	return req
}

// sourceFlags declares the flags that give files their context.
func sourceFlags(flags *flag.FlagSet) *load.Request {
	req := treeFlags(flags)
	flags.StringVar(&req.Root, "root", "", "read the files in the context of `FILE.td`")
	return req
}

// inputFlags declares the flags that choose the definitions.
func inputFlags(flags *flag.FlagSet) *load.Request {
	req := sourceFlags(flags)
	listFlag(flags, &req.Files, "i", "read the definitions in `FILE.td`, not the built-in ones (repeatable; - is standard input)")
	return req
}

// loads is what a command has read so far. The zero value is ready for use.
type loads struct {
	session   *load.Session
	results   map[string]loaded // by the request's Key
	announced map[string]bool
}

// loaded is the outcome of a request.
type loaded struct {
	input   *load.Input
	err     error
	notices []byte // what is printed for it
}

// load loads definitions and says which context it used. Notes, which a file
// asks for with dump, are printed. Warnings go to the request's Report, if any.
// A command that asks for the same again gets it at once, and nothing is printed.
func (e *env) load(req load.Request) (*load.Input, error) {
	l := e.loadOnce(e.connect(req))
	return l.input, l.err
}

// connect lets a request share the command's pipes and checks of the cache.
func (e *env) connect(req load.Request) load.Request {
	if e.loads.session == nil {
		e.loads = loads{&load.Session{Stdin: e.takeStdin}, map[string]loaded{}, map[string]bool{}}
	}
	req.Session = e.loads.session
	return req
}

// loadedFiles returns every file on disk that the command's loads have read so far,
// also where the cache gave the answer.
func (e *env) loadedFiles() []string {
	if e.loads.session == nil {
		return nil
	}
	return e.loads.session.Files()
}

func (e *env) loadOnce(req load.Request) loaded {
	l, done := e.loads.results[req.Key()]
	if !done {
		l = e.loadAfresh(req)
		e.loads.results[req.Key()] = l
	}
	e.announce(req, l.notices)
	return l
}

func (e *env) loadAfresh(req load.Request) (l loaded) {
	progress := startProgress(e.stderr, "loading")
	defer progress.stop()
	var mu sync.Mutex
	report := req.Options.Report
	req.Fetching = progress.step
	req.Options.Report = func(d *tdparse.Diagnostic) {
		mu.Lock()
		defer mu.Unlock()
		if d.Severity == tdparse.Note {
			l.notices = fmt.Appendln(l.notices, d.Error())
		} else if report != nil {
			report(d)
		}
	}
	if l.input, l.err = load.Load(e.ctx, req); l.err == nil && l.input.Notice != "" {
		l.notices = fmt.Appendln(l.notices, "tdgen:", l.input.Notice)
	}
	return l
}

// announce prints the notices of some definitions, the first time that a command uses them.
func (e *env) announce(req load.Request, notices []byte) {
	req.Instructions = false
	if key := req.Key(); !e.loads.announced[key] {
		e.loads.announced[key] = true
		_, _ = e.stderr.Write(notices)
	}
}
