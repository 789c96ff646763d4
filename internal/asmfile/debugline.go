package asmfile

import (
	"cmp"
	"debug/elf"
	"encoding/hex"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// debugLines is what .file and .loc say, for DWARF's table of lines.
type debugLines struct {
	files    map[int64]sourceFile // from DWARF 5, there is a file 0
	location lineRow
	isNew    bool // no row has the location yet
	rows     map[*Section][]lineRow
}

type sourceFile struct {
	dir, name string
	md5       []byte
	source    *string
}

type lineRow struct {
	address                                *Symbol
	file, line, column, isa, discriminator int64
	notStatement                           bool
	marks                                  []byte // opcodes such as lineSetPrologueEnd
}

// The opcodes of a line program, and the constants of ours.
const (
	lineCopy           = 1
	lineAdvancePC      = 2
	lineAdvanceLine    = 3
	lineSetFile        = 4
	lineSetColumn      = 5
	lineNegateStmt     = 6
	lineSetBasicBlock  = 7
	lineConstAddPC     = 8
	lineSetPrologueEnd = 10
	lineSetEpilogue    = 11
	lineSetISA         = 12

	lineEndSequence      = "\x00\x01\x01"
	lineSetAddress       = "\x00\x09\x02"
	lineSetDiscriminator = 4

	lineBase, lineRange, firstSpecial = -5, 14, 13
	constAddWords                     = (255 - firstSpecial) / lineRange
)

const maxSourceFiles = 1 << 16

// declareFile reads: .file number "directory" "name" md5 0x... source "text".
func (a *assembler) declareFile(s *scanner) {
	if s.Peek(0).Kind == asmtext.Quoted { // it only names the file that was compiled
		s.quoted()
		return
	}
	number := s.Between(0, maxSourceFiles, "a file's number")
	f := sourceFile{name: s.quoted()}
	if s.Peek(0).Kind == asmtext.Quoted {
		f.dir, f.name = f.name, s.quoted()
	}
	if s.Accept("md5") {
		const digits = 32
		t := s.Next()
		sum := strings.TrimPrefix(t.Text, "0x")
		var err error
		if f.md5, err = hex.DecodeString(strings.Repeat("0", max(digits-len(sum), 0)) + sum); err != nil || len(sum) > digits {
			s.Fail(t, "%v is not an MD5 sum", t)
		}
	}
	if s.Accept("source") {
		f.source = new(s.quoted())
	}
	if a.files == nil {
		a.files = map[int64]sourceFile{}
	}
	if s.Fault == nil {
		a.files[number] = f
	}
}

var lineMarks = map[string]byte{"basic_block": lineSetBasicBlock, "prologue_end": lineSetPrologueEnd, "epilogue_begin": lineSetEpilogue}

// locate reads: .loc file line column, and some words.
func (a *assembler) locate(s *scanner) {
	a.markLine()
	number := func() int64 {
		if s.Peek(0).Kind != asmtext.Integer {
			return 0
		}
		return s.Next().Int & math.MaxUint32
	}
	at := s.Peek(0)
	row := lineRow{file: number(), line: number(), column: number(), notStatement: a.location.notStatement}
	if _, declared := a.files[row.file]; !declared {
		s.Fail(at, "no .file has the number %v", at)
	}
	for !s.atEnd() {
		switch t := s.Next(); t.Text {
		case "is_stmt":
			row.notStatement = s.Between(0, 1, t.Text) == 0
		case "isa":
			row.isa = s.Between(0, math.MaxUint32, t.Text)
		case "discriminator":
			row.discriminator = s.Between(0, math.MaxUint32, t.Text)
		default:
			if row.marks = append(row.marks, lineMarks[t.Text]); lineMarks[t.Text] == 0 {
				s.Fail(t, "unexpected %v", t)
			}
		}
	}
	if slices.Sort(row.marks); s.Fault == nil {
		a.location, a.isNew = row, true
	}
}

// markLine gives the current address the location, if no other has it.
func (a *assembler) markLine() {
	if !a.isNew {
		return
	}
	if a.rows == nil {
		a.rows = map[*Section][]lineRow{}
	}
	a.location.address, a.isNew = a.here(), false
	a.rows[a.part.section] = append(a.rows[a.part.section], a.location)
}

// addDebugSections adds what .loc and the .cfi_ directives have described.
func (a *assembler) addDebugSections() {
	if a.stopped || a.JoinCode || len(a.Items) == 0 {
		return
	}
	if len(a.files) > 0 {
		a.within(a.sectionNamed(".debug_line"), 0, a.emitLineTable)
	}
	a.addFrameSections()
}

func (a *assembler) emitAddress(s *Symbol, size int) { a.emitLater(0, size, asmtext.Late(s.Value)) }

// emitCounted emits some bytes after their count.
func (a *assembler) emitCounted(emit func()) {
	a.emit(make([]byte, wordSize)...)
	start := len(a.part.data)
	emit()
	copy(a.part.data[start-wordSize:], littleEndian(int64(len(a.part.data)-start), wordSize))
}

func (a *assembler) emitLineTable() {
	_, isVersion5 := a.files[0]
	a.emitCounted(func() {
		if isVersion5 {
			a.emit(5, 0, 8, 0) // with the sizes of an address and of a segment
		} else {
			a.emit(4, 0)
		}
		a.emitCounted(func() {
			a.emit(wordSize, 1, 1, lineBase&0xff, lineRange, firstSpecial)
			a.emit(0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1) // how many operands each opcode has
			a.emitFileTable(isVersion5)
		})
		ends := map[*Section]int{}
		for _, p := range a.ordered {
			ends[p.section] += len(p.data)
		}
		for _, s := range a.Sections {
			if rows := a.rows[s]; rows != nil {
				slices.SortStableFunc(rows, func(x, y lineRow) int { return cmp.Compare(x.address.Offset, y.address.Offset) })
				a.emitSequence(rows, ends[s])
			}
		}
	})
}

func (a *assembler) emitFileTable(isVersion5 bool) {
	files := make([]sourceFile, slices.Max(slices.Collect(maps.Keys(a.files)))+1)
	dirs, dirIndexes := []string{a.files[0].dir}, map[string]int{a.files[0].dir: 0, "": 0}
	hasSums, hasSources := true, false
	for i := range files {
		f, declared := a.files[int64(i)]
		if dir, name := path.Split(f.name); i > 0 && (f.dir == "" || f.dir == dirs[0]) && dir != "" && name != "" {
			f.dir, f.name = path.Clean(dir), name
		}
		if _, listed := dirIndexes[f.dir]; !listed {
			dirIndexes[f.dir], dirs = len(dirs), append(dirs, f.dir)
		}
		f.name = cmp.Or(f.name, "<unknown>")
		files[i], hasSums, hasSources = f, hasSums && (f.md5 != nil || !declared), hasSources || f.source != nil
	}
	if !isVersion5 {
		for _, dir := range dirs[1:] {
			a.emit([]byte(dir + "\x00")...)
		}
		a.emit(0)
		for _, f := range files[1:] {
			a.emit(append(appendULEB([]byte(f.name+"\x00"), int64(dirIndexes[f.dir])), 0, 0)...) // no time or size
		}
		a.emit(0)
		return
	}

	// Each column is what it holds, and in which form.
	const pathColumn, dirColumn, sumColumn, sourceColumn = "\x01\x1f", "\x02\x0f", "\x05\x1e", "\x81\x40\x1f"
	emitString := a.lineStrings()
	a.emit(appendULEB([]byte("\x01"+pathColumn), int64(len(dirs)))...)
	for _, dir := range dirs {
		emitString(dir)
	}
	columns := []string{pathColumn, dirColumn}
	if hasSums {
		columns = append(columns, sumColumn)
	}
	if hasSources {
		columns = append(columns, sourceColumn)
	}
	a.emit(appendULEB(append([]byte{byte(len(columns))}, strings.Join(columns, "")...), int64(len(files)))...)
	for _, f := range files {
		emitString(f.name)
		if a.emit(appendULEB(nil, int64(dirIndexes[f.dir]))...); hasSums {
			a.emit(append(f.md5, make([]byte, 16-len(f.md5))...)...)
		}
		if hasSources {
			emitString(*cmp.Or(f.source, new("")))
		}
	}
}

// lineStrings returns a function that emits a reference to a string in .debug_line_str.
func (a *assembler) lineStrings() func(string) {
	header := impliedBy(".debug_line_str")
	header.Flags, header.EntrySize = elf.SHF_MERGE|elf.SHF_STRINGS, 1
	section, places := a.sectionFor(sectionKey{name: header.Name}, header), map[string]*Symbol{}
	return func(text string) {
		if places[text] == nil {
			a.within(section, 0, func() {
				places[text] = a.here()
				a.emit([]byte(text + "\x00")...)
			})
		}
		a.emitAddress(places[text], wordSize)
	}
}

func (a *assembler) emitSequence(rows []lineRow, end int) {
	last := lineRow{address: rows[0].address, file: 1, line: 1}
	for i, row := range rows {
		if row.file != last.file {
			a.emit(appendULEB([]byte{lineSetFile}, row.file)...)
		}
		if row.column != last.column {
			a.emit(appendULEB([]byte{lineSetColumn}, row.column)...)
		}
		if n := appendULEB(nil, row.discriminator); row.discriminator != 0 {
			a.emit(append([]byte{0, byte(1 + len(n)), lineSetDiscriminator}, n...)...)
		}
		if row.isa != last.isa {
			a.emit(appendULEB([]byte{lineSetISA}, row.isa)...)
		}
		if row.notStatement != last.notStatement {
			a.emit(lineNegateStmt)
		}
		if a.emit(row.marks...); i == 0 {
			a.emit([]byte(lineSetAddress)...)
			a.emitAddress(row.address, 8)
		}
		a.emit(advance(row.line-last.line, int64(row.address.Offset-last.address.Offset)/wordSize)...)
		last = row
	}
	if words := int64(end-last.address.Offset) / wordSize; words == constAddWords {
		a.emit(lineConstAddPC)
	} else if words > 0 {
		a.emit(appendULEB([]byte{lineAdvancePC}, words)...)
	}
	a.emit([]byte(lineEndSequence)...)
}

// advance returns the shortest program that moves on and adds a row.
func advance(lines, words int64) (program []byte) {
	isFar := lines < lineBase || lines >= lineBase+lineRange
	if isFar {
		program, lines = appendSLEB([]byte{lineAdvanceLine}, lines), 0
	}
	special := func(words int64) int64 { return firstSpecial + lines - lineBase + words*lineRange }
	switch {
	case lines == 0 && words == 0:
		return append(program, lineCopy)
	case special(words) <= math.MaxUint8:
		return append(program, byte(special(words)))
	case special(words-constAddWords) <= math.MaxUint8:
		return append(program, lineConstAddPC, byte(special(words-constAddWords)))
	case isFar:
		return append(appendULEB(append(program, lineAdvancePC), words), lineCopy)
	}
	return append(appendULEB(append(program, lineAdvancePC), words), byte(special(0)))
}
