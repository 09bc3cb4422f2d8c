package syntax

import "github.com/wgslgen/wgslgen/internal/suggest"

// A blockState is what the statements of a block share as they are parsed.
type blockState struct {
	siblings chain
	loop     *Loop // whose body or continuing block this is
	ending   Token // what may end the block: KwContinuing, or KwBreak for break if
	ended    bool
}

// body parses the block of a function or a statement.
func (p *parser) body(of string) *Block { return p.bodyWith(of, &blockState{}) }

func (p *parser) bodyWith(of string, state *blockState) *Block {
	start := p.tok.span.Start
	attrs := p.attrs()
	if p.tok.kind != lBrace {
		if d := p.expected("`{` to start the body of " + of); d.Help == "" && p.blocks > 0 {
			d.Helpf("a body needs braces, even for one statement")
			if p.tok.kind == Equal {
				d.Helpf("to compare, write `==`")
			}
		}
		p.giveUp()
		p.gap()
		return &Block{Base: p.node(start), Attrs: attrs}
	}
	return p.block(start, attrs, state)
}

func (p *parser) block(start int32, attrs []*Attr, state *blockState) *Block {
	open := p.next()
	if p.blocks > MaxBlockDepth {
		p.errorf(open, "blocks are nested past the limit of %d", MaxBlockDepth)
		panic(toModule)
	}
	p.blocks++
	mark := p.stmtLists.begin()
	for !p.accept(rBrace) {
		if p.recovering && p.leftOpen() {
			p.gap()
			break
		} else if p.tok.kind == eof {
			p.failUnclosedBlock(open)
		}
		first := p.pos
		p.blockItem(open, state)
		p.advanceFrom(first)
	}
	p.blocks--
	b := p.blockNodes.New()
	b.Base, b.Attrs, b.Stmts = p.node(start), attrs, p.stmtLists.end(mark)
	return b
}

// blockItem parses a statement of a block, or what ends a loop.
func (p *parser) blockItem(open Span, state *blockState) {
	defer p.recoverStatement(p.pos, p.depths)
	l := p.lead(&state.siblings)
	if state.ended && !l.excluded {
		state.ended = false
		p.errorf(p.tok.span, "nothing can follow `continuing` or `break if` in its block")
	}
	switch kind := p.tok.kind; {
	case (kind == KwFn || kind == KwStruct && p.startsLine(p.pos) && p.indent(p.tok.span) == 0) && !p.recovering:
		p.failUnclosedBlock(open)
	case kind == KwContinuing, kind == KwBreak && p.peek() == KwIf:
		p.loopEnding(&l, state)
	default:
		if s := p.statement(&l); p.keep(&l) && s != nil {
			p.stmtLists.add(s)
		}
	}
}

// loopEnding parses a continuing or a break if.
func (p *parser) loopEnding(l *lead, state *blockState) {
	kind, loop := p.tok.kind, state.loop
	keyword := p.next()
	if misplaced := kind != state.ending; misplaced || l.excluded {
		loop = new(Loop)
		if misplaced && kind == KwBreak {
			p.errorf(keyword.To(p.tok.span), "`break if` can only end a `continuing` block").
				Helpf("elsewhere, write `if condition { break; }`")
		} else if misplaced {
			p.errorf(keyword, "`continuing` can only end the body of a `loop`")
		}
	}
	if kind == KwContinuing {
		p.refuseAttrs(l.attrs, "`continuing`")
		loop.Continuing = p.bodyWith("`continuing`", &blockState{loop: loop, ending: KwBreak})
	} else {
		p.refuseAttrs(l.attrs, "`break if`")
		p.next()
		loop.BreakIf = p.expr()
		p.semicolon("`break if`")
	}
	p.keep(l)
	state.ended = state.ended || loop == state.loop && !l.doubtful
}

// statement returns nil for an empty statement.
func (p *parser) statement(l *lead) Stmt {
	switch p.tok.kind {
	case lBrace:
		return p.blockStatement(l)
	case KwIf:
		return p.ifStatement(l)
	case KwSwitch:
		return p.switchStatement(l)
	case KwFor:
		return p.forStatement(l)
	case KwWhile:
		p.next()
		s := &While{Attrs: l.attrs, Cond: p.expr(), Body: p.body("the `while`")}
		s.Base = p.node(l.start)
		return s
	case KwLoop:
		p.next()
		s := &Loop{Attrs: l.attrs}
		s.Body = p.bodyWith("the `loop`", &blockState{loop: s, ending: KwContinuing})
		s.Base = p.node(l.start)
		return s
	}
	p.refuseAttrs(l.attrs, "this statement")
	if p.accept(semicolon) {
		return nil
	}
	if p.tok.kind == KwConstAssert {
		return p.constAssert(l.start)
	}
	s := p.plainStatement(l.start)
	p.semicolon("the statement")
	s.Node().Span.End = p.last
	return s
}

// plainStatement parses a statement that ends in a semicolon, up to there.
func (p *parser) plainStatement(start int32) Stmt {
	switch keyword := p.tok.kind; keyword {
	case KwVar, KwLet, KwConst:
		return p.variable(start)
	case KwBreak, KwContinue, KwDiscard:
		p.next()
		return &Jump{p.node(start), keyword}
	case KwReturn:
		p.next()
		s := p.returns.New()
		if p.tok.kind != semicolon && p.tok.kind != rBrace {
			s.X = p.expr()
		}
		s.Base = p.node(start)
		return s
	case KwStruct, KwAlias, KwOverride, KwEnable, KwRequires, KwDiagnostic:
		p.errorf(p.tok.span, "`%s` cannot stand inside a function", keyword)
		p.giveUp()
	}
	return p.simpleStatement(start)
}

// simpleStatement parses an assignment, an increment, a decrement or a call.
func (p *parser) simpleStatement(start int32) Stmt {
	var target Expr
	switch p.tok.kind {
	case underscore:
		p.next()
		if p.tok.kind != Equal {
			p.failExpecting("`=` after `_`")
			return p.dropped(start, p.missingExpr())
		}
	case identifier, reserved, lParen, Star, And:
		target = p.unary()
	default:
		if !p.named[p.tok.symbol] { // else a keyword that was declared as a name
			p.expected("a statement")
		}
		p.giveUp()
		return p.dropped(start, p.unary())
	}
	switch op := p.tok.kind; {
	case op == Equal, plusEqual <= op && op <= shiftRightEqual:
		p.checkTarget(target)
		s := p.assigns.New()
		s.Op = op
		if op != Equal {
			s.Op = op - plusEqual + Plus
		}
		s.LHS, s.OpSpan, s.RHS = target, p.next(), p.expr()
		s.Base = p.node(start)
		return s
	case op == PlusPlus, op == MinusMinus:
		p.checkTarget(target)
		p.next()
		return &IncDec{p.node(start), op, target}
	}
	call, ok := target.(*Call)
	if !ok && p.recovering {
		return p.dropped(start, target)
	} else if !ok {
		p.failBareExpression(target)
	}
	return &CallStmt{p.node(start), call}
}

// checkTarget holds what is assigned to to the grammar of a left-hand side.
func (p *parser) checkTarget(target Expr) {
	switch x := target.(type) {
	case nil, *Call:
	case *Paren:
		p.checkTarget(x.X)
	case *Index:
		p.checkTarget(x.X)
	case *Selector:
		p.checkTarget(x.X)
	default:
		if u, ok := x.(*Unary); ok && (u.Op == Star || u.Op == And) {
			p.checkTarget(u.X)
		} else if id, ok := x.(*Ident); !ok || id.Template() != nil {
			p.errorf(x.Node().Span, "this expression cannot be assigned to")
		}
	}
}

func (p *parser) failBareExpression(x Expr) {
	id, isName := x.(*Ident)
	if isName && p.tok.kind == identifier && !p.startsLine(p.pos) {
		word := p.source(id.Span)
		if keyword := suggest.Among(word, tokenText[KwAlias:]); keyword != "" {
			p.errorf(id.Span, "expected a statement, found `%s`", word).DidYouMean(keyword)
			panic(toStatement)
		}
		p.failTypeFirst(id.Span, "var ")
	}
	if p.tok.kind == semicolon || precedence[p.tok.kind] > 0 {
		p.errorf(x.Node().Span, "an expression cannot stand as a statement").
			Helpf("assign it to something; `_ = ...;` drops a value")
		panic(toStatement)
	}
	p.failExpecting("`=` or `(`")
}

func (p *parser) ifStatement(l *lead) *If {
	s, mark := &If{Attrs: l.attrs}, p.clauseLists.begin()
	for s.Else == nil && p.accept(KwIf) {
		clause := IfClause{p.expr(), p.body("the `if`")}
		p.clauseLists.add(clause)
		if p.tok.kind == identifier && (p.source(p.tok.span) == "elif" || p.source(p.tok.span) == "elseif") && p.elseIfFollows() {
			p.failExpecting("`else`")
		}
		if !p.accept(KwElse) {
			break
		}
		if p.tok.kind != KwIf {
			s.Else = p.body("the `else`")
		}
	}
	s.Base, s.Clauses = p.node(l.start), p.clauseLists.end(mark)
	return s
}

// elseIfFollows reports whether a block comes before the next semicolon, so
// that the next word cannot be a name at the start of a statement.
func (p *parser) elseIfFollows() bool {
	for _, t := range p.tokens[p.pos:] {
		if t.kind == lBrace || t.kind == semicolon {
			return t.kind == lBrace
		}
	}
	return false
}

func (p *parser) forStatement(l *lead) *For {
	p.next()
	s, open := &For{Attrs: l.attrs}, p.expect(lParen, "after `for`")
	if p.tok.kind != semicolon {
		s.Init = p.forClause(true)
	}
	p.expect(semicolon, "after the start of the `for`")
	if p.tok.kind != semicolon {
		s.Cond = p.expr()
	}
	p.expect(semicolon, "after the condition of the `for`")
	if p.tok.kind != rParen {
		s.Update = p.forClause(false)
	}
	p.closing(open, rParen)
	s.Body = p.body("the `for`")
	s.Base = p.node(l.start)
	return s
}

func (p *parser) forClause(mayDeclare bool) Stmt {
	var s Stmt
	l := p.lead(new(chain))
	p.refuseAttrs(l.attrs, "this statement")
	if kind := p.tok.kind; mayDeclare && (kind == KwVar || kind == KwLet || kind == KwConst) {
		s = p.variable(l.start)
	} else {
		s = p.simpleStatement(l.start)
	}
	if !p.keep(&l) {
		return nil
	}
	return s
}

func (p *parser) switchStatement(l *lead) *Switch {
	keyword := p.next()
	s := &Switch{Attrs: l.attrs, X: p.expr()}
	s.BodySpan.Start = p.tok.span.Start
	s.BodyAttrs = p.attrs()
	open := p.expect(lBrace, "to start the body of the `switch`")
	var siblings chain
	for open.Start < open.End && !p.casesLeftOpen() && !p.accept(rBrace) {
		clause := p.lead(&siblings)
		if c := p.caseClause(&clause); p.keep(&clause) {
			s.Cases = append(s.Cases, c)
		}
	}
	if s.Cases == nil && p.excluded == 0 {
		p.errorf(keyword, "a `switch` needs a `default` clause")
	}
	s.Base, s.BodySpan.End = p.node(l.start), max(p.last, s.BodySpan.Start)
	return s
}

func (p *parser) caseClause(l *lead) *Case {
	p.refuseAttrs(l.attrs, "a clause of a `switch`")
	c := new(Case)
	switch {
	case p.accept(KwCase):
		for more := true; more; more = p.accept(comma) && p.tok.kind != colon && p.tok.kind != lBrace && p.tok.kind != at {
			selector := CaseSelector{Span: p.tok.span}
			if !p.accept(KwDefault) {
				selector.X = p.expr()
				selector.Span.End = p.last
			}
			c.Selectors = append(c.Selectors, selector)
		}
	case p.tok.kind == KwDefault:
		c.Selectors = []CaseSelector{{Span: p.next()}}
	default:
		p.failExpecting("`case`, `default` or `}`")
	}
	p.accept(colon)
	c.Body = p.body("the clause")
	c.Base = p.node(l.start)
	return c
}
