package frame

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// features gives a pipeline the features that its tables choose, and returns its description with those.
func (r *resolver) features(w *wiring) *desc.Pipeline {
	var tested []string
	for _, stage := range w.Desc.Stages() {
		if choices := stage.Module.Choices; choices != nil {
			tested = append(tested, choices.Features...)
		}
	}
	for _, f := range r.choices {
		if !slices.Contains(tested, f.WGSL) {
			continue
		}
		if n := w.claim("features", f.WGSL); n != nil {
			w.Features = append(w.Features, f)
			w.State.SetFeature(f.WGSL, r.boolean(n))
		}
	}
	chosen := *w.Desc
	chosen.State = w.State
	chosen.Choose()
	return &chosen
}

// overridesOf returns the overrides that a stage uses in any combination of features.
func overridesOf(stage *desc.Stage) []desc.Override {
	all := slices.Clip(stage.Overrides)
	for _, part := range stage.Parts {
		all = append(all, part.Has.Overrides...)
	}
	return all
}
