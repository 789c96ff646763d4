// Package verdicts prints what tdgen verify found.
package verdicts

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/verify"
)

// A Report is the results of one run.
type Report struct {
	Results []verify.Result
	// Definitions is the flags with which tdgen run reads the same files.
	Definitions []string
}

// An Entry is a result as JSON.
type Entry struct {
	File           string          `json:"file"`
	Line           int             `json:"line"`
	CPU            string          `json:"cpu"`
	Kind           verify.Kind     `json:"kind"`
	Source         string          `json:"source"`
	Result         string          `json:"result"`
	Verdict        verify.Verdict  `json:"verdict"`
	Reason         string          `json:"reason,omitempty"`
	Counterexample *Counterexample `json:"counterexample,omitempty"`
}

// A Counterexample is a [verify.Counterexample] as JSON.
type Counterexample struct {
	Inputs  map[string]string `json:"inputs"`
	Setting string            `json:"setting,omitempty"`
	Means   string            `json:"means"`
	Gives   string            `json:"gives"`
	Run     string            `json:"run"`
}

// Entries returns the results for JSON.
func (r Report) Entries() []Entry {
	entries := make([]Entry, len(r.Results))
	for i, result := range r.Results {
		entries[i] = Entry{
			File: result.Pos.File, Line: result.Pos.Line, CPU: result.CPU, Kind: result.Kind,
			Source: result.Source, Result: result.Result, Verdict: result.Verdict, Reason: result.Why(),
		}
		if c := result.Counterexample; c != nil {
			inputs := map[string]string{}
			for _, in := range c.Inputs {
				inputs[in.Name] = in.Value
			}
			entries[i].Counterexample = &Counterexample{inputs, c.Setting, c.Means, c.Gives, r.runLine(result)}
		}
	}
	return entries
}

var plainWord = regexp.MustCompile(`^[\w./=,+:-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// runLine returns the shell command that executes a counterexample.
func (r Report) runLine(result verify.Result) string {
	c := result.Counterexample
	feed := []string{"printf", `%s\n`}
	if len(c.Assembly) <= 1 {
		feed = []string{"echo"}
	}
	if feed = append(feed, c.Assembly...); len(c.Assembly) == 0 {
		feed = append(feed, "s_endpgm")
	}
	run := slices.Concat([]string{"tdgen", "run"}, r.Definitions, []string{"-mcpu", result.CPU})
	if c.Attrs != "" {
		run = append(run, "-mattr="+c.Attrs)
	}
	for _, set := range c.Set {
		run = append(run, "-set", set.Name+"="+set.Value)
	}
	run = append(run, "-print", strings.Join(c.Print, ","))
	for _, words := range [][]string{feed, run} {
		for i, word := range words {
			words[i] = quote(word)
		}
	}
	return strings.Join(feed, " ") + " | " + strings.Join(run, " ")
}

var subjects = map[verify.Kind]string{verify.Selection: "the pattern", verify.Commutable: "isCommutable", verify.Lowering: "the lowering"}

// WriteFindings prints each wrong record once, with all the processors on which it is wrong.
func (r Report) WriteFindings(w io.Writer) {
	type identity struct {
		kind verify.Kind
		pos  string
		key  string
	}
	var firsts []verify.Result
	cpus := map[identity][]string{}
	identify := func(r verify.Result) identity { return identity{r.Kind, r.Pos.String(), r.Key} }
	for _, result := range r.Results {
		if id := identify(result); result.Verdict == verify.Wrong && !slices.Contains(cpus[id], result.CPU) {
			if cpus[id] = append(cpus[id], result.CPU); len(cpus[id]) == 1 {
				firsts = append(firsts, result)
			}
		}
	}
	for _, result := range firsts {
		line(w, "%s: %s is wrong on %s", result.Pos, subjects[result.Kind], strings.Join(cpus[identify(result)], ", "))
		detail(w, "source", result.Source)
		detail(w, "result", result.Result)
		if c := result.Counterexample; c == nil {
			detail(w, "fault", result.Why())
		} else {
			detail(w, "with", c.With())
			detail(w, "means", c.Means)
			detail(w, "gives", c.Gives)
			detail(w, "run", r.runLine(result))
		}
	}
}

// WriteOthers prints a line for each result that is not a finding.
func (r Report) WriteOthers(w io.Writer) {
	for _, result := range r.Results {
		if result.Verdict != verify.Wrong {
			line(w, "%s: %s: %s: %s", result.Pos, result.CPU, strings.TrimSuffix(string(result.Verdict)+" ("+result.Why()+")", " ()"), result.Source)
		}
	}
}

func line(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, spell.Printable(fmt.Sprintf(format, args...)))
}

func detail(w io.Writer, label, text string) {
	if text != "" {
		line(w, "  %-7s %s", label+":", text)
	}
}

// WriteCounts prints how many got each verdict on each processor, and then the skips by their reason.
func (r Report) WriteCounts(w io.Writer) {
	var cpus []string
	counts, reasons := map[string]map[verify.Verdict]int{}, map[string]int{}
	for _, result := range r.Results {
		if counts[result.CPU] == nil {
			cpus, counts[result.CPU] = append(cpus, result.CPU), map[verify.Verdict]int{}
		}
		if counts[result.CPU][result.Verdict]++; result.Verdict == verify.Skipped {
			reasons[result.Reason]++
		}
	}
	if len(cpus) == 0 {
		line(w, "there is nothing to check")
	}
	for _, cpu := range cpus {
		var parts []string
		for _, verdict := range []verify.Verdict{verify.Proved, verify.Tested, verify.Wrong, verify.Skipped} {
			if n := counts[cpu][verdict]; n > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", n, verdict))
			}
		}
		line(w, "%s: %s", cpu, strings.Join(parts, ", "))
	}
	for _, reason := range slices.SortedFunc(maps.Keys(reasons), func(a, b string) int { return cmp.Or(reasons[b]-reasons[a], cmp.Compare(a, b)) }) {
		line(w, "%6d skipped: %s", reasons[reason], reason)
	}
}
