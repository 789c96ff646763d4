package lsp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/verify"
	"github.com/tdgen/tdgen/tdparse"
)

// verify tests the patterns that the user has changed, and returns a diagnostic for each that is wrong.
func (j *job) verify(snap *snapshot) ([]*tdparse.Diagnostic, error) {
	m, err := snap.model()
	names := j.memberNames(snap)
	if err != nil || m.Target == nil || !slices.ContainsFunc(m.Target.Files(), func(file string) bool { return slices.Contains(names, file) }) {
		return nil, err
	}
	patterns := isel.Read(m.Target)
	var changed map[*tdparse.Record]bool
	if j.editsLLVM(m.Target) {
		if err := j.findBaseline(snap); err != nil {
			return nil, err
		}
		if changed, err = j.project.baseline.Changed(m.Target, patterns); len(changed) == 0 {
			return nil, err
		}
	}
	opts := verify.Options{Patterns: patterns, Instructions: m.Set}
	keep := func(r *tdparse.Record) bool { return changed[r] }
	if changed == nil {
		checker, err := verify.New(j.ctx, m.Target, opts)
		if err != nil {
			return nil, err
		}
		keep = checker.In(names)
	}
	var results []verify.Result
	for cpus := range slices.Chunk(model.Names(m.Processors(), isChip), processorsAtOnce) {
		opts.CPUs = cpus
		checker, err := verify.New(j.ctx, m.Target, opts)
		if err != nil {
			return nil, err
		}
		some, err := checker.Run(j.ctx, keep)
		if err != nil {
			return nil, err
		}
		results = append(results, slices.DeleteFunc(some, func(r verify.Result) bool { return r.Verdict != verify.Wrong })...)
	}
	return describeWrong(results, patterns, model.NewFileSet(names)), nil
}

// processorsAtOnce bounds memory: a checker keeps some megabytes for each of its processors.
const processorsAtOnce = 8

// isChip leaves out the aliases and the generic processors, which add nothing to the others.
func isChip(p *model.Processor) bool {
	return len(p.Modes) > 0 && strings.HasPrefix(p.Name, "gfx") && !strings.HasSuffix(p.Name, "-generic")
}

// editsLLVM reports whether the project is LLVM's own target, whose patterns are too many to check them all.
func (j *job) editsLLVM(target *tdparse.Records) bool {
	return model.InLLVMTarget(target.Class("InstSI")) && identity(target.Files()[0]) == identity(j.project.root)
}

// findBaseline notes, once, the patterns of the last commit, or else of the files as they were when they were opened.
func (j *job) findBaseline(snap *snapshot) error {
	if j.project.baseline != nil {
		return nil
	}
	req := j.request
	req.Files, req.Instructions = []string{j.project.root}, true
	old, err := load.Since(j.ctx, req, "HEAD")
	if err != nil || len(old.Records) == 0 {
		saved, isEdited := maps.Clone(j.docs), false
		for file, doc := range saved {
			saved[file], isEdited = &document{text: newText(doc.saved)}, isEdited || snap.has(file) && doc.saved != doc.content
		}
		if old = snap.input; isEdited {
			req.Overlay = j.requestFor(saved).Overlay
			if earlier, err := load.Load(j.ctx, req); err == nil { // if not, changes count from now
				old = earlier
			}
		}
	}
	at := slices.IndexFunc(old.Records, instset.Defines)
	if err := j.ctx.Err(); err != nil {
		return err
	} else if at < 0 {
		return verify.ErrNoTarget
	}
	baseline, err := verify.BaselineOf(old.Records[at])
	if err == nil {
		j.project.baseline = &baseline
	}
	return err
}

// describeWrong joins the processors on which one pattern is wrong. A pattern outside the
// open files is blamed on the first thing in them that it is made of.
func describeWrong(results []verify.Result, patterns *isel.Set, open model.FileSet) (found []*tdparse.Diagnostic) {
	var wrong []verify.Result
	processors := map[*tdparse.Record][]string{}
	for _, r := range results {
		if slices.Contains(processors[r.Record], r.CPU) {
			continue
		}
		if processors[r.Record] = append(processors[r.Record], r.CPU); len(processors[r.Record]) == 1 {
			wrong = append(wrong, r)
		}
	}
	for _, r := range wrong {
		subject := "this " + string(r.Kind)
		if r.Kind == verify.Commutable {
			subject = "isCommutable of " + r.Record.Name()
		}
		at, isOpen := open.Locate(r.Record)
		if i := slices.IndexFunc(patterns.Patterns, func(p *isel.Pattern) bool { return p.Record == r.Record }); !isOpen && i >= 0 {
			at, isOpen = open.Locate(patterns.Patterns[i].Mentions()...)
			subject = "the pattern at " + place(r.Pos)
		}
		if isOpen {
			message := fmt.Sprintf("%s is wrong on %s: %s", subject, spell.Abridge(processors[r.Record]), r.Summary())
			found = append(found, &tdparse.Diagnostic{Pos: at, Severity: tdparse.Warning, Code: string(verify.Wrong), Message: message})
		}
	}
	return found
}
