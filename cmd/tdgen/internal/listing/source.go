package listing

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A piece is one line of source: an instruction, a word of data or some zeros.
type piece struct {
	at, size int
	in       isa.Inst // if it is one
}

// pieces divides a run. Unlike in llvm-objdump's listing, none may cross its end.
func (l *Lister) pieces(r run) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for at := r.start; at < r.end; {
			p := piece{at: at, size: l.zerosAt(at, r.end)}
			if p.size == 0 {
				p.size = min(r.end-at, 4)
				if in, ok := decode(r.target, l.code[at:r.end]); ok {
					p.size, p.in = in.Len(), in
				}
			}
			if at += p.size; !yield(p) {
				return
			}
		}
	}
}

func (l *Lister) listSource() {
	l.labels = map[uint64]string{}
	if l.style == Labelled {
		l.labelTargets()
	}
	for _, r := range l.runs {
		if r.name != "" {
			fmt.Fprintf(l.w, "%s:\n", quoted(l.unique(r.name)))
		}
		for p := range l.pieces(r) {
			if label := l.labels[l.origin+uint64(p.at)]; label != "" {
				fmt.Fprintf(l.w, "%s:\n", label)
			}
			switch {
			case p.in.Len() > 0:
				l.writeInstruction(p)
			case p.size > 4:
				fmt.Fprintf(l.w, "\t.zero %d\n", p.size)
			default:
				l.writeData(p.at, p.size, r)
			}
		}
	}
}

// labelTargets names each line that a branch goes to. A branch to anywhere else keeps its number.
func (l *Lister) labelTargets() {
	targets := map[uint64]bool{}
	for _, r := range l.runs {
		for p := range l.pieces(r) {
			if destination, ok := l.destination(p.in, p.at); ok {
				targets[destination] = true
			}
		}
	}
	for _, r := range l.runs {
		for p := range l.pieces(r) {
			if address := l.origin + uint64(p.at); targets[address] {
				l.labels[address] = l.unique(".L" + strconv.FormatUint(address, 16))
			}
		}
	}
}

func (l *Lister) writeInstruction(p piece) {
	b, code := p.in.Append(append(l.line[:0], '\t')), l.code[p.at:][:p.size]
	if !givesBack(p.in.Target(), string(b[1:]), code) {
		// Text cannot say everything: a bit that the hardware ignores, for one.
		fmt.Fprintf(l.w, "\t// %s\n", b[1:])
		for i := 0; i < p.size; i += 4 {
			l.writeData(p.at+i, 4, run{})
		}
		return
	}
	if destination, ok := l.destination(p.in, p.at); ok {
		b = withLabel(b, l.labels[destination])
	}
	l.write(l.appendComment(append(b, ' '), p.at, p.size))
}

func givesBack(target *isa.Target, text string, code []byte) bool {
	in, err := target.Parse(text)
	if err != nil {
		return false
	}
	var room [32]byte
	again, err := target.Encode(room[:0], in)
	return err == nil && bytes.Equal(again, code)
}

// unique adds a number to a name that has been used, as a static function's may be.
func (l *Lister) unique(name string) string {
	name = unwritable.ReplaceAllString(name, "_")
	for base := name; l.taken[name] > 0; l.taken[base]++ {
		name = base + "." + strconv.Itoa(l.taken[base])
	}
	l.taken[name]++
	return name
}

var (
	plainName  = regexp.MustCompile(`^[A-Za-z_.][\w.$]*$`)
	unwritable = regexp.MustCompile(`["\\\p{C}\p{Zl}\p{Zp}]`)
)

func quoted(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return `"` + strings.ToValidUTF8(unwritable.ReplaceAllString(name, "_"), "_") + `"`
}
