package syntax

import "github.com/wgslgen/wgslgen/internal/suggest"

// A section is a part of a module. They come in this order.
type section uint8

const (
	amongImports section = iota
	amongDirectives
	amongDecls
)

func (p *parser) module() {
	var siblings chain
	reached := amongImports
	for p.tok.kind != eof {
		p.global(&siblings, &reached)
	}
	p.tree.Decls = p.declLists.end(0)
}

// global parses an import, a directive or a declaration.
func (p *parser) global(siblings *chain, reached *section) {
	defer p.recoverDeclaration(p.pos, p.depths)
	if p.accept(semicolon) {
		*reached = amongDecls
		return
	}
	l := p.lead(siblings)
	visibility := p.visibility()
	switch kind := p.tok.kind; {
	case p.tok.symbol == symImport:
		if *reached > amongImports {
			p.errorf(p.tok.span, "an import must come before all directives and declarations")
		}
		p.importStatement(&l, visibility)
	case kind == KwEnable, kind == KwRequires, kind == KwDiagnostic, kind == at:
		if *reached > amongDirectives {
			p.errorf(p.tok.span, "a directive must come before all declarations")
		}
		*reached = max(*reached, amongDirectives)
		p.refuseAttrs(l.attrs, "a directive")
		if d := p.directive(l.start); p.keep(&l) && d != nil {
			p.tree.Directives = append(p.tree.Directives, d)
		}
	case kind == lBrace && l.conditional && visibility == InPackage:
		*reached = amongDecls
		p.declarationBlock(&l)
	default:
		*reached = amongDecls
		if d := p.declaration(&l); p.keep(&l) && p.excluded == 0 && d != nil {
			p.declLists.add(d)
			p.setVisibility(d, visibility)
		}
	}
}

// directive returns nil for a directive that is only for the linker.
func (p *parser) directive(start int32) *Directive {
	if p.tok.kind == at {
		p.moduleAttr()
		return nil
	}
	d := &Directive{Keyword: p.tok.kind}
	p.next()
	if d.Keyword == KwDiagnostic {
		d.Filter = p.filter()
	} else {
		for more := true; more; more = p.accept(comma) && p.tok.kind != semicolon {
			d.Names = append(d.Names, p.contextName("the name of an extension"))
		}
	}
	p.semicolon("the directive")
	d.Base = p.node(start)
	if p.linkerDirective(d) {
		return nil
	}
	return d
}

// declaration returns nil if the parser is recovering, and none comes.
func (p *parser) declaration(l *lead) Decl {
	switch p.tok.kind {
	case KwFn:
		return p.function(l)
	case KwStruct:
		p.refuseAttrs(l.attrs, "a struct")
		return p.structure(l.start)
	case KwAlias:
		p.refuseAttrs(l.attrs, "an alias")
		return p.alias(l.start)
	case KwConstAssert:
		p.refuseAttrs(l.attrs, "a `const_assert`")
		return p.constAssert(l.start)
	case KwLet:
		d := p.errorf(p.tok.span, "`let` cannot stand outside a function")
		d.Help, d.Fix = "write `const`", "const"
	case KwConst:
		p.refuseAttrs(l.attrs, "a `const`")
	case KwVar, KwOverride:
	default:
		if !p.recovering {
			p.failDeclaration()
		} else if p.tok.span.Start == l.start {
			p.advanceFrom(p.pos)
		}
		return nil
	}
	v := p.variable(l.start)
	p.semicolon("the declaration")
	v.Attrs, v.Span.End = l.attrs, p.last
	return v
}

func (p *parser) failDeclaration() {
	if p.skipped {
		panic(toModule)
	}
	switch d := p.expected("a declaration"); {
	case d.Help != "":
	case p.tok.kind == lBracket && p.peek() == lBracket:
		d.Helpf("attributes are written `@group(0) @binding(0)`; `[[...]]` is from drafts of WGSL")
	case p.tok.kind == rBrace:
		d.Helpf("no `{` is open here")
	default:
		d.Helpf("one starts with `fn`, `struct`, `var`, `const`, `override` or `alias`").
			DidYouMean(suggest.Among(p.source(p.tok.span), tokenText[KwAlias:]))
	}
	panic(toModule)
}

// variable parses a var, let, const or override, up to its semicolon.
func (p *parser) variable(start int32) *Var {
	v := p.vars.New()
	v.Keyword = p.tok.kind
	p.next()
	if v.Keyword == KwVar && (p.tok.kind == templateStart || p.tok.kind == Less && p.recovering) {
		v.Template = p.list(p.next(), templateEnd)
	}
	v.Name = p.name("a name")
	if p.accept(colon) {
		v.Type = p.typ()
	} else if p.tok.kind == identifier && !p.startsLine(p.pos) {
		p.failTypeFirst(v.Name.Span, v.Keyword.String()+" ")
	}
	if v.Keyword == KwLet || v.Keyword == KwConst || p.tok.kind == Equal {
		p.expect(Equal, "and a value")
		v.Init = p.expr()
	}
	v.Base = p.node(start)
	return v
}

// failTypeFirst fails at the name in a declaration written as in C.
func (p *parser) failTypeFirst(typ Span, keyword string) {
	p.errorf(typ.To(p.tok.span), "a name comes before its type").
		Helpf("write `%s%s: %s`", keyword, Clip(p.source(p.tok.span)), Clip(p.source(typ)))
	p.giveUp()
}

func (p *parser) constAssert(start int32) *ConstAssert {
	p.next()
	x := p.expr()
	p.semicolon("the assertion")
	return &ConstAssert{p.node(start), x}
}

func (p *parser) alias(start int32) *Alias {
	p.next()
	a := &Alias{Name: p.name("a name for the alias")}
	p.expect(Equal, "and a type")
	a.Type = p.typ()
	p.semicolon("the alias")
	a.Base = p.node(start)
	return a
}

func (p *parser) structure(start int32) *Struct {
	p.next()
	s := p.structs.New()
	s.Name = p.name("a name for the struct")
	s.Members = p.fieldList(p.expect(lBrace, "after the struct's name"), rBrace, "member")
	if s.Members == nil && p.excluded == 0 {
		p.errorf(s.Name.Span, "a struct needs at least one member")
	}
	s.Base = p.node(start)
	return s
}

func (p *parser) function(l *lead) *Func {
	p.next()
	f := p.funcs.New()
	f.Attrs, f.Name = l.attrs, p.name("a name for the function")
	f.Params = p.fieldList(p.expect(lParen, "after the function's name"), rParen, "parameter")
	if p.tok.kind == colon {
		p.errorf(p.tok.span, "the type of a result follows `->`").Fix = " ->"
		p.tok.kind = arrow
	}
	if p.accept(arrow) {
		f.ResultAttrs = p.attrs()
		f.Result = p.typ()
	}
	p.skipped = false
	f.Body = p.body("the function")
	f.Base = p.node(l.start)
	return f
}

// fieldList parses members or parameters, and the closing bracket.
func (p *parser) fieldList(open Span, closing Token, what string) []*Field {
	var siblings chain
	mark := p.fieldLists.begin()
	for !p.accept(closing) && !p.fieldsLeftOpen() {
		first := p.pos
		l := p.lead(&siblings)
		f := p.field(&l, what)
		if p.tok.kind != closing && !p.accept(comma) {
			p.missingComma(open, closing, what)
		}
		if p.keep(&l) && f.Name.Symbol != Missing {
			p.fieldLists.add(f)
		}
		p.advanceFrom(first)
	}
	return p.fieldLists.end(mark)
}

func (p *parser) field(l *lead, what string) *Field {
	f := p.fields.New()
	if p.tok.kind != identifier && !p.badName("a "+what) {
		f.Name = p.missingName()
		return f
	}
	f.Attrs, f.Name = l.attrs, p.word()
	if p.tok.kind == identifier {
		p.failTypeFirst(f.Name.Span, "")
	}
	if s := p.expect(colon, "and a type"); s.Start < s.End {
		f.Type = p.typ()
	} else {
		f.Type = p.missingExpr()
	}
	f.Base = p.node(l.start)
	return f
}

// missingComma returns if the fields plainly go on.
func (p *parser) missingComma(open Span, closing Token, what string) {
	switch kind := p.tok.kind; {
	case kind == semicolon && closing == rBrace:
		p.errorf(p.next(), "members are separated by `,`, not `;`").Fix = ","
	case kind == at && closing == rBrace, kind == identifier && p.peek() == colon:
		p.errorf(Span{Start: p.last, End: p.last}, "expected `,` after the %s", what).Fix = ","
	default:
		p.failUnclosed(open, "`,` or `"+closing.String()+"`")
	}
}
