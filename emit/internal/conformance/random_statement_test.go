package conformance

import (
	"fmt"
	"slices"
	"strings"
)

// A statement is WGSL, and what it does in Go.
type statement struct {
	text string
	run  func(*machine) flow
}

// A flow is how control leaves a statement.
type flow int

const (
	next flow = iota
	broke
	continued
	returned
)

// exits says which jumps are allowed where a statement stands.
type exits struct{ loops, returns bool }

// simple returns a statement with no jump in it.
func simple(text string, run func(*machine)) statement {
	return statement{text + ";\n", func(m *machine) flow { run(m); return next }}
}

func sequence(list ...statement) statement {
	var text strings.Builder
	for _, s := range list {
		text.WriteString(s.text)
	}
	return statement{text.String(), func(m *machine) flow {
		for _, s := range list {
			if f := s.run(m); f != next {
				return f
			}
		}
		return next
	}}
}

// statements returns n statements, which may leave names in scope.
func (w *writer) statements(n, nesting int) statement {
	list := []statement{w.declaration()}
	for range n {
		list = append(list, w.statement(nesting))
	}
	return sequence(list...)
}

// block returns what stands between braces.
func (w *writer) block(nesting int, allowed exits) statement {
	defer func(scope []*variable, outer exits) { w.scope, w.exits = scope, outer }(w.scope, w.exits)
	w.scope, w.exits = slices.Clone(w.scope), allowed
	return w.statements(1+w.IntN(2), nesting-1)
}

func (w *writer) statement(nesting int) statement {
	kind := w.IntN(12)
	if nesting <= 0 {
		kind = w.IntN(8)
	}
	switch kind {
	case 0:
		return w.declaration()
	case 1:
		return w.swizzleAssignment()
	case 2:
		return w.jump()
	case 3, 4:
		if call, ok := w.call(2); ok {
			return simple(pick(w, "", "_ = ")+call.text, func(m *machine) { call.eval(m) })
		}
	case 8:
		return w.choice(nesting)
	case 9:
		return w.switchStatement(nesting)
	case 10, 11:
		return w.loop(nesting)
	}
	return w.assignment()
}

func (w *writer) declaration() statement {
	v := &variable{shape: number, space: "function"}
	var s statement
	switch w.IntN(5) {
	case 0, 1:
		v.name, v.shape = w.name(), pick(w, number, cell, box, box)
		s = simple("var "+v.name+": "+v.shape.name, func(m *machine) { m.names[v] = make([]int32, v.shape.words) })
	case 2:
		keyword, x := pick(w, "var", "let"), w.number(1)
		v.name = w.name()
		if keyword == "let" {
			v.space = ""
		}
		s = simple(keyword+" "+v.name+" = "+x.text, func(m *machine) { m.names[v] = []int32{x.eval(m)} })
	default:
		v.shape = pick(w, number, vector, list, cell, cells)
		p, _ := w.place(v.shape, 1, true, assignable)
		v.name, v.space, v.named, v.pointer = w.name(), p.root.space, p.root.named, true
		s = simple("let "+v.name+" = "+w.addressOf(p), func(m *machine) { m.names[v] = p.eval(m) })
	}
	w.scope = append(w.scope, v)
	return s
}

func (w *writer) assignment() statement {
	kind := w.IntN(6)
	if kind == 0 {
		s := pick(w, vector, list, cell)
		to, _ := w.place(s, 1, false, assignable)
		from, _ := w.place(s, 1, false, anyVariable)
		return simple(to.text+" = "+from.text, func(m *machine) { copy(to.eval(m), from.eval(m)) })
	}
	to, _ := w.place(number, 2, false, assignable)
	if kind == 1 {
		return simple(to.text+"++", func(m *machine) { to.eval(m)[0]++ })
	}
	x := w.number(2)
	op, apply := w.assigning()
	return simple(to.text+" "+op+" "+x.text, func(m *machine) {
		memory := to.eval(m)
		old := memory[0]
		memory[0] = apply(old, x.eval(m))
	})
}

// assigning returns = or a compound assignment.
func (w *writer) assigning() (string, func(old, x int32) int32) {
	if w.IntN(3) == 0 {
		return "=", func(_, x int32) int32 { return x }
	}
	op, apply := w.operator()
	return op + "=", apply
}

func (w *writer) swizzleAssignment() statement {
	to, _ := w.place(vector, 1, false, assignable)
	lanes, x, y := w.Perm(4), w.number(1), w.number(1)
	op, apply := w.assigning()
	return simple(fmt.Sprintf("%s.%c%c %s vec2(%s, %s)", to.text, "xyzw"[lanes[0]], "xyzw"[lanes[1]], op, x.text, y.text), func(m *machine) {
		memory := to.eval(m)
		old := slices.Clone(memory)
		for i, value := range []int32{x.eval(m), y.eval(m)} {
			memory[lanes[i]] = apply(old[lanes[i]], value)
		}
	})
}

func (w *writer) returning(depth int) statement {
	x := w.number(depth)
	return statement{"return " + x.text + ";\n", func(m *machine) flow { m.result = x.eval(m); return returned }}
}

// jump returns a break, continue or return under a condition.
func (w *writer) jump() statement {
	var s statement
	switch {
	case w.exits.returns && (!w.exits.loops || w.IntN(3) == 0):
		s = w.returning(1)
	case w.exits.loops:
		how := pick(w, broke, continued)
		s = statement{map[flow]string{broke: "break;\n", continued: "continue;\n"}[how], func(*machine) flow { return how }}
	default:
		return w.assignment()
	}
	return branch(w.condition(1), s, sequence())
}

// branch returns an if. The text of otherwise is what follows its else, if anything.
func branch(c expression[bool], then, otherwise statement) statement {
	text := "if " + c.text + " {\n" + then.text + "}\n"
	if otherwise.text != "" {
		text += "else " + otherwise.text
	}
	return statement{text, func(m *machine) flow {
		if c.eval(m) {
			return then.run(m)
		}
		return otherwise.run(m)
	}}
}

func (w *writer) choice(nesting int) statement {
	s := w.block(nesting, w.exits)
	s.text = "{\n" + s.text + "}\n"
	for range 1 + w.IntN(2) {
		s = branch(w.condition(1), w.block(nesting, w.exits), s)
	}
	return s
}

func (w *writer) switchStatement(nesting int) statement {
	x, cases := w.number(1), [2]statement{w.block(nesting, w.exits), w.block(nesting, w.exits)}
	return statement{fmt.Sprintf("switch %s & 1 {\ncase 0 {\n%s}\ndefault {\n%s}\n}\n", x.text, cases[0].text, cases[1].text), func(m *machine) flow {
		if f := cases[x.eval(m)&1].run(m); f != broke {
			return f
		}
		return next
	}}
}

// loop returns a for, a while or a loop, of at most three rounds.
func (w *writer) loop(nesting int) statement {
	w.serial++
	k := fmt.Sprint("k", w.serial)
	first, c, body := w.number(1), w.condition(1), w.block(nesting, exits{loops: true, returns: w.exits.returns})
	var text string
	before := func(m *machine, k int32) bool { return k < 3 && (k < 1 || c.eval(m)) }
	after := func(_ *machine, k *int32) bool { *k++; return true }
	test := fmt.Sprintf("%s < 3 && (%[1]s < 1 || %s)", k, c.text)
	switch w.IntN(3) {
	case 0:
		step := w.number(1)
		text = fmt.Sprintf("for (var %s = %s & 1; %s; %[1]s += 1 + (%[4]s & 1)) {\n%s}\n", k, first.text, test, step.text, body.text)
		after = func(m *machine, k *int32) bool { *k += 1 + step.eval(m)&1; return true }
	case 1:
		text = fmt.Sprintf("var %s = %s & 1;\nwhile %s {\n%[1]s++;\n%[4]s}\n", k, first.text, test, body.text)
	default:
		continuing := w.block(1, exits{})
		text = fmt.Sprintf("var %s = %s & 1;\nloop {\n%s continuing {\n%[1]s++;\n%[4]s break if !(%s);\n}\n}\n", k, first.text, body.text, continuing.text, test)
		goOn := before
		before = func(*machine, int32) bool { return true }
		after = func(m *machine, k *int32) bool { *k++; continuing.run(m); return goOn(m, *k) }
	}
	return statement{text, func(m *machine) flow {
		for k := first.eval(m) & 1; before(m, k); {
			if f := body.run(m); f == returned {
				return f
			} else if f == broke || !after(m, &k) {
				break
			}
		}
		return next
	}}
}
