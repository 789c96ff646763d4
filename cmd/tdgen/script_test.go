package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tdgen/tdgen/internal/load/cache"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(isolated{m}, map[string]func(){"tdgen": func() {
		if os.Getenv(cache.EnvVar) == "" { // a script that has a Setup of its own
			os.Setenv(cache.EnvVar, "off")
		}
		main()
	}})
}

// isolated keeps the tests, and the programs that they start, away from the user's cache.
type isolated struct{ *testing.M }

func (m isolated) Run() int {
	dir, err := os.MkdirTemp("", "tdgen-test-*")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for name, value := range testenv.Isolation(dir) {
		os.Setenv(name, value)
	}
	return m.M.Run()
}

// TestScripts runs the command as a user would, on files of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams("testdata/script"))
}

// TestScriptsOnLLVM runs the scripts that read LLVM's files under $SHARED.
func TestScriptsOnLLVM(t *testing.T) {
	shared := testenv.Shared(t, ".")
	params := scriptParams("testdata/llvm")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SHARED", shared)
		return setup(env)
	}
	testscript.Run(t, params)
}

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			for name, value := range testenv.Isolation(filepath.Join(env.WorkDir, ".tmp")) {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	}
}

// exits runs "exits STATUS PROGRAM ARGS...", and checks the exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
