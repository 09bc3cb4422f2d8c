//go:build linux && cgo && !wayland && (amd64 || arm64)

package window_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/window"
)

// showBoth is the recipe that the docs quote.
func showBoth(ctx context.Context, leftGraph, rightGraph *gpu.Graph, opened func(left, right *window.Window)) error {
	left, err := window.Open("Left", 320, 240)
	if err != nil {
		return err
	}
	defer left.Close()
	right, err := window.Open("Right", 200, 200)
	if err != nil {
		return err
	}
	defer right.Close()
	opened(left, right)

	leftFrame, leftErr := leftGraph.Compile(ctx)
	rightFrame, rightErr := rightGraph.Compile(ctx)
	err = errors.Join(leftErr, rightErr)
	for err == nil && left.Poll() && right.Poll() {
		err = errors.Join(leftFrame.Render(left), rightFrame.Render(right))
	}
	return err
}

func TestRecipeForTwoWindows(t *testing.T) {
	device := testenv.Device(t, native.Driver{})
	display := testenv.OnDisplay(t)
	if display == nil {
		return
	}
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: device})
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	leftGraph, rightGraph := gpu.NewGraph(dev), gpu.NewGraph(dev)
	gpu.AddCopy(leftGraph, "red", leftGraph.Screen(), gpu.NewColorTexture(dev, 1, 0, 0, 1))
	gpu.AddCopy(rightGraph, "blue", rightGraph.Screen(), gpu.NewColorTexture(dev, 0, 0, 1, 1))

	shown, deadline := false, time.Now().Add(20*time.Second)
	err = showBoth(t.Context(), leftGraph, rightGraph, func(left, right *window.Window) {
		left.GLFW().SetPos(0, 0)
		right.GLFW().SetPos(400, 0)
		gpu.AddUpload(leftGraph, "watch", gpu.NewBuffer[uint32](dev), func() { // this runs in each frame
			shot := display.Screenshot(t)
			shown = shot.RGBAAt(319, 239).R == 255 && shot.RGBAAt(599, 199).B == 255
			right.GLFW().SetShouldClose(shown || time.Now().After(deadline))
		})
	})
	if err != nil || !shown {
		t.Errorf("the loop ends with %v; both windows were filled: %t", err, shown)
	}
}
