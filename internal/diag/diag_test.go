package diag

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// marked returns the place between « and » in a file of the rest of the text.
func marked(text string) Location {
	before, rest, _ := strings.Cut(text, "«")
	inside, after, _ := strings.Cut(rest, "»")
	return NewFile("a.wgsl", before+inside+after).At(Span{int32(len(before)), int32(len(before + inside))})
}

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("é", 200)
	for _, c := range []struct{ text, place, line, marks string }{
		{"let «x» = 1;", "1:5", "let x = 1;", "    ^"},
		{"\ta\t«b\tc»", "1:4", "    a   b   c", "        ^^^^^"},
		{"a\r\nb «cd»\r\ne", "2:3", "b cd", "  ^^"},
		{"a\rb\vc\fd\u0085e\u2028f\u2029«g»\u2028h", "7:1", "g", "^"},
		{"朝焼け e\u0301 «色»", "1:8", "朝焼け e\u0301 色", "         ^^"},
		{"\x1b[2J\u202e\xff«x»", "1:7", "<U+001B>[2J<U+202E><FF>x", strings.Repeat(" ", 23) + "^"},
		{"a «{\n}»", "1:3", "a {", "  ^"},
		{"a«»", "1:2", "a", " ^"},
		{"a\n«»", "2:1", "", "^"},
		{long + "«x»" + long, "1:201", "..." + long[:50] + "x" + long[:98] + "...", strings.Repeat(" ", 28) + "^"},
	} {
		number, _, _ := strings.Cut(c.place, ":")
		want := "a.wgsl:" + c.place + ": bad\n" + strings.TrimRight("  "+number+" | "+c.line, " ") + "\n    | " + c.marks
		if got := Errorf(marked(c.text), "bad").String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAnySpanPrints(t *testing.T) {
	file := NewFile("a\x1b.wgsl", "é\r\n\u2028\t朝\x80"+strings.Repeat("\x80", 120))
	for start := range int32(len(file.Text) + 2) {
		for end := start - 1; end < int32(len(file.Text)+2); end += 7 {
			text := Errorf(file.At(Span{start, end}), "\x07").String()
			if !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\x07\r\t") {
				t.Fatalf("%d to %d: %q", start, end, text)
			}
		}
	}
}

func TestList(t *testing.T) {
	file := NewFile("a.wgsl", "const color = 1;\nconst b = colr;\n")
	var list List
	list.Errorf(file.At(Span{6, 11}), "unused").Severity = Warning
	if list.Err() != nil {
		t.Error("a warning is an error")
	}
	for range 2 {
		list = append(List{Errorf(file.At(Span{27, 31}), "unknown name").
			Notef(file.At(Span{6, 11}), "like this").Notef(Location{}, "and\nmore").DidYouMean("color")}, list...)
	}
	want := `a.wgsl:1:7: warning: unused
  1 | const color = 1;
    |       ^^^^^
a.wgsl:2:11: unknown name
  2 | const b = colr;
    |           ^^^^
  a.wgsl:1:7: note: like this
    1 | const color = 1;
      |       ^^^^^
  note: and
    more
  help: did you mean ` + "`color`?"
	if got := list.Err().Error(); got != want {
		t.Errorf("got\n%s", got)
	}
	if !strings.Contains(list.Text(true), "\x1b[1;31m^^^^\x1b[0m") {
		t.Errorf("no colour in %q", list.Text(true))
	}
	got, err := json.Marshal([]List{list[:1], nil})
	want = `[[{"file":"a.wgsl","line":2,"column":11,"endLine":2,"endColumn":15,"severity":"error","message":"unknown name",` +
		`"notes":[{"file":"a.wgsl","line":1,"column":7,"endLine":1,"endColumn":12,"message":"like this"},{"message":"and\nmore"}],` +
		"\"help\":\"did you mean `color`?\",\"fix\":\"color\"}],[]]"
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestJoinedFile(t *testing.T) {
	a, b := NewFile("a", "x = lib::f(1);"), NewFile("b", "// f\nfn f() {}")
	joined := JoinedFile("joined", "x = f0(1);fn f0() {}", []Piece{
		{0, a.At(Span{0, 4})}, {4, a.At(Span{4, 10})}, {6, a.At(Span{10, 14})},
		{10, b.At(Span{5, 8})}, {13, b.At(Span{8, 9})}, {15, b.At(Span{9, 14})},
	})
	for span, want := range map[Span]string{
		{0, 1}: "x", {4, 6}: "lib::f", {4, 9}: "lib::f(1)", {7, 8}: "1", {13, 15}: "f", {10, 20}: "fn f() {}", {7, 12}: "1);", {20, 20}: "",
	} {
		if at := joined.At(span); at.File.Text[at.Start:at.End] != want {
			t.Errorf("%v is %q, want %q", span, at.File.Text[at.Start:at.End], want)
		}
	}
}
