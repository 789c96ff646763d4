package lsp

import (
	"slices"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/vet"
	"github.com/tdgen/tdgen/tdparse"
)

// check looks for the mistakes that TableGen accepts, and publishes each kind as it is found.
func (j *job) check(snap *snapshot) {
	if snap.err != nil || !snap.input.CanBeChecked() {
		return
	}
	select {
	case j.project.checking <- struct{}{}:
		defer func() { <-j.project.checking }()
	case <-j.ctx.Done():
		return
	}
	for _, step := range []struct {
		source string
		run    func(*snapshot) ([]*tdparse.Diagnostic, error)
	}{{fromVet, j.vet}, {fromVerify, j.verify}} {
		if j.ctx.Err() != nil {
			return
		}
		found, err := step.run(snap)
		j.ifCurrent(func() {
			r, isNew := j.reporter(snap), false
			for _, d := range slices.Concat(found, errorsOf(err)) {
				if r.isMember(d.Pos.File) {
					isNew = r.add(step.source, d) || isNew
				} else if d.Severity == tdparse.Error {
					j.logf("%s: %s: %v", j.project.root, step.source, d)
				}
			}
			if isNew {
				j.publish()
			}
		})
		if err != nil {
			return
		}
	}
	if j.ctx.Err() == nil {
		_, _ = snap.cards() // so that hover need not wait; it says if they fail
	}
}

func (j *job) vet(snap *snapshot) ([]*tdparse.Diagnostic, error) {
	m, err := snap.model()
	if err != nil {
		return nil, err
	}
	in := *snap.input
	in.Files = j.memberNames(snap)
	report, err := vet.RunOn(j.ctx, m, &in, nil) // the load's warnings have been published
	if err != nil {
		return nil, err
	}
	var found []*tdparse.Diagnostic
	for _, f := range report.Findings {
		found = append(found, &tdparse.Diagnostic{
			Pos: tdparse.Pos{File: f.File, Line: f.Line, Col: f.Col}, Severity: tdparse.Warning, Code: string(f.Check), Message: f.Message,
		})
	}
	return found, nil
}

// memberNames returns the job's open files as the records spell them.
func (j *job) memberNames(snap *snapshot) []string {
	names := []string{}
	for _, file := range j.members {
		if snap.has(file) {
			names = append(names, snap.files[file].name)
		}
	}
	return names
}
