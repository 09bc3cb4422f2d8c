//go:build !js

package exampletest

import (
	"image"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
)

// onCanvas returns nil, since only a browser has one.
func onCanvas(*testing.T, image.Point, func(gpu.Surface)) *image.RGBA { return nil }
