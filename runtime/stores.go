package runtime

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// allocate gives a schedule its transient textures, from those of the frame
// where they suit, and releases the ones that no schedule has.
func (f *Frame) allocate(s *schedule) error {
	free := map[driver.Texture][]*memory{}
	for _, m := range f.textures {
		free[shapeOf(m.texture)] = append(free[shapeOf(m.texture)], m)
	}
	textures := make([]*memory, len(s.plan.Stores))
	for i, store := range s.plan.Stores {
		if store.Resource != nil {
			continue
		}
		shape := shapeOf(store.Texture)
		if at := slices.IndexFunc(free[shape], func(m *memory) bool { return store.Usage&^m.texture.Usage == 0 }); at >= 0 {
			textures[i] = free[shape][at]
			free[shape] = slices.Delete(free[shape], at, at+1)
			continue
		}
		m, err := f.dev.newTextureMemory(store.Texture)
		if err != nil {
			f.trim()
			return err
		}
		textures[i], f.textures = m, append(f.textures, m)
	}
	s.textures = textures
	f.trim(s)
	return nil
}

func shapeOf(t driver.Texture) driver.Texture {
	t.Label, t.Usage = "", 0
	return t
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
		if o.graph != nil && !o.suits(store) {
			if err := o.allocate(store); err != nil {
				return err
			}
		}
		f.stores[i] = o.memory
		if store.History && store.Plane == plan.Current {
			f.stores[i] = o.spare
		}
	}
	return nil
}

// suits reports whether a graph's object has the memory that a store of it needs.
func (o *object) suits(store *plan.Store) bool {
	if o.memory == nil || store.History && o.spare == nil {
		return false
	}
	return o.Buffer || o.memory.texture.Width == store.Width && o.memory.texture.Height == store.Height
}

// allocate gives a graph's object new memory for a store.
func (o *object) allocate(store *plan.Store) error {
	current, err := o.newMemory(store)
	if err != nil {
		return err
	}
	var spare *memory
	if store.History {
		if spare, err = o.newMemory(store); err != nil {
			o.dev.freeLater(current)
			return err
		}
	}
	o.dev.mu.Lock()
	defer o.dev.mu.Unlock()
	o.setMemory(current, spare)
	return nil
}

func (o *object) newMemory(store *plan.Store) (*memory, error) {
	if o.Buffer {
		return o.dev.newBufferMemory(o.Name, o.Bytes, anyBufferUsage)
	}
	described := o.dev.withEveryUsage(store.Texture)
	described.Label = o.Name
	return o.dev.newTextureMemory(described)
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
