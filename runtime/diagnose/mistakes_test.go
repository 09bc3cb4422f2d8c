package diagnose_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/black/gen"
)

// mistake is a change to the scene, with a pattern for each finding that it gives, in the form "kind pass: symptom; cause".
type mistake struct {
	name string
	make func(*scene)
	want []string
}

func first(do func(*scene)) func(*scene) {
	return func(s *scene) {
		draw := s.draw
		s.draw = func(solid gen.Solid) { do(s); draw(solid) }
	}
}

func steer(s *scene, particles ...gen.Particle) gpu.Array[gen.Particle] {
	swarm := gpu.NewArrayOf(s.dev, particles)
	gen.AddSteer(s.g, gen.SwarmGroup{Particles: swarm}, gpu.Over(swarm))
	return swarm
}

// drawDepth adds a first pass that draws the triangle's depth alone.
func drawDepth(s *scene, transform mgl32.Mat4) {
	s.before = func() {
		pass := gpu.NewPass(s.g, "depth", gpu.DepthTargets{Depth: s.depth})
		shape := gen.NewShape(pass, s.group)
		pass.OnDraw(func() { shape.Draw(s.mesh, gen.Model{Transform: transform}) })
	}
}

func pyramid(s *scene, insideOut bool) gpu.Mesh {
	tip := [3]float32{0, 0, 1}
	points := triangle(left, right, tip, right, top, tip, top, left, tip, left, top, right)
	if insideOut {
		slices.Reverse(points)
	}
	return gpu.NewMesh(s.dev, points)
}

// crossWithNoDepth draws the triangle in several colours, from back to front. Each is turned by an angle, so that they may cross.
func crossWithNoDepth(s *scene, angles ...float32) {
	s.depth = gpu.Texture2D[gpu.Depth]{}
	s.draw = func(solid gen.Solid) {
		for i, angle := range angles {
			n := float32(i)
			solid.Draw(s.mesh, gen.Model{Transform: mgl32.Translate3D(n/9, 0, n/99).Mul4(mgl32.HomogRotate3DY(angle)), Color: [4]float32{1, n, 0, 1}})
		}
	}
}

// box returns a cube with its faces outwards. A negative size turns them inwards.
func box(size float32, centre mgl32.Vec3) (points []gen.Point) {
	for axis := range 3 {
		for _, side := range []float32{-1, 1} {
			for _, corner := range [][2]float32{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
				var p mgl32.Vec3
				p[axis], p[(axis+1)%3], p[(axis+2)%3] = side, side*corner[0], corner[1]
				points = append(points, gen.Point{Position: p.Mul(size).Add(centre)})
			}
		}
	}
	return points
}

func boxes(all ...[]gen.Point) func(*scene) {
	return func(s *scene) { s.mesh = gpu.NewMesh(s.dev, slices.Concat(all...)) }
}

var (
	walls  = box(-0.9, mgl32.Vec3{})
	blocks = slices.Concat(box(0.25, mgl32.Vec3{-0.4, -0.65, 0.3}), box(0.3, mgl32.Vec3{0.4, -0.6, -0.3}))
)

func reversed(points []gen.Point) []gen.Point {
	points = slices.Clone(points)
	slices.Reverse(points)
	return points
}

// skin adds a triangle whose first corner is a normalised axis. With no joint, it has one that was never written.
func skin(axis [2]float32, joints ...[16]float32) func(*scene) {
	return func(s *scene) {
		group := gen.SkinGroup{Axis: gpu.NewBufferOf(s.dev, axis), Joints: gpu.NewArray[[16]float32](s.dev, 1)}
		if joints != nil {
			group.Joints.Set(joints)
		}
		s.before = func() {
			pass := gpu.NewPass(s.g, "skin", gen.ColorTargets{Color: s.hdr})
			skinned := gen.NewSkinned(pass, group)
			pass.OnDraw(func() { skinned.Draw(gpu.Vertices(3)) })
		}
	}
}

var nan = float32(math.NaN())

func openGLDepths(s *scene) { s.camera.Projection = mgl32.Ortho(-2, 2, -2, 2, 0.1, 100) }

var mistakes = []mistake{
	{"none", func(*scene) {}, nil},
	{"none, with a background", func(s *scene) { s.before = func() { gen.AddBackdrop(s.g, s.hdr) } }, nil},
	{"none, with one of two objects out of view", func(s *scene) {
		s.draw = func(solid gen.Solid) {
			solid.Variant(gpu.CullNone).Draw(s.mesh, gen.Model{Transform: mgl32.Translate3D(99, 0, 0)})
			solid.Draw(s.mesh, s.model)
		}
	}, nil},
	{"none, with a mask in an alpha channel", func(s *scene) {
		s.before = func() { gen.AddFade(s.g, gpu.NewTarget(s.g, "mask", gpu.RGBA8Unorm, gpu.Keep())) }
	}, nil},
	{"forgotten camera", func(s *scene) { s.group.Camera = gpu.NewBuffer[gen.Camera](s.dev) },
		[]string{`unset scene: solid.wgsl:5: the uniform "camera" was never set`, `invisible scene: .*reads "camera", which was never set`}},
	{"forgotten view matrix", func(s *scene) { s.camera.View = mgl32.Mat4{} }, []string{`invisible scene: .*the matrix camera.View is all zeros`}},
	{"forgotten model matrix", func(s *scene) { s.model.Transform = mgl32.Mat4{} }, []string{`invisible scene: .*byte 0 of the dynamic value "model", is all zeros`}},
	{"camera that looks straight down", func(s *scene) { s.camera.View = mgl32.LookAt(0, 3, 0, 0, 0, 0, 0, 1, 0) }, []string{`invisible scene: .*camera.View, which is not finite`}},
	{"camera that looks away", func(s *scene) { s.camera.View = mgl32.Translate3D(0, 0, 3) }, []string{`invisible scene: .*all out of view`}},
	{"wrong winding", func(s *scene) { s.mesh = gpu.NewMesh(s.dev, triangle(left, top, right)) }, []string{`invisible scene: .*all culled`}},
	{"OpenGL's depth range", openGLDepths, []string{`invisible scene: .*near .*plane.*OpenGL`}},
	{"far plane that is too near", func(s *scene) { s.camera.Projection = toWebGPU.Mul4(mgl32.Perspective(1, 1, 0.1, 2)) }, []string{`invisible scene: .*beyond the far plane`}},
	{"forgotten depth target", func(s *scene) { crossWithNoDepth(s, 0.5, -0.5) }, []string{`partial scene: .*far faces over near ones.*no depth target`}},
	{"none, with no depth target and sorted draws", func(s *scene) { crossWithNoDepth(s, 0, 0, 0) }, nil},
	{"background that is added last", func(s *scene) { s.direct = true; s.after = func() { gen.AddBackdrop(s.g, s.g.Screen()) } },
		[]string{`idle scene: it does not run.*later pass "backdrop" clears or covers all of "screen"`, `flat backdrop`}},
	{"exposure of zero after an idle pipeline", func(s *scene) { s.exposure.Set(0); s.inPass = func() { gen.NewBackdrop(s.pass) } },
		[]string{`idle scene`, `flat tonemap: .*"exposure", which is all zeros`}},
	{"black on black beside an idle pipeline", func(s *scene) { s.model.Color = [4]float32{3: 1}; s.inPass = func() { gen.NewBackdrop(s.pass) } },
		[]string{`idle scene`, `flat scene: .*colour that its target already has`}},
	{"exposure of zero after a target that is rightly blank", func(s *scene) {
		s.exposure.Set(0)
		s.before = func() { gen.AddBackdrop(s.g, gpu.NewTarget(s.g, "glow", gpu.RGBA8Unorm, gpu.Keep())) }
	}, []string{`flat backdrop`, `flat tonemap: .*"exposure", which is all zeros`}},
	{"NaN that the program uploads", func(s *scene) { s.before = func() { steer(s, gen.Particle{Age: nan, Speed: [2]float32{1, 0}}) } },
		[]string{`NaN steer: .*particles.Age; There was NaN before the pass ran`}},
	{"NaN in a target on which nothing shows", func(s *scene) {
		canvas := gpu.NewTexture(s.dev, "canvas", gpu.R32Float, 32, 32)
		canvas.Write(bytes.Repeat([]byte{0xff}, 4*32*32))
		s.hdr, s.source, s.depth, s.camera.View = canvas, canvas, gpu.Texture2D[gpu.Depth]{}, mgl32.Translate3D(0, 0, 3)
	}, []string{`invisible scene`, `NaN scene: it left NaN in "canvas".*There was NaN before the pass ran`}},
	{"none, with a closed mesh", func(s *scene) { s.mesh = pyramid(s, false) }, nil},
	{"wrong winding of a closed mesh", func(s *scene) { s.mesh = pyramid(s, true) }, []string{`partial scene: .*inside out`}},
	{"none, with a Cornell box that is seen through its near wall", boxes(walls, blocks), nil},
	{"none, with a Cornell box that is turned", func(s *scene) { boxes(walls, blocks)(s); s.model.Transform = mgl32.HomogRotate3DY(0.6) }, nil},
	{"none, with walls and blocks in two pipelines", func(s *scene) {
		boxes(walls)(s)
		s.inPass = func() {
			shape, mesh, draw := gen.NewShape(s.pass, s.group), gpu.NewMesh(s.dev, blocks), s.draw
			s.draw = func(solid gen.Solid) { shape.Draw(mesh, s.model); draw(solid) }
		}
	}, nil},
	{"wrong winding of meshes that overlap", boxes(box(-0.7, mgl32.Vec3{0, 0, -1}), box(-0.2, mgl32.Vec3{0.1, 0, 1})), []string{`partial scene: .*inside out`}},
	{"wrong winding of a mesh within another", boxes(walls, reversed(blocks)), []string{`partial scene: .*inside out`}},
	{"none, with a skin", skin([2]float32{0, 1}, mgl32.Ident4()), nil},
	{"joints that were never written", skin([2]float32{0, 1}),
		[]string{`unset skin: skin.wgsl:5: the storage "joints" is read, but was never written`, `invisible skin: .*reads "joints", which was never set`}},
	{"joints of zeros", skin([2]float32{0, 1}, mgl32.Mat4{}), []string{`invisible skin: .*skin.wgsl:8: all of its positions have a w of 0`}},
	{"one corner that is NaN", skin([2]float32{}, mgl32.Ident4()),
		[]string{`invisible skin: .*Some of its positions are NaN.*skin.wgsl:8: .*normalize.*"axis", which is all zeros`}},
	{"NaN in a mesh", func(s *scene) {
		s.mesh = gpu.NewMesh(s.dev, triangle([3]float32{nan}, [3]float32{nan}, [3]float32{nan}))
	},
		[]string{`invisible scene: .*; Its positions are NaN or infinite`}},
	{"NaN in the model matrix", func(s *scene) { s.model.Transform[14] = nan }, []string{`invisible scene: .*positions are NaN.*byte 56 of the dynamic value "model"`}},
	{"positions that overflow", func(s *scene) { s.model.Transform, s.camera.View[0] = mgl32.Translate3D(3e38, 0, 0), 9 }, []string{`invisible scene: .*positions are NaN or infinite.*overflow`}},
	{"OpenGL's depth range for one of two objects", func(s *scene) {
		openGLDepths(s)
		s.draw = func(solid gen.Solid) {
			solid.Draw(s.mesh, s.model)
			solid.Draw(s.mesh, gen.Model{Transform: mgl32.Translate3D(0, 0, -80), Color: s.model.Color})
		}
	}, []string{`partial scene: the near plane cuts.*OpenGL`}},
	{"forgotten indices", func(s *scene) { s.mesh = gpu.NewIndexedMesh(s.dev, triangle(left, right, top), make([]uint16, 3)) }, []string{`invisible scene: .*cover no pixel`}},
	{"forgotten vertices", func(s *scene) {
		s.mesh = gpu.MeshOf(gpu.VertexStream(gpu.NewArray[gen.Point](s.dev, 3).Named("corners")))
	},
		[]string{`invisible scene: .*reads "corners", which was never set`}},
	{"scissor beside the object", first(func(s *scene) { s.pass.SetScissor(0, 0, 3, 2) }), []string{`invisible scene: .*outside the scissor rectangle of 3 × 2 at \(0, 0\)`}},
	{"background that writes depth", func(s *scene) { drawDepth(s, mgl32.Translate3D(0, 0, 1)) }, []string{`invisible scene: .*fail the depth test "less": they are hidden`}},
	{"pre-pass under the test less", func(s *scene) { drawDepth(s, mgl32.Ident4()) }, []string{`invisible scene: .*use "less-equal"`}},
	{"stencil that nothing wrote", func(s *scene) {
		s.with(desc.Stencil{Front: desc.StencilFace{Test: desc.Equal}})
		first(func(s *scene) { s.pass.SetStencilReference(1) })(s)
	}, []string{`invisible scene: .*fail the stencil test "equal"`}},
	{"discard of everything", func(s *scene) { s.with(gen.SolidOverrides{Cutoff: new(float32(2))}) }, []string{`invisible scene: .*solid.wgsl:\d+: the fragment stage discards`}},
	{"alpha of zero", func(s *scene) { s.model.Color[3] = 0; s.with(gpu.BlendAlpha) }, []string{`invisible scene: .*change no colour.*alpha of its output, which is 0`}},
	{"no draw", func(s *scene) { s.draw = func(gen.Solid) {} }, []string{`idle scene: it drew nothing.*never called Draw`}},
	{"pipeline left out", func(s *scene) { s.inPass = func() { gen.NewBackdrop(s.pass) } }, []string{`idle scene: the pipeline "backdrop" drew nothing`}},
	{"empty mesh", func(s *scene) { s.mesh = s.mesh.Instanced(0) }, []string{`idle scene: .*no vertices, no indices or no instances`}},
	{"indirect draw of no instances", func(s *scene) { s.mesh = s.mesh.Indirect(gpu.NewBufferOf(s.dev, gpu.DrawArgs{Vertices: 3})) },
		[]string{`idle scene: .*indirect arguments have a count of zero`}},
	{"empty dispatch", func(s *scene) { s.before = func() { steer(s) } }, []string{`idle steer: .*dispatched nothing.*size of zero`}},
	{"indirect dispatch of too much", func(s *scene) {
		swarm := gen.SwarmGroup{Particles: gpu.NewArrayOf(s.dev, []gen.Particle{{Speed: [2]float32{1, 0}}})}
		s.before = func() {
			gen.AddSteer(s.g, swarm, gpu.Indirect(gpu.NewBufferOf(s.dev, gpu.DispatchArgs{X: 1 << 31, Y: 1, Z: 1})))
			gen.AddSteer(s.g, swarm, gpu.Indirect(gpu.NewBufferOf(s.dev, gpu.DispatchArgs{X: 1, Y: 1, Z: 1}))).Rename("sound")
		}
	}, []string{`idle steer: .*more invocations than a u32 can number`}},
	{"result that nothing reads", func(s *scene) { s.after = func() { gen.AddBackdrop(s.g, gpu.NewTarget(s.g, "sky", gpu.RGBA8Unorm)) } },
		[]string{`idle backdrop: it does not run.*nothing reads what it writes to "sky"`}},
	{"light with no direction", func(s *scene) { s.group.ToLight.Set([3]float32{}) },
		[]string{`NaN scene: the pipeline "solid" wrote NaN.*solid.wgsl:\d+: look for normalize.*"to_light", which is all zeros`}},
	{"overflow", func(s *scene) { s.exposure.Set(3e38); s.model.Color = [4]float32{9, 9, 9, 1} }, []string{`NaN tonemap: .*wrote NaN to "screen"`}},
	{"NaN in a simulation", func(s *scene) {
		s.before = func() { steer(s, gen.Particle{ID: 0x7fc00000, Speed: [2]float32{1, 0}}, gen.Particle{}) }
	},
		[]string{`NaN steer: .*left NaN in particles\[1\].Speed; motion.wgsl:\d+: look for`}},
	{"forgotten exposure", func(s *scene) { s.exposure = gpu.NewBuffer[float32](s.dev) },
		[]string{`unset tonemap: .*"exposure" was never set`, `flat tonemap: it left "screen" one colour, \(0, 0, 0, 1\).*"exposure"`}},
	{"texture never uploaded", func(s *scene) {
		s.source = gpu.NewTexture(s.dev, "photo", gpu.RGBA8Unorm, 32, 32)
		s.inPass = func() { s.pass.Keep() }
	}, []string{`flat tonemap: .*"photo"\), which holds only zeros`}},
	{"blank picture copied to the screen", func(s *scene) {
		s.after = func() {
			blank := gpu.NewTexture(s.dev, "photo", gpu.RGBA8Unorm, 8, 8)
			blank.WriteImage(image.NewGray(image.Rect(0, 0, 8, 8)))
			gpu.AddCopy(s.g, "show", s.g.Screen(), blank)
		}
		s.direct = true
		s.inPass = func() { s.pass.Keep() }
	}, []string{`flat show: .*It reads "photo", which is one colour`}},
	{"black on black", func(s *scene) { s.model.Color = [4]float32{3: 1} }, []string{`flat scene: .*colour that its target already has`}},
	{"write mask", func(s *scene) { s.with(gpu.WriteMask(0, desc.Alpha)) }, []string{`flat scene: .*write mask`}},
	{"blend that multiplies by black", func(s *scene) { s.with(gpu.BlendMultiply) }, []string{`flat scene: .*The blend`}},
	{"pass left switched off", func(s *scene) { s.inPass = func() { s.pass.Enable(false) } }, []string{`flat \w+: .*switched off: \["scene"\]`}},
	{"light from behind", func(s *scene) { s.direct = true; s.group.ToLight.Set([3]float32{0, 0, -1}) }, []string{`flat scene: .*down to -1, which the target clamps to 0`}},
	{"colours up to 255", func(s *scene) {
		s.direct, s.model.Color = true, [4]float32{255, 128, 64, 1}
		s.inPass = func() { s.pass.Clear(s.hdr, 1, 1, 1, 1) }
	}, []string{`flat scene: .*up to 255, which the target clamps to 1`}},
}

func (m mistake) check(t *testing.T, report diagnose.Report) {
	t.Helper()
	t.Log(report)
	if len(report) != len(m.want) {
		t.Fatalf("want findings like %q", m.want)
	}
	for i, f := range report {
		if got := fmt.Sprintf("%s %s: %s; %s", f.Kind, f.Pass, f.Symptom, f.Cause); !regexp.MustCompile("^" + m.want[i]).MatchString(got) {
			t.Errorf("finding %d is not like %s", i, m.want[i])
		}
	}
}

func TestMistakes(t *testing.T) {
	dev := open(t, testDriver)
	for _, m := range mistakes {
		t.Run(m.name, func(t *testing.T) {
			s := newScene(dev)
			m.make(s)
			m.check(t, s.diagnose(t, s.compile(t)))
		})
	}
}

// The screen has no NaN to read back, and samples are never stored.
func TestMistakesOnAMultisampledScreenWithNoFeatures(t *testing.T) {
	portable := testDriver
	portable.Portable = true
	dev := open(t, portable)
	for _, m := range mistakes {
		if !regexp.MustCompile(`^none$|winding|range$|no direction|alpha|stencil|discard|black on|NaN in a mesh|Cornell`).MatchString(m.name) {
			continue
		}
		t.Run(m.name, func(t *testing.T) {
			s := newScene(dev)
			s.direct, s.multisample = true, true
			m.make(s)
			m.check(t, s.diagnose(t, s.compile(t)))
		})
	}
}
