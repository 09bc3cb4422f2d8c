package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// shaderKey is a module in some forms.
type shaderKey struct {
	module *desc.Module
	forms  desc.Forms
}

// Offered returns the forms that would change a pipeline's shaders.
func Offered(p *desc.Pipeline) (forms desc.Forms) {
	for _, stage := range p.Stages() {
		forms |= stage.Module.Forms.Offered()
	}
	return forms
}

// Printing returns the module of a pipeline's fragment or compute stage if that reaches a print or assert directive, and else nil.
func Printing(p *desc.Pipeline) *desc.Module {
	if s := cmp.Or(p.Compute, p.Fragment); s != nil && slices.Contains(s.Module.Prints.Entries, s.Entry) {
		return s.Module
	}
	return nil
}

// Hidden is a binding that a form adds to a group. Its Name says what it is for, as in "for prints".
type Hidden struct {
	Group int
	desc.Binding
}

// inForms returns a program with the layout that it has in some forms.
func (c *Cache) inForms(plain *plan.Program, forms desc.Forms, hidden []Hidden) (*plan.Program, error) {
	if forms&desc.Rows == 0 && len(hidden) == 0 {
		return plain, nil
	}
	p := *plain
	p.Groups = slices.Clone(p.Groups)
	if forms&desc.Rows != 0 {
		p.Groups = withRows(p.Groups)
	}
	for _, h := range hidden {
		if err := c.hide(&p, h); err != nil {
			stages := p.Stages()
			return nil, fmt.Errorf("%v: the pipeline %q needs one more binding, %s, %w", stages[len(stages)-1].At, p.Name, h.Name, err)
		}
	}
	return &p, nil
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

// shader returns a module's shader, in those of some forms that change it. It is called with mu held.
func (c *Cache) shader(m *desc.Module, forms desc.Forms) *future {
	key := shaderKey{m, forms & m.Offered(forms)}
	if c.shaders[key] == nil {
		c.shaders[key] = c.startShader(m, forms)
	}
	return c.shaders[key]
}

func (c *Cache) startShader(m *desc.Module, forms desc.Forms) *future {
	shader := new(future)
	c.start(shader, nil, func() (driver.Handle, error) {
		printing := m.Offered(forms)&desc.Prints != 0
		for _, feature := range m.Prints.Needs {
			if printing && !c.dev.Info.Offers(feature) {
				return 0, fmt.Errorf("%s: the shader's print and assert directives need the feature %q, which this device lacks", m.Path, feature)
			}
		}
		source, err := m.SourceFor(&c.dev.Info.Capabilities, forms)
		if err != nil {
			return 0, err
		}
		handle, err := c.dev.Driver.CreateShader(c.dev.Alive, m.Path, source)
		if refusal, ok := errors.AsType[*driver.ShaderError](err); ok {
			if printing { // that form has lines of its own
				return 0, fmt.Errorf("%s: the driver refused the shader's print and assert directives: %s", m.Path, refusal.Message)
			}
			return 0, fmt.Errorf("%v: the driver refused the shader: %s", m.Position(refusal.Line), refusal.Message)
		}
		return handle, err
	})
	return shader
}
