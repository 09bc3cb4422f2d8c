package runtime_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
)

// cost is what a frame takes of the driver.
type cost struct{ bundles, draws, vertexBuffers, textures, replayed int }

// costOf renders a scene that each optimisation helps, and returns its picture and the cost of a steady frame.
func costOf(t *testing.T, off ...gpu.Optimisation) ([]byte, cost) {
	l := &ledger{Device: testenv.Device(t, testDriver)}
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: l}, off...)
	must(t, err)
	g, screen, glaze := gpu.NewGraph(dev), gpu.NewOffscreen(dev, model.Grid, model.Grid), newGlazeGroup(dev)
	squares := []gpu.Mesh{newSquare(dev), newSquare(dev)}
	image := gpu.NewTarget(g, "image", gpu.RGBA8Unorm)
	few := gpu.NewPass(g, "few", model.ColorTargets{Color: image})
	crowd := model.NewCrowd(few, glaze)
	few.OnDraw(func() {
		for i := range uint32(6) {
			crowd.Draw(squares[i/3], model.Spot{Shift: [2]uint32{4 * i, 0}, Tone: i})
		}
	})
	many := gpu.NewPass(g, "many", model.ColorTargets{Color: image})
	single, other := model.NewSingle(many, glaze), gpu.NewMaterial(newGlazeGroup(dev))
	glazes := []gpu.Material[model.GlazeGroup]{gpu.NewMaterial(glaze), other}
	many.OnDraw(func() {
		for i := range uint32(40) {
			single.SetGlazeGroup(glazes[i%2])
			single.Draw(squares[0], model.Place{Shift: [2]uint32{i % 8 * 4, 4 + i/8*4}, Tone: i})
		}
	})
	tint := gpu.NewBuffer[model.Tint](dev)
	for i := range 3 {
		next := gpu.NewTarget(g, fmt.Sprint("image ", i), gpu.RGBA8Unorm)
		model.AddMerge(g, model.FirstGroup{First: image, Second: glaze.Grain, Tint: tint}, &model.Stir{}, next)
		image = next
	}
	gpu.AddCopy(g, "show", g.Screen(), image)
	frame := compile(t, g)
	for range 5 {
		must(t, frame.Render(screen))
	}
	sent := l.take()
	replayed := gpu.ReplayedPasses(frame)
	return picture(t, frame, screen).Pix, cost{
		bundles: sent.count(driver.ExecuteBundle), draws: sent.count(driver.DrawIndexed), vertexBuffers: sent.count(driver.SetVertexBuffer),
		textures: len(sent.textures), replayed: replayed,
	}
}

func TestEachOptimisationTakesEffectAndChangesNoPixel(t *testing.T) {
	want, least := costOf(t)
	for o, dearer := range map[gpu.Optimisation]func(cost) bool{
		gpu.Bundles:  func(c cost) bool { return c.bundles == 0 && least.bundles > 0 },
		gpu.Merging:  func(c cost) bool { return c.draws > least.draws },
		gpu.MeshPool: func(c cost) bool { return c.vertexBuffers > least.vertexBuffers },
		gpu.Replay:   func(c cost) bool { return c.replayed == 0 && least.replayed == 4 },
		gpu.Sharing:  func(c cost) bool { return c.textures > least.textures },
	} {
		if got, c := costOf(t, o); !bytes.Equal(got, want) || !dearer(c) {
			t.Errorf("with %s off, a frame costs %+v against %+v, and its picture is the same: %v", o, c, least, bytes.Equal(got, want))
		}
	}
}

func TestTheEnvironmentSwitchesOptimisationsOff(t *testing.T) {
	t.Setenv("WGSLGEN_OFF", "replay, bundles")
	if _, c := costOf(t); c.bundles != 0 {
		t.Errorf("a frame has %d bundles", c.bundles)
	}
	t.Setenv("WGSLGEN_OFF", "bundle")
	_, err := gpu.Open(t.Context(), testDriver)
	wantError(t, err, `"bundle" cannot be switched off`, `"bundles"`)
}

func TestDrawsNeverMergeAcrossBuffers(t *testing.T) {
	dev := open(t)
	g, square, glaze := gpu.NewGraph(dev), newSquare(dev), newGlazeGroup(dev)
	pass := gpu.NewPass(g, "spots", model.ColorTargets{Color: g.Screen()})
	crowd, copied := model.NewCrowd(pass, glaze), model.NewCopied(pass, glaze)
	pass.OnDraw(func() {
		crowd.Draw(square, model.Spot{Tone: 1})
		for range 4096 / dev.Info().Limits.Get("minUniformBufferOffsetAlignment") { // to the same place in the next buffer
			copied.Draw(square, model.Place{})
		}
		crowd.Draw(square, model.Spot{Shift: [2]uint32{4, 0}, Tone: 2})
	})
	shown := picture(t, compile(t, g), gpu.NewOffscreen(dev, model.Grid, model.Grid))
	if first, second := shown.NRGBAAt(0, 0).R, shown.NRGBAAt(4, 0).R; first != 1 || second != 2 {
		t.Errorf("the spots have the tones %d and %d", first, second)
	}
}

// quirky is a device that claims a quirk, so that the way round it is tested on any driver.
type quirky struct {
	driver.Device
	quirk desc.Quirks
}

func (q quirky) Info() driver.Info {
	info := q.Device.Info()
	info.Quirks |= q.quirk
	return info
}

func TestIndirectDrawsTakeIndicesFromAnyStart(t *testing.T) {
	for _, quirk := range []desc.Quirks{0, desc.IndirectIgnoresIndexOffset} {
		dev := openOn(t, quirky{testenv.Device(t, testDriver), quirk})
		const long = 6 * 700 // more than is shifted at once
		g, corners := gpu.NewGraph(dev), gpu.VertexStream(gpu.NewArrayOf(dev, busyCorners))
		args := gpu.NewBufferOf(dev, gpu.DrawIndexedArgs{Indices: long, Instances: 1})
		pass := gpu.NewPass(g, "squares", model.ColorTargets{Color: g.Screen()})
		single := model.NewSingle(pass, newGlazeGroup(dev))
		var meshes []gpu.Mesh
		for start := range 5 {
			indices := gpu.NewArrayOf(dev, append(make([]uint16, start+long-6), 0, 1, 2, 0, 2, 3))
			meshes = append(meshes, gpu.MeshOf(corners, gpu.IndexStream(indices.Slice(start, start+long))).IndirectIndexed(args))
		}
		pass.OnDraw(func() {
			for i, mesh := range meshes {
				single.Draw(mesh, model.Place{Shift: [2]uint32{uint32(4 * i), 0}, Tone: uint32(1 + i)})
			}
		})
		shown := picture(t, compile(t, g), gpu.NewOffscreen(dev, model.Grid, model.Grid))
		for i := range meshes {
			if a, b := shown.NRGBAAt(4*i+3, 0).R, shown.NRGBAAt(4*i, 3).R; int(a) != 1+i || int(b) != 1+i {
				t.Errorf("with the quirks %v, the square whose indices start at %d shows %d and %d", quirk, i, a, b)
			}
		}
	}
}
