package bindgroup

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Sampler is a sampler as a user gave it.
type Sampler = plan.Sampler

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

// Sampler returns the device's sampler for a binding.
func (c *Cache) Sampler(s *Sampler, b *desc.Binding) (driver.Handle, error) {
	described, err := s.Describe(b)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, ok := c.samplers[described]
	if !ok {
		labelled := described
		labelled.Label = b.Name
		kept.handle, err = c.dev.Driver.CreateSampler(labelled)
		if err != nil {
			return 0, fmt.Errorf("%v: making the sampler %q: %w", b.At, b.Name, err)
		}
	}
	kept.usedAt = c.frames.Load()
	c.samplers[described] = kept
	return kept.handle, nil
}

type keptSampler struct {
	handle driver.Handle
	usedAt uint64
}

// retireSamplers retires those that no frame has used since one. A device may allow only some thousands.
func (c *Cache) retireSamplers(since uint64) {
	var unused []driver.Handle
	c.mu.Lock()
	for described, kept := range c.samplers {
		if kept.usedAt < since {
			delete(c.samplers, described)
			unused = append(unused, kept.handle)
		}
	}
	c.mu.Unlock()
	for _, handle := range unused {
		c.dev.Retire(func() { c.dev.Release(driver.KindSampler, handle) })
	}
}
