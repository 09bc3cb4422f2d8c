package syntax

import "slices"

// Extensions is the WESL in a file. Of what conditions exclude it holds nothing
// that the linker will meet.
type Extensions struct {
	Imports    []*Import
	Qualifiers map[*Ident][]Name // the a and b of a::b::name
	Visibility map[Decl]Visibility
	Blocks     map[*Block]Span // those under a condition, with the opening brace of each
	Conditions []*Condition    // in order
	Unset      []Name          // the first mention of each feature that has no value

	// Cuts is the text that WGSL must not see, in order: imports, conditions,
	// what they exclude, and the like. Qualifiers are not among them.
	Cuts []Span

	// MayShadow covers the declarations and imports for which the warning
	// wildcard_shadow is switched off.
	MayShadow []Span
}

// Visibility says who may refer to a declaration.
type Visibility uint8

// The levels of visibility.
const (
	InPackage Visibility = iota
	Public
	Private
)

// An Import is one name or wildcard of an import statement.
type Import struct {
	Path   []Name // starts with package, super or the name of a package
	As     Name   // the name it binds; for a wildcard, only the span of the *
	Public bool
}

// IsWildcard reports whether the import ends in *.
func (i *Import) IsWildcard() bool { return i.As.Symbol == 0 }

// maxPathLength bounds the segments of a path, and so the nesting of an import.
const maxPathLength = 32

// The words of WESL.
var (
	SymPackage = Predeclare("package")
	SymSuper   = Predeclare("super")

	symAs      = Predeclare("as")
	symImport  = Predeclare("import")
	symPublic  = Predeclare("public")
	symPrivate = Predeclare("private")
	symSelf    = Predeclare("self")
	symOff     = Predeclare("off")

	symWildcardShadow = Predeclare("wildcard_shadow")
	linkerRules       = []Symbol{
		symWildcardShadow, Predeclare("builtin_shadow"),
		Predeclare("unsupported_wildcard"), Predeclare("cross_package_wildcard"),
	}
)

// extensions notes that the file has WESL at a span, which WGSL refuses.
func (p *parser) extensions(s Span) *Extensions {
	if p.tree.WESL == nil {
		if !p.mode.wesl {
			p.errorf(s, "`%s` is WESL, not WGSL", Clip(p.source(s))).
				Helpf("WebGPU takes only WGSL: load the file from its folder, which links it")
		}
		p.tree.WESL = &Extensions{Qualifiers: map[*Ident][]Name{}, Visibility: map[Decl]Visibility{}, Blocks: map[*Block]Span{}}
	}
	return p.tree.WESL
}

// cut leaves a span out of the WGSL. It takes the place of any cuts within.
func (p *parser) cut(s Span) {
	e := p.extensions(s)
	for n := len(e.Cuts); n > 0 && e.Cuts[n-1].End > s.Start; n-- {
		s.Start = min(s.Start, e.Cuts[n-1].Start)
		e.Cuts = e.Cuts[:n-1]
	}
	e.Cuts = append(e.Cuts, s)
}

// cutPrefix cuts from start to the last token, and the blanks that follow, so
// that comments above stay next to what they describe.
func (p *parser) cutPrefix(start int32) {
	p.extensions(Span{Start: start, End: p.last})
	end := p.last
	for classes[p.byteAt(int(end))] == blank {
		end++
	}
	p.cut(Span{Start: start, End: end})
}

// cutLine cuts from start to the last token, and the comments that trail it.
func (p *parser) cutLine(start int32) {
	s := Span{Start: start, End: p.last}
	if trailing := p.tree.commentsTrailing(s.End); len(trailing) > 0 && trailing[0].End <= p.tok.span.Start {
		s.End = trailing[len(trailing)-1].End
	}
	p.cut(s)
}

// visibility parses public or private, if one starts a declaration.
func (p *parser) visibility() Visibility {
	v := InPackage
	switch p.peek() {
	case KwFn, KwStruct, KwAlias, KwVar, KwConst, KwOverride:
		if p.tok.symbol == symPrivate {
			v = Private
		}
		if p.tok.symbol == symPublic {
			v = Public
		}
	case reserved:
		if p.tok.symbol == symPublic && p.tokens[p.pos+1].symbol == symImport {
			v = Public
		}
	}
	if v != InPackage {
		p.cutPrefix(p.next().Start)
	}
	return v
}

func (p *parser) setVisibility(d Decl, v Visibility) {
	if v != InPackage {
		p.tree.WESL.Visibility[d] = v
	}
}

func (p *parser) importStatement(l *lead, v Visibility) {
	e := p.extensions(p.next())
	p.refuseAttrs(l.attrs, "an import")
	before := len(e.Imports)
	p.importTree(p.relative(), v == Public)
	p.semicolon("the import")
	p.cutLine(l.start)
	if !p.keep(l) {
		e.Imports = e.Imports[:before]
	}
}

// relative parses package:: or a run of super::, if one comes.
func (p *parser) relative() (path []Name) {
	for p.tok.symbol == SymSuper || p.tok.symbol == SymPackage && path == nil {
		name := p.word()
		p.expect(colonColon, "after `"+p.source(name.Span)+"`")
		path = p.extend(path, name)
		if name.Symbol == SymPackage {
			break
		}
	}
	return path
}

// extend returns a longer copy of a path.
func (p *parser) extend(path []Name, name Name) []Name {
	if len(path) == maxPathLength {
		p.errorf(name.Span, "this path is past the limit of %d names", maxPathLength)
		panic(toStatement)
	}
	return append(slices.Clip(path), name)
}

// segment parses a name in a path, where WGSL's reserved words are allowed.
func (p *parser) segment() Name {
	isWESL := slices.Contains([]Symbol{symAs, symImport, SymPackage, symPublic, symSelf, SymSuper}, p.tok.symbol)
	if isWESL || p.tok.kind != identifier && p.tok.kind != reserved {
		p.failExpecting("the name of a file, a folder or a declaration")
		return p.missingName()
	}
	return p.word()
}

// importTree parses what follows a path in an import.
func (p *parser) importTree(path []Name, public bool) {
	if p.tok.kind != lBrace {
		p.importItem(path, public)
		return
	}
	for open, more := p.next(), true; more; more = p.more(open, rBrace) {
		p.importItem(path, public)
	}
}

func (p *parser) importItem(path []Name, public bool) {
	item := &Import{Path: path, Public: public}
	if p.tok.kind == Star && path != nil {
		item.As.Span = p.next()
		if public {
			p.errorf(item.As.Span, "a `public import` must name each item")
		}
	} else {
		item.As = p.segment()
		item.Path = p.extend(path, item.As)
		if p.accept(colonColon) {
			p.importTree(item.Path, public)
			return
		}
		if p.tok.symbol == symAs {
			p.next()
			item.As = p.segment()
		}
	}
	p.tree.WESL.Imports = append(p.tree.WESL.Imports, item)
}

// qualifier parses the a::b:: before a name.
func (p *parser) qualifier(id *Ident) {
	e := p.extensions(p.tokens[p.pos+1].span)
	path := p.relative()
	for p.peek() == colonColon {
		path = p.extend(path, p.segment())
		p.next()
	}
	e.Qualifiers[id] = path
}

// moduleAttr parses @!wildcardable; which matters only between packages.
func (p *parser) moduleAttr() {
	start := p.next().Start
	p.extensions(Span{Start: start, End: p.next().End})
	if name := p.contextName("the name of an attribute"); p.source(name.Span) != "wildcardable" {
		p.errorf(name.Span, "unknown attribute of a module").Helpf("the only one is `@!wildcardable;`")
		panic(toModule)
	}
	p.semicolon("the attribute")
	p.cutLine(start)
}

// isLinkerFilter reports whether a filter is for one of WESL's own diagnostics,
// and whether it lets a name shadow a wildcard's.
func (p *parser) isLinkerFilter(f *Filter) (is, mayShadow bool) {
	is = p.mode.wesl && f != nil && f.Subrule.Symbol == 0 && slices.Contains(linkerRules, f.Rule.Symbol)
	return is, is && f.Rule.Symbol == symWildcardShadow && f.Severity.Symbol == symOff
}

// linkerAttr takes an attribute for itself if it is for the linker.
func (p *parser) linkerAttr(attr *Attr, l *lead) bool {
	is, mayShadow := p.isLinkerFilter(attr.Filter)
	if !is || l == nil {
		return false
	}
	p.cutPrefix(attr.Span.Start)
	l.mayShadow = l.mayShadow || mayShadow
	return true
}

// linkerDirective is linkerAttr for a directive.
func (p *parser) linkerDirective(d *Directive) bool {
	is, mayShadow := p.isLinkerFilter(d.Filter)
	if is {
		p.cutLine(d.Span.Start)
	}
	if mayShadow && p.excluded == 0 {
		p.tree.WESL.MayShadow = append(p.tree.WESL.MayShadow, span(0, len(p.text)))
	}
	return is
}
