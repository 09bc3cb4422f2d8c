//go:build !js

package inspect_test

import (
	"net/http"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/inspected/gen"
)

// expectBlue renders a frame that no client has asked for, and checks its first pixel.
func (r *rig) expectBlue(want uint8) {
	r.Helper()
	r.render()
	if got := r.displayed().NRGBAAt(0, 0).B; got != want {
		r.Errorf("the screen's blue is %d, want %d", got, want)
	}
}

func TestEditHoldsUntilItIsReleased(t *testing.T) {
	r := newRig(t)
	look, own := gpu.NewBuffer[gen.Look](r.dev), gen.Look{Tint: [3]float32{0, 0, 0.8}, Gain: 1}
	r.update = func() { look.Set(own) }
	gen.AddRamp(r.g, gen.LookGroup{Look: look}, r.g.Screen())
	r.start()
	r.expectBlue(51)

	r.ask("POST edit?name=look&path=gain&value=3")
	r.expectBlue(153)
	r.expect("GET buffer.json?name=look&path=gain", "rows", "[[[3]]]")
	r.between(func() { own.Tint[2], own.Gain = 0.8/3, 6 })
	r.expectBlue(51) // the program's other members still count
	if kept, err := look.Read(t.Context()); err != nil || kept != own {
		t.Errorf("the program reads %v, %v; want its own %v", kept, err, own)
	}

	r.between(func() { r.update = func() {} }) // a release needs no further write
	r.ask("POST edit?name=look&path=tint&value=0,0,0.8")
	r.ask("POST release?name=look&path=tint")
	r.expectBlue(51)
	r.ask("POST release")
	r.expectBlue(102)
}

func TestEditHoldsThroughWritesBetweenDraws(t *testing.T) {
	r := newRig(t)
	look := gpu.NewBuffer[gen.Look](r.dev)
	for range 2 { // the two could share a pass of WebGPU
		pass := gpu.NewPass(r.g, "sum", gen.ColorTargets{Color: r.g.Screen()})
		ramp := gen.NewRamp(pass, gen.LookGroup{Look: look}, gpu.BlendAdd)
		pass.OnDraw(func() {
			for _, blue := range []float32{4.0 / 255, 40.0 / 255} {
				look.Set(gen.Look{Tint: [3]float32{2: blue}, Gain: 1})
				ramp.Draw()
			}
		})
	}
	r.start()
	r.expectBlue(22)
	r.ask("POST edit?name=look&path=gain&value=3")
	r.expectBlue(66)
}

func TestEditOutlastsItsFrame(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	r.ask("POST edit?name=look&path=gain&value=2")
	r.between(func() {
		r.g = gpu.NewGraph(r.dev)
		r.addChain()
		r.show()
	})
	r.expect("GET texels.json?name=a", "rows", "[[[0,0,0.5,1]]]")
	r.must(r.server.Close())
	r.expectBlue(191)
}

func TestEditOfOneHalf(t *testing.T) {
	r := newRig(t)
	if !r.dev.Info().Has("shader-f16") {
		t.Skip("the device has no f16")
	}
	pair, target := gpu.NewBufferOf(r.dev, gen.Pair{Red: gpu.ToFloat16(0.25)}), gpu.NewTarget(r.g, "a", gpu.RGBA16Float)
	gen.AddHalves(r.g, gen.PairGroup{Pair: pair}, target)
	gen.AddInvert(r.g, gen.SourceGroup{Source: target}, r.g.Screen())
	r.start()
	r.expect("POST edit?name=pair&path=green&value=0.5", "go", `"pair.Green = gpu.ToFloat16(0.5)"`)
	r.expect("GET texels.json?name=a", "rows", "[[[0.25,0.5,0,1]]]")
	r.refuses("POST edit?name=pair&path=red&value=70000", http.StatusBadRequest, `"70000" is no f16`)
}

func TestEditAsGo(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	for edit, want := range map[string]string{
		"gain&value=0.1":               "look.Gain = 0.1",
		"tint&value=1,-2,1e-9":         "look.Tint = [3]float32{1, -2, 1e-09}",
		"count&value=4294967295":       "look.Count = 4294967295",
		"steps[1]&value=1,2,3,-4":      "look.Steps[1] = [4]int32{1, 2, 3, -4}",
		"turn&value=1,2,3,4,5,6,7,8,9": "look.Turn = gpu.Mat3x3[float32]{{1, 2, 3, 0}, {4, 5, 6, 0}, {7, 8, 9, 0}}",
	} {
		r.expect("POST edit?name=look&path="+edit, "go", `"`+want+`"`)
	}
}

func TestRefusedEditHoldsNothing(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	for edit, want := range map[string]string{
		"gain&value=NaN":  `"NaN" is no f32`,
		"count&value=-1":  `"-1" is no u32`,
		"count&value=1.5": `"1.5" is no u32`,
		"tint&value=1,2":  "the value has 2 numbers, but vec3<f32> takes 3",
		"steps&value=1":   "give the path of a scalar, a vector or a matrix",
	} {
		r.refuses("POST edit?name=look&path="+edit, http.StatusBadRequest, want)
	}
	r.expect("GET status.json", "edits", "[]")
}
