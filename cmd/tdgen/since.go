package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/internal/load"
)

func sinceFlag(flags *flag.FlagSet) *string {
	return flags.String("since", "", "report only what is new since `OLD`: a git revision of the files, or what -llvm takes")
}

// loadSince loads a request's definitions as they were at old; see [load.Since].
func (e *env) loadSince(req load.Request, old string) (*load.Input, error) {
	progress := startProgress(e.stderr, "loading "+old)
	defer progress.stop()
	req.Fetching = progress.step
	in, err := load.Since(e.ctx, e.connect(req), old)
	if err != nil {
		// A place in an old file is not one that the user can open, so this is not a located error.
		return nil, fmt.Errorf("-since %s: %s", old, err.Error())
	}
	return in, nil
}
