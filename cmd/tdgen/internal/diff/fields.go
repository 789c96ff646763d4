package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A comparer says how the fields of two loads' records differ. It remembers values, as records share most of theirs.
type comparer struct {
	printer    record.Printer
	texts      map[tdparse.Value]string
	equal      map[[2]tdparse.Value]bool
	identities map[*tdparse.Record]string

	// For [comparer.alike]: the fields of the last two records that it compared.
	fields []tdparse.Field
	recent [][2]tdparse.Value // equal values, by position
}

func newComparer() *comparer {
	return &comparer{texts: map[tdparse.Value]string{}, equal: map[[2]tdparse.Value]bool{}, identities: map[*tdparse.Record]string{}}
}

// serialName may have been pasted into a string. Its number changes with any edit above it.
var serialName = regexp.MustCompile(`anonymous_\d+`)

func unnumbered(text string) string {
	if !strings.Contains(text, "anonymous_") {
		return text
	}
	return serialName.ReplaceAllString(text, "anonymous")
}

func (c *comparer) text(v tdparse.Value) string {
	text, known := c.texts[v]
	if !known {
		text = unnumbered(c.printer.Value(v))
		c.texts[v] = text
	}
	return text
}

func (c *comparer) same(a, b tdparse.Value) bool {
	equal, known := c.equal[[2]tdparse.Value{a, b}]
	if !known {
		equal = c.text(a) == c.text(b)
		c.equal[[2]tdparse.Value{a, b}] = equal
	}
	return equal
}

func (c *comparer) identity(anonymous *tdparse.Record) string {
	id, known := c.identities[anonymous]
	if !known {
		if id = unnumbered(c.printer.Name(anonymous)); classOf(anonymous) == nil {
			id = join(c.ownFields(anonymous))
		}
		c.identities[anonymous] = id
	}
	return id
}

// ownFields describes the fields that a def's class leaves to it.
func (c *comparer) ownFields(r *tdparse.Record) (details []string) {
	class := classOf(r)
	for f := range r.Fields() {
		if f.Value != class.Value(f.Name) {
			details = append(details, f.Name+" = "+c.text(f.Value))
		}
	}
	return details
}

// alike quickly tells that two defs have the same classes and fields, as most do.
func (c *comparer) alike(a, b *tdparse.Record) bool {
	c.fields = slices.AppendSeq(c.fields[:0], a.Fields())
	c.recent = append(c.recent, make([][2]tdparse.Value, max(len(c.fields)-len(c.recent), 0))...)
	at := 0
	for f := range b.Fields() {
		if at == len(c.fields) || c.fields[at].Name != f.Name || c.fields[at].Type != f.Type {
			return false
		}
		if pair := [2]tdparse.Value{c.fields[at].Value, f.Value}; pair != c.recent[at] {
			if !c.same(pair[0], pair[1]) {
				return false
			}
			c.recent[at] = pair
		}
		at++
	}
	return at == len(c.fields) && sameClasses(a, b)
}

func sameClasses(a, b *tdparse.Record) bool {
	return slices.EqualFunc(a.Superclasses(), b.Superclasses(), func(x, y *tdparse.Record) bool { return x.Name() == y.Name() })
}

// records describes the differences between two records, whose fields' names follow a path.
func (c *comparer) records(path string, a, b *tdparse.Record) []string {
	if len(a.Parameters())+len(b.Parameters()) == 0 && c.alike(a, b) {
		return nil
	}
	var details []string
	if !sameClasses(a, b) {
		if details = prefixed(path+"classes: ", gainsAndLosses(recordNames(a.Superclasses()), recordNames(b.Superclasses()))); len(details) == 0 {
			details = []string{path + "classes: in another order"}
		}
	}
	was, is := slices.AppendSeq(a.Parameters(), a.Fields()), slices.AppendSeq(b.Parameters(), b.Fields())
	matched := make([]bool, len(was))
	var gained []string
	next := 0 // fields are mostly in the same order
	for _, f := range is {
		at := next
		if at >= len(was) || was[at].Name != f.Name {
			at = slices.IndexFunc(was, func(old tdparse.Field) bool { return old.Name == f.Name })
		}
		if at < 0 {
			gained = append(gained, "gains "+path+f.Name+" = "+c.text(f.Value))
			continue
		}
		next, matched[at] = at+1, true
		if was[at].Type != f.Type {
			details = append(details, became("the type of "+path+f.Name, was[at].Type, f.Type)...)
		}
		if !c.same(was[at].Value, f.Value) {
			details = append(details, c.values(path+f.Name, was[at].Value, f.Value)...)
		}
	}
	details = append(details, gained...)
	for at, f := range was {
		if !matched[at] {
			details = append(details, "loses "+path+f.Name)
		}
	}
	return details
}

const (
	maxWhole = 60  // the length up to which two values are shown whole
	maxPath  = 100 // ends the descent, as a def may hold itself
)

// values describes two values that differ: whole if they are short, and otherwise by the parts that differ.
func (c *comparer) values(path string, a, b tdparse.Value) []string {
	before, after := c.text(a), c.text(b)
	if max(len(before), len(after)) > maxWhole || a.Record().Anonymous() {
		if details := c.parts(path, a, b); len(details) > 0 {
			return details
		}
	}
	before, after = excerpts(before, after)
	return []string{fmt.Sprintf("%s: %s -> %s", path, before, after)}
}

func (c *comparer) parts(path string, a, b tdparse.Value) (details []string) {
	descend := func(step string, a, b tdparse.Value) {
		if !c.same(a, b) {
			details = append(details, c.values(path+step, a, b)...)
		}
	}
	oldOp, oldArgs := a.Dag()
	op, args := b.Dag()
	switch x, y := a.Record(), b.Record(); {
	case a.Kind() != b.Kind() || len(path) > maxPath:
	case x.Anonymous() && y.Anonymous() && title(x) == title(y):
		return c.records(path+".", x, y)
	case a.Kind() == tdparse.List && len(a.List()) == len(b.List()):
		old := a.List()
		for i, item := range b.List() {
			descend(fmt.Sprintf("[%d]", i), old[i], item)
		}
	case a.Kind() == tdparse.List:
		return prefixed(path+": ", gainsAndLosses(c.items(a), c.items(b)))
	case a.Kind() == tdparse.Dag && c.same(oldOp, op) && slices.EqualFunc(oldArgs, args, func(x, y tdparse.DagArg) bool { return x.Name == y.Name }):
		for i, arg := range args {
			descend("["+cmp.Or(strings.TrimSuffix("$"+arg.Name, "$"), fmt.Sprint(i))+"]", oldArgs[i].Value, arg.Value)
		}
	case a.Kind() == tdparse.Bits && len(a.Bits()) == len(b.Bits()):
		return bitChanges(path, c.text(a), c.text(b))
	}
	return details
}

// bitChanges compares the texts of two values such as { 0, 1, rd{0} }, from the first bit that differs to the last.
func bitChanges(path, before, after string) []string {
	split := func(text string) []string {
		return strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, "{ "), " }"), ", ")
	}
	was, is := split(before), split(after)
	if len(was) != len(is) {
		return nil
	}
	from, to := commonEnds(was, is)
	to = len(is) - to
	return []string{fmt.Sprintf("%s{%d-%d}: { %s } -> { %s }", path, len(is)-1-from, len(is)-to, join(was[from:to]), join(is[from:to]))}
}

// commonEnds counts the items that two lists share at their starts, and then at their ends.
func commonEnds[T comparable](a, b []T) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for end < shorter-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// excerpts cuts what two long texts share, but for a few words around their difference.
func excerpts(before, after string) (string, string) {
	const context = 30
	if max(len(before), len(after)) <= 2*maxWhole {
		return before, after
	}
	start, end := commonEnds([]byte(before), []byte(after))
	cut := func(text string) string {
		from, to := max(start-context, 0), min(len(text)-end+context, len(text))
		for from > 0 && !utf8.RuneStart(text[from]) {
			from--
		}
		for to < len(text) && !utf8.RuneStart(text[to]) {
			to++
		}
		return strings.Repeat("...", min(from, 1)) + text[from:to] + strings.Repeat("...", min(len(text)-to, 1))
	}
	return cut(before), cut(after)
}

func (c *comparer) items(list tdparse.Value) (texts []string) {
	for _, item := range list.List() {
		texts = append(texts, c.text(item))
	}
	return texts
}

func recordNames(records []*tdparse.Record) (names []string) {
	for _, r := range records {
		names = append(names, r.Name())
	}
	return names
}

func prefixed(prefix string, texts []string) []string {
	for i := range texts {
		texts[i] = prefix + texts[i]
	}
	return texts
}
