package model

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A vertexIndex finds the vertex stages of a file that can feed a fragment stage, without trying them all.
type vertexIndex struct {
	*builder
	all       []*Stage
	byPurpose map[string][]*Stage
	byResult  map[*reflect.Struct][]*Stage
	byOutput  map[string][]*Stage
	contested map[desc.Slot]bool // by variables that no one resource can be

	found map[string][]*Stage // by needsOf
	feeds map[*Stage]bool     // the stages that feedersOf has returned
}

func (b *builder) indexVertices(s *Shader) *vertexIndex {
	x := &vertexIndex{
		builder:   b,
		byPurpose: map[string][]*Stage{},
		byResult:  map[*reflect.Struct][]*Stage{},
		byOutput:  map[string][]*Stage{},
		contested: map[desc.Slot]bool{},
		found:     map[string][]*Stage{},
		feeds:     map[*Stage]bool{},
	}
	for _, v := range s.stages {
		if v.Kind != reflect.Vertex {
			continue
		}
		x.all, x.byPurpose[v.purpose] = append(x.all, v), append(x.byPurpose[v.purpose], v)
		if result := v.entry.Result.Struct; result != nil {
			x.byResult[result] = append(x.byResult[result], v)
		}
		for _, out := range located(v.entry.Outputs) {
			x.byOutput[varyingKey(out)] = append(x.byOutput[varyingKey(out)], v)
		}
	}
	kinds := map[desc.Slot]desc.Binding{}
	for _, v := range s.Module.Bindings {
		slot, kind := slotOf(v), b.resources[v].kind()
		if other, ok := kinds[slot]; ok && other != kind {
			x.contested[slot] = true
		}
		kinds[slot] = kind
	}
	return x
}

func varyingKey(v *reflect.Varying) string { return fmt.Sprint(v.Location, describeVarying(v)) }

// feedersOf returns the vertex stages that best feed a fragment stage.
func (x *vertexIndex) feedersOf(fragment *Stage) []*Stage {
	key := x.needsOf(fragment)
	found, ok := x.found[key]
	if !ok {
		found = x.search(fragment)
		x.found[key] = found
		for _, v := range found {
			x.feeds[v] = true
		}
	}
	return found
}

// needsOf returns a text that is the same for fragment stages with the same feeders.
func (x *vertexIndex) needsOf(fragment *Stage) string {
	var key []byte
	if x.byPurpose[fragment.purpose] != nil {
		key = fmt.Appendf(key, "%q", fragment.purpose)
	}
	for _, in := range located(fragment.entry.Inputs) {
		key = fmt.Appendf(key, " %s", varyingKey(in))
	}
	for _, param := range fragment.entry.Params {
		if x.byResult[param.Type.Struct] != nil {
			key = fmt.Appendf(key, " %p", param.Type.Struct)
		}
	}
	for _, v := range fragment.entry.Bindings {
		if x.contested[slotOf(v)] {
			key = fmt.Appendf(key, " %v%v", slotOf(v), x.resources[v].kind())
		}
	}
	return string(key)
}

// search prefers the vertex stages with a fragment stage's purpose, and then those that return a struct that it takes.
func (x *vertexIndex) search(fragment *Stage) []*Stage {
	if fit := x.fitting(fragment, x.byPurpose[fragment.purpose]); len(fit) > 0 {
		returning := slices.DeleteFunc(slices.Clone(fit), func(v *Stage) bool { return !takesResult(fragment, v) })
		if len(returning) > 0 {
			return returning
		}
		return fit
	}
	var returning []*Stage
	for _, param := range fragment.entry.Params {
		returning = append(returning, x.byResult[param.Type.Struct]...)
	}
	if fit := x.fitting(fragment, returning); len(fit) > 0 {
		return fit
	}
	fewest := x.all
	for _, in := range located(fragment.entry.Inputs) {
		if giving := x.byOutput[varyingKey(in)]; len(giving) < len(fewest) {
			fewest = giving
		}
	}
	return x.fitting(fragment, fewest)
}

func (x *vertexIndex) fitting(fragment *Stage, vertices []*Stage) []*Stage {
	return slices.DeleteFunc(slices.Clone(vertices), func(v *Stage) bool { return x.misfit(v, fragment) != nil })
}

// takesResult reports whether a fragment stage takes the struct that a vertex stage returns.
func takesResult(fragment, vertex *Stage) bool {
	return slices.ContainsFunc(fragment.entry.Params, func(p *reflect.Param) bool {
		return p.Type.Struct != nil && p.Type.Struct == vertex.entry.Result.Struct
	})
}
