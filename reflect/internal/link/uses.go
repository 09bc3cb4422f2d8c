package link

import "github.com/wgslgen/wgslgen/reflect/internal/syntax"

// A use is a mention of a name at module scope. A declaration's own name is one.
type use struct {
	span      syntax.Span // with the qualifier, and without the template list
	name      syntax.Name
	qualified bool
	target    *item // nil for a predeclared or unknown name
	isBrace   bool  // of a block that has no scope: it mentions nothing, and is left out
}

// resolve finds what the item mentions, and returns it.
func (it *item) resolve() *item {
	it.resolveOnce.Do(func() {
		r := resolver{item: it, own: syntax.NameOf(it.decl), hidden: map[syntax.Symbol]int{}, open: it.openBlocks()}
		r.visit(it.decl)
		r.passOwnName()
		it.checkAlias()
	})
	return it
}

// A resolver walks a declaration, and knows which names are local where it is.
type resolver struct {
	item   *item
	own    syntax.Name // until it has its place among the uses
	scope  []syntax.Symbol
	hidden map[syntax.Symbol]int
	open   map[*syntax.Block]bool // whose declarations outlast them
}

func (r *resolver) visit(n syntax.Node) {
	outer := len(r.scope)
	switch n := n.(type) {
	case *syntax.Ident:
		r.mention(n)
	case *syntax.Var:
		syntax.Children(n, r.visit)
		if syntax.Decl(n) != r.item.decl {
			r.declare(n.Name)
		}
		return // it stays in scope
	case *syntax.Func:
		r.function(n)
		return
	case *syntax.Block:
		if r.open[n] {
			r.openBlock(n)
			return
		}
	case *syntax.Loop:
		r.loop(n)
		r.leave(outer)
		return
	}
	syntax.Children(n, r.visit)
	r.leave(outer)
}

// function brings the parameters into scope for the body alone.
func (r *resolver) function(f *syntax.Func) {
	syntax.Children(f, func(child syntax.Node) {
		if child == f.Body {
			for _, param := range f.Params {
				r.declare(param.Name)
			}
		}
		r.visit(child)
	})
}

// openBlock visits a block as part of the one around it.
func (r *resolver) openBlock(b *syntax.Block) {
	r.passOwnName()
	r.item.uses = append(r.item.uses, use{span: r.item.module.wesl.Blocks[b], isBrace: true})
	syntax.Children(b, r.visit)
	r.item.uses = append(r.item.uses, use{span: syntax.Span{Start: b.Span.End - 1, End: b.Span.End}, isBrace: true})
}

// loop keeps the scope of each part open for those that follow.
func (r *resolver) loop(loop *syntax.Loop) {
	syntax.Children(loop, func(part syntax.Node) {
		if block, ok := part.(*syntax.Block); ok {
			syntax.Children(block, r.visit)
		} else {
			r.visit(part)
		}
	})
}

func (r *resolver) declare(name syntax.Name) {
	r.scope = append(r.scope, name.Symbol)
	r.hidden[name.Symbol]++
	r.item.locals = append(r.item.locals, r.item.module.text(name))
}

func (r *resolver) leave(outer int) {
	for _, symbol := range r.scope[outer:] {
		r.hidden[symbol]--
	}
	r.scope = r.scope[:outer]
}

func (r *resolver) mention(id *syntax.Ident) {
	u := use{span: id.Span.To(id.Name.Span), name: id.Name, qualified: id.Span.Start != id.Name.Span.Start}
	if !u.qualified && r.hidden[id.Name.Symbol] > 0 {
		return
	}
	if u.span.Start > r.own.Span.Start {
		r.passOwnName()
	}
	u.target = r.item.module.lookup(id, &r.item.faults)
	r.item.uses = append(r.item.uses, u)
}

func (r *resolver) passOwnName() {
	if r.own.Symbol != 0 {
		r.item.uses = append(r.item.uses, use{span: r.own.Span, name: r.own, target: r.item})
		r.own.Symbol = 0
	}
}

// checkAlias refuses an alias that shows a struct to more files than it is for.
func (it *item) checkAlias() {
	reach := [...]int{syntax.Private: 0, syntax.InPackage: 1, syntax.Public: 2}
	target := it
	for hops := 0; target != nil && hops < maxHops; hops++ {
		alias, ok := target.decl.(*syntax.Alias)
		if !ok {
			break
		}
		target = target.module.lookup(alias.Type, &it.faults)
	}
	if target == nil || reach[it.visibility] <= reach[target.visibility] {
		return
	}
	if _, ok := target.decl.(*syntax.Struct); ok {
		it.faults.Errorf(it.at(), "the alias `%s` is more visible than its struct", it.name).Notef(target.at(), "declared here")
	}
}
