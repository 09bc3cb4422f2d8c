package lower

import (
	"fmt"
	"math"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// bufferViews declares each variable of the type buffer as words, for drivers that lack the language feature buffer_view.
func bufferViews(m *module) {
	if m.needs("buffer_view") {
		m.asWords(func(v *check.Object) bool { return v.Type.Kind == types.Buffer })
	}
}

// declareArray declares a buffer in storage or workgroup memory as an array, and functions that load and store a word.
func (w *words) declareArray() {
	word, name, declared := types.Scalar(types.U32), w.name(w.variable.Name), "array<u32>"
	if size := w.variable.Type.Len; size > 0 {
		declared = fmt.Sprintf("array<u32, %d>", size/4)
	}
	w.replace(w.variable.Decl.(*syntax.Var).Type.Span, declared)
	w.loaders[word] = w.function("word", "($at: u32) -> u32 { return %s[$at / 4u]; }", name)
	if w.variable.Access == types.ReadWrite {
		w.storers[word] = w.function("set_word", "($at: u32, $value: u32) { %s[$at / 4u] = $value; }", name)
	}
}

// wholeView returns the view of all of the buffer: where it starts and ends.
func (w *words) wholeView() string {
	if size := w.variable.Type.Len; size > 0 {
		return fmt.Sprintf("vec2(0u, %du)", size)
	}
	return fmt.Sprintf("vec2(0u, 4u * arrayLength(&%s))", w.name(w.variable.Name))
}

// narrowView returns the view that a call of bufferView or bufferArrayView makes of a buffer.
func (w *words) narrowView(buffer string, call *syntax.Call) string {
	size := fmt.Sprintf("%#xu", uint32(math.MaxUint32))
	if len(call.Args) == 3 {
		size = w.unsigned(call.Args[2])
	}
	narrow := w.helper(call, "view", "($all: vec2<u32>, $offset: u32, $size: u32, $align: u32) -> vec2<u32> { "+
		"let $at = min($offset, $all.y) / $align * $align; return vec2($at, $at + min($size, $all.y - $at)); }")
	return fmt.Sprintf("%s(%s, %s, %s, %du)", narrow, buffer, w.unsigned(call.Args[1]), size, w.storeType(call).Align)
}

// length returns the bufferLength or the arrayLength of what is at an address.
func (w *words) length(a address, t *types.Type) string {
	if t.Kind == types.Buffer {
		return a.view + ".y"
	}
	count := w.helper(w.variable.Decl, "count", "($view: vec2<u32>, $stride: u32) -> u32 { return (max($view.x, $view.y) - $view.x) / $stride; }")
	return fmt.Sprintf("%s(%s, %du)", count, a.pointer(), t.Stride())
}

// assign rewrites a statement that stores a value at an address, or combines it with what is there.
func (w *words) assign(s syntax.Stmt, t *types.Type, a address, op syntax.Token, value string) {
	switch {
	case op == syntax.Equal && w.Source[span(s).End-1] != ';': // in the head of a for loop
		w.replace(span(s), w.store(t, a.offset(), value))
	case op == syntax.Equal:
		w.replace(span(s), w.store(t, a.offset(), value)+";")
	case w.hasRoom(s):
		at := w.fresh("at")
		w.replace(span(s), fmt.Sprintf("{ let %s = %s; %s; }", at, a.offset(), w.store(t, at, fmt.Sprintf("%s %s (%s)", w.load(t, at), op, value))))
	}
}

// store returns a call that stores a value at an offset.
func (w *words) store(t *types.Type, offset, value string) string {
	if w.storers[t] == "" {
		w.storers[t] = w.function("store", "($at: u32, $value: %s) { %s }", t, w.storerBody(t))
	}
	return fmt.Sprintf("%s(%s, %s)", w.storers[t], offset, value)
}

func (w *words) storerBody(t *types.Type) string {
	switch t.Kind {
	case types.F16: // to store all of its word would race with other invocations
		w.failed = true
		return ""
	case types.I32, types.F32:
		return w.store(types.Scalar(types.U32), "$at", "bitcast<u32>($value)") + ";"
	case types.Array:
		return fmt.Sprintf("for (var $i = 0u; $i < %du; $i++) { %s; }", t.Len, w.store(t.Elem, fmt.Sprintf("$at + %du * $i", t.Stride()), "$value[$i]"))
	}
	stores := make([]string, t.Len)
	for i := range stores {
		selector, offset := partOf(t, i)
		stores[i] = w.store(t.Part(i), offset, "$value"+selector) + ";"
	}
	return strings.Join(stores, " ")
}
