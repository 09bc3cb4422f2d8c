//go:build cgo && (amd64 || arm64)

package bench

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
)

// renderer is one way to draw a scene.
type renderer struct {
	device *native.Device
	render func()
	pixels func() []byte // RGBA, of the latest frame
}

func open(t testing.TB) *gpu.Device { return openOn(t, testenv.Device(t, native.Driver{})) }

func openOn(t testing.TB, device driver.Device) *gpu.Device {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: device})
	must(t, err)
	return dev
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func compile(t testing.TB, g *gpu.Graph) *gpu.Frame {
	frame, err := g.Compile(t.Context())
	must(t, err)
	return frame
}

// withWgslgen draws a scene as a user would, asking for nothing special.
func withWgslgen(t testing.TB, s *scene) renderer {
	dev := open(t)
	g, screen := gpu.NewGraph(dev), gpu.NewOffscreen(dev, side, side)
	var update func()
	if s.post {
		shift := gpu.NewBuffer[[4]float32](dev)
		addPost(g, shift, postPasses, onePipeline)
		update = func() { shift.Set(s.shift) }
	} else {
		camera := gpu.NewBuffer[gen.Camera](dev)
		addObjects(dev, g, camera, s)
		update = func() { camera.Set(s.camera) }
	}
	frame := compile(t, g)
	return renderer{
		device: dev.Driver().(*native.Device),
		render: func() {
			update()
			must(t, frame.Render(screen))
		},
		pixels: func() []byte {
			picture, err := screen.Image(t.Context())
			must(t, err)
			return picture.Pix
		},
	}
}

// addPost adds a chain of full-screen passes. Those between the first and the last have the pipeline that seed gives them.
func addPost(g *gpu.Graph, shift gpu.Buffer[[4]float32], passes int, seed func(pass int) int) {
	image := gpu.NewTarget(g, "image", gpu.RGBA8Unorm)
	gen.AddStart(g, gen.ShiftGroup{Shift: shift}, image)
	for i := range passes - 2 {
		gen.AddStir(g, gen.StirGroup{Source: image, Shift: shift}, image, gen.PostOverrides{Seed: new(float32(seed(i)))})
	}
	gen.AddStir(g, gen.StirGroup{Source: image, Shift: shift}, g.Screen())
}

func onePipeline(int) int { return 0 }

func addObjects(dev *gpu.Device, g *gpu.Graph, camera gpu.Buffer[gen.Camera], s *scene) {
	var shapes [meshes]gpu.Mesh
	for i := range shapes {
		vertices, indices := meshOf(i)
		shapes[i] = gpu.NewIndexedMesh(dev, vertices, indices)
	}
	var paints [materials]gpu.Material[gen.MaterialGroup]
	for i := range paints {
		paints[i] = gpu.NewMaterial(gen.MaterialGroup{Material: gpu.NewBufferOf(dev, materialOf(i))})
	}
	view, targets := gen.CameraGroup{Camera: camera}, gen.ColorTargets{Color: g.Screen()}
	if s.shadowed {
		pass := gpu.NewPass(g, "shadow", gpu.DepthTargets{Depth: gpu.NewTarget(g, "shadow", gpu.Depth24Plus)})
		caster := gen.NewCaster(pass, view)
		pass.Keep()
		pass.OnDraw(func() {
			for i := range s.objects {
				o := &s.objects[i]
				caster.Draw(shapes[o.mesh], o.model)
			}
		})
	}
	if !s.clipped {
		targets.Depth = gpu.NewTarget(g, "depth", gpu.Depth24Plus)
	}
	pass := gpu.NewPass(g, "objects", targets)
	switch {
	case s.crowd:
		crowd := gen.NewCrowd(pass, view, gen.MaterialGroup{})
		pass.OnDraw(func() {
			for i := range s.objects {
				o := &s.objects[i]
				m := &o.model.Transform
				crowd.SetMaterialGroup(paints[o.material])
				crowd.Draw(shapes[o.mesh], gen.Instance{X: [4]float32(m[0:]), Y: [4]float32(m[4:]), Z: [4]float32(m[8:]), W: [4]float32(m[12:])})
			}
		})
	case s.valueSize == 16:
		sprite := gen.NewSprite(pass, view, gen.MaterialGroup{})
		pass.OnDraw(func() {
			for i := range s.objects {
				o := &s.objects[i]
				if s.clipped && i%drawsPerScissor == 0 {
					pass.SetScissor(scissor(i))
				}
				sprite.SetMaterialGroup(paints[o.material])
				sprite.Draw(shapes[o.mesh], [4]float32(o.model.Transform[12:]))
			}
		})
	case s.valueSize == 1024:
		skinned := gen.NewSkinned(pass, view, gen.MaterialGroup{})
		pass.OnDraw(func() {
			for i := range s.objects {
				o := &s.objects[i]
				skinned.SetMaterialGroup(paints[o.material])
				skinned.Draw(shapes[o.mesh], *o.large)
			}
		})
	default:
		solid := gen.NewObject(pass, view, gen.MaterialGroup{})
		pass.OnDraw(func() {
			for i := range s.objects {
				o := &s.objects[i]
				solid.SetMaterialGroup(paints[o.material])
				solid.Draw(shapes[o.mesh], o.model)
			}
		})
	}
}
