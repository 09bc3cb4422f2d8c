package desc

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Choices describes a module for every combination of the features that a program
// chooses at run time. It holds each line, and each other fact, once.
type Choices struct {
	Features []string
	Source   []Text
	Parts    []ModulePart

	chosen sync.Map // by choice
}

// Condition is a set of combinations, written as in "a && !b || c". The empty one is all of them.
type Condition string

// Text is some lines of a source, and where the first was written.
type Text struct {
	When Condition
	From Position
	Text string
}

// ModulePart is what a module has under a condition. A field that any part
// sets is, for a combination, what the parts that hold then have in it together.
type ModulePart struct {
	When Condition
	Has  Module
}

// StagePart is a [ModulePart] for a stage.
type StagePart struct {
	When Condition
	Has  Stage
}

// choice names a module or, with an entry point, a stage of it in one combination.
type choice struct {
	entry string
	on    uint // a bit for each feature
}

// With returns the module for some values of the features that are chosen at
// run time. The rest keep theirs. For one combination it returns one pointer.
func (m *Module) With(features map[string]bool) *Module {
	on, changes := m.combination(features)
	if !changes {
		return m
	}
	return remember(m.Choices, choice{on: on}, func() *Module {
		c, chosen := m.Choices, *m
		assemble(&chosen, c.Parts, func(p *ModulePart) (*Module, bool) { return &p.Has, c.holds(p.When, on) })
		chosen.Source, chosen.Lines = c.source(on)
		chosen.Features = slices.Clone(m.Features)
		for i, f := range m.Features {
			if at := slices.Index(c.Features, f.Name); at >= 0 {
				chosen.Features[i].On = on>>at&1 != 0
			}
		}
		return &chosen
	})
}

// With is [Module.With] for a stage, which may be nil.
func (s *Stage) With(features map[string]bool) *Stage {
	if s == nil {
		return nil
	}
	on, changes := s.Module.combination(features)
	if !changes {
		return s
	}
	c := s.Module.Choices
	return remember(c, choice{s.Entry, on}, func() *Stage {
		chosen := *s
		assemble(&chosen, s.Parts, func(p *StagePart) (*Stage, bool) { return &p.Has, c.holds(p.When, on) })
		chosen.Module = s.Module.With(features)
		return &chosen
	})
}

// Choose gives the pipeline the stages for the features in its state.
func (p *Pipeline) Choose() {
	features := p.State.Features
	p.Vertex, p.Fragment, p.Compute = p.Vertex.With(features), p.Fragment.With(features), p.Compute.With(features)
}

// combination returns the bits of the module's features with some values given, and whether those change any.
func (m *Module) combination(features map[string]bool) (on uint, changes bool) {
	if m == nil || m.Choices == nil {
		return 0, false
	}
	for _, f := range m.Features {
		if at := slices.Index(m.Choices.Features, f.Name); at >= 0 {
			value, given := features[f.Name]
			changes = changes || given && value != f.On
			if value || !given && f.On {
				on |= 1 << at
			}
		}
	}
	return on, changes
}

func remember[T any](c *Choices, key choice, build func() *T) *T {
	found, ok := c.chosen.Load(key)
	if !ok {
		found, _ = c.chosen.LoadOrStore(key, build())
	}
	result, _ := found.(*T)
	return result
}

func (c *Choices) holds(when Condition, on uint) bool {
	fails := func(word string) bool {
		name, not := strings.CutPrefix(word, "!")
		at := slices.Index(c.Features, name)
		return at < 0 || (on>>at&1 != 0) == not
	}
	return when == "" || slices.ContainsFunc(strings.Split(string(when), " || "), func(term string) bool {
		return !slices.ContainsFunc(strings.Split(term, " && "), fails)
	})
}

func (c *Choices) source(on uint) (string, []LineRun) {
	var source strings.Builder
	var runs []LineRun
	line := 1
	for _, t := range c.Source {
		if c.holds(t.When, on) {
			source.WriteString(t.Text)
			runs = append(runs, LineRun{line, t.From})
			line += strings.Count(t.Text, "\n")
		}
	}
	return source.String(), runs
}

// assemble replaces each field of a struct that any part sets.
func assemble[T, Part any](whole *T, parts []Part, open func(*Part) (has *T, holds bool)) {
	to := reflect.ValueOf(whole).Elem()
	for i := range to.NumField() {
		first := true
		for j := range parts {
			has, holds := open(&parts[j])
			from := reflect.ValueOf(has).Elem().Field(i)
			if from.IsZero() {
				continue
			}
			if first {
				to.Field(i).SetZero()
			}
			first = false
			if holds {
				add(to.Field(i), from)
			}
		}
	}
}

func add(to, from reflect.Value) {
	switch {
	case from.IsZero():
	case from.Kind() == reflect.Slice:
		to.Set(reflect.AppendSlice(to, from))
	case from.Kind() == reflect.Struct:
		for i := range from.NumField() {
			add(to.Field(i), from.Field(i))
		}
	default:
		to.Set(from)
	}
}
