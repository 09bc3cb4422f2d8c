package syntax

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/suggest"
)

// attrForms has the name of each attribute and how many arguments it takes.
var attrForms = [NumAttrKinds]struct {
	name        string
	least, most int
}{
	AttrAlign:         {"align", 1, 1},
	AttrBinding:       {"binding", 1, 1},
	AttrBlendSrc:      {"blend_src", 1, 1},
	AttrBuiltin:       {"builtin", 1, 2}, // the second is the depth mode of frag_depth
	AttrCompute:       {"compute", 0, 0},
	AttrConst:         {"const", 0, 0},
	AttrDiagnostic:    {"diagnostic", 2, 2},
	AttrFragment:      {"fragment", 0, 0},
	AttrGroup:         {"group", 1, 1},
	AttrID:            {"id", 1, 1},
	AttrInterpolate:   {"interpolate", 1, 2},
	AttrInvariant:     {"invariant", 0, 0},
	AttrLocation:      {"location", 1, 1},
	AttrMustUse:       {"must_use", 0, 0},
	AttrSize:          {"size", 1, 1},
	AttrSubgroupSize:  {"subgroup_size", 1, 1},
	AttrVertex:        {"vertex", 0, 0},
	AttrWorkgroupSize: {"workgroup_size", 1, 3},
}

// String returns the name of the attribute, without its @.
func (k AttrKind) String() string { return attrForms[k].name }

// HasAttr reports whether some attributes include one of a kind.
func HasAttr(attrs []*Attr, kind AttrKind) bool {
	return slices.ContainsFunc(attrs, func(a *Attr) bool { return a.Kind == kind })
}

// AttrNames returns the names of the attributes that a shader can have, with those of WESL.
func AttrNames() (names []string) {
	for kind, form := range attrForms {
		if AttrKind(kind) != AttrConst {
			names = append(names, form.name)
		}
	}
	return append(names, "if", "elif", "else")
}

// attrKinds gives the attribute that each of the first symbols names, or NumAttrKinds.
var attrKinds = func() (kinds []AttrKind) {
	for kind, form := range attrForms {
		symbol := Predeclare(form.name)
		for len(kinds) <= int(symbol) {
			kinds = append(kinds, NumAttrKinds)
		}
		kinds[symbol] = AttrKind(kind)
	}
	return kinds
}()

// attrs parses the attributes of something that cannot be conditional.
func (p *parser) attrs() []*Attr {
	if p.tok.kind != at || p.leftOpen() {
		return nil
	}
	return p.attrList(nil)
}

// attrList parses attributes. Those of WESL go to l, if it is not nil.
func (p *parser) attrList(l *lead) []*Attr {
	mark := p.attrLists.begin()
	for p.tok.kind == at && p.peek() != Not {
		start := p.next().Start
		name := p.contextName("the name of an attribute")
		if isCondition(name.Symbol) {
			p.condition(start, name, l)
		} else if attr := p.attr(start, name); attr != nil && !p.linkerAttr(attr, l) {
			p.attrLists.add(attr)
		}
	}
	return p.attrLists.end(mark)
}

// attr parses the rest of an attribute. It returns nil for an unknown one.
func (p *parser) attr(start int32, name Name) *Attr {
	attr := p.attributes.New()
	attr.Kind = NumAttrKinds
	if int(name.Symbol) < len(attrKinds) {
		attr.Kind = attrKinds[name.Symbol]
	}
	hasList := p.tok.kind == lParen
	switch {
	case attr.Kind == AttrDiagnostic:
		attr.Filter = p.filter()
		attr.Base = p.node(start)
		return attr
	case hasList && (attr.Kind == AttrBuiltin || attr.Kind == AttrInterpolate) && p.peek() != rParen:
		mark := p.nameLists.begin()
		for open, more := p.next(), true; more; more = p.more(open, rParen) {
			p.nameLists.add(p.contextName("a name"))
		}
		attr.Names = p.nameLists.end(mark)
	case hasList:
		attr.Args = p.arguments()
	}
	attr.Base = p.node(start)
	if attr.Kind == NumAttrKinds {
		p.unknownAttr(name)
		return nil
	}
	if !p.checkArity(attr, hasList) && p.recovering {
		return nil
	}
	return attr
}

func (p *parser) unknownAttr(name Name) {
	known := make([]string, NumAttrKinds)
	for kind, form := range attrForms {
		known[kind] = form.name
	}
	word := p.source(name.Span)
	p.errorf(name.Span, "unknown attribute `@%s`", Clip(word)).DidYouMean(suggest.Among(word, known))
}

func (p *parser) checkArity(attr *Attr, hasList bool) bool {
	form, count := &attrForms[attr.Kind], len(attr.Args)+len(attr.Names)
	switch {
	case form.most == 0 && hasList:
		p.errorf(attr.Span, "`@%s` takes no arguments, and no parentheses", form.name).Fix = "@" + form.name
	case count < form.least || count > form.most:
		wanted := "one argument"
		if form.most > 1 {
			wanted = fmt.Sprintf("%d to %d arguments", form.least, form.most)
		}
		p.errorf(attr.Span, "`@%s` takes %s, and has %d", form.name, wanted, count)
		return false
	}
	return true
}

// filter parses the (severity, rule) of a diagnostic directive or attribute.
func (p *parser) filter() *Filter {
	open := p.expect(lParen, "after `diagnostic`")
	f := &Filter{Severity: p.contextName("a severity, such as `off`")}
	p.expect(comma, "and a rule after the severity")
	f.Rule = p.name("a rule, such as `derivative_uniformity`")
	if p.accept(period) {
		f.Subrule = p.name("the rest of the rule's name")
	}
	p.accept(comma)
	p.closing(open, rParen)
	return f
}

// refuseAttrs reports attributes before something that takes none.
func (p *parser) refuseAttrs(attrs []*Attr, what string) {
	if len(attrs) > 0 {
		p.errorf(attrs[0].Span, "`@%s` cannot stand on %s", attrs[0].Kind, what)
	}
}
