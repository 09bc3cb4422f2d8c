package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/internal/scene"
	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// spread is the tangent of half the angle that the screen's shorter side covers.
const spread = 0.36

var (
	up    = mgl32.Vec3{0, 1, 0}
	toSun = mgl32.Vec3{-0.55, 0.65, 0.4}.Normalize()
	// jitters is where in a pixel each of eight frames looks: the standard places of eight samples.
	jitters = [...]mgl32.Vec2{{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}} // in sixteenths
)

// camera orbits the origin. Its angles are in whole turns.
type camera struct {
	around, above, distance float32
	frames                  int
	before                  mgl32.Mat4 // the last frame's view and projection, without jitter
}

// newCamera stands as near as it can to a box about the origin, with all of it on a screen that is 3 wide and 2 high.
func newCamera(corner mgl32.Vec3) camera {
	c := camera{around: 0.07, above: 0.055, distance: 1}
	view := mgl32.LookAtV(mgl32.Vec3{}, c.eye().Mul(-1), up)
	for i := range 8 {
		p := mgl32.TransformCoordinate(mgl32.Vec3{corner[0] * float32(i&1*2-1), corner[1] * float32(i&2-1), corner[2] * float32(i&4/2-1)}, view)
		c.distance = max(c.distance, p.Z()+max(p.X()/1.5, p.Y(), -p.X()/1.5, -p.Y())/spread)
	}
	return c
}

func (c *camera) orbit(drag mgl32.Vec2, scroll float32) {
	c.around -= drag.X()
	c.above = mgl32.Clamp(c.above+drag.Y()/2, -0.24, 0.24)
	c.distance = mgl32.Clamp(c.distance*float32(math.Pow(0.9, float64(scroll))), 0.02, 20)
}

func (c *camera) eye() mgl32.Vec3 {
	return scene.Around(c.around, scene.Cos(c.above), scene.Sin(c.above)).Mul(c.distance)
}

// next returns the view for a new frame.
func (c *camera) next(size gpu.Size, jittered bool) gen.View {
	pixels := mgl32.Vec2{float32(size.Width), float32(size.Height)}
	reach := pixels.Mul(spread / min(pixels.X(), pixels.Y())) // of the screen, one unit ahead
	near := c.distance / 100
	// Depth is near/distance, which spreads a float's precision evenly, and needs no far plane.
	projection := mgl32.Mat4{0: 1 / reach.X(), 5: 1 / reach.Y(), 11: -1, 14: near}
	now := projection.Mul4(mgl32.LookAtV(c.eye(), mgl32.Vec3{}, up))
	if c.frames == 0 {
		c.before = now
	}
	jitter := mgl32.Ident4()
	if offset := jitters[c.frames%len(jitters)].Mul(2.0 / 16); jittered {
		jitter = mgl32.Translate3D(offset.X()/pixels.X(), offset.Y()/pixels.Y(), 0)
	}
	view := gen.View{ViewProjection: jitter.Mul4(now), Before: jitter.Mul4(c.before), Eye: c.eye(), ToSun: toSun, OcclusionReach: c.distance / 25}
	view.Inverse = mgl32.Mat4(view.ViewProjection).Inv()
	c.frames, c.before = c.frames+1, now

	// The cascades split the depths that the model can have, each deeper than the last by one factor.
	from, to := max(c.distance-1, c.distance/4), c.distance+1
	factor := float32(math.Pow(float64(to/from), 1.0/gen.Cascades))
	for i := range view.Cascades {
		view.Cascades[i] = c.cascade(from, from*factor, reach.Len())
		from *= factor
	}
	return view
}

// cascade returns the sun's projection of a ball around a slice of the view, or around the whole model if that is smaller.
func (c *camera) cascade(from, to, reach float32) mgl32.Mat4 {
	const whole = 1.05
	centre, radius := c.eye().Mul(1-(from+to)/2/c.distance), mgl32.Vec2{(to - from) / 2, to * reach}.Len()
	if radius > whole {
		centre, radius = mgl32.Vec3{}, whole
	}
	sun := mgl32.LookAtV(toSun.Mul(2), mgl32.Vec3{}, up)
	// Moving by whole texels keeps the shadows' edges from crawling.
	texel := 2 * radius / shadowSize
	snap := func(x float32) float32 { return texel * float32(math.Round(float64(x/texel))) }
	at := mgl32.TransformCoordinate(centre, sun)
	return mgl32.Scale3D(1/radius, 1/radius, -1.0/4).Mul4(mgl32.Translate3D(-snap(at.X()), -snap(at.Y()), 0)).Mul4(sun)
}
