package frame

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

func (r *resolver) declareScreen() {
	r.declared[desc.Screen] = &Resource{
		Name: desc.Screen, Key: desc.Screen, Kind: Texture,
		Type: model.Resource{Name: "Texture2D", Texel: "Float"}, planned: plannedScreen(r.frame.Desc),
	}
}

func (r *resolver) declare(n *node, kind Kind) *Resource {
	resource := &Resource{Name: n.Key, Key: n.Key, Doc: comment(n.KeyAt), Kind: kind, at: n.KeyAt}
	switch first := r.declared[n.Key]; {
	case n.Key == desc.Screen:
		r.faults.Errorf(n.KeyAt, "`screen` is the image that the frame is rendered to, and needs no declaration")
	case first != nil:
		r.faults.Errorf(n.KeyAt, "`%s` is declared twice", n.Key).Notef(first.at, "the other is here")
	default:
		r.declared[n.Key], r.frame.Resources = resource, append(r.frame.Resources, resource)
	}
	return resource
}

// names returns the names of the resources of some kinds, to suggest one.
func (r *resolver) names(kinds ...Kind) (names []string) {
	if r.flooded() {
		return nil
	}
	for _, resource := range append([]*Resource{r.declared[desc.Screen]}, r.frame.Resources...) {
		if slices.Contains(kinds, resource.Kind) {
			names = append(names, resource.Name)
		}
	}
	return names
}

// shorthand returns a table's entry, or the node itself if it stands for a table of only that.
func shorthand(n *node, key string) *node {
	if n.Kind == unstable.Table {
		return n.Get(key)
	}
	return n
}

var (
	targetKeys = []string{"format", "scale", "size", "size-of", "resizable", "mips", "layers", "shape", "clear", "keep", "persistent", "input"}
	shapes     = []string{"1d", "2d", "2d-array", "cube", "cube-array", "3d"}
	bufferKeys = []string{"length", "length-of", "input"}
)

func (r *resolver) target(n *node) {
	resource, faults := r.declare(n, Texture), len(r.faults)
	if n.Kind == unstable.Table {
		r.table(n, "a target", targetKeys...)
	}
	t := &resource.target
	*t = desc.FrameTarget{Name: n.Key, Format: r.format(n), Layers: r.count(n.Get("layers")), Persistent: r.boolean(n.Get("persistent"))}
	r.measurements(n, t)
	var leader *plan.Resource
	resource.leader = r.leader(n.Get("size-of"), resource)
	if resource.leader != nil {
		r.refuse(n, "the target has the size of another", "size")
		t.SizeOf, leader = resource.leader.Key, &resource.leader.planned
	}
	resource.resizable, t.Keep, t.Input = r.boolean(n.Get("resizable")), r.boolean(n.Get("keep")), r.boolean(n.Get("input"))
	resource.Input = t.Input
	if t.Input {
		r.refuse(n, "an input's is up to the code that makes it", "clear", "keep", "persistent", "size-of", "resizable")
	}
	info := format.Of(t.Format)
	if info == nil {
		return
	}
	resource.Type = model.Resource{Name: model.TextureNames[t.Dimension], Texel: naming.Exported(string(info.Sample))}
	if value := n.Get("clear"); value != nil {
		t.Clear = new(r.clearValue(value, info.Sample == desc.Depth))
	}
	resource.planned = plannedTarget(t, leader)
	sized := resource.planned.FixedOn(plan.Nominal)
	_, _, err := plan.Texture(&sized, nil)
	if list, ok := errors.AsType[plan.Errors](err); ok && len(r.faults) == faults {
		for _, e := range list {
			r.faults.Errorf(n.KeyAt, "%s", e.Message)
		}
	}
}

// leader resolves the name of a resource that another follows, which must have been declared before it.
func (r *resolver) leader(n *node, follower *Resource) *View {
	if n == nil || !r.is(n, unstable.String, "the name of a "+string(follower.Kind)) {
		return nil
	}
	switch leader := r.declared[n.Text]; {
	case leader == nil || leader == follower || leader.Kind != follower.Kind:
		r.unknown(n.At, n.Text, r.names(follower.Kind), "no %s `%s` is declared before `%s`", follower.Kind, n.Text, follower.Name)
	case leader.length.Measures() != nil:
		r.faults.Errorf(n.At, "`%s` is made anew on a resize, so its length cannot be followed", n.Text).Helpf("give `%s` the same `length`", follower.Name)
	default:
		return r.whole(leader, n.At)
	}
	return nil
}

// checkLeaders refuses to follow the length of anything but an array with anything but one. The passes have given the buffers their types.
func (r *resolver) checkLeaders() {
	isArray := func(b *Resource) bool { return b.Type.Name == "Array" || b.Type.Name == "" && !b.Input }
	for _, b := range r.frame.Resources {
		if b.Kind == Buffer && b.leader != nil && (!isArray(b) || !isArray(b.leader.Resource)) {
			r.faults.Errorf(b.leader.at, "`length-of` takes two buffers that are bound as `array<…>`, but `%s` and `%s` are not both", b.Name, b.leader.Name)
		}
	}
}

// describeResources lists the targets and the buffers in the frame's data, now that the passes have given them their types.
func (r *resolver) describeResources() {
	d := r.frame.Desc
	for _, resource := range r.frame.Resources {
		switch resource.Kind {
		case Texture:
			d.Targets = append(d.Targets, resource.target)
		case Buffer:
			b := desc.FrameBuffer{Name: resource.Key, Input: resource.Input, Holds: elementsOf(resource.Type), Length: resource.length}
			if b.Holds.Stride == 0 && !b.Input {
				b.Holds.Stride = 4 // what nothing binds holds 32-bit words
			}
			if resource.leader != nil {
				b.LengthOf = resource.leader.Key
			}
			d.Buffers = append(d.Buffers, b)
		}
	}
}

func (r *resolver) format(n *node) desc.Format {
	name := shorthand(n, "format")
	if name == nil {
		r.faults.Errorf(n.KeyAt, "the target `%s` has no `format`", n.Key)
	} else if r.is(name, unstable.String, "a format, such as \"rgba8unorm\"") {
		if format.Of(desc.Format(name.Text)) != nil {
			return desc.Format(name.Text)
		}
		var known []string
		for _, f := range format.Names() {
			known = append(known, string(f))
		}
		r.unknown(name.At, name.Text, known, "there is no format `%s`", name.Text)
	}
	return ""
}

func (r *resolver) measurements(n *node, t *desc.FrameTarget) {
	if size := r.tuple(n.Get("size"), "[width, height]", 2); size != nil {
		t.Width, t.Height = r.count(size[0]), r.count(size[1])
		r.refuse(n, "the target has a fixed `size`", "scale")
	}
	if scale := n.Get("scale"); scale != nil {
		t.Scale, _ = numeric(scale)
		if !(0 < t.Scale && t.Scale <= 64) {
			r.wrong(scale, "a number above 0, and up to 64")
			t.Scale = 0
		}
	}
	if mips := n.Get("mips"); mips == nil || mips.Kind != unstable.String {
		t.Mips = r.count(mips)
	} else if r.oneOf(mips, "all") != "" {
		t.Mips = plan.AllMips
	}
	usual := desc.D2
	if t.Layers > 0 {
		usual = desc.D2Array
	}
	t.Dimension = cmp.Or(desc.Dimension(r.oneOf(n.Get("shape"), shapes...)), usual)
}

func (r *resolver) clearValue(n *node, depth bool) (value [4]float64) {
	parts := []*node{n}
	switch {
	case !depth:
		parts = r.tuple(n, "[red, green, blue, alpha]", 4)
	case n.Kind == unstable.Array:
		parts = r.tuple(n, "a depth, or [depth, stencil]", 2)
	}
	for i, part := range parts {
		value[i] = r.number(part)
	}
	if depth && value[1] != float64(uint8(value[1])) {
		r.faults.Errorf(parts[1].At, "a stencil value is a whole number from 0 to 255")
	}
	return value
}

func (r *resolver) buffer(n *node) {
	resource := r.declare(n, Buffer)
	if n.Kind == unstable.Table {
		r.table(n, "a buffer", bufferKeys...)
	}
	resource.Input = r.boolean(n.Get("input"))
	switch length := shorthand(n, "length"); {
	case resource.Input:
		r.refuse(n, "an input's is up to the code that makes it", "length", "length-of")
	case n.Get("length-of") != nil:
		r.refuse(n, "the buffer has the length of another", "length")
		resource.leader = r.leader(n.Get("length-of"), resource)
	case length == nil:
		r.faults.Errorf(n.KeyAt, "the buffer `%s` needs a `length`, or `input = true`", n.Key)
	default:
		resource.length = r.expr(length, expand.Length)
	}
}

var (
	filters = []string{"linear", "nearest"}
	wraps   = []string{"clamp", "repeat", "mirror"}
	// addressModes gives WebGPU's name for each of wraps.
	addressModes = map[string]string{"clamp": "clamp-to-edge", "repeat": "repeat", "mirror": "mirror-repeat"}
	// samplerKeys gives the choices for each key of a sampler. One with none takes a number.
	samplerKeys = map[string][]string{
		"filter": filters, "magnify": filters, "mip": {"linear", "nearest", "none"}, "wrap": wraps, "wrap-v": wraps, "wrap-w": wraps,
		"min-lod": nil, "max-lod": nil, "anisotropy": nil,
		"compare": state.Comparisons(),
	}
)

func (r *resolver) sampler(n *node) {
	resource := r.declare(n, Sampler)
	resource.Type.Name = "Sampler"
	if n.Get("compare") != nil {
		resource.Type.Name = "ComparisonSampler"
		r.table(n, "a comparison sampler", "compare", "filter", "wrap")
	} else {
		r.table(n, "a sampler", keysOf(samplerKeys)...)
	}
	words, numbers := map[string]string{}, map[string]float64{}
	for _, entry := range n.Items {
		switch choices, known := samplerKeys[entry.Key]; {
		case !known:
		case choices != nil:
			words[entry.Key] = r.oneOf(entry, choices...)
		case entry.Key == "anisotropy":
			numbers[entry.Key] = float64(r.count(entry))
		default:
			numbers[entry.Key] = r.number(entry)
		}
	}
	resource.sampler = desc.Sampler{
		Filter: words["filter"], Magnify: words["magnify"], Mip: words["mip"],
		Wrap: addressModes[words["wrap"]], WrapV: addressModes[words["wrap-v"]], WrapW: addressModes[words["wrap-w"]],
		MinLOD: float32(numbers["min-lod"]), MaxLOD: float32(numbers["max-lod"]), Anisotropy: int(numbers["anisotropy"]),
		Compare: desc.Compare(words["compare"]),
	}
	sampler := plan.Sampler(resource.sampler)
	if fault := sampler.Fault(); fault != "" {
		r.faults.Errorf(n.KeyAt, "`%s` %s", n.Key, fault)
	} else if most := n.Get("max-lod"); most != nil && sampler.MaxLOD == 0 { // in Go that means no limit
		r.faults.Errorf(most.At, "`max-lod` cannot be 0").Helpf("to read only the first level, write `mip = \"none\"`")
	}
}

// imply returns the input for a binding or an override that the file does not wire. Those of one name and type share it.
func (r *resolver) imply(p *Pipeline, name string, kind Kind, t model.Resource) *Resource {
	if i := slices.IndexFunc(r.implied[name], func(input *Resource) bool { return input.Type == t }); i >= 0 {
		return r.implied[name][i]
	}
	input := &Resource{Name: name, Key: name, Kind: kind, Input: true, Type: t, at: p.at, used: true, first: p.Written}
	for n := len(r.implied[name]) + 1; r.declared[input.Key] != nil || r.keys[input.Key]; n++ {
		input.Key = fmt.Sprintf("%s (%d)", name, max(n, 2))
	}
	r.keys[input.Key] = true
	r.implied[name], r.frame.Resources = append(r.implied[name], input), append(r.frame.Resources, input)
	return input
}

// standIns gives the planner a format for a texture of which only the kind is known.
var standIns = map[string]desc.Format{"Float": "rgba8unorm", "Sint": "rgba8sint", "Uint": "rgba8uint", "Depth": "depth32float"}
