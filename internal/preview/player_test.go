package preview_test

import (
	"math"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/preview"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func TestPlayerKeepsTheLastGoodFrame(t *testing.T) {
	player := preview.NewPlayer(device(t), width, height, preview.Moment{Time: 0.2})
	swaps := 0
	reload := func(c trial) {
		if loaded, err := c.load(t); err != nil {
			player.Refuse(err)
		} else {
			player.Reload(t.Context(), loaded, func(*gpu.Frame) { swaps++ })
		}
	}
	check := func(fault string, want ...float64) {
		t.Helper()
		if err := player.Err(); (err == nil) != (fault == "") || err != nil && !strings.Contains(err.Error(), fault) {
			t.Errorf("the error is %v; want %q", err, fault)
		}
		picture, err := player.Screen.Image(t.Context())
		must(t, err)
		expect(t, picture, 0, 0, want...)
	}
	const clock = "struct U { time: f32, frame: f32 }" + uniform + "u: U;"
	reload(trial{shader: "broken"})
	player.Step(0.5, preview.Hand{})
	if swaps != 0 || player.Err() == nil {
		t.Fatal("a broken shader runs")
	}
	reload(trial{shader: showing(clock, "u.time, u.frame / 5, 0")})
	check("", 0.2, 0)
	reload(trial{shader: showing(clock, "u.hour, 0, 0")})
	player.Step(0.2, preview.Hand{})
	check("hour", 0.4, 0.2)
	// Only the device refuses this one.
	reload(trial{shader: showing(clock, "u.time, 0, 0"), frame: "targets.color = { format = 'r8unorm', size = [1000000, 1], keep = true }\n[[pass]]\npipelines = ['a']\n" + toShow})
	player.Step(0.2, preview.Hand{})
	check("maxTextureDimension2D", 0.6, 0.4)
	reload(trial{shader: showing(clock, "u.frame / 5, 0, u.time")})
	check("", 0, 0, 0.6)
	if swaps != 2 {
		t.Errorf("the frame was swapped %d times; want 2", swaps)
	}
}

func TestDragOrbits(t *testing.T) {
	player := preview.NewPlayer(device(t), width, height, preview.Moment{Camera: preview.Camera{Distance: 0.5}})
	loaded, err := trial{shader: showing(uniform+"eye: vec3f;", "eye")}.load(t)
	must(t, err)
	player.Reload(t.Context(), loaded, func(*gpu.Frame) {})
	for _, step := range []struct {
		preview.Hand
		eye []float64
	}{
		{preview.Hand{At: [2]float64{9, 9}}, []float64{0, 0, 0.5}},
		{preview.Hand{At: [2]float64{40, 9}, Pressed: true}, []float64{0, 0, 0.5}},
		{preview.Hand{At: [2]float64{40 - height/2, 9}, Pressed: true}, []float64{0.5, 0, 0}}, // the scene turns with the hand
		{preview.Hand{At: [2]float64{40 - height/2, 9 + height/4}, Pressed: true}, []float64{0.5 / math.Sqrt2, 0.5 / math.Sqrt2, 0}},
		{preview.Hand{Turns: 2}, []float64{0.605 / math.Sqrt2, 0.605 / math.Sqrt2, 0}},
	} {
		player.Step(0, step.Hand)
		picture, err := player.Screen.Image(t.Context())
		must(t, err)
		expect(t, picture, 0, 0, step.eye...)
	}
}

func TestResizeStartsAgain(t *testing.T) {
	const seeded = "@group(0) @binding(1) var previous: texture_2d<f32>;" + uniform + "frame: u32;"
	player := preview.NewPlayer(device(t), width, height, preview.Moment{})
	loaded, err := trial{shader: showing(seeded, "select(textureLoad(previous, vec2i(), 0).r + 0.1, 0.5, frame == 0), 0, 0")}.load(t)
	must(t, err)
	player.Reload(t.Context(), loaded, func(*gpu.Frame) {})
	for _, step := range []struct {
		width int
		want  float64
	}{{width, 0.6}, {2 * width, 0.5}, {2 * width, 0.6}} {
		player.Resize(step.width, height)
		player.Step(0.1, preview.Hand{})
		picture, err := player.Screen.Image(t.Context())
		must(t, err)
		expect(t, picture, 0, 0, step.want)
	}
}
