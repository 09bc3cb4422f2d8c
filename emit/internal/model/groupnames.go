package model

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
)

// A groupUse is a group as one file uses it. What other files do with the group has no say in its name there.
type groupUse struct {
	*Group
	users []*groupUser // pipelines first
	stem  string
	peers map[string]*Pipeline // the pipelines of its file, by their stems
}

// misleads reports whether a name is that of one of some pipelines, which does not take the group.
func (g *Group) misleads(name string, peers map[string]*Pipeline) bool {
	p := peers[strings.TrimSuffix(name, "Group")]
	return p != nil && !slices.Contains(p.groups, g)
}

// honest returns those of some stems that name the group after no pipeline that does not take it, as a binding's or a file's name could.
func (use *groupUse) honest(stems []string) []string {
	byFile := naming.Qualified(use.stems()[0], use.first().File)[1]
	return slices.DeleteFunc(stems, func(stem string) bool {
		return use.misleads(stem, use.peers) ||
			stem == byFile && stem != use.stems()[0] && use.misleads(naming.Exported(naming.Stem(use.first().File)), use.peers)
	})
}

// wantGroups asks for the name of each declared group, and for a name in each file that uses another.
func (b *builder) wantGroups() {
	peers := map[nameScope]map[string]*Pipeline{}
	for _, p := range b.pkg.Pipelines {
		if peers[p.scope()] == nil {
			peers[p.scope()] = map[string]*Pipeline{}
		}
		peers[p.scope()][p.stem] = p
	}
	for _, d := range b.declaredGroups {
		name := d.name
		if d.implied {
			name = d.names[slices.IndexFunc(d.names, func(name string) bool { return name == d.names[len(d.names)-1] || !d.group.misleads(name, peers[d.in]) })]
		}
		b.wantGroup(d.group, naming.Wish{Stem: name, Module: d.in.file, Within: d.in.within, File: d.in.file, At: d.at, Pinned: !d.implied && d.in.within == ""})
	}
	byFile, uses := map[nameScope][]*groupUse{}, map[*Group]map[nameScope]*groupUse{}
	paired := map[*Stage]bool{} // by a pipeline of its own file
	for _, u := range b.users {
		for _, s := range u.stages() {
			paired[s] = paired[s] || u.pipeline != nil && u.pipeline.File == s.File
		}
		for _, g := range u.signature().groups {
			if g == nil || g.declared {
				continue
			}
			if uses[g] == nil {
				uses[g], g.stems = map[nameScope]*groupUse{}, map[nameScope]string{}
			}
			file := u.scope()
			if uses[g][file] == nil {
				uses[g][file] = &groupUse{Group: g, peers: peers[file]}
				byFile[file] = append(byFile[file], uses[g][file])
			}
			uses[g][file].users = append(uses[g][file].users, u)
		}
	}
	for _, g := range b.pkg.Groups {
		b.wantShared(g, uses[g])
	}
	var all []*groupUse
	for _, file := range slices.SortedFunc(maps.Keys(byFile), compareScopes) {
		chooseStems(byFile[file], paired)
		all = append(all, byFile[file]...)
	}
	for _, ofPipeline := range []bool{true, false} { // a group's first name is the one that it is declared by
		for _, use := range all {
			if (use.users[0].pipeline != nil) == ofPipeline {
				b.wantUse(use)
			}
		}
	}
}

func (b *builder) wantGroup(g *Group, w naming.Wish) string {
	w.Kind, w.Home, w.Pin = "group", g.Home(), "//wgslgen:group "+strings.TrimSuffix(w.Stem, "Group")
	layout := naming.Form{Into: &g.LayoutName, Suffix: "Layout"}
	if len(g.Fields()) == 0 {
		return b.pkg.Names.Want(w, layout)
	}
	return b.pkg.Names.Want(w, naming.Form{Into: &g.Name}, layout)
}

// wantShared names a group after its first binding too, if pipelines of several files have it.
func (b *builder) wantShared(g *Group, uses map[nameScope]*groupUse) {
	files, misleads := 0, false
	for _, use := range uses {
		if use.users[0].pipeline != nil {
			files++
		}
		misleads = misleads || len(g.Fields()) > 0 && g.misleads(g.Fields()[0].Name, use.peers)
	}
	if files > 1 && len(g.Fields()) > 1 && !misleads {
		stem := g.Fields()[0].Name + "Group"
		g.sharedStem = b.wantGroup(g, naming.Wish{Stem: stem, Module: g.key, At: g.at, Spare: true})
	}
}

// chooseStems tells the groups of one file apart: those of its pipelines, and then those that only stages have.
func chooseStems(uses []*groupUse, paired map[*Stage]bool) {
	var ranks [2][]naming.Request
	for _, use := range uses {
		first := use.users[0]
		stems, rank := use.stems(), 1
		if first.pipeline != nil {
			rank = 0
		} else if paired[first.stage] { // a part of a pipeline's group leaves the plain names to whole ones
			stems = stems[2:]
		}
		ranks[rank] = append(ranks[rank], naming.Request{Names: use.honest(stems), Users: len(use.users), Result: &use.stem})
	}
	scope := naming.NewScope()
	for _, requests := range ranks {
		scope.Share(requests)
	}
}

func (b *builder) wantUse(use *groupUse) {
	in := use.users[0].scope()
	others := func() []string {
		stems := use.stems()
		return use.honest(slices.Concat(stems[slices.Index(stems, use.stem)+1:], naming.Qualified(stems[2], in.file)))
	}
	use.Group.stems[in] = b.wantGroup(use.Group, naming.Wish{Stem: use.stem, Module: in.file, Within: in.within, File: in.file, At: use.first().wgsl.Pos, Others: others})
}

// first returns the group's first binding as the file has it.
func (use *groupUse) first() *resource {
	u := use.users[0]
	return &u.wants[slices.Index(u.signature().groups, use.Group)][0]
}

// stems returns the names to try: the plain one, then with a file's name in front, then with the first user's.
func (use *groupUse) stems() []string {
	user := use.users[0].signature()
	name := use.subject() + "Group"
	return []string{
		name, naming.Qualified(name, use.first().File)[1],
		user.stem + strings.TrimPrefix(name, user.stem), user.stem + "Group" + strconv.Itoa(slices.Index(user.groups, use.Group)),
	}
}

// subject returns what a group is named after. That is its first binding,
// unless it has several and only one user, for which it is the only group or
// starts with a texture or a sampler.
func (use *groupUse) subject() string {
	fields := use.Fields()
	if len(fields) == 0 {
		return use.Bindings[0].Name
	}
	first := use.users[0]
	alone := !slices.ContainsFunc(use.users[1:], func(u *groupUser) bool { return (u.pipeline == nil) == (first.pipeline == nil) })
	only := !slices.ContainsFunc(first.signature().groups, func(other *Group) bool {
		return other != nil && other != use.Group && len(other.Fields()) > 0
	})
	if r := fields[0].Resource; len(fields) > 1 && alone && (only || r.Head == nil && r.Elem == nil) {
		return first.signature().stem
	}
	return fields[0].Name
}
