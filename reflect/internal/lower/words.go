package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// asWords declares some module-scope variables as plain words, of the same size. A pointer into
// one becomes its offset in bytes, and a load or a store becomes a call of a function that
// puts the value together or takes it apart. Where that cannot be done, the module stays as it is.
func (m *module) asWords(wanted func(variable *check.Object) bool) {
	if m.hasUnpassable() {
		return // pointerParameters has given up
	}
	all := map[*check.Object]*words{}
	for _, v := range m.info.Globals {
		if v.Kind == check.Var && wanted(v) {
			all[v] = m.declareWords(v)
		}
	}
	if len(all) == 0 {
		return
	}
	due := map[syntax.Node]*syntax.Ident{} // by the node that a use ends with, as its indices and its value may hold other loads
	for _, node := range m.nodes {
		if id, ok := node.(*syntax.Ident); ok {
			if o := m.facts(id).Object; o != nil && (o.Kind == check.Var || o.Kind == check.Let) && all[m.root(id)] != nil {
				due[m.endOfUse(id)] = id
			}
		}
		if id := due[node]; id != nil {
			all[m.root(id)].rewriteUse(id)
		}
	}
	for _, w := range all {
		if w.failed {
			m.pending = pending{}
		}
	}
}

// endOfUse returns the longest reference or pointer that starts with a name, or the assignment to that.
func (m *module) endOfUse(e syntax.Expr) syntax.Node {
	for m.longer(e) != nil {
		e = m.longer(e)
	}
	if s, ok := m.parent(e).(*syntax.Assign); ok && s.LHS == e {
		return s
	}
	return e
}

// longer returns the reference or pointer that is directly made from another, unless that is a swizzle, or nil.
func (m *module) longer(e syntax.Expr) syntax.Expr {
	outer, _ := m.parent(e).(syntax.Expr)
	if outer == nil || !m.facts(outer).IsRef() && !m.isPointer(outer) || madeFrom(outer) != e || m.facts(outer).View == check.Swizzle {
		return nil
	}
	return outer
}

// words is a variable that is declared as words.
type words struct {
	*module
	variable         *check.Object
	loaders, storers map[*types.Type]string // the names of functions
	failed           bool
}

func (m *module) declareWords(v *check.Object) *words {
	w := &words{module: m, variable: v, loaders: map[*types.Type]string{}, storers: map[*types.Type]string{}}
	if v.Space == types.Uniform {
		w.failed = v.Type.Size/16 > types.MaxLength
		w.declareRows()
	} else {
		w.failed = v.Type.Size/4 > types.MaxLength && v.Space != types.Storage || v.Type.Len%4 != 0 || v.Type.Is(types.OverrideSized)
		w.declareArray()
	}
	return w
}

// function declares one that is named after the variable, and returns its name.
func (w *words) function(purpose, format string, args ...any) string {
	return w.helper(w.variable.Decl, w.name(w.variable.Name)+"_"+purpose, fmt.Sprintf(format, args...))
}

// An address is a sum. In a buffer, it starts with a vec2u: an offset, and the offset where the view ends.
type address struct {
	view  string
	terms []string
	fixed int64
}

// offset returns the text of a u32.
func (a address) offset() string {
	terms := a.terms
	if a.view != "" {
		terms = slices.Concat([]string{a.view + ".x"}, terms)
	}
	if a.fixed > 0 || terms == nil {
		terms = slices.Concat(terms, []string{fmt.Sprintf("%du", a.fixed)})
	}
	return strings.Join(terms, " + ")
}

// pointer returns the text that stands for a pointer.
func (a address) pointer() string {
	if a.view == "" {
		return a.offset()
	}
	return fmt.Sprintf("%s + vec2(%s, 0u)", a.view, address{"", a.terms, a.fixed}.offset())
}

// follow returns the longest reference or pointer that starts with a name, short of a swizzle, and its address.
func (w *words) follow(id *syntax.Ident) (e syntax.Expr, a address) {
	switch isLet := w.facts(id).Object.Kind == check.Let; {
	case w.variable.Type.Kind != types.Buffer && isLet:
		a.terms = []string{w.name(id.Name)}
	case isLet:
		a.view = w.name(id.Name)
	case w.variable.Type.Kind == types.Buffer:
		a.view = w.wholeView()
	}
	for e = id; ; {
		outer := w.longer(e)
		if outer == nil {
			return e, a
		}
		switch outer := outer.(type) {
		case *syntax.Selector:
			a.fixed += offsetOf(w.storeType(e), w.name(outer.Name))
		case *syntax.Index:
			w.index(&a, w.storeType(e), outer.Index)
		case *syntax.Call:
			a.view = w.narrowView(a.view, outer)
		}
		e = outer
	}
}

// offsetOf returns the offset of a struct's member or a vector's component.
func offsetOf(t *types.Type, name string) int64 {
	if t.Kind == types.Vector {
		return t.Stride() * int64(laneOf(rune(name[0])))
	}
	return t.Members[t.MemberIndex(name)].Offset
}

func (w *words) index(a *address, t *types.Type, index syntax.Expr) {
	switch {
	case w.facts(index).Phase == check.ConstPhase && t.Len > 0:
		a.fixed += t.Stride() * w.valueOf(index).Int()
	case t.Len > 0:
		a.terms = append(a.terms, fmt.Sprintf("%du * min(%s, %du)", t.Stride(), w.unsigned(index), t.Len-1))
	default: // the driver keeps it within the buffer
		a.terms = append(a.terms, fmt.Sprintf("%du * u32(%s)", t.Stride(), w.text(index)))
	}
}

// rewriteUse rewrites the load, store or pointer that starts with a name.
func (w *words) rewriteUse(id *syntax.Ident) {
	e, a := w.follow(id)
	t := w.storeType(e)
	switch user := w.parent(e).(type) {
	case *syntax.Assign:
		if user.LHS == e {
			w.assign(user, t, a, user.Op, w.text(user.RHS))
			return
		}
	case *syntax.IncDec:
		w.assign(user, t, a, map[syntax.Token]syntax.Token{syntax.PlusPlus: syntax.Plus, syntax.MinusMinus: syntax.Minus}[user.Op], "1")
		return
	case *syntax.Var:
		if w.isPointer(e) {
			w.replace(between(user.Name.Span.End, span(e).End), " = "+a.pointer())
			return
		}
	case *syntax.Call:
		if w.isPointer(e) {
			w.replace(user.Span, w.length(a, t))
			return
		}
	}
	if _, swizzled := w.parent(e).(*syntax.Selector); w.isPointer(e) && !swizzled {
		w.replace(span(e), a.pointer())
	} else {
		w.replace(span(e), w.load(t, a.offset()))
	}
}

// load returns an expression for the value at an offset.
func (w *words) load(t *types.Type, offset string) string {
	if w.loaders[t] == "" {
		w.loaders[t] = w.function("load", "($at: u32) -> %s { %s }", t, w.loaderBody(t))
	}
	return w.loaders[t] + "(" + offset + ")"
}

func (w *words) loaderBody(t *types.Type) string {
	word := types.Scalar(types.U32)
	switch t.Kind {
	case types.F16:
		return fmt.Sprintf("return f16(unpack2x16float(%s)[$at / 2u %% 2u]);", w.load(word, "$at"))
	case types.U32: // of a variable that is declared as f16
		w.failed = true
		return ""
	case types.I32, types.F32:
		return fmt.Sprintf("return bitcast<%s>(%s);", t, w.load(word, "$at"))
	case types.Array:
		return fmt.Sprintf("var $all: %s; for (var $i = 0u; $i < %du; $i++) { $all[$i] = %s; } return $all;",
			t, t.Len, w.load(t.Elem, fmt.Sprintf("$at + %du * $i", t.Stride())))
	}
	parts := make([]string, t.Len)
	for i := range parts {
		_, offset := partOf(t, i)
		parts[i] = w.load(t.Part(i), offset)
	}
	return fmt.Sprintf("return %s(%s);", t, strings.Join(parts, ", "))
}

// partOf returns what selects a part of a composite, and the offset of that part if the whole is at "$at".
func partOf(t *types.Type, i int) (selector, offset string) {
	if t.Kind == types.Struct {
		return "." + t.Members[i].Name, fmt.Sprintf("$at + %du", t.Members[i].Offset)
	}
	return fmt.Sprintf("[%d]", i), fmt.Sprintf("$at + %du", int64(i)*t.Stride())
}
