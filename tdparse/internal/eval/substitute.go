package eval

import "github.com/tdgen/tdgen/tdparse/internal/ir"

// substitute replaces the variables that p has values for, and folds what that changes.
func (e *Evaluator) substitute(p *pass, r ir.Ref) ir.Ref {
	if !r.Open() {
		return r
	}
	return e.substituteOpen(p, r)
}

func (e *Evaluator) substituteOpen(p *pass, r ir.Ref) ir.Ref {
	n := e.Node(r)
	if n.Mask&p.mask == 0 {
		return r
	}
	if n.Op == ir.OpVar {
		if value := e.lookup(p, n.Args[0]); value != ir.None {
			return value
		}
		return r
	}
	e.Spend(1)
	if n.Op == ir.OpField && e.Op(n.Args[0]) != ir.OpField { // the commonest operator, and cheaper to redo than to remember
		if owner := e.substitute(p, n.Args[0]); owner != n.Args[0] {
			return e.foldField(e.NodeType(n), owner, n.Args[1])
		}
		return r
	}
	slot := (uint32(r)*0x9e3779b1 + p.id*0x85ebca6b) >> (32 - memoBits)
	if n.Small() {
		slot %= smallMemo
	}
	memo := &e.memo[slot]
	if memo.value == r && memo.pass == p.id && (memo.state&memoVolatile == 0 || memo.state&^(epochStep-1) == e.epoch) {
		p.misses += memo.state & memoMissed
		e.volatiles += memo.state & memoVolatile
		return memo.out
	}
	misses, volatiles := p.misses, e.volatiles
	e.depth++
	e.Limits.Depth.Check(e.depth, "the depth of recursion")
	out := e.substituteNode(p, r, n)
	e.depth--
	*memo = memoEntry{pass: p.id, value: r, out: out}
	if p.misses != misses {
		memo.state = memoMissed
	}
	if e.volatiles != volatiles {
		memo.state |= memoVolatile | e.epoch
	}
	return out
}

func (e *Evaluator) substituteNode(p *pass, r ir.Ref, n *ir.Node) ir.Ref {
	switch n.Op {
	case ir.OpBits:
		return e.substituteBits(p, r, n)
	case ir.OpList:
		if elems, changed := e.substituteAll(p, e.Operands(n)); changed {
			return e.MakeN(ir.OpList, e.NodeType(n), elems)
		}
		return r
	case ir.OpDag:
		return e.substituteDag(p, r, n)
	case ir.OpInstance:
		return e.substituteInstance(p, r, n)
	case ir.OpCond, ir.OpSwitch:
		return e.substituteCond(p, r, n)
	case ir.OpFoldl:
		return e.substituteFoldl(p, r, n)
	case ir.OpAnonymous:
		return e.substituteAnonymous(p, r)
	case ir.OpStrConcat:
		if n.Small() {
			return e.substituteConcat(p, r)
		}
	}
	a, b, c := e.substitute(p, n.Args[0]), n.Args[1], n.Args[2]
	switch n.Op {
	case ir.OpIf:
		// A condition that was known when the !if was made has been folded already.
		if test, known := e.Number(a); known {
			if test == 0 {
				b = c
			}
			return e.substitute(p, b)
		}
	case ir.OpAnd, ir.OpOr:
		if result, decided := e.ShortCircuit(n.Op, a); decided {
			return result
		}
	case ir.OpCast, ir.OpExists, ir.OpInstances:
		if p.final {
			return e.applyFinal(n.Op, e.NodeType(n), a, b)
		}
	}
	if b = e.substitute(p, b); n.Op.Binds() {
		c = e.substituteBody(p, c, a, ir.None)
	} else {
		c = e.substitute(p, c)
	}
	if a == n.Args[0] && b == n.Args[1] && c == n.Args[2] {
		return r
	}
	return e.apply(n.Op, e.NodeType(n), a, b, c)
}

// substituteAll returns its results as pop does.
func (e *Evaluator) substituteAll(p *pass, refs []ir.Ref) (results []ir.Ref, changed bool) {
	e.Spend(len(refs) / 4)
	mark := e.push(refs...)
	for i, r := range refs {
		if out := e.substitute(p, r); out != r {
			e.stack[mark+i], changed = out, true
		}
	}
	return e.pop(mark), changed
}

func (e *Evaluator) substituteBits(p *pass, r ir.Ref, n *ir.Node) ir.Ref {
	if whole := *e.Note(r); whole != ir.None {
		newWhole := e.substitute(p, whole)
		if newWhole == whole {
			return r
		}
		if out := e.spread(newWhole, e.NodeType(n)); !p.keepUnset || e.Node(out).Complete() {
			return out
		}
	}
	bits := e.Operands(n)
	e.Spend(len(bits) / 2)
	mark, changed := e.push(bits...), false
	var whole, newWhole ir.Ref // neighbours are mostly bits of one value
	for i, bit := range bits {
		if !bit.Open() {
			continue
		}
		node := e.Node(bit)
		if node.Mask&p.mask == 0 {
			continue
		}
		var out ir.Ref
		if node.Op == ir.OpBitOf {
			if node.Args[0] != whole {
				whole = node.Args[0]
				newWhole = e.substitute(p, whole)
			}
			if newWhole == whole {
				continue
			}
			index, _ := e.IntOf(node.Args[1])
			out = e.bitOf(newWhole, int(index))
		} else {
			out = e.bitOf(e.substituteOpen(p, bit), 0)
		}
		if out != bit && (out != ir.Unset || !p.keepUnset) {
			e.stack[mark+i], changed = out, true
		}
	}
	if bits = e.pop(mark); !changed {
		return r
	}
	return e.MakeN(ir.OpBits, e.NodeType(n), bits)
}

// substituteConcat joins a nest of concatenations at once, without making the strings on the way.
func (e *Evaluator) substituteConcat(p *pass, r ir.Ref) ir.Ref {
	mark := e.push()
	e.pushParts(p, r)
	out := e.concatText(e.stack[mark:]...)
	if out == ir.None {
		out, _ = e.rejoin(p, r, mark)
	}
	e.pop(mark)
	return out
}

// openConcat returns the node of a concatenation that p may change, or nil.
func (e *Evaluator) openConcat(p *pass, r ir.Ref) *ir.Node {
	if r.Open() {
		if n := e.Node(r); n.Op == ir.OpStrConcat && n.Mask&p.mask != 0 {
			return n
		}
	}
	return nil
}

func (e *Evaluator) pushParts(p *pass, r ir.Ref) {
	if n := e.openConcat(p, r); n != nil {
		e.depth++
		e.pushParts(p, n.Args[0])
		e.pushParts(p, n.Args[1])
		e.depth--
		return
	}
	e.push(e.substitute(p, r))
}

// rejoin returns r with its parts taken from the stack, and the position after them.
func (e *Evaluator) rejoin(p *pass, r ir.Ref, at int) (ir.Ref, int) {
	n := e.openConcat(p, r)
	if n == nil {
		return e.stack[at], at + 1
	}
	a, at := e.rejoin(p, n.Args[0], at)
	b, at := e.rejoin(p, n.Args[1], at)
	if a == n.Args[0] && b == n.Args[1] {
		return r, at
	}
	return e.apply(ir.OpStrConcat, e.NodeType(n), a, b, ir.None), at
}

// substituteDag takes the operator last, which matters if it makes a record.
func (e *Evaluator) substituteDag(p *pass, r ir.Ref, n *ir.Node) ir.Ref {
	operands := e.Operands(n)
	mark := e.push(operands[:2]...)
	args, changed := e.substituteAll(p, operands[2:])
	e.push(args...)
	operator := e.substitute(p, operands[0])
	e.stack[mark] = operator
	if rebuilt := e.pop(mark); changed || operator != operands[0] {
		return e.Dag(rebuilt)
	}
	return r
}

func (e *Evaluator) substituteInstance(p *pass, r ir.Ref, n *ir.Node) ir.Ref {
	counter := e.counterOf(p)
	before := counter.misses
	args, changed := e.substituteAll(counter, e.Operands(n))
	missed := counter.misses != before
	if counter != p {
		counter.misses = before // this may be within a lookup for another instance
	}
	if !changed {
		return r
	}
	instance := e.instance(e.NodeType(n), args, e.instancePos(r))
	if missed {
		return instance
	}
	return e.instantiate(instance)
}

func (e *Evaluator) substituteCond(p *pass, r ir.Ref, n *ir.Node) ir.Ref {
	arms := e.Operands(n)
	mark, changed, unusedArms := e.push(), false, e.unusedArms
	for i := 0; i < len(arms); i += 2 {
		test := e.substitute(p, arms[i])
		value := e.substitute(p, arms[i+1])
		e.push(test, value)
		changed = changed || test != arms[i] || value != arms[i+1]
		if holds, _ := e.Number(test); holds != 0 {
			if n.Op == ir.OpSwitch || e.config.Rules.lazyCond {
				break
			}
			e.unusedArms++
		}
	}
	e.unusedArms = unusedArms
	if arms = e.pop(mark); !changed {
		return r
	}
	return e.cond(n.Op, e.NodeType(n), arms)
}

func (e *Evaluator) substituteFoldl(p *pass, r ir.Ref, n *ir.Node) ir.Ref {
	old := [5]ir.Ref(e.Operands(n))
	operands := old
	operands[0] = e.substitute(p, old[0])
	operands[1] = e.substitute(p, old[1])
	operands[4] = e.substituteBody(p, old[4], old[2], old[3])
	if operands == old {
		return r
	}
	return e.foldl(e.NodeType(n), operands)
}

// substituteBody leaves alone the one or two variables that body is given.
func (e *Evaluator) substituteBody(p *pass, body, x, y ir.Ref) ir.Ref {
	if p.mask&e.NameMask(x) == 0 && (y == ir.None || p.mask&e.NameMask(y) == 0) {
		return e.substitute(p, body)
	}
	inner := e.newPass()
	inner.outer, inner.hidden = p, [2]ir.Ref{x, y}
	inner.mask, inner.final, inner.counting = p.mask, p.final, p.counting
	body = e.substitute(inner, body)
	e.release(inner)
	return body
}

func (e *Evaluator) substituteAnonymous(p *pass, r ir.Ref) ir.Ref {
	if renamed := e.lookup(p, r); renamed != ir.None {
		return renamed
	}
	if p.final {
		return e.finalName(r)
	}
	return r
}

// substituteRecord substitutes into the name, fields and checks of r.
func (e *Evaluator) substituteRecord(p *pass, r *ir.Record) {
	if r.Name.Open() {
		r.Name = e.substitute(p, r.Name)
		e.checkName(r)
	}
	if r.Class != nil {
		for i := range r.Class.Params {
			param := &r.Class.Params[i]
			param.Default = e.substitute(p, param.Default)
		}
	}
	e.Spend(len(r.Values) / 8)
	for i, value := range r.Values {
		if value.Open() && e.Node(value).Mask&p.mask != 0 {
			e.substituteField(p, r, i)
		}
	}
	e.field = ir.None
	e.Spend(len(r.Checks))
	for i := range r.Checks {
		r.Checks[i] = e.substituteCheck(p, r.Checks[i])
	}
}

func (e *Evaluator) substituteField(p *pass, r *ir.Record, i int) {
	f := &r.Fields()[i]
	e.field = f.Name
	value := r.Values[i]
	if p.record != nil {
		value = e.finalValue(p, value)
	} else {
		value = e.substitute(p, value)
	}
	if value == r.Values[i] {
		return
	}
	stored := e.coerce(value, f.Type)
	if stored == ir.None {
		fail("cannot use %s as %s", e.describe(value), e.TypeName(f.Type))
	}
	r.Values[i] = stored
}

func (e *Evaluator) substituteCheck(p *pass, c ir.Check) ir.Check {
	c.Cond = e.substitute(p, c.Cond)
	c.Message = e.substitute(p, c.Message)
	return c
}
