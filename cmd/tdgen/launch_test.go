package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// An interrupter is a terminal at which someone presses Ctrl-C on seeing the first output.
type interrupter struct{ once sync.Once }

func (i *interrupter) Write(b []byte) (n int, err error) {
	i.once.Do(func() {
		var self *os.Process
		if self, err = os.FindProcess(os.Getpid()); err == nil {
			err = self.Signal(os.Interrupt)
		}
	})
	return len(b), err
}

func TestLaunchStopsAtCtrlC(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot interrupt itself")
	}
	testenv.Isolate(t)
	const endless = "k: s_branch k\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel"
	var stderr strings.Builder
	out := filepath.Join(t.TempDir(), "out")
	e := &env{ctx: context.Background(), stdin: strings.NewReader(endless), stdout: new(interrupter), stderr: &stderr}
	status := run(e, append(strings.Fields("launch -mcpu gfx1310 -grid 2 -block 1 -steps 0 -trace -"), "out:"+out+":4"))
	if _, err := os.Stat(out); status != 1 || err == nil || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("exit status %d with %q; looking for the output gives %v", status, &stderr, err)
	}
}
