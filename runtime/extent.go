package runtime

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// checkMesh checks a mesh's buffers for this pass, and notes their sizes.
func (r *recorder) checkMesh(m *meshData) error {
	if err := (Mesh{data: m}).Err(); err != nil {
		return err
	}
	m.exact.streams, m.vertices, m.instances = m.exact.streams[:0], -1, -1
	for i, s := range m.streams {
		layout, least := &m.layout.streams[i], &m.vertices
		if layout.Instanced {
			least = &m.instances
		}
		bound, count, err := r.useStream(s, layout.Stride)
		if err != nil {
			return err
		}
		m.exact.streams = append(m.exact.streams, bound)
		if *least < 0 || count < *least {
			*least = count
		}
	}
	m.count = m.vertices
	if m.layout.index != 0 {
		var err error
		if m.exact.indices, m.count, err = r.useStream(m.indices, int(m.layout.index)); err != nil {
			return err
		}
	}
	if m.lease != nil && m.pooled.streams == nil {
		m.pooled = m.inPage()
	}
	m.checkedIn = r.scope
	return nil
}

// inPage returns the placement of a pooled mesh that binds all of its page.
func (m *meshData) inPage() placement {
	page := bufferRange{m.exact.streams[0].handle, 0, uint32(m.lease.page.size)}
	return placement{
		streams: []bufferRange{page}, indices: page,
		firstVertex: uint32(m.lease.start / m.layout.streams[0].Stride),
		firstIndex:  uint32(m.indices.offset / max(1, int(m.layout.index))),
	}
}

// useStream checks one buffer of a mesh, and returns its range and its number of elements.
func (r *recorder) useStream(s span, stride int) (bufferRange, int32, error) {
	memory, err := r.useBuffer(s, false)
	if err != nil {
		return bufferRange{}, 0, err
	}
	if s.offset%min(stride, 4) != 0 {
		return bufferRange{}, 0, fmt.Errorf("a mesh cannot start at byte %d of %q, which is no multiple of 4", s.offset, s.Name)
	}
	return bufferRange{memory.handle, uint32(s.offset), uint32(s.length())}, int32(s.length() / stride), nil
}

// measure makes r.draw the command that draws a mesh, with a number of
// instances that the draw brings. It reports whether that draws anything.
func (r *recorder) measure(mesh *Mesh, brought int) bool {
	m, command := mesh.data, &r.draw
	indexed := m.layout.index != 0
	if mesh.args != nil {
		r.err = r.measureIndirect(command, mesh, indexed)
		return r.err == nil && m.count != 0 && m.vertices != 0 && m.instances != 0
	}
	count, instances := m.count, m.instances
	if mesh.set&ranged != 0 {
		count = mesh.count
	}
	switch {
	case brought > 0:
		instances = int32(brought)
	case mesh.set&instanced != 0:
		instances = mesh.instances
	case instances < 0:
		instances = 1
	}
	if mesh.first|count|mesh.firstInstance|instances < 0 || m.count >= 0 && count > m.count-mesh.first || m.instances >= 0 && instances > m.instances-mesh.firstInstance {
		r.err = rangeError(mesh, count, instances)
		return false
	}
	*command = driver.Command{}
	a := &command.Args
	a[0], a[1], a[2] = uint32(count), uint32(instances), uint32(mesh.first)
	if indexed {
		command.Op, a[3], a[4] = driver.DrawIndexed, uint32(mesh.baseVertex), uint32(mesh.firstInstance)
	} else {
		command.Op, a[3] = driver.Draw, uint32(mesh.firstInstance)
	}
	return count > 0 && instances > 0 && m.vertices != 0
}

func rangeError(mesh *Mesh, count, instances int32) error {
	m, what := mesh.data, "vertices"
	if m.layout.index != 0 {
		what = "indices"
	}
	switch {
	case mesh.set&ranged == 0 && count < 0:
		return errors.New("the mesh has no buffer of vertices: give their number with Range")
	case mesh.first|count|mesh.firstInstance|instances < 0:
		return errors.New("the mesh's range or number of instances is negative, or over 2³¹ - 1")
	case m.count >= 0 && count > m.count-mesh.first:
		return fmt.Errorf("the draw takes %d %s from number %d on, but the mesh has %d", count, what, mesh.first, m.count)
	}
	return fmt.Errorf("the draw takes %d instances from number %d on, but the mesh has %d", instances, mesh.firstInstance, m.instances)
}

func (r *recorder) measureIndirect(command *driver.Command, mesh *Mesh, indexed bool) error {
	if indexed != (mesh.set&indexedArgs != 0) {
		return errors.New("a mesh with indices takes IndirectIndexed, and one without takes Indirect")
	}
	op, size := driver.DrawIndirect, sizeOf[DrawArgs]()
	if indexed {
		op, size = driver.DrawIndexedIndirect, sizeOf[DrawIndexedArgs]()
	}
	return r.indirect(command, op, span{mesh.args, int(mesh.argsOffset), size})
}

// indirect fills in a command that takes its arguments from a buffer.
func (r *recorder) indirect(command *driver.Command, op driver.Op, from span) error {
	m, err := r.useBuffer(from, false)
	if err != nil {
		return err
	}
	if from.offset%4 != 0 {
		return fmt.Errorf("indirect arguments cannot start at byte %d of %q, which is no multiple of 4", from.offset, from.Name)
	}
	*command = driver.Command{Op: op, Handle: m.handle, Args: args{uint32(from.offset)}}
	return nil
}
