package check

import "github.com/wgslgen/wgslgen/reflect/internal/syntax"

// flow says where a statement stands, for the statements that jump.
type flow struct {
	inLoop          bool
	inSwitch        bool        // within the innermost loop
	inContinuing    bool        // of the innermost loop
	underContinuing bool        // of any loop
	firstContinue   syntax.Span // of the innermost loop
}

func (c *checker) enterLoop() (outer flow) {
	outer, c.flow = c.flow, flow{inLoop: true, underContinuing: c.flow.underContinuing}
	return outer
}

// leaveLoop returns a loop's behaviour, given that of its parts.
func (c *checker) leaveLoop(outer flow, at syntax.Span, parts Behaviour) Behaviour {
	c.flow = outer
	behaviour := parts & Return
	if parts&Break != 0 {
		behaviour |= Next
	}
	if behaviour == 0 {
		c.errorf(at, "this loop never ends").Helpf("give it a condition, a `break` or a `return`")
		return Return // so that no return seems to be missing
	}
	return behaviour
}

func (c *checker) loop(s *syntax.Loop) Behaviour {
	c.statementAttributes(s.Attrs)
	outer, scope := c.enterLoop(), c.openScope()
	parts := c.statements(s.Body)
	if s.Continuing != nil {
		if skip := c.flow.firstContinue; skip.End != 0 {
			for _, o := range c.locals[scope:] {
				o.skipped = o.Name.Span.Start > skip.Start
			}
		}
		if tail := c.continuing(s); parts&(Next|Continue) != 0 {
			parts |= tail
		}
	}
	c.closeScope(scope)
	return c.leaveLoop(outer, s.Span, parts)
}

func (c *checker) continuing(s *syntax.Loop) Behaviour {
	c.flow.inContinuing, c.flow.underContinuing = true, true
	scope := c.openScope()
	behaviour := c.statements(s.Continuing)
	if s.BreakIf != nil {
		c.condition(new(operand), s.BreakIf)
		behaviour |= Break
	}
	c.closeScope(scope)
	return behaviour
}

func (c *checker) skippedDeclaration(o *Object, use *syntax.Ident) {
	d := c.errorf(use.Span, "`%s` is used in a `continuing` block, but a `continue` can skip its declaration", c.nameOf(o))
	c.declaredHere(d, o)
	if c.flow.inContinuing && c.flow.firstContinue.End != 0 {
		d.Notef(c.at(c.flow.firstContinue), "the `continue` is here")
	}
	o.skipped = false // once is enough
}

func (c *checker) forLoop(s *syntax.For) Behaviour {
	c.statementAttributes(s.Attrs)
	scope := c.openScope()
	if s.Init != nil {
		c.stmt(s.Init)
	}
	behaviour := c.headedLoop(s.Span, s.Cond, s.Update, s.Body)
	c.closeScope(scope)
	return behaviour
}

// headedLoop checks a for or while loop. Its condition and its update can be nil.
func (c *checker) headedLoop(at syntax.Span, cond syntax.Expr, update syntax.Stmt, body *syntax.Block) Behaviour {
	var parts Behaviour
	if cond != nil {
		c.condition(new(operand), cond)
		parts = Break
	}
	if update != nil {
		c.stmt(update)
	}
	outer := c.enterLoop()
	parts |= c.block(body)
	return c.leaveLoop(outer, at, parts)
}

func (c *checker) jump(s *syntax.Jump) Behaviour {
	switch s.Keyword {
	case syntax.KwBreak:
		c.breakStmt(s.Span)
		return Break
	case syntax.KwContinue:
		c.continueStmt(s.Span)
		return Continue
	}
	c.fn.Function.Discards = true
	c.restrict(inFragment, s.Span, nil)
	return Next
}

func (c *checker) breakStmt(at syntax.Span) {
	switch {
	case c.flow.inSwitch:
	case !c.flow.inLoop:
		c.errorf(at, "`break` must stand in a loop or a switch")
	case c.flow.inContinuing:
		c.errorf(at, "`break` cannot leave a `continuing` block").Helpf("end the block with `break if condition;`")
	}
}

func (c *checker) continueStmt(at syntax.Span) {
	switch {
	case !c.flow.inLoop:
		c.errorf(at, "`continue` must stand in a loop")
	case c.flow.inContinuing:
		c.errorf(at, "`continue` cannot stand in a `continuing` block")
	case c.flow.firstContinue.End == 0:
		c.flow.firstContinue = at
	}
}
