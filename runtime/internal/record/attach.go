package record

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// attach gives the pass that is being described the attachments of its step.
func (r *Recorder) attach(pass *driver.Pass) error {
	count := 0
	if r.pass != nil {
		count = len(r.pass.Colors)
	} else if r.step.Uses[0].Role == plan.Color {
		count = 1
	}
	r.attached = append(r.attached[:0], make([]driver.ColorAttachment, count)...)
	pass.Colors, r.firstColors = r.attached, r.attached
	for i := range r.step.Uses {
		use := &r.step.Uses[i]
		if use.Role != plan.Color && use.Role != plan.Resolve && use.Role != plan.DepthStencil {
			continue
		}
		view, slice, err := r.attachmentView(use)
		if err != nil {
			return err
		}
		switch use.Role {
		case plan.Color:
			pass.Colors[use.Location] = driver.ColorAttachment{View: view, Slice: slice, Ops: use.Ops, Clear: use.Clear}
		case plan.Resolve:
			pass.Colors[use.Location].Resolve = view
		default:
			pass.Depth = driver.DepthAttachment{
				View: view, Depth: use.Ops, Stencil: use.StencilOps, ClearDepth: float32(use.Clear[0]), ClearStencil: uint32(use.Clear[1]),
			}
		}
	}
	return nil
}

func (r *Recorder) attachmentView(use *plan.Use) (view driver.Handle, slice int, err error) {
	r.area, slice = r.Plan.SizeOf(use.Resource).Mip(use.Mip), driver.NoSlice
	m := r.Stores[use.Store]
	if m == nil && r.step.Encoded {
		return encodedView, slice, nil
	}
	if m == nil {
		return screenView, slice, nil
	}
	if m.Texture.Dimension == desc.D3 {
		slice = use.Layer
	}
	view, err = m.ViewOf(use.View, desc.D2, driver.AllAspects)
	return view, slice, err
}
