package lsp

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/internal/verify"
)

// A project is the open files that have one root. The workspace's lock guards it.
type project struct {
	root         string
	good, latest *snapshot // the last load without errors, and the last that gave any records
	failure      error     // of the last load, if it gave none
	loadTime     time.Duration

	cancel    func()        // stops the work for the last edit
	loaded    chan struct{} // closed when the load of that work is over
	elsewhere []uri.URI     // the files that have its errors, though they are not open

	checking chan struct{} // a lock: some checks are slow to stop, and must not pile up. It guards baseline
	baseline *verify.Baseline
}

func (p *project) isBroken() bool { return p.failure != nil || p.latest != p.good }

func (p *project) isLoaded() bool {
	select {
	case <-p.loaded:
		return true
	default:
		return false
	}
}

// snapshots returns what to answer from, best first.
func (p *project) snapshots() []*snapshot {
	return slices.DeleteFunc(slices.Compact([]*snapshot{p.good, p.latest}), func(s *snapshot) bool { return s == nil })
}

// A job is the work on one version of a project's files.
type job struct {
	*workspace
	ctx     context.Context
	project *project
	docs    documents
	members []string
	found   findings // what has been published
}

// restart cancels a project's work and starts again, from its latest snapshot unless it must reload.
func (w *workspace) restart(p *project, reload bool) {
	if p.cancel != nil {
		p.cancel()
	}
	j := &job{workspace: w, project: p, docs: w.docs, members: w.members(p)}
	j.ctx, p.cancel = context.WithCancel(w.ctx)
	snap, earlier, loaded := p.latest, p.loaded, p.loaded
	if reload = reload || p.failure != nil; reload {
		snap, loaded = nil, make(chan struct{})
		p.loaded = loaded
	}
	go func() {
		finishLoad := sync.OnceFunc(func() { close(loaded) })
		err := survive(func() {
			if reload {
				defer finishLoad()
				if earlier != nil {
					<-earlier
				}
				snap = j.reload(finishLoad)
			} else {
				j.ifCurrent(func() { j.report(snap) })
			}
		})
		if err == nil && snap != nil {
			j.pause(snap.loadTime)
			err = survive(func() { j.check(snap) })
		}
		if err != nil {
			w.logf("%s: %v", p.root, err)
		}
	}()
}

// pause gives the user a moment to type on. Checks take some times as long as a load, and would slow the next one.
func (j *job) pause(loadTime time.Duration) {
	select {
	case <-j.ctx.Done():
	case <-time.After(min(loadTime/2, 500*time.Millisecond)):
	}
}

// ifCurrent calls f with the workspace locked, unless a newer edit has cancelled the job.
func (j *job) ifCurrent(f func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.ctx.Err() == nil {
		f()
	}
}

// reload makes the project's next snapshot. It calls finish once that is in place, before anyone hears of it.
func (j *job) reload(finish func()) (snap *snapshot) {
	if j.ctx.Err() != nil {
		return nil
	}
	start := time.Now()
	snap, err := j.load(j.docs, j.reportEarly)
	if snap != nil && j.ctx.Err() == nil {
		snap.warm()
		snap.loadTime = time.Since(start)
	}
	loadTime := time.Since(start)
	j.ifCurrent(func() {
		p := j.project
		if p.loadTime, p.failure = loadTime, nil; snap == nil {
			p.failure = err
		} else if p.latest = snap; err == nil {
			p.good = snap
		}
		if finish(); snap == nil {
			j.reportFailure(err)
		} else if j.missedAnEdit(snap) {
			j.restart(p, true)
		} else {
			j.regroup(snap)
			j.report(snap)
		}
	})
	if loadTime > quickLoad { // the snapshot that this replaced is most of the heap, and the next load can have its room
		go runtime.GC()
	}
	return snap
}

// missedAnEdit reports whether a file changed during the load, before it was known to be part of the project.
func (j *job) missedAnEdit(snap *snapshot) bool {
	for file, doc := range j.workspace.docs {
		if doc != j.docs[file] && snap.has(file) && !snap.isCurrent(file, doc) {
			return true
		}
	}
	return false
}

// regroup corrects the guesses at roots by what a load has read.
func (j *job) regroup(snap *snapshot) {
	for file, root := range j.roots {
		doc, other := j.workspace.docs[file], j.projects[root]
		switch {
		case j.request.Root != "":
		case other == j.project && !snap.has(file) && snap.err == nil && root != doc.path:
			// Its include is switched off, or has been taken out.
			j.members = slices.DeleteFunc(j.members, func(member string) bool { return member == file })
			j.assign(file, doc.path)
			j.restart(j.projects[doc.path], true)
		case other != j.project && snap.has(file) && root == doc.path && other.isBroken() && !other.reads(j.members):
			// A new file has found its includer.
			j.assign(file, j.project.root)
			j.members = append(j.members, file)
			j.docs = j.workspace.docs
		}
	}
}

func (p *project) reads(files []string) bool {
	return p.latest != nil && slices.ContainsFunc(files, p.latest.has)
}
