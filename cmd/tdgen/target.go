package main

import (
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// A targetChoice is a processor and its features, as the command line gives them.
type targetChoice struct {
	cpu   string
	attrs []string
}

// targetFlags declares the flags that choose a processor.
func targetFlags(flags *flag.FlagSet) *targetChoice {
	c := new(targetChoice)
	flags.StringVar(&c.cpu, "mcpu", "", "the processor, a `CPU` such as gfx942")
	commaFlag(flags, &c.attrs, "mattr", "switch a `LIST` of features on or off, as in +wavefrontsize64,-real-true16")
	return c
}

func (c targetChoice) attrList() string { return strings.Join(c.attrs, ",") }

var errNoCPU = usageError("-mcpu is required")

// loadTarget loads definitions, and returns the chosen processor's target.
func (e *env) loadTarget(req load.Request, choice targetChoice) (*isa.Target, error) {
	if choice.cpu == "" {
		return nil, errNoCPU
	}
	recs, err := e.loadInstructions(req)
	if err != nil {
		return nil, err
	}
	return e.newTarget(recs, choice)
}

// loadInstructions returns the records, among those that a request loads, that define instructions.
func (e *env) loadInstructions(req load.Request) (*tdparse.Records, error) {
	in, err := e.load(req)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(in.Records, instset.Defines)
	if i < 0 {
		return nil, errors.New("the definitions have no AMDGPU instructions")
	}
	return in.Records[i], nil
}

// newTarget builds in memory the tables that generated code would hold.
func (e *env) newTarget(recs *tdparse.Records, choice targetChoice) (*isa.Target, error) {
	set, err := instset.Extract(recs, instset.Options{CPUs: []string{choice.cpu}, Attrs: choice.attrList()})
	if err != nil {
		return nil, err
	}
	e.reportSkipped(model.Warnings(set.Skipped), true)
	return isa.NewTarget(&set.Tables, choice.cpu, choice.attrList())
}
