package frame

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

const wgslNote = "the WGSL concerned is here"

// note adds the line of WGSL that a fault concerns, if there is one.
func (f *Frame) note(fault *diag.Diagnostic, at desc.Position) {
	if line := f.locate(at); line.File != nil {
		fault.Notef(line, wgslNote)
	}
}

// blame returns the place in a pass that is nearest to one of the planner's errors.
func (f *Frame) blame(p *desc.FramePass, e *plan.Error) diag.Location {
	concerned := func(v *desc.View) bool { return v != nil && e.Resource != nil && v.Of == e.Resource.Name }
	attachments := append([]*desc.View{p.Depth}, p.Colors...)
	for _, c := range p.Clears {
		if concerned(attachments[c.Location+1]) && !canClear(e.Resource.Format, c.Value) {
			return f.places[c]
		}
	}
	views := slices.Concat(p.Colors, []*desc.View{p.Depth, p.From, p.To}, p.Uses)
	for _, through := range p.Through {
		views = append(views, through.To, through.From)
	}
	at := f.places[p]
	for _, pipeline := range slices.Backward(p.Pipelines) {
		for _, b := range pipeline.Bindings {
			if layout, i := pipeline.Find(b); layout.Bindings[i].Name == e.Binding && (e.Resource == nil || concerned(b.View)) {
				return f.placeOf(b)
			}
			views = append(views, b.View)
		}
		if lastStage(pipeline.Pipeline).At == e.At {
			at = f.places[pipeline]
		}
	}
	if i := slices.IndexFunc(views, concerned); i >= 0 {
		return f.places[views[i]]
	}
	return at
}

func (f *Frame) placeOf(b desc.FrameBinding) diag.Location {
	if b.Sampler != nil {
		return f.places[b.Sampler]
	}
	return f.places[b.View]
}

func canClear(format desc.Format, value [4]float64) bool {
	_, _, err := plan.Texture(&plan.Resource{Format: format, Size: plan.Nominal, Clear: &value}, nil)
	return err == nil
}

func lastStage(p *desc.Pipeline) *desc.Stage {
	stages := p.Stages()
	return stages[len(stages)-1]
}
