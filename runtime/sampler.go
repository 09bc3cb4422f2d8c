package runtime

import (
	"cmp"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Sampler describes a sampler; the device makes each once. The zero value
// clamps, and filters linearly unless it meets a depth or an integer texture.
// A format that the device cannot filter, such as r32float, needs Nearest.
type Sampler struct {
	Filter         Filter
	Magnify, Mip   Filter // the same as Filter if empty
	Wrap           Wrap
	WrapV, WrapW   Wrap    // the same as Wrap if empty
	MinLOD, MaxLOD float32 // a MaxLOD of zero is no limit
	Anisotropy     int     // up to 16; it takes linear filters
}

// ComparisonSampler describes a sampler for a shadow map. The zero value
// tests LessEqual, clamps and filters linearly.
type ComparisonSampler struct {
	Compare desc.Compare
	Filter  Filter
	Wrap    Wrap
}

// Filter says how a sampler blends texels.
type Filter string

// The filters.
const (
	Linear  Filter = "linear"
	Nearest Filter = "nearest"
)

// Wrap says what a sampler gives outside a texture.
type Wrap string

// The wrap modes.
const (
	Clamp  Wrap = "clamp-to-edge"
	Repeat Wrap = "repeat"
	Mirror Wrap = "mirror-repeat"
)

// samplerKey is either kind of sampler.
type samplerKey struct {
	Sampler
	compare desc.Compare
}

func (s Sampler) binding() binding { return binding{sampler: &samplerKey{Sampler: s}} }

func (s ComparisonSampler) binding() binding {
	return binding{sampler: &samplerKey{Sampler: Sampler{Filter: s.Filter, Wrap: s.Wrap}, compare: cmp.Or(s.Compare, desc.LessEqual)}}
}

// filter sums up the sampler's three filters for the planner.
func (k *samplerKey) filter() plan.Filter {
	switch {
	case k == nil:
		return plan.Auto
	case k.Filter == Linear || k.Magnify == Linear || k.Mip == Linear || k.Anisotropy > 1:
		return plan.Linear
	case k.Filter == Nearest:
		return plan.Nearest
	}
	return plan.Auto
}

// describe returns the sampler for a binding, or why there is none.
func (k samplerKey) describe(b *desc.Binding) (driver.Sampler, error) {
	filter, wrap := cmp.Or(k.Filter, Linear), cmp.Or(k.Wrap, Clamp)
	if b.Type == desc.NonFilteringSampler {
		filter = Nearest
	}
	s := driver.Sampler{
		Min: string(filter), Mag: string(cmp.Or(k.Magnify, filter)), Mip: string(cmp.Or(k.Mip, filter)),
		WrapU: string(wrap), WrapV: string(cmp.Or(k.WrapV, wrap)), WrapW: string(cmp.Or(k.WrapW, wrap)),
		MinLOD: k.MinLOD, MaxLOD: min(cmp.Or(k.MaxLOD, 32), 32), Anisotropy: min(max(k.Anisotropy, 1), 16), Compare: k.compare,
	}
	switch linear, unknown := string(Linear), k.unknown(); {
	case unknown != "":
		return s, fmt.Errorf("%v: the sampler %q has %s, which WebGPU does not know: use one of the constants", b.At, b.Name, unknown)
	case (k.compare != "") != (b.Type == desc.ComparisonSampler):
		return s, fmt.Errorf("%v: the binding %q takes a %s sampler", b.At, b.Name, b.Type)
	case s.Anisotropy > 1 && (s.Min != linear || s.Mag != linear || s.Mip != linear):
		return s, fmt.Errorf("%v: the sampler %q is anisotropic, so all its filters must be linear", b.At, b.Name)
	case !(0 <= s.MinLOD && s.MinLOD <= s.MaxLOD):
		return s, fmt.Errorf("%v: the sampler %q cannot have levels of detail from %v to %v", b.At, b.Name, s.MinLOD, s.MaxLOD)
	}
	return s, nil
}

// unknown names a setting that is none of its type's constants, if there is one.
func (k samplerKey) unknown() string {
	for _, f := range [...]Filter{k.Filter, k.Magnify, k.Mip} {
		if f != "" && f != Linear && f != Nearest {
			return fmt.Sprintf("the filter %q", f)
		}
	}
	for _, w := range [...]Wrap{k.Wrap, k.WrapV, k.WrapW} {
		if w != "" && w != Clamp && w != Repeat && w != Mirror {
			return fmt.Sprintf("the wrap mode %q", w)
		}
	}
	if k.compare != "" && !plan.IsCompare(k.compare) {
		return fmt.Sprintf("the comparison %q", k.compare)
	}
	return ""
}

// sampler returns the device's sampler for a binding.
func (d *Device) sampler(k *samplerKey, b *desc.Binding) (driver.Handle, error) {
	s, err := k.describe(b)
	if err != nil {
		return 0, err
	}
	handle, ok := d.samplers[s]
	if !ok {
		labelled := s
		labelled.Label = b.Name
		if handle, err = d.driver.CreateSampler(labelled); err != nil {
			return 0, fmt.Errorf("%v: making the sampler %q: %w", b.At, b.Name, err)
		}
		d.samplers[s] = handle
	}
	return handle, nil
}
