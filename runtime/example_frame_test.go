//go:build !js

package runtime_test

import (
	"context"
	"fmt"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/example/gen"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func ExampleOpen() {
	dev, err := gpu.Open(context.Background(), native.Driver{Portable: true}) // with only what every GPU has
	check(err)
	defer dev.Close()
	fmt.Println(dev.Info().Has("shader-f16"))
	// Prints: false
}

// Compile refuses a graph that WebGPU would accept and draw black. halve.wgsl is in the package's example.
func ExampleGraph_Compile() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()

	g := gpu.NewGraph(dev)
	hdr := gpu.NewTarget(g, "hdr", gpu.RGBA16Float)
	gen.AddHalve(g, gen.SourceGroup{Source: hdr}, g.Screen())
	_, err = g.Compile(ctx)
	fmt.Println(err)
	// Prints: halve.wgsl:1: pass "halve": it reads "hdr" as the binding "source", but no earlier pass writes it: add one, or read something else
}

// Each pass sees what the one before it wrote. square.wgsl is in the package's compute example.
func ExampleGraph_Run() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	numbers := gpu.NewArrayOf(dev, []uint32{1, 2, 3})

	g := gpu.NewGraph(dev)
	for range 2 {
		gen.AddSquare(g, gen.NumbersGroup{Numbers: numbers}, gpu.Over(numbers))
	}
	check(g.Run(ctx))
	powers, err := numbers.Read(ctx)
	check(err)
	fmt.Println(powers)
	// Prints: [1 16 81]
}

// A render loop asks in one frame and polls in the later ones. square.wgsl is in the package's compute example.
func ExampleRequest() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	numbers := gpu.NewArrayOf(dev, []uint32{2, 3})
	g := gpu.NewGraph(dev)
	gen.AddSquare(g, gen.NumbersGroup{Numbers: numbers}, gpu.Over(numbers))
	frame, err := g.Compile(ctx)
	check(err)

	check(frame.Render(nil))
	request := numbers.ReadLater(nil)
	for request.Pending() {
		check(frame.Render(nil)) // later frames do not change the answer
		squares, ok, err := request.Poll()
		check(err)
		if ok {
			fmt.Println(squares)
		}
	}
	// Prints: [4 9]
}

// The second draw blends, with a pipeline that was not declared. paint.wgsl is in the package's example.
func ExamplePipeline_Variant() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()
	triangle := gpu.NewMesh(dev, []gen.PaintVertex{{Position: [2]float32{-1, -1}}, {Position: [2]float32{1, -1}}, {Position: [2]float32{0, 1}}})

	g := gpu.NewGraph(dev)
	scene := gpu.NewPass(g, "scene", gen.ColorTargets{Color: g.Screen()})
	paint := gen.NewPaint(scene, gen.PaintGroup{Paint: gpu.NewBufferOf(dev, [4]float32{0.4, 0.4, 0, 1})})
	scene.OnDraw(func() {
		paint.Draw(triangle)
		paint.Variant(gpu.BlendAdd, gpu.WriteMask(0, desc.Red)).Draw(triangle)
	})
	frame, err := g.Compile(ctx)
	check(err)

	screen := gpu.NewOffscreen(dev, 8, 8)
	check(frame.Render(screen))
	picture, err := screen.Image(ctx)
	check(err)
	fmt.Println(picture.At(4, 4))
	// Prints: {204 102 0 255}
}

// Capture shows a target that the frame would otherwise discard. halve.wgsl is in the package's example.
func ExampleFrame_Capture() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	check(err)
	defer dev.Close()

	g := gpu.NewGraph(dev)
	half := gpu.NewTarget(g, "half", gpu.RGBA16Float)
	gen.AddHalve(g, gen.SourceGroup{Source: gpu.NewColorTexture(dev, 0.8, 0.4, 0, 1)}, half)
	gen.AddHalve(g, gen.SourceGroup{Source: half}, g.Screen())
	frame, err := g.Compile(ctx)
	check(err)

	picture, err := frame.Capture(ctx, gpu.NewOffscreen(dev, 1, 1), half)
	check(err)
	fmt.Println(picture.At(0, 0))
	// Prints: {102 51 0 255}
}
