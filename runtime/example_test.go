//go:build !js

package runtime_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/example/gen"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// A whole frame: one pass draws a mesh to a target, and another darkens that on its way to the screen.
// Package gen is generated from:
//
//	// paint.wgsl
//	@vertex
//	fn vs(@location(0) position: vec2f) -> @builtin(position) vec4f { return vec4f(position, 0, 1); }
//	@group(0) @binding(0) var<uniform> paint: vec4f;
//	@fragment
//	fn fs() -> @location(0) vec4f { return paint; }
//
//	// halve.wgsl
//	@group(0) @binding(0) var source: texture_2d<f32>;
//	@fragment
//	fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(source, vec2i(at.xy), 0) / 2; }
func Example() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	triangle := gpu.NewMesh(dev, []gen.PaintVertex{{Position: [2]float32{-1, -1}}, {Position: [2]float32{1, -1}}, {Position: [2]float32{0, 1}}})
	tint := gpu.NewBufferOf(dev, [4]float32{2, 0.4, 0, 1})

	g := gpu.NewGraph(dev)
	hdr := gpu.NewTarget(g, "hdr", gpu.RGBA16Float)
	scene := gpu.NewPass(g, "scene", gen.ColorTargets{Color: hdr})
	paint := gen.NewPaint(scene, gen.PaintGroup{Paint: tint})
	scene.OnDraw(func() { paint.Draw(triangle) })
	gen.AddHalve(g, gen.SourceGroup{Source: hdr}, g.Screen())
	frame, err := g.Compile(ctx)
	check(err)

	screen := gpu.NewOffscreen(dev, 64, 64) // or a window
	check(frame.Render(screen))
	picture, err := screen.Image(ctx)
	check(err)
	fmt.Println(picture.At(32, 32), picture.At(0, 0))
	// Prints: {255 51 0 255} {0 0 0 255}
}

// A compute pass changes an array, which is then read back. Package gen is generated from:
//
//	// square.wgsl
//	@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
//	@compute @workgroup_size(64)
//	fn main(@builtin(global_invocation_id) id: vec3u) {
//	    if id.x < arrayLength(&numbers) { numbers[id.x] *= numbers[id.x]; }
//	}
func Example_compute() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	numbers := gpu.NewArray[uint32](dev, 1)

	g := gpu.NewGraph(dev)
	gen.AddSquare(g, gen.NumbersGroup{Numbers: numbers}, gpu.Over(numbers))
	frame, err := g.Compile(ctx)
	check(err)

	numbers.Set([]uint32{1, 2, 3, 4}) // the array grows, and the dispatch with it
	check(frame.Render(nil))
	squares, err := numbers.Read(ctx)
	check(err)
	fmt.Println(squares)
	// Prints: [1 4 9 16]
}

// A pass may read the target that it writes, and the runtime swaps two textures.
// halve.wgsl is in the package's example.
func Example_pingPong() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	start := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	start.Set(0, 0, color.NRGBA{R: 240, G: 160, B: 80, A: 240})

	g := gpu.NewGraph(dev)
	work := gpu.NewTarget(g, "work", gpu.RGBA8Unorm, gpu.Fixed(1, 1), gpu.Keep())
	gpu.AddCopy(g, "start", work, gpu.NewTextureFrom(dev, "start", gpu.RGBA8Unorm, start))
	for range 3 {
		gen.AddHalve(g, gen.SourceGroup{Source: work}, work)
	}
	frame, err := g.Compile(ctx)
	check(err)

	check(frame.Render(nil))
	texels, err := work.Read(ctx)
	check(err)
	fmt.Printf("%d\n", texels)
	// Prints: [30 20 10 30]
}

// A material is a group that changes between draws. paint.wgsl is in the package's example.
func ExampleNewMaterial() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	square := gpu.NewIndexedMesh(dev, []gen.PaintVertex{
		{Position: [2]float32{-1, -1}}, {Position: [2]float32{1, -1}}, {Position: [2]float32{1, 1}}, {Position: [2]float32{-1, 1}},
	}, []uint16{0, 1, 2, 0, 2, 3})
	red := gpu.NewMaterial(gen.PaintGroup{Paint: gpu.NewBufferOf(dev, [4]float32{1, 0, 0, 1})})
	blue := gpu.NewMaterial(gen.PaintGroup{Paint: gpu.NewBufferOf(dev, [4]float32{0, 0, 1, 1})})

	g := gpu.NewGraph(dev)
	scene := gpu.NewPass(g, "scene", gen.ColorTargets{Color: g.Screen()})
	paint := gen.NewPaint(scene, gen.PaintGroup{}) // an empty group is left to the draws
	scene.OnDraw(func() {
		paint.SetPaintGroup(red)
		paint.Draw(square.Range(0, 3))
		paint.SetPaintGroup(blue)
		paint.Draw(square.Range(3, 3))
	})
	frame, err := g.Compile(ctx)
	check(err)

	screen := gpu.NewOffscreen(dev, 8, 8)
	check(frame.Render(screen))
	picture, err := screen.Image(ctx)
	check(err)
	fmt.Println(picture.At(7, 7), picture.At(0, 0))
	// Prints: {255 0 0 255} {0 0 255 255}
}

func ExamplePadMat3x3() {
	padded := gpu.PadMat3x3([9]float32{1, 2, 3, 4, 5, 6, 7, 8, 9})
	fmt.Println(padded, padded.Flat())
	// Output: [[1 2 3 0] [4 5 6 0] [7 8 9 0]] [1 2 3 4 5 6 7 8 9]
}

func ExampleToFloat16() {
	fmt.Println(gpu.ToFloat16(0.1).Float32())
	// Output: 0.099975586
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
