package launch

import (
	"errors"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/launch/internal/host"
)

// services are the buffers through which a kernel prints. Each is nil unless it asks.
type services struct {
	calls   *host.Calls
	records *host.Records
}

func (d *Dispatch) newServices(memory engine.Memory, waves int) (s services, err error) {
	if d.callsAddress != 0 {
		s.calls, err = host.NewCalls(memory, d.callsAddress, waves)
	}
	if d.recordsAddress != 0 && err == nil {
		s.records, err = host.NewRecords(memory, d.recordsAddress, d.formats)
	}
	return s, err
}

func (s services) addWaves(waves int) error {
	if s.calls == nil {
		return nil
	}
	return s.calls.AddWaves(waves)
}

func (s services) serve(emit func(host.Message)) error {
	if s.calls == nil {
		return nil
	}
	return s.calls.Serve(emit)
}

func (s services) drain(emit func(host.Message)) error {
	if s.records == nil {
		return nil
	}
	return s.records.Drain(emit)
}

// printfStub returns the address of the printf in ROCm's opencl.bc, which prints nothing. It
// is only a placeholder, but where clang links it early, the calls are left to go there.
func (k *Kernel) printfStub() (address uint64, ok bool) {
	stub, hasStub := k.source.Object.Symbol("printf")
	_, hasLibrary := k.source.Object.Symbol("__printf_alloc")
	return stub.Address, hasStub && hasLibrary
}

var errPrintfStub = errors.New("this printf is the placeholder in opencl.bc, which prints nothing on hardware either; " +
	"compile with -Xclang -mlink-builtin-bitcode-postopt, so that clang expands the call")

// An output prints messages in the order of their workgroups, however many run at once.
type output struct {
	config *Config
	err    error // the first in writing

	mu      sync.Mutex
	held    []heldMessage // by workgroup
	isEmpty atomic.Bool
}

type heldMessage struct {
	host.Message
	workgroup int
}

func (o *output) write(m host.Message) {
	w := o.config.Stdout
	if m.IsError {
		w = o.config.Stderr
	}
	if o.err == nil {
		_, o.err = w.Write(m.Text)
	}
}

func (o *output) firstAfter(workgroup int) int {
	return sort.Search(len(o.held), func(i int) bool { return o.held[i].workgroup > workgroup })
}

func (o *output) hold(workgroup int, m host.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.held = slices.Insert(o.held, o.firstAfter(workgroup), heldMessage{m, workgroup})
	o.isEmpty.Store(false)
}

// release prints the messages of the workgroups up to one.
func (o *output) release(last int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := o.firstAfter(last)
	for _, m := range o.held[:n] {
		o.write(m.Message)
	}
	clear(o.held[:n])
	o.held = o.held[n:]
	o.isEmpty.Store(len(o.held) == 0)
}
