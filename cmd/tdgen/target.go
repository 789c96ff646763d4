package main

import (
	"errors"
	"flag"
	"fmt"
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

var errNoInstructions = errors.New("the definitions have no AMDGPU instructions")

// loadTarget returns the chosen processor's target. Its tables are those that
// generated code would hold, and come from the cache if they can.
func (e *env) loadTarget(req load.Request, choice targetChoice) (*isa.Target, error) {
	if choice.cpu == "" {
		return nil, errNoCPU
	}
	req.Instructions = true
	// Having no tables is cached too, for the commands that go on to try another kind of target.
	name := fmt.Sprintf("tables %q %q", choice.cpu, choice.attrs)
	tables, err := cached(e, req, name, func(e *env, in *load.Input) (*isa.Tables, error) {
		if i := slices.IndexFunc(in.Records, instset.Defines); i >= 0 {
			return e.extractTables(in.Records[i], choice)
		}
		return nil, nil
	})
	switch {
	case err != nil:
		return nil, err
	case tables == nil:
		return nil, errNoInstructions
	}
	return isa.NewTarget(tables, choice.cpu, choice.attrList())
}

// targetsOf returns loadTarget for a command that reads many files, so that each target is made once.
func (e *env) targetsOf(req load.Request) func(targetChoice) (*isa.Target, error) {
	made := map[string]*isa.Target{}
	return func(choice targetChoice) (_ *isa.Target, err error) {
		key := choice.cpu + " " + choice.attrList()
		if made[key] == nil {
			made[key], err = e.loadTarget(req, choice)
		}
		return made[key], err
	}
}

func (e *env) extractTables(recs *tdparse.Records, choice targetChoice) (*isa.Tables, error) {
	set, err := instset.Extract(recs, instset.Options{CPUs: []string{choice.cpu}, Attrs: choice.attrList(), Facts: load.Facts()})
	if err != nil {
		return nil, err
	}
	if err := model.RefuseFlawed(recs, set); err != nil {
		return nil, err
	}
	e.reportSkipped(model.Warnings(set.Skipped), true)
	return &set.Tables, nil
}
