package doctor

import (
	"context"
	"fmt"
	"image/color"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// The colour is interpolated, so both stages and the rasteriser must work. At the pixel's centre, at is (0, 0).
const pixelShader = `
struct Corner { @builtin(position) position: vec4f, @location(0) at: vec2f }

@vertex fn corner(@builtin(vertex_index) i: u32) -> Corner {
    let at = vec2f(f32(i & 1u), f32(i >> 1u)) * 4.0 - 1.0;
    return Corner(vec4f(at, 0.0, 1.0), at);
}

@fragment fn paint(in: Corner) -> @location(0) vec4f {
    return vec4f(vec2f(0.2, 0.4) + in.at / 8.0, 0.8, 1.0);
}`

var wantedPixel = color.NRGBA{51, 102, 204, 255}

// checkPixel draws one pixel, and compares it with what it should be. It calls the driver itself, because
// a command that linked generated code could not be built to generate that anew. Closing the device releases what it makes.
func checkPixel(ctx context.Context, dev driver.Device) (err error) {
	keep := func(h driver.Handle, failure error) driver.Handle {
		if err == nil {
			err = failure // the driver refuses the later calls that get no handle
		}
		return h
	}
	const format, rowBytes = "rgba8unorm", 256
	face := desc.StencilFace{Test: desc.Always, Fail: desc.StencilKeep, DepthFail: desc.StencilKeep, Pass: desc.StencilKeep}
	shader := keep(dev.CreateShader(ctx, "doctor", pixelShader))
	pipeline := keep(dev.CreateRenderPipeline(ctx, &driver.RenderPipeline{
		Label:       "doctor",
		Layout:      keep(dev.CreatePipelineLayout("doctor", nil)),
		Vertex:      driver.Stage{Shader: shader, Entry: "corner"},
		Fragment:    driver.Stage{Shader: shader, Entry: "paint"},
		Attachments: driver.Attachments{Colors: []desc.Format{format}, Samples: 1},
		State: desc.State{
			Topology: desc.TriangleList, Cull: desc.CullNone, Front: desc.CounterClockwise,
			DepthTest: desc.Always, DepthWrite: desc.DepthWriteOn, Stencil: desc.Stencil{Front: face, Back: face},
		},
	}))
	texture := keep(dev.CreateTexture(driver.Texture{
		Format: format, Dimension: desc.D2, Width: 1, Height: 1, Layers: 1, Mips: 1, Samples: 1,
		Usage: driver.TextureAttachment | driver.TextureCopySrc,
	}))
	view := keep(dev.CreateView(driver.View{Texture: texture, Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 1, Layers: 1}))
	buffer := keep(dev.CreateBuffer(driver.Buffer{Size: rowBytes, Usage: driver.BufferMapRead | driver.BufferCopyDst}))
	if err != nil {
		return err
	}
	if err := dev.Submit(&driver.List{
		Passes: []driver.Pass{{Colors: []driver.ColorAttachment{{View: view, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}}}}},
		Copies: []driver.Copy{{
			FromTexture: driver.TextureRegion{Texture: texture, Aspect: driver.AllAspects, Size: [3]int{1, 1, 1}},
			To:          buffer, BytesPerRow: rowBytes, RowsPerImage: 1,
		}},
		Commands: []driver.Command{
			{Op: driver.BeginRenderPass},
			{Op: driver.SetPipeline, Handle: pipeline},
			{Op: driver.Draw, Args: [driver.MaxOffsets]uint32{3, 1}},
			{Op: driver.EndPass},
			{Op: driver.CopyTextureToBuffer},
		},
	}); err != nil {
		return err
	}
	var p [4]byte
	if err := dev.ReadBuffer(ctx, buffer, p[:]); err != nil {
		return err
	}
	if got := (color.NRGBA{p[0], p[1], p[2], p[3]}); got != wantedPixel {
		return fmt.Errorf("it is %v, and should be %v", got, wantedPixel)
	}
	return nil
}
