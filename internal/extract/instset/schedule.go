package instset

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A model is one of LLVM's scheduling models. An instruction lists the kinds of
// result that it writes, and the model gives each kind a unit and a latency.
type model struct {
	record    *tdparse.Record
	timings   map[*tdparse.Record]isa.Timing // by SchedWrite
	overrides []override
}

// An override gives the instructions whose names match other writes than their own.
type override struct {
	names  *regexp.Regexp
	writes []*tdparse.Record
}

type schedules struct {
	models    []*model        // those of the chosen processors
	scheduled map[string]bool // the names in Tables.Schedules
}

// addModel reads a processor's model, and returns its name, or "" if it has none.
func (x *extractor) addModel(processor *tdparse.Record) (string, error) {
	r := processor.Value("SchedModel").Record()
	if r == nil || slices.ContainsFunc(x.models, func(m *model) bool { return m.record == r }) {
		return r.Name(), nil
	}
	m := &model{record: r, timings: map[*tdparse.Record]isa.Timing{}}
	for _, res := range x.recs.DerivedFrom("WriteRes") {
		if units := records(res, "ProcResources"); res.Value("SchedModel").Record() == r && len(units) > 0 {
			unit := isa.Unit(strings.TrimPrefix(units[0].Name(), "HW"))
			m.timings[res.Value("WriteType").Record()] = isa.Timing{Unit: unit, Latency: number(res, "Latency")}
		}
	}
	for _, rw := range x.recs.DerivedFrom("InstRW") {
		if rw.Value("SchedModel").Record() != r {
			continue
		}
		op, args := operatorOf(rw.Value("Instrs"))
		for _, arg := range args {
			pattern := arg.Value.Text()
			if op != "instregex" {
				pattern = regexp.QuoteMeta(arg.Value.Record().Name()) + "$"
			}
			names, err := regexp.Compile("^(?:" + strings.TrimPrefix(pattern, "^") + ")")
			if err != nil {
				return "", record.Errorf(rw, "%v", err)
			}
			m.overrides = append(m.overrides, override{names, records(rw, "OperandReadWrites")})
		}
	}
	x.models = append(x.models, m)
	return r.Name(), nil
}

// schedule returns the name of the instruction's class, and adds the class to the tables.
// The name comes from the writes, so that it stays the same when other instructions change.
func (d *draft) schedule() string {
	writes, names := make([][]*tdparse.Record, len(d.models)), make([]string, len(d.models))
	for i, m := range d.models {
		writes[i] = d.resolveWrites(m.writesOf(cmp.Or(d.Pseudo, d.Real)))
		for _, w := range writes[i] {
			names[i] += strings.TrimPrefix(w.Name(), "Write")
		}
	}
	name := strings.Join(names, "/")
	if same := slices.Compact(names); len(same) == 1 {
		name = same[0]
	}
	if d.scheduled[name] {
		return name
	}
	d.scheduled[name] = true
	for i, m := range d.models {
		if t, ok := m.timingOf(writes[i]); ok {
			d.Tables.Schedules = append(d.Tables.Schedules, isa.Schedule{Model: m.record.Name(), Name: name, Unit: t.Unit, Latency: t.Latency})
		}
	}
	return name
}

func (m *model) writesOf(inst *tdparse.Record) []*tdparse.Record {
	for _, o := range m.overrides {
		if o.names.MatchString(inst.Name()) {
			return o.writes
		}
	}
	return records(inst, "SchedRW")
}

// timingOf returns the unit of the first write, and the latency of the slowest.
func (m *model) timingOf(writes []*tdparse.Record) (t isa.Timing, ok bool) {
	for _, w := range slices.Backward(writes) {
		own, known := m.timings[w]
		if !known {
			return t, false
		}
		t = isa.Timing{Unit: own.Unit, Latency: max(t.Latency, own.Latency)}
	}
	return t, len(writes) > 0
}

// resolveWrites drops the reads of a list, and chooses among a write's variants.
func (d *draft) resolveWrites(list []*tdparse.Record) (writes []*tdparse.Record) {
	for _, w := range list {
		switch {
		case w.IsA("SchedWriteVariant"):
			writes = append(writes, d.chooseVariant(w)...)
		case w.IsA("SchedWrite"):
			writes = append(writes, w)
		}
	}
	return writes
}

// chooseVariant returns the write itself, which has no timing, if it depends on C++ that is not known here.
// The known predicates ask for the formats of a matrix product's factors, which their widths give away.
func (d *draft) chooseVariant(write *tdparse.Record) []*tdparse.Record {
	a, b := d.classOf(d.slot(isa.Src0)).Dwords, d.classOf(d.slot(isa.Src1)).Dwords
	eightBits := 8 // the registers of a factor in an 8-bit format
	if d.is("IsWMMA") {
		eightBits = 16
	}
	for _, variant := range records(write, "Variants") {
		var holds bool
		switch variant.Value("Predicate").Record().Name() {
		case "NoSchedPred":
			holds = true
		case "PredIsF8_MFMA_SCALE", "PredIsF8_WMMA_SCALE":
			holds = max(a, b) == eightBits
		case "PredIsFP4_WMMA_SCALE":
			holds = a == eightBits/2
		default:
			return []*tdparse.Record{write}
		}
		if holds {
			return records(variant, "Selected")
		}
	}
	return []*tdparse.Record{write}
}
