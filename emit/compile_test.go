package emit_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
)

var withCTS = flag.Bool("cts", false, "also generate from the valid cases of the conformance suite")

// generateModule makes a module of some files, generates the package example.com/user/gen
// from a shader folder within it, and returns its folder.
func generateModule(t *testing.T, shaders string, files map[string]string) string {
	t.Helper()
	dir := testenv.WriteFiles(t, t.TempDir(), files)
	pkg, err := emit.Generate(filepath.Join(dir, shaders), emit.Options{Out: filepath.Join(dir, "gen")})
	if err == nil {
		err = errors.Join(pkg.Write(), testenv.UserModule(dir))
	}
	if err != nil {
		t.Fatalf("%.4000v", err)
	}
	return dir
}

// unoptimised spares the compiler its slowest work on the module's own packages.
const unoptimised = "-gcflags=example.com/...=-N -l"

// run runs the program of a module, and returns what it prints.
func run(t *testing.T, dir string) string {
	t.Helper()
	return testenv.Go(t, dir, "run", unoptimised, ".")
}

// typeChecker returns a function that type-checks a package, which is far quicker than building it.
func typeChecker(t *testing.T) func(*emit.Package) error {
	exports := map[string]string{}
	list := testenv.Go(t, testenv.Root(), "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./runtime", "./runtime/impl", "structs")
	for line := range strings.Lines(list) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	return func(pkg *emit.Package) error {
		var files []*ast.File
		for name, source := range pkg.Files {
			file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
		_, err := config.Check("gen", fset, files, nil)
		return err
	}
}

func TestCorpusCompiles(t *testing.T) {
	t.Parallel()
	type corpusCase struct {
		Name, Source string
		Valid        bool
	}
	cases := testenv.Corpus[corpusCase](t, "compilers.jsonl.gz")
	if *withCTS {
		cases = append(cases, testenv.Corpus[corpusCase](t, "cts.jsonl.gz")...)
	}
	check, dir := typeChecker(t), t.TempDir()
	batch := map[string]string{} // some go through the real compiler too, as one package full of clashes
	for i, c := range cases {
		if !c.Valid {
			continue
		}
		pkg, err := emit.Generate(testenv.WriteFiles(t, dir, map[string]string{"shader.wgsl": c.Source}), emit.Options{Package: "gen"})
		if err == nil {
			err = check(pkg)
		}
		if err != nil {
			t.Errorf("%s: %.1000v", c.Name, err)
		} else if i%16 == 0 {
			batch[fmt.Sprintf("%d/shader%d.wgsl", i%5, i)] = c.Source
		}
	}
	module := generateModule(t, ".", batch)
	testenv.Go(t, module, "vet", "./gen")
	testenv.Go(t, module, "build", unoptimised, "./gen")
}

// What Go, its tools or a file system could take for something else.
var (
	awkwardNames = strings.Fields(`T t g p m o s gpu desc structs func range len string error init main Main pass_ mesh work
		options instances targets same Bindings Apply Depth Attachments Location0 VertexLayout TailOffset Draw Color ColorTargets HasColor
		Targets Group Module Overrides Vertex Instance a A a_ _a a_b aB AB A_B a1 a_1 A2 NewA AddA ADesc AGroup AGroupLayout AModule
		fs_a vs_a cs_a fs vs fs_1 _1 X1 光 X光 é É e` + "\u0301" + ` ß ǅ Ⅷ नमस्ते a·b a‿b ϒ`)
	awkwardComments = []string{
		"", "//go:build ignore", "//go:generate false", "// +build ignore", "//+build linux", "//line x.go:1", "//export f", "//nolint",
		"/* */ // */", "/*\n//go:embed x\n+build x\n*/", "// `raw` \"quoted\" \\", "// \ufeff \u202e \x01 \x7f \ufffd", "// %s %!d",
		"//\n//   - a list\n//\n//\tcode\n// # Heading\n// Deprecated: no", "// import (\n// \"C\"\n// )", "// ''a'' ``b``",
	}
	awkwardFiles = []string{
		"a", "A", "a_test", "a_linux", "a_js_wasm", "_a", "1", "-", "a b", "a-b", "a/b", "b/a", "é", "e\u0301", "光", "🙂", "wgslgen", "aux",
		"t", "color", "main", "a.vert", "a.frag", "go:build", "internal/a", "testdata/a", "a`b", strings.Repeat("long", 50),
	}
)

// awkwardShader is a shader whose names, $0 and up, and comments, each #, are to be filled in.
const awkwardShader = `#
struct $0 {
#
$1: vec3f, $2: f32, $3: array<u32> }
#
const $4 = vec2(1, ?);
#
override $5: f32;
#
@group(0) @binding(?) var<storage> $6: $0;
//wgslgen:dynamic
@group(?) @binding(4) var<uniform> $7: vec4f;
#
@group(1) @binding(5) var $8: texture_2d<f32>;
struct $9 { @location(0) $1: vec4f, @location(1) $2: vec4f }
#
@vertex fn $a(in: $9, @location(2) $b: f32,
//wgslgen:instance
@location(3) $c: f32) -> @builtin(position) vec4f { return $7 * $5 * $6.$2; }
#
@fragment fn $d() -> $9 { return $9(textureLoad($8, vec2(0), ?), $7); }
@fragment fn $e(@location(0) uv: vec2f) -> @location(?) vec4f { return $7 * $5 * textureLoad($8, vec2(0), 0); }
#
@compute @workgroup_size(1) fn $f() { _ = $6.$2; _ = $7; _ = $5; }
`

func awkwardFolder(r *rand.Rand, files int) map[string]string {
	folder := map[string]string{}
	for _, i := range r.Perm(len(awkwardFiles))[:files] {
		text := awkwardShader
		for j, name := range r.Perm(len(awkwardNames))[:16] {
			text = strings.ReplaceAll(text, fmt.Sprintf("$%x", j), awkwardNames[name])
		}
		var source strings.Builder
		for _, c := range text {
			switch c {
			case '#':
				source.WriteString(awkwardComments[r.IntN(len(awkwardComments))])
			case '?':
				fmt.Fprint(&source, r.IntN(3))
			default:
				source.WriteRune(c)
			}
		}
		name := awkwardFiles[i]
		if runtime.GOOS == "windows" { // which has no such files
			name = strings.NewReplacer("aux", "aux1", ":", "").Replace(name)
		}
		folder[name+".wgsl"] = source.String()
	}
	return folder
}

func TestAwkwardNamesCompile(t *testing.T) {
	t.Parallel()
	check := typeChecker(t)
	for seed := range uint64(60) {
		dir := testenv.WriteFiles(t, t.TempDir(), awkwardFolder(rand.New(rand.NewPCG(seed, 0)), 1+int(seed%5)))
		pkg, err := emit.Generate(dir, emit.Options{Package: "gen"})
		if err == nil {
			err = check(pkg)
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if again, _ := emit.Generate(dir, emit.Options{Package: "gen"}); !maps.EqualFunc(pkg.Files, again.Files, bytes.Equal) {
			t.Fatalf("seed %d: a second run gives other output", seed)
		}
		for name, source := range pkg.Files {
			if formatted, _ := format.Source(source); !bytes.Equal(formatted, source) {
				t.Fatalf("seed %d: gofmt changes %s:\n%s", seed, name, source)
			}
		}
	}

	folder := awkwardFolder(rand.New(rand.NewPCG(1, 1)), len(awkwardFiles))
	module := generateModule(t, ".", folder)
	testenv.Go(t, module, "vet", "./gen")
	if ignored := testenv.Go(t, module, "list", "-f", "{{.IgnoredGoFiles}}{{.TestGoFiles}}", "./gen"); ignored != "[][]" {
		t.Errorf("files are left out of the build: %s", ignored)
	}
	if commands := testenv.Go(t, module, "generate", "-n", "./gen"); commands != "" {
		t.Errorf("go generate would run a shader's comments: %s", commands)
	}
}

func TestHugeTypesCompile(t *testing.T) {
	t.Parallel()
	doubling := "const c0 = array(1, 2);\n"
	for i := 1; i <= 12; i++ {
		doubling += fmt.Sprintf("const c%d = array(c%d, c%[2]d);\n", i, i-1)
	}
	testenv.Go(t, generateModule(t, ".", map[string]string{"doubling.wgsl": doubling, "huge.wgsl": `
		struct Largest { a: array<vec4f, 8388608> }
		struct TooLarge { a: array<vec4f, 134217727> }
		struct Padded { @size(2000000000) a: f32, b: array<f32> }
		@group(0) @binding(0) var<storage> largest: Largest;
		@group(0) @binding(1) var<storage> too_large: TooLarge;
		@group(0) @binding(2) var<storage> padded: Padded;
		@group(0) @binding(3) var<storage> elements: array<Largest>;
		@group(0) @binding(2147483647) var<uniform> many: array<array<vec4f, 60000>, 2000>;
		@group(2147483647) @binding(0) var<uniform> far: f32;
		@compute @workgroup_size(1) fn main() { _ = &largest; _ = &too_large; _ = &padded; _ = &elements; _ = &many; }
		@compute @workgroup_size(1) fn other() { _ = far; }
		@fragment fn wide() -> @location(2147483647) f32 { return 0; }`,
	}), "build", unoptimised, "./gen")
}
