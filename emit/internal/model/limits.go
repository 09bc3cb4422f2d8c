package model

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect"
)

// Limits on one shader, which bound the memory that writing its Go takes.
const (
	maxEntryPoints = 10_000 // with the pipeline directives
	maxItems       = 200_000
)

// checkSize takes away the module of a shader that is past a limit.
func (b *builder) checkSize(s *Shader) {
	m := s.Module
	var entries []reflect.Location
	for _, e := range m.EntryPoints {
		entries = append(entries, e.Pos)
	}
	for _, d := range m.Directives {
		if d.Name == "pipeline" {
			entries = append(entries, d.Pos)
		}
	}
	if len(entries) > maxEntryPoints {
		b.faults.Errorf(entries[maxEntryPoints], "here the file is past the limit of %d entry points and pipeline directives", maxEntryPoints)
		s.Module = nil
	} else if slices.ContainsFunc(m.Structs, func(d *reflect.Struct) bool { return b.overflows(s, d.Pos, 1+len(d.Members)) }) ||
		slices.ContainsFunc(m.Constants, func(d *reflect.Constant) bool { return b.overflows(s, d.Pos, 1) }) ||
		slices.ContainsFunc(m.Overrides, func(d *reflect.Override) bool { return b.overflows(s, d.Pos, 1) }) ||
		slices.ContainsFunc(m.EntryPoints, func(e *reflect.EntryPoint) bool { return b.overflows(s, e.Pos, itemsOf(e)) }) {
		s.Module = nil
	}
}

// overflows counts more items for a shader, and reports them if that puts it past the limit.
func (b *builder) overflows(s *Shader, at reflect.Location, items int) bool {
	s.items += items
	if s.items > maxItems {
		b.faults.Errorf(at, "here the file is past the limit of %d declarations, members and uses of them by entry points and pipelines", maxItems)
	}
	return s.items > maxItems
}

func itemsOf(e *reflect.EntryPoint) int {
	return len(e.Inputs) + len(e.Outputs) + len(e.Bindings) + len(e.Samplings) + len(e.Overrides)
}
