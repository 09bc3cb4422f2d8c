package pipeline

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/option"
)

// Layout is a bind group layout.
type Layout struct {
	Handle driver.Handle
	Writes bool // a shader can write through some binding

	entries []desc.Binding
}

// Has reports whether the layout has a binding. A pass leaves out those of a declared group that it does not use.
func (l *Layout) Has(b *desc.Binding) bool {
	return slices.ContainsFunc(l.entries, func(e desc.Binding) bool { return e.Number == b.Number })
}

// layoutCache holds a device's layouts, under Cache.mu.
type layoutCache struct {
	driver          driver.Device
	layouts         map[string]*Layout
	pipelineLayouts map[string]driver.Handle
}

// bindingKeyer spells out all that WebGPU knows of a binding.
var bindingKeyer = sync.OnceValue(func() *option.Keyer[desc.Binding] { return option.NewKeyer[desc.Binding]("Name", "At") })

// EmptyLayout stands for a gap among a pipeline's groups.
var EmptyLayout = &desc.GroupLayout{Name: "empty"}

// groupLayout returns the layout for a description. It is called with mu held.
func (c *layoutCache) groupLayout(described *desc.GroupLayout) (*Layout, error) {
	if described == nil {
		described = EmptyLayout
	}
	key := make([]byte, 0, 512)
	for i := range described.Bindings {
		key = bindingKeyer().Append(key, &described.Bindings[i])
	}
	if c.layouts[string(key)] == nil {
		handle, err := c.driver.CreateGroupLayout(described)
		if err != nil {
			return nil, err
		}
		c.layouts[string(key)] = &Layout{handle, slices.ContainsFunc(described.Bindings, func(b desc.Binding) bool { return b.Writes() }), described.Bindings}
	}
	return c.layouts[string(key)], nil
}

// pipelineLayout returns the layouts of a pipeline's groups, and of the whole. It is called with mu held.
func (c *layoutCache) pipelineLayout(p *plan.Program) ([]*Layout, driver.Handle, error) {
	var layouts []*Layout
	var handles []driver.Handle
	key := make([]byte, 0, 64)
	for i, described := range p.Groups {
		if described != nil && p.Idle != nil { // WebGPU counts every entry of a bound group as used
			described = &desc.GroupLayout{Name: described.Name, Bindings: plan.Without(p.Idle, i, described.Bindings)}
		}
		l, err := c.groupLayout(described)
		if err != nil {
			return nil, 0, err
		}
		layouts, handles, key = append(layouts, l), append(handles, l.Handle), binary.LittleEndian.AppendUint64(key, uint64(l.Handle))
	}
	if c.pipelineLayouts[string(key)] == 0 {
		handle, err := c.driver.CreatePipelineLayout(p.Name, handles)
		if err != nil {
			return nil, 0, err
		}
		c.pipelineLayouts[string(key)] = handle
	}
	return layouts, c.pipelineLayouts[string(key)], nil
}
