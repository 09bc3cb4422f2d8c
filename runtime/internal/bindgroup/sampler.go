package bindgroup

import (
	"cmp"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Sampler is a sampler as a user gave it: what is empty or zero has its default.
type Sampler struct {
	Filter, Magnify, Mip string
	Wrap, WrapV, WrapW   string
	MinLOD, MaxLOD       float32
	Anisotropy           int
	Compare              desc.Compare // empty unless it is a comparison sampler
}

const (
	linear, nearest       = "linear", "nearest"
	clamp, repeat, mirror = "clamp-to-edge", "repeat", "mirror-repeat"
)

// DefaultFor returns the sampler that a binding has if it is given none, or nil if it takes no sampler.
func DefaultFor(b *desc.Binding) *Sampler {
	switch {
	case b.Type == desc.ComparisonSampler:
		return &Sampler{Compare: desc.LessEqual}
	case b.Type.IsSampler():
		return &Sampler{}
	}
	return nil
}

// IsDefault reports whether the sampler is one that DefaultFor returns.
func (s *Sampler) IsDefault() bool { return *s == Sampler{} || *s == Sampler{Compare: desc.LessEqual} }

// Filtering sums up the three filters of a sampler, which may be nil, for the planner.
func (s *Sampler) Filtering() plan.Filter {
	switch {
	case s == nil:
		return plan.Auto
	case s.Filter == linear || s.Magnify == linear || s.Mip == linear || s.Anisotropy > 1:
		return plan.Linear
	case s.Filter == nearest:
		return plan.Nearest
	}
	return plan.Auto
}

// Describe returns the sampler for a binding, or why there is none.
func (s *Sampler) Describe(b *desc.Binding) (driver.Sampler, error) {
	filter, wrap := cmp.Or(s.Filter, linear), cmp.Or(s.Wrap, clamp)
	if b.Type == desc.NonFilteringSampler {
		filter = nearest
	}
	d := driver.Sampler{
		Min: filter, Mag: cmp.Or(s.Magnify, filter), Mip: cmp.Or(s.Mip, filter),
		WrapU: wrap, WrapV: cmp.Or(s.WrapV, wrap), WrapW: cmp.Or(s.WrapW, wrap),
		MinLOD: s.MinLOD, MaxLOD: min(cmp.Or(s.MaxLOD, 32), 32), Anisotropy: min(max(s.Anisotropy, 1), 16), Compare: s.Compare,
	}
	switch unknown := s.unknown(); {
	case unknown != "":
		return d, fmt.Errorf("%v: the sampler %q has %s, which WebGPU does not know: use one of the constants", b.At, b.Name, unknown)
	case (s.Compare != "") != (b.Type == desc.ComparisonSampler):
		return d, fmt.Errorf("%v: the binding %q takes a %s sampler", b.At, b.Name, b.Type)
	case d.Anisotropy > 1 && (d.Min != linear || d.Mag != linear || d.Mip != linear):
		return d, fmt.Errorf("%v: the sampler %q is anisotropic, so all its filters must be linear", b.At, b.Name)
	case !(0 <= d.MinLOD && d.MinLOD <= d.MaxLOD):
		return d, fmt.Errorf("%v: the sampler %q cannot have levels of detail from %v to %v", b.At, b.Name, d.MinLOD, d.MaxLOD)
	}
	return d, nil
}

// unknown names a setting that is none of its type's constants, if there is one.
func (s *Sampler) unknown() string {
	for _, f := range [...]string{s.Filter, s.Magnify, s.Mip} {
		if f != "" && f != linear && f != nearest {
			return fmt.Sprintf("the filter %q", f)
		}
	}
	for _, w := range [...]string{s.Wrap, s.WrapV, s.WrapW} {
		if w != "" && w != clamp && w != repeat && w != mirror {
			return fmt.Sprintf("the wrap mode %q", w)
		}
	}
	if s.Compare != "" && !plan.IsCompare(s.Compare) {
		return fmt.Sprintf("the comparison %q", s.Compare)
	}
	return ""
}

// Sampler returns the device's sampler for a binding. It lives as long as the device.
func (c *Cache) Sampler(s *Sampler, b *desc.Binding) (driver.Handle, error) {
	described, err := s.Describe(b)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	handle, ok := c.samplers[described]
	if !ok {
		labelled := described
		labelled.Label = b.Name
		if handle, err = c.dev.Driver.CreateSampler(labelled); err != nil {
			return 0, fmt.Errorf("%v: making the sampler %q: %w", b.At, b.Name, err)
		}
		c.samplers[described] = handle
	}
	return handle, nil
}
