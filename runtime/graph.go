package runtime

import (
	"context"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Graph is a frame's passes, in the order they were added, and its targets.
type Graph struct{ sealedGraph }

type sealedGraph = sealed.Box[*frame.Graph]

// Size is a size in pixels.
type Size struct{ Width, Height int }

// Scale returns the size of a target with the option Scale(factor).
func (s Size) Scale(factor float64) Size { return Size(plan.Size(s).Scale(factor)) }

// Mips returns the number of levels in a full mip chain.
func (s Size) Mips() int { return plan.Size(s).Mips() }

// Of returns the size that a texture's view has now, on a screen of this size. It is zero for any other resource.
func (s Size) Of(texture Resource) Size {
	b := bindingOf(texture)
	if b.Object == nil || b.Buffer {
		return Size{}
	}
	return Size(frame.SizeOn(b.Object, plan.Size(s)).Mip(max(b.View.Mip, 0)))
}

// NewGraph returns an empty graph.
func NewGraph(dev *Device) *Graph { return &Graph{sealed.New(frame.NewGraph(dev.inner()))} }

// inner returns the graph, or for a nil or zero one a graph that does not compile.
func (g *Graph) inner() *frame.Graph {
	if inner := sealed.Of(g); inner != nil {
		return inner
	}
	return frame.NewGraph(refusing("the graph is not set: make it with NewGraph"))
}

// Screen returns the image that a frame is rendered to. Passes can draw to it, read it, and write it as a storage texture of
// rgba8unorm or rgba16float: the last two cost a derived copy. It shows the values that they write as they are, unless SRGB is called.
func (g *Graph) Screen() Texture2D[Float] {
	graph := g.inner()
	return Texture2D[Float]{graph.Dev, graph.Screen, plan.View{Resource: &graph.Screen.Resource}}
}

// SRGB makes the screen take linear colours and encode them as sRGB. Call it before Compile.
func (g *Graph) SRGB() {
	if graph := g.inner(); graph.Screen.Format != driver.HDRFormat { // which takes linear colours already
		graph.Screen.Format = graph.Dev.Info.ScreenFormat + "-srgb"
	}
}

// HDR is SRGB, except that on a surface that shows colours brighter than white, the screen takes those too:
// 1 is the white of an ordinary screen. It reports whether the surface does. Call it before Compile.
func (g *Graph) HDR(surface Surface) bool {
	graph := g.inner()
	if s, ok := orNil(surface).(driver.HDRSurface); ok && graph.Dev.Err() == nil && s.HasHDR(graph.Dev.Driver) {
		graph.Screen.Format = driver.HDRFormat
		return true
	}
	graph.Screen.Format = graph.Dev.Info.ScreenFormat
	g.SRGB()
	return false
}

// Sized adds passes that depend on the screen's size: by their number, or by an override. build is called
// with the size of the surface that is being rendered to, whenever that or the size of a target has changed,
// and what it adds replaces what it added before. Compile calls it only if the graph has had a surface already.
// It cannot declare a target that is Persistent or whose Previous frame is read: see [SizeFrom].
func (g *Graph) Sized(build func(Size)) {
	g.inner().Sized(func(size plan.Size) { build(Size(size)) })
}

// Compile checks the graph, reporting every mistake, and then makes its pipelines in parallel. It may run on
// another goroutine than the one that renders. What depends on a function of the screen's size waits for the first Render.
func (g *Graph) Compile(ctx context.Context) (*Frame, error) {
	compiled, err := g.inner().Compile(ctx)
	if err != nil {
		return nil, err
	}
	return &Frame{sealed.New(compiled)}, nil
}

// Run runs the passes of a graph that does not use its screen, once. It does not wait for the GPU, as a later
// read does that. Only targets made with [Keep] outlast it, so leave other results in resources of the device.
// Several goroutines may call it at once. From its second call on, it keeps its plan until the graph changes.
func (g *Graph) Run(ctx context.Context) error { return g.inner().Run(ctx) }
