package frame

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A wiring is a pipeline with the tables that wire it: its own, which may be nil and wins, and its pass's.
type wiring struct {
	*Pipeline
	wired     *desc.FramePipeline
	own, pass *node
	custom    bool // a function of the user's runs it
	taken     claims
	chosen    *desc.Pipeline // Desc, with the features that the tables choose
	// offered holds the names that the pipeline has for each key, such as the bindings for "read".
	offered map[string][]string
}

// claims holds the entries of a pass's tables that have found what they name.
type claims map[*node]bool

func (w *wiring) find(key string) *node { return cmp.Or(w.own.Get(key), w.pass.Get(key)) }

// claim returns what the table under a key has for a name, or nil.
func (w *wiring) claim(key, name string) *node {
	own, shared := w.own.Get(key).Get(name), w.pass.Get(key).Get(name)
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
		for _, entry := range entries(table.Get(key)) {
			name, at := entry.Key, entry.KeyAt
			if key == "materials" {
				name, at = entry.Text, entry.At
			}
			if wirings[0].taken[entry] {
				continue
			}
			if len(wirings) == 1 {
				r.frame.note(r.unknown(at, name, known, "`%s` uses no %s `%s`", wirings[0].Written, what, name), lastStage(wirings[0].Desc).At)
			} else {
				r.unknown(at, name, known, "no pipeline of the pass uses the %s `%s`", what, name)
			}
		}
	}
}

func (r *resolver) wire(w *wiring) {
	w.offered = map[string][]string{}
	r.features(w)
	w.chosen = expand.Chosen(w.wired)
	for _, g := range w.Groups {
		r.group(w, g.Number, g.Group)
	}
	r.overrides(w)
	for _, param := range w.Values {
		switch n := w.claim("values", param.Binding); {
		case n != nil && w.custom:
			r.faults.Errorf(n.KeyAt, "the pass has a function, which gives `%s` its value with each call", param.Binding)
		case n != nil:
			w.wired.Values = append(w.wired.Values, desc.FrameValue{Size: param.Type.Size, Numbers: r.value(n, param.Type, 0)})
		case !w.custom || r.alone:
			input := r.imply(w.Pipeline, param.Binding, Plain, model.Resource{Head: param.Type})
			input.WGSL = param.WGSL
			w.wired.Values = append(w.wired.Values, desc.FrameValue{Input: input.Key})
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
		w.wired.Work = r.work(w, n)
		if w.custom {
			r.faults.Errorf(n.KeyAt, "the pass has a dispatch function, so it takes no `dispatch`").
				Helpf("give every pipeline a `dispatch` and no `materials`, or move this one to a pass of its own")
		}
	}
}

// perDraw reports whether `materials` names a binding of a group.
func (w *wiring) perDraw(g *model.Group) (found bool) {
	for _, b := range g.Layout.Bindings {
		w.offered["materials"] = append(w.offered["materials"], b.Name)
		for _, list := range []*node{w.own.Get("materials"), w.pass.Get("materials")} {
			for i := 0; list != nil && i < len(list.Items); i++ {
				if entry := list.Items[i]; entry.Text == b.Name {
					w.taken[entry], found = true, true
				}
			}
		}
	}
	return found
}

func (r *resolver) group(w *wiring, number int, g *model.Group) {
	perDraw := w.perDraw(g)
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
		if perDraw && n != nil {
			r.faults.Errorf(n.KeyAt, "`%s` cannot be wired: `materials` leaves all of its group to the draws", b.Name)
		} else if !perDraw || r.alone {
			r.addBinding(w, desc.Slot{Group: number, Binding: b.Number}, r.bind(w, n, b, g.Bindings[i]), g.Bindings[i].Resource)
		}
	}
}

// addBinding gives a binding of some type a view, unless that is nil.
func (r *resolver) addBinding(w *wiring, slot desc.Slot, v *View, want model.Resource) {
	if v == nil {
		return
	}
	b := desc.FrameBinding{Group: slot.Group, Binding: slot.Binding, View: v.desc}
	switch {
	case v.Kind == Sampler:
		b.View, b.Sampler = nil, new(v.sampler)
		r.frame.places[b.Sampler] = v.at
	case v.Kind == Buffer && want.Name == "Buffer" && (v.Type != want || !v.Input): // a scratch buffer is an array of its type
		b.As.Head = want.Head.Size
	case v.Kind == Buffer && v.Type != want:
		b.As = elementsOf(want)
	}
	w.wired.Bindings = append(w.wired.Bindings, b)
}

// bind returns what a binding holds: what the file gives it, or else the resource of its name, or else an input.
func (r *resolver) bind(w *wiring, given *node, b *desc.Binding, declared model.Binding) (v *View) {
	kind, want := Texture, declared.Resource
	if b.Type.IsBuffer() {
		kind = Buffer
	} else if b.Type.IsSampler() {
		kind = Sampler
	}
	switch named := r.declared[b.Name]; {
	case given != nil:
		v = r.view(given, kind)
	case named != nil && named.Kind == kind && b.Name != desc.Screen:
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
	case kind == Texture && v.Implied():
		t := &v.target
		t.Name, t.Dimension, t.Format = v.Key, cmp.Or(t.Dimension, b.Dimension), cmp.Or(b.Format, t.Format, standIns[v.Type.Texel])
		t.Input, t.Width, t.Height = true, 1, 1
	}
	if v.Input && v.WGSL == nil {
		v.WGSL = declared.WGSL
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
			t := r.overrideType(w, o)
			given := desc.FrameOverride{Name: o.Name, Scalar: scalars[t.Name]}
			if n := w.claim("overrides", o.Name); n != nil {
				given.Value = r.expr(n, expand.Place(given.Scalar))
			} else if o.Required {
				given.Input = r.imply(w.Pipeline, o.Name, Plain, model.Resource{Head: t}).Key
			} else {
				continue
			}
			w.wired.Overrides = append(w.wired.Overrides, given)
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
		value := n.Text
		if number, ok := numeric(n); ok {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if n.Kind == unstable.Table || n.Kind == unstable.Array {
			r.wrong(n, "a string, a number, true or false")
		} else {
			settings = append(settings, state.Setting{Key: key, Value: value, KeyAt: n.KeyAt, ValueAt: n.At})
		}
	}
	for _, key := range state.Keys() {
		if n := table.Get(key); n != nil && n.Kind == unstable.Table {
			for _, output := range n.Items {
				add(key+"."+output.Key, output)
			}
		} else if n != nil {
			add(key, n)
		}
	}
	if settings == nil {
		return
	}
	w.wired.State = cmp.Or(w.wired.State, new(w.Desc.State))
	r.faults = append(r.faults, state.Parse(w.wired.State, settings, w.outputs())...)
}

var dispatchKeys = []string{"over", "elements", "workgroups", "indirect"}

func (r *resolver) work(w *wiring, n *node) *desc.FrameWork {
	faults := len(r.faults)
	r.table(n, "`dispatch`", dispatchKeys...)
	if len(r.faults) > faults {
		return nil
	} else if len(n.Items) != 1 {
		r.wrong(n, "one of `over`, `elements`, `workgroups` and `indirect`")
		return nil
	}
	entry := n.Items[0]
	switch entry.Key {
	case "over":
		return &desc.FrameWork{Over: r.boundOrView(w, entry)}
	case "indirect":
		return &desc.FrameWork{Indirect: r.view(entry, Buffer).described()}
	}
	counts := []*node{entry}
	if entry.Kind == unstable.Array {
		counts = r.tuple(entry, "one to three counts", 1, 2, 3)
	}
	if entry.Key == "elements" {
		return &desc.FrameWork{Elements: r.exprs(counts, expand.Count)}
	}
	return &desc.FrameWork{Workgroups: r.exprs(counts, expand.Count)}
}

// boundOrView returns what a binding of the pipeline holds, if a node names one, and otherwise any view.
func (r *resolver) boundOrView(w *wiring, n *node) *desc.View {
	for _, b := range w.wired.Bindings {
		if layout, i := w.wired.Find(b); b.View != nil && layout.Bindings[i].Name == n.Text {
			return b.View
		}
	}
	return r.view(n, Texture, Buffer).described()
}
