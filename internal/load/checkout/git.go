package checkout

import (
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
// The C++ files are those that the meanings of selection nodes stand for.
const sparsePatterns = `/llvm/include/**/*.td
/llvm/lib/Target/**/*.td
/llvm/lib/Target/AMDGPU/AMDGPUISelDAGToDAG.cpp
/llvm/lib/Target/AMDGPU/AMDGPUMCInstLower.cpp
/llvm/lib/Target/AMDGPU/SIISelLowering.cpp
/llvm/lib/Target/AMDGPU/SIInstrInfo.cpp
/clang/include/**/*.td
/mlir/include/**/*.td
`

// A repository is an empty directory that git fetches into, or one of the user's own.
type repository struct {
	dir, mirror string
	own         bool
}

// fetch fills an empty directory with the .td files of a version, and nothing of git's.
func fetch(ctx context.Context, v version, dir string, progress func(string)) error {
	if _, err := exec.LookPath("git"); err != nil {
		return fmt.Errorf("cannot fetch LLVM %s: git is not installed; install it, or give -llvm the directory of a checkout", v.name)
	}
	if progress == nil {
		progress = func(string) {}
	}
	r := repository{dir: dir, mirror: mirror()}
	err := r.prepare(ctx)
	if err == nil {
		progress(fmt.Sprintf("fetching LLVM %s from %s", v.name, r.source()))
		// This gets the names of the files. The checkout then asks for the contents that it needs.
		if err = r.git(ctx, "fetch", "--quiet", "--depth=1", "--filter=blob:none", "--no-tags", "origin", v.ref); err != nil {
			err = r.explain(ctx, v, err)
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
func (r repository) explain(ctx context.Context, v version, fetchErr error) error {
	const noSuchRef = 2 // the status of ls-remote when the server has answered
	err := r.git(ctx, "ls-remote", "--exit-code", "origin", v.ref)
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return fetchErr
	case exited && exit.ExitCode() == noSuchRef && v.ref != v.name:
		return fmt.Errorf("%s has no such version", r.source())
	case exited && exit.ExitCode() == noSuchRef: // a commit is never listed
		return fmt.Errorf("%s has no such version, or did not send it (%w)", r.source(), fetchErr)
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

// keptVars begin the names of git's variables that say where git and its configuration are,
// and how it may reach a server. The others describe a repository, as in a hook, or
// would make one that cannot hold LLVM's files, as GIT_DEFAULT_HASH does.
var keptVars = []string{
	"GIT_EXEC_PATH", "GIT_CONFIG_", "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_PROXY_", "GIT_HTTP_", "GIT_CURL_",
	"GIT_ALLOW_PROTOCOL", "GIT_PROTOCOL_FROM_USER", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM",
}

func (r repository) drops(setting string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(setting, prefix) }
	return begins("GIT_") && !slices.ContainsFunc(keptVars, begins) && (!r.own || !begins("GIT_NO_LAZY_FETCH="))
}

func (r repository) git(ctx context.Context, args ...string) error {
	_, err := r.output(ctx, args...)
	return err
}

// output runs a command. Its error is the first reason that git gives.
func (r repository) output(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(settings, args)...)
	cmd.Dir = r.dir
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), r.drops), "GIT_TERMINAL_PROMPT=0", "GIT_DEFAULT_HASH=sha1", "LC_ALL=C")
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second // git's helpers may outlive it
	err := cmd.Run()
	if err == nil {
		return stdout.String(), nil
	}
	for line := range strings.Lines(stderr.String()) {
		if label, reason, _ := strings.Cut(line, ": "); label == "fatal" || label == "error" {
			return "", errors.New("git: " + strings.TrimSpace(reason))
		}
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}
