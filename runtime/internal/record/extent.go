package record

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// placedMesh is a mesh's buffers as a pass finds them.
type placedMesh struct {
	vertices, instances, count int32 // how many its buffers hold, or -1 with no such buffer; count is of indices, or else of vertices
	exact                      placement
}

// place checks a mesh's buffers for the current pass, and notes where they are.
func (p *placedMesh) place(r *Recorder, m *MeshData) error {
	if err := m.check(); err != nil {
		return err
	}
	*p = placedMesh{vertices: -1, instances: -1}
	first := len(r.ranges)
	for i, s := range m.streams {
		layout, least := &m.layout.Streams[i], &p.vertices
		if layout.Instanced {
			least = &p.instances
		}
		bound, count, err := useStream(&r.usage, s, layout.Stride, m.layout.Ends[i])
		if err != nil {
			return err
		}
		r.ranges = append(r.ranges, bound)
		if layout.Constant && count == 0 {
			return fmt.Errorf("%s has %d bytes, but the mesh's constants take %d", s.Quoted(), bound.size, m.layout.Ends[i])
		}
		if !layout.Constant && (*least < 0 || count < *least) {
			*least = count
		}
	}
	p.exact.streams, p.count = r.ranges[first:], p.vertices
	var err error
	if m.layout.Index != 0 {
		p.exact.indices, p.count, err = useStream(&r.usage, m.indices, int(m.layout.Index), int(m.layout.Index))
	}
	return err
}

// useStream checks one buffer of a mesh, and returns its range and its number of elements.
// The last of those needs only its first end bytes.
func useStream(u *usage, s store.Span, stride, end int) (bufferRange, int32, error) {
	bound, err := u.useBuffer(s, false)
	if err == nil && s.Offset%min(stride, 4) != 0 {
		err = fmt.Errorf("a mesh cannot start at byte %d of %s: start its slice at a multiple of %d bytes", s.Offset, s.Quoted(), min(stride, 4))
	}
	return bound, int32((bound.size + uint32(stride-end)) / uint32(stride)), err
}

// measure makes r.draw the command that draws a mesh, with a number of
// instances that the draw brings. It reports whether that draws anything.
func (p *placedMesh) measure(r *Recorder, mesh *Mesh, brought int) (bool, error) {
	indexed := mesh.Data.layout.Index != 0
	if mesh.Args != nil || mesh.Set&Counted != 0 {
		return p.measureIndirect(r, mesh, indexed)
	}
	count, instances := p.count, p.instances
	if mesh.Set&Ranged != 0 {
		count = mesh.Count
	}
	switch {
	case brought > 0:
		instances = int32(brought)
	case mesh.Set&Instanced != 0:
		instances = mesh.Instances
	case instances < 0:
		instances = 1
	}
	if mesh.First|count|mesh.FirstInstance|instances < 0 || p.count >= 0 && count > p.count-mesh.First || p.instances >= 0 && instances > p.instances-mesh.FirstInstance {
		return false, p.rangeError(mesh, count, instances)
	}
	if mesh.BaseVertex != 0 && count > 0 {
		if err := p.checkBase(mesh, count); err != nil {
			return false, err
		}
	}
	command := &r.draw
	*command = driver.Command{}
	a := &command.Args
	a[0], a[1], a[2] = uint32(count), uint32(instances), uint32(mesh.First)
	if indexed {
		command.Op, a[3], a[4] = driver.DrawIndexed, uint32(mesh.BaseVertex), uint32(mesh.FirstInstance)
	} else {
		command.Op, a[3] = driver.Draw, uint32(mesh.FirstInstance)
	}
	return count > 0 && instances > 0 && p.vertices != 0, nil
}

// checkBase refuses a base vertex that takes a draw's indices outside the mesh's vertices.
func (p *placedMesh) checkBase(mesh *Mesh, count int32) error {
	if mesh.Data.layout.Index == 0 {
		return errors.New("the mesh has no indices, so BaseVertex has no effect: use Range")
	}
	known, base := mesh.Data.Indexes, mesh.BaseVertex
	if p.vertices > 0 && (base >= p.vertices || known != nil && !known.fit(mesh.First, count, base, p.vertices)) {
		return fmt.Errorf("the base vertex %d takes the mesh's indices outside its %d vertices", base, p.vertices)
	}
	return nil
}

func (p *placedMesh) rangeError(mesh *Mesh, count, instances int32) error {
	what := "vertices"
	if mesh.Data.layout.Index != 0 {
		what = "indices"
	}
	switch {
	case mesh.Set&Overrun != 0:
		return fmt.Errorf("a range of the mesh reaches past the %d %s of the range that it is taken from: it counts from the start of that", mesh.Count, what)
	case mesh.Set&Ranged == 0 && count < 0:
		return errors.New("the mesh has no buffer of vertices: give their number with Range")
	case mesh.First|count < 0:
		return errors.New("the mesh's Range takes a first element and a count, each from 0 to 2³¹ - 1")
	case mesh.FirstInstance|instances < 0:
		return errors.New("the mesh's first instance and number of instances must each be from 0 to 2³¹ - 1")
	case p.count >= 0 && count > p.count-mesh.First:
		return fmt.Errorf("the draw takes %d %s from number %d on, but the mesh has %d", count, what, mesh.First, p.count)
	}
	return fmt.Errorf("the draw takes %d instances from number %d on, but the mesh has %d", instances, mesh.FirstInstance, p.instances)
}

// The sizes of the arguments of indirect draws.
const plainArgsSize, indexedArgsSize = 16, 20

func (p *placedMesh) measureIndirect(r *Recorder, mesh *Mesh, indexed bool) (_ bool, err error) {
	if mesh.Args == nil {
		return false, errors.New("DrawCount is the number of indirect draws: give the mesh their arguments with IndirectEach or IndirectIndexedEach")
	}
	if indexed != (mesh.Set&IndexedArgs != 0) {
		return false, errors.New("a mesh with indices takes IndirectIndexed, and one without takes Indirect")
	}
	if mesh.Set&(Ranged|Unbounded) == Ranged || mesh.Set&Instanced != 0 || mesh.First|mesh.BaseVertex != 0 {
		return false, errors.New("an indirect draw takes all of its counts from its arguments, so Range, BaseVertex and Instanced have no effect: leave them out")
	}
	op, size := driver.DrawIndirect, plainArgsSize
	if indexed {
		op, size = driver.DrawIndexedIndirect, indexedArgsSize
	}
	all := store.Span{Object: mesh.Args, Offset: int(mesh.ArgsOffset), Count: int(mesh.ArgsBytes)}
	r.draw, err = r.indirect(op, all)
	count := all.LengthIn(r.noted(mesh.Args).Size) / size
	if err != nil || count == 0 || p.count == 0 || p.vertices == 0 || p.instances == 0 {
		return false, err
	}
	if count > 1 && r.dev.Info.MultiDraw == driver.NoMultiDraw {
		return false, errors.New("this driver cannot draw an array of indirect arguments: draw each with At")
	}
	r.draw.Args[1] = uint32(count)
	if mesh.Set&Counted != 0 {
		if err := (copier{r}).limitDraws(store.Span{Object: mesh.Counter, Offset: int(mesh.CounterOffset), Count: counterSize}); err != nil {
			return false, fmt.Errorf("the draw count: %w", err)
		}
	}
	return true, r.mover.move(copier{r}, mesh.Data, &p.exact.indices)
}
