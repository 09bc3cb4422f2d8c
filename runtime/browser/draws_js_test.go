package browser

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// dots puts each draw's triangle on one pixel of a 128 x 128 target.
const dots = `
struct Dot { pixel: u32, color: u32 }
@group(0) @binding(0) var<uniform> dot: Dot;
@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
	let at = vec2f(vec2u(dot.pixel % 128, dot.pixel / 128)) + 1.5 * vec2f(vec2u(i & 1, i >> 1));
	return vec4f(at.x / 64 - 1, 1 - at.y / 64, 0, 1);
}
@fragment fn fs() -> @location(0) vec4f { return unpack4x8unorm(dot.color); }`

const side, stride = 128, 256

// scene is a frame of draws whose order and uniforms change each time.
type scene struct {
	*Device
	draws, frame                            int
	target, view, uniforms, group, pipeline driver.Handle
	data                                    []byte
	list                                    driver.List
}

func newScene(t testing.TB, draws int) *scene {
	s := &scene{Device: open(t), draws: draws, data: make([]byte, draws*stride)}
	s.target = must(s.CreateTexture(driver.Texture{
		Format: "rgba8unorm", Width: side, Height: side, Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureAttachment | driver.TextureCopySrc,
	}))
	s.view = must(s.CreateView(driver.View{Texture: s.target, Mips: 1, Layers: 1}))
	s.uniforms = must(s.CreateBuffer(driver.Buffer{Size: len(s.data), Usage: driver.BufferUniform | driver.BufferCopyDst}))
	layout := must(s.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{
		{Type: desc.Uniform, Visibility: desc.Vertex | desc.Fragment, MinSize: 8, Dynamic: true},
	}}))
	s.group = must(s.CreateGroup(driver.Group{Layout: layout, Entries: []driver.GroupEntry{{Handle: s.uniforms, Size: 8}}}))
	s.pipeline = pipelineOf(t, s.Device, dots, "rgba8unorm", layout)
	s.list = driver.List{Passes: clearingPass(s.view), Writes: []driver.Write{{Buffer: s.uniforms, Data: s.data}}, Commands: make([]driver.Command, 2*draws+3)}
	return s
}

func (s *scene) colorOf(pixel int) uint32 { return uint32(pixel + s.frame<<16) }

// next sets the uniforms of a draw, and returns their offset.
func (s *scene) next(draw int) int {
	pixel := (draw + s.frame) % s.draws
	binary.LittleEndian.PutUint64(s.data[pixel*stride:], uint64(pixel)|uint64(s.colorOf(pixel))<<32)
	return pixel * stride
}

func (s *scene) renderAsList() {
	s.frame++
	commands := s.list.Commands
	commands[0], commands[1] = driver.Command{Op: driver.BeginRenderPass}, driver.Command{Op: driver.SetPipeline, Handle: s.pipeline}
	for i := range s.draws {
		group, draw := &commands[2+2*i], &commands[3+2*i]
		group.Op, group.Handle, group.Count, group.Args[0] = driver.SetGroup, s.group, 1, uint32(s.next(i))
		draw.Op, draw.Args[0], draw.Args[1] = driver.Draw, 3, 1
	}
	commands[len(commands)-1].Op = driver.EndPass
	check(s.Submit(&s.list))
}

func (s *scene) checkPixels(t testing.TB) {
	got, want := make([]byte, side*side*4), bytes.Repeat([]byte{0, 0, 0, 255}, side*side)
	for pixel := range s.draws {
		binary.LittleEndian.PutUint32(want[pixel*4:], s.colorOf(pixel))
	}
	buffer := readable(s.Device, len(got))
	check(s.Submit(&driver.List{
		Commands: []driver.Command{{Op: driver.CopyTextureToBuffer}},
		Copies: []driver.Copy{{
			FromTexture: driver.TextureRegion{Texture: s.target, Size: [3]int{side, side, 1}}, To: buffer, BytesPerRow: side * 4, RowsPerImage: side,
		}},
	}))
	check(s.ReadBuffer(t.Context(), buffer, got))
	if !bytes.Equal(got, want) {
		t.Error("wrong pixels")
	}
}

func TestAListDrawsTheScene(t *testing.T) {
	s := newScene(t, 300)
	s.renderAsList()
	s.checkPixels(t)
}

func TestSubmitDoesNotAllocate(t *testing.T) {
	s := newScene(t, 300)
	// One run of many frames, since AllocsPerRun rounds its mean down.
	if n := testing.AllocsPerRun(1, func() {
		for range submitsPerFence / 2 {
			s.renderAsList()
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSubmitWaitsForAGPUThatIsBehind(t *testing.T) {
	s := newScene(t, 1)
	first := eval("queue => { const work = { done: false }; queue.onSubmittedWorkDone().then(() => work.done = true); return work; }").Invoke(s.raw.Get("queue"))
	for range 2 * submitsPerFence {
		s.renderAsList()
	}
	if !first.Get("done").Bool() {
		t.Error("work piles up")
	}
}
