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
	t.Label, t.Usage = "", 0
	return t
}

// trim releases the transient textures that neither the frame's schedules nor others have.
func (f *Frame) trim(others ...*schedule) {
	used := map[*store.Memory]bool{}
	for _, parked := range f.parked {
		others = append(others, parked.schedules...)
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

// lasting is the memory that a graph's object has in a rendering. The object gets
// it only once that is submitted, so a read sees what a whole frame left.
type lasting struct {
	object         *store.Object
	current, spare *store.Memory    // see store.Object.Memory
	fresh          [2]*store.Memory // those of them that the object does not have yet
}

// findStores finds the memory of each of a schedule's stores for this rendering. The screen has none. finishStores must follow.
func (f *Frame) findStores(s *schedule) error {
	if s.textures == nil {
		if err := cmp.Or(f.prepareImports(s.plan), f.allocate(s)); err != nil {
			s.textures = nil
			return err
		}
	}
	f.stores = append(f.stores[:0], s.textures...)
	for i := range s.plan.Stores {
		planned := &s.plan.Stores[i]
		if planned.Resource == nil || planned.Resource.Life == plan.Screen {
			continue
		}
		o := f.objects[planned.Resource]
		if o.Graph == 0 {
			f.stores[i], _ = o.Memory()
			continue
		}
		l, err := f.lastingFor(o, planned)
		if err != nil {
			return err
		}
		if f.stores[i] = l.current; planned.History && planned.Plane == plan.Current {
			f.stores[i] = l.spare
		}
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

// lastingFor returns memory that suits a store of a graph's object.
func (f *Frame) lastingFor(o *store.Object, planned *plan.Store) (_ *lasting, err error) {
	if planned.History { // it has two stores
		if at := slices.IndexFunc(f.lasting, func(l lasting) bool { return l.object == o }); at >= 0 {
			return &f.lasting[at], nil
		}
	}
	f.lasting = append(f.lasting, lasting{object: o})
	l := &f.lasting[len(f.lasting)-1]
	o.FollowLength()
	if l.current, l.spare = o.MemoryIn(f.rendering); !l.suits(planned) {
		l.fresh[0], err = l.newMemory(planned)
		if l.current, l.spare = l.fresh[0], nil; err == nil && f.parent != nil && (planned.History || o.Preserve) {
			inherited, _ := o.MemoryIn(f.parent)
			err = l.current.CopyIfAlike(inherited)
		}
	}
	if err == nil && planned.History && l.spare == nil { // what an earlier frame kept is its previous frame
		l.fresh[1], err = l.newMemory(planned)
		l.spare = l.fresh[1]
	}
	return l, err
}

func (l *lasting) suits(planned *plan.Store) bool {
	if o := l.object; l.current != nil && o.Buffer {
		return o.CapacityFor(o.ByteLen(), l.current) == l.current.Capacity
	}
	return l.current != nil && l.current.Texture.Width == planned.Width && l.current.Texture.Height == planned.Height
}

func (l *lasting) newMemory(planned *plan.Store) (*store.Memory, error) {
	o := l.object
	if o.Buffer {
		return o.Dev.NewBufferMemory(o.Name, o.CapacityFor(o.ByteLen(), l.current), store.AnyBufferUsage)
	}
	described := o.Dev.WithEveryUsage(planned.Texture)
	described.Label = o.Name
	return o.Dev.NewTextureMemory(described)
}

// finishStores notes what a rendering did to the memory that outlasts it.
func (f *Frame) finishStores(s *schedule, submitted bool) {
	for i := range s.plan.Stores {
		planned := &s.plan.Stores[i]
		if submitted && planned.Resource != nil && planned.Resource.Life <= plan.Kept {
			f.stores[i].Blank.Store(false)
			f.stores[i].UnfinishedBy.Store(planned.UnfinishedBy)
		}
		if submitted && planned.Swap {
			l, _ := f.lastingFor(f.objects[planned.Resource], planned)
			l.current, l.spare = l.spare, l.current
		}
	}
	for _, l := range f.lasting {
		if submitted {
			l.object.SetMemoryIn(f.rendering, l.current, l.spare)
		} else {
			l.fresh[0].Retire()
			l.fresh[1].Retire()
		}
	}
	if submitted {
		f.parent = nil
	}
	clear(f.lasting)
	f.lasting = f.lasting[:0]
}
