package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// A Module is a directory to run the go command in.
type Module struct {
	Dir string
	tb  testing.TB
}

// Checkout returns the root of this module.
func Checkout(tb testing.TB) string {
	tb.Helper()
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		tb.Fatal(err)
	}
	return filepath.Dir(string(bytes.TrimSpace(goMod)))
}

// ModuleAt returns the module in a directory.
func ModuleAt(tb testing.TB, dir string) *Module { return &Module{dir, tb} }

// NewModule makes a module called "user" that depends on this checkout. It starts
// from this module's requirements, so that it needs nothing but the module cache.
func NewModule(tb testing.TB) *Module {
	tb.Helper()
	m, root := ModuleAt(tb, tb.TempDir()), Checkout(tb)
	files := map[string][]byte{}
	for _, name := range []string{"go.mod", "go.sum"} {
		var err error
		if files[name], err = os.ReadFile(filepath.Join(root, name)); err != nil {
			tb.Fatal(err)
		}
	}
	path := string(regexp.MustCompile(`module (\S+)`).FindSubmatch(files["go.mod"])[1])
	m.Write(".", files)
	m.Go("mod", "edit", "-module=user", "-require="+path+"@v0.0.0", "-replace="+path+"="+root)
	return m
}

// Write puts files in a directory of the module.
func (m *Module) Write(dir string, files map[string][]byte) {
	m.tb.Helper()
	dir = filepath.Join(m.Dir, dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		m.tb.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			m.tb.Fatal(err)
		}
	}
}

// Go runs the go command in the module, and returns all that it prints.
func (m *Module) Go(args ...string) string {
	m.tb.Helper()
	return m.Run("go", args...)
}

// Run runs any program as Go does.
func (m *Module) Run(program string, args ...string) string {
	m.tb.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = m.Dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	for name, value := range Isolation(m.tb.TempDir()) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.tb.Fatalf("%s %v: %v\n%.4000s", program, args, err, out)
	}
	return string(out)
}
