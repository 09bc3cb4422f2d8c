package frame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

var (
	commonKeys = append([]string{"name", "keep", "pass"}, repeatKeys...)
	renderKeys = []string{"depth", "multisample", "encoded", "clear", "draw", "viewport", "scissor", "blend-constant", "stencil-reference"}
	// wiringKeys can stand in a pass, for all its pipelines, or in the table of one.
	wiringKeys = append([]string{"read", "write", "values", "overrides", "features", "materials", "dispatch"}, state.Keys()...)

	passKeys     = slices.Concat([]string{"pipelines", "uses", "pass-through", "copy", "mips"}, commonKeys, renderKeys, wiringKeys)
	pipelineKeys = slices.Concat([]string{"name", "as"}, stageKeys, wiringKeys)
	endKeys      = []string{"from", "to"}
)

func (r *resolver) pass(n *node) *desc.FramePass {
	p := &Pass{Desc: &desc.FramePass{Keep: r.boolean(n.Get("keep"))}, Doc: comment(n.KeyAt), Indices: slices.Clone(r.indices), at: n.At}
	if what := n.Get("copy"); what != nil {
		r.table(n, "a copy", append([]string{"copy"}, commonKeys...)...)
		r.copyPass(p, what)
	} else if what := n.Get("mips"); what != nil {
		r.table(n, "a pass that makes mip levels", append([]string{"mips"}, commonKeys...)...)
		r.mipsPass(p, what)
	} else {
		r.table(n, "a pass", passKeys...)
		r.shaderPass(p, n)
	}
	if name := n.Get("name"); r.text(name) != "" {
		p.Desc.Name, p.at = name.Text, name.At
	}
	r.frame.Passes, r.frame.places[p.Desc] = append(r.frame.Passes, p), p.at
	return p.Desc
}

// ends resolves a table of a source and a destination.
func (r *resolver) ends(n *node, what string) (from, to *View) {
	r.table(n, what, endKeys...)
	if n.Kind == unstable.Table && (n.Get("from") == nil || n.Get("to") == nil) {
		r.wrong(n, "both `from` and `to`")
	}
	return r.view(n.Get("from"), Texture, Buffer), r.view(n.Get("to"), Texture, Buffer)
}

// passThrough resolves one table of ends, or a list of them.
func (r *resolver) passThrough(p *Pass, n *node) {
	tables := []*node{n}
	if n.Kind == unstable.Array {
		tables = r.list(n)
	}
	for _, table := range tables {
		if from, to := r.ends(table, "`pass-through`"); from != nil && to != nil {
			p.Desc.Through = append(p.Desc.Through, desc.FrameCopy{From: from.desc, To: to.desc})
		}
	}
}

func (r *resolver) copyPass(p *Pass, n *node) {
	p.Desc.Kind, p.at = desc.CopyPass, n.KeyAt
	if from, to := r.ends(n, "`copy`"); from != nil {
		p.Desc.Name, p.Desc.From, p.Desc.To = "copy "+from.Name, from.desc, to.described()
	}
}

func (r *resolver) mipsPass(p *Pass, n *node) {
	p.Desc.Kind, p.at = desc.MipsPass, n.KeyAt
	if of := r.view(n, Texture); of != nil {
		p.Desc.Name, p.Desc.To = of.Name+" mips", of.desc
	}
}

func (r *resolver) shaderPass(p *Pass, n *node) {
	wirings, ok := r.pipelinesOf(p, n)
	if !ok {
		return
	}
	r.namePipelines(wirings)
	first, d := p.Pipelines[0], p.Desc
	d.Name, d.Kind, p.at = first.Written, desc.RenderPass, first.at
	if first.Compute != nil {
		d.Kind = desc.ComputePass
		r.refuse(n, "this is a compute pass", renderKeys...)
	}
	d.Function = r.boolean(n.Get("draw"))
	for _, w := range wirings {
		if (w.Compute != nil) != (d.Kind == desc.ComputePass) {
			r.faults.Errorf(w.at, "a pass cannot have both compute and render pipelines")
			return
		}
		d.Function = d.Function || w.Vertex != nil || w.find("materials") != nil || w.Compute != nil && w.find("dispatch") == nil
	}
	taken := claims{}
	for _, w := range wirings {
		w.taken, w.custom = taken, d.Function
		r.wire(w)
	}
	if d.Kind == desc.RenderPass {
		r.attach(p, n, wirings)
	}
	for _, w := range wirings {
		r.unclaimed(w.own, w)
	}
	r.unclaimed(n, wirings...)
	if through := n.Get("pass-through"); through != nil {
		r.passThrough(p, through)
	}
	for _, use := range r.list(n.Get("uses")) {
		if v := r.view(use, Texture, Buffer); v != nil {
			p.Uses, d.Uses = append(p.Uses, v), append(d.Uses, v.desc)
		}
	}
}

// pipelinesOf finds a pass's pipelines, and reports whether it found them all.
func (r *resolver) pipelinesOf(p *Pass, n *node) (wirings []*wiring, ok bool) {
	list := n.Get("pipelines")
	if list == nil || list.Kind == unstable.Array && len(list.Items) == 0 {
		if !slices.ContainsFunc(n.Items, func(entry *node) bool { return entry.Key == "pipeline" || entry.Key == "pass" }) {
			r.faults.Errorf(n.At, "a pass needs `pipelines`, or `copy`")
		}
		return nil, false
	}
	for _, entry := range r.list(list) {
		if found := r.findPipeline(entry); found != nil {
			w := &wiring{Pipeline: &Pipeline{Pipeline: found, at: entry.At}, wired: &desc.FramePipeline{Pipeline: found.Desc}, pass: n}
			if entry.Kind == unstable.Table {
				w.own = entry
			}
			wirings, p.Pipelines = append(wirings, w), append(p.Pipelines, w.Pipeline)
			p.Desc.Pipelines, r.frame.places[w.wired] = append(p.Desc.Pipelines, w.wired), w.at
		}
	}
	return wirings, len(wirings) > 0 && len(wirings) == len(list.Items)
}

var stageKeys = []string{"vertex", "fragment"}

func (r *resolver) findPipeline(n *node) *model.Pipeline {
	if n.Kind == unstable.Table {
		r.table(n, "a pipeline", pipelineKeys...)
		r.text(n.Get("vertex"))
		r.text(n.Get("fragment"))
	}
	if pair := r.file.pairs[n]; pair != nil {
		r.text(n.Get("name"))
		for _, fault := range pair.Faults {
			r.faults = append(r.faults, inFrameFile(fault, n.At))
		}
		return pair.Pipeline
	}
	name := shorthand(n, "name")
	if name == nil {
		r.faults.Errorf(n.At, "a pipeline needs a `name`, or `vertex` and `fragment`")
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
	d := p.Desc
	for i := 0; p.Targets != nil && i < len(p.Targets.Outputs); i++ {
		location := p.Targets.Outputs[i].Location
		gap := make([]*desc.View, location-len(d.Colors))
		d.Colors = append(append(d.Colors, gap...), r.color(wirings, location, p.Targets.Fields[i].Resource).described())
	}
	if depth := r.view(n.Get("depth"), Texture); depth != nil {
		r.suits(depth, model.Resource{Name: "Texture2D", Texel: "Depth"}, "`depth`", desc.Position{})
		d.Depth = depth.desc
	}
	d.Multisample, d.Encoded = r.boolean(n.Get("multisample")), r.boolean(n.Get("encoded"))
	r.clears(d, n.Get("clear"))
	d.Viewport = r.exprs(r.tuple(n.Get("viewport"), "[x, y, width, height]", 4), fraction)
	d.Scissor = r.exprs(r.tuple(n.Get("scissor"), "[x, y, width, height]", 4), whole)
	d.BlendConstant = r.exprs(r.tuple(n.Get("blend-constant"), "[red, green, blue, alpha]", 4), fraction)
	if reference := n.Get("stencil-reference"); reference != nil {
		d.StencilReference = []*desc.Expr{r.expr(reference, expand.Stencil)}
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
				if given != nil && n != nil && n.Text != given.Text {
					r.faults.Errorf(n.At, "location %d is given two targets", location).Notef(given.At, "the other is here")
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

func (r *resolver) clears(p *desc.FramePass, table *node) {
	attachments := append([]*desc.View{p.Depth}, p.Colors...)
	for _, entry := range r.entries(table) {
		var names []string
		for i, v := range attachments {
			if v == nil {
				continue
			}
			names = append(names, v.Of)
			if v.Of == entry.Key {
				c := &desc.FrameClear{Location: i - 1, Value: r.clearValue(entry, v == p.Depth)}
				p.Clears, r.frame.places[c] = append(p.Clears, c), entry.At
			}
		}
		if !slices.Contains(names, entry.Key) {
			r.unknown(entry.KeyAt, entry.Key, names, "`%s` is not a target of this pass", entry.Key)
		}
	}
}
