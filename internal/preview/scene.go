package preview

import (
	"context"
	"errors"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// A Scene is a Preview on a device.
type Scene struct {
	Frame *gpu.Frame
	// Resources holds the frame's targets and buffers, by name.
	Resources map[string]gpu.Resource

	preview *Preview
	dev     *gpu.Device
	buffers map[*block]gpu.Array[byte]
	owned   []resource
}

type resource interface {
	Err() error
	Close()
}

// Compile makes the inputs on a device, and compiles the frame.
func (p *Preview) Compile(ctx context.Context, dev *gpu.Device) (*Scene, error) {
	s := &Scene{preview: p, dev: dev, buffers: map[*block]gpu.Array[byte]{}}
	g := gpu.NewGraph(dev)
	s.Resources = impl.AddFrame(g, p.frame, s.inputs())
	var err error
	for _, r := range s.owned {
		err = errors.Join(err, r.Err())
	}
	if err == nil {
		s.Frame, err = g.Compile(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Scene) inputs() impl.FrameInputs {
	p := s.preview
	in := impl.FrameInputs{Resources: map[string]gpu.Resource{}, Values: map[string][]byte{}}
	for _, b := range p.buffers {
		in.Resources[b.key] = s.buffer(b)
	}
	for _, b := range p.values {
		in.Values[b.key] = b.data
	}
	for _, texture := range p.pictures {
		whole, view := texture.upload(s.dev)
		in.Resources[texture.Name], s.owned = view, append(s.owned, whole)
	}
	for _, pass := range desc.Passes(p.frame.Steps) {
		in.Passes = append(in.Passes, impl.PassInputs{Function: s.function(pass)})
	}
	return in
}

func (s *Scene) buffer(b *block) gpu.Array[byte] {
	buffer := gpu.NewArrayOf(s.dev, b.data).Named(b.name)
	s.buffers[b], s.owned = buffer, append(s.owned, buffer)
	return buffer
}

// function returns what stands for the program's function in a pass, or nil if it takes none.
func (s *Scene) function(pass *desc.FramePass) func(impl.Round) func() {
	if !pass.Function {
		return nil
	}
	var meshes []gpu.Mesh
	for _, p := range pass.Pipelines {
		meshes = append(meshes, s.mesh(s.preview.draws[p]))
	}
	return func(round impl.Round) func() {
		return func() {
			for i, p := range round.Pipelines {
				p.Draw(meshes[i])
			}
		}
	}
}

func (s *Scene) mesh(d *draw) gpu.Mesh {
	var streams []gpu.Stream
	for _, stream := range d.streams {
		streams = append(streams, gpu.LayoutStream(s.buffer(stream.block), stream.layout))
	}
	switch {
	case d.indices != nil:
		indices := gpu.NewArrayOf(s.dev, d.indices).Named("indices")
		s.owned = append(s.owned, indices)
		return gpu.MeshOf(append(streams, gpu.IndexStream(indices))...).Instanced(d.instances)
	case streams != nil:
		return gpu.MeshOf(streams...).Range(0, d.vertices).Instanced(d.instances)
	}
	return gpu.Vertices(d.vertices).Instanced(d.instances)
}

// Feed gives the inputs their values for the next frame, on a screen of some size.
func (s *Scene) Feed(now Moment, width, height int) {
	m := &moment{Moment: now, width: float64(width), height: float64(height), view: now.Camera.view()}
	m.projection = projection(m.width/m.height, s.preview.reversed)
	for _, b := range s.preview.values {
		b.update(m)
	}
	for b, buffer := range s.buffers {
		if b.update(m) {
			buffer.Set(b.data)
		}
	}
}

// Close releases all that the scene holds on its device.
func (s *Scene) Close() {
	s.Frame.Close()
	for _, r := range s.owned {
		r.Close()
	}
}
