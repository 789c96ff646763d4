package isel

import (
	"cmp"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A profile is the signature of an SDNode or an intrinsic. Its rules number the results first, and then the operands.
type profile struct {
	results, operands int // operands is negative if any number will do
	rules             []rule
}

type ruleKind uint8

const (
	isType      ruleKind = iota // at has the types of vt
	inDomain                    // at is in domain
	isSame                      // at and other are equal
	isLikely                    // they are equal, unless legalisation has changed one
	isRelated                   // at has the relation to other
	namesType                   // the type that at names has the relation to other
	hasElements                 // the elements of at are of the type vt
)

type rule struct {
	kind      ruleKind
	at, other int
	vt        *tdparse.Record
	domain    domain
	relation  relation
}

func (s *Set) profileOf(operator *tdparse.Record) *profile {
	return s.profiles.get(operator, func(r *tdparse.Record) *profile {
		if r.IsA("Intrinsic") {
			return intrinsicProfile(r)
		}
		types := r.Value("TypeProfile").Record()
		p := &profile{results: min(max(integer(types, "NumResults"), 0), maxNodes), operands: integer(types, "NumOperands")}
		for _, c := range record.Defs(types.Value("Constraints")) {
			if rule, ok := s.ruleOf(c); ok {
				p.rules = append(p.rules, rule)
			}
		}
		return p
	})
}

func (s *Set) ruleOf(c *tdparse.Record) (rule, bool) {
	r := rule{at: integer(c, "OperandNum"), vt: c.Value("VT").Record()}
	r.other = cmp.Or(integer(c, "OtherOperandNum"), integer(c, "BigOperandNum"), integer(c, "OtherOpNum"))
	for class, overload := range map[string]string{"SDTCisPtrTy": "iPTR", "SDTCisInt": "iAny", "SDTCisFP": "fAny", "SDTCisVec": "vAny"} {
		if c.IsA(class) {
			r.kind, r.domain = inDomain, s.types.overloaded(overload)
			return r, true
		}
	}
	for class, relation := range map[string]relation{
		"SDTCisOpSmallerThanOp": narrower, "SDTCisEltOfVec": elementOf, "SDTCisSubVecOfVec": subvectorOf,
		"SDTCisSameNumEltsAs": sameCount, "SDTCisSameSizeAs": sameSize,
	} {
		if c.IsA(class) {
			r.kind, r.relation = isRelated, relation
			return r, true
		}
	}
	switch {
	case c.IsA("SDTCisVT"):
		r.kind = isType
	case c.IsA("SDTCisSameAs"):
		r.kind = isSame
	case c.IsA("SDTCisVTSmallerThanOp"):
		r.kind, r.relation = namesType, narrower
	case c.IsA("SDTCVecEltisVT"):
		r.kind, r.relation = hasElements, elementOf
	default:
		return r, false
	}
	return r, true
}

func intrinsicProfile(r *tdparse.Record) *profile {
	results, params := record.Defs(r.Value("RetTypes")), record.Defs(r.Value("ParamTypes"))
	p := &profile{results: len(results), operands: len(params)}
	types := append(results, params...)
	var overloads []int
	for at, t := range types {
		if t.Value("VT").Record().Value("isOverloaded").Bool() && !t.IsA("LLVMMatchType") {
			overloads = append(overloads, at)
		}
	}
	for at, t := range types {
		vt := t.Value("VT").Record()
		number := cmp.Or(integer(t, "Number"), integer(t, "OverloadIndex"))
		switch classes := t.Superclasses(); {
		case vt.Name() == "isVoid":
			p.operands = -1
		case vt.Name() != "OtherVT" && !t.IsA("LLVMMatchType"):
			p.rules = append(p.rules, rule{kind: isType, at: at, vt: vt})
		case len(classes) > 0 && classes[len(classes)-1].Name() == "LLVMMatchType" && 0 <= number && number < len(overloads):
			model := overloads[number]
			p.rules = append(p.rules, rule{kind: isType, at: at, vt: types[model].Value("VT").Record()}, rule{kind: isLikely, at: at, other: model})
		}
	}
	return p
}

// apply puts the rules of an SDNode or an intrinsic on its results and operands.
func (x *expander) apply(p *profile, n *Node) {
	if p.operands >= 0 && len(n.Args) != p.operands {
		x.failCount(n.Record, p.operands, len(n.Args))
		return
	}
	values := x.results[n]
	for _, arg := range n.Args {
		values = append(values[:len(values):len(values)], x.value(arg))
	}
	for _, r := range p.rules {
		if min(r.at, r.other) < 0 || max(r.at, r.other) >= len(values) {
			x.fail(BadOperands, "%s has too few operands for its type constraints", title(n.Record))
			return
		}
		v, other := values[r.at], values[r.other]
		switch r.kind {
		case isType:
			x.require(v, x.domainOf(r.vt), n.Record)
		case inDomain:
			x.require(v, r.domain, n.Record)
		case isSame:
			x.equate(other, v, n.Record)
		case isLikely:
			x.hints = append(x.hints, [2]*unknown{v, other})
		case isRelated:
			x.links = append(x.links, link{r.relation, [2]*unknown{v, other}, n.Record})
		case namesType:
			if v.node.Kind != Symbol || !v.node.Record.IsA("ValueType") {
				x.fail(BadType, "%s needs a type, such as i16, in place of %s", title(n.Record), v.node.title())
				return
			}
			x.links = append(x.links, link{r.relation, [2]*unknown{x.constant(v.node.Record), other}, n.Record})
		case hasElements:
			x.links = append(x.links, link{r.relation, [2]*unknown{x.constant(r.vt), v}, n.Record})
		}
	}
}

// constant returns an unknown that is already known to be vt.
func (x *expander) constant(vt *tdparse.Record) *unknown {
	v := &unknown{domain: x.set.types.unknown(), node: &Node{Kind: Symbol, Record: vt}}
	x.require(v, x.domainOf(vt), vt)
	return v
}
