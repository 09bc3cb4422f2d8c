package inspect

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// survey is the passes and the resources of one rendering. Once it is published, nothing changes it.
type survey struct {
	Number    int         `json:"frame"`
	Passes    []*pass     `json:"passes"`
	Resources []*resource `json:"resources"` // by first use

	plan  *plan.Plan
	byKey map[resourceKey]*resource
	// byIndex has the passes as the plan counts them, with each stand-in as the pass that it stands in for.
	byIndex []*pass
	// timed has the pass of each of the rendering's timings, or nil for a step that the planner added.
	timed []*pass
}

type pass struct {
	Number int    `json:"number"` // from 1
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	On     bool   `json:"on"`
	Writes []use  `json:"writes"`
	Reads  []use  `json:"reads"`

	declared *record.Pass
	has      map[use]bool
}

// use is a resource as a pass has it, from a mip level and a layer on.
type use struct {
	Name  *label `json:"name"`
	Mip   int    `json:"mip,omitempty"`
	Layer int    `json:"layer,omitempty"`

	of *resource
}

// label is a name that no other resource of the survey has. A use points to it, since settleNames gives it only at the end.
type label = string

// resource is a texture, a buffer from some byte on, or a dynamic value.
type resource struct {
	Name label  `json:"name"`
	Kind string `json:"kind"` // "texture", "uniform", "buffer" or "value"
	shape

	span     store.Span // of a texture, only the object
	plane    plan.Plane
	declared bool   // the planner knows of it
	bound    *bound // the binding that gives a buffer its type, or nil
}

// shape is what a texture has. It is zero for a buffer.
type shape struct {
	Format   desc.Format    `json:"format,omitempty"`
	Width    int            `json:"width,omitempty"`
	Height   int            `json:"height,omitempty"`
	Mips     int            `json:"mips,omitempty"`
	Layers   int            `json:"layers,omitempty"`
	Viewed   desc.Dimension `json:"dimension,omitempty"`
	Channels int            `json:"channels,omitempty"`
	Stencil  bool           `json:"stencil,omitempty"`
}

type resourceKey struct {
	object *store.Object
	offset int
	plane  plan.Plane
	// Of a dynamic value.
	pass    *pass
	binding string
}

func newSurvey(in record.Input, steps []step) *survey {
	s := &survey{byKey: map[resourceKey]*resource{}}
	ran := make([]*step, len(in.Passes))
	for _, live := range in.Passes {
		if !live.StandsIn {
			s.Passes = append(s.Passes, &pass{
				Number: len(s.Passes) + 1, Name: live.Name, Kind: live.Kind.String(), On: !live.Off,
				Writes: []use{}, Reads: []use{}, declared: live.Declared, has: map[use]bool{},
			})
		}
		s.byIndex = append(s.byIndex, s.Passes[len(s.Passes)-1])
	}
	for i, step := range steps {
		if step.look == nil && step.Pass != plan.Derived {
			ran[step.Pass] = &steps[i]
		}
	}
	if in.Timer != nil {
		for _, part := range in.Timer.Parts {
			if !part.Resumed {
				s.timed = append(s.timed, s.passAt(part.Step.Pass))
			}
		}
	}
	for i, live := range in.Passes {
		if ran[i] != nil {
			s.addStep(in, s.byIndex[i], ran[i])
		} else if !live.StandsIn {
			s.addIdle(in, s.byIndex[i], live)
		}
	}
	s.settleNames()
	return s
}

// passAt returns the pass that the plan has at an index, or nil.
func (s *survey) passAt(index int) *pass {
	if index < 0 || index >= len(s.byIndex) {
		return nil
	}
	return s.byIndex[index]
}

// addStep notes what a pass used: what it declared, and what its function bound besides.
func (s *survey) addStep(in record.Input, p *pass, ran *step) {
	for _, writes := range []bool{true, false} { // what it both writes and reads is listed as written
		for _, u := range ran.Uses {
			isBound := slices.ContainsFunc(ran.bound, func(b bound) bool { return u.Resource.Buffer && b.with.View.Resource == u.Resource })
			if o := in.Objects[u.Resource]; o != nil && u.Writes == writes && !isBound {
				p.add(s.resourceFor(in, o.Whole(), u.Plane), u.View, writes)
			}
		}
		for i := range ran.bound {
			if b := &ran.bound[i]; b.Writes() == writes {
				p.add(s.resourceBound(in, p, b), b.with.View, writes)
			}
		}
	}
}

// addIdle notes the textures that a pass would write, if it ran.
func (s *survey) addIdle(in record.Input, p *pass, live *record.Live) {
	views := append(slices.Clone(live.Colors), live.Depth, live.To)
	for _, pipeline := range live.Pipelines {
		for group, all := range pipeline.Bound {
			for i, b := range all {
				if pipeline.Groups[group].Bindings[i].Writes() {
					views = append(views, b.View)
				}
			}
		}
	}
	for _, v := range views {
		if o := in.Objects[v.Resource]; o != nil {
			p.add(s.resourceFor(in, o.Whole(), v.Plane), v, true)
		}
	}
}

func (p *pass) add(r *resource, v plan.View, writes bool) {
	u := use{&r.Name, v.Mip, v.Layer, r}
	switch {
	case p.has[u]:
	case writes:
		p.Writes = append(p.Writes, u)
	default:
		p.Reads = append(p.Reads, u)
	}
	p.has[u] = true
}

func (s *survey) resourceBound(in record.Input, p *pass, b *bound) *resource {
	if b.Dynamic {
		key := resourceKey{pass: p, binding: b.Name}
		if s.byKey[key] == nil {
			s.add(key, &resource{Name: fmt.Sprintf("%s in pass %d", b.Name, p.Number), Kind: "value", bound: b})
		}
		return s.byKey[key]
	}
	r := s.resourceFor(in, b.with.Span, b.with.View.Plane)
	if b.Type.IsBuffer() && (r.bound == nil || b.Type == desc.Uniform && r.Kind != "uniform") {
		r.span, r.bound = b.with.Span, b
		if b.Type == desc.Uniform {
			r.Kind = "uniform"
		}
	}
	return r
}

func (s *survey) resourceFor(in record.Input, span store.Span, plane plan.Plane) *resource {
	if plane == plan.Samples { // samples are not listed apart: a look takes them if nothing has resolved the target
		plane = plan.Current
	}
	key := resourceKey{object: span.Object, offset: span.Offset, plane: plane}
	if s.byKey[key] == nil {
		r := &resource{Kind: "buffer", span: span, plane: plane, declared: in.Objects[&span.Resource] != nil}
		if !span.Buffer {
			r.Kind, r.shape = "texture", shapeOf(&span.Resource, in.Plan.SizeOf(&span.Resource))
		}
		s.add(key, r)
	}
	return s.byKey[key]
}

func (s *survey) add(key resourceKey, r *resource) {
	s.byKey[key], s.Resources = r, append(s.Resources, r)
}

func shapeOf(r *plan.Resource, size plan.Size) shape {
	fixed := *r
	fixed.Size, fixed.Scale, fixed.Like = size, 0, plan.View{}
	t, _, _ := plan.Texture(&fixed, nil) // the frame's plan has checked it
	info := format.Of(r.Format)
	return shape{r.Format, t.Width, t.Height, t.Mips, t.Layers, cmp.Or(r.Dimension, desc.D2), info.Channels, info.Stencil}
}

// settleNames numbers namesakes in the order in which they were made, which no order of draws changes.
func (s *survey) settleNames() {
	made := slices.DeleteFunc(slices.Clone(s.Resources), func(r *resource) bool { return r.span.Object == nil })
	slices.SortStableFunc(made, func(a, b *resource) int { return cmp.Compare(a.span.ID, b.span.ID) })
	taken, namesakes := map[string]bool{}, map[string]int{}
	for _, r := range made {
		name := r.ownName()
		for r.Name = name; taken[r.Name]; r.Name = name + " #" + strconv.Itoa(namesakes[name]+1) {
			namesakes[name]++
		}
		taken[r.Name] = true
	}
}

func (r *resource) ownName() string {
	name := r.span.Name
	if r.bound != nil && r.span.BoundAs != nil {
		name = r.bound.Name
	}
	switch {
	case r.plane == plan.Previous:
		return name + " (previous)"
	case r.span.Offset > 0:
		return fmt.Sprintf("%s at %d", name, r.span.Offset)
	}
	return name
}

func notFound(format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), http.StatusNotFound}
}

// resource returns the texture of a name, or else the buffer or value.
func (s *survey) resource(name string, texture bool) (*resource, error) {
	var names []string
	for _, r := range s.Resources {
		if (r.Kind == "texture") != texture {
			continue
		}
		if r.Name == name {
			return r, nil
		}
		names = append(names, r.Name)
	}
	kind := map[bool]string{true: "texture", false: "buffer"}[texture]
	return nil, notFound("the frame has no %s %q%s", kind, name, didYouMean(name, names))
}

// pass returns the pass of a number or a name. It is nil for the empty text.
func (s *survey) pass(text string) (*pass, error) {
	if text == "" {
		return nil, nil
	}
	if n, err := strconv.Atoi(text); err == nil {
		if n < 1 || n > len(s.Passes) {
			return nil, notFound("the frame has no pass %d: it has 1 to %d", n, len(s.Passes))
		}
		return s.Passes[n-1], nil
	}
	var names []string
	var found *pass
	for _, p := range s.Passes {
		switch {
		case p.Name != text && !strings.HasPrefix(p.Name, text+" #") && !strings.HasPrefix(p.Name, text+" ("): // as in "blur #2 (post.go:31)"
			names = append(names, p.Name)
		case found != nil:
			return nil, fmt.Errorf("passes %d and %d are both called %q: give a number", found.Number, p.Number, text)
		default:
			found = p
		}
	}
	if found == nil {
		return nil, notFound("the frame has no pass %q%s", text, didYouMean(text, names))
	}
	return found, nil
}

// has reports whether a resource of an earlier survey is still the one of its name.
func (s *survey) has(earlier *resource) bool {
	now, err := s.resource(earlier.Name, earlier.Kind == "texture")
	return err == nil && now.span.Object == earlier.span.Object
}
