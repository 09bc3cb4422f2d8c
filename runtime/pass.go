package runtime

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Pass is a unit of work in a graph. Except for Enable, a change to it takes
// effect at the next Compile.
type Pass struct {
	graph *Graph
	off   *atomic.Bool // its own, or that of a Switch
	decl  declaration
}

// declaration is what a frame copies of a pass.
type declaration struct {
	plan.Pass
	pipelines []*Pipeline
	objects   []*object // all that it names
	run       func()    // the draw, dispatch or upload function
	from, to  binding   // of a copy
	err       error
}

// Targets is a generated struct of a pass's targets, or DepthTargets.
type Targets interface {
	// Attachments returns the colour targets by location, with nil for a gap, and the depth target if it is set.
	Attachments() (colors []Resource, depth Texture2D[Depth])
}

// DepthTargets is the targets of a depth-only pass.
type DepthTargets struct{ Depth Texture2D[Depth] }

// Attachments returns the depth target.
func (t DepthTargets) Attachments() ([]Resource, Texture2D[Depth]) { return nil, t.Depth }

// RenderPass is a pass that draws to the targets T.
type RenderPass[T Targets] struct{ *Pass }

// ComputePass is a pass that dispatches compute pipelines.
type ComputePass struct{ *Pass }

func newPass(g *Graph, name string, kind plan.Kind) *Pass {
	g = g.orNone()
	p := &Pass{graph: g, off: new(atomic.Bool)}
	p.decl.Name, p.decl.Kind = name, kind
	g.add(p)
	return p
}

// orNone returns the pass or, if that is not set, one of no graph. The next Render then reports the mistake.
func (p *Pass) orNone() *Pass {
	if p != nil && p.graph != nil {
		return p
	}
	none := newPass(nil, "", plan.Render)
	none.graph.dev.fail(errors.New("a pass was used that is not set: make it with its constructor first"))
	return none
}

// NewPass adds a render pass. Generated constructors add pipelines to it.
func NewPass[T Targets](g *Graph, name string, targets T) RenderPass[T] {
	p := newPass(g, name, plan.Render)
	if any(targets) == nil {
		return RenderPass[T]{p} // Compile reports that it has no target
	}
	colors, depth := targets.Attachments()
	for location, color := range colors {
		b := bindingOf(color)
		if color != nil && b.object == nil {
			p.refuse(fmt.Errorf("its target at location %d is not set", location))
		}
		p.decl.Colors = append(p.decl.Colors, p.name(b))
	}
	p.decl.Depth = p.name(depth.binding())
	return RenderPass[T]{p}
}

// NewComputePass adds a compute pass. Generated constructors add pipelines to it.
func NewComputePass(g *Graph, name string) ComputePass {
	return ComputePass{newPass(g, name, plan.Compute)}
}

// AddCopy adds a pass that copies a texture to one of its size and format, or
// all of a buffer to the start of another. Between a buffer and a texture, the
// texels are tightly packed. The screen takes a Texture2D[Float] of any size
// and format, and shows the nearest texel in each pixel.
func AddCopy(g *Graph, name string, to, from Resource) *Pass {
	if r := bindingOf(to).view.Resource; r != nil && r.Life == plan.Screen {
		return addShow(g, name, to, from)
	}
	p := newPass(g, name, plan.Copy)
	p.decl.from, p.decl.to = bindingOf(from), bindingOf(to)
	p.decl.From, p.decl.To = p.name(p.decl.from), p.name(p.decl.to)
	return p
}

// AddUpload adds a pass in which fill sets or writes a buffer or a texture.
// Earlier passes see the old contents, and later ones the new.
func AddUpload(g *Graph, name string, to Resource, fill func()) *Pass {
	p := newPass(g, name, plan.Upload)
	p.decl.To, p.decl.run = p.name(bindingOf(to)), fill
	return p
}

// name notes that the pass names a resource, and returns its view.
func (p *Pass) name(b binding) plan.View {
	if b.object != nil {
		p.decl.objects = append(p.decl.objects, b.object)
	}
	return b.view
}

func (p *Pass) refuse(err error) {
	if p.decl.err == nil {
		p.decl.err = err
	}
}

// Enable switches the pass on or off, from the next frame on. A pass that
// reads what only switched-off passes write sees its clear value.
func (p *Pass) Enable(on bool) { p.orNone().off.Store(!on) }

// Rename gives the pass another name in messages, labels and charts.
func (p *Pass) Rename(name string) { p.orNone().decl.Name = name }

// Keep runs the pass even if nothing reads its results.
func (p *Pass) Keep() { p.orNone().decl.Keep = true }

// Uses declares the graph's targets and scratch arrays that the pass's draws
// may read through materials, meshes and indirect arguments.
func (p *Pass) Uses(resources ...Resource) {
	p = p.orNone()
	for _, r := range resources {
		p.decl.Uses = append(p.decl.Uses, p.name(bindingOf(r)))
	}
}

// OnDraw sets the function that makes the pass's draws in each frame. Without
// one, the pass draws each of its pipelines once, and they must be full-screen.
func (p RenderPass[T]) OnDraw(draw func()) { p.orNone().setFunction(draw) }

// OnDispatch sets the function that makes the pass's dispatches in each frame.
func (p ComputePass) OnDispatch(dispatch func()) { p.orNone().setFunction(dispatch) }

func (p *Pass) setFunction(run func()) { p.decl.run, p.decl.Custom = run, run != nil }

// Multisample draws the pass with four samples a pixel. Its colour targets are
// resolved wherever a later pass, or the screen, takes them as they are.
func (p RenderPass[T]) Multisample() { p.orNone().decl.Multisample = true }

// Clear clears one of the pass's colour targets, whatever earlier passes wrote to it.
func (p RenderPass[T]) Clear(target Resource, r, g, b, a float64) {
	decl := &p.orNone().decl
	decl.Clears = append(decl.Clears, plan.Clear{View: bindingOf(target).view, Value: [4]float64{r, g, b, a}})
}

// ClearDepth clears the pass's depth target, whatever earlier passes wrote to it.
func (p RenderPass[T]) ClearDepth(depth float64, stencil uint8) {
	decl := &p.orNone().decl
	decl.Clears = append(decl.Clears, plan.Clear{View: decl.Depth, Value: [4]float64{depth, float64(stencil)}})
}

// recording returns the recorder if the pass's draw function is running, and otherwise reports what was called.
func (p *Pass) recording(call string) *recorder {
	p = p.orNone()
	if r := &p.graph.dev.recorder; r.pass != nil && r.pass.declared == p {
		return r
	}
	p.graph.dev.fail(fmt.Errorf("%s was called outside the draw function of the pass %q", call, p.decl.Name))
	return nil
}

// Size returns the size of the pass's targets. Call it from the draw function.
func (p RenderPass[T]) Size() Size {
	if r := p.recording("Size"); r != nil {
		return Size(r.area)
	}
	return Size{}
}

// SetViewport maps the later draws of this frame's pass to a rectangle, which may reach past the targets.
func (p RenderPass[T]) SetViewport(x, y, width, height float32) {
	p.SetViewportDepth(x, y, width, height, 0, 1)
}

// SetViewportDepth is SetViewport with a range of depths.
func (p RenderPass[T]) SetViewportDepth(x, y, width, height, near, far float32) {
	r := p.recording("SetViewport")
	if r == nil {
		return
	}
	side := float32(r.dev.limit("maxTextureDimension2D"))
	fits := func(at, length float32) bool {
		return 0 <= length && length <= side && -2*side <= at && at+length <= 2*side-1
	}
	if !fits(x, width) || !fits(y, height) || !(0 <= near && near <= far && far <= 1) {
		r.fail(fmt.Errorf("the viewport (%v, %v, %v, %v) with depths %v to %v is out of range: a side is 0 to %v, and depths ascend within 0 to 1",
			x, y, width, height, near, far, side))
		return
	}
	r.setState(driver.SetViewport, floatArgs(x, y, width, height, near, far))
}

// SetScissor confines the later draws of this frame's pass to a rectangle within the targets.
func (p RenderPass[T]) SetScissor(x, y, width, height int) {
	r := p.recording("SetScissor")
	if r == nil {
		return
	}
	if min(x, y, width, height) < 0 || width > r.area.Width-x || height > r.area.Height-y {
		r.fail(fmt.Errorf("the scissor rectangle (%d, %d, %d, %d) does not fit the targets, which are %d × %d", x, y, width, height, r.area.Width, r.area.Height))
		return
	}
	r.setState(driver.SetScissor, args{uint32(x), uint32(y), uint32(width), uint32(height)})
}

// SetBlendConstant sets the colour that [desc.Constant] stands for in the later draws of this frame's pass.
func (p RenderPass[T]) SetBlendConstant(red, green, blue, alpha float32) {
	r := p.recording("SetBlendConstant")
	if r == nil {
		return
	}
	if sum := float64(red) + float64(green) + float64(blue) + float64(alpha); math.IsNaN(sum) || math.IsInf(sum, 0) {
		r.fail(fmt.Errorf("the blend constant (%v, %v, %v, %v) is not finite", red, green, blue, alpha))
		return
	}
	r.setState(driver.SetBlendConstant, floatArgs(red, green, blue, alpha))
}

// SetStencilReference sets the value that a [desc.Stencil] tests against and writes in the later draws of this frame's pass.
func (p RenderPass[T]) SetStencilReference(value uint8) {
	if r := p.recording("SetStencilReference"); r != nil {
		r.setState(driver.SetStencilReference, args{uint32(value)})
	}
}

func floatArgs(values ...float32) (a args) {
	for i, v := range values {
		a[i] = math.Float32bits(v)
	}
	return a
}
