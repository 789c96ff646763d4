package main

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

// Each script asks "tdgen completion -- WORD..." and offers files if it gets nothing.
var completionScripts = map[string]string{
	"bash": `_tdgen() {
	local IFS=$'\n'
	COMPREPLY=($(tdgen completion -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _tdgen tdgen
`,
	"zsh": `#compdef tdgen
_tdgen() {
	local -a offers
	offers=(${(f)"$(tdgen completion -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then compadd -- $offers; else _files; fi
}
compdef _tdgen tdgen
`,
	"fish": `function __tdgen_offers
	set -l current (commandline -ct)
	tdgen completion -- (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c tdgen -a '(__tdgen_offers)'
`,
}

func init() {
	register(&command{
		name:    "completion",
		summary: "print a shell's completion script",
		usage:   "completion bash|zsh|fish",
		about: `
Completion prints a script that completes commands, flags, processors, and the
built-in names that show takes.`,
		example: "source <(tdgen completion bash)\ntdgen completion fish | source",
		setup:   func(*flag.FlagSet) func(*env, []string) error { return completion },
	})
}

func completion(e *env, args []string) error {
	if len(args) != 1 || completionScripts[args[0]] == "" {
		return usagef("completion takes one of bash, zsh and fish")
	}
	_, err := io.WriteString(e.stdout, completionScripts[args[0]])
	return err
}

// complete prints the ways to finish the last of the words after "tdgen".
func (e *env) complete(words []string) {
	// Bash makes a word of the sign in -mcpu=gfx9.
	if last := len(words) - 1; words[last] == "=" {
		words[last] = ""
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "=" })
	current := words[len(words)-1]
	for _, offer := range e.offers(words[:len(words)-1], current) {
		if strings.HasPrefix(offer, current) {
			fmt.Fprintln(e.stdout, offer)
		}
	}
}

func (e *env) offers(earlier []string, current string) []string {
	isFlag := strings.HasPrefix(current, "-")
	if len(earlier) == 0 && !isFlag {
		return commandNames()
	}
	var chosen []*command
	if len(earlier) > 0 && commands[earlier[0]] != nil {
		chosen = []*command{commands[earlier[0]]}
	} else {
		chosen = []*command{commands["generate"], commands["records"]}
	}
	known := map[string]*flag.Flag{}
	for _, c := range chosen {
		flags, _ := c.flags()
		flags.VisitAll(func(f *flag.Flag) { known["-"+f.Name] = f })
	}
	var previous *flag.Flag
	if len(earlier) > 0 && !strings.Contains(earlier[len(earlier)-1], "=") {
		previous = known["-"+flagName(earlier[len(earlier)-1])]
	}
	switch name := chosen[0].name; {
	case previous != nil && previous.Name == "mcpu":
		return e.builtinNames(false)
	case previous != nil && takesValue(previous):
		return nil
	case isFlag:
		return slices.Sorted(maps.Keys(known))
	case name == "help":
		return commandNames()
	case name == "completion":
		return slices.Sorted(maps.Keys(completionScripts))
	case name == "cache":
		return []string{"clear"}
	case name == "list":
		return listTopics
	case name == "show":
		return e.builtinNames(true)
	}
	return nil
}

// builtinNames returns the built-in processors, and if asked the other names too.
func (e *env) builtinNames(all bool) []string {
	recs, err := load.Builtin(e.ctx)
	if err != nil {
		return nil
	}
	m, err := model.Build(model.Options{Facts: load.Facts()}, recs)
	if err != nil {
		return nil
	}
	names := model.Names(m.Processors(), nil)
	if !all {
		return names
	}
	for _, b := range m.Builtins {
		names = append(names, b.Name)
	}
	for _, i := range m.Intrinsics {
		names = append(names, i.Name)
	}
	for _, inst := range m.Instructions {
		names = append(names, inst.Mnemonics()...)
	}
	return names
}
