package patterns

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// A Target is where selection patterns come from.
type Target struct {
	Model    *model.Model
	Patterns *isel.Set
	Meanings *meaning.Set // of the C++ in them

	// AnyFeatures keeps the patterns that the model's processors select only with features switched on or off.
	AnyFeatures bool
}

// A reader turns a target's selection patterns into rules.
type reader struct {
	Target
	set        *Set
	intrinsics map[*tdparse.Record]*model.Intrinsic
	varying    map[*tdparse.Record]bool // the intrinsics that LLVM calls sources of divergence
	byOpcode   map[string][]*Callee
	predicates map[*tdparse.Record]isa.Predicate
}

// An obstacle is why a pattern has no rule, worded to follow "as".
type obstacle string

func (o obstacle) Error() string { return string(o) }

// unreachable is the obstacle of a pattern that no call can match.
const unreachable obstacle = ""

// AddTarget adds the selection patterns that a call can match, and drops the
// rules that are not for the target. The rules then assume LLVM's default MODE.
func (s *Set) AddTarget(t Target) {
	r := &reader{
		Target: t, set: s, intrinsics: map[*tdparse.Record]*model.Intrinsic{}, varying: map[*tdparse.Record]bool{},
		byOpcode: map[string][]*Callee{}, predicates: map[*tdparse.Record]isa.Predicate{},
	}
	for _, c := range s.Callees {
		for _, opcode := range c.Nodes {
			r.byOpcode[opcode] = append(r.byOpcode[opcode], c)
		}
	}
	for _, source := range t.Model.Target.DerivedFrom("SourceOfDivergence") {
		r.varying[source.Value("Intr").Record()] = true
	}
	for _, i := range t.Model.Intrinsics {
		r.intrinsics[i.Record] = i
		r.addIntrinsic(i)
	}
	s.Rules = slices.DeleteFunc(s.Rules, func(rule *Rule) bool { return rule.builtinOnly && !t.Patterns.Builtin() })
	s.Rules = append(s.Rules, r.rules()...)
	slices.SortStableFunc(s.Rules, func(a, b *Rule) int {
		return cmp.Or(cmp.Compare(a.Rule.Call.Name, b.Rule.Call.Name), cmp.Compare(a.stage, b.stage))
	})
	s.dropIdleRules(t.Model)
	s.dropIdleCallees()
	slices.SortFunc(s.Predicates, func(a, b isa.Predicate) int { return cmp.Compare(a.Name, b.Name) })
}

// rules returns those of the patterns, in the order in which LLVM tries them.
func (r *reader) rules() []*Rule {
	var rules []*Rule
	variants, usable := map[*Rule]isel.Variant{}, map[*Callee]bool{}
	var processors []*isel.Processor
	for _, p := range r.Model.Set.Processors {
		for _, mode := range p.Modes {
			processors = append(processors, r.Patterns.On(isel.Subtarget{Has: mode.Has, Mode: isel.FloatModes[0]}))
		}
	}
	for _, p := range r.Patterns.Patterns {
		if !slices.ContainsFunc(p.Mentions(), r.isCallable) || !r.isForTarget(p, processors) {
			continue
		}
		all, _ := p.AnyVariants() // a malformed pattern selects nothing
		for _, v := range all {
			callee, own, err := r.convert(v)
			if err != nil && callee != nil && !usable[callee] {
				callee.Obstacle = cmp.Or(callee.Obstacle, err.Error())
			}
			for _, rule := range own {
				if rule.Origin, rule.Predicates = p.Record, r.describe(p.Predicates); !p.Record.Anonymous() {
					rule.Record = p.Record.Name()
				}
				rules, variants[rule] = append(rules, rule), v
				usable[callee], callee.Obstacle = true, ""
			}
		}
	}
	slices.SortStableFunc(rules, func(a, b *Rule) int { return variants[a].Compare(variants[b]) })
	return rules
}

func (r *reader) isCallable(operator *tdparse.Record) bool {
	return r.intrinsics[operator] != nil || operator.IsA("SDNode") && r.byOpcode[operator.Value("Opcode").Text()] != nil
}

// isForTarget reports whether one of the processors may select a pattern.
func (r *reader) isForTarget(p *isel.Pattern, processors []*isel.Processor) bool {
	return r.AnyFeatures || slices.ContainsFunc(processors, func(on *isel.Processor) bool {
		holds, _ := on.Admits(p) // one whose C++ is not understood is never selected
		return holds
	})
}

// describe returns the names of the predicates that do not always hold, and adds them to the set.
func (r *reader) describe(predicates []*tdparse.Record) (names []string) {
	for _, record := range predicates {
		p, known := r.predicates[record]
		if !known {
			p = r.Patterns.Describe(record, isel.FloatModes[0])
			r.predicates[record] = p
		}
		if len(p.AnyOf) == 1 && len(p.AnyOf[0].With)+len(p.AnyOf[0].Without) == 0 || slices.Contains(names, p.Name) {
			continue
		}
		if !slices.ContainsFunc(r.set.Predicates, func(other isa.Predicate) bool { return other.Name == p.Name }) {
			r.set.Predicates = append(r.set.Predicates, p)
		}
		names = append(names, p.Name)
	}
	return names
}

// dropIdleRules removes those that need an operation which the model lacks, or a call that no rule lowers.
// One with Features stays, to say what is missing.
func (s *Set) dropIdleRules(m *model.Model) {
	for count := -1; count != len(s.Rules); {
		count = len(s.Rules)
		lowered := map[string]bool{}
		for _, rule := range s.Rules {
			lowered[rule.Rule.Call.Name] = true
		}
		var isIdle func(n lower.Node) bool
		isIdle = func(n lower.Node) bool {
			return n.Form == lower.Emit && m.Instruction(isa.Op(n.Name)) == nil || n.Form == lower.Call && !lowered[n.Name] ||
				slices.ContainsFunc(n.Args, isIdle)
		}
		s.Rules = slices.DeleteFunc(s.Rules, func(rule *Rule) bool { return rule.Features == nil && isIdle(rule.Rule.Result) })
	}
}

// dropIdleCallees removes the intrinsics of which there is nothing to say, not even which feature they need.
func (s *Set) dropIdleCallees() {
	used := map[string]bool{}
	var visit func(n lower.Node)
	visit = func(n lower.Node) {
		used[n.Name] = used[n.Name] || n.Form == lower.Call
		for _, arg := range n.Args {
			visit(arg)
		}
	}
	for _, rule := range s.Rules {
		visit(rule.Rule.Call)
	}
	s.Callees = slices.DeleteFunc(s.Callees, func(c *Callee) bool {
		return c.Record.IsA("Intrinsic") && !used[c.Name] && c.Feature+c.Obstacle == ""
	})
}
