package diagnose_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/black/gen"
)

// By the tenth frame, the scene's draws are a bundle and the other passes are replayed.
func TestADiagnosisIsOneRenderingAmongOthers(t *testing.T) {
	s := newScene(open(t, testDriver))
	var swarm gpu.Array[gen.Particle]
	s.before = func() { swarm = steer(s, gen.Particle{Speed: [2]float32{1, 0}}) }
	s.draw = func(solid gen.Solid) {
		for range 50 {
			solid.Variant(gpu.CullNone).Draw(s.mesh, s.model)
			solid.Draw(s.mesh, s.model)
		}
	}
	frame := s.compile(t)
	picture := func(frames int) []byte {
		for range frames {
			must(t, frame.Render(s.screen))
		}
		image, err := s.screen.Image(t.Context())
		must(t, err)
		return image.Pix
	}
	before := picture(10)
	mistake{}.check(t, s.diagnose(t, frame))
	s.group.Camera.Set(gen.Camera{Projection: s.camera.Projection, View: mgl32.Translate3D(50, 0, -3)})
	mistake{want: []string{`invisible scene: .*out of view`}}.check(t, s.diagnose(t, frame))
	s.group.Camera.Set(s.camera)
	if !bytes.Equal(picture(0), before) || !bytes.Equal(picture(1), before) {
		t.Error("a diagnosis changed the surface, or the next frame")
	}
	got, err := swarm.Read(t.Context())
	must(t, err)
	if got[0].Age != 13 {
		t.Errorf("the simulation made %v steps in 11 frames and 2 diagnoses", got[0].Age)
	}
}

// Only the last of the changes of pipeline shows, after a query set is used up.
func TestMoreChangesOfPipelineThanQueries(t *testing.T) {
	s := newScene(open(t, testDriver))
	s.draw = func(solid gen.Solid) {
		away := gen.Model{Transform: mgl32.Translate3D(99, 0, 0)}
		for range driver.MaxQueries / 2 {
			solid.Draw(s.mesh, away)
			solid.Variant(gpu.CullNone).Draw(s.mesh, away)
		}
		solid.Draw(s.mesh, s.model)
	}
	mistake{}.check(t, s.diagnose(t, s.compile(t)))
}

func TestAFrameWithNoScreen(t *testing.T) {
	s := newScene(open(t, testDriver))
	steer(s, gen.Particle{})
	frame, err := s.g.Compile(t.Context())
	must(t, err)
	defer frame.Close()
	report, err := diagnose.Frame(t.Context(), frame, (*gpu.Offscreen)(nil))
	must(t, err)
	mistake{want: []string{`NaN steer: .*particles.Speed`}}.check(t, report)
}

func TestRequestsWaitForARender(t *testing.T) {
	s := newScene(open(t, testDriver))
	s.draw = func(solid gen.Solid) { s.pass.Query(0, func() { solid.Draw(s.mesh, s.model) }) }
	frame := s.compile(t)
	request := s.pass.VisibleLater()
	mistake{}.check(t, s.diagnose(t, frame))
	must(t, frame.Render(s.screen))
	if visible, err := request.Wait(t.Context()); err != nil || !slices.Equal(visible, []bool{true}) {
		t.Errorf("the query gives %v, %v", visible, err)
	}
}

func TestErrors(t *testing.T) {
	s := newScene(open(t, testDriver))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.draw = func(solid gen.Solid) { cancel(); solid.Draw(s.mesh, s.model) }
	frame := s.compile(t)
	if _, err := diagnose.Frame(t.Context(), nil, s.screen); err == nil {
		t.Error("a nil frame is no error")
	}
	if _, err := diagnose.Frame(t.Context(), frame, gpu.NewOffscreen(s.dev, 0, 0)); err == nil {
		t.Error("a surface with no pixels is no error")
	}
	if _, err := diagnose.Frame(ctx, frame, s.screen); !errors.Is(err, context.Canceled) {
		t.Errorf("a context that ends meanwhile gives %v", err)
	}
	mistake{}.check(t, s.diagnose(t, frame))
	frame.Close()
	if _, err := diagnose.Frame(t.Context(), frame, s.screen); !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("a closed frame gives %v", err)
	}
}
