// Package choice writes a module for all combinations of its features as one desc.Choices, from which
// desc.Module.With puts each together again. A combination is a number, with a bit for each feature.
package choice

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Modules returns the choices for a module in each combination.
func Modules(features []string, modules []*desc.Module) *desc.Choices {
	c := &desc.Choices{Features: features, Source: source(features, modules)}
	for _, p := range split(features, modules, "Source", "Lines", "Features", "Linking", "Overrides", "Choices") {
		c.Parts = append(c.Parts, desc.ModulePart{When: p.when, Has: *p.has})
	}
	return c
}

// Stages returns the parts for a stage in each combination. All have the same groups and buffers.
func Stages(features []string, stages []*desc.Stage) (parts []desc.StagePart) {
	for _, p := range split(features, stages, "Module", "Groups", "Buffers", "Parts") {
		parts = append(parts, desc.StagePart{When: p.when, Has: *p.has})
	}
	return parts
}

// A line is one of a source, with the blank ones after it.
type line struct {
	from desc.Position
	text string
}

func source(features []string, modules []*desc.Module) (texts []desc.Text) {
	var merged merger[line]
	for on, m := range modules {
		var lines []line
		number := 0
		for text := range strings.Lines(m.Source) {
			number++
			if lines != nil && text == "\n" {
				lines[len(lines)-1].text += text
			} else {
				lines = append(lines, line{m.Position(number), text})
			}
		}
		merged.add(on, lines)
	}
	for _, run := range merged.runs(features, func(a, b line) bool {
		return b.from == desc.Position{File: a.from.File, Line: a.from.Line + strings.Count(a.text, "\n")}
	}) {
		var text strings.Builder
		for _, l := range run.items {
			text.WriteString(l.text)
		}
		texts = append(texts, desc.Text{When: run.when, From: run.items[0].from, Text: text.String()})
	}
	return texts
}

type part[T any] struct {
	when desc.Condition
	has  *T
}

// split returns parts for the fields in which some structs differ, but those that are left out.
func split[T any](features []string, structs []*T, leftOut ...string) (parts []part[T]) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		of := func(s *T, path []int) reflect.Value { return reflect.ValueOf(s).Elem().FieldByIndex(path) }
		if slices.Contains(leftOut, field.Name) || !slices.ContainsFunc(structs, func(s *T) bool {
			return !reflect.DeepEqual(of(s, field.Index).Interface(), of(structs[0], field.Index).Interface())
		}) {
			continue
		}
		for _, path := range leaves(field.Type, field.Index) {
			var merged merger[string]
			values := map[string]reflect.Value{}
			for on, s := range structs {
				merged.add(on, itemsOf(of(s, path), values))
			}
			for _, run := range merged.runs(features, func(_, _ string) bool { return true }) {
				at := slices.IndexFunc(parts, func(p part[T]) bool { return p.when == run.when })
				if at < 0 || slices.ContainsFunc(parts[at:], func(p part[T]) bool { return !of(p.has, path).IsZero() }) { // the order of items counts
					at, parts = len(parts), append(parts, part[T]{run.when, new(T)})
				}
				for to := of(parts[at].has, path); len(run.items) > 0; run.items = run.items[1:] {
					if value := values[run.items[0]]; to.Kind() == reflect.Slice {
						to.Set(reflect.Append(to, value))
					} else {
						to.Set(value)
					}
				}
			}
		}
	}
	return parts
}

// leaves returns the paths to what is no struct within a field.
func leaves(t reflect.Type, path []int) (paths [][]int) {
	if t.Kind() != reflect.Struct {
		return [][]int{path}
	}
	for i := range t.NumField() {
		paths = append(paths, leaves(t.Field(i).Type, append(slices.Clip(path), i))...)
	}
	return paths
}

// itemsOf returns keys for the elements of a slice, or for another value unless that is zero, and notes what they stand for.
func itemsOf(v reflect.Value, values map[string]reflect.Value) (keys []string) {
	note := func(item reflect.Value) {
		key := fmt.Sprintf("%#v", item.Interface())
		keys, values[key] = append(keys, key), item
	}
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			note(v.Index(i))
		}
	} else if !v.IsZero() {
		note(v)
	}
	return keys
}
