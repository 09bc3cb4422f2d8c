package record

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// usage is how the current step uses the objects of a frame.
type usage struct {
	*Holdings
	Input
	owner *Owner
	step  *plan.Step

	// These counters mark how long what is noted of an object or a mesh holds, so that nothing need be cleared.
	steps uint64 // counts the steps
	parts uint64 // counts the parts of passes; see breakPass
	scope uint64 // counts WebGPU's usage scopes: steps, and in a compute pass each change of bindings
	epoch uint64 // counts scopes, and also the writes between draws, which can move or resize a buffer

	objects table[objectUse] // of the step
	used    []usedObject     // by the step, if it may be replayed
	noting  bool             // the step can be replayed, so its objects are added to used
	needs   needs
	printer *Printer // the device's, as the rendering began
}

// objectUse is what a step has done with an object. Each group of fields starts
// with a copy of one of usage's counters, and holds only while that has not moved on.
type objectUse struct {
	epoch uint64
	store.State
	writes bool // the recording knows that the frame writes it

	scope         uint64
	read, written bool // of a buffer, by draws

	part     uint64
	touched  store.Extent
	modified bool
}

// bufferRange is a span as the frame finds it.
type bufferRange struct {
	handle       driver.Handle
	offset, size uint32
}

// noted returns what the step has done with an object. The pointer holds until the next call.
func (u *usage) noted(o *store.Object) *objectUse {
	noted, known := u.objects.find(o.ID, u.steps)
	if !known {
		*noted = objectUse{}
	}
	if noted.scope != u.scope {
		noted.scope, noted.read, noted.written = u.scope, false, false
	}
	if noted.part != u.parts {
		noted.part, noted.touched, noted.modified = u.parts, store.Extent{}, false
	}
	return noted
}

// use notes that the step uses an object, or returns why it cannot.
func (u *usage) use(o *store.Object, writes bool) (*objectUse, error) {
	if o == nil {
		return nil, store.ErrUnset
	}
	noted := u.noted(o)
	noted.modified = noted.modified || writes
	if noted.epoch == u.epoch && (noted.writes || !writes) {
		return noted, nil
	}
	state, err := u.recording.Use(o, writes)
	if err != nil {
		return nil, err
	}
	noted.epoch, noted.State, noted.writes = u.epoch, state, writes
	u.needs.object(o, state.Size)
	if u.noting {
		u.used = append(u.used, usedObject{o, state, writes})
	}
	return noted, nil
}

// useDeclared notes what the step draws to or copies, and the graph's objects that it reads.
// Objects of the device that its shaders bind are noted only at the draw, so that its function can set them first.
func (u *usage) useDeclared() error {
	for i := 0; i < len(u.step.Uses) && u.step.Kind != plan.Upload; i++ {
		use := &u.step.Uses[i]
		o := u.Objects[use.Resource] // nil for a texture that the planner added
		if o == nil || o.Owner == nil && (use.Role == plan.Read || use.Role == plan.Storage) {
			continue
		}
		noted, err := u.use(o, use.Writes)
		if err != nil {
			return err
		}
		noted.touched = store.Everything
	}
	return nil
}

// planned returns the step's use that covers a view, or nil.
func (u *usage) planned(v plan.View, writes bool) *plan.Use {
	role := plan.Read
	if writes {
		role = plan.Storage
	}
	for i := range u.step.Uses {
		use := &u.step.Uses[i]
		allows := use.Role == role || v.Resource.Buffer && use.Role == plan.Storage
		if use.Resource != v.Resource || use.Plane != v.Plane || !allows {
			continue
		}
		if v.Resource.Buffer || use.Contains(v.Within(u.Stores[use.Store].Texture).Range) {
			return use
		}
	}
	return nil
}

func (u *usage) undeclared(o *store.Object, writes bool) error {
	if o.Owner != nil && o.Owner.Graph() != u.owner.ID {
		return o.OfAnotherGraph()
	}
	if writes && (!o.Buffer || u.step.Kind != plan.Compute) {
		return fmt.Errorf("%q belongs to a graph, so only a group that the pipeline was made with can write it", o.Label())
	}
	return fmt.Errorf("%q belongs to a graph, and the pass did not declare it: add it with Pass.Uses", o.Label())
}

// useBuffer checks that the current draw or dispatch may use a buffer, and returns where it is.
func (u *usage) useBuffer(s store.Span, writes bool) (bufferRange, error) {
	noted, err := u.use(s.Object, writes)
	if err != nil {
		return bufferRange{}, err
	}
	if err := s.Fits(noted.Size); err != nil {
		return bufferRange{}, err
	}
	m := noted.Memory
	if s.Owner != nil {
		use := u.planned(plan.View{Resource: &s.Resource}, writes)
		if use == nil {
			return bufferRange{}, u.undeclared(s.Object, writes)
		}
		m = u.Stores[use.Store]
	}
	noted.read, noted.written = noted.read || !writes, noted.written || writes
	if noted.read && noted.written {
		return bufferRange{}, fmt.Errorf("a shader writes %s while it is also bound to be read: use two buffers, even for parts that do not overlap%s",
			s.Quoted(), map[plan.Kind]string{plan.Render: ". If one draw writes it and another reads it, two passes do too"}[u.step.Kind])
	}
	size := s.LengthIn(noted.Size)
	noted.touched = noted.touched.Join(store.Extent{From: s.Offset, To: s.Offset + size})
	return bufferRange{m.Handle, uint32(s.Offset), uint32(size)}, nil
}

// useTexture is useBuffer for a texture. It also returns the view with its counts filled in.
func (u *usage) useTexture(o *store.Object, v plan.View, b *desc.Binding) (*store.Memory, plan.View, error) {
	noted, err := u.use(o, b.Writes())
	if err == nil {
		err = plan.CheckWhole(v)
	}
	if err != nil {
		return nil, v, err
	}
	if b.Type == desc.StorageTexture && v.Mips == 0 {
		v.Mips = 1
	}
	if noted.Memory != nil {
		noted.touched = noted.touched.Join(store.LayersOf(v.Within(noted.Memory.Texture).Range))
	}
	if use := u.planned(v, b.Writes()); use != nil {
		m := u.Stores[use.Store]
		if v.Plane == plan.Samples {
			v.Range, v.Dimension = use.Range, use.Dimension // and not use.View, which may have the depth where v has the stencil
			return m, v, nil
		}
		return m, v.Within(m.Texture), nil
	}
	if o.Owner != nil || v.Plane != plan.Current {
		return nil, v, u.undeclared(o, b.Writes())
	}
	v = v.Within(noted.Memory.Texture)
	err = u.checkUnplanned(noted.Memory, v, b)
	if err == nil && b.Writes() {
		o.Fills(v.Range)
	}
	return noted.Memory, v, err
}

// checkLevels refuses to sample mip levels that have never been written, of a texture that the scope uses.
func (u *usage) checkLevels(o *store.Object, v plan.View) error {
	if v.Mips > 1 && u.noted(o).Ragged > 0 {
		return o.CheckLevels(v)
	}
	return nil
}

// checkUnplanned checks a view of a texture of the device that the planner has not seen.
func (u *usage) checkUnplanned(m *store.Memory, v plan.View, b *desc.Binding) error {
	for i := range u.step.Uses {
		use := &u.step.Uses[i]
		if use.Resource == v.Resource && use.Writes && !b.Writes() && use.Plane == plan.Current && use.Overlaps(v.Range) {
			return fmt.Errorf("the pass writes %q: to read what it held before, declare it with Pass.Uses", v.Resource.Name)
		}
	}
	return plan.CheckRange(v, m.Texture)
}

// indirect returns a command that takes its arguments from a buffer.
func (u *usage) indirect(op driver.Op, from store.Span) (driver.Command, error) {
	bound, err := u.useBuffer(from, false)
	if err == nil && from.Offset%4 != 0 {
		err = fmt.Errorf("indirect arguments cannot start at byte %d of %s: put them at a multiple of 4 bytes", from.Offset, from.Quoted())
	}
	return driver.Command{Op: op, Handle: bound.handle, Args: args{bound.offset}}, err
}
