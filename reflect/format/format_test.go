package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

func formatted(t testing.TB, src string) string {
	t.Helper()
	out, err := Source("a.wesl", []byte(src))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, src)
	}
	return string(out)
}

func standard(t testing.TB) string {
	src, err := os.ReadFile("testdata/standard.wesl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(src), "\r\n", "\n")
}

// The standard form comes back, whatever blank space is put before and between the tokens of its lines.
func TestStandardForm(t *testing.T) {
	want := standard(t)
	pieces, faults := syntax.Pieces(diag.NewFile("standard.wesl", want))
	if faults != nil {
		t.Fatal(faults)
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var messy strings.Builder
		var end int32
		for _, piece := range pieces {
			gap := want[end:piece.Span.Start]
			if breaks := strings.Count(gap, "\n"); breaks > 0 {
				gap = strings.Repeat(" \n", breaks*breaks)
			}
			messy.WriteString(gap + []string{"", " ", "\t", "   \u200e"}[random.IntN(4)] + want[piece.Span.Start:piece.Span.End])
			end = piece.Span.End
		}
		if diff := cmp.Diff(want, formatted(t, messy.String())); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
		}
	}
}

func TestEdges(t *testing.T) {
	long := "const " + strings.Repeat("x", maxAligned) + " = 1; // long\n"
	for _, c := range []struct{ name, src, want string }{
		{"empty", " \n\n", ""},
		{"tight", "fn f(a:i32)->i32{return a*-1;}", "fn f(a: i32) -> i32 { return a * -1; }\n"},
		{"template before =", "var a:vec2<f32>=b<c>(1);", "var a: vec2<f32> = b<c>(1);\n"},
		{"only a comment", "\n\n  // a  \t", "// a\n"},
		{"CRLF", "fn f(){\r\n// a\r\n\r\n\r\n}", "fn f() {\r\n    // a\r\n\r\n}\r\n"},
		{"a stray CRLF", "const a=1;\nconst b=2;\r\n", "const a = 1;\nconst b = 2;\n"},
		{"byte-order mark", "\ufeff const a=1;", "\ufeffconst a = 1;\n"},
		{"rare line breaks", "// a\rconst a=1;// b\u2028const b=2;", "// a\nconst a = 1; // b\nconst b = 2;\n"},
		{"a long line", "const a=1;// a\n" + long, "const a = 1; // a\n" + long},
		{"not valid", "const a:u32=missing;", "const a: u32 = missing;\n"},
	} {
		if got := formatted(t, c.src); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for src, want := range map[string]string{
		"const a = 1\nconst b = 2;":           "a.wgsl:1:12: expected `;`",
		"@if(false) fn f() { let = 1; }":      "a.wgsl:1:25",
		"struct S {}":                         "at least one member",
		"\xff\xfea\x00":                       "UTF-16",
		"const a=" + strings.Repeat("(", 999): "past the limit",
	} {
		out, err := Source("a.wgsl", []byte(src))
		if _, ok := errors.AsType[diag.List](err); !ok || out != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %q and %.200v, want an error with %q", src, out, err, want)
		}
	}
}

// outline returns what formatting must keep: each piece, and whether a line break or a blank line parts it from the last.
func outline(src string) (all []string, ok bool) {
	src = strings.TrimPrefix(src, byteOrderMark)
	file := diag.NewFile("", src)
	pieces, faults := syntax.Pieces(file)
	lastLine := 0
	for i, piece := range pieces {
		breaks := 0
		if i > 0 {
			breaks = min(file.At(piece.Span).Line()-lastLine, 2)
		}
		lastLine = file.At(diag.Span{Start: piece.Span.End - 1, End: piece.Span.End}).Line()
		all = append(all, fmt.Sprint(breaks, piece.Class, " ", strings.TrimRight(src[piece.Span.Start:piece.Span.End], " \t")))
	}
	return all, faults == nil
}

// checkKept formats a shader that parses, and checks that only white space changes, and nothing the second time.
func checkKept(t *testing.T, name, src string) (parses bool) {
	before, parses := outline(src)
	if !parses {
		return false
	}
	once := formatted(t, src)
	if after, _ := outline(once); !slices.Equal(before, after) {
		t.Fatalf("%s: more than white space changed:\n%s", name, cmp.Diff(before, after))
	}
	if twice := formatted(t, once); twice != once {
		t.Fatalf("%s: a second run changed it:\n%s", name, cmp.Diff(once, twice))
	}
	return true
}

func TestCorpus(t *testing.T) {
	type module struct {
		Name, Source string
		Valid        bool
	}
	for _, name := range []string{"cts.jsonl.gz", "compilers.jsonl.gz", "execution.jsonl.gz"} {
		count := 0
		for _, c := range testenv.Corpus[module](t, name) {
			if checkKept(t, c.Name, c.Source) {
				count++
			} else if c.Valid {
				t.Errorf("%s is valid, but was refused", c.Name)
			}
		}
		t.Logf("%s: %d modules", name, count)
	}
	for _, name := range []string{"conditionalTranslationCases", "importCases"} {
		data, err := os.ReadFile(testenv.CorpusFile(t, "wesl/"+name+".json"))
		var cases []struct {
			Name    string
			WeslSrc map[string]string
		}
		err = errors.Join(err, json.Unmarshal(data, &cases))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			for _, src := range c.WeslSrc {
				checkKept(t, c.Name, src)
			}
		}
	}
}

func FuzzSource(f *testing.F) {
	f.Add(standard(f))
	f.Add("const a=b<c<d>>(- -1. .x)--e&*f;/*\r\n*/")
	f.Fuzz(func(t *testing.T, src string) { checkKept(t, "the input", src) })
}

func TestExamplesAreFormatted(t *testing.T) {
	examples, count := os.DirFS(filepath.Join(testenv.Root(), "examples")), 0
	err := fs.WalkDir(examples, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".wgsl") && !strings.HasSuffix(path, ".wesl") {
			return err
		}
		count++
		src, err := fs.ReadFile(examples, path)
		if err == nil && formatted(t, string(src)) != string(src) {
			t.Errorf("examples/%s is not formatted: run go tool wgslgen fmt -w examples, and then go generate", path)
		}
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("read %d shaders: %v", count, err)
	}
}
