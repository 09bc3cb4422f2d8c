package uniformity

import (
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// stmt analyses a statement that starts in the control flow cf. It returns the
// control flow after it.
func (a *analysis) stmt(cf node, s syntax.Stmt) (node, check.Behaviour) {
	switch s := s.(type) {
	case *syntax.Block:
		return a.block(cf, s)
	case *syntax.Var:
		a.declaration(cf, s)
	case *syntax.Assign:
		a.assign(cf, s.Span, s.LHS, s.Op != syntax.Equal, s.RHS)
	case *syntax.IncDec:
		a.assign(cf, s.Span, s.X, true, nil)
	case *syntax.CallStmt:
		a.call(cf, s.Call)
	case *syntax.If:
		return a.ifStmt(cf, s)
	case *syntax.Switch:
		return a.switchStmt(cf, s)
	case *syntax.Loop:
		return a.loop(cf, s, loop{attrs: s.Attrs, body: s.Body, continuing: s.Continuing, breakIf: s.BreakIf})
	case *syntax.For:
		return a.loop(cf, s, loop{attrs: s.Attrs, init: s.Init, cond: s.Cond, body: s.Body, update: s.Update})
	case *syntax.While:
		return a.loop(cf, s, loop{attrs: s.Attrs, cond: s.Cond, body: s.Body})
	case *syntax.Jump:
		return cf, a.jump(s.Keyword)
	case *syntax.Return:
		if s.X != nil {
			a.link(a.result, a.value(cf, s.X))
		}
		a.leave()
		return cf, check.Return
	}
	return cf, check.Next
}

func (a *analysis) block(cf node, b *syntax.Block) (node, check.Behaviour) {
	defer a.setSeverity(a.filter(b.Attrs))
	return a.stmts(cf, b.Stmts)
}

// stmts passes over the statements that cannot be reached.
func (a *analysis) stmts(cf node, list []syntax.Stmt) (node, check.Behaviour) {
	all := check.Next
	for _, s := range list {
		var own check.Behaviour
		cf, own = a.stmt(cf, s)
		all = all&^check.Next | own
		if own&check.Next == 0 {
			break
		}
	}
	return cf, all
}

func (a *analysis) declaration(cf node, v *syntax.Var) {
	initial := operand{node: cf}
	switch {
	case v.Keyword == syntax.KwConst:
	case v.Init != nil:
		initial = a.loaded(cf, v.Init)
	}
	if v.Keyword == syntax.KwVar {
		own := a.declare(a.add(step{assignment, v.Name.Span}, initial.node))
		initial = operand{view: reference, memory: local, variable: own, whole: true}
	}
	a.locals[v.ID] = initial
}

// assign analyses a store to lhs of rhs, either of which may be nil, and
// perhaps of what was there.
func (a *analysis) assign(cf node, at syntax.Span, lhs syntax.Expr, compound bool, rhs syntax.Expr) {
	var target operand
	var before, stored node
	if lhs != nil {
		target = a.expr(cf, lhs)
	}
	if target.memory == local && (compound || !target.whole) {
		before = a.get(target.variable)
	}
	if rhs != nil {
		stored = a.value(cf, rhs)
	}
	if target.memory == local {
		a.set(target.variable, a.add(step{assignment, at}, stored, before, target.node, cf))
	}
}

func (a *analysis) jump(keyword syntax.Token) check.Behaviour {
	switch keyword {
	case syntax.KwBreak:
		a.arrive(a.breakTo)
		return check.Break
	case syntax.KwContinue:
		a.arrive(a.continueTo)
		return check.Continue
	}
	return check.Next // an invocation that is discarded runs on as a helper
}

// leave records what the caller will find behind its pointers.
func (a *analysis) leave() {
	for _, p := range a.pointers {
		a.link(p.after, a.get(p.variable))
	}
}

// condition returns the control flow that an expression selects.
func (a *analysis) condition(cf node, x syntax.Expr) node {
	return a.add(step{condition, x.Node().Span}, a.value(cf, x), cf)
}

// branch analyses one of the blocks that end at a join.
func (a *analysis) branch(cf node, b *syntax.Block, end int32) (node, check.Behaviour) {
	mark := len(a.log)
	cf, own := a.block(cf, b)
	if own&check.Next != 0 {
		a.arrive(end)
	}
	a.rewind(mark)
	return cf, own
}

func (a *analysis) ifStmt(cf node, s *syntax.If) (node, check.Behaviour) {
	defer a.setSeverity(a.filter(s.Attrs))
	end := a.open()
	// Each else if is nested in the last. Control flow comes together again
	// after those from which there is no way out but their end.
	after, inner, ends, all := cf, cf, none, check.Behaviour(0)
	take := func(b *syntax.Block) {
		last, own := a.branch(inner, b, end)
		ends, all = a.both(ends, last), all|own
		if own != check.Next {
			after = ends
		}
	}
	for _, clause := range s.Clauses {
		inner = a.condition(inner, clause.Cond)
		take(clause.Body)
	}
	if s.Else != nil {
		take(s.Else)
	} else {
		a.arrive(end)
		all |= check.Next
	}
	a.close()
	return after, all
}

func (a *analysis) switchStmt(cf node, s *syntax.Switch) (node, check.Behaviour) {
	defer a.setSeverity(a.filter(s.Attrs))
	inner := a.condition(cf, s.X)
	a.filter(s.BodyAttrs)
	outerBreak := a.breakTo
	a.breakTo = a.open()
	ends, all := none, check.Behaviour(0)
	for _, c := range s.Cases {
		last, own := a.branch(inner, c.Body, a.breakTo)
		ends, all = a.both(ends, last), all|own
	}
	a.close()
	a.breakTo = outerBreak
	if all&check.Break != 0 {
		all = all&^check.Break | check.Next
	}
	if all == check.Next {
		return cf, all
	}
	return ends, all
}

// A loop has the parts of a loop, a for or a while. All but body may be nil.
type loop struct {
	attrs      []*syntax.Attr
	init       syntax.Stmt
	cond       syntax.Expr
	body       *syntax.Block
	update     syntax.Stmt
	continuing *syntax.Block
	breakIf    syntax.Expr
}

func (a *analysis) loop(cf node, s syntax.Stmt, l loop) (node, check.Behaviour) {
	defer a.setSeverity(a.filter(l.attrs))
	if l.init != nil {
		a.stmt(cf, l.init)
	}
	carried := a.carry(s)
	outerBreak, outerContinue := a.breakTo, a.continueTo
	a.breakTo, a.continueTo = a.open(), a.open()

	head := a.add(step{}, cf)
	last, all := a.loopBody(head, &l)
	if all&(check.Next|check.Continue) != 0 {
		a.link(head, a.loopEnd(last, &l))
		for _, c := range carried {
			a.link(c.old, a.get(c.variable))
		}
		last = head
		if l.breakIf != nil {
			all |= check.Break
		}
	}
	a.close()
	a.breakTo, a.continueTo = outerBreak, outerContinue

	own := all & check.Return
	if all&check.Break != 0 {
		own |= check.Next
	}
	if own&check.Return == 0 {
		return cf, own
	}
	return last, own
}

// carry gives each variable that a loop may change a node for its value at the
// start of any iteration, and returns those.
func (a *analysis) carry(s syntax.Stmt) (carried []change) {
	a.stamp++
	syntax.Walk(s, func(n syntax.Node) bool {
		a.spend(1)
		if id, ok := n.(*syntax.Ident); ok {
			if o := a.local(a.object(id)); o.memory == local && a.first(o.variable) {
				a.set(o.variable, a.add(step{}, a.get(o.variable)))
				carried = append(carried, change{o.variable, a.get(o.variable)})
			}
		}
		return true
	})
	return carried
}

// loopBody analyses an iteration up to where continue lands.
func (a *analysis) loopBody(cf node, l *loop) (node, check.Behaviour) {
	var early check.Behaviour
	if l.cond != nil {
		cf, early = a.condition(cf, l.cond), a.jump(syntax.KwBreak)
	}
	cf, all := a.block(cf, l.body)
	if all&check.Next != 0 {
		a.arrive(a.continueTo)
	}
	a.close()
	return cf, all | early
}

// loopEnd analyses the rest of an iteration.
func (a *analysis) loopEnd(cf node, l *loop) node {
	if l.update != nil {
		a.stmt(cf, l.update)
	}
	if l.continuing == nil {
		return cf
	}
	defer a.setSeverity(a.filter(l.body.Attrs))
	a.filter(l.continuing.Attrs)
	cf, _ = a.stmts(cf, l.continuing.Stmts)
	if l.breakIf != nil {
		cf = a.condition(cf, l.breakIf)
		a.arrive(a.breakTo)
	}
	return cf
}
