package syntax

import (
	"slices"
	"strings"
)

var symIf, symElif, symElse = Predeclare("if"), Predeclare("elif"), Predeclare("else")

func isCondition(s Symbol) bool { return s == symIf || s == symElif || s == symElse }

// A chain is the state of @if, @elif and @else along a list of siblings.
type chain uint8

const (
	noChain chain = iota // the sibling before has no @if or @elif
	untaken              // it has, and no branch has been true
	taken
)

// A lead is the attributes at the start of something that may be conditional.
type lead struct {
	start         int32
	attrs         []*Attr
	before, after chain
	conditional   bool
	excluded      bool
	doubtful      bool // kept only for want of a feature's value
	mayShadow     bool
}

// lead parses the attributes of the next of some siblings. Once that has been
// parsed, keep must be called.
func (p *parser) lead(siblings *chain) lead {
	l := lead{start: p.tok.span.Start, before: *siblings}
	if p.tok.kind == at {
		l.attrs = p.attrList(&l)
	}
	*siblings = l.after
	return l
}

// keep reports whether what was parsed since l belongs in the tree.
func (p *parser) keep(l *lead) bool {
	if l.conditional && p.recovering {
		p.endCondition(l)
	}
	if l.excluded || l.mayShadow {
		p.finishExtended(l)
	}
	return !l.excluded
}

func (p *parser) finishExtended(l *lead) {
	s := Span{Start: l.start, End: p.last}
	if !l.excluded {
		p.tree.WESL.MayShadow = append(p.tree.WESL.MayShadow, s)
		return
	}
	p.excluded--
	// Its comments go with it, or they would describe a neighbour. In a function, a directive is a statement of its own.
	isStatement := func(c Span) bool { return p.blocks > 0 && strings.HasPrefix(p.source(c), DirectivePrefix) }
	if above := p.tree.commentsAbove(s.Start, p.tree.commentAfter(s.Start)); len(above) > 0 && !slices.ContainsFunc(above, isStatement) {
		if start, breaks := p.tree.blankBefore(above[0].Start); breaks > 0 || start == 0 {
			s.Start = above[0].Start
		}
	}
	p.cutLine(s.Start)
}

// declarationBlock parses declarations in braces, which only put them all under one condition.
func (p *parser) declarationBlock(l *lead) {
	p.refuseAttrs(l.attrs, "a block of declarations")
	open := p.next()
	if p.declBlocks > MaxBlockDepth {
		p.errorf(open, "blocks are nested past the limit of %d", MaxBlockDepth)
		p.skipTo(len(p.tokens) - 1)
		panic(toModule)
	}
	p.cutPrefix(open.Start)
	p.declBlocks++
	var siblings chain
	for reached := amongDecls; p.tok.kind != rBrace && p.tok.kind != eof; {
		p.global(&siblings, &reached)
	}
	p.declBlocks--
	if p.tok.kind == eof && len(p.errors) > 0 {
		panic(toModule) // the brace may have been skipped
	}
	closing := p.tok.span
	p.closing(open, rBrace)
	p.cutLine(closing.Start)
	p.keep(l)
}

// blockStatement parses a block that stands alone. The linker decides whether one under a condition has a scope.
func (p *parser) blockStatement(l *lead) *Block {
	open := p.tok.span
	b := p.block(l.start, l.attrs, &blockState{})
	if l.conditional && len(l.attrs) == 0 {
		p.tree.WESL.Blocks[b] = open
	}
	return b
}

// condition parses the rest of an @if, @elif or @else.
func (p *parser) condition(start int32, name Name, l *lead) {
	head := Span{Start: start, End: p.last}
	p.extensions(head)
	holds := yes
	var test Expr
	if name.Symbol != symElse {
		open := p.expect(lParen, "and a condition")
		test = p.expr()
		holds = p.holds(test)
		p.accept(comma)
		p.closing(open, rParen)
	}
	p.cutPrefix(start)
	switch {
	case l == nil:
		p.errorf(head, "`%s` cannot stand here, since nothing could be left out", p.source(head))
		return
	case l.conditional:
		p.errorf(head, "only one `@if`, `@elif` or `@else` can stand here").Helpf("join conditions with `&&`")
		return
	case name.Symbol == symIf:
		l.before = untaken
	case l.before == noChain:
		p.errorf(head, "`%s` must follow something that has `@if` or `@elif`", p.source(head))
	}
	l.conditional, l.excluded = true, holds == no || l.before == taken
	l.doubtful = holds == perhaps
	if p.recovering {
		p.beginCondition(l, test, name.Symbol != symIf)
	}
	if l.excluded {
		p.excluded++
	}
	if name.Symbol != symElse {
		l.after = l.before
		if holds == yes {
			l.after = taken
		}
	}
}

// A truth is the value of a condition, which a feature with no value may leave open.
type truth uint8

const (
	no truth = iota
	perhaps
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// holds evaluates a condition.
func (p *parser) holds(condition Expr) truth {
	switch x := condition.(type) {
	case *Paren:
		return p.holds(x.X)
	case *Literal:
		if x.Kind == Bool {
			return truthOf(x.Int != 0)
		}
	case *Unary:
		if x.Op == Not {
			return yes - p.holds(x.X)
		}
	case *Binary:
		switch x.Op {
		case AndAnd:
			return min(p.holds(x.X), p.holds(x.Y))
		case OrOr:
			return max(p.holds(x.X), p.holds(x.Y))
		}
	case *Ident:
		if x.Span == x.Name.Span {
			return p.feature(x.Name)
		}
	}
	p.errorf(condition.Node().Span, "a condition is made of features, `true`, `false`, `!`, `&&`, `||` and parentheses")
	return yes
}

func (p *parser) feature(name Name) truth {
	if on, known := p.mode.features[p.source(name.Span)]; known {
		return truthOf(on)
	} else if p.mode.others != nil {
		return truthOf(*p.mode.others)
	}
	if p.excluded == 0 && p.mode.wesl && p.once(name.Symbol) {
		p.tree.WESL.Unset = append(p.tree.WESL.Unset, name)
	}
	return perhaps
}
