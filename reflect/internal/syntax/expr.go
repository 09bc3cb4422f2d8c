package syntax

// exprNode returns the base of an expression that runs from start to the last
// token, and whose tallest operand has the given height.
func (p *parser) exprNode(start int32, operands int) Base {
	p.height = operands + 1
	if p.height > MaxExprDepth {
		p.failTooDeep()
	}
	p.tree.NumExprs++
	return Base{Span{Start: start, End: p.last}, int32(p.tree.NumExprs - 1)}
}

func (p *parser) failTooDeep() {
	p.errorf(p.tok.span, "this expression is past the limit of %d levels", MaxExprDepth).
		Helpf("give parts of it names with `let` or `const`")
	panic(toStatement)
}

// How tightly binary operators bind.
const (
	bitwise = 1 + iota
	logical
	comparing
	shifting
	adding
	multiplying
)

var precedence = [numTokens]uint8{
	And: bitwise, Or: bitwise, Xor: bitwise,
	AndAnd: logical, OrOr: logical,
	Less: comparing, LessEqual: comparing, Greater: comparing, GreaterEqual: comparing,
	EqualEqual: comparing, NotEqual: comparing,
	ShiftLeft: shifting, ShiftRight: shifting,
	Plus: adding, Minus: adding, MinusMinus: adding, // a--b is a - -b
	Star: multiplying, Slash: multiplying, Percent: multiplying,
}

// takes reports whether the operator outer may have, with no parentheses, an
// operand made with inner. WGSL leaves many pairs without an order.
func takes(outer, inner Token) bool {
	switch precedence[outer] {
	case bitwise:
		return inner == outer
	case logical:
		return inner == outer || precedence[inner] > logical
	case comparing:
		return precedence[inner] > comparing
	case shifting:
		return false
	}
	return true
}

func (p *parser) expr() Expr { return p.binary(0) }

// binary parses operands joined by operators that bind tighter than floor.
func (p *parser) binary(floor uint8) Expr {
	start := p.tok.span.Start
	x := p.unary()
	for precedence[p.tok.kind] > floor {
		b, height := p.binaries.New(), p.height
		b.X = x
		b.Op = p.operator()
		b.Y = p.binary(precedence[b.Op])
		b.Base = p.exprNode(start, max(height, p.height))
		if precedence[b.Op] < adding && p.checkOperand(b, b.X) {
			p.checkOperand(b, b.Y)
		}
		x = b
	}
	return x
}

// operator consumes an operator. Within an expression, -- is two of them.
func (p *parser) operator() Token {
	if op := p.tok.kind; op != MinusMinus {
		p.next()
		return op
	}
	if after := p.peek(); after == semicolon || after == rParen {
		p.failExpecting("an operator")
	}
	p.tok.kind = Minus
	p.tok.span.Start++
	return Minus
}

func (p *parser) checkOperand(outer *Binary, operand Expr) bool {
	inner, ok := operand.(*Binary)
	if !ok || takes(outer.Op, inner.Op) {
		return true
	}
	d := p.errorf(inner.Span, "mixing `%s` and `%s` needs parentheses", inner.Op, outer.Op)
	if precedence[outer.Op] == comparing && precedence[inner.Op] == comparing {
		d.Message = "comparisons cannot be chained"
		d.Helpf("join two comparisons with `&&`, or put the first in parentheses")
	} else {
		d.Helpf("say which comes first, as in `(%s)`", Clip(p.source(inner.Span)))
	}
	return false
}

func (p *parser) unary() Expr {
	p.exprs++
	if p.exprs > MaxExprDepth {
		p.failTooDeep()
	}
	var x Expr
	switch start := p.tok.span.Start; p.tok.kind {
	case Minus, MinusMinus, Not, Tilde, Star, And:
		u := p.unaries.New()
		u.Op = p.operator()
		u.X = p.unary()
		u.Base = p.exprNode(start, p.height)
		x = u
	default:
		x = p.postfix(start, p.primary())
	}
	p.exprs--
	return x
}

func (p *parser) postfix(start int32, x Expr) Expr {
	for {
		switch height := p.height; p.tok.kind {
		case period:
			p.next()
			s := p.selectors.New()
			s.X, s.Name = x, p.name("a member or a swizzle")
			s.Base = p.exprNode(start, height)
			x = s
		case lBracket:
			open := p.next()
			i := p.indexes.New()
			i.X, i.Index = x, p.expr()
			p.closing(open, rBracket)
			i.Base = p.exprNode(start, max(height, p.height))
			x = i
		default:
			return x
		}
	}
}

func (p *parser) primary() Expr {
	start := p.tok.span.Start
	switch kind := p.tok.kind; kind {
	case identifier, reserved:
		id := p.ident("an expression")
		if p.tok.kind != lParen {
			if id.Template() != nil {
				p.afterTemplate = p.pos
			}
			return id
		}
		call, height := p.calls.New(), p.height
		call.Callee, call.Args = id, p.arguments()
		call.Base = p.exprNode(start, max(height, p.height))
		return call
	case number, KwTrue, KwFalse:
		p.next()
		lit := p.literals.New()
		lit.Base = p.exprNode(start, 0)
		switch kind {
		case number:
			p.number(lit)
		case KwTrue:
			lit.Int = 1
		}
		return lit
	case lParen:
		open := p.next()
		paren := p.parens.New()
		paren.X = p.expr()
		p.closing(open, rParen)
		paren.Base = p.exprNode(start, p.height)
		return paren
	}
	if p.recovering {
		return p.missingExpr()
	}
	if p.named[p.tok.symbol] { // a keyword that was declared as a name
		panic(toStatement)
	}
	switch d := p.expected("an expression"); p.tok.kind {
	case Plus:
		d.Helpf("WGSL has no unary `+`")
	case lBrace, lBracket:
		d.Helpf("a struct or an array is made by a call, as in `array(1, 2, 3)`")
	}
	panic(toStatement)
}

// ident parses a name with its path and its template list, if it has them.
func (p *parser) ident(what string) *Ident {
	id, start := p.idents.New(), p.tok.span.Start
	if p.peek() == colonColon && p.tok.symbol != 0 {
		p.qualifier(id)
	}
	id.Name, p.height = p.name(what), 0
	if p.tok.kind == templateStart {
		id.template = p.templates.New()
		*id.template = p.list(p.next(), templateEnd)
	}
	id.Base = p.exprNode(start, p.height)
	return id
}

// typ parses a type.
func (p *parser) typ() *Ident {
	if p.startsNextPart() {
		return p.missingExpr()
	}
	id := p.ident("a type")
	switch p.tok.kind {
	case Less:
		p.errorf(p.tok.span, "this `<` has no matching `>`")
		p.giveUp()
		id.template = new(p.list(p.next(), templateEnd))
		id.Span.End = p.last
	case lBracket:
		p.errorf(p.tok.span, "an array type is written `array<%s, N>`", Clip(p.source(id.Span)))
		p.giveUp()
	}
	return id
}

// arguments parses a list in parentheses, which may be empty.
func (p *parser) arguments() []Expr {
	open := p.next()
	if p.accept(rParen) {
		p.height = 0
		return nil
	}
	return p.list(open, rParen)
}

// list parses one or more expressions and a closing bracket.
func (p *parser) list(open Span, closing Token) []Expr {
	mark, height := p.exprLists.begin(), 0
	for more := true; more; more = p.more(open, closing) {
		x := p.expr()
		p.exprLists.add(x)
		height = max(height, p.height)
	}
	p.height = height
	return p.exprLists.end(mark)
}
