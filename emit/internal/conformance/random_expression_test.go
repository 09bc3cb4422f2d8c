package conformance

import (
	"fmt"
	"slices"
	"strings"
)

// An expression is WGSL, and its value in Go.
type expression[T any] struct {
	text string
	eval func(*machine) T
}

// A shape is a type, whose memory is its numbers in order.
type shape struct {
	name    string
	words   int
	members []member // of a struct
	element *shape   // of an array or a vector, whose length is a power of two
}

type member struct {
	name string
	*shape
}

var (
	number = &shape{name: "i32", words: 1}
	vector = &shape{name: "vec4i", words: 4, element: number}
	list   = &shape{name: "array<i32, 4>", words: 4, element: number}
	cell   = &shape{name: "Cell", words: 5, members: []member{{"k", number}, {"v", vector}}}
	cells  = &shape{name: "array<Cell, 2>", words: 10, element: cell}
	box    = &shape{name: "Box", words: 15, members: []member{{"n", number}, {"list", list}, {"cells", cells}}}
)

// holds reports whether s is or has a part. No pointer can point to a vector's component.
func (s *shape) holds(part *shape, forPointer bool) bool {
	return s == part || s.element != nil && (s != vector || !forPointer) && s.element.holds(part, forPointer) ||
		slices.ContainsFunc(s.members, func(m member) bool { return m.holds(part, forPointer) })
}

// A variable is a name in scope.
type variable struct {
	name    string
	shape   *shape
	space   string // empty for a value that cannot be assigned to
	pointer bool
	named   bool // functions use its memory by name, so it cannot be passed to one
}

// A place is a reference, whose value is the memory that it refers to.
type place struct {
	expression[[]int32]
	root *variable
}

// place returns a part of a variable that suits, if any does.
func (w *writer) place(want *shape, depth int, forPointer bool, suits func(*variable) bool) (place, bool) {
	roots := slices.DeleteFunc(slices.Clone(w.scope), func(v *variable) bool { return !suits(v) || !v.shape.holds(want, forPointer) })
	if len(roots) == 0 {
		return place{}, false
	}
	root := roots[max(w.IntN(len(roots)), w.IntN(len(roots)))]
	at := expression[[]int32]{root.name, func(m *machine) []int32 { return m.names[root] }}
	if root.pointer && (root.shape == want || w.IntN(2) == 0) {
		at.text = "(*" + root.name + ")"
	}
	for s := root.shape; s != want; {
		at, s = w.step(at, s, depth, func(part *shape) bool { return part.holds(want, forPointer) })
	}
	return place{at, root}, true
}

// step returns a member or an element.
func (w *writer) step(from expression[[]int32], s *shape, depth int, suits func(*shape) bool) (expression[[]int32], *shape) {
	if s.element != nil {
		index, size, mask := w.number(depth-1), int32(s.element.words), int32(s.words/s.element.words-1)
		return expression[[]int32]{fmt.Sprintf("%s[%s & %d]", from.text, index.text, mask), func(m *machine) []int32 {
			return from.eval(m)[index.eval(m)&mask*size:][:size]
		}}, s.element
	}
	for {
		offset, i := 0, w.IntN(len(s.members))
		for _, before := range s.members[:i] {
			offset += before.words
		}
		if part := s.members[i]; suits(part.shape) {
			return expression[[]int32]{from.text + "." + part.name, func(m *machine) []int32 { return from.eval(m)[offset:][:part.words] }}, part.shape
		}
	}
}

func anyVariable(*variable) bool  { return true }
func assignable(v *variable) bool { return v.space != "" }

var operators = map[string]func(a, b int32) int32{
	"+": func(a, b int32) int32 { return a + b },
	"-": func(a, b int32) int32 { return a - b },
	"*": func(a, b int32) int32 { return a * b },
	"^": func(a, b int32) int32 { return a ^ b },
}

func (w *writer) operator() (string, func(a, b int32) int32) {
	op := pick(w, "+", "+", "-", "*", "^")
	return op, operators[op]
}

// number returns an i32. Go evaluates calls from left to right, as WGSL does.
func (w *writer) number(depth int) expression[int32] {
	type e = expression[int32]
	if depth < 0 {
		n := w.Int32N(9)
		return e{fmt.Sprintf(pick(w, "%di", "in[%d]"), n), func(*machine) int32 { return n }}
	}
	switch w.IntN(10) {
	case 0, 1, 2:
		x := w.number(depth - 1)
		return e{"tick(" + x.text + ")", func(m *machine) int32 { return m.tick(x.eval(m)) }}
	case 3, 4:
		x, y := w.number(depth-1), w.number(depth-1)
		op, apply := w.operator()
		return e{fmt.Sprintf("(%s %s %s)", x.text, op, y.text), func(m *machine) int32 { return apply(x.eval(m), y.eval(m)) }}
	case 5:
		x, y, c := w.number(depth-1), w.number(depth-1), w.condition(depth-1)
		return e{fmt.Sprintf("select(%s, %s, %s)", x.text, y.text, c.text), func(m *machine) int32 {
			no, yes := x.eval(m), y.eval(m)
			if c.eval(m) {
				return yes
			}
			return no
		}}
	case 6, 7:
		if call, ok := w.call(depth); ok {
			return call
		}
	}
	p, _ := w.place(number, depth, false, anyVariable)
	return e{p.text, func(m *machine) int32 { return p.eval(m)[0] }}
}

func (w *writer) condition(depth int) expression[bool] {
	type e = expression[bool]
	if depth >= 0 {
		switch w.IntN(5) {
		case 0, 1:
			x, y := w.condition(depth-1), w.condition(depth-1)
			return e{fmt.Sprintf("(%s && %s)", x.text, y.text), func(m *machine) bool { return x.eval(m) && y.eval(m) }}
		case 2, 3:
			x, y := w.condition(depth-1), w.condition(depth-1)
			return e{fmt.Sprintf("(%s || !%s)", x.text, y.text), func(m *machine) bool { return x.eval(m) || !y.eval(m) }}
		}
	}
	x, y := w.number(max(depth-1, 0)), w.number(depth-1)
	return e{fmt.Sprintf("((%s & 3) >= (%s & 3))", x.text, y.text), func(m *machine) bool { return x.eval(m)&3 >= y.eval(m)&3 }}
}

// call returns a call of an earlier function, if there are pointers for it.
func (w *writer) call(depth int) (expression[int32], bool) {
	if len(w.functions) == 0 || w.calls <= 0 {
		return expression[int32]{}, false
	}
	f := pick(w, w.functions...)
	var texts []string
	var args []func(*machine) []int32
	for _, param := range f.params {
		if !param.pointer {
			x := w.number(depth - 1)
			texts, args = append(texts, x.text), append(args, func(m *machine) []int32 { return []int32{x.eval(m)} })
			continue
		}
		p, ok := w.place(param.shape, depth, true, func(v *variable) bool { return v.space == param.space && !v.named })
		if !ok {
			return expression[int32]{}, false
		}
		texts, args = append(texts, w.addressOf(p)), append(args, p.eval)
	}
	w.calls--
	return expression[int32]{f.name + "(" + strings.Join(texts, ", ") + ")", func(m *machine) int32 {
		values := make([][]int32, len(args))
		for i, arg := range args {
			values[i] = arg(m)
		}
		for i, param := range f.params {
			m.names[param] = values[i]
		}
		f.body.run(m)
		return m.result
	}}, true
}

func (w *writer) addressOf(p place) string {
	if p.text == "(*"+p.root.name+")" && w.IntN(2) == 0 {
		return p.root.name
	}
	return "&" + p.text
}
