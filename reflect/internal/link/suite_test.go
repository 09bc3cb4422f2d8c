package link

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

func suite[Case any](t *testing.T, name string) (cases []Case) {
	data, err := os.ReadFile(testenv.CorpusFile(t, "wesl/"+name))
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatalf("%s has %d cases: %v", name, len(cases), err)
	}
	return cases
}

func TestSuiteImportSyntax(t *testing.T) {
	type syntaxCase struct {
		Src   string
		Fails bool
	}
	for _, c := range suite[syntaxCase](t, "importSyntaxCases.json") {
		if _, errs := syntax.Parse(diag.NewFile("main.wesl", c.Src), syntax.WESL(nil)); errs.HasErrors() != c.Fails {
			t.Errorf("%s: should fail: %v, got: %v", c.Src, c.Fails, errs)
		}
	}
}

// outdated has the cases that the specification now refuses, and the error.
var outdated = map[string]string{"uninitialized override": "has no default"}

func TestSuiteLinking(t *testing.T) {
	type linkCase struct {
		Name, ExpectedWgsl string
		WeslSrc            map[string]string
	}
	for _, c := range append(suite[linkCase](t, "importCases.json"), suite[linkCase](t, "conditionalTranslationCases.json")...) {
		t.Run(c.Name, func(t *testing.T) {
			shader, err := folder(c.WeslSrc, nil).Link("main.wgsl")
			if want, ok := outdated[c.Name]; ok {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want an error with %q", err, want)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			want, errs := syntax.Parse(diag.NewFile("expected", c.ExpectedWgsl), syntax.WGSL)
			if errs != nil {
				t.Fatal(errs)
			}
			if !slices.Equal(declarations(shader.Tree), declarations(want)) {
				t.Errorf("got\n%s\nwant\n%s", shader.Tree.Source.Text, c.ExpectedWgsl)
			}
		})
	}
}

var (
	wordOrSign    = regexp.MustCompile(`\w+|\S`)
	trailingComma = regexp.MustCompile(`, ([)}])`)
)

// declarations returns the parts of a module whatever their order and layout.
func declarations(file *syntax.File) (parts []string) {
	add := func(n syntax.Node) {
		spaced := strings.Join(wordOrSign.FindAllString(file.Text(n.Node().Span), -1), " ")
		parts = append(parts, trailingComma.ReplaceAllString(spaced, "$1"))
	}
	for _, d := range file.Directives {
		add(d)
	}
	for _, d := range file.Decls {
		add(d)
	}
	slices.Sort(parts)
	return parts
}
