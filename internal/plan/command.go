package plan

import (
	"fmt"
	"math"
)

// CheckScissor checks a scissor rectangle, which may reach past the targets.
func CheckScissor(x, y, width, height int) error {
	if width < 0 || height < 0 {
		return fmt.Errorf("the scissor rectangle (%d, %d, %d, %d) cannot have a negative side", x, y, width, height)
	}
	return nil
}

// ClampScissor returns the part of a scissor's side that lies within 0 to end. Its length is not negative.
func ClampScissor(at, length, end int) (start, count uint32) {
	if at < 0 {
		at, length = 0, max(0, at+length)
	}
	at = min(at, end)
	return uint32(at), uint32(min(length, end-at))
}

// LongestSide is above any device's maxTextureDimension2D.
const LongestSide = 1 << 20

// CheckViewport checks a viewport, for a device whose textures have sides up to some length.
func CheckViewport(x, y, width, height, near, far float32, longest int) error {
	side := float32(longest)
	fits := func(at, length float32) bool { return length <= side && -2*side <= at && at+length <= 2*side-1 }
	var rule string
	switch {
	case width < 0 || height < 0:
		rule = "a side cannot be negative"
	case !fits(x, width) || !fits(y, height):
		rule = fmt.Sprintf("a side is at most %d, and an edge at most twice that from the origin", longest)
	case !(0 <= near && near <= far && far <= 1):
		rule = fmt.Sprintf("its depths are %v to %v, but must ascend within 0 to 1", near, far)
	default:
		return nil
	}
	return fmt.Errorf("the viewport (%v, %v, %v, %v) is out of range: %s", x, y, width, height, rule)
}

// ViewportSide returns the least maxTextureDimension2D that allows a viewport.
func ViewportSide(x, y, width, height float32) int {
	return int(math.Ceil(float64(max(width, height, -x/2, -y/2, (x+width+1)/2, (y+height+1)/2))))
}
