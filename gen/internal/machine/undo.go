package machine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A snapshot is the values of the registers that an instruction may use.
type snapshot struct {
	sgprs    [micro.SGPRCount]uint32
	specials [micro.SpecialWords]uint32
	vectors  []savedVector
}

type savedVector struct {
	register  *micro.Register
	value     micro.Register
	isWritten bool
}

func (saved *snapshot) take(w *State, s *Site) {
	copy(saved.sgprs[:], w.SGPRs)
	saved.specials, saved.vectors = w.Specials, saved.vectors[:0]
	var by [micro.VGPRViews]int
	if w.indexing {
		by = w.displacements(s.Inst.Format())
	}
	add := func(r micro.Ref, isWritten bool) {
		var register *micro.Register
		switch bank := r.Bank(); {
		case bank == micro.AGPRs:
			register = &w.AGPRs[r.Index()]
		case bank.IsVGPR() && r.Index()+by[bank] < len(w.VGPRs):
			register = &w.VGPRs[r.Index()+by[bank]]
		default:
			return
		}
		if i := slices.IndexFunc(saved.vectors, func(v savedVector) bool { return v.register == register }); i >= 0 {
			saved.vectors[i].isWritten = saved.vectors[i].isWritten || isWritten
		} else {
			saved.vectors = append(saved.vectors, savedVector{register, *register, isWritten})
		}
	}
	for i := s.first; i < s.end; i++ {
		s.unit.ops[i].Reads(w.Lanes, func(r micro.Ref) { add(r, false) })
		s.unit.ops[i].Writes(w.Lanes, func(r micro.Ref) { add(r, true) })
	}
}

func (saved *snapshot) restore(w *State) {
	copy(w.SGPRs, saved.sgprs[:])
	mode := w.Specials[micro.Mode]
	if w.Specials = saved.specials; w.Specials[micro.Mode] != mode {
		w.SetModeRegister(w.Specials[micro.Mode])
	}
	for i := range saved.vectors {
		*saved.vectors[i].register = saved.vectors[i].value
	}
}

// A journal is a port that remembers what it has changed.
type journal struct {
	group   *Workgroup
	changes []change
	bytes   []byte // what the changes overwrote
}

type change struct {
	at       place
	old      []byte
	isAtomic bool
	updated  uint64 // by an atomic
}

func (j *journal) keep(data []byte) []byte {
	j.bytes = append(j.bytes, data...)
	return j.bytes[len(j.bytes)-len(data):]
}

func (j *journal) move(at place, data []byte, stores bool) error {
	if !stores {
		return j.group.move(at, data, false)
	}
	old := j.keep(data)
	err := j.group.move(at, old, false)
	if err == nil {
		err = j.group.move(at, data, true)
	}
	if err == nil {
		j.changes = append(j.changes, change{at: at, old: old})
	}
	return err
}

func (j *journal) update(at place, data []byte, f func(data []byte)) error {
	var old []byte
	err := j.group.update(at, data, func(data []byte) {
		old = j.keep(data)
		f(data)
	})
	if err == nil {
		j.changes = append(j.changes, change{at, old, at.space == lang.Global, numberIn(data)})
	}
	return err
}

func numberIn(data []byte) uint64 {
	if len(data) == 4 {
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}

// retry takes back the changes, latest first. Those that Memory refuses to take back stay for the next time.
func (j *journal) retry(g *Workgroup) (err error) {
	for ; len(j.changes) > 0; j.changes = j.changes[:len(j.changes)-1] {
		c, swapped := &j.changes[len(j.changes)-1], true
		if c.isAtomic {
			swapped, err = g.Memory.CompareAndSwap(c.at.address, len(c.old), c.updated, numberIn(c.old))
		} else {
			err = g.move(c.at, c.old, true)
		}
		if err == nil && !swapped {
			err = errors.New("something else has changed it since")
		}
		if err != nil {
			return fmt.Errorf("cannot take back a store at %#x: %w", c.at.address, err)
		}
	}
	j.bytes = j.bytes[:0]
	return nil
}

// runOrUndo is runSite for an instruction that accesses memory. If it fails, what it did is taken back.
func (w *State) runOrUndo(s *Site) error {
	g := w.group
	g.before.take(w, s)
	w.undo.group = g
	if err := w.runThrough(&w.undo, s); err != nil {
		g.before.restore(w)
		if failed := w.undo.retry(g); failed != nil {
			return fmt.Errorf("%w; %w", err, failed)
		}
		return err
	}
	w.undo.changes = w.undo.changes[:0]
	w.reportHeld()
	return nil
}

// runThrough is runSite with all accesses going to a port. It holds back what an observer is to be told.
func (w *State) runThrough(p port, s *Site) error {
	g := w.group
	w.closeWindows()
	g.port, g.held = p, g.held[:0]
	defer func() {
		g.port = nil
		g.attach(w)
	}()
	return w.runSite(s)
}

func (w *State) reportHeld() {
	for _, a := range w.group.held {
		w.group.Observer.Access(w.index, a)
	}
}
