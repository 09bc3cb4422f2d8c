package main

import (
	"bytes"
	"image"
	"image/color"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

const (
	width, height = 192, 112
	plainKeys     = "0378" // switch off the overlay, SSAO, TAA and bloom
)

// session is a viewer that renders into memory, on a device with WebGPU's default limits and no features.
type session struct {
	*viewer
	dev    *gpu.Device
	screen *screen
}

func newSession(t *testing.T, model *gltf.Model) session {
	portable := app.Driver
	portable.Portable = true
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, portable)})
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	v, err := newViewer(t.Context(), dev, model, &app.Input{Events: app.Events{Typed: plainKeys}})
	must(t, err)
	return session{v, dev, &screen{Offscreen: gpu.NewOffscreen(dev, width, height)}}
}

// screen is a surface that can have no image for a frame, as a window may while it is resized.
type screen struct {
	*gpu.Offscreen
	imageless bool
}

func (s *screen) AcquireTwins(on driver.Device, width, height int) (plain, srgb driver.Handle, err error) {
	if s.imageless {
		return 0, 0, driver.ErrNoImage
	}
	return s.Offscreen.AcquireTwins(on, width, height)
}

func (s *screen) Acquire(on driver.Device, f desc.Format, width, height int) (driver.Handle, error) {
	if s.imageless {
		return 0, driver.ErrNoImage
	}
	return s.Offscreen.Acquire(on, f, width, height)
}

// shot types some keys, renders some frames of one moment, and types the keys again for the next shot.
func (s session) shot(t *testing.T, keys string, seconds float32, frames int) *image.NRGBA {
	t.Helper()
	s.input.Typed += keys
	for range frames {
		must(t, s.Show(s.screen, seconds))
	}
	s.input.Typed = keys
	picture, err := s.screen.Image(t.Context())
	must(t, err)
	return picture
}

func at(picture *image.NRGBA, p image.Point) mgl32.Vec3 {
	c := picture.NRGBAAt(p.X, p.Y)
	return mgl32.Vec3{float32(c.R), float32(c.G), float32(c.B)}
}

// gap is the greatest difference in a channel.
func gap(a, b mgl32.Vec3) float32 {
	d := cpu.Max(a.Sub(b), b.Sub(a))
	return max(d[0], d[1], d[2])
}

func pixels(size image.Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range size.X * size.Y {
			if !yield(image.Pt(i%size.X, i/size.X)) {
				return
			}
		}
	}
}

// One viewer serves all of these, since a software driver takes seconds to compile its shaders.
func TestStillLife(t *testing.T) {
	const moment = 0.5
	s := newSession(t, stillLife())
	s.frame.SetFallback(gpu.SkipDraw)
	s.screen.Resize(3, 5)
	must(t, s.Show(s.screen, 0))
	s.screen.Resize(width, height)
	if s.frame.FellBack() {
		t.Fatal("the first frame has pipelines left to make")
	}
	plain, rays := s.shot(t, "", moment, 1), newReference(s.viewer, moment)
	places := rays.places()
	middle := func(what string) image.Point { return places[what][len(places[what])/2] }

	t.Run("colours match rays", func(t *testing.T) {
		matchRays(t, plain, rays, "sky", "table", "table in shadow", "ball 1", "ball 2", "ball 5", "knot", "stalk", "glass 1 over glass 2 over table")
	})
	t.Run("nothing is suspect, with every stage on", func(t *testing.T) {
		s.shot(t, plainKeys, moment, 2)
		cpu.NothingSuspect(t, s.frame, s.screen)
	})
	t.Run("the pre-pass changes no pixel", func(t *testing.T) {
		if !bytes.Equal(s.shot(t, "2", moment, 1).Pix, plain.Pix) {
			t.Error("the picture differs without it")
		}
	})
	t.Run("without shadows and tone mapping, the table has the sun's own light", func(t *testing.T) {
		p := middle("table in shadow")
		want := encode(shade(rays.parts[0].Material, up, rays.centre(p).Mul(-1), true))
		if got := at(s.shot(t, "19", moment, 1), p); gap(got, want) > 3 {
			t.Errorf("got %v, want %v", got, want)
		}
	})
	t.Run("the sky and the parts are switched apart", func(t *testing.T) {
		table, glass := middle("table"), middle("glass 1 over glass 2 over table")
		if sky := s.shot(t, "256", moment, 1); gap(at(sky, glass), display(skyColor(rays.centre(glass)))) > 2 {
			t.Errorf("with no parts, the glass is %v", at(sky, glass))
		}
		if parts := s.shot(t, "4", moment, 1); at(parts, table) != at(plain, table) || at(parts, middle("sky")).Len() > 0 {
			t.Errorf("with no sky, the table is %v and the sky %v", at(parts, table), at(parts, middle("sky")))
		}
	})
	t.Run("SSAO darkens only where something is near", func(t *testing.T) {
		shaded, darkened := s.shot(t, "3", moment, 1), 0
		for _, p := range append(places["table"], places["table in shadow"]...) {
			hit, _ := rays.cast(rays.eye, rays.centre(p))
			loss := at(plain, p).Z() - at(shaded, p).Z()
			if alone := hit.Position.Z() > 0.6 && hit.Position.X() > 2 || hit.Position.X() < -3; loss < 0 || alone && loss > 1 {
				t.Fatalf("the table at %v loses %v", hit.Position, loss)
			}
			if loss > 3 {
				darkened++
			}
		}
		if darkened < 10 {
			t.Errorf("%d pixels of the table are darker", darkened)
		}
	})
	t.Run("bloom brightens the middle of the lamp's ring, and no far corner", func(t *testing.T) {
		bloomed := s.shot(t, "8", moment, 1)
		ring, nearest := mgl32.Vec3{2.3, 0.44, -1.1}.Sub(rays.eye).Normalize(), image.Point{}
		for p := range pixels(plain.Rect.Max) {
			if rays.centre(p).Dot(ring) > rays.centre(nearest).Dot(ring) {
				nearest = p
			}
		}
		gain := at(bloomed, nearest).Sub(at(plain, nearest))
		if far := gap(at(bloomed, image.Point{}), at(plain, image.Point{})); gain.X() < 8 || gain.X() < 2*gain.Z() || far > 1 {
			t.Errorf("the ring gains %v, and the corner %v", gain, far)
		}
	})
	t.Run("TAA gives the table's edge its share of each pixel", func(t *testing.T) {
		smooth := s.shot(t, "7", moment, 8)
		var before, after float32
		for _, p := range places["edge"] {
			if p.Y < height*7/8 {
				continue
			}
			var mean mgl32.Vec3
			met := map[string]bool{}
			for i := range 16 {
				what, light := rays.look(rays.eye, rays.ray(float32(p.X)+(float32(i%4)+0.5)/4, float32(p.Y)+(float32(i/4)+0.5)/4))
				met[what], mean = true, mean.Add(light().Mul(1.0/16))
			}
			if len(met) == 2 && met["table"] && met["sky"] {
				before, after = before+gap(at(plain, p), display(mean)), after+gap(at(smooth, p), display(mean))
			}
		}
		t.Logf("the error falls from %v to %v", before, after)
		if after >= before/2 {
			t.Error("want less than half")
		}
	})
	t.Run("a click picks what a ray meets", func(t *testing.T) {
		for _, what := range []string{"stalk", "glass 1 over glass 2 over table", "sky", "ball 2"} {
			p := middle(what)
			s.input.Clicked, s.input.Click = true, mgl32.Vec2{(float32(p.X) + 0.5) / width, (float32(p.Y) + 0.5) / height}
			s.shot(t, "", moment, 1)
			if !s.pick.Pending() {
				t.Fatal("the frame of the click has not left the answer for a later one")
			}
			for s.pick.Pending() {
				s.shot(t, "", moment, 1)
			}
			if hit, _ := rays.cast(rays.eye, rays.centre(p)); int(s.picked) != hit.Object+1 {
				t.Errorf("a click on %s picks %d, want %d", what, s.picked, hit.Object+1)
			}
		}
	})
	t.Run("a click in a frame that a resize skips picks from the one before", func(t *testing.T) {
		p := middle("ball 2")
		s.picked, s.input.Clicked, s.input.Click = 0, true, mgl32.Vec2{(float32(p.X) + 0.5) / width, (float32(p.Y) + 0.5) / height}
		s.screen.Resize(5*width, 5*height)
		s.screen.imageless = true
		must(t, s.Show(s.screen, moment))
		s.screen.imageless = false
		s.screen.Resize(width, height)
		for s.pick.Pending() {
			s.shot(t, "", moment, 1)
		}
		if hit, _ := rays.cast(rays.eye, rays.centre(p)); int(s.picked) != hit.Object+1 {
			t.Errorf("it picks %d, want %d", s.picked, hit.Object+1)
		}
	})
	t.Run("the picked part is tinted", func(t *testing.T) {
		got, ball, table := s.shot(t, "0", moment, 1), places["ball 2"], places["table"]
		s.picked = 0
		without := s.shot(t, "0", moment, 1)
		changed := func(p image.Point) bool { return at(got, p) != at(without, p) }
		if !slices.ContainsFunc(ball, changed) || changed(table[len(table)-1]) {
			t.Error("want the ball to change, and not the table's near edge")
		}
	})
	t.Run("the overlay has its text", func(t *testing.T) {
		want := image.NewAlpha(image.Rect(0, 0, 80, margin+lineHeight))
		(&font.Drawer{Dst: want, Src: image.Opaque, Face: face, Dot: fixed.P(margin, margin+face.Ascent)}).DrawString("1 shadows")
		got := s.shot(t, "0", moment, 1)
		for p := range pixels(want.Rect.Max) {
			panel := encode(skyColor(rays.centre(p))).Mul(0.15)
			if ink := cpu.Mix(panel, cpu.Grey(255), float32(want.AlphaAt(p.X, p.Y).A)/255); gap(at(got, p), ink) > 3 {
				t.Fatalf("%v is %v, want %v", p, at(got, p), ink)
			}
		}
	})
	t.Run("a later pose from another side matches rays, and so does its motion", func(t *testing.T) {
		s.input.Drag, s.input.Scroll = mgl32.Vec2{0.15, 0.04}, 5
		picture, later := s.shot(t, "", 2, 1), newReference(s.viewer, 2)
		matchRays(t, picture, later, "stalk", "table in shadow", "screen")

		motion, err := s.frame.Capture(t.Context(), s.screen, s.motion)
		must(t, err)
		for _, p := range later.places()["table"] {
			hit, _ := later.cast(later.eye, later.centre(p))
			was := rays.project(hit.Position)
			want := cpu.Max(mgl32.Vec3{(float32(p.X) + 0.5 - was.X()) / width, (float32(p.Y) + 0.5 - was.Y()) / height}, cpu.Grey(0)).Mul(255)
			if got := at(motion, p); gap(got, want) > 1.5 {
				t.Fatalf("the table at %v has moved right and down by %v of 255, want %v", p, got, want)
			}
		}
	})
	t.Run("a steady frame allocates nothing", func(t *testing.T) {
		if testenv.Race() || runtime.GOOS == "js" {
			t.Skip("the race detector and syscall/js allocate")
		}
		s.screen.Resize(8, 8)
		s.shot(t, plainKeys, 2, 4)
		s.input.Typed = ""
		count := func() float64 { return testing.AllocsPerRun(4, func() { must(t, s.Show(s.screen, 2)) }) }
		if n := min(count(), count()); n > 0 { // one frame may make the bundles that the changes above put off
			t.Errorf("it allocates %v times", n)
		}
	})
	t.Run("it needs no feature and no higher limit", func(t *testing.T) {
		if needs := s.frame.Needs(); len(needs.Features) > 0 || len(needs.Limits) > 0 {
			t.Errorf("it needs %v", needs)
		}
	})
}

// matchRays compares up to 200 pixels of each thing that the picture shows. Some things must be among them.
func matchRays(t *testing.T, got *image.NRGBA, rays *reference, seen ...string) {
	t.Helper()
	places := rays.places()
	for _, what := range seen {
		if len(places[what]) < 3 {
			t.Errorf("only %d pixels show %s", len(places[what]), what)
		}
	}
	for what, all := range places {
		if what == "edge" || strings.Contains(what, "tile") { // TestVariants has normal maps
			continue
		}
		tolerance := float32(3)
		if strings.Contains(what, "ball") || strings.Contains(what, "knot") {
			tolerance = 14 // the split sum only approximates a glossy reflection
		}
		compared, strays := 0, 0
		for run := range slices.Chunk(all, len(all)/200+1) {
			p := run[0]
			_, light := rays.look(rays.eye, rays.centre(p))
			compared++
			if want := display(light()); gap(at(got, p), want) > tolerance {
				strays++
				t.Logf("%s at %v: got %v, want %.0f", what, p, at(got, p), want)
			}
		}
		if strays > compared/20+1 { // a shadow's soft edge can reach past a pixel
			t.Errorf("%s: %d of %d pixels are wrong", what, strays, compared)
		}
	}
}

// TestVariants lines up squares that face the camera, for the variants that the still life lacks.
func TestVariants(t *testing.T) {
	flat := func(c color.NRGBA) gltf.Map { return pattern(func(mgl32.Vec2) color.NRGBA { return c }, 1) }
	white := gltf.Material{BaseColor: mgl32.Vec4{0.5, 0.5, 0.5, 1}, Roughness: 1, NormalScale: 1}
	bumpy, unlit, glowing := white, white, white
	glowing.Emissive, glowing.EmissiveMap = mgl32.Vec3{3, 1, 1}, flat(color.NRGBA{188, 0, 0, 255})
	bumpy.NormalMap = flat(color.NRGBA{64, 191, 218, 255})
	unlit.Unlit, unlit.BaseColorMap = true, flat(color.NRGBA{255, 188, 0, 255})
	striped := unlit // whose alpha means nothing, since it is opaque
	striped.BaseColorMap = pattern(func(at mgl32.Vec2) color.NRGBA {
		return map[bool]color.NRGBA{false: {}, true: {255, 255, 255, 255}}[at.X() > 0]
	}, 16)
	ahead, tilt := mgl32.Vec3{0, 0, 1}, mgl32.Vec3{-0.5, 0.5, 0.71}
	lit := func(normal mgl32.Vec3) mgl32.Vec3 { return shade(&white, normal.Normalize(), ahead, true) }
	squares := []struct {
		name     string
		material gltf.Material
		scale    mgl32.Vec3
		tangent  mgl32.Vec4
		corners  int
		want     mgl32.Vec3
	}{
		{"mirrored", white, mgl32.Vec3{-1, 1, 1}, mgl32.Vec4{}, 3, lit(ahead)},
		{"facing away", white, mgl32.Vec3{-1, 1, -1}, mgl32.Vec4{}, 3, skyColor(ahead)},
		{"normal map with no tangents", bumpy, mgl32.Vec3{1, 1, 1}, mgl32.Vec4{}, 3, lit(tilt)},
		{"normal map with tangents that point up", bumpy, mgl32.Vec3{1, 1, 1}, mgl32.Vec4{0, 1, 0, -1}, 3, lit(mgl32.Vec3{0.5, -0.5, 0.71})},
		{"mirrored normal map", bumpy, mgl32.Vec3{-1, 1, 1}, mgl32.Vec4{1, 0, 0, 1}, 3, lit(mgl32.Vec3{0.5, 0.5, 0.71})},
		{"unlit", unlit, mgl32.Vec3{1, 1, 1}, mgl32.Vec4{}, 3, mgl32.Vec3{0.5, 0.25, 0}},
		{"stripes from afar", striped, mgl32.Vec3{1, 1, 1}, mgl32.Vec4{}, 3, cpu.Grey(0.25)},
		{"emissive", glowing, mgl32.Vec3{1, 1, 1}, mgl32.Vec4{}, 3, lit(ahead).Add(mgl32.Vec3{1.5})},
		{"lines", unlit, mgl32.Vec3{1, 0.01, 1}, mgl32.Vec4{}, 2, mgl32.Vec3{0.5, 0.25, 0}},
	}
	model := &gltf.Model{}
	for i, square := range squares {
		part := gltf.Part{Primitive: pane(0.8), Node: addNode(model, square.name, nil, mgl32.Vec3{float32(i), 0, 0})}
		part.Material, part.Corners, part.Node.Rest.Scale = &square.material, square.corners, square.scale
		part.Vertices.Tangents = []mgl32.Vec4{square.tangent, square.tangent, square.tangent, square.tangent}
		model.Parts = append(model.Parts, part)
	}
	full := model.Parts[0].Vertices // a mesh with every attribute must fit WebGPU's eight vertex buffers
	full.UV[1], full.Colors = full.UV[0], slices.Repeat([]mgl32.Vec4{{1, 1, 1, 1}}, 4)
	full.Joints, full.Weights = make([][4]uint16, 4), make([]mgl32.Vec4, 4)
	s := newSession(t, model)
	s.camera.around, s.camera.above, s.camera.distance = 0, 0, 6
	s.screen.Resize(width, height+1) // for a row of pixels that the lines run along
	picture := s.shot(t, "", 0, 1)
	for i, square := range squares {
		const radius = 4.42 // of the ball around the nine squares
		x := width/2 + int((float32(i)-4)/radius/s.camera.distance/spread*height/2)
		if got, want := at(picture, image.Pt(x, height/2)), display(square.want); gap(got, want) > 4 {
			t.Errorf("%s: got %v, want %.0f", square.name, got, want)
		}
	}
}

// A skinned square shows its front whichever joint moves it, though the skin's other joint has the other hand.
func TestSkinWithAMirroredJoint(t *testing.T) {
	model := &gltf.Model{}
	red := gltf.Material{BaseColor: mgl32.Vec4{0.5, 0, 0, 1}, Unlit: true}
	skin := &gltf.Skin{InverseBind: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}}
	for joint, side := range []float32{-1, 1} {
		node := addNode(model, "joint", nil, mgl32.Vec3{side / 2, 0, 0})
		node.Rest.Scale = mgl32.Vec3{side, 1, 1}
		part := gltf.Part{Primitive: pane(0.8), Node: node, Skin: skin}
		part.Material = &red
		part.Vertices.Joints, part.Vertices.Weights = slices.Repeat([][4]uint16{{uint16(joint)}}, 4), slices.Repeat([]mgl32.Vec4{{1}}, 4)
		skin.Joints, model.Parts = append(skin.Joints, node), append(model.Parts, part)
	}
	s := newSession(t, model)
	s.camera.around, s.camera.above = 0, 0
	picture := s.shot(t, "", 0, 1)
	for _, x := range []int{width/2 - height/6, width/2 + height/6} {
		if got, want := at(picture, image.Pt(x, height/2)), display(red.BaseColor.Vec3()); gap(got, want) > 4 {
			t.Errorf("at x = %d: got %v, want %.0f", x, got, want)
		}
	}
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
