package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A declaredGroup is the bindings that a //wgslgen:group directive, or the setting whole-groups, makes one type of.
type declaredGroup struct {
	name      string
	in        nameScope
	implied   bool     // by whole-groups
	names     []string // those that an implied one may have
	at        reflect.Location
	resources []resource // in order of binding
	key       string     // the same for those that are one group
	group     *Group
}

// A bindingID is the same for a variable in each module that imports it.
type bindingID struct {
	file  string
	start int32
	only  *Specialization
}

func idOf(v *reflect.Binding, only *Specialization) bindingID {
	return bindingID{v.Pos.Filename(), v.Pos.Start, only}
}

// declareGroups finds the groups that a shader's own file declares. A group has the file's
// bindings of its number. Where entry points put different variables in the same slots, a
// directive covers those up to the next one, less any whose slot is taken.
func (b *builder) declareGroups(s *Shader) {
	own := slices.DeleteFunc(slices.Clone(s.Module.Bindings), func(v *reflect.Binding) bool { return b.Path(v.Pos.Filename()) != s.Path })
	type groupName struct {
		number int
		name   string
	}
	named, started := map[groupName]*declaredGroup{}, map[*reflect.Binding]*declaredGroup{}
	type slotIn struct {
		group   *declaredGroup
		binding int
	}
	current, holders := map[int]*declaredGroup{}, map[slotIn]*reflect.Binding{}
	first := len(b.declaredGroups)
	for _, v := range own {
		if d := find(&v.Decl, "group"); d != nil && isExported(d.Args) {
			key := groupName{v.Group, strings.TrimSuffix(d.Args, "Group") + "Group"}
			if named[key] == nil {
				named[key] = &declaredGroup{name: key.name, in: s.scope(), at: d.Pos}
				b.declaredGroups = append(b.declaredGroups, named[key])
			}
			started[v], current[v.Group] = named[key], cmp.Or(current[v.Group], named[key])
			holders[slotIn{named[key], v.Binding}] = cmp.Or(holders[slotIn{named[key], v.Binding}], v)
		}
	}
	for _, v := range own {
		if current[v.Group] == nil && b.hasWholeGroups(s) {
			current[v.Group] = &declaredGroup{in: s.scope(), implied: true, at: v.Pos}
			b.declaredGroups = append(b.declaredGroups, current[v.Group])
		}
		current[v.Group] = cmp.Or(started[v], current[v.Group])
		d := current[v.Group]
		if d == nil || holders[slotIn{d, v.Binding}] != nil && holders[slotIn{d, v.Binding}] != v {
			continue
		}
		if b.resources[v] == nil {
			b.resources[v] = b.newResource(v)
		}
		holders[slotIn{d, v.Binding}], b.declaredWith[idOf(v, s.only)] = v, d
		d.resources = append(d.resources, *b.resources[v])
	}
	for _, d := range b.declaredGroups[first:] {
		slices.SortFunc(d.resources, func(a, b resource) int { return a.entry.Number - b.entry.Number })
		if d.implied {
			d.names = d.impliedNames(len(current) == 1)
			d.name = d.names[0]
			if s.isHome() && len(d.names) > 2 { // in place of the file's, which would clash
				d.names[0] = d.in.within + "Group"
			}
		}
		d.key = d.name + "\n" + groupKey(d.resources, false)
	}
}

func (f *Folder) hasWholeGroups(s *Shader) bool { return f.WholeGroups != nil && f.WholeGroups(s.Path) }

// impliedNames returns what a group with no directive may be called, the better first. It is named after its file,
// if it is the only group there and has several bindings, or after its first binding, or after its number.
func (d *declaredGroup) impliedNames(alone bool) []string {
	first := d.resources[0]
	names := []string{first.Name + "Group", "Group" + strconv.Itoa(first.wgsl.Group)}
	if alone && len(d.resources) > 1 {
		return append([]string{naming.Exported(naming.Stem(d.in.file)) + "Group"}, names...)
	}
	return names
}

// widen returns a whole declared group in place of the bindings that a user wants of it, with
// the group's key. It returns nil if they are in none, or if some are and others do not fit it.
func (b *builder) widen(wants []resource, only *Specialization) ([]resource, string) {
	var d *declaredGroup
	for _, r := range wants {
		d = cmp.Or(d, b.declaredWith[idOf(r.wgsl, only)])
	}
	if d == nil {
		return nil, ""
	}
	whole := slices.Clone(d.resources)
	for _, r := range wants {
		i, ok := slices.BinarySearchFunc(whole, r.entry.Number, func(r resource, number int) int { return r.entry.Number - number })
		if !ok {
			return nil, ""
		}
		e := &whole[i].entry
		if b.resources[r.wgsl].kind() != whole[i].kind() || r.entry.MinSize > e.MinSize || r.entry.Dynamic != e.Dynamic {
			return nil, ""
		}
		if e.Dynamic && desc.RowStride(r.entry.MinSize) != desc.RowStride(e.MinSize) { // its shader would step through other rows
			return nil, ""
		}
		e.Visibility, e.Type, e.Sample = r.entry.Visibility, r.entry.Type, r.entry.Sample
	}
	return whole, d.key
}

// open makes each binding of a declared group visible to every kind of stage that has the group,
// so that an edit can start to use it. It does not if that would put a user past a limit.
func (g *Group) open(groups map[string]*Group) {
	var stages desc.Visibility
	for _, u := range g.users {
		for _, s := range u.stages() {
			stages |= visibilities[s.Kind]
		}
	}
	narrow := slices.Clone(g.Layout.Bindings)
	filters := slices.ContainsFunc(narrow, func(e desc.Binding) bool { return e.Type == desc.FilteringSampler })
	for i := range g.Layout.Bindings {
		e := &g.Layout.Bindings[i]
		if e.Visibility == 0 && e.Sample == desc.UnfilterableFloat && !e.Multisampled && filters {
			e.Sample = desc.Float
		}
		e.Visibility |= cmp.Or(stages, desc.Vertex|desc.Fragment|desc.Compute)
		if e.Writes() {
			e.Visibility &^= desc.Vertex
		}
	}
	if slices.ContainsFunc(g.users, func(u *groupUser) bool { return u.exceedsLimits(groups) }) {
		g.Layout.Bindings = narrow
	}
}
