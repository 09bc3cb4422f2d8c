//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	dt "github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

// These hold what the driver says of the library against the library, and so show when a quirk can go.

func TestComponentsBetweenStages(t *testing.T) {
	d := open(t)
	r, most := dt.NewRig(t, d), int(d.Info().Limits["maxInterStageShaderComponents"])
	for _, components := range []int{most, most + 1} {
		source := "struct Out { @builtin(position) at: vec4f"
		for i := 0; 4*i < components; i++ {
			source += fmt.Sprintf(", @location(%d) v%[1]d: %s", i, []string{"f32", "vec2f", "vec3f", "vec4f"}[min(components-4*i, 4)-1])
		}
		shader, p := r.Shader(source+`}
			@vertex fn columns() -> Out { return Out(); }
			@fragment fn paint(in: Out) -> @location(0) vec4f { return in.v0; }`), r.Columns()
		p.Vertex.Shader, p.Fragment.Shader = shader, shader
		if _, err := d.CreateRenderPipeline(t.Context(), &p); (err == nil) != (components == most) {
			t.Errorf("with %d components the error is %v", components, err)
		}
	}
}

func TestReadStorageIsExclusive(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	texture := r.Keep(driver.KindTexture)(d.CreateTexture(texel("rgba8unorm", driver.TextureSampled|driver.TextureStorage, 1)))
	view := r.Keep(driver.KindView)(d.CreateView(driver.View{Texture: texture, Dimension: desc.D2, Mips: 1, Layers: 1}))
	layout := r.Keep(driver.KindGroupLayout)(d.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{
		{Type: desc.SampledTexture, Visibility: desc.Fragment, Sample: desc.Float, Dimension: desc.D2},
		{Number: 1, Type: desc.StorageTexture, Visibility: desc.Fragment, Format: "rgba8unorm", Access: desc.ReadOnly, Dimension: desc.D2},
	}}))
	group := r.Keep(driver.KindGroup)(d.CreateGroup(driver.Group{Layout: layout, Entries: []driver.GroupEntry{
		{Kind: driver.KindView, Handle: view}, {Binding: 1, Kind: driver.KindView, Handle: view},
	}}))
	err := d.Submit(dt.RenderList(dt.Cleared(r.Target("rgba8unorm")), dt.Do(driver.SetGroup, group)))
	if d.Info().Quirks.Has(desc.ReadStorageIsExclusive) != (err != nil) {
		t.Errorf("the quirks are %b, and the error is %v", d.Info().Quirks, err)
	}
}

// TestGreyStaysGrey draws, on every GPU of the machine, what lavapipe 22.3 takes
// a shortcut for: one interpolated number as all three channels of bgra8unorm.
func TestGreyStaysGrey(t *testing.T) {
	open(t)
	gpus, err := Driver{AllowFaulty: true}.GPUs()
	if err != nil {
		t.Fatal(err)
	}
	for _, gpu := range gpus {
		d := testenv.Device(t, Driver{Name: gpu.Name, AllowFaulty: true})
		r, described := dt.NewRig(t, d), texel("bgra8unorm", driver.TextureAttachment|driver.TextureCopySrc, 1)
		described.Width, described.Height = 256, 256
		texture := r.Keep(driver.KindTexture)(d.CreateTexture(described))
		view := r.Keep(driver.KindView)(d.CreateView(driver.View{Texture: texture, Dimension: desc.D2, Mips: 1, Layers: 1}))
		shader, p := r.Shader(`
			struct Out { @builtin(position) at: vec4f, @location(0) grey: f32 }
			@vertex fn columns(@builtin(vertex_index) i: u32) -> Out { return Out(vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1), 0.2); }
			@fragment fn paint(@location(0) grey: f32) -> @location(0) vec4f { return vec4f(grey, grey, grey, 1); }`), r.Columns()
		p.Colors, p.Vertex.Shader, p.Fragment.Shader = []desc.Format{described.Format}, shader, shader
		r.Render(dt.Cleared(dt.Target{View: view}), r.Use(p), dt.Do(driver.Draw, 0, 3, 1))
		out := r.Buffer(0, make([]byte, 4))
		r.Must(d.Submit(&driver.List{
			Copies:   []driver.Copy{{FromTexture: driver.TextureRegion{Texture: texture, Origin: [3]int{100, 70}, Size: [3]int{1, 1, 1}}, To: out}},
			Commands: []driver.Command{{Op: driver.CopyTextureToBuffer}},
		}))
		if got := r.Read(out, 4); !slices.Equal(got, []byte{51, 51, 51, 255}) {
			t.Errorf("on %s the grey is %v", gpu.Name, got)
		}
	}
}

func TestTooManyDynamicOffsetsForLavapipe(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	layout := r.Keep(driver.KindGroupLayout)(d.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{
		{Type: desc.Uniform, Visibility: desc.Fragment, Dynamic: true, MinSize: 4},
	}}))
	group := r.Keep(driver.KindGroup)(d.CreateGroup(driver.Group{Layout: layout, Entries: []driver.GroupEntry{
		{Kind: driver.KindBuffer, Handle: r.Buffer(driver.BufferUniform, make([]byte, 1024)), Size: 4},
	}}))
	p, target := r.Columns(), r.Target("rgba8unorm")
	p.Layout = r.Keep(driver.KindPipelineLayout)(d.CreatePipelineLayout("", []driver.Handle{layout}))
	p.Vertex.Shader = r.Shader(`@group(0) @binding(0) var<uniform> green: f32;
		@vertex fn columns(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1); }
		@fragment fn paint() -> @location(0) vec4f { return vec4f(1, green, 0, 1); }`)
	p.Fragment.Shader = p.Vertex.Shader
	half := []driver.Command{r.Use(p)}
	for i := range uint32(mostMappings * 2 / 5) {
		half = append(half, driver.Command{Op: driver.SetGroup, Handle: group, Count: 1, Args: [driver.MaxOffsets]uint32{256 + i%2*256}}, dt.Do(driver.Draw, 0, 3, 1))
	}
	bundle := dt.Do(driver.ExecuteBundle, r.Keep(driver.KindBundle)(d.CreateBundle(driver.Bundle{Attachments: p.Attachments, Commands: half})))
	for range 2 {
		r.Render(dt.Cleared(target), append(half, bundle)...)
	}
	if err := d.Submit(dt.RenderList(dt.Cleared(target), append(half, bundle, bundle)...)); d.mapsGroups != (err != nil) {
		t.Errorf("on %s the error is %v", d.Info().Name, err)
	}
	r.WantPicture(target, "RRRR RRRR RRRR RRRR")
}

func TestTooManyBuffersAndGroupsForLavapipe(t *testing.T) {
	d := open(t)
	if !d.mapsGroups {
		t.Skip("this GPU has no such limit")
	}
	r := dt.NewRig(t, d)
	layout := r.Keep(driver.KindGroupLayout)(d.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{{Type: desc.Uniform, Visibility: desc.Fragment}}}))
	group := driver.Group{Layout: layout, Entries: []driver.GroupEntry{{Kind: driver.KindBuffer, Handle: r.Buffer(driver.BufferUniform, make([]byte, 4)), Size: 4}}}
	for kind, create := range map[driver.Kind]func() (driver.Handle, error){
		driver.KindBuffer: func() (driver.Handle, error) {
			return d.CreateBuffer(driver.Buffer{Size: 16, Usage: driver.BufferIndirect})
		},
		driver.KindGroup: func() (driver.Handle, error) { return d.CreateGroup(group) },
	} {
		var made []driver.Handle
		h, err := create()
		for ; err == nil && len(made) < 70_000; h, err = create() {
			made = append(made, h)
		}
		if len(made) < 29_000 || !strings.Contains(fmt.Sprint(err), "lavapipe would crash") {
			t.Errorf("after %d of the kind %s the error is %v", len(made), kindNames[kind], err)
		}
		for _, h := range made {
			d.Release(kind, h)
		}
	}
}

func TestTooManyIndirectDispatchesForLavapipe(t *testing.T) {
	d := open(t)
	if !d.mapsGroups {
		t.Skip("this GPU has no such limit")
	}
	r := dt.NewRig(t, d)
	pipeline := r.Keep(driver.KindComputePipeline)(d.CreateComputePipeline(t.Context(), &driver.ComputePipeline{
		Layout: r.Layout(), Compute: driver.Stage{Shader: r.Shader(`@compute @workgroup_size(1) fn main() {}`), Entry: "main"},
	}))
	dispatch := dt.Do(driver.DispatchIndirect, r.Buffer(driver.BufferIndirect, make([]byte, 12)))
	commands := slices.Concat([]driver.Command{{Op: driver.BeginComputePass}, dt.Do(driver.SetPipeline, pipeline)},
		slices.Repeat([]driver.Command{dispatch}, 70_000), []driver.Command{{Op: driver.EndPass}})
	if err := d.Submit(&driver.List{Passes: []driver.Pass{{}}, Commands: commands}); !strings.Contains(fmt.Sprint(err), "indirect dispatches") {
		t.Errorf("the error is %v", err)
	}
}
