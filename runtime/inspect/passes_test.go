//go:build !js

package inspect_test

import (
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/inspected/gen"
	"github.com/wgslgen/wgslgen/runtime/reload"
)

type listedPass struct {
	Name, Kind, Dropped string
	On                  bool
	Writes, Reads       []struct{ Name string }
	Milliseconds        *float64
}

func (r *rig) passes() []listedPass {
	r.Helper()
	return decoded[struct{ Passes []listedPass }](r, "GET frame.json").Passes
}

func TestPassesInOrder(t *testing.T) {
	r := newRig(t)
	gen.AddIds(r.g, gpu.NewTarget(r.g, "unread", gpu.RG32Sint))
	r.addChain()
	r.start()
	var got []string
	for _, p := range r.passes() {
		line, _, _ := strings.Cut(p.Name, " (rig_test.go:")
		for _, use := range slices.Concat(p.Reads, p.Writes) {
			line += " " + use.Name
		}
		got = append(got, line)
		if runs := p.Name != "ids"; runs != (p.Dropped == "") || (runs && r.dev.Info().Has("timestamp-query")) != (p.Milliseconds != nil) {
			t.Errorf("%s is dropped as %q, and has the time %v", line, p.Dropped, p.Milliseconds)
		}
	}
	if want := []string{"ids unread", "ramp look a", "invert #1 a b", "invert #2 b c", "invert #3 c screen"}; !slices.Equal(got, want) {
		t.Errorf("the passes are %q, want %q", got, want)
	}
	if got := r.ask("GET plan.txt"); !strings.Contains(got, "invert") || got != r.frame.Describe() {
		t.Errorf("the plan is\n%s\nwant\n%s", got, r.frame.Describe())
	}
}

// Making mip levels takes a WebGPU pass for each level, and a clear takes none.
func TestEachKindOfPassHasItsOwnTime(t *testing.T) {
	r := newRig(t)
	chain := gpu.NewTarget(r.g, "chain", gpu.RGBA16Float, gpu.Mips(gpu.AllMips))
	gen.AddRamp(r.g, gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}, chain.Mip(0))
	gpu.AddMips(r.g, "levels", chain)
	gpu.AddClear(r.g, "wipe", gpu.NewArray[uint32](r.dev, 1))
	gen.AddInvert(r.g, gen.SourceGroup{Source: chain}, r.g.Screen())
	r.start()
	var kinds []string
	for _, p := range r.passes() {
		kinds = append(kinds, p.Kind)
		if timed := p.Kind != "clear" && r.dev.Info().Has("timestamp-query"); timed != (p.Milliseconds != nil) {
			t.Errorf("%s has the time %v", p.Name, p.Milliseconds)
		}
	}
	if want := []string{"render", "mips", "clear", "render"}; !slices.Equal(kinds, want) {
		t.Errorf("the kinds are %q, want %q", kinds, want)
	}
}

func TestSwitch(t *testing.T) {
	r := newRig(t)
	r.addChain()
	cover := r.addSheet(r.g.Screen())
	r.start()
	r.expectBlue(178)
	r.ask("POST switch?pass=sheet&to=off")
	r.expectBlue(191)
	if cover.Enabled() || r.passes()[4].On {
		t.Error("the pass still counts as switched on")
	}
	r.ask("POST switch?pass=5&to=on")
	r.expectBlue(178)
	r.refuses("POST switch?pass=6&to=off", http.StatusNotFound, "it has 1 to 5")
	r.refuses("POST switch?pass=5", http.StatusBadRequest, "to=on or to=off")
}

// The rig fails the test if Render does.
func TestNoSwitchBreaksTheProgram(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	for _, pass := range []string{"4", "3", "2", "1"} {
		r.send(r.newRequest("POST switch?to=off&pass=" + pass))
		r.render()
	}
}

func TestPrintsOfAPixel(t *testing.T) {
	r := newRig(t)
	full, half := gpu.NewTarget(r.g, "full", gpu.RGBA16Float), gpu.NewTarget(r.g, "half", gpu.RGBA16Float, gpu.Scale(0.5))
	gen.AddRamp(r.g, gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}, full)
	gen.AddInvert(r.g, gen.SourceGroup{Source: full}, half)
	gen.AddInvert(r.g, gen.SourceGroup{Source: half}, r.g.Screen())
	r.start()
	type line struct {
		Pass, Line int
		File, Text string
		Failed     bool
		Source     []string
	}
	source := []string{"fn ramp(@builtin(position) at: vec4f) -> @location(0) vec4f {", "    let pixel = floor(at.xy);", "    //wgslgen:print pixel.x + pixel.y", "    //wgslgen:assert pixel.x < 4"}
	want := []line{
		{1, 15, "ramp.wgsl", `pass "ramp", pixel (6, 1): pixel.x + pixel.y = 7`, false, source[:3]},
		{1, 16, "ramp.wgsl", `pass "ramp", pixel (6, 1): assertion failed: pixel.x < 4, with pixel.x = 6`, true, source[1:]},
	}
	if diff := cmp.Diff(want, decoded[[]line](r, "GET prints.json?x=6&y=1&after=1")); diff != "" {
		t.Error(diff)
	}
	// The assertion holds here, and the smaller target has this spot at another pixel.
	lines := decoded[[]line](r, "GET prints.json?name=screen&x=2&y=3")
	ends := []string{"pixel (2, 3): pixel.x + pixel.y = 5", "pixel (1, 1): texel.r = 0.09375", "pixel (2, 3): texel.r = 0.90625"}
	if !slices.EqualFunc(lines, ends, func(l line, end string) bool { return strings.HasSuffix(l.Text, end) }) {
		t.Errorf("the lines are %+v, want them to end in %q", lines, ends)
	}
}

func TestDiagnose(t *testing.T) {
	r := newRig(t)
	look := gpu.NewBuffer[gen.Look](r.dev)
	gen.AddRamp(r.g, gen.LookGroup{Look: look}, r.g.Screen())
	r.start()
	findings := decoded[[]struct{ Pass, Symptom string }](r, "POST diagnose")
	if len(findings) == 0 || findings[0].Pass != "ramp" || !strings.Contains(findings[0].Symptom, `"look" was never set`) {
		t.Errorf("the findings are %+v", findings)
	}
	look.Set(plainLook)
	if got := r.ask("POST diagnose"); got != "[]\n" {
		t.Errorf("a sound frame has the findings %s", got)
	}
}

func TestErrorsShowUntilTheyAreMended(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	r.server.Report("level", errors.New("no such map"))
	r.expect("GET status.json", "errors", `["no such map"]`)
	r.server.Report("level", nil)

	dir := t.TempDir()
	r.must(os.CopyFS(dir, os.DirFS("../internal/fixture/inspected/shaders")))
	sound, err := os.ReadFile(dir + "/ramp.wgsl")
	r.must(err)
	r.must(reload.WatchFunc(t.Context(), r.dev, dir, func(string, error) {}))
	for _, save := range []struct{ source, want string }{
		{strings.Replace(string(sound), "look.gain", "look.gian", 1), "gian"},
		{string(sound), `"errors":[]`},
	} {
		testenv.WriteFiles(t, dir, map[string]string{"ramp.wgsl": save.source})
		for deadline := time.Now().Add(time.Minute); !strings.Contains(r.ask("GET status.json"), save.want); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the status is %s, want it to have %s", r.ask("GET status.json"), save.want)
			}
		}
	}
}
