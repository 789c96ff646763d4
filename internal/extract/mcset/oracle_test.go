package mcset_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// An oracle is llvm-mc, set up for one processor.
type oracle struct {
	triple, cpu, attrs string
	flags              []string

	assembles bool // compare the assemblers too
	fragile   bool // it crashes on some invalid words, so give it none
}

// An answer is what llvm-mc made of one line. It is zero if the line was refused.
type answer struct {
	op   mc.Op
	text string
	code []byte
}

var (
	faultLine = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: (?:error|warning: invalid)`)
	instLine  = regexp.MustCompile(`(?m)^\t(.*?)\s*(?:#|!|;|//|@) (?:encoding: \[(.*)\]\n.*)?<MCInst #\d+ (\w+)`)
)

// run gives llvm-mc one instruction a line. A line can give an answer and also
// an error, so it runs again without the lines that it refuses.
func (o oracle) run(t testing.TB, lines []string, flags ...string) []answer {
	t.Helper()
	args := append([]string{"-triple=" + o.triple, "-mcpu=" + o.cpu, "-mattr=" + o.attrs, "-show-inst"}, o.flags...)
	input := append([]string(nil), lines...)
	for range 3 {
		var stdout, stderr bytes.Buffer
		cmd := exec.Command(testenv.Tool(t, "llvm-mc"), append(args, flags...)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(strings.Join(input, "\n")+"\n"), &stdout, &stderr
		_ = cmd.Run() // it fails if any line does
		faults := faultLine.FindAllStringSubmatch(stderr.String(), -1)
		for _, fault := range faults {
			n, _ := strconv.Atoi(fault[1])
			input[n-1] = ""
		}
		if len(faults) > 0 {
			continue
		}
		found, answers := instLine.FindAllStringSubmatch(stdout.String(), -1), make([]answer, len(lines))
		for i, line := range input {
			if line == "" {
				continue
			}
			if len(found) == 0 {
				t.Fatalf("llvm-mc gave too few instructions: %.1000s", &stderr)
			}
			answers[i] = answer{op: mc.Op(found[0][3]), text: found[0][1]}
			for b := range strings.SplitSeq(found[0][2], ",") {
				n, _ := strconv.ParseUint(b, 0, 8)
				answers[i].code = append(answers[i].code, byte(n))
			}
			found = found[1:]
		}
		if len(found) > 0 {
			t.Fatalf("llvm-mc gave %d instructions too many", len(found))
		}
		return answers
	}
	t.Fatal("llvm-mc keeps finding new faults")
	return nil
}

func (o oracle) disassemble(t testing.TB, words [][]byte) []answer {
	lines := make([]string, len(words))
	for i, w := range words {
		lines[i] = fmt.Sprintf("[% #x]", w)
	}
	return o.run(t, lines, "-disassemble")
}

// randomWords fills in the free bits of each supported instruction some times,
// with no regard to what its operands allow. Fields are often all zeros or all
// ones, since those are the values that are special.
func randomWords(tables *mc.Tables, m *mc.Machine, times int) (words [][]byte) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, in := range tables.Instructions {
		if !m.Supports(in.Op) || in.NeverDecoded {
			continue
		}
		// The same pattern with bare bits for operands lets Build store any word.
		bare := mc.Instruction{Op: in.Op, Syntax: "x", Pattern: in.Pattern}
		for range times {
			pattern := []byte(strings.ReplaceAll(in.Pattern, "-", "0"))
			for _, f := range in.Fields {
				value := [...]uint64{0, 1<<64 - 1, rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64()}[rng.IntN(6)]
				for _, s := range f.Slices {
					for i := range s.Width {
						pattern[len(pattern)-1-s.At-i] = '0' + byte(value>>(s.From+i)&1)
					}
				}
			}
			bare.Pattern = string(pattern)
			words = append(words, store(tables, m, bare))
		}
	}
	return words
}

// uniformWords returns random bytes, each run as long as its first bytes say.
func uniformWords(m *mc.Machine, n int) (words [][]byte) {
	rng := rand.NewChaCha8([32]byte{})
	for range n {
		word := make([]byte, 16)
		_, _ = rng.Read(word) // it never fails
		in, _ := m.Decode(word)
		words = append(words, word[:cmp.Or(in.Len(), m.Skip(word))])
	}
	return words
}

// store returns the bytes of an instruction that has no fields, in a machine's order.
func store(tables *mc.Tables, m *mc.Machine, in mc.Instruction) []byte {
	one := &mc.Tables{BigEndian: m.Has("big-endian"), Processors: []mc.Processor{{}}, Instructions: []mc.Instruction{in}}
	for _, s := range tables.Storage {
		if s.Requires == "" || m.Has(s.Requires) {
			one.Storage = append(one.Storage, mc.Storage{Size: s.Size, Units: s.Units})
		}
	}
	single, _ := mc.NewMachine(one, "", "")
	built, _ := single.Build(in.Op)
	return built.Encode(nil)
}

// A tally counts how often tdgen agrees with the oracle, and keeps one difference for each instruction.
type tally struct {
	total, wrong int
	examples     []string
	seen         map[mc.Op]bool
}

func (c *tally) check(same bool, op mc.Op, format string, args ...any) {
	if c.total++; same {
		return
	}
	if c.wrong++; !c.seen[op] {
		if c.seen == nil {
			c.seen = map[mc.Op]bool{}
		}
		c.seen[op] = true
		c.examples = append(c.examples, string(op)+": "+fmt.Sprintf(format, args...))
	}
}

func (c *tally) require(t *testing.T, what string, percent float64) {
	t.Helper()
	got := 100 * float64(c.total-c.wrong) / float64(c.total)
	report := t.Logf
	if !(got >= percent) {
		report = t.Errorf
	}
	report("%s: %d of %d differ (%.2f%% agree, want %v%%)\n%s", what, c.wrong, c.total, got, percent,
		strings.Join(c.examples[:min(len(c.examples), 8)], "\n"))
}

// sameText overlooks the spaces and tabs of a target whose printer has no way to turn off its aliases.
func (o oracle) sameText(a, b string) bool {
	return a == b || o.flags == nil && slices.Equal(strings.Fields(a), strings.Fields(b))
}

// A comparison has a tally for each way of comparing.
type comparison struct{ ops, decoded, texts, refusals, codes tally }

func compare(t *testing.T, tables *mc.Tables, o oracle, attrs string, times int) *comparison {
	m, err := mc.NewMachine(tables, o.cpu, o.attrs+","+attrs)
	if err != nil {
		t.Fatal(err)
	}
	c, words := new(comparison), randomWords(tables, m, times)
	words = append(words, uniformWords(m, 200*times)...)
	if o.fragile {
		words = slices.DeleteFunc(words, func(w []byte) bool { _, err := m.Decode(w); return err != nil })
	}
	var texts []string
	for i, want := range o.disassemble(t, words) {
		got, err := m.Decode(words[i])
		if want.op == "" {
			c.refusals.check(err != nil || got.Len() != len(words[i]), got.Op(), "%x is %q, but llvm-mc refuses it", words[i], got)
			continue
		}
		c.ops.check(got.Op() == want.op, want.op, "%x is %s %q (%v), want %q", words[i], got.Op(), got, err, want.text)
		if err == nil {
			c.decoded.check(got.Op() == want.op, want.op, "%x is %s %q, want %q", words[i], got.Op(), got, want.text)
		}
		c.texts.check(o.sameText(got.String(), want.text), want.op, "%x is %q (%v), want %q", words[i], got, err, want.text)
		texts = append(texts, want.text)
	}
	if !o.assembles {
		return c
	}
	for i, want := range o.run(t, texts, "-show-encoding") {
		if want.op != "" {
			got, err := m.Parse(texts[i])
			code := m.Compress(got).Encode(nil)
			c.codes.check(bytes.Equal(code, want.code), want.op, "%q is %x (%v), want %x", texts[i], code, err, want.code)
		}
	}
	return c
}
