package runtime

import (
	"errors"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// showing is both the targets and the group of a copy to the screen.
type showing struct{ screen, picture Resource }

func (s showing) Attachments() ([]Resource, Texture2D[Depth]) {
	return []Resource{s.screen}, Texture2D[Depth]{}
}

func (s showing) Bindings() (*desc.GroupLayout, []Resource) {
	return plan.Show.Groups[0], []Resource{s.picture}
}

func addShow(g *Graph, name string, screen, from Resource) *Pass {
	s := showing{screen, from}
	pass := NewPass(g, name, s).Pass
	if _, ok := from.(Texture2D[Float]); !ok || bindingOf(from).Object == nil {
		pass.inner().Refuse(errors.New("what is copied to the screen must be a Texture2D[Float] that is set"))
		return pass
	}
	pass.inner().AddPipeline(*plan.Show, []*record.Material{materialOf(s)}, nil)
	return pass
}
