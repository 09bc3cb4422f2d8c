package reflect_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
)

func TestLoweredLinesMapBack(t *testing.T) {
	m, err := reflect.NewLoader(fstest.MapFS{
		"lib.wgsl": {Data: []byte("\n\noverride a = 1.0;\noverride handle = sign(a);\n")},
		"main.wgsl": {Data: []byte(`import package::lib::handle;
			const ONE = length(
				vec2f(1, 0));
			@fragment fn signed() -> @location(0) f32 { return handle * ONE; }`)},
	}, ".", nil).Load("main.wgsl")
	if err != nil {
		t.Fatal(err)
	}
	l, err := m.Lower("main.wgsl")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"@fragment": "main.wgsl:4", "override a": "lib.wgsl:3", "return sign(": "lib.wgsl:4"} {
		before, _, found := strings.Cut(l.Source, text)
		if got := l.Position(1 + strings.Count(before, "\n")).String(); !found || got != want {
			t.Errorf("%s is at %s, want %s, in\n%s", text, got, want, l.Source)
		}
	}
	entry := l.Name(&m.EntryPoints[0].Decl)
	for _, o := range m.Overrides {
		if !strings.Contains(l.Source, "override "+l.Name(&o.Decl)) || o.Name == "handle" && l.Name(&o.Decl) != "handle_" {
			t.Errorf("%s is named %s in\n%s", o.Name, l.Name(&o.Decl), l.Source)
		}
	}
	if entry != "signed_" {
		t.Errorf("the entry point is named %s", entry)
	}
}

func TestLoweringPastALimitNamesThePlace(t *testing.T) {
	source := "fn yes() -> bool { return true; }\nfn f(c: bool) {\n_ = " + strings.Repeat("c && (", 200) + "yes()" + strings.Repeat(")", 200) + "; }"
	m, err := reflect.Parse("a.wgsl", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	_, err = m.Lower("a.wgsl")
	if _, ok := errors.AsType[reflect.Diagnostics](err); !ok || !strings.HasPrefix(err.Error(), "a.wgsl:3:") || !strings.Contains(err.Error(), "limit of 127") {
		t.Errorf("got %.200v", err)
	}
}

// checkLowering requires a module to lower to valid WGSL, unless that passes a limit, and its edits to apply.
func checkLowering(t *testing.T, m *reflect.Module) {
	t.Helper()
	l, err := m.Lower("case.wgsl")
	if err == nil {
		_, err = reflect.Parse("lowered.wgsl", []byte(l.Source))
	}
	if err == nil {
		_, err = l.Edited(l.Native)
	}
	if err != nil && !strings.Contains(err.Error(), "limit") {
		t.Errorf("%s: %v\n%s", m.Name, err, m.Source)
	}
}

// TestCorpusLowers lowers each valid case as it is, and some also with comments among its tokens, and with hardly a space.
func TestCorpusLowers(t *testing.T) {
	var cases []corpusCase
	for _, file := range []string{"compilers.jsonl.gz", "execution.jsonl.gz"} {
		cases = append(cases, testenv.Corpus[corpusCase](t, file)...)
	}
	cases = append(cases, slices.DeleteFunc(testenv.Corpus[corpusCase](t, "cts.jsonl.gz"), func(c corpusCase) bool { return !c.Valid })...)
	const comment = " /* if break (, */ // { >\r\n"
	scatter := strings.NewReplacer(" ", comment, "(", "("+comment, ")", comment+")", ",", comment+",", ";", comment+";")
	comments, spaces := regexp.MustCompile(`//.*`), regexp.MustCompile(`\s*([(){};,:@!-])\s*`)
	for i, c := range cases {
		sources := []string{c.Source}
		if i%8 == 0 && len(c.Source) < 4000 {
			bare := comments.ReplaceAllString(c.Source, "")
			sources = append(sources, scatter.Replace(bare), spaces.ReplaceAllString(bare, "$1"))
		}
		for form, source := range sources {
			if m, err := reflect.Parse(c.Name, []byte(source)); err == nil {
				checkLowering(t, m)
			} else if form == 0 {
				t.Error(err)
			}
		}
	}
}
