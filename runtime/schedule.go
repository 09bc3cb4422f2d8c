package runtime

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// schedule is a plan with its transient textures.
type schedule struct {
	plan     *plan.Plan
	off      []bool    // by pass
	textures []*memory // by store, once it has been rendered
	screen   bool      // it draws to the screen
}

// maxSchedules is how many sets of switched-off passes a frame remembers.
const maxSchedules = 8

// plan plans passes as they are switched now, with extra ones after them.
func (f *Frame) plan(passes []*livePass, size plan.Size, extra ...*plan.Pass) (*schedule, error) {
	s := &schedule{}
	input := plan.Graph{Screen: size, Device: &f.dev.info.Capabilities}
	for _, p := range passes {
		p.Off = p.declared.off.Load()
		s.off, input.Passes = append(s.off, p.Off), append(input.Passes, &p.Pass)
	}
	input.Passes = append(input.Passes, extra...)
	var err error
	if s.plan, err = plan.Make(&input); err != nil {
		return nil, err
	}
	s.screen = slices.ContainsFunc(s.plan.Stores, func(store plan.Store) bool { return store.Resource == &f.graph.screen.Resource })
	return s, nil
}

// schedule returns the schedule for a size and for the passes that are switched on now.
func (f *Frame) schedule(size plan.Size) (*schedule, error) {
	if size != f.size || f.sized && f.graph.sizeChanged(size) {
		if err := f.build(f.dev.alive, size); err != nil {
			return nil, err
		}
	}
	at := slices.IndexFunc(f.schedules, func(s *schedule) bool {
		for i, p := range f.passes {
			if s.off[i] != p.declared.off.Load() {
				return false
			}
		}
		return true
	})
	if at < 0 {
		s, err := f.plan(f.passes, size)
		if err != nil {
			return nil, err
		}
		at = min(len(f.schedules), maxSchedules-1)
		f.schedules = append(f.schedules[:at], s)
	}
	s := f.schedules[at]
	copy(f.schedules[1:], f.schedules[:at])
	f.schedules[0] = s
	return s, nil
}

// sizeChanged reports whether another frame has built the graph's sections for another size.
func (g *Graph) sizeChanged(size plan.Size) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.size != size
}

// allocate gives a schedule its transient textures, from those of the frame
// where they suit, and releases the ones that no schedule has.
func (f *Frame) allocate(s *schedule) error {
	unlabelled := func(t driver.Texture) driver.Texture { t.Label = ""; return t }
	free := map[driver.Texture][]*memory{}
	for _, m := range slices.Backward(f.textures) {
		free[unlabelled(m.texture)] = append(free[unlabelled(m.texture)], m)
	}
	textures := make([]*memory, len(s.plan.Stores))
	for i, store := range s.plan.Stores {
		if store.Resource != nil {
			continue
		}
		key := unlabelled(store.Texture)
		if n := len(free[key]); n > 0 {
			textures[i], free[key] = free[key][n-1], free[key][:n-1]
			continue
		}
		m, err := f.dev.newTextureMemory(store.Texture)
		if err != nil {
			return err
		}
		textures[i], f.textures = m, append(f.textures, m)
	}
	s.textures = textures
	f.trim(s)
	return nil
}

// trim releases the transient textures that neither the frame's schedules nor others have.
func (f *Frame) trim(others ...*schedule) {
	used := map[*memory]bool{}
	for _, s := range append(others, f.schedules...) {
		for _, m := range s.textures {
			used[m] = true
		}
	}
	f.textures = slices.DeleteFunc(f.textures, func(m *memory) bool {
		if !used[m] {
			f.dev.freeLater(m)
		}
		return !used[m]
	})
}

// findStores finds the memory of each of a schedule's stores for this frame. The screen has none.
func (f *Frame) findStores(s *schedule) error {
	if s.textures == nil {
		if err := f.allocate(s); err != nil {
			return err
		}
	}
	f.stores = append(f.stores[:0], s.textures...)
	for i := range s.plan.Stores {
		store := &s.plan.Stores[i]
		if store.Resource == nil || store.Resource.Life == plan.Screen {
			continue
		}
		o := f.objects[store.Resource]
		if o.graph != nil {
			if err := o.allocate(store); err != nil {
				return err
			}
		}
		if f.stores[i] = o.memory; store.History && store.Plane == plan.Current {
			f.stores[i] = o.spare
		}
	}
	return nil
}

// allocate gives a graph's object the memory that a store of it needs.
func (o *object) allocate(store *plan.Store) (err error) {
	d := o.dev
	if m := o.memory; m != nil && (o.Buffer || m.texture.Width == store.Width && m.texture.Height == store.Height && (o.spare != nil || !store.History)) {
		return nil
	}
	var current, spare *memory
	if o.Buffer {
		current, err = d.newBufferMemory(o.Name, o.Bytes, anyBufferUsage)
	} else {
		described := d.withEveryUsage(store.Texture)
		described.Label = o.Name
		if current, err = d.newTextureMemory(described); err == nil && store.History {
			spare, err = d.newTextureMemory(described)
		}
	}
	if err != nil {
		d.freeLater(current)
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	o.setMemory(current, spare)
	return nil
}

// checkImports checks the device's textures that a step draws to or copies, and notes their use.
// What its shaders bind is checked at the draw.
func (f *Frame) checkImports(step *plan.Step, scope uint64) error {
	for i := range step.Uses {
		use := &step.Uses[i]
		if use.Resource.Life != plan.Imported || use.Role == plan.Read || use.Role == plan.Storage || step.Kind == plan.Upload {
			continue
		}
		o := f.objects[use.Resource]
		if err := o.usable(); err != nil {
			return err
		}
		o.usedIn = scope
	}
	return nil
}

// finishStores notes what a submitted frame did to the textures that outlast it.
func (f *Frame) finishStores(s *schedule) {
	for i := range s.plan.Stores {
		store := &s.plan.Stores[i]
		if store.Init != nil || store.Swap {
			f.stores[i].blank = false
		}
		if store.Swap {
			o := f.objects[store.Resource]
			f.dev.mu.Lock()
			o.memory, o.spare = o.spare, o.memory
			f.dev.mu.Unlock()
		}
	}
}
