package lower

import (
	"testing"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

func TestEditsStayApart(t *testing.T) {
	negate := func(m *module) {
		for e := range each[*syntax.Literal](m) {
			m.replace(e.Span, "-"+m.text(e))
		}
	}
	expect(t, negate, change{"const a = 1-2; fn f()->i32{return-3;}", "const a = -1- -2; fn f()->i32{return- -3;}"})
	expectNative(t, negate, change{"const a = 1-2;", "const a = -1- -2;"})
	expect(t, compoundOrder, withEffects(change{"g-=-bump(); let p = &g; g/=*p+bump();", "g= g - -bump(); let p = &g; g= g /(*p+bump());"})...)
}

func TestComparisonsStayComparisons(t *testing.T) {
	const count = "fn count(a: bool, b: bool, c: bool) {} fn yes() -> bool { return true; } fn f(x: i32) { "
	expect(t, shortCircuit,
		change{count + "count(x < 1, true && x > 1, x > 2); }", ""},
		change{count + "count(x < 1, true && yes(), x > 2); }", count + "var cond_ = true; if cond_ { cond_ = yes(); } count((x < 1), cond_, x > 2); }"},
	)
}
