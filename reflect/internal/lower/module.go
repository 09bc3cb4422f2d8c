package lower

import (
	"iter"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A module is a shader on its way down.
type module struct {
	*Result
	lines   int      // of the original
	dynamic []string // the original names of the uniforms that get a value for each draw
	row     string   // the variable that the form desc.Rows declares
	version
}

// A version is all that belongs to one state of the source.
type version struct {
	file *syntax.File
	info *check.Info
	pending

	nodes      []syntax.Node // each after those within it
	parents    []int32       // see parentSlot
	code       string        // see bare
	lineStarts []int32       // see line
	effects    []effect      // see effectOf
}

// load parses and checks the source.
func (m *module) load() error {
	file, faults := syntax.Parse(diag.NewFile("", m.Source), syntax.WGSL)
	m.file = file
	if file != nil {
		m.info, faults = check.Evaluated(file)
	}
	if m.info == nil {
		first := faults[slices.IndexFunc(faults, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error })]
		return &Error{m.origin(m.line(first.At.Start)), first.Message}
	}
	m.index()
	return nil
}

// index fills in nodes and parents.
func (m *module) index() {
	count := m.file.NumExprs + m.file.NumNodes
	m.nodes, m.parents = make([]syntax.Node, 0, count), make([]int32, count)
	var orphans []*int32 // the slots of the nodes whose parents are yet to be listed
	var visit func(syntax.Node)
	visit = func(n syntax.Node) {
		mark := len(orphans)
		syntax.Children(n, visit)
		m.nodes = append(m.nodes, n)
		for _, slot := range orphans[mark:] {
			*slot = int32(len(m.nodes))
		}
		orphans = append(orphans[:mark], m.parentSlot(n))
	}
	for _, d := range m.file.Decls {
		visit(d)
	}
}

func (m *module) release() {
	if m.info != nil {
		m.info.Release()
	}
	if m.file != nil {
		m.file.Release()
	}
	m.version = version{}
}

// each yields the nodes of a type in the order of the source, but each after those within it.
// So a rewrite that edits as it goes finds the text of a node's parts already rewritten.
func each[N syntax.Node](m *module) iter.Seq[N] {
	return func(yield func(N) bool) {
		for _, node := range m.nodes {
			if n, ok := node.(N); ok && !yield(n) {
				return
			}
		}
	}
}

// parentSlot returns what holds the place of a node's parent in nodes, from 1.
func (m *module) parentSlot(n syntax.Node) *int32 {
	if _, ok := n.(syntax.Expr); ok {
		return &m.parents[n.Node().ID]
	}
	return &m.parents[m.file.NumExprs+int(n.Node().ID)]
}

// parent returns the node that n is directly within, or nil for a module-scope declaration.
func (m *module) parent(n syntax.Node) syntax.Node {
	if place := *m.parentSlot(n); place > 0 {
		return m.nodes[place-1]
	}
	return nil
}

// enclosing returns the innermost node of a type that n is within, or nil.
func enclosing[N syntax.Node](m *module, n syntax.Node) (found N) {
	for n = m.parent(n); n != nil; n = m.parent(n) {
		if outer, ok := n.(N); ok {
			return outer
		}
	}
	return found
}

// contains reports whether n, or a node within it, passes a test.
func contains(n syntax.Node, test func(syntax.Node) bool) (found bool) {
	syntax.Walk(n, func(n syntax.Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// facts returns what the checker knows of an expression.
func (m *module) facts(e syntax.Expr) *check.Expr { return &m.info.Exprs[e.Node().ID] }

// typeOf returns the type of a value after any automatic conversion, or the store type of a reference.
func (m *module) typeOf(e syntax.Expr) *types.Type {
	if t := m.info.Value(e.Node().ID).As; t != nil {
		return t
	}
	return m.facts(e).Type
}

// callee returns the function or type that a call names.
func (m *module) callee(call *syntax.Call) *check.Object { return m.facts(call.Callee).Object }

// builtinName returns the name of the built-in function that a call is of, or "".
func (m *module) builtinName(call *syntax.Call) string {
	if o := m.callee(call); o.Kind == check.Builtin {
		return o.Builtin.Name
	}
	return ""
}

// name returns the spelling of a name.
func (m *module) name(n syntax.Name) string { return m.file.Name(n.Symbol) }

// line returns the line of an offset, counted as drivers do.
func (m *module) line(offset int32) int {
	if m.lineStarts == nil {
		var start int32
		for line := range strings.Lines(m.Source) {
			m.lineStarts = append(m.lineStarts, start)
			start += int32(len(line))
		}
	}
	line, _ := slices.BinarySearch(m.lineStarts, offset+1)
	return line
}

func span(n syntax.Node) syntax.Span { return n.Node().Span }

func between(start, end int32) syntax.Span { return syntax.Span{Start: start, End: end} }
