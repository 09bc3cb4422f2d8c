package uniformity

import "github.com/wgslgen/wgslgen/reflect/internal/syntax"

// A node stands for "this value, or control flow here, is uniform". An edge
// leads to what that depends on.
type node int32

// The nodes that every function has. After them come two for each parameter.
const (
	none       node = iota
	nonUniform      // depends on nothing and is false
	start           // control flow as the function is entered
	firstParam
)

// paramValue is a parameter itself: for a pointer, where it points.
func paramValue(i int) node { return firstParam + 2*node(i) }

// paramContents is what a pointer parameter points at, as the function is entered.
func paramContents(i int) node { return paramValue(i) + 1 }

// A step is how a node shows in the chain that explains a failure.
type step struct {
	kind stepKind
	span syntax.Span
}

type stepKind uint8

const (
	silent stepKind = iota
	condition
	assignment
	argument // a pointer that a call writes through
	returned
	input
	inputStruct
	mutableRead
	callResult
)

// A graph has the nodes of one function.
type graph struct {
	nodes []vertex
	edges []edge // the first is not used
	epoch int32
	queue []node
	work  int // on the module so far
}

// maxWork bounds the steps for a module. They are linear in its size, but the
// depth of nesting or the number of pointer parameters can multiply them.
const maxWork = 1 << 27

// tooComplex is the panic of an analysis that is past maxWork.
type tooComplex struct{}

func (g *graph) spend(steps int) {
	g.work += steps
	if g.work > maxWork {
		panic(tooComplex{})
	}
}

type vertex struct {
	step
	out, in int32 // the heads of its lists of edges
	visited int32 // the epoch of the last search that met it
	because node  // the next on a shortest path to nonUniform, or none
}

type edge struct {
	from, to        node
	nextOut, nextIn int32
}

func (g *graph) reset(params int) {
	g.nodes, g.edges = g.nodes[:0], append(g.edges[:0], edge{})
	for range paramValue(params) {
		g.nodes = append(g.nodes, vertex{})
	}
}

// add returns a new node that depends on others.
func (g *graph) add(s step, on ...node) node {
	n := node(len(g.nodes))
	g.nodes = append(g.nodes, vertex{step: s})
	for _, to := range on {
		g.link(n, to)
	}
	return n
}

func (g *graph) link(from, to node) {
	if to == none {
		return
	}
	g.spend(6) // an edge takes memory too
	f, t, e := &g.nodes[from], &g.nodes[to], int32(len(g.edges))
	g.edges = append(g.edges, edge{from, to, f.out, t.in})
	f.out, t.in = e, e
}

// both returns a node that is uniform if a and b are. It leaves out start: every
// other node depends on that, or on an argument, which does.
func (g *graph) both(a, b node) node {
	switch {
	case a == b, b == none, b == start && a != none:
		return a
	case a == none, a == start:
		return b
	}
	return g.add(step{}, a, b)
}

// spread marks every node that depends on nonUniform.
func (g *graph) spread() {
	g.queue = append(g.queue[:0], nonUniform)
	for i := 0; i < len(g.queue); i++ {
		n := g.queue[i]
		for e := g.nodes[n].in; e != 0; e = g.edges[e].nextIn {
			if from := g.edges[e].from; g.nodes[from].because == none {
				g.nodes[from].because = n
				g.queue = append(g.queue, from)
			}
		}
	}
}

// varies reports, after spread, whether n may not be uniform.
func (g *graph) varies(n node) bool { return g.nodes[n].because != none }

// forget makes every node new to search.
func (g *graph) forget() { g.epoch++ }

// search returns n and what it depends on, but for what was found since forget.
// The result lasts until the next search.
func (g *graph) search(n node) []node {
	g.queue = g.queue[:0]
	g.enqueue(n)
	for i := 0; i < len(g.queue); i++ {
		for e := g.nodes[g.queue[i]].out; e != 0; e = g.edges[e].nextOut {
			g.enqueue(g.edges[e].to)
		}
	}
	return g.queue
}

func (g *graph) enqueue(n node) {
	g.spend(1)
	if v := &g.nodes[n]; v.visited != g.epoch {
		v.visited = g.epoch
		g.queue = append(g.queue, n)
	}
}
