package plan

import (
	"iter"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// checkGroups checks and records what a pipeline binds. It returns the layouts that suit it, and its idle bindings.
func (ps *pass) checkGroups(index int, p Pipeline) (layouts []*desc.GroupLayout, idle []desc.Slot) {
	layouts = relocated(p.Pipeline, ps.suitFiltering(p))
	for group, layout := range layouts {
		for i := 0; layout != nil && i < len(layout.Bindings); i++ {
			b := &layout.Bindings[i]
			with, given := p.bound(group, i)
			switch {
			case ps.isIdle(p, group, i):
				idle = append(idle, desc.Slot{Group: group, Binding: b.Number})
			case given || !ps.Custom:
				ps.bind(index, group, layout, b, with)
			}
		}
	}
	return layouts, idle
}

// relocated returns layouts whose bindings have the lines to show for a pipeline.
func relocated(p *desc.Pipeline, layouts []*desc.GroupLayout) []*desc.GroupLayout {
	for group, layout := range layouts {
		if layout == nil || !slices.ContainsFunc(layout.Bindings, func(b desc.Binding) bool { return Locate(p, &b) != b.At }) {
			continue
		}
		own := &desc.GroupLayout{Name: layout.Name, Bindings: slices.Clone(layout.Bindings)}
		for i := range own.Bindings {
			own.Bindings[i].At = Locate(p, &own.Bindings[i])
		}
		layouts = slices.Clone(layouts)
		layouts[group] = own
	}
	return layouts
}

// bound returns what the ith binding of a group holds, and false if the group is left to the draws.
func (p Pipeline) bound(group, i int) (Bound, bool) {
	if group >= len(p.Bound) || i >= len(p.Bound[group]) {
		return Bound{}, false
	}
	return p.Bound[group][i], true
}

// uses reports whether a stage of the pipeline uses the ith binding of a group.
func (p Pipeline) uses(group, i int) bool {
	return p.Uses(desc.Slot{Group: group, Binding: p.Groups[group].Bindings[i].Number})
}

// hasChoices reports whether the pipeline has features that a program chooses at run time.
func (p Pipeline) hasChoices() bool {
	return slices.ContainsFunc(p.Stages(), func(s *desc.Stage) bool { return s.Module.Choices != nil })
}

// isIdle reports whether the ith binding of a group is a buffer or a texture that a pipeline can do without.
// In a render pass it keeps one that another pipeline uses, so that the two share their bind group,
// unless it has features to choose: then its materials need only hold what its combination uses.
func (ps *pass) isIdle(p Pipeline, group, i int) bool {
	if b := &p.Groups[group].Bindings[i]; b.Dynamic || b.Type.IsSampler() || p.uses(group, i) {
		return false
	}
	mine, given := p.bound(group, i)
	return ps.Kind == Compute || p.hasChoices() || !slices.ContainsFunc(ps.Pipelines, func(other Pipeline) bool {
		if group >= len(other.Groups) || other.Groups[group] != p.Groups[group] {
			return false
		}
		theirs, alsoGiven := other.bound(group, i)
		return theirs == mine && alsoGiven == given && other.uses(group, i)
	})
}

func (ps *pass) bind(pipeline, group int, layout *desc.GroupLayout, b *desc.Binding, with Bound) {
	p := ps.Pipelines[pipeline]
	s := ps.site.in(p.Pipeline, b).on(with.Resource)
	if with.Resource == nil {
		s.checkBinding(layout, b, with)
		return
	}
	role := Read
	if b.Writes() {
		role = Storage
	}
	a := ps.access(s, with.View, role, usageOf(b))
	if a == nil {
		return
	}
	a.binding, a.at, a.pipeline = b, s.at, pipeline
	a.sampled = slices.ContainsFunc(p.Stages(), func(stage *desc.Stage) bool {
		return slices.ContainsFunc(stage.Sampled, func(pair desc.Sampling) bool { return pair.Texture == desc.Slot{Group: group, Binding: b.Number} })
	})
	failed := s.failed
	s.checkBinding(layout, b, Bound{View: a.View})
	if s.failed > failed {
		ps.withdraw()
	}
}

// TakesResources reports whether a group has a binding that only the user can fill: a buffer or a texture.
func TakesResources(layout *desc.GroupLayout) bool {
	return slices.ContainsFunc(layout.Bindings, func(b desc.Binding) bool { return !b.Dynamic && !b.Type.IsSampler() })
}

func usageOf(b *desc.Binding) driver.TextureUsage {
	if b.Type == desc.StorageTexture {
		return driver.TextureStorage
	}
	return driver.TextureSampled
}

// use records a view that the pass's function may read, through any binding that suits it.
// A dispatch function may write a scratch array too, as each dispatch is a usage scope.
func (ps *pass) use(v View) {
	if r := v.Resource; ps.Kind == Compute && ps.Custom && r != nil && r.Buffer && r.Life == Transient {
		ps.access(ps.site, v, Storage, driver.TextureStorage)
		return
	}
	a := ps.access(ps.site, v, Read, driver.TextureSampled)
	if a == nil || v.Plane == Samples {
		return
	}
	for b := range ps.bindings() {
		a.sampled = a.sampled || b.Sample == desc.Float
		if b.Access == desc.ReadOnly && b.Format == v.Resource.Format && v.Resource.Life != Screen {
			a.usage |= usageOf(b)
		}
	}
}

// bindings yields the bindings that the pass's pipelines use.
func (ps *pass) bindings() iter.Seq[*desc.Binding] {
	return func(yield func(*desc.Binding) bool) {
		for _, p := range ps.Pipelines {
			for group, layout := range p.Groups {
				for i := 0; layout != nil && i < len(layout.Bindings); i++ {
					if p.uses(group, i) && !yield(&layout.Bindings[i]) {
						return
					}
				}
			}
		}
	}
}

// CheckBinding checks what a draw function puts in a binding. A view has no zero count.
func CheckBinding(layout *desc.GroupLayout, b *desc.Binding, with Bound, device *desc.Capabilities) error {
	return check(device, func(s site) { s.near(b.At).checkBinding(layout, b, with) })
}

func (s site) checkBinding(layout *desc.GroupLayout, b *desc.Binding, with Bound) {
	r := with.Resource
	switch {
	case b.Dynamic:
	case b.Type.IsSampler():
		if b.Type == desc.NonFilteringSampler && with.Filter == Linear {
			s.fail("the sampler %q meets a texture that cannot be filtered: give it the filter Nearest", b.Name)
		}
	case r == nil:
		s.fail("the binding %q of %s is not set", b.Name, layout.Name)
	case b.Type.IsBuffer() && !r.Buffer:
		s.fail("the binding %q takes a buffer, but %q is a texture", b.Name, r.Label())
	case !b.Type.IsBuffer() && r.Buffer:
		s.fail("the binding %q takes a texture, but %q is a buffer", b.Name, r.Label())
	case r.Buffer:
		if r.Life == Transient && r.Bytes > 0 && (r.Bytes+3)&^3 < b.MinSize {
			s.fail("the binding %q takes at least %d bytes, but %q has %d", b.Name, b.MinSize, r.Label(), r.Bytes)
		}
	case r.Dimension == desc.D3 && with.Dimension != desc.D3:
		s.fail("a slice of the 3d texture %q can be drawn to, but not bound: bind all of it", r.Name)
	case r.Dimension == desc.D1 && with.Dimension != desc.D1:
		s.fail("%q is 1d, so it cannot be bound as %s", r.Name, with.Dimension)
	case with.Dimension != b.Dimension:
		s.fail("the binding %q is %s, but %q is %s", b.Name, b.Dimension, r.Name, with.Dimension)
	case r.Forbidden&usageOf(b) != 0 && with.Plane != Samples:
		s.forbid(usageOf(b), r)
	case b.Multisampled && with.Plane == Previous:
		s.fail("the binding %q is multisampled, but the previous frame of %q has no samples: only what was resolved outlasts a frame", b.Name, r.Name)
	case b.Multisampled != (with.Plane == Samples):
		s.fail("the binding %q and %q must both be multisampled, or neither", b.Name, r.Name)
	case b.Type == desc.StorageTexture:
		s.checkStorage(b, with.View)
	default:
		s.checkSampled(b, with.View)
	}
}

func (s site) checkStorage(b *desc.Binding, v View) {
	switch r := v.Resource; {
	case r.Life == Screen:
		s.checkScreenStorage(b, v)
	case r.Format != b.Format:
		s.fail("the binding %q is %s, but %q is %s: a storage texture has the format that its shader names", b.Name, b.Format, r.Name, r.Format)
	case v.Mips != 1:
		s.fail("the storage binding %q takes one mip level of %q, not %d", b.Name, r.Name, v.Mips)
	}
}

func (s site) checkSampled(b *desc.Binding, v View) {
	r, info := v.Resource, format.Of(v.Resource.Format)
	sample := info.Sample
	if v.Stencil {
		sample = desc.Uint
	}
	switch wanted := b.Sample; {
	case v.Stencil && !info.Stencil:
		s.lacksStencil(r)
	case v.Stencil && s.hasQuirk(desc.StencilReadsWrong):
		s.fail("on this device a shader reads wrong values from the stencil of %q: test the stencil in a pipeline, or copy it to a buffer", r.Name)
	case sample == desc.Depth && !info.Depth:
		s.fail("%q is %s, which has no depth", r.Name, r.Format)
	case wanted == desc.UnfilterableFloat && (sample == desc.Float || sample == desc.Depth):
	case wanted == desc.Float && (sample == desc.Float || sample == desc.Depth):
		if !s.takes(info.Filter) {
			s.cannotFilter(b, r, "make the pipeline with such a texture and the filter Nearest in this group")
		}
	case wanted != sample:
		s.fail("the binding %q takes a %s texture, but %q is %s", b.Name, wanted, r.Name, r.Format)
	}
}

// cannotFilter refuses a texture in a binding that filters.
func (s site) cannotFilter(b *desc.Binding, r *Resource, advice string) {
	if other := format.Nearest(r.Format, func(i *format.Info) desc.Feature { return i.Filter }); other != "" {
		advice += ", or use a format such as " + string(other)
	}
	s.advise("%s", advice).lacks(format.Of(r.Format).Filter, "filtering %q, which is %s and meets a filtering sampler in the binding %q,", r.Name, r.Format, b.Name)
}

// suitFiltering returns a pipeline's layouts, changed so that a format that
// not every device can filter is bound as unfilterable, provided that only
// Nearest samplers meet it.
func (ps *pass) suitFiltering(p Pipeline) []*desc.GroupLayout {
	layouts := p.Groups
	change := func(slot desc.Slot) *desc.Binding {
		own := *layouts[slot.Group]
		own.Bindings = slices.Clone(own.Bindings)
		layouts = slices.Clone(layouts)
		layouts[slot.Group] = &own
		return &own.Bindings[indexOf(&own, slot.Binding)]
	}
	for group, bound := range p.Bound {
		for i, with := range bound {
			b, r := &p.Groups[group].Bindings[i], with.Resource
			if b.Sample != desc.Float || r == nil || format.Of(r.Format) == nil || format.Of(r.Format).Filter == "" || ps.isIdle(p, group, i) {
				continue
			}
			texture := desc.Slot{Group: group, Binding: b.Number}
			samplers, nearest := p.samplersOf(texture)
			if !nearest && ps.site.has(format.Of(r.Format).Filter) {
				continue
			}
			if !nearest {
				ps.site.in(p.Pipeline, b).on(r).cannotFilter(b, r, p.filterAdvice(texture))
			}
			change(texture).Sample = desc.UnfilterableFloat
			for _, sampler := range samplers {
				change(sampler).Type = desc.NonFilteringSampler
			}
		}
	}
	return layouts
}

// samplersOf returns the samplers that meet a texture, and whether all are Nearest.
func (p Pipeline) samplersOf(texture desc.Slot) (samplers []desc.Slot, nearest bool) {
	for _, stage := range p.Stages() {
		for _, pair := range stage.Sampled {
			if pair.Texture != texture {
				continue
			}
			group := pair.Sampler.Group
			if group >= len(p.Bound) || p.Bound[group] == nil || p.Bound[group][indexOf(p.Groups[group], pair.Sampler.Binding)].Filter != Nearest {
				return nil, false
			}
			samplers = append(samplers, pair.Sampler)
		}
	}
	return samplers, true
}

// filterAdvice says how a texture comes to meet only Nearest samplers.
func (p Pipeline) filterAdvice(texture desc.Slot) string {
	for _, stage := range p.Stages() {
		for _, pair := range stage.Sampled {
			if _, given := p.bound(pair.Sampler.Group, 0); pair.Texture == texture && !given {
				return "make the pipeline with the sampler's group, and give the sampler the filter Nearest"
			}
		}
	}
	return "give the sampler the filter Nearest"
}

func indexOf(layout *desc.GroupLayout, number int) int {
	return slices.IndexFunc(layout.Bindings, func(b desc.Binding) bool { return b.Number == number })
}

// StageLimits maps each type of binding to the limit on it in a stage.
var StageLimits = map[desc.BindingType]desc.Limit{
	desc.Uniform: "maxUniformBuffersPerShaderStage",
	desc.Storage: "maxStorageBuffersPerShaderStage", desc.ReadOnlyStorage: "maxStorageBuffersPerShaderStage",
	desc.FilteringSampler: "maxSamplersPerShaderStage", desc.NonFilteringSampler: "maxSamplersPerShaderStage",
	desc.ComparisonSampler: "maxSamplersPerShaderStage",
	desc.SampledTexture:    "maxSampledTexturesPerShaderStage",
	desc.StorageTexture:    "maxStorageTexturesPerShaderStage",
}

// checkLayouts checks a pipeline's layout against the device's features and limits.
func (s site) checkLayouts(p *desc.Pipeline, idle []desc.Slot) {
	s.limit("maxBindGroups", len(p.Groups), "the number of groups of %q", p.Name)
	type counter struct {
		limit desc.Limit
		stage desc.Visibility
	}
	counts, over := map[counter]int{}, map[desc.Limit]bool{}
	count := func(b *desc.Binding, key counter, what string) {
		counts[key]++
		if !s.isWithin(key.limit, counts[key]) && !over[key.limit] { // only the first binding too many is reported
			over[key.limit] = !s.in(p, b).limit(key.limit, counts[key], "with %q, the number of %s", b.Name, what)
		}
	}
	for group, layout := range p.Groups {
		if layout == nil {
			continue
		}
		bindings := Without(idle, group, layout.Bindings)
		s.checkLayout(p, bindings)
		for i := range bindings {
			b := &bindings[i]
			for stage := desc.Vertex; stage <= desc.Compute; stage <<= 1 {
				if b.Visibility&stage != 0 {
					count(b, counter{limit: StageLimits[b.Type], stage: stage}, "such bindings in a stage")
				}
			}
			if b.Dynamic {
				count(b, counter{limit: "maxDynamicUniformBuffersPerPipelineLayout"}, "dynamic bindings")
			}
		}
	}
}

// Without returns the bindings of a group that are not among some slots.
func Without(slots []desc.Slot, group int, bindings []desc.Binding) []desc.Binding {
	if slots == nil {
		return bindings
	}
	return slices.DeleteFunc(slices.Clone(bindings), func(b desc.Binding) bool { return slices.Contains(slots, desc.Slot{Group: group, Binding: b.Number}) })
}

func (s site) checkLayout(p *desc.Pipeline, bindings []desc.Binding) {
	dynamic := 0
	for i := range bindings {
		b := &bindings[i]
		s := s.in(p, b)
		if !s.isWithin("maxBindingsPerBindGroup", b.Number+1) {
			s.limit("maxBindingsPerBindGroup", b.Number+1, "the number of binding slots that %q takes", b.Name)
		}
		if b.Dynamic {
			dynamic++
		}
		switch {
		case b.Dynamic && dynamic == driver.MaxOffsets+1:
			s.fail("a group can have %d dynamic bindings: move %q to another", driver.MaxOffsets, b.Name)
		case b.Type.IsBuffer() && !s.isWithin(BindingLimit(b.Type), b.MinSize):
			s.limit(BindingLimit(b.Type), b.MinSize, "the size of the binding %q", b.Name)
		case b.Type == desc.StorageTexture && format.Of(b.Format) != nil:
			s.need(format.StorageAccess(b.Format, b.Access), "%s access to %s, in the binding %q,", b.Access, b.Format, b.Name)
		}
	}
}

// BindingLimit returns the limit on the size of a buffer binding.
func BindingLimit(t desc.BindingType) desc.Limit {
	if t == desc.Uniform {
		return "maxUniformBufferBindingSize"
	}
	return "maxStorageBufferBindingSize"
}

// AlignmentLimit returns the limit that the offset of a buffer binding is a multiple of.
func AlignmentLimit(t desc.BindingType) desc.Limit {
	if t == desc.Uniform {
		return "minUniformBufferOffsetAlignment"
	}
	return "minStorageBufferOffsetAlignment"
}

// MergeBinding widens a binding to serve another stage's as well. It reports whether that is possible.
func MergeBinding(b *desc.Binding, other desc.Binding) bool {
	b.Visibility |= other.Visibility
	b.MinSize = max(b.MinSize, other.MinSize)
	switch {
	case b.Sample == desc.UnfilterableFloat && other.Sample == desc.Float:
		b.Sample = desc.Float
	case b.Sample == desc.Float && other.Sample == desc.UnfilterableFloat:
		other.Sample = desc.Float
	case b.Type == desc.FilteringSampler && other.Type == desc.NonFilteringSampler:
		b.Type = other.Type
	case b.Type == desc.NonFilteringSampler && other.Type == desc.FilteringSampler:
		other.Type = b.Type
	}
	other.Name, other.At, other.Visibility, other.MinSize = b.Name, b.At, b.Visibility, b.MinSize
	return *b == other
}
