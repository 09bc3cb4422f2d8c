//go:build !js

package exampletest

import (
	"image"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
)

// Meshes allows also for facets that are thinner than a pixel, in a Small picture.
const Meshes Tolerance = 30

// onCanvas returns nil, since only a browser has one.
func onCanvas(*testing.T, image.Point, func(gpu.Surface)) *image.RGBA { return nil }
