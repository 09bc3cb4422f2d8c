package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// block checks a block in a scope of its own.
func (c *checker) block(b *syntax.Block) Behaviour {
	scope := c.openScope()
	behaviour := c.statements(b)
	c.closeScope(scope)
	return behaviour
}

// statements checks a block in the current scope.
func (c *checker) statements(b *syntax.Block) Behaviour {
	c.statementAttributes(b.Attrs)
	behaviour := Next
	for _, s := range b.Stmts {
		if after := c.stmt(s); behaviour&Next != 0 {
			behaviour = behaviour&^Next | after
		}
	}
	return behaviour
}

func (c *checker) stmt(s syntax.Stmt) Behaviour {
	switch s := s.(type) {
	case *syntax.Var:
		o := c.newObject(kindOf(s), s.Name, s)
		c.variable(o, s)
		c.declare(o)
	case *syntax.Assign:
		c.assignment(s)
	case *syntax.IncDec:
		c.incDec(s)
	case *syntax.CallStmt:
		var x operand
		c.callExpr(&x, s.Call, true)
		c.Exprs[s.Call.ID] = x.Expr
	case *syntax.ConstAssert:
		c.constAssert(s)
	case *syntax.Block:
		return c.block(s)
	case *syntax.If:
		return c.ifStmt(s)
	case *syntax.Switch:
		return c.switchStmt(s)
	case *syntax.Loop:
		return c.loop(s)
	case *syntax.For:
		return c.forLoop(s)
	case *syntax.While:
		c.statementAttributes(s.Attrs)
		return c.headedLoop(s.Span, s.Cond, nil, s.Body)
	case *syntax.Jump:
		return c.jump(s)
	case *syntax.Return:
		return c.returnStmt(s)
	}
	return Next
}

func (c *checker) ifStmt(s *syntax.If) (behaviour Behaviour) {
	c.statementAttributes(s.Attrs)
	for _, clause := range s.Clauses {
		c.condition(new(operand), clause.Cond)
		behaviour |= c.block(clause.Body)
	}
	if s.Else == nil {
		return behaviour | Next
	}
	return behaviour | c.block(s.Else)
}

func (c *checker) switchStmt(s *syntax.Switch) (behaviour Behaviour) {
	c.statementAttributes(s.Attrs)
	c.statementAttributes(s.BodyAttrs)
	c.selectors(s)
	outer := c.flow.inSwitch
	c.flow.inSwitch = true
	for _, clause := range s.Cases {
		behaviour |= c.block(clause.Body)
	}
	c.flow.inSwitch = outer
	if behaviour&Break != 0 {
		return behaviour&^Break | Next
	}
	return behaviour
}

// selectors checks a switch's value and those of its cases.
func (c *checker) selectors(s *syntax.Switch) {
	values := make([]operand, 1, 1+len(s.Cases))
	valid := c.integer(&values[0], s.X, RuntimePhase, "the value of a switch")
	var fallback syntax.Span
	for _, clause := range s.Cases {
		for _, selector := range clause.Selectors {
			switch {
			case selector.X != nil:
				values = append(values, operand{})
				valid = c.integer(&values[len(values)-1], selector.X, ConstPhase, "the value of a case") && valid
			case fallback.End != 0:
				c.errorf(selector.Span, "this switch has two defaults").Notef(c.at(fallback), "the first is here")
			default:
				fallback = selector.Span
			}
		}
	}
	if fallback.End == 0 {
		c.errorf(span(s.X), "this switch needs a `default` case")
	}
	if len(values) > maxCaseSelectors {
		c.errorf(span(s.X), "this switch has too many cases: the limit is %d", maxCaseSelectors)
		return
	}
	if !valid || !c.unify(values, false, "a switch and its cases") {
		return
	}
	seen := map[int64]syntax.Span{}
	for _, x := range values[1:] {
		if first, ok := seen[x.value.Int()]; ok {
			c.errorf(x.span, "this switch has two cases for %d", x.value.Int()).Notef(c.at(first), "the other is here")
		}
		seen[x.value.Int()] = x.span
	}
}

func (c *checker) returnStmt(s *syntax.Return) Behaviour {
	if c.flow.underContinuing {
		c.errorf(s.Span, "`return` cannot stand in a `continuing` block")
	}
	var x operand
	if s.X != nil {
		c.value(&x, s.X)
	}
	switch result := c.fn.Decl.(*syntax.Func).Result; {
	case result == nil && x.Type != nil:
		c.errorf(x.span, "`%s` has no result, so it cannot return a value", c.nameOf(c.fn)).
			Helpf("add `-> %s` after its parameters", c.table.Concrete(x.Type))
	case result != nil && s.X == nil:
		c.errorf(s.Span, "`%s` must return a value", c.nameOf(c.fn)).Notef(c.at(result.Span), "its result is declared here")
	default:
		c.assign(&x, c.fn.Type, "the function's result")
	}
	return Return
}
