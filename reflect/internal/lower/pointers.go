package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// pointerParameters serves drivers that lack the language feature unrestricted_pointer_parameters.
// They pass only pointers to whole variables, in the function and private address spaces.
//
// A call with any other pointer goes to a copy of the function, which makes that pointer itself:
// it names the variable, or gets a pointer to the whole of a local one, and gets the indices as numbers.
//
//	bump(&grid.cells[i])  →  bump_(i)    fn bump_(index_: u32) { let p = &grid.cells[index_]; … }
//
// So does a call with a texture that may be stored to, which naga wants named itself.
//
// Calls that differ only in their indices share a copy. Even so, the copies can be
// exponentially many. Past a limit the module stays as it is, and still needs the feature.
func pointerParameters(m *module) {
	if !m.needs("unrestricted_pointer_parameters") && !m.hasUnpassable() {
		return
	}
	c := &copier{module: m, names: map[string]string{}, passed: m.passedPointers(), room: copiesAllowance + copiesFactor*len(m.Source)}
	for _, f := range m.info.Funcs {
		if slices.ContainsFunc(f.Function.Params, isUnpassable) {
			m.replace(span(f.Decl), "") // only its copies are called
		} else {
			c.rewriteBody(f, map[*check.Object]path{})
		}
	}
	for i := 0; i < len(c.copies) && c.room >= 0; i++ {
		wanted := c.copies[i]
		m.declareCopy(wanted.function.Decl.(*syntax.Func), func() { c.rewriteBody(wanted.function, c.rewriteHead(wanted)) })
	}
	if c.room < 0 {
		m.pending = pending{}
	}
}

// The copies of functions may have copiesAllowance bytes, and copiesFactor more for each of the source's.
const copiesAllowance, copiesFactor = 256 << 10, 8

// maxParams is the most parameters that WGSL promises a function.
const maxParams = 255

func isUnpassable(param *check.Object) bool {
	t := param.Type
	return t.Kind == types.Pointer && t.Space != types.Function && t.Space != types.Private || isWritableTexture(t)
}

func isWritableTexture(t *types.Type) bool {
	return t.Kind == types.Texture && t.Access&types.Write != 0
}

// hasUnpassable reports whether any function has a parameter that some driver cannot pass.
func (m *module) hasUnpassable() bool {
	return slices.ContainsFunc(m.info.Funcs, func(f *check.Object) bool { return slices.ContainsFunc(f.Function.Params, isUnpassable) })
}

// A path says how a pointer comes from a variable.
type path struct {
	// global names the variable if that is at module scope. Otherwise root is the text of a pointer to it.
	global, root string
	rootType     *types.Type // that of a pointer to the variable
	steps        string      // such as "@.cells[#].mass", where @ is the variable
	indices      []string    // a u32 for each #
}

// whole is the steps of a pointer to all of a variable.
const whole = "@"

// passable reports whether every driver can pass the pointer.
func (p path) passable() bool {
	return p.steps == whole && (p.rootType.Space == types.Function || p.rootType.Space == types.Private)
}

// arguments returns what a copy needs to make the pointer.
func (p path) arguments() []string {
	if p.global != "" {
		return p.indices
	}
	return slices.Concat([]string{p.root}, p.indices)
}

// A functionCopy is a function for pointers that have certain paths.
type functionCopy struct {
	name     string
	function *check.Object
	paths    map[*check.Object]path // by parameter
}

type copier struct {
	*module
	passed map[syntax.Node]bool
	copies []functionCopy
	names  map[string]string // of the copies, by what tells them apart
	room   int               // for more copies, in bytes. It is negative if the rewrite must be given up.
}

// passedPointers returns the declarations that pointer arguments come from.
func (m *module) passedPointers() map[syntax.Node]bool {
	passed := map[syntax.Node]bool{}
	for call := range each[*syntax.Call](m) {
		for _, arg := range call.Args {
			if m.callee(call).Kind != check.Func || !m.isPointer(arg) {
				continue
			}
			for o := m.facts(origin(arg)).Object; o.Kind == check.Let && !passed[o.Decl]; {
				passed[o.Decl] = true
				o = m.facts(origin(o.Decl.(*syntax.Var).Init)).Object
			}
		}
	}
	return passed
}

// madeFrom returns the reference or pointer that another is directly made from, or nil for a name.
func madeFrom(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.Paren:
		return e.X
	case *syntax.Unary:
		return e.X
	case *syntax.Index:
		return e.X
	case *syntax.Selector:
		return e.X
	case *syntax.Call: // a view of a buffer
		return e.Args[0]
	}
	return nil
}

// origin returns the name that a reference or pointer starts with.
func origin(e syntax.Expr) syntax.Expr {
	for madeFrom(e) != nil {
		e = madeFrom(e)
	}
	return e
}

// rewriteHead gives a copy its name and parameters, and returns the paths of the pointers that it makes from them.
func (c *copier) rewriteHead(wanted functionCopy) map[*check.Object]path {
	decl, paths := wanted.function.Decl.(*syntax.Func), map[*check.Object]path{}
	var params []string
	for i, param := range wanted.function.Function.Params {
		p, ok := wanted.paths[param]
		if !ok {
			params = append(params, c.text(decl.Params[i]))
			continue
		}
		reference := p.global
		if p.global == "" {
			p.root = c.fresh("whole")
			params, reference = append(params, p.root+": "+p.rootType.String()), "(*"+p.root+")"
		}
		reference, p.indices = strings.Replace(p.steps, whole, reference, 1), slices.Clone(p.indices)
		for j := range p.indices {
			p.indices[j] = c.fresh("index")
			params, reference = append(params, p.indices[j]+": u32"), strings.Replace(reference, "#", p.indices[j], 1)
		}
		if param.Type.Kind == types.Pointer {
			reference = "&" + reference
		}
		c.suffix(c.bodyStart(wanted.function), fmt.Sprintf(" let %s = %s;", c.name(param.Name), reference))
		paths[param] = p
	}
	end := c.next(decl.Params[len(decl.Params)-1].Span.End, ")").End
	c.replace(between(decl.Name.Span.Start, end), wanted.name+"("+strings.Join(params, ", ")+")")
	return paths
}

// rewriteBody sends a function's calls to copies. paths holds those of its parameters that were not passed as they are.
func (c *copier) rewriteBody(f *check.Object, params map[*check.Object]path) {
	known := map[syntax.Node]path{}
	for param, p := range params {
		known[param.Decl] = p
	}
	var visit func(syntax.Node)
	visit = func(node syntax.Node) {
		syntax.Children(node, visit)
		switch n := node.(type) {
		case *syntax.Var:
			if c.passed[n] {
				known[n] = c.keep(n, known)
			}
		case *syntax.Call:
			if c.callee(n).Kind == check.Func {
				c.redirect(n, known)
			}
		}
	}
	visit(f.Decl)
}

// pathOf returns the path of a reference or pointer. index gives the text of each of its own indices.
func (c *copier) pathOf(e syntax.Expr, known map[syntax.Node]path, index func(syntax.Expr) string) path {
	if madeFrom(e) == nil {
		o := c.facts(e).Object
		if p, ok := known[o.Decl]; ok {
			return p
		} else if o.Kind != check.Var {
			return path{root: c.name(o.Name), rootType: o.Type, steps: whole}
		}
		p := path{root: "&" + c.name(o.Name), rootType: &types.Type{Kind: types.Pointer, Space: o.Space, Elem: o.Type}, steps: whole}
		if o.Global != nil {
			p.global = c.name(o.Name)
		}
		return p
	}
	p := c.pathOf(madeFrom(e), known, index)
	switch e := e.(type) {
	case *syntax.Selector:
		p.steps += "." + c.name(e.Name)
	case *syntax.Index:
		p.steps, p.indices = p.steps+"[#]", slices.Concat(p.indices, []string{index(e.Index)})
	case *syntax.Call:
		p.steps = fmt.Sprintf("(*%s(&%s%s))", c.text(e.Callee), p.steps, strings.Repeat(", #", len(e.Args)-1))
		for _, arg := range e.Args[1:] {
			p.indices = slices.Concat(p.indices, []string{index(arg)})
		}
	}
	return p
}

// pathOfTexture returns the path of a variable, or of the one that a copy's parameter stands for.
func (c *copier) pathOfTexture(root *check.Object, known map[syntax.Node]path) path {
	if root.Kind == check.Param {
		return known[root.Decl]
	}
	return path{global: c.name(root.Name), rootType: root.Type, steps: whole}
}

// unsigned returns the text of an index as a u32.
func (m *module) unsigned(index syntax.Expr) string {
	switch {
	case m.facts(index).Phase == check.ConstPhase:
		return fmt.Sprintf("%du", m.valueOf(index).Int())
	case m.facts(index).Type.Kind == types.U32:
		return m.text(index)
	}
	return "u32(" + m.text(index) + ")"
}

// keep returns the path of a let's pointer. By the time of a call its indices may have other
// values, and its variable may be hidden, so they get names of their own.
func (c *copier) keep(let *syntax.Var, known map[syntax.Node]path) path {
	var lets []string
	name := func(stem, value string) string {
		name := c.fresh(stem)
		lets = append(lets, fmt.Sprintf("let %s = %s;", name, value))
		return name
	}
	p := c.pathOf(let.Init, known, func(index syntax.Expr) string {
		text := c.unsigned(index)
		if c.facts(index).Phase != check.ConstPhase {
			text = name("index", text)
			c.replace(span(index), text)
		}
		return text
	})
	switch {
	case p.global != "":
	case p.steps == whole:
		p.root = c.name(let.Name)
	default:
		p.root = name("whole", p.root)
	}
	c.hoist(let, strings.Join(lets, " "))
	return p
}

// redirect sends a call to a copy, if any of its pointers cannot be passed.
func (c *copier) redirect(call *syntax.Call, known map[syntax.Node]path) {
	if !slices.ContainsFunc(call.Args, c.isPointer) && !slices.ContainsFunc(c.callee(call).Function.Params, isUnpassable) {
		return
	}
	wanted := functionCopy{function: c.callee(call), paths: map[*check.Object]path{}}
	key := c.name(wanted.function.Name)
	var args []string
	for i, arg := range call.Args {
		var p path
		if c.isPointer(arg) {
			p = c.pathOf(arg, known, c.unsigned)
		} else if isWritableTexture(c.facts(arg).Type) {
			p = c.pathOfTexture(c.root(arg), known)
		}
		if p.rootType == nil || p.passable() {
			args = append(args, c.text(arg))
			continue
		}
		param := wanted.function.Function.Params[i]
		wanted.paths[param], args = p, append(args, p.arguments()...)
		key += fmt.Sprint(" ", i, cmp.Or(p.global, p.rootType.String()), p.steps)
		// No copy can name the type that modf returns, or see a buffer as shorter than it is.
		shortens := c.isPointer(arg) && param.Type.Elem != c.storeType(arg) && !param.Type.Elem.Is(types.RuntimeSized)
		if shortens || p.global == "" && isBuiltinResult(p.rootType.Elem) {
			c.room = -1
		}
	}
	if len(wanted.paths) == 0 {
		return
	}
	if len(args) > maxParams {
		c.room = -1
	}
	if c.names[key] == "" {
		wanted.name = c.fresh(c.name(wanted.function.Name))
		c.names[key], c.copies = wanted.name, append(c.copies, wanted)
		c.room -= len(key) + len(c.file.Text(span(wanted.function.Decl)))
	}
	c.replace(call.Span, c.names[key]+"("+strings.Join(args, ", ")+")")
}
