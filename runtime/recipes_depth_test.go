package runtime_test

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/recipes/gen"
)

// The docs quote the recipes here.

var unitMatrix = [16]float32{0: 1, 5: 1, 10: 1, 15: 1}

// card returns a square that faces along z, with its corners at ±half.
func card(dev *gpu.Device, half, z float32) gpu.Mesh {
	return gpu.NewIndexedMesh(dev, []gen.Point{
		{Position: [3]float32{-half, -half, z}}, {Position: [3]float32{half, -half, z}},
		{Position: [3]float32{half, half, z}}, {Position: [3]float32{-half, half, z}},
	}, []uint16{0, 1, 2, 0, 2, 3})
}

// shadowedWall draws a card at a depth of 0.2 before a wall at 0.8, under a sun that shines along (-1, 0, 1).
func shadowedWall(dev *gpu.Device) (*gpu.Graph, gpu.Texture2D[gpu.Depth]) {
	g, meshes := gpu.NewGraph(dev), []gpu.Mesh{card(dev, 0.25, 0.2), card(dev, 1, 0.8)}
	sun, eye := [16]float32{0: 0.5, 5: 1, 8: 0.5, 10: 1, 15: 1}, unitMatrix

	views := gen.ViewsGroup{Sun: gpu.NewBufferOf[[16]float32](dev, sun), Eye: gpu.NewBufferOf[[16]float32](dev, eye)}
	shadowMap := gpu.NewTarget(g, "shadow map", gpu.Depth32Float, gpu.Fixed(1024, 1024))
	depth := gpu.NewTarget(g, "depth", gpu.Depth24Plus)

	shadows := gpu.NewPass(g, "shadows", gpu.DepthTargets{Depth: shadowMap})
	caster := gen.NewCaster(shadows, views)
	shadows.OnDraw(func() {
		for _, mesh := range meshes {
			caster.Draw(mesh)
		}
	})

	scene := gpu.NewPass(g, "scene", gen.ColorTargets{Color: g.Screen(), Depth: depth})
	receiver := gen.NewReceiver(scene, views, gen.ShadowGroup{ShadowMap: shadowMap})
	scene.OnDraw(func() {
		for _, mesh := range meshes {
			receiver.Draw(mesh)
		}
	})
	return g, shadowMap
}

func TestRecipeForShadows(t *testing.T) {
	dev := open(t)
	g, _ := shadowedWall(dev)
	shown := picture(t, compile(t, g), gpu.NewOffscreen(dev, 10, 10))
	for i := range 100 {
		x, y := float64(i%10)/5-0.9, float64(i/10)/5-0.9
		want := uint8(255)
		if math.Abs(x+0.6) < 0.25 && math.Abs(y) < 0.25 {
			want = 51
		}
		if got := shown.NRGBAAt(i%10, i/10).R; got != want {
			t.Errorf("(%.1f, %.1f) is %d, want %d", x, y, got, want)
		}
	}
}

func TestRecipeForDebugging(t *testing.T) {
	ctx, driver := t.Context(), testenv.Opened{Device: testenv.Device(t, testDriver)}
	dev, err := gpu.Open(ctx, driver, gpu.Bundles, gpu.Merging)
	must(t, err)
	defer dev.Close()
	g, shadowMap := shadowedWall(dev)
	gen.AddSky(g, new(uint32), gpu.NewTarget(g, "unread", gpu.RGBA8Unorm))
	frame, screen := compile(t, g), gpu.NewOffscreen(dev, 10, 10)

	report, err := diagnose.Frame(ctx, frame, screen)
	must(t, err)
	if len(report) != 1 || report[0].Pass != "sky" {
		t.Errorf("the report is not of the dropped pass alone:\n%v", report)
	}
	plan := frame.Describe()
	picture, err := frame.Capture(ctx, screen, shadowMap)
	must(t, err)
	if _, dropped, _ := strings.Cut(strings.ToLower(plan), "dropped"); !strings.Contains(dropped, "sky") {
		t.Errorf("the plan does not list the dropped pass:\n%s", plan)
	}
	for x, depth := range map[int]float64{10: 1, 560: 0.2, 900: 0.8} {
		if got := picture.NRGBAAt(x, 512).G; math.Abs(float64(got)-255*depth) > 2 {
			t.Errorf("column %d of the shadow map is %d, want the depth %g", x, got, depth)
		}
	}
}

// The cards are one part in 100,000 apart, a million times as far away as the near plane.
func TestRecipeForReversedDepth(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	const fovY, aspect, near = 1.0, 1, 0.1

	f := float32(1 / math.Tan(fovY/2))
	projection := [16]float32{ // by columns; the camera looks along -z, and there is no far plane
		f / aspect, 0, 0, 0,
		0, f, 0, 0,
		0, 0, 0, -1,
		0, 0, near, 0,
	}
	depth := gpu.NewTarget(g, "depth", gpu.Depth32Float)
	scene := gpu.NewPass(g, "scene", gen.ColorTargets{Color: g.Screen(), Depth: depth})
	solid := gen.NewSolid(scene, gen.LensGroup{Projection: gpu.NewBufferOf(dev, projection)}, gpu.Greater)
	sky := gen.NewSky(scene, gpu.GreaterEqual)

	front, back := card(dev, 3e4, -1e5), card(dev, 3e4, -1e5-1)
	scene.OnDraw(func() {
		solid.Draw(back, [4]float32{1, 0, 0, 1})
		solid.Draw(front, [4]float32{0, 1, 0, 1})
		solid.Draw(back, [4]float32{1, 0, 0, 1})
		sky.Draw(1)
	})
	shown := picture(t, compile(t, g), gpu.NewOffscreen(dev, 9, 9))
	if middle, corner := shown.NRGBAAt(4, 4), shown.NRGBAAt(0, 0); middle != (color.NRGBA{G: 255, A: 255}) || corner.B != 255 {
		t.Errorf("the middle is %v and the corner %v; want the green card before the blue sky", middle, corner)
	}
}
