// These tests run each built-in operation on plain values, against results that
// are worked out in Go from what its name and the manuals say.
package semtest

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/semantics"
)

var operations = semantics.Operations()

// faulted holds the operations whose work is to fault, once a test has seen that.
var faulted = map[isa.Op]bool{}

// TestMain fails a full run that leaves an operation unexecuted.
func TestMain(m *testing.M) {
	status := m.Run()
	for _, name := range []string{"test.run", "test.skip", "test.list", "test.fuzz"} {
		if flag.Lookup(name).Value.String() != "" {
			return
		}
	}
	for _, op := range operations {
		if !optest.Executed(op.Op) && !faulted[op.Op] {
			fmt.Println("no test executes", op.Op)
			status = 1
		}
	}
	os.Exit(status)
}
