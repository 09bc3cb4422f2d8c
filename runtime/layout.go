package runtime

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// layout is a bind group layout.
type layout struct {
	handle driver.Handle
	writes bool // a shader can write through some binding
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
		d.layouts[key] = &layout{handle, slices.ContainsFunc(described.Bindings, func(b desc.Binding) bool { return b.Writes() })}
	}
	return d.layouts[key], nil
}

// pipelineLayout returns the layouts of a pipeline's groups, and of the whole. It is called with mu held.
func (d *Device) pipelineLayout(p *desc.Pipeline) ([]*layout, driver.Handle, error) {
	var layouts []*layout
	var handles []driver.Handle
	var key []byte
	for _, described := range p.Groups {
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
