package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// A groupUser is a pipeline, or a stage that is to be paired from Go.
type groupUser struct {
	pipeline *Pipeline // nil for a stage
	stage    *Stage    // nil for a pipeline
	wants    [][]resource
	keys     []string // what makes each of wants the same as another
	declared []bool   // for each of wants, that it is a declared group
}

func (u *groupUser) signature() *Signature {
	if u.pipeline != nil {
		return &u.pipeline.Signature
	}
	return &u.stage.Signature
}

func (u *groupUser) scope() nameScope {
	if u.pipeline != nil {
		return u.pipeline.scope()
	}
	return u.stage.shader.scope()
}

func (u *groupUser) stages() []*Stage {
	if u.pipeline != nil {
		return u.pipeline.Stages()
	}
	return []*Stage{u.stage}
}

var visibilities = map[reflect.Stage]desc.Visibility{
	reflect.Vertex: desc.Vertex, reflect.Fragment: desc.Fragment, reflect.Compute: desc.Compute,
}

// bindingsOf returns what some stages use, by group and in order of binding,
// or why they cannot share a layout.
func (b *builder) bindingsOf(stages ...*Stage) ([][]resource, *diag.Diagnostic) {
	used := map[desc.Slot]*resource{}
	for _, s := range stages {
		for _, v := range s.entry.Bindings {
			r := *b.resources[v]
			r.entry.Visibility = visibilities[s.Kind]
			if first := used[slotOf(v)]; first == nil {
				used[slotOf(v)] = &r
			} else if !first.join(&r) {
				return nil, diag.Errorf(v.Pos, "`%s` and `%s` share group %d, binding %d, and no one resource can be both",
					v.Name, first.wgsl.Name, v.Group, v.Binding).Notef(first.wgsl.Pos, "`%s` is declared here", first.wgsl.Name)
			}
		}
	}
	setFiltering(used, stages)
	var groups [][]resource
	for _, slot := range slices.SortedFunc(maps.Keys(used), compareSlots) {
		for len(groups) <= slot.Group {
			groups = append(groups, nil)
		}
		groups[slot.Group] = append(groups[slot.Group], *used[slot])
	}
	return groups, nil
}

// join makes r stand for another stage's variable in the same slot too, if it can.
// Of two buffers, the larger gives the type.
func (r *resource) join(other *resource) bool {
	if r.kind() != other.kind() {
		return false
	}
	visibility, dynamic := r.entry.Visibility|other.entry.Visibility, r.entry.Dynamic || other.entry.Dynamic
	if other.entry.MinSize > r.entry.MinSize {
		*r = *other
	}
	r.entry.Visibility = visibility
	if dynamic && r.Resource.Name == "Buffer" {
		r.entry.Dynamic, r.Value = true, r.Resource.Head
	}
	return true
}

// kind returns the parts of a layout entry that two variables in one slot must agree on.
func (r *resource) kind() desc.Binding {
	e := r.entry
	return desc.Binding{Type: e.Type, Dimension: e.Dimension, Sample: e.Sample, Multisampled: e.Multisampled, Format: e.Format, Access: e.Access}
}

// setFiltering makes a sampler non-filtering if it meets a texture that cannot
// be filtered, and a float texture filterable if it meets a sampler that still filters.
func setFiltering(used map[desc.Slot]*resource, stages []*Stage) {
	var pairs []desc.Sampling
	for _, s := range stages {
		pairs = append(pairs, s.Desc.Sampled...)
	}
	for _, p := range pairs {
		if sampler := &used[p.Sampler].entry; sampler.Type == desc.FilteringSampler && used[p.Texture].Resource.Texel != "Float" {
			sampler.Type = desc.NonFilteringSampler
		}
	}
	for _, p := range pairs {
		if texture := &used[p.Texture].entry; texture.Sample == desc.UnfilterableFloat && used[p.Sampler].entry.Type == desc.FilteringSampler {
			texture.Sample = desc.Float
		}
	}
}

// groupKey returns a text that is the same for groups that can be one. They
// can differ in visibility, unless exact is set, and in which textures are filtered.
func groupKey(resources []resource, exact bool) string {
	var key strings.Builder
	for _, r := range resources {
		e, t := r.entry, r.Resource
		fmt.Fprintf(&key, "%s %d %s %d %t %s %s %s %s %p %p", r.Name, e.Number, e.Type, e.MinSize, e.Dynamic, e.Format, e.Access, t.Name, t.Texel, t.Head, t.Elem)
		if exact {
			fmt.Fprint(&key, " ", e.Visibility)
		}
		key.WriteByte('\n')
	}
	return key.String()
}

// addGroups gives every pipeline and stage its groups, shared wherever they can be.
func (b *builder) addGroups() {
	var users []*groupUser
	for _, p := range b.pkg.Pipelines {
		wants, _ := b.bindingsOf(p.Stages()...)
		users = append(users, &groupUser{pipeline: p, wants: wants})
	}
	for _, s := range b.pkg.Stages {
		wants, fault := b.bindingsOf(s)
		if fault != nil {
			b.faults = append(b.faults, fault)
		}
		users = append(users, &groupUser{stage: s, wants: wants})
	}
	for _, u := range users {
		u.keys, u.declared = make([]string, len(u.wants)), make([]bool, len(u.wants))
		for i := range u.wants {
			if whole, key := b.widen(u.wants[i], u.stages()[0].shader.only); whole != nil {
				u.wants[i], u.keys[i], u.declared[i] = whole, key, true
			}
		}
		u.setKeys(false)
	}
	// A user that the union of visibilities would push past a limit keeps its own.
	unions := unite(users)
	for _, u := range users {
		if u.exceedsLimits(unions) {
			u.setKeys(true)
		}
	}
	unions, b.users = unite(users), users
	for _, d := range b.declaredGroups {
		if unions[d.key] == nil {
			unions[d.key] = newGroup(d.resources, d.key)
		}
		d.group = unions[d.key]
		if !d.group.declared {
			d.group.declared = true
			b.addGroup(d.group)
		}
		d.group.merge(Symbol{File: d.in.file})
	}
	for _, u := range users {
		b.giveGroups(u, unions)
	}
	for _, g := range b.pkg.Groups {
		if g.declared {
			g.open(unions)
		}
	}
}

func (u *groupUser) setKeys(exact bool) {
	for i, resources := range u.wants {
		if !u.declared[i] {
			u.keys[i] = groupKey(resources, exact)
		}
	}
}

// unite returns a group for each key, whose layout suits all that have the key.
func unite(users []*groupUser) map[string]*Group {
	groups := map[string]*Group{}
	for _, u := range users {
		for i, resources := range u.wants {
			if resources == nil {
				continue
			}
			g := groups[u.keys[i]]
			if g == nil {
				g = newGroup(resources, u.keys[i])
				groups[u.keys[i]] = g
			}
			for j, r := range resources {
				g.merge(Symbol{File: r.File})
				g.Bindings[j].merge(r.Symbol)
				entry := &g.Layout.Bindings[j]
				entry.Visibility |= r.entry.Visibility
				if r.entry.Sample == desc.Float {
					entry.Sample = desc.Float
				} else if r.entry.Type == desc.NonFilteringSampler {
					entry.Type = r.entry.Type
				}
			}
		}
	}
	return groups
}

// Takers returns the names of the pipelines that take the group. If there is none, it returns those of the stages' functions.
func (g *Group) Takers() []string {
	var pipelines, stages []string
	for _, u := range g.users {
		if u.pipeline != nil {
			pipelines = append(pipelines, u.pipeline.Name)
		} else if u.stage.Name != "" {
			stages = append(stages, u.stage.Name)
		}
	}
	if pipelines == nil {
		pipelines = stages
	}
	slices.Sort(pipelines)
	return pipelines
}

func newGroup(resources []resource, key string) *Group {
	g := &Group{Symbol: Symbol{File: resources[0].File, at: resources[0].at}, Layout: &desc.GroupLayout{}, key: key}
	for _, r := range resources {
		g.Bindings = append(g.Bindings, r.Binding)
		g.Layout.Bindings = append(g.Layout.Bindings, r.entry)
	}
	return g
}

func (u *groupUser) exceedsLimits(groups map[string]*Group) bool {
	for stage := desc.Vertex; stage <= desc.Compute; stage <<= 1 {
		counts := map[desc.Limit]int64{}
		for _, key := range u.keys {
			if key == "" {
				continue
			}
			for _, entry := range groups[key].Layout.Bindings {
				if limit := plan.StageLimits[entry.Type]; entry.Visibility&stage != 0 {
					counts[limit]++
					if counts[limit] > desc.Limits(nil).Get(limit) {
						return true
					}
				}
			}
		}
	}
	return false
}

func (b *builder) giveGroups(u *groupUser, unions map[string]*Group) {
	groups := make([]*Group, len(u.keys))
	layouts := make([]*desc.GroupLayout, len(u.keys))
	for i, key := range u.keys {
		g := unions[key]
		if g == nil {
			continue
		}
		if len(g.users) == 0 && !g.declared {
			b.addGroup(g)
		}
		g.users = append(g.users, u)
		groups[i], layouts[i] = g, g.Layout
		for _, r := range u.wants[i] {
			if u.stage != nil && r.entry.Visibility == 0 {
				u.stage.Desc.Unused = append(u.stage.Desc.Unused, desc.Slot{Group: i, Binding: r.entry.Number})
			}
		}
	}
	if u.pipeline != nil {
		u.pipeline.groups, u.pipeline.Desc.Groups = groups, layouts
	} else {
		u.stage.groups, u.stage.Desc.Groups = groups, layouts
	}
}

func (b *builder) addGroup(g *Group) {
	b.pkg.Groups = append(b.pkg.Groups, g)
	fields := make([]*Symbol, len(g.Bindings))
	dynamic := 0
	for i := range g.Bindings {
		fields[i] = &g.Bindings[i].Symbol
		if g.Bindings[i].Value != nil {
			dynamic++
			if dynamic == driver.MaxOffsets+1 {
				b.faults.Errorf(fields[i].at, "a group can have at most %d dynamic bindings", driver.MaxOffsets).
					Helpf("gather their values in one struct")
			}
		}
	}
	b.nameMembers(fields, "Bindings")
}
