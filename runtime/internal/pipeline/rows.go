package pipeline

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

const rowForms = desc.Rows | desc.RowsInFragments

// Built-in values can take this many of the variables between two stages.
const builtinVaryings = 4

// RowForms returns the forms in which a program finds its dynamic values by instance. There are
// none if its draws bring instances, its shaders lack those forms, or the device's limits leave no room.
func (c *Cache) RowForms(p *plan.Program) desc.Forms {
	if !c.batches || p.Vertex == nil || InstanceLayout(p.Vertex) != nil {
		return 0
	}
	forms, columns := desc.Rows, 0
	for group, layout := range p.Groups {
		for _, b := range cmp.Or(layout, EmptyLayout).Bindings {
			if !b.Dynamic {
				continue
			}
			columns++
			if p.Fragment != nil && b.Visibility&desc.Fragment != 0 {
				forms = rowForms
			}
			if slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return !readsByRow(s, group, &b) }) {
				return 0
			}
		}
	}
	if columns == 0 || p.Vertex.Module.Forms.Offered()&forms != forms || !c.hasRoomForRows(p, forms, columns) {
		return 0
	}
	return forms
}

// readsByRow reports whether a stage in the form desc.Rows would take a pipeline's dynamic binding as its rows,
// if it takes it at all. Its own variable there may not be dynamic, or be smaller than the other stage's.
func readsByRow(s *desc.Stage, group int, b *desc.Binding) bool {
	slot := desc.Slot{Group: group, Binding: b.Number}
	own := bindingAt(s.Groups, slot)
	if own == nil || slices.Contains(s.Unused, slot) {
		return true
	}
	return own.Dynamic && desc.RowStride(own.MinSize) == desc.RowStride(b.MinSize) && len(s.Module.Forms.Rows) > 0
}

func (c *Cache) hasRoomForRows(p *plan.Program, forms desc.Forms, columns int) bool {
	// limit returns the limit some, which only newer devices report, or else the limit all.
	limit := func(some, all desc.Limit) int {
		if _, ok := c.dev.Info.Limits[some]; ok {
			return c.dev.Limit(some)
		}
		return c.dev.Limit(all)
	}
	batched := *p
	batched.Groups = withRows(p.Groups)
	components := 1
	for _, out := range p.Vertex.Outputs {
		components += out.Components
	}
	inFragment := countBuffers(&batched, desc.Fragment, false)
	if Printing(&p.Pipeline) != nil { // which can be switched on at any time
		inFragment++
	}
	_, countsComponents := c.dev.Info.Limits["maxInterStageShaderComponents"]
	return columns <= c.dev.Limit("maxDynamicStorageBuffersPerPipelineLayout") &&
		countBuffers(&batched, desc.Vertex, false) <= limit("maxStorageBuffersInVertexStage", "maxStorageBuffersPerShaderStage") &&
		inFragment <= limit("maxStorageBuffersInFragmentStage", "maxStorageBuffersPerShaderStage") &&
		(forms == desc.Rows || len(p.Vertex.Outputs)+builtinVaryings < c.dev.Limit("maxInterStageShaderVariables") &&
			(!countsComponents || components <= c.dev.Limit("maxInterStageShaderComponents")))
}

// withRows returns layouts in which each dynamic uniform is an array of rows.
func withRows(groups []*desc.GroupLayout) []*desc.GroupLayout {
	groups = slices.Clone(groups)
	for i, group := range groups {
		if group == nil {
			continue
		}
		groups[i] = &desc.GroupLayout{Name: group.Name, Bindings: slices.Clone(group.Bindings)}
		for j := range group.Bindings {
			if b := &groups[i].Bindings[j]; b.Dynamic {
				b.Type, b.MinSize = desc.ReadOnlyStorage, desc.RowStride(b.MinSize)
			}
		}
	}
	return groups
}
