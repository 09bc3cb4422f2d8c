package runtime_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
)

// stuck is a device whose earlier work never ends, so that a real submission would not return.
type stuck struct {
	driver.Device
	submissions *int
}

func (s stuck) WaitToSubmit(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func (s stuck) Submit(list *driver.List) error {
	*s.submissions++
	return s.Device.Submit(list)
}

func TestAReadWaitsForEarlierWorkOnlyUntilItsDeadline(t *testing.T) {
	submissions := 0
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: stuck{testenv.Device(t, testDriver), &submissions}})
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	group, array, screen := newGlazeGroup(dev), gpu.NewArray[uint32](dev, 1), gpu.NewOffscreen(dev, 1, 1)
	if err := compile(t, filledScreen(dev)).Render(screen); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	before := submissions
	second := func(_ any, err error) error { return err }
	for what, err := range map[string]error{
		"a buffer": second(group.Glaze.Read(ctx)), "an array": second(array.Read(ctx)), "into a slice": array.ReadInto(ctx, make([]uint32, 1)),
		"texels": second(group.Grain.Read(ctx)), "pixels": second(group.Grain.Pixels(ctx)), "the screen": second(screen.Image(ctx)),
	} {
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("reading %s returned %v", what, err)
		}
	}
	if submissions != before {
		t.Errorf("the reads made %d submissions", submissions-before)
	}
}

// On Metal, a mesh's buffers and those in the groups of the vertex stage share their slots.
func TestBuffersOfTheVertexStageShareALimit(t *testing.T) {
	for limit, want := range map[int64]string{1: "1 buffers of the mesh and 1 in its groups, over this device's 1 in all", 2: ""} {
		dev, err := gpu.Open(t.Context(), testenv.Opened{Device: &limited{testenv.Device(t, testDriver), desc.Limits{"maxBuffersInVertexStage": limit}}})
		if err != nil {
			t.Fatal(err)
		}
		g := gpu.NewGraph(dev)
		pass := gpu.NewPass(g, "squares", model.ColorTargets{Color: g.Screen()})
		single, square := model.NewSingle(pass, newGlazeGroup(dev)), newSquare(dev)
		pass.OnDraw(func() { single.Draw(square, model.Place{}) })
		frame, err := g.Compile(t.Context())
		if err == nil {
			err = frame.Render(gpu.NewOffscreen(dev, 1, 1))
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("with the limit %d the error is %v, want %q", limit, err, want)
		}
		dev.Close()
	}
}
