package checkout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// MirrorVar holds the URL or path of the repository to fetch from, in place of LLVM's own.
const MirrorVar = "TDGEN_LLVM_MIRROR"

const upstream = "https://github.com/llvm/llvm-project"

// sparsePatterns choose the .td files of every target, and those that they and builtins include.
const sparsePatterns = `/llvm/include/**/*.td
/llvm/lib/Target/**/*.td
/clang/include/**/*.td
/mlir/include/**/*.td
`

// A repository is an empty directory that git fetches into.
type repository struct{ dir, mirror string }

// fetch fills an empty directory with the .td files of a version, and nothing of git's.
func fetch(ctx context.Context, v version, dir string, progress func(string)) error {
	if _, err := exec.LookPath("git"); err != nil {
		return fmt.Errorf("cannot fetch LLVM %s: git is not installed; install it, or give -llvm the directory of a checkout", v.name)
	}
	if progress == nil {
		progress = func(string) {}
	}
	r := repository{dir, mirror()}
	err := r.prepare(ctx)
	if err == nil {
		progress(fmt.Sprintf("fetching LLVM %s from %s", v.name, r.source()))
		// This gets the names of the files. The checkout then asks for the contents that it needs.
		if err = r.git(ctx, "fetch", "--quiet", "--depth=1", "--filter=blob:none", "--no-tags", "origin", v.ref); err != nil {
			err = r.explain(err)
		}
	}
	if err == nil {
		progress("fetching its .td files")
		err = r.git(ctx, "checkout", "--quiet", "--detach", "FETCH_HEAD")
	}
	if err == nil {
		// Some versions of git report success although a file could not be written.
		err = r.git(ctx, "diff-files", "--quiet")
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the fetch of LLVM %s was interrupted; nothing of it is kept", v.name)
	case err != nil:
		return fmt.Errorf("cannot fetch LLVM %s: %w", v.name, err)
	}
	return os.RemoveAll(filepath.Join(dir, ".git"))
}

func mirror() string {
	mirror := cmp.Or(os.Getenv(MirrorVar), upstream)
	if _, err := os.Stat(mirror); err == nil {
		mirror, _ = filepath.Abs(mirror) // git runs in another directory
	}
	return mirror
}

// source names the mirror in messages, which must not show a token.
func (r repository) source() string {
	if u, err := url.Parse(r.mirror); err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	return r.mirror
}

func (r repository) prepare(ctx context.Context) error {
	if err := r.git(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	info := filepath.Join(r.dir, ".git", "info")
	return errors.Join(
		r.git(ctx, "remote", "add", "--", "origin", r.mirror),
		os.MkdirAll(info, 0o777),
		os.WriteFile(filepath.Join(info, "sparse-checkout"), []byte(sparsePatterns), 0o666),
	)
}

// explain tells a version that does not exist from a repository that cannot be reached.
func (r repository) explain(fetchErr error) error {
	// These are the words of git's client and server, which run with LC_ALL=C.
	for _, unknown := range []string{"couldn't find remote ref", "not our ref", "unadvertised object"} {
		if strings.Contains(fetchErr.Error(), unknown) {
			return fmt.Errorf("%s has no such version", r.source())
		}
	}
	return fmt.Errorf("%s cannot be reached (%w); set %s to a mirror, or give -llvm the directory of a checkout", r.source(), fetchErr, MirrorVar)
}

// settings keep the user's configuration from changing the files, and a stalled transfer from lasting for ever.
var settings = []string{
	"-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false",
	"-c", "core.autocrlf=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false",
	"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.recurseSubmodules=false",
	"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120",
}

// repositoryVars would lead git to the user's own repository. They are set in a git hook.
var repositoryVars = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_NAMESPACE",
}

// git runs a command. Its error is the first reason that git gives.
func (r repository) git(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(settings, args)...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(repositoryVars, name)
	})
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second // git's helpers may outlive it
	err := cmd.Run()
	if err == nil {
		return nil
	}
	for line := range strings.Lines(stderr.String()) {
		if label, reason, _ := strings.Cut(line, ": "); label == "fatal" || label == "error" {
			return errors.New("git: " + strings.TrimSpace(reason))
		}
	}
	return fmt.Errorf("git %s: %w", args[0], err)
}
