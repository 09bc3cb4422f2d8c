package frame

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// allocate gives a schedule its transient textures, from those of the frame
// where they suit, and releases the ones that no schedule has.
func (f *Frame) allocate(s *schedule) error {
	free := map[driver.Texture][]*store.Memory{}
	for _, m := range f.textures {
		free[shapeOf(m.Texture)] = append(free[shapeOf(m.Texture)], m)
	}
	textures := make([]*store.Memory, len(s.plan.Stores))
	for i, planned := range s.plan.Stores {
		if planned.Resource != nil {
			continue
		}
		shape := shapeOf(planned.Texture)
		if at := slices.IndexFunc(free[shape], func(m *store.Memory) bool { return planned.Usage&^m.Texture.Usage == 0 }); at >= 0 {
			textures[i] = free[shape][at]
			free[shape] = slices.Delete(free[shape], at, at+1)
			continue
		}
		m, err := f.dev.NewTextureMemory(planned.Texture)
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
	t.Label, t.Usage, t.Twin = "", 0, false
	return t
}

// trim releases the transient textures that neither the frame's schedules nor others have.
func (f *Frame) trim(others ...*schedule) {
	f.untrimmed = false
	used := map[*store.Memory]bool{}
	for _, other := range f.others {
		others = append(others, other.schedules...)
	}
	for _, s := range append(others, f.schedules...) {
		for _, m := range s.textures {
			used[m] = true
		}
	}
	f.textures = slices.DeleteFunc(f.textures, func(m *store.Memory) bool {
		if !used[m] {
			m.Retire()
		}
		return !used[m]
	})
}

// findStores finds the memory of each of a schedule's stores for this rendering. The screen has none. finishStores must follow.
func (f *Frame) findStores(s *schedule) error {
	f.stores = f.stores[:0]
	if s.textures == nil {
		if err := cmp.Or(f.prepareImports(s.plan), f.allocate(s)); err != nil {
			s.textures = nil
			return err
		}
	}
	if f.untrimmed {
		f.trim(s)
	}
	for i := range s.plan.Stores {
		m, err := f.memoryFor(s, i)
		if err != nil {
			return err
		}
		f.stores = append(f.stores, m)
	}
	return nil
}

func (f *Frame) memoryFor(s *schedule, i int) (*store.Memory, error) {
	planned := &s.plan.Stores[i]
	if t := f.targetIn(planned); t != nil {
		f.sizes.giveLength(t)
		return t.take(planned)
	}
	if r := planned.Resource; r != nil && r.Life == plan.Imported {
		return f.objects[r].Memory(), nil
	}
	return s.textures[i], nil
}

// targetIn returns the target that has a store to itself, and so gives that its memory. It is nil for any other store.
func (f *Frame) targetIn(planned *plan.Store) *target {
	if r := planned.Resource; r != nil && r.Life <= plan.Kept {
		return targetOf(f.objects[r])
	}
	return nil
}

// prepareImports gives the device's textures the first contents that a plan asks for, and notes the parts that it writes.
func (f *Frame) prepareImports(p *plan.Plan) error {
	for _, planned := range p.Stores {
		if planned.FarPlane != nil {
			if err := f.objects[planned.Resource].ClearUnwritten(*planned.FarPlane); err != nil {
				return err
			}
		}
	}
	for _, step := range p.Steps {
		for _, use := range step.Uses {
			if r := use.Resource; use.Writes && step.Kind != plan.Upload && r.Life == plan.Imported && !r.Buffer && use.Plane == plan.Current {
				f.objects[r].Fills(use.Range)
			}
		}
	}
	return nil
}

// finishStores gives the targets back their memory.
func (f *Frame) finishStores(s *schedule, submitted bool) {
	for i, m := range f.stores {
		planned := &s.plan.Stores[i]
		if t := f.targetIn(planned); t != nil {
			t.giveBack(m, planned, submitted)
			t.trim(planned, len(f.others))
		}
	}
}
