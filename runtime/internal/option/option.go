// Package option holds the options that the runtime's functions return, and tells lists of options apart by their values.
package option

import (
	"errors"
	"fmt"
	"maps"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// BlendAt blends into one target.
type BlendAt struct {
	Location int
	Blend    desc.Blend
}

// Apply implements [desc.Option].
func (o BlendAt) Apply(s *desc.State) {
	if checkLocation(o.Location) == nil {
		s.Colors[o.Location].Blend = o.Blend
	}
}

// WriteMask writes some channels of one target.
type WriteMask struct {
	Location int
	Channels desc.Channels
}

// Apply implements [desc.Option].
func (o WriteMask) Apply(s *desc.State) {
	if checkLocation(o.Location) == nil {
		s.Colors[o.Location].Masked = desc.AllChannels &^ o.Channels
	}
}

func checkLocation(location int) error {
	if location < 0 || location >= desc.MaxColorTargets {
		return fmt.Errorf("an option names location %d, but targets are at 0 to %d", location, desc.MaxColorTargets-1)
	}
	return nil
}

// Override sets an override by its name.
type Override struct {
	Name  string
	Value float64
}

// Apply implements [desc.Option].
func (o Override) Apply(s *desc.State) { s.SetOverride(o.Name, o.Value) }

// ApplyAll returns a state with options applied, of which any may be nil. It shares nothing with the state that it is given.
func ApplyAll(s desc.State, options []desc.Option) (desc.State, error) {
	s.Overrides, s.Features = maps.Clone(s.Overrides), maps.Clone(s.Features)
	var errs []error
	for _, o := range options {
		var err error
		switch o := o.(type) {
		case nil:
			continue
		case *Preset:
			s, err = ApplyAll(s, o.options)
			errs = append(errs, err)
			continue
		case BlendAt:
			err = checkLocation(o.Location)
		case WriteMask:
			err = checkLocation(o.Location)
		}
		o.Apply(&s)
		errs = append(errs, err)
	}
	return s, errors.Join(errs...)
}
