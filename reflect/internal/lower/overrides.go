package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/sentinel"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// unset holds the defaults by which an override is seen to have been given no value.
// A bool is declared as an i32, and an f16 as an f32, so that they have a value to spare.
var unset = map[types.Kind]struct{ typ, value string }{
	types.Bool: {"i32", sentinel.I32}, types.I32: {"i32", sentinel.I32}, types.U32: {"u32", sentinel.U32},
	types.F16: {"f32", sentinel.F32}, types.F32: {"f32", sentinel.F32},
}

// lateInitializers moves the initializers of overrides and private variables into functions,
// where naga could not evaluate them when it makes a pipeline. See lateOverrides.
//
// An override that a size depends on must be known by then, and so it stays as it is.
func lateInitializers(m *module) {
	if !m.hasOverrides() {
		return
	}
	l := lateness{m, m.sizing(), map[*check.Object]bool{}}
	getters := map[*check.Object]string{}
	var late []*check.Object
	for _, o := range m.info.Globals {
		if l.isLate(o) {
			late, getters[o] = append(late, o), m.fresh(m.name(o.Name))
		}
	}
	if len(late) == 0 {
		return
	}
	for id := range each[*syntax.Ident](m) {
		if o := m.facts(id).Object; getters[o] != "" && o.Kind == check.Override {
			m.replace(id.Span, getters[o]+"()")
		}
	}
	for _, o := range late {
		d, name, t := o.Decl.(*syntax.Var), m.name(o.Name), typeName(o.Type)
		declared := ": " + t
		if spare := unset[o.Type.Kind]; o.Kind == check.Override {
			declared = ": " + spare.typ + " = " + spare.value
			m.declare(d, fmt.Sprintf("fn %s() -> %s { if %s == %s { return %s; } return %[2]s(%[3]s); }", getters[o], t, name, spare.value, m.text(d.Init)))
		} else {
			m.declare(d, fmt.Sprintf("fn %s() { %s = %s; }", getters[o], name, m.text(d.Init)))
		}
		m.replace(between(d.Name.Span.End, span(d.Init).End), declared)
	}
	for _, f := range m.entryPoints() {
		for _, o := range f.Function.Entry.Uses {
			if getters[o] != "" && o.Kind == check.Var {
				m.suffix(m.bodyStart(f), " "+getters[o]+"();")
			}
		}
	}
}

func (m *module) hasOverrides() bool {
	for _, o := range m.info.Globals {
		if o.Kind == check.Override {
			return true
		}
	}
	return false
}

// sizing returns the overrides that the size of an array or a workgroup depends on.
func (m *module) sizing() map[*check.Object]bool {
	set := map[*check.Object]bool{}
	var queue []*check.Object
	add := func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok {
			if o := m.facts(id).Object; o != nil && o.Kind == check.Override && !set[o] {
				set[o], queue = true, append(queue, o)
			}
		}
		return true
	}
	for id := range each[*syntax.Ident](m) {
		if o := m.facts(id).Object; o != nil && o.Kind == check.Override && m.isInSize(id) {
			add(id)
		}
	}
	for i := 0; i < len(queue); i++ {
		syntax.Walk(queue[i].Decl, add)
	}
	return set
}

// isInSize reports whether an expression stands in a type or an attribute.
func (m *module) isInSize(e syntax.Expr) bool {
	return enclosing[*syntax.Ident](m, e) != nil || enclosing[*syntax.Attr](m, e) != nil
}

// A lateness finds which initializers must wait until the shader runs.
type lateness struct {
	*module
	sizing map[*check.Object]bool
	known  map[*check.Object]bool
}

func (l lateness) isLate(o *check.Object) bool {
	d, ok := o.Decl.(*syntax.Var)
	if !ok || d.Init == nil || l.facts(d.Init).Phase != check.OverridePhase || l.sizing[o] {
		return false
	}
	late, known := l.known[o]
	if !known {
		late = contains(d.Init, func(n syntax.Node) bool {
			e := n.(syntax.Expr)
			if facts := l.facts(e); facts.Object != nil || facts.Phase != check.OverridePhase {
				return facts.Object != nil && l.isLate(facts.Object)
			}
			return !l.nagaSpecializes(e)
		})
		l.known[o] = late
	}
	return late
}
