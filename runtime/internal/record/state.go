package record

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// recording returns the recorder if the function of a pass, which may be nil, is running. Otherwise it reports what was called.
func (p *Pass) recording(call string) *Recorder {
	switch {
	case p == nil || p.owner == nil:
		(*Owner).Misplaced(nil, fmt.Errorf("%s was called on a pass that is not set: make it with its constructor first", call))
	case p.recorder == nil:
		p.owner.Misplaced(fmt.Errorf("%s was called outside the draw function of the pass %q", call, p.Name))
	default:
		return p.recorder
	}
	return nil
}

// Area returns the size of the pass's targets.
func (p *Pass) Area() plan.Size {
	if r := p.recording("Size"); r != nil {
		return r.area
	}
	return plan.Size{}
}

// SetClearColor changes the colour of a clear that the pass has declared.
func (p *Pass) SetClearColor(target plan.View, color [4]float64) {
	r := p.recording("SetClearColor")
	if r == nil {
		return
	}
	for _, use := range r.step.Uses {
		if use.Role == plan.Color && use.StartsAt(target) && slices.ContainsFunc(r.pass.Clears, func(c plan.Clear) bool { return c.StartsAt(target) }) {
			r.fail(plan.CheckClear(use.Resource, color))
			r.firstColors[use.Location].Clear = color
			return
		}
	}
	r.fail(errors.New("SetClearColor takes a colour target that the pass clears: give that target to Clear before Compile"))
}

// SetViewport records a viewport.
func (p *Pass) SetViewport(x, y, width, height, near, far float32) {
	r := p.recording("SetViewport")
	if r == nil {
		return
	}
	if err := plan.CheckViewport(x, y, width, height, near, far, r.dev.Limit("maxTextureDimension2D")); err != nil {
		r.fail(err)
		return
	}
	if side := plan.ViewportSide(x, y, width, height); side > defaultSide {
		r.needs.atLeast("maxTextureDimension2D", side)
	}
	if r.viewportDepths() != (depthRange{near, far}) {
		r.stamp++ // the form desc.DepthRange binds them
	}
	r.setState(driver.SetViewport, floatArgs(x, y, width, height, near, far))
}

// SetScissor records the part of a scissor rectangle that lies within the targets.
func (p *Pass) SetScissor(x, y, width, height int) {
	r := p.recording("SetScissor")
	if r == nil {
		return
	}
	if err := plan.CheckScissor(x, y, width, height); err != nil {
		r.fail(err)
		return
	}
	var a args
	a[0], a[2] = plan.ClampScissor(x, width, r.area.Width)
	a[1], a[3] = plan.ClampScissor(y, height, r.area.Height)
	r.setState(driver.SetScissor, a)
}

// SetBlendConstant records a blend constant.
func (p *Pass) SetBlendConstant(red, green, blue, alpha float32) {
	r := p.recording("SetBlendConstant")
	if r == nil {
		return
	}
	if sum := float64(red) + float64(green) + float64(blue) + float64(alpha); math.IsNaN(sum) || math.IsInf(sum, 0) {
		r.fail(fmt.Errorf("the blend constant (%v, %v, %v, %v) is not finite", red, green, blue, alpha))
		return
	}
	r.constantSet = true
	r.setState(driver.SetBlendConstant, floatArgs(red, green, blue, alpha))
}

// SetStencilReference records a stencil reference.
func (p *Pass) SetStencilReference(value uint8) {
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
