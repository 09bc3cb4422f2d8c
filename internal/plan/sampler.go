package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Sampler is a sampler as a user gave it: what is empty or zero has its default.
type Sampler desc.Sampler

const (
	linear, nearest       = "linear", "nearest"
	noMips                = "none"
	clamp, repeat, mirror = "clamp-to-edge", "repeat", "mirror-repeat"
)

// IsDefault reports whether the sampler is the zero value of either kind.
func (s *Sampler) IsDefault() bool { return *s == Sampler{} || *s == Sampler{Compare: desc.LessEqual} }

// Filtering sums up the three filters of a sampler, which may be nil.
func (s *Sampler) Filtering() Filter {
	switch {
	case s == nil:
		return Auto
	case s.Filter == linear || s.Magnify == linear || s.Mip == linear || s.Anisotropy > 1:
		return Linear
	case s.Filter == nearest:
		return Nearest
	}
	return Auto
}

func (s *Sampler) withDefaults(nonFiltering bool) driver.Sampler {
	filter, wrap := cmp.Or(s.Filter, linear), cmp.Or(s.Wrap, clamp)
	if nonFiltering {
		filter = nearest
	}
	d := driver.Sampler{
		Min: filter, Mag: cmp.Or(s.Magnify, filter), Mip: cmp.Or(s.Mip, filter),
		WrapU: wrap, WrapV: cmp.Or(s.WrapV, wrap), WrapW: cmp.Or(s.WrapW, wrap),
		MinLOD: s.MinLOD, MaxLOD: min(cmp.Or(s.MaxLOD, 32), 32), Anisotropy: min(max(s.Anisotropy, 1), 16), Compare: s.Compare,
	}
	switch {
	case s.Mip != noMips:
	case d.Min == d.Mag:
		d.Mip, d.MaxLOD = d.Min, 0
	default: // at a level of 0, WebGPU always magnifies
		d.Mip, d.MaxLOD = nearest, 0.25
	}
	return d
}

// Describe returns the sampler for a binding, or why there is none.
func (s *Sampler) Describe(b *desc.Binding) (driver.Sampler, error) {
	d := s.withDefaults(b.Type == desc.NonFilteringSampler)
	if (s.Compare != "") != (b.Type == desc.ComparisonSampler) {
		return d, fmt.Errorf("%v: the binding %q takes a %s sampler", b.At, b.Name, b.Type)
	}
	if fault := s.faultAs(&d); fault != "" {
		return d, fmt.Errorf("%v: the sampler %q %s", b.At, b.Name, fault)
	}
	return d, nil
}

// Fault says why no binding could take the sampler, as the rest of a sentence about it, or returns "".
func (s *Sampler) Fault() string { return s.faultAs(new(s.withDefaults(false))) }

func (s *Sampler) faultAs(d *driver.Sampler) string {
	switch unknown := s.unknown(); {
	case unknown != "":
		return "has " + unknown + ", which WebGPU does not know: use one of the constants"
	case d.Anisotropy > 1 && (d.Min != linear || d.Mag != linear || d.Mip != linear):
		return "is anisotropic, so all its filters must be linear"
	case !(0 <= d.MinLOD && d.MinLOD <= d.MaxLOD):
		return fmt.Sprintf("cannot have levels of detail from %v to %v", d.MinLOD, d.MaxLOD)
	}
	return ""
}

// unknown names a setting that is none of its type's constants, if there is one.
func (s *Sampler) unknown() string {
	for i, f := range [...]string{s.Mip, s.Filter, s.Magnify} {
		if f != "" && (i > 0 || f != noMips) && f != linear && f != nearest {
			return fmt.Sprintf("the filter %q", f)
		}
	}
	for _, w := range [...]string{s.Wrap, s.WrapV, s.WrapW} {
		if w != "" && w != clamp && w != repeat && w != mirror {
			return fmt.Sprintf("the wrap mode %q", w)
		}
	}
	if s.Compare != "" && !slices.Contains(Compares, s.Compare) {
		return fmt.Sprintf("the comparison %q", s.Compare)
	}
	return ""
}
