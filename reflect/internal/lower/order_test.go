package lower

import "testing"

// withEffects puts declarations and a function's head before the statements of each change.
func withEffects(changes ...change) []change {
	const head = `var<private> g: i32; var<private> a: array<i32, 4>;
		fn bump() -> i32 { g++; return g; } fn pure() -> i32 { var x = g; x++; return x; }
		fn set_(p: ptr<function, i32>) -> i32 { *p = 1; return 1; } fn yes() -> bool { return bump() > 0; }
		fn f(c: bool) { var x = 0; `
	for i, c := range changes {
		changes[i].before = head + c.before + " }"
		if c.after != "" {
			changes[i].after = head + c.after + " }"
		}
	}
	return changes
}

func TestCompoundOrder(t *testing.T) {
	expect(t, compoundOrder, withEffects(
		change{"g += pure(); x += bump(); a[bump()] += 1; g %= 1;", "g += pure(); x += bump(); a[bump()] += 1; g = g % 1;"},
		change{"g *= bump() + 1;", "g = g * (bump() + 1);"},
		change{"x -= set_(&x);", "x = x - set_(&x);"},
		change{"let p = &x; x -= set_(p);", "let p = &x; x = x - set_(p);"},
		change{"a[g] += bump();", "a[g] = a[g] + bump();"},
		change{"a[bump()] += bump();", "let value_ = bump(); a[value_] = a[value_] + bump();"},
		change{"for (; c; g += bump()) {}", "for (; c; g = g + bump()) {}"},
		change{"for (; c; a[bump()] += bump()) { continue; }",
			"loop { if !c { break; } { continue; } continuing { let value_ = bump(); a[value_] = a[value_] + bump(); } }"},
	)...)
}

func TestShortCircuit(t *testing.T) {
	const guard = "var cond_ = c; if cond_ { cond_ = yes(); } "
	expect(t, shortCircuit, withEffects(
		change{"let b = c && (g > 0 || a[1] > 0); _ = yes() && c;", ""},
		change{"let b = c && yes();", guard + "let b = cond_;"},
		change{"let b = c && // why\n yes() && yes();", guard + "if cond_ { cond_ = yes(); } let b = cond_ ;"},
		change{"let b = c || (c && yes());",
			"var cond_ = c; if !cond_ { var cond_2 = c; if cond_2 { cond_2 = yes(); } cond_ = (cond_2); } let b = cond_;"},
		change{"x = g + 1 + i32(c && yes()) + g;", "let value_ = g + 1; " + guard + "x = value_ + i32(cond_) + g;"},
		change{"a[g] = select(1, g, c && yes());", "let value_ = g; let value_2 = g; " + guard + "a[value_] = select(1, value_2, cond_);"},
		change{"x = a[i32(c && yes())];", guard + "x = a[i32(cond_)];"},
		change{"x = g + i32(c && pure() > 0);", "var cond_ = c; if cond_ { cond_ = pure() > 0; } x = g + i32(cond_);"},
		change{"if c {} else if c && yes() {} else {}", "var open_ = true; var holds_ = false; if open_ { holds_ = c; open_ = !holds_; } " +
			"var holds_2 = false; if open_ { " + guard + "holds_2 = cond_; open_ = !holds_2; } if holds_ {} else if holds_2 {} else {}"},
		change{"@diagnostic(off, derivative_uniformity) if c && yes() {}", "@diagnostic(off, derivative_uniformity) { " + guard + "if cond_ {} }"},
		change{"switch i32(c && yes()) { default {} }", guard + "switch i32(cond_) { default {} }"},
		change{"while c && yes() { x++; }", "loop { " + guard + "if !(cond_) { break; } { x++; } }"},
		change{"for (var i = 0; c && yes(); i++) {}", "{ var i = 0; loop { " + guard + "if !(cond_) { break; } {} continuing { i++; } } }"},
		change{"for (var b = c && yes(); b;) {}", "{ " + guard + "var b = cond_; loop { if !b { break; } {} } }"},
		change{"loop { continuing { x++; break /* if */ if c && yes(); } }", "loop { continuing { x++; " + guard + "break /* if */ if cond_; } }"},
	)...)
}
