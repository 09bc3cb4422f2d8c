package syntax

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
)

func parse(src string) (*File, diag.List) { return Parse(diag.NewFile("a.wgsl", src), WGSL) }

func mustParse(t *testing.T, src string) *File {
	t.Helper()
	file, errs := parse(src)
	if errs != nil {
		t.Fatal(errs)
	}
	checkTree(t, file)
	return file
}

// shape shows an expression with its grouping, and template lists in braces.
func shape(f *File, x Expr) string {
	list := func(xs []Expr) string {
		var parts []string
		for _, x := range xs {
			parts = append(parts, shape(f, x))
		}
		return strings.Join(parts, ", ")
	}
	switch x := x.(type) {
	case *Ident:
		if x.Template() != nil {
			return f.Name(x.Name.Symbol) + "{" + list(x.Template()) + "}"
		}
	case *Paren:
		return shape(f, x.X)
	case *Unary:
		return "(" + x.Op.String() + shape(f, x.X) + ")"
	case *Binary:
		return fmt.Sprintf("(%s %s %s)", shape(f, x.X), x.Op, shape(f, x.Y))
	case *Call:
		return shape(f, x.Callee) + "(" + list(x.Args) + ")"
	case *Index:
		return shape(f, x.X) + "[" + shape(f, x.Index) + "]"
	case *Selector:
		return shape(f, x.X) + "." + f.Name(x.Name.Symbol)
	}
	return f.Text(x.Node().Span)
}

func TestExpressions(t *testing.T) {
	for src, want := range map[string]string{
		"a+b*c-d":                      "((a + (b * c)) - d)",
		"a<b||c>d":                     "((a < b) || (c > d))",
		"a&&b==c<<d&&e":                "((a && (b == (c << d))) && e)",
		"a&b&~c":                       "((a & b) & (~c))",
		"-*&a.b[c].d":                  "(-(*(&a.b[c].d)))",
		"--a--b":                       "((-(-a)) - (-b))",
		"1e-1-0x1e-1":                  "((1e-1 - 0x1e) - 1)",
		"f(a<b,c>(d))":                 "f(a{b, c}(d))",
		"a[b<c]>d":                     "(a[(b < c)] > d)",
		"a<b<<c>()":                    "a{(b << c)}()",
		"a<b<=c>()":                    "a{(b <= c)}()",
		"a<(b>=c),b!=c,b==c,>()":       "a{(b >= c), (b != c), (b == c)}()",
		"a<b<c>>()":                    "a{b{c}}()",
		"a<b<c>>>d":                    "(a{b{c}} > d)",
		"a/*<*/</**/b/*/*>*/*/>(1<2)":  "a{b}((1 < 2))",
		"array<i32,select(2,3,a>b)>()": "array{i32, select(2, 3, (a > b))}()",
		"Δέλτα+朝焼け\u200e+_a·1\u2028":   "((Δέλτα + 朝焼け) + _a·1)",
	} {
		file := mustParse(t, "const x: v<f>="+src+";")
		if got := shape(file, file.Decls[0].(*Var).Init); got != want {
			t.Errorf("%s is %s, want %s", src, got, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for src, want := range map[string]Literal{
		"true":                {Kind: Bool, Int: 1},
		"0x1f":                {Kind: AbstractInt, Int: 31},
		"9223372036854775807": {Kind: AbstractInt, Int: math.MaxInt64},
		"0XFFFFFFFFu":         {Kind: U32, Int: math.MaxUint32},
		"2147483647i":         {Kind: I32, Int: math.MaxInt32},
		"01.":                 {Kind: AbstractFloat, Float: 1},
		".5E+1":               {Kind: AbstractFloat, Float: 5},
		"0X.8":                {Kind: AbstractFloat, Float: 0.5},
		"0x1.f":               {Kind: AbstractFloat, Float: 1.9375},
		"1e-999":              {Kind: AbstractFloat},
		"0.1f":                {Kind: F32, Float: float64(float32(0.1))},
		"1.e1f":               {Kind: F32, Float: 10},
		"0x1p-149f":           {Kind: F32, Float: math.SmallestNonzeroFloat32},
		"2049h":               {Kind: F16, Float: 2048},
		"0xa.fp+2h":           {Kind: F16, Float: 43.75},
	} {
		got := *mustParse(t, "const x = "+src+";").Decls[0].(*Var).Init.(*Literal)
		got.Base = (Base{})
		if got != want {
			t.Errorf("%s is %+v, want %+v", src, got, want)
		}
	}
}

// Each case has its errors marked «thus», and a part of the text of each.
var errorCases = [][]string{
	{"«\ufeff»fn f() {}", "byte-order mark"},
	{"«»\xff\xfef\x00n\x00", "UTF-16"},
	{"«»f\x00n\x00 \x00", "UTF-16"},
	{"// caf«\xe9»\n", "0xE9 is not valid UTF-8"},
	{"// a«\x00»", "null"},
	{"fn f() { «/*» a /* b */ }", "comments nest"},
	{"const«\u00a0»a = 1;", "U+00A0"},
	{"const a«²» = 1;", "U+00B2"},
	{"«#include» \"a.wgsl\"\nfn f() {\n«#ifdef» A\nlet a = 1;\n«#endif»\n}", "preprocessor", "preprocessor", "preprocessor"},
	{"const a = b «?» c : d; const e = «\"f\"»;", "select(", "no strings"},
	{"const a = «012» + «1.0u» + «0x» + «1e» + «1f32» + «0x1.0h» + «00f»;", "octal", "end in `u`", "no digits", "exponent", "`f32`", "`h`", "octal"},
	{"const a = «2147483648i» + «0x100000000u» + «9223372036854775808» + «1e39f» + «65536h» + «1e309»;", "`i32`", "`u32`", "64-bit", "`f32`", "`f16`", "64-bit"},
	{"const a = «0x1.000001p0f» + «0x1p-25h» + «0x1.00000000000000001p0f»;", "exactly", "exactly", "exactly"},
	{"fn f(«filter»: f32, «__a»: f32) { g(filter, __a, filter); }", "reserved", "two underscores"},
	{"fn f() { let «default» = 1; g(default); }", "keyword"},
	{"fn f() {\n let a = 1«»\n let b = 2«»\n}", "expected `;`", "expected `;`"},
	{"fn f() { let a = «;» let b = (1«;» g(«,»); }", "an expression", "`)`", "an expression"},
	{"fn f() { for (var i = «;» i < 1; i++) { g(); } let a = «;» }", "an expression", "an expression"},
	{"fn f() {\n if a «=» 1 { g(); } else { g(); }\n let a = «;» }", "`==`", "an expression"},
	{"fn f() { if (a) «return»; }", "needs braces"},
	{"fn f() { if a {} «elseif» (b) {} else {} }", "`else if`"},
	{"fn f() {\n  if a {\n    g();\n}\n«fn» g() {}", "a.wgsl:2:8: note: this `{`"},
	{"«@group»^(0) var a: u32; const b = f(«1x».y, 2); fn f() { g(«}»); }", "one argument", "`x`", "an expression"},
	{"fn f() {«»", "the end of the file"},
	{"fn f() {} «}» fn g() {}", "no `{` is open"},
	{"fn f() { «float x» = 1; let «mut» y = 1; «retrun» x; }", "`var x: float`", "`var`", "`return`"},
	{"fn f(«f32 x») {} fn g()«:» f32 {} «void» h() { let a = 1; } fn i() {} «stuct» S { a: u32 }", "`x: f32`", "`->`", "no result", "`struct`"},
	{"fn f() { «++»i; «a» + b; }", "follows its variable", "cannot stand as a statement"},
	{"fn f() { («a + b») = 1; «a<b>» = 1; *«-a» = 1; }", "assigned", "assigned", "assigned"},
	{"const a = «b && c» || d; const e = «f & g» | h; const i = «j + k» << l; const m = n & «o == p»;", "`&&` and `||`", "mixing", "mixing", "`(o == p)`"},
	{"const a = «1 < b» < 2; const c = d«--»; const e = «+»1; const f = g «as» f32;", "chained", "`--`", "unary", "`f32(x)`"},
	{"const a = f(b < c, d > «e»);", "template list"},
	{"var a: array«<»f32, 4; var b: f32«[»4];", "matching `>`", "`array<f32, N>`"},
	{"struct S { a: u32«;» b: u32«»\n c: u32 } struct «T» {}", "not `;`", "expected `,`", "one member"},
	{"«let» a = 1; const b«;» «enable» f16;", "`const`", "a value", "before all declarations"},
	{"«[»[group(0)]] var a: u32;", "drafts"},
	{"@«bindng»(0) «@group» «@vertex()» «@workgroup_size(1, 2, 3, 4)» fn f() {}", "`binding`", "one argument", "no arguments", "1 to 3"},
	{"«@align(4)» struct S { a: u32 } fn f() { «@id(1)» let a = 1; }", "a struct", "this statement"},
	{"fn f() { «struct» S { a: u32 }\n }", "inside a function"},
	{"fn f() { «break if» a; «continuing» {} loop { continuing {} «g»(); } }", "`continuing` block", "`loop`", "nothing can follow"},
	{"fn f() { «switch» a {} switch a { case 1: «g»(); break; }\n }", "`default`", "needs braces"},
	{"«import» package::a::b; const c = package::d::e;", "WESL"},
	{"diagnostic(off, «fn»); diagnostic(off, a.«ref»);", "a rule", "reserved"},
	{"«@if»(a) const b = 1;", "WESL"},
}

func TestErrors(t *testing.T) {
	for _, c := range errorCases {
		var want, got []Span
		src := c[0]
		for strings.Contains(src, "«") {
			start := strings.Index(src, "«")
			src = strings.Replace(src, "«", "", 1)
			want = append(want, span(start, strings.Index(src, "»")))
			src = strings.Replace(src, "»", "", 1)
		}
		_, errs := parse(src)
		for _, d := range errs {
			got = append(got, d.At.Span)
		}
		said := func(d *diag.Diagnostic, part string) bool {
			brief := diag.Diagnostic{Message: d.Message, Help: d.Help, Notes: d.Notes}
			return strings.Contains(brief.String(), part)
		}
		if !slices.Equal(got, want) || !slices.EqualFunc(errs, c[1:], said) {
			t.Errorf("%s\nwant %q, got\n%v", c[0], c[1:], errs)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(before, open, middle, closing, after string) func(int) string {
		return func(n int) string {
			return before + strings.Repeat(open, n) + middle + strings.Repeat(closing, n) + after
		}
	}
	for _, c := range []struct {
		build func(int) string
		limit int
	}{
		{nest("fn f() {", "{", "", "}", "}"), MaxBlockDepth},
		{nest("fn f() {", "switch a { default {", "", "}}", "}"), MaxBlockDepth},
		{nest("const a = ", "(", "1", ")", ";"), MaxExprDepth - 1},
		{nest("const a = ", "!", "1", "", ";"), MaxExprDepth - 1},
		{nest("const a = ", "", "1", "+1", ";"), MaxExprDepth - 1},
		{nest("const a = ", "", "b", ".c", ";"), MaxExprDepth - 1},
		{nest("const a = ", "f(", "1", ")", ";"), MaxExprDepth - 1},
		{nest("const a = ", "(", "1", "+1)", ";"), MaxExprDepth/2 - 1},
		{nest("const a = ", "array<", "f32", ">", ";"), MaxExprDepth - 1},
	} {
		mustParse(t, c.build(c.limit))
		for _, n := range []int{c.limit + 1, 20_000} {
			if _, errs := parse(c.build(n)); len(errs) != 1 || !strings.Contains(errs[0].Message, "limit") {
				t.Errorf("%s, %d deep: %v", c.build(2), n, errs)
			}
		}
	}
	mustParse(t, nest("fn f() { if a {}", " else if a {}", "", "", "}")(10_000))
	if _, errs := parse(strings.Repeat(" ", MaxFileSize+1)); len(errs) != 1 || !strings.Contains(errs[0].Message, "8 MiB") {
		t.Errorf("a large file gave %v", errs)
	}
	for _, fault := range []string{"$", "const;", "fn f() { ) }"} {
		if _, errs := parse(strings.Repeat(fault, 1000)); len(errs) != maxErrors+1 {
			t.Errorf("%s gave %d errors", fault, len(errs))
		}
	}
}

func TestComments(t *testing.T) {
	const src = `// file

// a1
/* a2 */ /* a3 */
@id(0) // a4
override a = 1; /* a5 */ // a6
const b = 1; const c = 1; // c1
// S1
struct S { // none
  m: u32, // m1
  // n1
  n: u32 // n2
}
fn f(/* p1 */ p: u32, /* q1 */ q: u32) {} // f1`
	want := "a: a1 a2 a3 a4 | a5 a6; b: |; c: | c1; S: S1 |; m: | m1; n: n1 | n2; f: | f1; p: p1 |; q: q1 |;"
	for _, lineBreak := range []string{"\n", "\r\n", "\u2028"} {
		file, got := mustParse(t, strings.ReplaceAll(src, "\n", lineBreak)), ""
		show := func(n Node, name Name) {
			above, trailing := file.CommentsOf(n)
			got += " " + file.Name(name.Symbol) + ":"
			for i, comments := range [][]Span{above, trailing} {
				for _, c := range comments {
					got += " " + strings.Trim(file.Text(c), "/* ")
				}
				got += []string{" |", ";"}[i]
			}
		}
		for _, d := range file.Decls {
			show(d, NameOf(d))
			Children(d, func(n Node) {
				if f, ok := n.(*Field); ok {
					show(f, f.Name)
				}
			})
		}
		if got[1:] != want {
			t.Errorf("with %q:%s", lineBreak, got)
		}
	}
}

// Each round takes over the table of the last, which some outgrow.
func TestEachSpellingHasOneSymbol(t *testing.T) {
	for round, count := range []int{10, 3000, 10, 10} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "const %s%d = %[1]s%[2]d;\n", strings.Repeat("é", 1+(i+round)%6), i)
		}
		file, faults := Parse(diag.NewFile("a.wgsl", text.String()), WGSL)
		if faults != nil {
			t.Fatal(faults)
		}
		for i, d := range file.Decls {
			name, use := NameOf(d), d.(*Var).Init.(*Ident).Name
			if int(name.Symbol) != NumPredeclared()+i || use.Symbol != name.Symbol || file.Name(name.Symbol) != file.Text(name.Span) {
				t.Fatalf("round %d: %s has the symbols %d and %d", round, file.Text(name.Span), name.Symbol, use.Symbol)
			}
		}
		file.Release()
	}
}
