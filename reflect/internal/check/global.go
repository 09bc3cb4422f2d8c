package check

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A state is how far a depth-first search has come with an object.
type state uint8

const (
	unvisited state = iota
	visiting
	visited
)

// globals checks the module-scope declarations, but for the bodies of functions.
func (c *checker) globals() {
	objects := c.arena.objects.Make(len(c.file.Decls))
	globals := c.arena.globals.Make(len(c.file.Decls))
	c.Globals = c.arena.lists.Make(len(c.file.Decls))[:0]
	for i, decl := range c.file.Decls {
		o := &objects[i]
		switch d := decl.(type) {
		case *syntax.Var:
			o.Kind = kindOf(d)
		case *syntax.Alias, *syntax.Struct:
			o.Kind = TypeName
		case *syntax.Func:
			o.Kind = Func
		default:
			continue
		}
		o.Name, o.Decl, o.Global, o.Index = syntax.NameOf(decl), decl, &globals[i], int32(len(c.Globals))
		c.Globals = append(c.Globals, o)
		c.declare(o)
	}
	c.inOrder(c.Globals, c.dependencies, c.global)
	c.beginUses()
	for _, decl := range c.file.Decls {
		if d, ok := decl.(*syntax.ConstAssert); ok {
			c.constAssert(d)
		}
	}
}

func (c *checker) global(o *Object) {
	c.beginUses()
	switch d := o.Decl.(type) {
	case *syntax.Var:
		c.variable(o, d)
	case *syntax.Alias:
		o.Type = c.typ(d.Type)
	case *syntax.Struct:
		c.structure(o, d)
	case *syntax.Func:
		c.signature(o, d)
	}
	o.uses = c.arena.uses.Clone(c.uses)
	if o.Kind != Func {
		c.summarize(o)
	}
}

// A step is an edge of the graph that inOrder searches.
type step struct {
	to      *Object
	at      syntax.Span
	entered bool
}

// inOrder visits each object after those that it has edges to, and reports whether there is no cycle.
// It keeps its own stack, as a chain of declarations can be as long as the file.
func (c *checker) inOrder(objects []*Object, edges func([]step, *Object) []step, visit func(*Object)) bool {
	for _, o := range objects {
		o.state = unvisited
	}
	acyclic := true
	stack := c.steps[:0]
	for _, root := range objects {
		for stack = append(stack, step{to: root}); len(stack) > 0; {
			top := len(stack) - 1
			switch o := stack[top].to; {
			case o.state == unvisited:
				o.state, stack[top].entered = visiting, true
				stack = edges(stack, o)
				slices.Reverse(stack[top+1:])
				continue
			case stack[top].entered:
				visit(o)
				o.state = visited
			case o.state == visiting:
				c.cycle(stack)
				acyclic = false
			}
			stack = stack[:top]
		}
	}
	c.steps = stack
	return acyclic
}

// cycle reports the cycle that the last step closes.
func (c *checker) cycle(stack []step) {
	last := stack[len(stack)-1]
	start := slices.IndexFunc(stack, func(s step) bool { return s.entered && s.to == last.to })
	format := "`%s` is defined in terms of itself"
	if last.to.Kind == Func {
		format = "`%s` calls itself, and WGSL has no recursion"
	}
	d := c.errorf(last.at, format, c.nameOf(last.to))
	from := last.to
	for _, s := range stack[start+1:] {
		if s.entered && len(d.Notes) < maxNotes {
			d.Notef(c.at(s.at), "`%s` uses `%s` here", c.nameOf(from), c.nameOf(s.to))
			from = s.to
		}
	}
}

// maxNotes is the most steps of a chain that a message shows.
const maxNotes = 8

// dependencies appends a step for each global that o's declaration names, outside a function's body.
func (c *checker) dependencies(steps []step, o *Object) []step {
	switch d := o.Decl.(type) {
	case *syntax.Var:
		steps = c.mentions(c.typeMentions(steps, d.Attrs, d.Type), d.Init)
		return c.mentions(steps, d.Template...)
	case *syntax.Alias:
		return c.mentions(steps, d.Type)
	case *syntax.Struct:
		return c.fieldMentions(steps, d.Members)
	case *syntax.Func:
		steps = c.fieldMentions(c.typeMentions(steps, d.Attrs, nil), d.Params)
		return c.typeMentions(steps, d.ResultAttrs, d.Result)
	}
	return steps
}

func (c *checker) fieldMentions(steps []step, fields []*syntax.Field) []step {
	for _, f := range fields {
		steps = c.typeMentions(steps, f.Attrs, f.Type)
	}
	return steps
}

func (c *checker) typeMentions(steps []step, attrs []*syntax.Attr, typ *syntax.Ident) []step {
	for _, a := range attrs {
		steps = c.mentions(steps, a.Args...)
	}
	if typ != nil {
		steps = c.mentions(steps, typ)
	}
	return steps
}

func (c *checker) mentions(steps []step, list ...syntax.Expr) []step {
	for _, e := range list {
		switch e := e.(type) {
		case *syntax.Ident:
			if o := c.scope[e.Name.Symbol]; o != nil && o.Global != nil && o.state != visited {
				steps = append(steps, step{to: o, at: e.Name.Span})
			}
			steps = c.mentions(steps, e.Template()...)
		case *syntax.Paren:
			steps = c.mentions(steps, e.X)
		case *syntax.Unary:
			steps = c.mentions(steps, e.X)
		case *syntax.Binary:
			steps = c.mentions(steps, e.X, e.Y)
		case *syntax.Call:
			steps = c.mentions(c.mentions(steps, e.Callee), e.Args...)
		case *syntax.Index:
			steps = c.mentions(steps, e.X, e.Index)
		case *syntax.Selector:
			steps = c.mentions(steps, e.X)
		}
	}
	return steps
}
