package codeobject

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"sort"
	"strings"
	"sync"
)

// A Frame is a place in the source. What is not known is "" or 0.
type Frame struct {
	Function     string // demangled
	File         string // "" for the text that was given to Assemble
	Line, Column int
}

// Source returns where the code at an address came from: first its own place, and then the
// call of each function that it was inlined through, or macro that it is in. Lines come from DWARF, or
// else from the assembly. There is always at least one frame.
func (o *Object) Source(address uint64) []Frame {
	frames := []Frame{{}}
	if found := o.debugInfo().frames(address); found != nil {
		frames = found
	}
	if found := o.assemblyFrames(address); frames[0].Line == 0 && found != nil {
		frames = found
	}
	outermost := &frames[len(frames)-1]
	if s, ok := o.SymbolAt(address); ok && (outermost.Function == "" || s.Type == elf.STT_FUNC) {
		outermost.Function = strings.TrimPrefix(Demangle(s.Name), openCLBody)
	}
	return frames
}

func (o *Object) debugInfo() *debugInfo {
	if o.debug == nil {
		return nil
	}
	return o.debug()
}

// debugInfo is an object's DWARF. Each unit is read when an address first leads to it.
type debugInfo struct {
	mu    sync.Mutex
	data  *dwarf.Data
	units []*unit
}

type unit struct {
	entry  *dwarf.Entry
	ranges [][2]uint64

	isRead bool
	rows   []row   // by address
	scopes []scope // each before those inside it
}

// A row is the addresses that come from one line.
type row struct {
	start, end uint64
	Frame
}

// A scope is a function, or an inlined call of one.
type scope struct {
	entry  *dwarf.Entry
	ranges [][2]uint64
	call   Frame
}

func covers(ranges [][2]uint64, address uint64) bool {
	return slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] })
}

// at calls f with the unit that has an address, and the scopes around that, outermost first.
// Debugging information only improves messages, so what is damaged counts as absent.
func (d *debugInfo) at(address uint64, f func(*unit, []scope)) {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	defer func() { _ = recover() }() // debug/dwarf may panic on malformed input
	i := slices.IndexFunc(d.units, func(u *unit) bool { return covers(u.ranges, address) })
	if i < 0 {
		return
	}
	u := d.units[i]
	if !u.isRead {
		u.isRead = true
		u.readScopes(d.data, u.readRows(d.data))
	}
	var around []scope
	for _, s := range u.scopes {
		if covers(s.ranges, address) {
			around = append(around, s)
		}
	}
	f(u, around)
}

func (d *debugInfo) frames(address uint64) (frames []Frame) {
	d.at(address, func(u *unit, around []scope) {
		var place Frame
		if i := sort.Search(len(u.rows), func(i int) bool { return u.rows[i].end > address }); i < len(u.rows) && u.rows[i].start <= address {
			place = u.rows[i].Frame
		}
		for _, s := range slices.Backward(around) {
			place.Function = d.nameOf(s.entry)
			frames, place = append(frames, place), s.call
			if s.entry.Tag == dwarf.TagSubprogram {
				break
			}
		}
		if frames == nil {
			frames = []Frame{place}
		}
	})
	return frames
}

func (u *unit) readRows(data *dwarf.Data) []*dwarf.LineFile {
	lines, _ := data.LineReader(u.entry)
	if lines == nil {
		return nil
	}
	last := dwarf.LineEntry{EndSequence: true}
	for next := last; lines.Next(&next) == nil; last = next {
		if !last.EndSequence && last.Address < next.Address && last.File != nil {
			u.rows = append(u.rows, row{last.Address, next.Address, Frame{File: u.shorten(last.File.Name), Line: last.Line, Column: last.Column}})
		}
	}
	slices.SortFunc(u.rows, func(a, b row) int { return cmp.Compare(a.start, b.start) })
	return lines.Files()
}

// shorten returns a file's name as the compiler would print it: without the directory that it ran in.
func (u *unit) shorten(name string) string {
	if dir, _ := u.entry.Val(dwarf.AttrCompDir).(string); dir != "" {
		return strings.TrimPrefix(name, dir+"/")
	}
	return name
}

func (u *unit) readScopes(data *dwarf.Data, files []*dwarf.LineFile) {
	r := data.Reader()
	r.Seek(u.entry.Offset)
	for {
		e, _ := r.Next()
		if e == nil || e.Tag == dwarf.TagCompileUnit && e.Offset != u.entry.Offset {
			return
		}
		if e.Tag != dwarf.TagSubprogram && e.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		number := func(a dwarf.Attr) int {
			n, _ := e.Val(a).(int64)
			return int(n)
		}
		s := scope{entry: e, call: Frame{Line: number(dwarf.AttrCallLine), Column: number(dwarf.AttrCallColumn)}}
		if i := number(dwarf.AttrCallFile); 0 <= i && i < len(files) && files[i] != nil {
			s.call.File = u.shorten(files[i].Name)
		}
		if s.ranges, _ = data.Ranges(e); len(s.ranges) > 0 {
			u.scopes = append(u.scopes, s)
		}
	}
}

// attribute returns what an entry says, or else the declaration that it is an instance of.
func (d *debugInfo) attribute(e *dwarf.Entry, a dwarf.Attr) any {
	const maxLinks = 4 // an inlined call, its function, and that one's declaration; more is a loop
	for i := 0; e != nil && i < maxLinks; i++ {
		if value := e.Val(a); value != nil {
			return value
		}
		link := e.Val(dwarf.AttrAbstractOrigin)
		if link == nil {
			link = e.Val(dwarf.AttrSpecification)
		}
		e = d.follow(link)
	}
	return nil
}

// follow returns the entry that an attribute's value refers to, or nil.
func (d *debugInfo) follow(value any) *dwarf.Entry {
	offset, ok := value.(dwarf.Offset)
	if !ok {
		return nil
	}
	r := d.data.Reader()
	r.Seek(offset)
	e, _ := r.Next()
	return e
}

// openCLBody starts the name of the function that clang moves an OpenCL kernel's body to.
const openCLBody = "__clang_ocl_kern_imp_"

func (d *debugInfo) nameOf(function *dwarf.Entry) string {
	symbol, _ := d.attribute(function, dwarf.AttrLinkageName).(string)
	name, _ := d.attribute(function, dwarf.AttrName).(string)
	return strings.TrimPrefix(cmp.Or(Demangle(symbol), name), openCLBody)
}
