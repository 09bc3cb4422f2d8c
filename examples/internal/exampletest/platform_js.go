package exampletest

import (
	"fmt"
	"image"
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/browser"
)

// Meshes allows also for facets that are thinner than a pixel, in a Small picture.
// SwiftShader's grid of sixteenths of a pixel flattens or flips many of them.
const Meshes Tolerance = 140

// onCanvas returns what the page shows of a new canvas, after play has rendered to it.
func onCanvas(t *testing.T, size image.Point, play func(gpu.Surface)) *image.RGBA {
	element := browsertest.Canvas(t, fmt.Sprintf("width: %dpx; height: %dpx", size.X, size.Y))
	defer element.Call("remove")
	canvas, err := browser.NewCanvas(element)
	must(t, err)
	play(canvas)
	return browsertest.Screenshot(t, element)
}
