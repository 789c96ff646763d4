package main

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/show"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

// listTopics are what list takes besides the name of a class.
var listTopics = append(slices.Clone(show.Topics), "classes")

func init() {
	register(&command{
		name:    "list",
		summary: "list instructions, intrinsics, builtins, processors, features, classes or defs",
		usage:   "list [flags] " + strings.Join(listTopics, "|") + "|CLASS [PATTERN]",
		about: `
List prints a line for each thing of one kind, or for each def of a class. For
an instruction it says whether tdgen can execute it.

PATTERN ignores case. It is part of a name, a shell pattern such as 'v_*_f16',
or a regular expression if it has one of ^ $ | ( and \.`,
		example: `
tdgen list -mcpu gfx1310 instructions scan
tdgen list -i ops.td -json Opcode`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input, asJSON := inputFlags(flags), jsonFlag(flags)
			cpu, attrs := flags.String("mcpu", "", "list only what `CPU` has"), otherAttrFlag(flags)
			return func(e *env, args []string) error {
				if len(args) < 1 || len(args) > 2 {
					return usagef("list takes one of %s or a class, and perhaps a pattern", strings.Join(listTopics, ", "))
				}
				matches, err := show.NewPattern(strings.Join(args[1:], ""))
				if err != nil {
					return usageError(err.Error())
				}
				listing, err := e.list(*input, args[0], targetChoice{*cpu, *attrs}, matches)
				switch {
				case err != nil:
					return err
				case *asJSON:
					return e.printJSON(listing.Items)
				case len(listing.Items) == 0:
					fmt.Fprintln(e.stderr, "tdgen: found none")
				}
				_, err = io.WriteString(e.stdout, listing.Text())
				return err
			}
		},
	})
}

func (e *env) list(req load.Request, topic string, choice targetChoice, matches show.Pattern) (*show.Listing, error) {
	if slices.Contains(show.Topics, topic) {
		index, err := e.index(req, choice.attrs)
		if err != nil {
			return nil, err
		}
		return index.List(topic, choice.cpu, matches)
	}
	in, err := e.load(req)
	if err != nil {
		return nil, err
	}
	var listing *show.Listing
	if topic == "classes" {
		listing = show.ListClasses(in.Records, matches)
	} else {
		listing = show.ListDefs(in.Records, topic, matches)
	}
	hint := spell.Hint(topic, slices.Values(listTopics))
	switch {
	case listing == nil && hint != "" && topic == strings.ToLower(topic):
		return nil, fmt.Errorf("cannot list %q%s", topic, hint)
	case listing == nil:
		return nil, classes.UnknownClass(topic, model.NewFileSet(in.Files).Holds, in.Records...)
	case choice.cpu != "" || len(choice.attrs) > 0:
		return nil, usagef("-mcpu does not apply to classes and defs, nor does -mattr")
	}
	return listing, nil
}
