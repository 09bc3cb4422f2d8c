package pipeline

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Layout is a bind group layout.
type Layout struct {
	Handle driver.Handle
	Writes bool // a shader can write through some binding
}

// layoutKey spells out all that WebGPU knows of a layout.
func layoutKey(l *desc.GroupLayout) string {
	var key []byte
	for _, b := range l.Bindings {
		key = fmt.Appendln(key, b.Number, b.Visibility, b.MinSize, b.Dynamic, b.Multisampled, b.Type, b.Dimension, b.Sample, b.Format, b.Access)
	}
	return string(key)
}

// EmptyLayout stands for a gap among a pipeline's groups.
var EmptyLayout = &desc.GroupLayout{Name: "empty"}

// groupLayout returns the layout for a description. It is called with mu held.
func (c *Cache) groupLayout(described *desc.GroupLayout) (*Layout, error) {
	if described == nil {
		described = EmptyLayout
	}
	key := layoutKey(described)
	if c.layouts[key] == nil {
		handle, err := c.dev.Driver.CreateGroupLayout(described)
		if err != nil {
			return nil, err
		}
		c.layouts[key] = &Layout{handle, slices.ContainsFunc(described.Bindings, func(b desc.Binding) bool { return b.Writes() })}
	}
	return c.layouts[key], nil
}

// pipelineLayout returns the layouts of a pipeline's groups, and of the whole. It is called with mu held.
func (c *Cache) pipelineLayout(p *desc.Pipeline) ([]*Layout, driver.Handle, error) {
	var layouts []*Layout
	var handles []driver.Handle
	var key []byte
	for _, described := range p.Groups {
		l, err := c.groupLayout(described)
		if err != nil {
			return nil, 0, err
		}
		layouts, handles, key = append(layouts, l), append(handles, l.Handle), fmt.Appendln(key, l.Handle)
	}
	if c.pipelineLayouts[string(key)] == 0 {
		handle, err := c.dev.Driver.CreatePipelineLayout(p.Name, handles)
		if err != nil {
			return nil, 0, err
		}
		c.pipelineLayouts[string(key)] = handle
	}
	return layouts, c.pipelineLayouts[string(key)], nil
}
