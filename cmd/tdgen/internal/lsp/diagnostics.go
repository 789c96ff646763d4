package lsp

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// findings are the diagnostics of each file, by its identity.
type findings map[string][]protocol.Diagnostic

// add reports whether the diagnostic is new.
func (f *findings) add(file string, d protocol.Diagnostic) bool {
	if slices.ContainsFunc((*f)[file], func(old protocol.Diagnostic) bool { return old.Range == d.Range && old.Message == d.Message }) {
		return false
	}
	if *f == nil {
		*f = findings{}
	}
	(*f)[file] = append((*f)[file], d)
	return true
}

// maxDiagnostics bounds those of one file. A dump in a loop could make millions.
const maxDiagnostics = 500

// A reporter turns the places in one load's diagnostics into the editor's.
type reporter struct {
	*job
	snap  *snapshot // nil if there is none yet
	files map[string]*reportedFile
}

type reportedFile struct {
	*text
	id string
}

func (j *job) reporter(snap *snapshot) *reporter {
	return &reporter{j, snap, map[string]*reportedFile{}}
}

func (r *reporter) file(name string) *reportedFile {
	if r.files[name] == nil {
		f := &reportedFile{id: identity(name)}
		if doc := r.docs[f.id]; doc != nil {
			f.text = doc.text
		} else if r.snap != nil && r.snap.has(f.id) {
			f.text = newText(r.snap.files[f.id].source())
		} else {
			f.text = newText("")
		}
		r.files[name] = f
	}
	return r.files[name]
}

func (r *reporter) isMember(name string) bool {
	return name != "" && slices.Contains(r.members, r.file(name).id)
}

var severities = [...]protocol.DiagnosticSeverity{
	tdparse.Error: protocol.DiagnosticSeverityError, tdparse.Warning: protocol.DiagnosticSeverityWarning, tdparse.Note: protocol.DiagnosticSeverityInformation,
}

// add puts a diagnostic in each open file that it involves. An error also goes where it arises, open or not.
func (r *reporter) add(source string, d *tdparse.Diagnostic) (isNew bool) {
	places := append([]*tdparse.Diagnostic{d}, d.Notes()...)
	var shownIn []string
	for _, place := range places {
		name := place.Pos.File
		isWanted := r.isMember(name) && (place == d || d.Severity == tdparse.Error) ||
			place == d && d.Severity == tdparse.Error && r.snap != nil && name != "" && load.IsOnDisk(name)
		if !isWanted || slices.Contains(shownIn, name) || len(r.found[r.file(name).id]) >= maxDiagnostics {
			continue
		}
		shownIn = append(shownIn, name)
		message := d.Message
		if place != d {
			message = fmt.Sprintf("%s (at %s)", message, d.Pos)
		}
		out := protocol.Diagnostic{
			Range: r.file(name).token(place.Pos), Severity: severities[d.Severity], Source: protocol.NewOptional(source), Message: protocol.String(message),
		}
		if d.Code != "" {
			out.Code = protocol.String(d.Code)
		}
		for _, other := range places {
			if f := r.file(other.Pos.File); other != place && f.content != "" {
				if u := r.uriOf(r.docs, f.id, f.content); u != "" {
					out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{
						Location: protocol.Location{URI: u, Range: f.token(other.Pos)}, Message: other.Message,
					})
				}
			}
		}
		isNew = r.found.add(r.file(name).id, out) || isNew
	}
	return isNew
}

// addAtTop is for an error that has no place in an open file, and that keeps it from being checked.
func (r *reporter) addAtTop(file string, message string) {
	r.found.add(file, protocol.Diagnostic{
		Range: r.docs[file].token(tdparse.Pos{}), Severity: protocol.DiagnosticSeverityError, Source: protocol.NewOptional(fromTableGen), Message: protocol.String(message),
	})
}

// The sources of diagnostics.
const (
	fromTableGen = "tablegen"
	fromVet      = "vet"
	fromVerify   = "verify"
)

// errorsOf returns each error of a load.
func errorsOf(err error) (all []*tdparse.Diagnostic) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // it is this error's parts that count
		for _, part := range joined.Unwrap() {
			all = append(all, errorsOf(part)...)
		}
	} else if located, ok := errors.AsType[*tdparse.Diagnostic](err); ok {
		all = located.All()
	} else if err != nil {
		all = append(all, &tdparse.Diagnostic{Message: err.Error()})
	}
	return all
}

// reportEarly shows an error while the rest is still being loaded.
func (j *job) reportEarly(d *tdparse.Diagnostic) {
	j.ifCurrent(func() {
		if j.project.loadTime > quickLoad && j.reporter(nil).add(fromTableGen, d) {
			for file, diagnostics := range j.found {
				j.publisher.publish(j.docs[file].uri, j.docs[file], diagnostics)
			}
		}
	})
}

// report publishes the outcome of a load, in place of all else.
func (j *job) report(snap *snapshot) { j.reportLoad(snap, snap.err, snap.warnings) }

func (j *job) reportFailure(err error) { j.reportLoad(nil, err, nil) }

func (j *job) reportLoad(snap *snapshot, err error, warnings []*tdparse.Diagnostic) {
	j.found = nil
	r, errs := j.reporter(snap), errorsOf(err)
	for _, d := range errs {
		r.add(fromTableGen, d)
	}
	for _, file := range j.members {
		if len(errs) > 0 && len(j.found[file]) == 0 && (snap == nil || !snap.has(file)) {
			last := errs[len(errs)-1]
			if last.Pos.File == "" {
				r.addAtTop(file, last.Message)
			} else {
				r.addAtTop(file, fmt.Sprintf("this file was not reached: %s (at %s)", last.Message, last.Pos))
			}
		}
	}
	for _, d := range warnings {
		r.add(fromTableGen, d)
	}
	j.publish()
	j.publishElsewhere(j.project, j.found)
}

// publish sends what has been found in the job's open files.
func (j *job) publish() {
	for _, file := range j.members {
		if doc := j.workspace.docs[file]; doc != nil {
			j.publisher.publish(doc.uri, doc, j.found[file])
		}
	}
}

// publishElsewhere replaces a project's diagnostics in the files that are not open.
func (w *workspace) publishElsewhere(p *project, found findings) {
	old := p.elsewhere
	p.elsewhere = nil
	for file, diagnostics := range found {
		if _, err := os.Stat(file); w.docs[file] == nil && err == nil {
			p.elsewhere = append(p.elsewhere, uri.File(file))
			w.publisher.publish(uri.File(file), nil, diagnostics)
		}
	}
	for _, u := range old {
		if doc := w.docs[u.FsPath()]; !slices.Contains(p.elsewhere, u) && (doc == nil || doc.uri != u) {
			w.publisher.publish(u, nil, nil)
		}
	}
}
