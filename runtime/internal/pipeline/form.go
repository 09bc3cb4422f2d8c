package pipeline

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// shaderKey is a generated module in some forms.
type shaderKey struct {
	module *desc.Module
	forms  desc.Forms
}

// current returns the module that stands for a generated one now. It is called with mu held.
func (c *Cache) current(generated *desc.Module) *desc.Module {
	if edited := c.replaced[generated]; edited != nil {
		return edited
	}
	return generated
}

// Offered returns the forms that would change a program's shaders. That holds until Edits changes.
func (c *Cache) Offered(p *Program) (forms desc.Forms) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, stage := range p.Stages() {
		forms |= c.current(stage.Module).Forms.Offered()
	}
	return forms
}

// Hidden is a binding that a form adds to a group. Its Name says what it is for, as in "for prints".
// It follows from the pipeline's layout alone, so that it also suits a shader that is edited later.
type Hidden struct {
	Group int
	desc.Binding
}

// HoldForms is Hold for a program in some forms, with the bindings that they add. It starts no build.
func (c *Cache) HoldForms(described *plan.Program, forms desc.Forms, hidden []Hidden) (*Program, error) {
	p := *described
	if p.Groups = slices.Clone(p.Groups); forms&desc.Rows != 0 {
		p.Groups = withRows(p.Groups)
	}
	for _, h := range hidden {
		if err := c.hide(&p, h); err != nil {
			stages := p.Stages()
			return nil, fmt.Errorf("%v: the pipeline %q needs one more binding, %s, %w", stages[len(stages)-1].At, p.Name, h.Name, err)
		}
	}
	return c.holdIn(&p, forms)
}

// hide adds a binding to a program's layout, if there is room.
func (c *Cache) hide(p *plan.Program, h Hidden) error {
	for len(p.Groups) <= h.Group {
		p.Groups = append(p.Groups, nil)
	}
	group := *EmptyLayout
	if p.Groups[h.Group] != nil {
		group = *p.Groups[h.Group]
	}
	at, taken := slices.BinarySearchFunc(group.Bindings, h.Number, func(b desc.Binding, number int) int { return b.Number - number })
	if taken {
		return fmt.Errorf("at @group(%d) @binding(%d): give %q another number", h.Group, h.Number, group.Bindings[at].Name)
	}
	group.Bindings = slices.Insert(slices.Clone(group.Bindings), at, h.Binding)
	p.Groups[h.Group] = &group

	kind, limit := "storage", desc.Limit("maxStorageBuffersPerShaderStage")
	if h.Type == desc.Uniform {
		kind, limit = "uniform", "maxUniformBuffersPerShaderStage"
	}
	for stage := desc.Vertex; stage <= desc.Compute; stage <<= 1 {
		if h.Visibility&stage != 0 && countBuffers(p, stage, h.Type == desc.Uniform) > c.dev.Limit(limit) {
			return fmt.Errorf("but a stage of it has reached this device's %s of %d: join two of its %s buffers", limit, c.dev.Limit(limit), kind)
		}
	}
	return nil
}

// countBuffers counts the uniform buffers, or else the storage buffers, that a stage of a program binds.
func countBuffers(p *plan.Program, stage desc.Visibility, uniform bool) (count int) {
	for i, group := range p.Groups {
		if group == nil {
			continue
		}
		for _, b := range group.Bindings {
			if b.Visibility&stage != 0 && b.Type.IsBuffer() && (b.Type == desc.Uniform) == uniform && !slices.Contains(p.Idle, desc.Slot{Group: i, Binding: b.Number}) {
				count++
			}
		}
	}
	return count
}
