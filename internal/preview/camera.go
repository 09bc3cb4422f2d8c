package preview

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Camera looks at the origin, with y up. With both angles at zero, it is on the positive z axis.
type Camera struct {
	Yaw, Pitch float64 // in degrees: towards positive x, and upwards
	Distance   float64
}

// DefaultCamera shows three sides of the cube.
var DefaultCamera = Camera{Yaw: 30, Pitch: 20, Distance: 5}

// The camera's lens.
const (
	fieldOfView = 45 // degrees, from top to bottom
	near, far   = 0.1, 100
)

// The limits of an orbit. The camera stops short of the poles, where it would have no up.
const (
	MaxPitch                 = 89
	minDistance, maxDistance = 2 * near, far / 2
)

// Orbit returns the camera after a drag, in heights of the screen, and some turns of the wheel.
func (c Camera) Orbit(right, down, turns float64) Camera {
	c.Yaw, c.Pitch = c.Yaw-180*right, mgl64.Clamp(c.Pitch+180*down, -MaxPitch, MaxPitch)
	if turns != 0 {
		c.Distance = mgl64.Clamp(c.Distance*math.Pow(1.1, turns), minDistance, maxDistance)
	}
	return c
}

func (c Camera) eye() mgl64.Vec3 {
	yaw, pitch := mgl64.DegToRad(c.Yaw), mgl64.DegToRad(c.Pitch)
	return mgl64.Vec3{math.Sin(yaw) * math.Cos(pitch), math.Sin(pitch), math.Cos(yaw) * math.Cos(pitch)}.Mul(c.Distance)
}

func (c Camera) view() mgl64.Mat4 { return mgl64.LookAtV(c.eye(), mgl64.Vec3{}, mgl64.Vec3{0, 1, 0}) }

// projection gives depths from 0 at the near plane to 1 at the far one, or the reverse.
func projection(aspect float64, reversed bool) mgl64.Mat4 {
	half := 0.5 // mathgl's depths run from -1 to 1
	if reversed {
		half = -0.5
	}
	return mgl64.Translate3D(0, 0, 0.5).Mul4(mgl64.Scale3D(1, 1, half)).Mul4(mgl64.Perspective(mgl64.DegToRad(fieldOfView), aspect, near, far))
}
