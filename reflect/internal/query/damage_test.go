package query

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// askEverything fails the test if a question panics, or an answer points outside the text.
func askEverything(t *testing.T, text string, offset int) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("at %d of %q", offset, text)
			panic(cause)
		}
	}()
	file, _ := open(strings.ReplaceAll(text, "‸", ""))
	if file == nil {
		return
	}
	source := file.Source()
	at := int32(min(offset, len(source.Text)))
	spans := append(file.Inactive(), file.Complete(at).Word, diag.Span{End: file.AfterImports()})
	file.CallAt(at)
	for i, n := range file.Names() {
		spans = append(spans, n.At.Span)
		if i%8 == offset%8 && (n.Declared.File == nil || n.Declared.File == source) {
			file.Describe(n)
		}
	}
	for _, s := range file.Outline() {
		spans = append(spans, s.At, diag.Span{Start: s.Whole.Start, End: s.At.Start}, diag.Span{Start: s.At.End, End: s.Whole.End})
	}
	for _, h := range file.Hints() {
		spans = append(spans, diag.Span{End: h.Offset})
	}
	for _, s := range spans {
		if s.Start < 0 || s.Start > s.End || int(s.End) > len(source.Text) {
			t.Fatalf("the span %v is not in %q", s, text)
		}
	}
}

const sampler = `import package::lib::light::{Light, lights as all, shine}; @if(off) import super::lib::light::*;
enable f16; diagnostic(off, derivative_uniformity);
public struct S { @align(16) @size(32) a: array<vec2f, N>, @if(on) @location(0) @interpolate(flat) b: u32, @else @builtin(position) c: vec4f }
alias A = atomic<u32>; const N = 2; const_assert N > 1; @id(1) override o: f32 = 1;
@group(0) @binding(1) var t: texture_2d<f32>; @group(0) @binding(2) var s: sampler; var<workgroup> w: A;
@if(x || y) { fn g(p: ptr<function, S>, t: texture_2d<f32>) -> @location(0) f32 { return (*p).a[0].x; } }
@compute @workgroup_size(N, 1) fn f(@builtin(local_invocation_id) id: vec3u) {
    var v = S(); let p = &v; const c = mat2x2(1, 2, 3, 4)[0].yx; p.a[id.x].y += -g(p, t) * bitcast<f32>(1u << 2);
    //wgslgen:print all[0].tint, package::lib::light::PI
    for (var i = 0; i < 2 && true; i++) { if i == 1 { continue; } else if !false { break; } else { _ = textureSampleLevel(t, s, c, 0); } }
    @if(on) { let q = atomicAdd(&w, 1); } @elif(z) let q = 2;
    loop { switch q { case 1, 2: { discard; } default { return; } } continuing { break if shine(all[0], vec3()).x > o; } }
    while false {}
}`

var word = regexp.MustCompile(`\w+|\s+|.`)

// damage drops, repeats and replaces some words of a text. It returns the offset of the last change too.
func damage(text string, random *rand.Rand) (string, int) {
	words, others, at := word.FindAllString(text+" ", -1), word.FindAllString(sampler, -1), 0
	for range 1 + random.IntN(4) {
		at = random.IntN(len(words))
		end, other := min(at+random.IntN(4), len(words)), random.IntN(len(others)-4)
		if random.IntN(8) == 0 {
			end = len(words)
		}
		words = append(slices.Replace(words, at, end, others[other:other+random.IntN(4)]...), " ")
	}
	return strings.Join(words, ""), len(strings.Join(words[:at], ""))
}

func TestDamagedShaders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text, at := damage(sampler, random)
		askEverything(t, text, at)
	}
}

func TestDamagedCorpus(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i, c := range testenv.Corpus[corpusCase](t, "cts.jsonl.gz") {
		if i%10 == 0 && len(c.Source) < 1<<12 {
			askEverything(t, c.Source, random.IntN(len(c.Source)+1))
			text, at := damage(c.Source, random)
			askEverything(t, text, at)
		}
	}
}

// TestValidShaders requires recovery to change nothing where there is no error, and every name to have its meaning.
func TestValidShaders(t *testing.T) {
	for i, c := range testenv.Corpus[corpusCase](t, "cts.jsonl.gz") {
		if !c.Valid || i%5 != 0 || len(c.Source) > 1<<12 {
			continue
		}
		file, _ := open(c.Source)
		strict, _ := syntax.Parse(file.Source(), syntax.WGSL)
		if !slices.Equal(nodesOf(strict), nodesOf(file.usual.Own)) {
			t.Fatalf("recovery changes the tree of\n%s", c.Source)
		}
		file.usual.walk(func(n syntax.Node) {
			name := syntax.NameOf(n)
			switch n := n.(type) {
			case *syntax.Ident:
				name = n.Name
			case *syntax.Selector:
				name = n.Name
			}
			if name.Symbol != 0 && !slices.ContainsFunc(file.Names(), func(n ide.Name) bool { return n.At.Span == name.Span }) {
				t.Fatalf("%s has no meaning in\n%s", file.Source().At(name.Span), c.Source)
			}
		})
	}
}

type corpusCase struct {
	Source string
	Valid  bool
}

func nodesOf(tree *syntax.File) (nodes []syntax.Base) {
	for _, d := range tree.Decls {
		syntax.Walk(d, func(n syntax.Node) bool {
			nodes = append(nodes, *n.Node())
			return true
		})
	}
	return nodes
}

func FuzzQuestions(f *testing.F) {
	f.Add(sampler, uint16(400))
	f.Fuzz(func(t *testing.T, text string, offset uint16) { askEverything(t, text, int(offset)) })
}
