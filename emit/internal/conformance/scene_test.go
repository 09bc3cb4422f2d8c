package conformance

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// A scene is a shader with the entry points vs and fs, and any of these bindings. It draws
// one triangle to a colour target and a depth target, which like the textures have 8 × 8 texels.
const sceneBindings = `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@group(0) @binding(1) var<storage> in: array<f32>;
@group(0) @binding(2) var<uniform> given: Given;
@group(0) @binding(3) var<storage, read_write> tally: array<atomic<u32>, 4>;
@group(0) @binding(4) var levels: texture_2d<f32>;
@group(0) @binding(5) var nearest: sampler;
@group(0) @binding(6) var canvas: texture_storage_2d<r32float, write>;
`

const (
	sceneSide   = 8
	scenePixels = sceneSide * sceneSide
	sceneOut    = 4 * scenePixels // the length of out
	sceneIn     = 64              // in and given count up to this
	sceneLevels = 4               // each level of levels holds its number
)

// A picture is all that a scene leaves.
type picture struct {
	Color         [scenePixels][4]float32
	Depth, Canvas [scenePixels]float32
	Out           [sceneOut]float32
	Tally         [4]uint32
}

// A scene is drawn with a viewport that has a range of depths.
type scene struct {
	Source string
	Depths [2]float32
}

// draw returns a picture, as bytes.
func (s scene) draw(ctx context.Context, dev *gpu.Device) ([]byte, error) {
	pkg, err := generate(s.Source)
	if err != nil {
		return nil, err
	}
	if len(pkg.Pipelines) != 1 {
		return nil, errors.New("the scene must have one pipeline")
	}
	out, in := gpu.NewArray[byte](dev, 4*sceneOut), gpu.NewArrayOf(dev, counting[float32](sceneIn))
	tally := gpu.NewArray[byte](dev, 16)
	levels := gpu.NewTexture(dev, "levels", gpu.R16Float, sceneSide, sceneSide, gpu.Mips(sceneLevels))
	for level := range sceneLevels {
		levels.Mip(level).WriteFloats(slices.Repeat([]float32{float32(level)}, scenePixels>>(2*level)))
	}
	canvas := gpu.NewTexture(dev, "canvas", gpu.R32Float, sceneSide, sceneSide)
	defer func() { out.Close(); in.Close(); tally.Close(); levels.Close(); canvas.Close() }()
	resources := []gpu.Resource{out, in, in, tally, levels, gpu.Sampler{Filter: gpu.Nearest}, canvas}

	graph, size := gpu.NewGraph(dev), gpu.Fixed(sceneSide, sceneSide)
	color, depth := gpu.NewTarget(graph, "color", gpu.RGBA32Float, size, gpu.Keep()), gpu.NewTarget(graph, "depth", gpu.Depth32Float, size, gpu.Keep())
	pass, p := gpu.NewPass(graph, "case", targets{[]gpu.Resource{color}, depth}), pkg.Pipelines[0].Desc
	pass.Clear(color, 0, 0, 0, 0)
	pipeline := impl.NewPipeline(pass.Pass, p, groupsOf(p, func(slot desc.Slot) gpu.Resource { return resources[slot.Binding] }), gpu.Always, gpu.DepthWriteOn, gpu.CullNone)
	pass.OnDraw(func() {
		pass.SetViewportDepth(0, 0, sceneSide, sceneSide, s.Depths[0], s.Depths[1])
		pipeline.Draw(gpu.Vertices(3))
	})
	frame, err := graph.Compile(ctx)
	if err != nil {
		return nil, err
	}
	defer frame.Close()
	if err := frame.Render(nil); err != nil {
		return nil, err
	}
	var all []byte
	for _, read := range []func(context.Context) ([]byte, error){color.Read, depth.Read, canvas.Read, out.Read, tally.Read} {
		part, err := read(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, part...)
	}
	return all, nil
}

func pictureOf(data []byte) (p picture, err error) {
	_, err = binary.Decode(data, binary.LittleEndian, &p)
	return p, err
}

// targets stands for a generated struct of targets.
type targets struct {
	colors []gpu.Resource
	depth  gpu.Texture2D[gpu.Depth]
}

func (t targets) Attachments() ([]gpu.Resource, gpu.Texture2D[gpu.Depth]) { return t.colors, t.depth }
