package frame

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// features gives a pipeline the features that its tables choose.
func (r *resolver) features(w *wiring) {
	var tested []string
	for _, stage := range w.Desc.Stages() {
		if choices := stage.Module.Choices; choices != nil {
			tested = append(tested, choices.Features...)
		}
		for _, f := range stage.Module.Linking.Fixed { // the planner refuses the opposite value
			tested = append(tested, f.Name)
		}
	}
	for _, f := range r.choices {
		if !slices.Contains(tested, f.WGSL) {
			continue
		}
		if n := w.claim("features", f.WGSL); n != nil {
			w.wired.Features = append(w.wired.Features, desc.Switch{Name: f.WGSL, On: r.boolean(n)})
		}
	}
}

// overridesOf returns the overrides that a stage uses in any combination of features.
func overridesOf(stage *desc.Stage) []desc.Override {
	all := slices.Clip(stage.Overrides)
	for _, part := range stage.Parts {
		all = append(all, part.Has.Overrides...)
	}
	return all
}
