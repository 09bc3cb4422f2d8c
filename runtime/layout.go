package runtime

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// layout is a bind group layout.
type layout struct {
	handle  driver.Handle
	entries []desc.Binding // a pass leaves out those of a declared group that it does not use
	writes  bool           // a shader can write through some binding
}

func (l *layout) has(b *desc.Binding) bool {
	return slices.ContainsFunc(l.entries, func(e desc.Binding) bool { return e.Number == b.Number })
}

// layoutKey spells out all that WebGPU knows of a layout.
func layoutKey(l *desc.GroupLayout) string {
	var key []byte
	for _, b := range l.Bindings {
		key = appendInts(key, b.Number, int(b.Visibility), b.MinSize, bit(b.Dynamic), bit(b.Multisampled))
		for _, s := range [...]string{string(b.Type), string(b.Dimension), string(b.Sample), string(b.Format), string(b.Access)} {
			key = append(append(key, s...), 0)
		}
	}
	return string(key)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// groupLayout returns the device's layout for a description. It is called with mu held.
func (d *Device) groupLayout(described *desc.GroupLayout) (*layout, error) {
	if described == nil {
		described = emptyLayout
	}
	key := layoutKey(described)
	if d.layouts[key] == nil {
		handle, err := d.driver.CreateGroupLayout(described)
		if err != nil {
			return nil, err
		}
		d.layouts[key] = &layout{handle, described.Bindings, slices.ContainsFunc(described.Bindings, func(b desc.Binding) bool { return b.Writes() })}
	}
	return d.layouts[key], nil
}

// pipelineLayout returns the layouts of a pipeline's groups, and of the whole. It is called with mu held.
func (d *Device) pipelineLayout(p *plan.Program) ([]*layout, driver.Handle, error) {
	var layouts []*layout
	var handles []driver.Handle
	var key []byte
	for i, described := range p.Groups {
		if described != nil && p.Idle != nil { // WebGPU counts every entry of a bound group as used
			isIdle := func(b desc.Binding) bool { return slices.Contains(p.Idle, desc.Slot{Group: i, Binding: b.Number}) }
			described = &desc.GroupLayout{Name: described.Name, Bindings: slices.DeleteFunc(slices.Clone(described.Bindings), isIdle)}
		}
		l, err := d.groupLayout(described)
		if err != nil {
			return nil, 0, err
		}
		layouts, handles, key = append(layouts, l), append(handles, l.handle), appendHandle(key, l.handle)
	}
	if d.pipelineLayouts[string(key)] == 0 {
		handle, err := d.driver.CreatePipelineLayout(p.Name, handles)
		if err != nil {
			return nil, 0, err
		}
		d.pipelineLayouts[string(key)] = handle
	}
	return layouts, d.pipelineLayouts[string(key)], nil
}
