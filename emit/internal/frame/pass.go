package frame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// commands lists the keys that stand for a call before a pass's draws.
var commands = []struct {
	key, method, form, goType string
	length                    int
}{
	{"viewport", "SetViewport", "[x, y, width, height]", "float32", 4},
	{"scissor", "SetScissor", "[x, y, width, height]", "int", 4},
	{"blend-constant", "SetBlendConstant", "[red, green, blue, alpha]", "float32", 4},
	{"stencil-reference", "SetStencilReference", "", "uint8", 1},
}

var (
	commonKeys = append([]string{"name", "keep", "pass"}, repeatKeys...)
	renderKeys = []string{"depth", "multisample", "encoded", "clear", "draw", "viewport", "scissor", "blend-constant", "stencil-reference"}
	// wiringKeys can stand in a pass, for all its pipelines, or in the table of one.
	wiringKeys = append([]string{"read", "write", "values", "overrides", "features", "materials", "dispatch"}, state.Keys()...)
)

func (r *resolver) pass(n *node) *Pass {
	p := &Pass{Doc: comment(n.keyAt), Indices: slices.Clone(r.indices), Keep: r.boolean(n.get("keep")), at: n.at}
	if what := n.get("copy"); what != nil {
		r.table(n, "a copy", append([]string{"copy"}, commonKeys...)...)
		r.copyPass(p, what)
	} else if what := n.get("mips"); what != nil {
		r.table(n, "a pass that makes mip levels", append([]string{"mips"}, commonKeys...)...)
		r.mipsPass(p, what)
	} else {
		r.table(n, "a pass", slices.Concat([]string{"pipelines", "uses", "pass-through", "copy", "mips"}, commonKeys, renderKeys, wiringKeys)...)
		r.shaderPass(p, n)
	}
	if name := n.get("name"); r.text(name) != "" {
		p.Name, p.at = name.text, name.at
	}
	return p
}

// ends resolves a table of a source and a destination.
func (r *resolver) ends(n *node, what string) (from, to *View) {
	r.table(n, what, "from", "to")
	if n.kind == unstable.Table && (n.get("from") == nil || n.get("to") == nil) {
		r.wrong(n, "both `from` and `to`")
	}
	return r.view(n.get("from"), Texture, Buffer), r.view(n.get("to"), Texture, Buffer)
}

// passThrough resolves one table of ends, or a list of them.
func (r *resolver) passThrough(p *Pass, n *node) {
	tables := []*node{n}
	if n.kind == unstable.Array {
		tables = r.list(n)
	}
	for _, table := range tables {
		if from, to := r.ends(table, "`pass-through`"); from != nil && to != nil {
			p.Through = append(p.Through, Through{From: from, To: to})
		}
	}
}

func (r *resolver) copyPass(p *Pass, n *node) {
	p.Kind, p.at = plan.Copy, n.keyAt
	p.From, p.To = r.ends(n, "`copy`")
	if p.From != nil {
		p.Name = "copy " + p.From.Name
	}
}

func (r *resolver) mipsPass(p *Pass, n *node) {
	p.Kind, p.at = plan.Mips, n.keyAt
	if p.To = r.view(n, Texture); p.To != nil {
		p.Name = p.To.Name + " mips"
	}
}

func (r *resolver) shaderPass(p *Pass, n *node) {
	wirings, ok := r.pipelinesOf(p, n)
	if !ok {
		return
	}
	r.namePipelines(wirings)
	first := p.Pipelines[0]
	if p.Name, p.at = first.Written, first.at; first.Compute != nil {
		p.Kind = plan.Compute
		r.refuse(n, "this is a compute pass", renderKeys...)
	}
	p.custom = r.boolean(n.get("draw"))
	for _, w := range wirings {
		if (w.Compute != nil) != (p.Kind == plan.Compute) {
			r.faults.Errorf(w.at, "a pass cannot have both compute and render pipelines")
			return
		}
		p.custom = p.custom || w.Vertex != nil || w.find("materials") != nil || w.Compute != nil && w.find("dispatch") == nil
	}
	taken := claims{}
	for _, w := range wirings {
		w.taken, w.custom = taken, p.custom
		r.wire(w)
	}
	if p.Kind == plan.Render {
		r.attach(p, n, wirings)
	}
	for _, w := range wirings {
		r.unclaimed(w.own, w)
	}
	r.unclaimed(n, wirings...)
	if through := n.get("pass-through"); through != nil {
		r.passThrough(p, through)
	}
	for _, use := range r.list(n.get("uses")) {
		if v := r.view(use, Texture, Buffer); v != nil {
			p.Uses = append(p.Uses, v)
		}
	}
}

// pipelinesOf finds a pass's pipelines, and reports whether it found them all.
func (r *resolver) pipelinesOf(p *Pass, n *node) (wirings []*wiring, ok bool) {
	list := n.get("pipelines")
	if list == nil || list.kind == unstable.Array && len(list.items) == 0 {
		if !slices.ContainsFunc(n.items, func(entry *node) bool { return entry.key == "pipeline" || entry.key == "pass" }) {
			r.faults.Errorf(n.at, "a pass needs `pipelines`, or `copy`")
		}
		return nil, false
	}
	for _, entry := range r.list(list) {
		if found := r.findPipeline(entry); found != nil {
			w := &wiring{Pipeline: &Pipeline{Pipeline: found, State: found.Desc.State, at: entry.at}, pass: n}
			if entry.kind == unstable.Table {
				w.own = entry
			}
			wirings, p.Pipelines = append(wirings, w), append(p.Pipelines, w.Pipeline)
		}
	}
	return wirings, len(wirings) > 0 && len(wirings) == len(list.items)
}

var stageKeys = []string{"vertex", "fragment"}

func (r *resolver) findPipeline(n *node) *model.Pipeline {
	if n.kind == unstable.Table {
		r.table(n, "a pipeline", slices.Concat([]string{"name", "as"}, stageKeys, wiringKeys)...)
		r.text(n.get("vertex"))
		r.text(n.get("fragment"))
	}
	if pair := r.file.pairs[n]; pair != nil {
		r.text(n.get("name"))
		for _, fault := range pair.Faults {
			r.faults = append(r.faults, inFrameFile(fault, n.at))
		}
		return pair.Pipeline
	}
	name := shorthand(n, "name")
	if name == nil {
		r.faults.Errorf(n.at, "a pipeline needs a `name`, or `vertex` and `fragment`")
	} else if r.is(name, unstable.String, "the name of a pipeline") {
		return r.namedPipeline(name)
	}
	return nil
}

// inFrameFile moves a fault in a pair of stages from the WGSL, which becomes a note, to where they are paired.
func inFrameFile(fault *diag.Diagnostic, at diag.Location) *diag.Diagnostic {
	if fault.At.File == at.File {
		return fault
	}
	moved := diag.Errorf(at, "%s", fault.Message).Notef(fault.At, wgslNote)
	moved.Notes = append(moved.Notes, those(fault.Notes, func(n diag.Note) bool { return n.At.File != at.File })...)
	return moved
}

// attach wires a render pass's attachments, and what it does with them.
func (r *resolver) attach(p *Pass, n *node, wirings []*wiring) {
	for _, w := range wirings {
		if t := w.Targets(); t != nil && (p.Targets == nil || len(t.Outputs) > len(p.Targets.Outputs)) {
			p.Targets = t
		}
	}
	for _, w := range wirings {
		r.checkCovered(w, p.Targets)
	}
	for i := 0; p.Targets != nil && i < len(p.Targets.Outputs); i++ {
		p.Colors = append(p.Colors, r.color(wirings, p.Targets.Outputs[i].Location, p.Targets.Fields[i].Resource))
	}
	if p.Depth = r.view(n.get("depth"), Texture); p.Depth != nil {
		r.suits(p.Depth, model.Resource{Name: "Texture2D", Texel: "Depth"}, "`depth`", desc.Position{})
	}
	p.Multisample, p.Encoded = r.boolean(n.get("multisample")), r.boolean(n.get("encoded"))
	r.clears(p, n.get("clear"))
	for _, c := range commands {
		args := []*node{n.get(c.key)}
		if args[0] == nil {
			continue
		} else if c.length > 1 {
			args = r.tuple(args[0], c.form, c.length)
		}
		command := Command{Method: c.method}
		for _, arg := range args {
			command.Args = append(command.Args, Number{r.expr(arg, c.goType), c.goType})
		}
		p.Commands = append(p.Commands, command)
	}
}

// checkCovered checks that the targets of a pass's widest pipeline serve another.
func (r *resolver) checkCovered(w *wiring, all *model.Targets) {
	own := w.Targets()
	for i := 0; own != nil && i < len(own.Outputs); i++ {
		out := w.Fragment.Outputs[i]
		at := slices.IndexFunc(all.Outputs, func(o desc.Varying) bool { return o.Location == out.Location })
		if at < 0 || all.Fields[at].Resource != own.Fields[i].Resource {
			r.frame.note(r.faults.Errorf(w.at, "the output `%s` of `%s` does not fit the pass: the pipeline with the most outputs has none of its type at location %d",
				out.Name, w.Written, out.Location), out.At)
		}
	}
}

// color returns the target at a location: that which `write` gives one of its outputs, or else that which has the name of one.
func (r *resolver) color(wirings []*wiring, location int, want model.Resource) *View {
	var given *node
	var named *View
	var first *desc.Varying
	for _, w := range wirings {
		for _, out := range w.outputs() {
			if out.Location != location {
				continue
			}
			if first == nil {
				first = &out
			}
			for _, n := range []*node{w.claim("write", out.Name), w.claim("write", strconv.Itoa(location))} {
				if given != nil && n != nil && n.text != given.text {
					r.faults.Errorf(n.at, "location %d is given two targets", location).Notef(given.at, "the other is here")
				} else if n != nil {
					given = n
				}
			}
			if target := r.declared[out.Name]; named == nil && target != nil && target.Kind == Texture {
				named = &View{Resource: target, at: w.at}
			}
		}
	}
	var v *View
	switch {
	case given != nil:
		v = r.view(given, Texture)
	case named == nil:
		fault := r.faults.Errorf(wirings[0].at, "the output `%s` has no target", first.Name)
		if want.Texel == "Float" {
			fault.Helpf("declare a target of that name, or add such as `write = { %s = \"screen\" }`", first.Name)
		} else { // the screen takes no integers
			fault.Helpf("declare a target of that name with a format such as `r32%s`, or name one in `write`", strings.ToLower(want.Texel))
		}
		r.frame.note(fault, first.At)
	case named.Type.Name != "":
		v = r.whole(named.Resource, named.at)
	}
	if v != nil {
		r.suits(v, want, "the output `"+first.Name+"`", first.At)
	}
	return v
}

func (r *resolver) clears(p *Pass, table *node) {
	attachments := append(slices.Clone(p.Colors), p.Depth)
	for _, entry := range r.entries(table) {
		var names []string
		for _, v := range attachments {
			if v == nil {
				continue
			}
			if names = append(names, v.Name); v.Name == entry.key {
				p.Clears = append(p.Clears, Clear{View: v, Value: r.clearValue(entry, v == p.Depth), at: entry.at})
			}
		}
		if !slices.Contains(names, entry.key) {
			r.unknown(entry.keyAt, entry.key, names, "`%s` is not a target of this pass", entry.key)
		}
	}
}
