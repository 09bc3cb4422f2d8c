package runtime

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Pass is a unit of work in a graph. Except for Enable, a change to it takes
// effect at the next Compile.
type Pass struct{ sealedPass }

type sealedPass = sealed.Box[*frame.Pass]

// inner returns the pass, or for a nil or zero one a pass of no graph.
func (p *Pass) inner() *frame.Pass { return sealed.Of(p).OrNone() }

// changed is inner for a change that takes effect at the next Compile.
func (p *Pass) changed() *record.Pass { return p.inner().Changed() }

// recorded returns the pass for a call from its function, or nil if it is not set.
func (p *Pass) recorded() *record.Pass {
	if inner := sealed.Of(p); inner != nil {
		return inner.Pass
	}
	return nil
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
	p := g.inner().AddPass(name, kind)
	p.AddedBy.Note()
	return &Pass{sealed.New(p)}
}

// NewPass adds a render pass. Generated constructors add pipelines to it.
func NewPass[T Targets](g *Graph, name string, targets T) RenderPass[T] {
	p := newPass(g, name, plan.Render)
	if any(targets) == nil {
		return RenderPass[T]{p} // Compile reports that it has no target
	}
	colors, depth := targets.Attachments()
	declared := p.inner()
	for location, color := range colors {
		b := bindingOf(color)
		if color != nil && b.Object == nil {
			b = unset(g, fmt.Errorf("its target at location %d is not set", location))
		}
		declared.Colors = append(declared.Colors, declared.Names(b))
	}
	declared.Depth = declared.Names(depth.binding())
	return RenderPass[T]{p}
}

// unset returns a stand-in for a target that is missing, so that no other fault follows from that.
func unset(g *Graph, err error) record.Binding {
	t := NewTarget(g, "unset", RGBA8Unorm, TextureOption{apply: func(o *declaration) { o.Broken = err }})
	return t.binding()
}

// NewComputePass adds a compute pass. Generated constructors add pipelines to it.
func NewComputePass(g *Graph, name string) ComputePass {
	return ComputePass{newPass(g, name, plan.Compute)}
}

// AddCopy adds a pass that copies a texture to one of its size and format, or
// all of a buffer to the start of another. Between a buffer and a texture, the
// texels are tightly packed. The screen takes a 2D texture of floats or depths, of any size.
// It shows the nearest texel in each pixel, encoded once if either side or both are sRGB.
// A copy from the screen draws its colours on a 2D texture of floats, of any size and format.
func AddCopy(g *Graph, name string, to, from Resource) *Pass {
	p := newPass(g, name, plan.Copy)
	p.inner().Copies(bindingOf(to), bindingOf(from))
	return p
}

// AddClear adds a pass that fills a buffer, or a view of one, with zeros on the GPU.
func AddClear(g *Graph, name string, buffer AnyBuffer) *Pass {
	p := newPass(g, name, plan.Zero)
	p.inner().Zeroes(bindingOf(buffer))
	return p
}

// AddUpload adds a pass in which fill sets or writes a buffer or a texture.
// Earlier passes see the old contents, and later ones the new.
func AddUpload(g *Graph, name string, to Resource, fill func()) *Pass {
	p := newPass(g, name, plan.Upload)
	declared := p.inner()
	declared.To, declared.Function = declared.Names(bindingOf(to)), fill
	if fill == nil {
		declared.Refuse(errors.New("it has no function, so nothing is uploaded"))
	}
	return p
}

// Enable switches the pass on or off, from the next frame on. A target that
// only switched-off passes write holds its clear value.
func (p *Pass) Enable(on bool) { p.inner().Off.Store(!on) }

// Enabled reports whether the pass is switched on.
func (p *Pass) Enabled() bool { return !p.inner().Off.Load() }

// PassThrough names a copy that runs while the pass is switched off: to, which the pass writes, then gets the contents of from.
// Colour textures may differ in size and format: each pixel gets the nearest texel. Others are copied as by [AddCopy].
func (p *Pass) PassThrough(to, from Resource) {
	p.changed().PassThrough(bindingOf(to), bindingOf(from))
}

// Remove takes the pass out of its graph. Twice is harmless.
func (p *Pass) Remove() { p.inner().Remove() }

// Switch switches several passes at once, also those that [Graph.Sized] adds
// again after a resize. Its zero value is on.
type Switch struct{ off atomic.Bool }

// Enable is [Pass.Enable] for each pass that follows the switch.
func (s *Switch) Enable(on bool) {
	if s != nil {
		s.off.Store(!on)
	}
}

// Enabled reports whether the switch is on.
func (s *Switch) Enabled() bool { return s == nil || !s.off.Load() }

// Follow puts the pass on a switch, which its own Enable then sets too. Call it before Compile.
func (p *Pass) Follow(s *Switch) {
	if s != nil {
		p.inner().Off = &s.off
	}
}

// Rename gives the pass another name in messages, labels and charts.
func (p *Pass) Rename(name string) { p.inner().Rename(name) }

// Keep runs the pass even if nothing reads its results.
func (p *Pass) Keep() { p.changed().Keep = true }

// Uses declares the graph's targets and scratch arrays that the pass's draws
// may read through materials, meshes and indirect arguments. A dispatch function
// may also write such a scratch array through a material, so two can take turns.
func (p *Pass) Uses(resources ...Resource) {
	declared := p.changed()
	for _, r := range resources {
		declared.Uses = append(declared.Uses, declared.Names(bindingOf(r)))
	}
}

// OnDraw sets the one function that makes the pass's draws in each frame. Without
// one, the pass draws each of its pipelines once, and they must be full-screen.
// To replace a function before it has been compiled, first set nil.
func (p RenderPass[T]) OnDraw(draw func()) { p.changed().SetFunction("OnDraw", draw) }

// OnDispatch is [RenderPass.OnDraw] for the pass's dispatches.
func (p ComputePass) OnDispatch(dispatch func()) { p.changed().SetFunction("OnDispatch", dispatch) }

// Multisample draws the pass with four samples a pixel. Its colour targets are
// resolved wherever a later pass, or the screen, takes them as they are.
func (p RenderPass[T]) Multisample() { p.changed().Multisample = true }

// Encoded says that the pass writes sRGB-encoded values, which the screen stores and blends as they
// are, while other passes write linear ones after [Graph.SRGB]. It suits an interface over a scene.
func (p RenderPass[T]) Encoded() { p.changed().Encoded = true }

// Clear clears one of the pass's colour targets, whatever earlier passes wrote to it.
func (p RenderPass[T]) Clear(target Resource, r, g, b, a float64) {
	declared := p.changed()
	declared.Clears = append(declared.Clears, plan.Clear{View: bindingOf(target).View, Value: [4]float64{r, g, b, a}, Color: true})
}

// ClearDepth clears the pass's depth target, whatever earlier passes wrote to it.
func (p RenderPass[T]) ClearDepth(depth float64, stencil uint8) {
	p.clearAspect(plan.BothAspects, depth, stencil)
}

// ClearDepthOnly is ClearDepth for a pass that keeps the stencil which earlier passes wrote.
func (p RenderPass[T]) ClearDepthOnly(depth float64) { p.clearAspect(plan.DepthAspect, depth, 0) }

// ClearStencilOnly is ClearDepth for a pass that keeps the depth which earlier passes wrote.
func (p RenderPass[T]) ClearStencilOnly(stencil uint8) { p.clearAspect(plan.StencilAspect, 0, stencil) }

func (p *Pass) clearAspect(only plan.Aspect, depth float64, stencil uint8) {
	declared := p.changed()
	declared.Clears = append(declared.Clears, plan.Clear{View: declared.Depth, Value: [4]float64{depth, float64(stencil)}, Only: only})
}

// SetClearColor replaces, for this frame, the colour that was given to Clear for a target. Call it from the draw function.
func (p RenderPass[T]) SetClearColor(target Resource, r, g, b, a float64) {
	p.recorded().SetClearColor(bindingOf(target).View, [4]float64{r, g, b, a})
}

// Size returns the size of the pass's targets. Call it from the draw function.
func (p RenderPass[T]) Size() Size { return Size(p.recorded().Area()) }

// SetViewport maps the later draws of this frame's pass to a rectangle, which may reach past the targets.
func (p RenderPass[T]) SetViewport(x, y, width, height float32) {
	p.SetViewportDepth(x, y, width, height, 0, 1)
}

// SetViewportDepth is SetViewport with a range of depths.
func (p RenderPass[T]) SetViewportDepth(x, y, width, height, near, far float32) {
	p.recorded().SetViewport(x, y, width, height, near, far)
}

// SetScissor confines the later draws of this frame's pass to a rectangle, which may reach past the targets.
func (p RenderPass[T]) SetScissor(x, y, width, height int) {
	p.recorded().SetScissor(x, y, width, height)
}

// SetBlendConstant sets the colour that [desc.Constant] stands for in the later draws of this frame's pass.
func (p RenderPass[T]) SetBlendConstant(red, green, blue, alpha float32) {
	p.recorded().SetBlendConstant(red, green, blue, alpha)
}

// SetStencilReference sets the value that a [desc.Stencil] tests against and writes in the later draws of this frame's pass.
func (p RenderPass[T]) SetStencilReference(value uint8) { p.recorded().SetStencilReference(value) }
