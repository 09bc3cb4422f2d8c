package diagnose_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/black/gen"
)

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, from driver.Driver) *gpu.Device {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, from)})
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	return dev
}

// toWebGPU turns OpenGL's depths into WebGPU's.
var toWebGPU = mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, 1, 0.5))

// scene is a right program, which draws a lit triangle and tone-maps it. A test changes its fields before it is built.
type scene struct {
	dev    *gpu.Device
	g      *gpu.Graph
	screen *gpu.Offscreen

	camera   gen.Camera
	group    gen.SceneGroup // its camera is made of the field above, unless it is set
	model    gen.Model
	mesh     gpu.Mesh
	options  []gpu.Option
	exposure gpu.Buffer[float32]

	direct      bool // it draws to the screen, with no tone map
	multisample bool
	hdr, source gpu.Texture2D[gpu.Float]
	depth       gpu.Texture2D[gpu.Depth]

	pass gpu.RenderPass[gen.ColorTargets]
	draw func(gen.Solid)
	// These add more to the graph.
	before, inPass, after func()
}

func triangle(corners ...[3]float32) (points []gen.Point) {
	for _, c := range corners {
		points = append(points, gen.Point{Position: c})
	}
	return points
}

var left, right, top = [3]float32{-1, -1, 0}, [3]float32{1, -1, 0}, [3]float32{0, 1, 0}

func newScene(dev *gpu.Device) *scene {
	s := &scene{
		dev: dev, g: gpu.NewGraph(dev), screen: gpu.NewOffscreen(dev, 32, 32),
		camera: gen.Camera{Projection: toWebGPU.Mul4(mgl32.Perspective(1, 1, 0.1, 100)), View: mgl32.Translate3D(0, 0, -3)},
		group:  gen.SceneGroup{ToLight: gpu.NewBufferOf(dev, [3]float32{0, 0, 2})},
		model:  gen.Model{Transform: mgl32.Ident4(), Color: [4]float32{1, 0.5, 0.25, 1}},
		mesh:   gpu.NewMesh(dev, triangle(left, right, top)), options: []gpu.Option{gpu.CullBack}, exposure: gpu.NewBufferOf[float32](dev, 2),
		before: func() {}, inPass: func() {}, after: func() {},
	}
	s.hdr, s.depth = gpu.NewTarget(s.g, "hdr", gpu.RGBA16Float), gpu.NewTarget(s.g, "depth", gpu.Depth24PlusStencil8)
	s.source = s.hdr
	s.draw = func(solid gen.Solid) { solid.Draw(s.mesh, s.model) }
	return s
}

func (s *scene) with(options ...gpu.Option) { s.options = append(s.options, options...) }

func (s *scene) compile(t *testing.T) *gpu.Frame {
	t.Helper()
	if s.group.Camera.Err() != nil {
		s.group.Camera = gpu.NewBufferOf(s.dev, s.camera)
	}
	if s.direct {
		s.hdr = s.g.Screen()
	}
	s.before()
	s.pass = gpu.NewPass(s.g, "scene", gen.ColorTargets{Color: s.hdr, Depth: s.depth})
	if s.multisample {
		s.pass.Multisample()
	}
	solid := gen.NewSolid(s.pass, s.group, s.options...)
	s.inPass()
	s.pass.OnDraw(func() { s.draw(solid) })
	if !s.direct {
		gen.AddTonemap(s.g, gen.PostGroup{Source: s.source, Exposure: s.exposure}, s.g.Screen())
	}
	s.after()
	frame, err := s.g.Compile(t.Context())
	must(t, err)
	t.Cleanup(frame.Close)
	return frame
}

func (s *scene) diagnose(t *testing.T, frame *gpu.Frame) diagnose.Report {
	t.Helper()
	report, err := diagnose.Frame(t.Context(), frame, s.screen)
	must(t, err)
	return report
}
