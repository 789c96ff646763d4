package semantics

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

var (
	opSyntax = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	scopes   = []struct {
		class string
		scope lang.Scope
	}{{"VectorOp", lang.Vector}, {"PackedOp", lang.Packed}, {"ScalarOp", lang.Scalar}}
)

const scanClass = "ExclusiveScan"

// OwnRecords returns the records of semantics that are not built in.
func OwnRecords(recs *tdparse.Records) []*tdparse.Record {
	own := slices.DeleteFunc(slices.Clone(recs.DerivedFrom("Semantics")), func(rec *tdparse.Record) bool {
		return isBuiltin(rec) || rec.Value("AlsoOps").Kind() == tdparse.Missing // a user's class of the same name
	})
	slices.SortFunc(own, tdparse.DeclarationOrder)
	return own
}

// OpsOf returns the operations that a record of semantics describes.
func OpsOf(rec *tdparse.Record) []string {
	return append([]string{rec.Value("Op").Text()}, record.Texts(rec.Value("AlsoOps"))...)
}

func isBuiltin(rec *tdparse.Record) bool {
	return strings.HasPrefix(record.Position(rec).File, "<built-in>")
}

// A recordReader reads the records of one load. A user's functions are hidden
// from the built-in records, so that no choice of a name can change those.
type recordReader struct {
	builtin, own check.Library
	digests      digester

	isForeign bool     // the instruction set is not AMD's
	foreign   []string // its instructions
}

// Read returns the semantics that recs describe. A user's record for an
// operation takes the place of the built-in one. The error locates every record
// that is wrong, short of its statements.
func Read(recs *tdparse.Records) (*Set, error) { return new(recordReader).read(recs) }

func (r *recordReader) read(recs *tdparse.Records) (*Set, error) {
	var (
		set  Set
		errs []error
	)
	r.own.Outer, r.digests = &r.builtin, digester{}
	for _, rec := range inOrder(recs, "Functions") {
		if rec.Value("Declarations").Kind() != tdparse.String { // a user's class of the same name
			continue
		}
		text := r.text(rec, "Declarations")
		added, err := text.Functions.Add(text)
		if errs = append(errs, err); !isBuiltin(rec) {
			set.functions = append(set.functions, added...)
		}
	}
	byOp := map[string]*Operation{}
	for _, rec := range inOrder(recs, "Semantics") {
		ops, err := r.operations(rec)
		if err != nil {
			errs = append(errs, record.Errorf(rec, "%s: %v", rec.Name(), err))
		}
		for _, op := range ops {
			switch earlier := byOp[op.Op]; {
			case earlier == nil || earlier.Builtin && !op.Builtin:
				byOp[op.Op] = op
			case earlier.Builtin == op.Builtin:
				errs = append(errs, record.Errorf(rec, "%s already has the semantics at %s", op.Op, record.Position(earlier.Record)))
			}
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	set.Operations = slices.SortedFunc(maps.Values(byOp), func(a, b *Operation) int { return cmp.Compare(a.Op, b.Op) })
	return &set, nil
}

func inOrder(recs *tdparse.Records, class string) []*tdparse.Record {
	return slices.SortedFunc(slices.Values(recs.DerivedFrom(class)), tdparse.DeclarationOrder)
}

func (r *recordReader) text(rec *tdparse.Record, field string) check.Text {
	text := check.Text{Text: rec.Value(field).Text(), Functions: &r.own}
	if isBuiltin(rec) {
		text.Functions = &r.builtin
	}
	text.ErrorAt = func(offset int, message string) error { return rec.ErrorIn(field, offset, message) }
	return text
}

// operations returns a record's operation under each of its names.
func (r *recordReader) operations(rec *tdparse.Record) ([]*Operation, error) {
	op := Operation{Record: rec, Builtin: isBuiltin(rec), Source: rec.Value("Source").Text(), Assumed: record.Texts(rec.Value("Assumed"))}
	if op.Source == "" && len(op.Assumed) == 0 {
		op.Assumed = []string{"all of it, since the record names no Source"}
	}
	op.inexact = rec.Value("Inexact").Bool()
	body, err := r.body(&op)
	if err != nil {
		return nil, err
	}
	op.Statements, op.definition = body.String(), sync.OnceValues(body.check)

	var ops []*Operation
	for _, name := range OpsOf(rec) {
		if r.isForeign {
			if name, err = r.foreignInstruction(name); err != nil {
				return nil, err
			}
		} else if rec.Anonymous() && name == rec.Name() || !opSyntax.MatchString(name) {
			return nil, fmt.Errorf("%q is not an operation: name the record after its lower-case mnemonic, or set Op", name)
		}
		named := op
		named.Op = name
		r.digests.identify(&named, body)
		ops = append(ops, &named)
	}
	return ops, nil
}

// A body is what the checker needs of a record.
type body struct {
	options               lang.Definition // the scope and the switches
	signature, statements check.Text
}

func (r *recordReader) body(op *Operation) (*body, error) {
	rec, b := op.Record, new(body)
	var classes []string
	for _, s := range scopes {
		if rec.IsA(s.class) && rec.Value("Statements").Kind() != tdparse.Missing {
			b.options.Scope, classes = s.scope, append(classes, s.class)
		}
	}
	isScan := rec.IsA(scanClass)
	if isScan {
		classes = append(classes, scanClass)
	}
	switch {
	case len(classes) == 0:
		return nil, errors.New("it must derive from one of VectorOp, PackedOp, ScalarOp and ExclusiveScan")
	case len(classes) > 1:
		return nil, fmt.Errorf("it is both %s and %s", classes[0], classes[1])
	case r.isForeign && b.options.Scope != lang.Scalar:
		return nil, fmt.Errorf("%s is for AMD GPUs; the semantics of another instruction set are a ScalarOp", classes[0])
	case isScan:
		scan, err := readScan(rec)
		if err != nil {
			return nil, err
		}
		op.Scan = scan
		return scan.body(rec), nil
	case rec.Value("Signature").Kind() != tdparse.String || rec.Value("Statements").Kind() != tdparse.String:
		return nil, errors.New("its Signature and its Statements must be set")
	}
	if r.isForeign {
		b.options.Scope = lang.Selection // whose operands may have any names
	}
	b.signature, b.statements = r.text(rec, "Signature"), r.text(rec, "Statements")
	b.options.IgnoresExec, b.options.ClearsHalf = rec.Value("IgnoresExec").Bool(), rec.Value("ClearsHalf").Bool()
	b.options.IgnoresClamp, b.options.IgnoresOmod = rec.Value("IgnoresClamp").Bool(), rec.Value("IgnoresOmod").Bool()
	return b, nil
}

func (b *body) check() (*lang.Definition, error) {
	checked, err := check.Operation(b.options.Scope, b.signature, b.statements)
	if err != nil {
		return nil, err
	}
	def := b.options
	def.Operands, def.Body, def.Functions = checked.Operands, checked.Body, checked.Functions
	return &def, nil
}

func (b *body) String() string {
	heading := strings.Join(strings.Fields(b.signature.Text), " ")
	if b.options.Scope != lang.Selection {
		heading = strings.TrimSpace(string(b.options.Scope) + " " + heading)
	}
	return strings.TrimSpace(heading + "\n" + tidy(b.statements.Text))
}

// tidy drops blank lines, and indents each line by the brackets that are open.
// Text that was pasted together from several places then lines up.
func tidy(text string) string {
	var tidied strings.Builder
	depth := 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		indent := depth
		if line[0] == '}' {
			indent--
		}
		tidied.WriteString(strings.Repeat("  ", min(max(indent, 0), maxIndent)) + line + "\n")
		code, _, _ := strings.Cut(line, "//")
		depth += strings.Count(code, "{") + strings.Count(code, "(") - strings.Count(code, "}") - strings.Count(code, ")")
	}
	return tidied.String()
}

const maxIndent = 16
