package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	programs  = flag.Int("programs", 16, "how many random programs to try")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random program")
)

// TestRandomPrograms compares the GPU with Go on programs that are full of side effects.
func TestRandomPrograms(t *testing.T) {
	dev := openDevice(t)
	for seed := *firstSeed; seed < *firstSeed+uint64(*programs); seed++ {
		source, want := randomProgram(seed)
		got, err := compute(t.Context(), dev, source, len(want), buffer{Binding: 2, Before: make([]byte, 256)})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("seed %d: got %v, want %v; the error is %v\n%s", seed, got, want, err, source)
		}
	}
}

// Every program starts so. Functions name only the Box called open, and get the others by
// pointer, at most one in each address space, so no program breaks the rules on aliasing.
const randomPrelude = prelude + `
struct Cell { k: i32, v: vec4i }
struct Box { n: i32, list: array<i32, 4>, cells: array<Cell, 2> }
var<private> trace: i32;
var<private> open: Box;
var<private> own: Box;
var<workgroup> near: Box;
@group(0) @binding(2) var<storage, read_write> far: Box;

fn tick(x: i32) -> i32 {
  trace = trace * 31 + x + 1;
  open.n = open.n + 1;
  open.list = array(x, trace, open.list[0], open.list[1]);
  open.cells[1].v += vec4(trace);
  return (trace >> 2) & 15;
}

fn digest(b: Box) -> i32 {
  var d = b.n;
  for (var i = 0; i < 4; i++) { d = d * 31 + b.list[i]; }
  for (var i = 0; i < 2; i++) {
    d = d * 31 + b.cells[i].k;
    for (var j = 0; j < 4; j++) { d = d * 31 + b.cells[i].v[j]; }
  }
  return d;
}
`

// A machine runs a program in Go.
type machine struct {
	trace  int32
	open   []int32
	names  map[*variable][]int32 // the memory of a variable, or that a pointer points to
	result int32
}

func (m *machine) tick(x int32) int32 {
	m.trace = m.trace*31 + x + 1
	m.open[0]++
	copy(m.open[1:], []int32{x, m.trace, m.open[1], m.open[2]})
	for i := range m.open[11:] {
		m.open[11+i] += m.trace
	}
	return m.trace >> 2 & 15
}

func digest(memory []int32) (d int32) {
	for _, word := range memory {
		d = d*31 + word
	}
	return d
}

// A function is one that a writer has made.
type function struct {
	name   string
	params []*variable
	body   statement
}

// A writer makes random WGSL, and for each piece of it a Go function that does the same.
type writer struct {
	*rand.Rand
	functions []*function
	scope     []*variable
	serial    int      // of the last name
	shadows   []string // module-scope names that the function's locals may take
	calls     int      // how many more calls the function may make: drivers inline them all
	exits     exits
}

func pick[T any](w *writer, from ...T) T { return from[w.IntN(len(from))] }

// randomProgram returns a shader for compute, and what it must leave in out.
func randomProgram(seed uint64) (source string, want []int32) {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	boxes := []*variable{
		{name: "open", shape: box, space: "private", named: true},
		{name: "own", shape: box, space: "private"},
		{name: "near", shape: box, space: "workgroup"},
		{name: "far", shape: box, space: "storage"},
	}
	source = randomPrelude
	for range 2 {
		w.scope, w.shadows, w.calls, w.exits = boxes[:1:1], []string{"own", "near", "far"}, 1, exits{returns: true}
		source += w.function()
	}
	w.scope, w.shadows, w.calls, w.exits = slices.Clone(boxes), nil, 2, exits{}
	main := w.statements(4, 2)
	source += "\n@compute @workgroup_size(1) fn main() {\n" + main.text + "out[0] = trace;\n"

	m := &machine{names: map[*variable][]int32{}}
	for _, b := range boxes {
		m.names[b] = make([]int32, box.words)
	}
	m.open = m.names[boxes[0]]
	main.run(m)
	want = []int32{m.trace}
	for i, b := range boxes {
		source += fmt.Sprintf("out[%d] = digest(%s);\n", 1+i, b.name)
		want = append(want, digest(m.names[b]))
	}
	return source + "}\n", want
}

// function adds a function that takes numbers and pointers, and returns its text.
func (w *writer) function() string {
	f := &function{name: fmt.Sprint("f", len(w.functions))}
	var params []string
	spaces := []string{"function", "private", "workgroup", "storage"}
	w.Shuffle(len(spaces), func(i, j int) { spaces[i], spaces[j] = spaces[j], spaces[i] })
	for _, space := range spaces[:1+w.IntN(3)] {
		p, typ := &variable{name: w.name(), shape: number}, "i32"
		if w.IntN(4) > 0 {
			p.shape, p.space, p.pointer = pick(w, number, vector, list, cell, cells, box), space, true
			typ = fmt.Sprintf("ptr<%s, %s%s>", space, p.shape.name, map[string]string{"storage": ", read_write"}[space])
		}
		f.params, w.scope, params = append(f.params, p), append(w.scope, p), append(params, p.name+": "+typ)
	}
	f.body = sequence(w.statements(2, 1), w.returning(2))
	w.functions = append(w.functions, f)
	return fmt.Sprintf("\nfn %s(%s) -> i32 {\n%s}\n", f.name, strings.Join(params, ", "), f.body.text)
}

// name returns a name for a local.
func (w *writer) name() string {
	if len(w.shadows) > 0 && w.IntN(3) == 0 {
		name := w.shadows[0]
		w.shadows = w.shadows[1:]
		return name
	}
	w.serial++
	return fmt.Sprint("x", w.serial)
}
