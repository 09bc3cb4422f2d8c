package emit_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

var layoutSeed = flag.Uint64("seed", 1, "the seed of the random structs")

// A shape is a random WGSL type. It knows the paths to its numbers, and nothing
// of where they lie: only the device and the generated Go decide that.
type shape struct {
	wgsl   string
	leaves []leaf
}

// A leaf is one number in a shape.
type leaf struct{ wgsl, goPath, scalar string }

// within adds the leaves of a part of s.
func (s *shape) within(wgsl, goPath string, part shape) {
	for _, l := range part.leaves {
		s.leaves = append(s.leaves, leaf{wgsl + l.wgsl, goPath + l.goPath, l.scalar})
	}
}

type shapeMaker struct {
	*rand.Rand
	scalars []string // the floats first
	floats  int
	structs int
	uniform bool // the types must suit a uniform buffer
	source  strings.Builder
}

func (m *shapeMaker) any(depth int) shape {
	scalar := m.scalars[m.IntN(len(m.scalars))]
	number := func() shape { return shape{scalar, []leaf{{scalar: scalar}}} }
	var s shape
	switch kind := m.IntN(4 + min(depth, 1)*3); kind {
	case 0:
		return number()
	case 1, 2:
		n := 2 + m.IntN(3)
		s.wgsl = fmt.Sprintf("vec%d<%s>", n, scalar)
		for i := range n {
			s.within(index(i), index(i), number())
		}
	case 3:
		columns, rows := 2+m.IntN(3), 2+m.IntN(3)
		scalar = m.scalars[m.IntN(m.floats)]
		s.wgsl = fmt.Sprintf("mat%dx%d<%s>", columns, rows, scalar)
		for i := range columns * rows {
			wgsl, goPath := index(i/rows)+index(i%rows), index(i)
			if rows == 3 {
				goPath = wgsl
			}
			s.within(wgsl, goPath, number())
		}
	case 4:
		elem, n := m.any(depth-1), 1+m.IntN(3)
		if m.uniform && !strings.HasPrefix(elem.wgsl, "S") { // its stride must be a multiple of 16
			elem = m.structure(depth-1, "")
		}
		s.wgsl = fmt.Sprintf("array<%s, %d>", elem.wgsl, n)
		for i := range n {
			s.within(index(i), index(i), elem)
		}
	default:
		return m.structure(depth-1, "")
	}
	return s
}

func index(i int) string { return fmt.Sprintf("[%d]", i) }

// structure declares a struct, with a last member after the random ones if that is not empty.
func (m *shapeMaker) structure(depth int, last string) shape {
	var s shape
	var members strings.Builder
	for i := range 1 + m.IntN(4) {
		member := m.any(depth)
		if m.IntN(3) == 0 || m.uniform && (i == 0 || strings.ContainsAny(member.wgsl[:1], "Sa")) { // no less than that of any struct within
			fmt.Fprintf(&members, "@align(%d) ", 16<<depth)
		}
		if m.IntN(4) == 0 && !strings.Contains(member.wgsl, "S") && !strings.Contains(member.wgsl, "array") {
			fmt.Fprintf(&members, "@size(%d) ", 8*len(member.leaves)+m.IntN(20))
		}
		fmt.Fprintf(&members, "m%d: %s, ", i, member.wgsl)
		s.within(fmt.Sprintf(".m%d", i), fmt.Sprintf(".M%d", i), member)
	}
	m.structs++
	s.wgsl = fmt.Sprintf("S%d", m.structs)
	fmt.Fprintf(&m.source, "struct %s { %s%s }\n", s.wgsl, &members, last)
	return s
}

// newCase returns a shader that copies each number of a struct with a runtime-sized tail, and of
// two uniforms, into a list, and numbers those of another struct. It also returns the Go that checks both.
func (m *shapeMaker) newCase(n int) (wgsl, goCode string) {
	m.source.Reset()
	m.uniform = true
	uniform := m.structure(1, "")
	m.uniform = false
	elem := m.any(1)
	head := m.structure(2, "tail: array<"+elem.wgsl+">")
	var all shape
	all.within("", "head", head)
	for i := range 2 {
		all.within(".tail"+index(i), "tail"+index(i), elem)
	}
	fmt.Fprintf(&m.source, `
		//wgslgen:group Case%d
		@group(0) @binding(0) var<storage> input: %s;
		@group(0) @binding(1) var<storage, read_write> output: %[2]s;
		@group(0) @binding(2) var<storage, read_write> seen: array<f32>;
		@group(0) @binding(3) var<uniform> fixed: %[3]s;
		//wgslgen:dynamic
		@group(0) @binding(4) var<uniform> varied: %[3]s;
		@compute @workgroup_size(1) fn case%[1]d() {`, n, head.wgsl, uniform.wgsl)
	var pointers []string
	for i, l := range all.leaves {
		fmt.Fprintf(&m.source, "\nseen[%d] = f32(input%s); output%[2]s = %s(%d);", i, l.wgsl, l.scalar, 2000-i)
		pointers = append(pointers, "&"+l.goPath)
	}
	for _, name := range []string{"fixed", "varied"} {
		for _, l := range uniform.leaves {
			fmt.Fprintf(&m.source, "\nseen[%d] = f32(%s%s);", len(pointers), name, l.wgsl)
			pointers = append(pointers, "&"+name+l.goPath)
		}
	}
	return m.source.String() + "}\n", fmt.Sprintf(`{
		var group gen.Case%dGroup
		head, tail := zero(group.Input)
		var fixed, varied gen.%[4]s
		run(%[1]d, head, tail, []any{%s}, %d, &group.Input, &group.Output, &group.Seen, func(g *gpu.Graph) {
			group.Fixed = gpu.NewBufferOf(dev, fixed)
			gen.AddCase%[1]d(g, group, &varied, gpu.Workgroups(1))
		})
	}
	`, n, strings.Join(pointers, ", "), len(all.leaves), uniform.wgsl)
}

var leafPointer = regexp.MustCompile(`&(head|tail|fixed|varied)[.[]`)

const layoutProgram = `package main

import (
	"context"
	"fmt"
	"log"
	"reflect"

	"example.com/user/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
)

var (
	ctx     = context.Background()
	dev     = must(gpu.Open(ctx, native.Driver{}))
	checked int
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// The tail is long enough to fill out the most aligned of structs.
func zero[H, E any](gpu.Tailed[H, E]) (*H, []E) { return new(H), make([]E, 32) }

func run[H, E any](n int, head *H, tail []E, leaves []any, written int, in, out *gpu.Tailed[H, E], seen *gpu.Array[float32], add func(*gpu.Graph)) {
	for i, leaf := range leaves {
		switch p := leaf.(type) {
		case *float32:
			*p = float32(i + 1)
		case *int32:
			*p = int32(i + 1)
		case *uint32:
			*p = uint32(i + 1)
		case *gpu.Float16:
			*p = gpu.ToFloat16(float32(i + 1))
		}
	}
	*in, *out, *seen = gpu.NewTailed[H, E](dev, len(tail)), gpu.NewTailed[H, E](dev, len(tail)), gpu.NewArray[float32](dev, len(leaves))
	in.Set(*head, tail)
	g := gpu.NewGraph(dev)
	add(g)
	must(0, must(g.Compile(ctx)).Render(nil))
	*head = must(out.Head().Read(ctx))
	copy(tail, must(out.Tail().Read(ctx)))
	for i, saw := range must(seen.Read(ctx)) {
		wrote := fmt.Sprint(reflect.ValueOf(leaves[i]).Elem())
		if checked++; saw != float32(i+1) || i < written && wrote != fmt.Sprint(2000-i) {
			fmt.Printf("case %d, number %d: the shader saw %v, not %d, and Go saw %s, not %d\n", n, i, saw, i+1, wrote, 2000-i)
			return
		}
	}
}

func main() {
	CASES
	fmt.Print(checked, " numbers")
}
`

// TestRandomStructsOnTheDevice has a compute shader confirm every number of random structs, in both directions.
func TestRandomStructsOnTheDevice(t *testing.T) {
	t.Parallel()
	maker, enable := &shapeMaker{Rand: rand.New(rand.NewPCG(*layoutSeed, 0)), scalars: []string{"f32", "i32", "u32"}, floats: 1}, ""
	if info := testenv.Device(t, native.Driver{}).Info(); info.Has("shader-f16") {
		maker.scalars, maker.floats, enable = append([]string{"f16"}, maker.scalars...), 2, "enable f16;\n"
	}
	shaders, cases := map[string]string{}, ""
	for n := range 24 {
		wgsl, goCode := maker.newCase(n)
		shaders[fmt.Sprintf("case%d.wgsl", n)], cases = enable+wgsl, cases+goCode
	}
	dir := testenv.WriteFiles(t, generateModule(t, ".", shaders), map[string]string{"main.go": strings.Replace(layoutProgram, "CASES", cases, 1)})
	out := run(t, dir)
	if want := fmt.Sprint(len(leafPointer.FindAllString(cases, -1)), " numbers"); strings.Contains(out, "case") || !strings.HasSuffix(out, want) {
		for name, source := range shaders {
			if strings.Contains(out, strings.Replace(strings.TrimSuffix(name, ".wgsl"), "case", "case ", 1)+",") {
				structs, _, _ := strings.Cut(source, "//wgslgen")
				t.Log(name, "\n", structs)
			}
		}
		t.Errorf("want %s, got:\n%s", want, out)
	}
}

func TestUnusualShadersOnTheDevice(t *testing.T) {
	t.Parallel()
	testenv.Device(t, native.Driver{})
	if out := run(t, generateModule(t, "shaders", archived(t, "unusual.txtar"))); out != "done" {
		t.Error(out)
	}
}
