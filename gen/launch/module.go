package launch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// A module is a loaded code object, which a kernel shares with its constructors and destructors.
type module struct {
	target     *isa.Target
	operations []engine.Operation
	image      []byte

	mu             sync.Mutex
	stdout, stderr []byte // what the constructors printed, until a run takes it
}

// construct runs the constructors, as ROCm does once it has loaded a code object.
func (k *Kernel) construct() error {
	var stdout, stderr bytes.Buffer
	err := k.runAll(context.Background(), codeobject.Constructor, Config{Stdout: &stdout, Stderr: &stderr, Skip: AllChecks})
	k.stdout, k.stderr = stdout.Bytes(), stderr.Bytes()
	return err
}

func (m *module) printLoadingOutput(c *Config) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, outErr := bytes.NewReader(m.stdout).WriteTo(c.Stdout)
	_, errErr := bytes.NewReader(m.stderr).WriteTo(c.Stderr)
	m.stdout, m.stderr = nil, nil
	return errors.Join(outErr, errErr)
}

// Unload runs the destructors of the code object's variables, as ROCm does when it
// unloads one. It uses the config's Steps, Skip, Stdout and Stderr.
func (k *Kernel) Unload(ctx context.Context, config Config) error {
	return k.runAll(ctx, codeobject.Destructor, Config{Steps: config.Steps, Skip: config.Skip, Stdout: config.Stdout, Stderr: config.Stderr})
}

// runAll runs the code object's kernels of one kind, each on one work-item.
func (k *Kernel) runAll(ctx context.Context, kind codeobject.KernelKind, config Config) error {
	if k.source.Kind() == kind { // it was asked for by name
		return nil
	}
	kernels, err := k.source.Object.KernelsOf(kind)
	if err != nil {
		return err
	}
	config.Grid, config.Block = Size{X: 1}, Size{X: 1}
	for _, source := range kernels {
		kernel, err := k.prepare(source)
		if err == nil {
			err = kernel.Run(ctx, config)
		}
		if err != nil {
			return fmt.Errorf("running %s: %w", nameOf(source), err)
		}
	}
	return nil
}
