package frame

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

const screenName = "screen"

func (r *resolver) declareScreen() {
	t := plan.Resource{Name: screenName, Life: plan.Screen, Format: "bgra8unorm", Dimension: desc.D2}
	if r.frame.SRGB {
		t.Format += "-srgb"
	}
	r.declared[screenName] = &Resource{Name: screenName, Kind: Texture, Texture: t, Type: model.Resource{Name: "Texture2D", Texel: "Float"}}
}

func (r *resolver) declare(n *node, kind Kind) *Resource {
	resource := &Resource{Name: n.key, Doc: comment(n.keyAt), Kind: kind, at: n.keyAt}
	switch first := r.declared[n.key]; {
	case n.key == screenName:
		r.faults.Errorf(n.keyAt, "`screen` is the image that the frame is rendered to, and needs no declaration")
	case first != nil:
		r.faults.Errorf(n.keyAt, "`%s` is declared twice", n.key).Notef(first.at, "the other is here")
	default:
		r.declared[n.key], r.frame.Resources = resource, append(r.frame.Resources, resource)
	}
	return resource
}

// names returns the names of the resources of some kinds, to suggest one.
func (r *resolver) names(kinds ...Kind) (names []string) {
	if r.flooded() {
		return nil
	}
	for _, resource := range append([]*Resource{r.declared[screenName]}, r.frame.Resources...) {
		if slices.Contains(kinds, resource.Kind) {
			names = append(names, resource.Name)
		}
	}
	return names
}

// shorthand returns a table's entry, or the node itself if it stands for a table of only that.
func shorthand(n *node, key string) *node {
	if n.kind == unstable.Table {
		return n.get(key)
	}
	return n
}

func (r *resolver) target(n *node) {
	resource, faults := r.declare(n, Texture), len(r.faults)
	if n.kind == unstable.Table {
		r.table(n, "a target", "format", "scale", "size", "size-of", "resizable", "mips", "layers", "shape", "clear", "keep", "persistent", "input")
	}
	t := &resource.Texture
	*t = plan.Resource{Name: n.key, Format: r.format(n), Layers: r.count(n.get("layers")), Preserve: r.boolean(n.get("persistent"))}
	r.measurements(n, t)
	if resource.Leader = r.leader(n.get("size-of"), resource); resource.Leader != nil {
		r.refuse(n, "the target has the size of another", "size")
		t.Like.Resource = &resource.Leader.Texture
	}
	resource.resizable = r.boolean(n.get("resizable"))
	if r.boolean(n.get("keep")) || t.Preserve {
		t.Life = plan.Kept
	}
	if resource.Input = r.boolean(n.get("input")); resource.Input {
		r.refuse(n, "an input's is up to the code that makes it", "clear", "keep", "persistent", "size-of", "resizable")
	}
	info := format.Of(t.Format)
	if info == nil {
		return
	}
	resource.Type = model.Resource{Name: model.TextureNames[t.Dimension], Texel: naming.Exported(string(info.Sample))}
	if value := n.get("clear"); value != nil {
		t.Clear = new(r.clearValue(value, info.Sample == desc.Depth))
	}
	sized := *t
	sized.Size, sized.Like, sized.Scale = t.SizeOn(plan.Nominal, nil), plan.View{}, 0
	_, _, err := plan.Texture(&sized, nil)
	if list, ok := errors.AsType[plan.Errors](err); ok && len(r.faults) == faults {
		for _, e := range list {
			r.faults.Errorf(n.keyAt, "%s", e.Message)
		}
	}
}

// leader resolves the name of a resource that another follows, which must have been declared before it.
func (r *resolver) leader(n *node, follower *Resource) *View {
	if n == nil || !r.is(n, unstable.String, "the name of a "+string(follower.Kind)) {
		return nil
	}
	switch leader := r.declared[n.text]; {
	case leader == nil || leader == follower || leader.Kind != follower.Kind:
		r.unknown(n.at, n.text, r.names(follower.Kind), "no %s `%s` is declared before `%s`", follower.Kind, n.text, follower.Name)
	case leader.Length.Sized():
		r.faults.Errorf(n.at, "`%s` is made anew on a resize, so its length cannot be followed", n.text).Helpf("give `%s` the same `length`", follower.Name)
	default:
		return r.whole(leader, n.at)
	}
	return nil
}

// checkLeaders refuses to follow the length of anything but an array with anything but one. The passes have given the buffers their types.
func (r *resolver) checkLeaders() {
	isArray := func(b *Resource) bool { return b.Type.Name == "Array" || b.Type.Name == "" && !b.Input }
	for _, b := range r.frame.Resources {
		if b.Kind == Buffer && b.Leader != nil && (!isArray(b) || !isArray(b.Leader.Resource)) {
			r.faults.Errorf(b.Leader.at, "`length-of` takes two buffers that are bound as `array<…>`, but `%s` and `%s` are not both", b.Name, b.Leader.Name)
		}
	}
}

func (r *resolver) format(n *node) desc.Format {
	name := shorthand(n, "format")
	if name == nil {
		r.faults.Errorf(n.keyAt, "the target `%s` has no `format`", n.key)
	} else if r.is(name, unstable.String, "a format, such as \"rgba8unorm\"") {
		if format.Of(desc.Format(name.text)) != nil {
			return desc.Format(name.text)
		}
		var known []string
		for _, f := range format.Names() {
			known = append(known, string(f))
		}
		r.unknown(name.at, name.text, known, "there is no format `%s`", name.text)
	}
	return ""
}

func (r *resolver) measurements(n *node, t *plan.Resource) {
	if size := r.tuple(n.get("size"), "[width, height]", 2); size != nil {
		t.Size = plan.Size{Width: r.count(size[0]), Height: r.count(size[1])}
		r.refuse(n, "the target has a fixed `size`", "scale")
	}
	if scale := n.get("scale"); scale != nil {
		if t.Scale, _ = scale.numeric(); !(0 < t.Scale && t.Scale <= 64) {
			r.wrong(scale, "a number above 0, and up to 64")
			t.Scale = 0
		}
	}
	if mips := n.get("mips"); mips == nil || mips.kind != unstable.String {
		t.Mips = r.count(mips)
	} else if r.oneOf(mips, "all") != "" {
		t.Mips = plan.AllMips
	}
	usual := desc.D2
	if t.Layers > 0 {
		usual = desc.D2Array
	}
	t.Dimension = cmp.Or(desc.Dimension(r.oneOf(n.get("shape"), "1d", "2d", "2d-array", "cube", "cube-array", "3d")), usual)
}

func (r *resolver) clearValue(n *node, depth bool) (value [4]float64) {
	parts := []*node{n}
	switch {
	case !depth:
		parts = r.tuple(n, "[red, green, blue, alpha]", 4)
	case n.kind == unstable.Array:
		parts = r.tuple(n, "a depth, or [depth, stencil]", 2)
	}
	for i, part := range parts {
		value[i] = r.number(part)
	}
	if depth && value[1] != float64(uint8(value[1])) {
		r.faults.Errorf(parts[1].at, "a stencil value is a whole number from 0 to 255")
	}
	return value
}

func (r *resolver) buffer(n *node) {
	resource := r.declare(n, Buffer)
	if n.kind == unstable.Table {
		r.table(n, "a buffer", "length", "length-of", "input")
	}
	resource.Input = r.boolean(n.get("input"))
	switch length := shorthand(n, "length"); {
	case resource.Input:
		r.refuse(n, "an input's is up to the code that makes it", "length", "length-of")
	case n.get("length-of") != nil:
		r.refuse(n, "the buffer has the length of another", "length")
		resource.Leader, resource.Length = r.leader(n.get("length-of"), resource), &Expr{Number: 1}
	case length == nil:
		r.faults.Errorf(n.keyAt, "the buffer `%s` needs a `length`, or `input = true`", n.key)
	default:
		resource.Length = r.expr(length, "int")
	}
}

var (
	filters = []string{"linear", "nearest"}
	wraps   = []string{"clamp", "repeat", "mirror"}
	// samplerKeys gives the choices for each key of a sampler. One with none takes a number.
	samplerKeys = map[string][]string{
		"filter": filters, "magnify": filters, "mip": {"linear", "nearest", "none"}, "wrap": wraps, "wrap-v": wraps, "wrap-w": wraps,
		"min-lod": nil, "max-lod": nil, "anisotropy": nil,
		"compare": state.Comparisons(),
	}
)

func (r *resolver) sampler(n *node) {
	resource := r.declare(n, Sampler)
	if resource.Type.Name = "Sampler"; n.get("compare") != nil {
		resource.Type.Name = "ComparisonSampler"
		r.table(n, "a comparison sampler", "compare", "filter", "wrap")
	} else {
		r.table(n, "a sampler", keysOf(samplerKeys)...)
	}
	words, numbers := map[string]string{}, map[string]float64{}
	for _, entry := range n.items {
		switch choices, known := samplerKeys[entry.key]; {
		case !known:
		case choices != nil:
			words[entry.key] = r.oneOf(entry, choices...)
		case entry.key == "anisotropy":
			numbers[entry.key] = float64(r.count(entry))
		default:
			numbers[entry.key] = r.number(entry)
		}
		setting := Setting{Field: naming.Exported(entry.key), Number: numbers[entry.key]}
		if word := words[entry.key]; word == "none" {
			setting.Constant = "NoMips"
		} else if word != "" {
			setting.Constant = naming.Exported(word)
		}
		resource.Settings = append(resource.Settings, setting)
	}
	sampler := plan.Sampler{
		Filter: words["filter"], Magnify: words["magnify"], Mip: words["mip"],
		MinLOD: float32(numbers["min-lod"]), MaxLOD: float32(numbers["max-lod"]), Anisotropy: int(numbers["anisotropy"]),
	}
	resource.filter = sampler.Filtering()
	if fault := sampler.Fault(); fault != "" {
		r.faults.Errorf(n.keyAt, "`%s` %s", n.key, fault)
	} else if most := n.get("max-lod"); most != nil && sampler.MaxLOD == 0 { // in Go that means no limit
		r.faults.Errorf(most.at, "`max-lod` cannot be 0").Helpf("to read only the first level, write `mip = \"none\"`")
	}
}

// imply returns the input for a binding or an override that the file does not wire. Those of one name and type share it.
func (r *resolver) imply(p *Pipeline, name string, kind Kind, t model.Resource) *Resource {
	if i := slices.IndexFunc(r.implied[name], func(input *Resource) bool { return input.Type == t }); i >= 0 {
		return r.implied[name][i]
	}
	input := &Resource{Name: name, Kind: kind, Input: true, Type: t, at: p.at, used: true, first: p.Written}
	r.implied[name], r.frame.Resources = append(r.implied[name], input), append(r.frame.Resources, input)
	return input
}

// standIns gives the planner a format for a texture of which only the kind is known.
var standIns = map[string]desc.Format{"Float": "rgba8unorm", "Sint": "rgba8sint", "Uint": "rgba8uint", "Depth": "depth32float"}
