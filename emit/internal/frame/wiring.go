package frame

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A wiring is a pipeline with the tables that wire it: its own, which may be nil and wins, and its pass's.
type wiring struct {
	*Pipeline
	own, pass *node
	custom    bool // a function of the user's runs it
	taken     claims
	chosen    *desc.Pipeline // Desc, with the features that the tables choose
	// offered holds the names that the pipeline has for each key, such as the bindings for "read".
	offered map[string][]string
}

// claims holds the entries of a pass's tables that have found what they name.
type claims map[*node]bool

func (w *wiring) find(key string) *node { return cmp.Or(w.own.get(key), w.pass.get(key)) }

// claim returns what the table under a key has for a name, or nil.
func (w *wiring) claim(key, name string) *node {
	own, shared := w.own.get(key).get(name), w.pass.get(key).get(name)
	w.offered[key] = append(w.offered[key], name)
	w.taken[own], w.taken[shared] = true, true
	return cmp.Or(own, shared)
}

func (w *wiring) outputs() []desc.Varying {
	if w.Fragment == nil {
		return nil
	}
	return w.Fragment.Outputs
}

// unclaimed reports the entries of a table that name nothing in its pipelines.
func (r *resolver) unclaimed(table *node, wirings ...*wiring) {
	for key, what := range map[string]string{
		"read": "binding", "write": "output or writable binding", "values": "dynamic binding", "overrides": "override", "features": "feature", "materials": "binding",
	} {
		var known []string
		for _, w := range wirings {
			known = append(known, those(w.offered[key], func(name string) bool { _, err := strconv.Atoi(name); return err != nil })...)
		}
		entries := r.entries
		if key == "materials" {
			entries = r.list
		}
		for _, entry := range entries(table.get(key)) {
			name, at := entry.key, entry.keyAt
			if key == "materials" {
				name, at = entry.text, entry.at
			}
			if wirings[0].taken[entry] {
				continue
			}
			if len(wirings) == 1 {
				r.frame.note(r.unknown(at, name, known, "`%s` uses no %s `%s`", wirings[0].Written, what, name), wirings[0].last().At)
			} else {
				r.unknown(at, name, known, "no pipeline of the pass uses the %s `%s`", what, name)
			}
		}
	}
}

func (p *Pipeline) last() *desc.Stage {
	stages := p.Desc.Stages()
	return stages[len(stages)-1]
}

func (r *resolver) wire(w *wiring) {
	w.offered = map[string][]string{}
	w.chosen = r.features(w)
	for _, g := range w.Groups {
		w.Bound = append(w.Bound, r.group(w, g.Number, g.Group))
	}
	r.overrides(w)
	for _, param := range w.Values {
		switch n := w.claim("values", param.Binding); {
		case n != nil && w.custom:
			r.faults.Errorf(n.keyAt, "the pass has a function, which gives `%s` its value with each call", param.Binding)
		case n != nil:
			w.Fixed = append(w.Fixed, r.value(n, param.Type))
		case !w.custom:
			w.Fixed = append(w.Fixed, Value{Type: param.Type, Input: r.imply(w.Pipeline, param.Binding, Plain, model.Resource{Head: param.Type})})
		}
	}
	for _, table := range []*node{w.pass, w.own} {
		if w.Compute != nil {
			r.refuse(table, "this is a compute pass", state.Keys()...)
		} else {
			r.refuse(table, "this is a render pass", "dispatch")
			r.renderState(w, table)
		}
	}
	if n := w.find("dispatch"); n != nil && w.Compute != nil {
		if w.Work = r.work(w, n); w.custom {
			r.faults.Errorf(n.keyAt, "the pass has a dispatch function, so it takes no `dispatch`").
				Helpf("give every pipeline a `dispatch` and no `materials`, or move this one to a pass of its own")
		}
	}
}

// perDraw reports whether `materials` names a binding of a group.
func (w *wiring) perDraw(g *model.Group) (found bool) {
	for _, b := range g.Layout.Bindings {
		w.offered["materials"] = append(w.offered["materials"], b.Name)
		for _, list := range []*node{w.own.get("materials"), w.pass.get("materials")} {
			for i := 0; list != nil && i < len(list.items); i++ {
				if entry := list.items[i]; entry.text == b.Name {
					w.taken[entry], found = true, true
				}
			}
		}
	}
	return found
}

func (r *resolver) group(w *wiring, number int, g *model.Group) []*View {
	views, perDraw := make([]*View, len(g.Bindings)), w.perDraw(g)
	for i := range g.Layout.Bindings {
		b := &g.Layout.Bindings[i]
		if b.Dynamic {
			continue
		}
		n := w.claim("read", b.Name)
		if b.Writes() {
			n = cmp.Or(w.claim("write", b.Name), n)
		}
		if n == nil && !w.chosen.Uses(desc.Slot{Group: number, Binding: b.Number}) {
			continue // the rest of a declared group, or a binding of other features, needs no input
		}
		if !perDraw {
			views[i] = r.bind(w, n, b, g.Bindings[i].Resource)
		} else if n != nil {
			r.faults.Errorf(n.keyAt, "`%s` cannot be wired: `materials` leaves all of its group to the draws", b.Name)
		}
	}
	return views
}

// bind returns what a binding holds: what the file gives it, or else the resource of its name, or else an input.
func (r *resolver) bind(w *wiring, given *node, b *desc.Binding, want model.Resource) (v *View) {
	kind := Texture
	if b.Type.IsBuffer() {
		kind = Buffer
	} else if b.Type.IsSampler() {
		kind = Sampler
	}
	switch named := r.declared[b.Name]; {
	case given != nil:
		v = r.view(given, kind)
	case named != nil && named.Kind == kind && b.Name != screenName:
		v = r.whole(named, w.at)
	case kind == Sampler:
	case b.Multisampled:
		r.frame.note(r.faults.Errorf(w.at, "the multisampled binding `%s` is not wired", b.Name).
			Helpf("add such as `read = { %s = \"scene.samples\" }`", b.Name), b.At)
	default:
		v = r.whole(r.imply(w.Pipeline, b.Name, kind, want), w.at)
	}
	switch {
	case v == nil || kind == Texture && v.Type.Name == "":
		return nil
	case kind == Buffer && v.Type.Name == "":
		v.Type = want
	case kind == Texture && v.first != "":
		t := &v.Texture
		t.Name, t.Dimension, t.Format = v.Name, cmp.Or(t.Dimension, b.Dimension), cmp.Or(b.Format, t.Format, standIns[v.Type.Texel])
		t.Size.Width, t.Size.Height = 1, 1
	}
	if want.Texel == "Float" && v.Result.Texel == "Depth" { // a binding of floats takes depth too
		want.Texel = "Depth"
	}
	r.suits(v, want, "the binding `"+b.Name+"`", b.At)
	return v
}

func (r *resolver) overrides(w *wiring) {
	seen := map[string]bool{}
	for _, stage := range w.Desc.Stages() {
		for _, o := range overridesOf(stage) {
			if seen[o.Name] {
				continue
			}
			seen[o.Name] = true
			value := Value{Type: r.overrideType(w, o)}
			if n := w.claim("overrides", o.Name); n != nil {
				value.Number = r.expr(n, value.Type.Name)
			} else if o.Required {
				value.Input = r.imply(w.Pipeline, o.Name, Plain, model.Resource{Head: value.Type})
			} else {
				continue
			}
			w.Overrides = append(w.Overrides, Override{o.Name, value})
		}
	}
}

func (r *resolver) overrideType(w *wiring, o desc.Override) *model.Type {
	if i := slices.IndexFunc(w.Required, func(p model.OverrideParam) bool { return p.Override.Desc.Name == o.Name }); i >= 0 {
		return w.Required[i].Override.Type
	}
	name := cmp.Or(map[desc.Scalar]string{desc.Bool: "bool", desc.I32: "int32", desc.U32: "uint32"}[o.Scalar], "float32")
	return &model.Type{Kind: model.Basic, GoType: model.GoType{Name: name}}
}

func (r *resolver) renderState(w *wiring, table *node) {
	var settings []state.Setting
	add := func(key string, n *node) {
		value := n.text
		if number, ok := n.numeric(); ok {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if n.kind == unstable.Table || n.kind == unstable.Array {
			r.wrong(n, "a string, a number, true or false")
		} else {
			settings = append(settings, state.Setting{Key: key, Value: value, KeyAt: n.keyAt, ValueAt: n.at})
		}
	}
	for _, key := range state.Keys() {
		if n := table.get(key); n != nil && n.kind == unstable.Table {
			for _, output := range n.items {
				add(key+"."+output.key, output)
			}
		} else if n != nil {
			add(key, n)
		}
	}
	r.faults = append(r.faults, state.Parse(&w.State, settings, w.outputs())...)
	if base := &w.Desc.State; base.AlphaToCoverage && !w.State.AlphaToCoverage || base.DepthClamp && !w.State.DepthClamp {
		r.faults.Errorf(w.at, "the directive of `%s` sets alpha-to-coverage or depth-clamp, which cannot be undone", w.Written).
			Helpf("take it out of the directive, and set it in the passes that want it")
	}
}

func (r *resolver) work(w *wiring, n *node) *Work {
	faults := len(r.faults)
	if r.table(n, "`dispatch`", "over", "elements", "workgroups", "indirect"); len(r.faults) > faults {
		return nil
	} else if len(n.items) != 1 {
		r.wrong(n, "one of `over`, `elements`, `workgroups` and `indirect`")
		return nil
	}
	entry := n.items[0]
	work := &Work{Function: naming.Exported(entry.key)}
	switch entry.key {
	case "over":
		work.Of = r.boundOrView(w, entry)
	case "indirect":
		work.Of = r.view(entry, Buffer)
	default:
		counts := []*node{entry}
		if entry.kind == unstable.Array {
			counts = r.tuple(entry, "one to three counts", 1, 2, 3)
		}
		for _, count := range counts {
			work.Counts = append(work.Counts, r.expr(count, "int"))
		}
	}
	return work
}

// boundOrView returns what a binding of the pipeline holds, if a node names one, and otherwise any view.
func (r *resolver) boundOrView(w *wiring, n *node) *View {
	for i, g := range w.Groups {
		for j, b := range g.Group.Layout.Bindings {
			if v := w.Bound[i][j]; b.Name == n.text && v != nil && v.Kind != Sampler {
				return v
			}
		}
	}
	return r.view(n, Texture, Buffer)
}
