package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// limitFlag declares the flag that changes one of the limits on a load, or that on other input.
func limitFlag(flags *flag.FlagSet, l *tdparse.Limits) {
	*l = tdparse.DefaultLimits()
	byName := map[string]*int64{
		"source": &l.Source, "tokens": &l.Tokens, "nesting": &l.Nesting, "depth": &l.Depth,
		"elements": &l.Elements, "bits": &l.Bits, "string": &l.String, "value": &l.Value,
		"records": &l.Records, "steps": &l.Steps, "memory": &l.Memory, "output": &l.Output,
		"input": &inputLimit,
	}
	flags.Func("limit", "change a limit on what is read, as `NAME=N` (repeatable)", func(setting string) error {
		name, text, _ := strings.Cut(setting, "=")
		limit := byName[name]
		if limit == nil {
			return fmt.Errorf("the limits are %s", strings.Join(slices.Sorted(maps.Keys(byName)), ", "))
		}
		n, err := strconv.ParseInt(text, 0, 64)
		if err != nil || n <= 0 {
			return errors.New("a limit is a positive integer")
		}
		*limit = n
		return nil
	})
}
