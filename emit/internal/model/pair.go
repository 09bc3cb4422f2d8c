package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/reflect"
)

// A Pair is the stages that a frame file makes a pipeline of.
type Pair struct {
	File   string
	At     reflect.Location
	Stages []state.Setting // as in a directive
	Name   string          // empty if the file gives it none
	// Build sets one of these. The faults are the frame file's, and not among those that it returns.
	Pipeline *Pipeline
	Faults   reflect.Diagnostics
}

// addPairs gives each pair a pipeline: one that has its stages and no state, or else a new one.
func (b *builder) addPairs() {
	if len(b.Pairs) == 0 {
		return
	}
	type pairKey struct {
		vertex, fragment *Stage
		name             string
	}
	plain := map[pairKey]*Pipeline{}
	for _, p := range b.pkg.Pipelines {
		if !p.declared {
			plain[pairKey{p.Vertex, p.Fragment, ""}] = p
		}
	}
	for _, pair := range b.Pairs {
		others := len(b.faults)
		d, ok := b.pairStages(pair)
		if !ok || !b.checkStages(d) {
			b.faults, pair.Faults = b.faults[:others], slices.Clone(b.faults[others:])
			continue
		}
		key := pairKey{d.stages[reflect.Vertex], d.stages[reflect.Fragment], pair.Name}
		if plain[key] == nil {
			plain[key] = b.addPair(pair, key.vertex, key.fragment)
		}
		pair.Pipeline = plain[key]
	}
}

func (b *builder) pairStages(pair *Pair) (d *declaration, ok bool) {
	d, ok = &declaration{at: pair.At, stages: map[reflect.Stage]*Stage{}}, true
	for _, setting := range pair.Stages {
		if !strings.Contains(setting.Value, ":") {
			b.faults.Errorf(setting.ValueAt, "`%s` takes a file and an entry point, as in `mesh.wgsl:main`", setting.Key)
			ok = false
			continue
		}
		stage, found := b.findStage(&Shader{Path: pair.File}, setting)
		d.stages[reflect.Stage(setting.Key)], ok = stage, ok && found
	}
	return d, ok
}

// addPair adds a pipeline. Unless it is given a name, that is made from its stages alone.
func (b *builder) addPair(pair *Pair, vertex, fragment *Stage) *Pipeline {
	p := newPipeline(vertex, fragment)
	name := p.last().purpose + "_alone"
	if vertex != nil && fragment != nil {
		name = vertex.purpose + "_" + fragment.purpose
	}
	name, p.pinned = cmp.Or(pair.Name, name), pair.Name != ""
	p.Name, p.Desc.Name, p.File, p.at = naming.Exported(name), naming.Snake(name), pair.File, pair.At
	p.otherStems = func() []string {
		var files, paths string
		for _, s := range p.Stages() {
			files += " " + naming.Stem(s.File) + " " + s.Entry
			paths += " " + s.File + " " + s.Entry
		}
		return []string{naming.Exported(files), naming.Exported(paths)}
	}
	b.pkg.Pipelines = append(b.pkg.Pipelines, p)
	return p
}
