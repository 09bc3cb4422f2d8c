package runtime

import (
	"errors"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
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
	if _, ok := from.(Texture2D[Float]); !ok || bindingOf(from).object == nil {
		pass.refuse(errors.New("what is copied to the screen must be a Texture2D[Float] that is set"))
		return pass
	}
	NewPipeline(pass, plan.Show, []Group{s})
	return pass
}
