package exampletest

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Picture is a texture on the CPU.
type Picture struct {
	Size   image.Point
	pixels []mgl32.Vec3
}

// Paint fills a picture with the colour of each pixel's centre. Places run from (0, 0) at the top left to (1, 1).
func Paint(size image.Point, color func(u, v float32) mgl32.Vec3) Picture {
	p := Picture{Size: size}
	for y := range size.Y {
		for x := range size.X {
			p.pixels = append(p.pixels, color((float32(x)+0.5)/float32(size.X), (float32(y)+0.5)/float32(size.Y)))
		}
	}
	return p
}

// At returns the nearest pixel in the picture.
func (p Picture) At(x, y int) mgl32.Vec3 {
	return p.pixels[min(max(y, 0), p.Size.Y-1)*p.Size.X+min(max(x, 0), p.Size.X-1)]
}

// Sample filters linearly, at some pixels right of and below a place.
func (p Picture) Sample(u, v, right, below float32) mgl32.Vec3 {
	x, y := u*float32(p.Size.X)+right-0.5, v*float32(p.Size.Y)+below-0.5
	left, top := Floor(x), Floor(y)
	row := func(y int) mgl32.Vec3 { return Mix(p.At(left, y), p.At(left+1, y), x-float32(left)) }
	return Mix(row(top), row(top+1), y-float32(top))
}

// Cross is the mean of four samples, some pixels away along each diagonal.
func (p Picture) Cross(u, v, d float32) mgl32.Vec3 {
	return p.Sample(u, v, d, d).Add(p.Sample(u, v, d, -d)).Add(p.Sample(u, v, -d, d)).Add(p.Sample(u, v, -d, -d)).Mul(0.25)
}

// Bounds is the least and the most that each pixel may be.
type Bounds struct{ Low, High Picture }

// Exactly leaves a picture no room.
func Exactly(p Picture) Bounds { return Bounds{p, p} }

// Then applies a filter that never makes a brighter picture come out darker.
func (b Bounds) Then(filter func(Picture) Picture) Bounds {
	return Bounds{filter(b.Low), filter(b.High)}
}

// The places of the samples in a pixel, from its centre.
var (
	OneSample   = []mgl32.Vec2{{0, 0}}
	FourSamples = []mgl32.Vec2{{-0.125, -0.375}, {0.375, -0.125}, {-0.375, 0.125}, {0.125, 0.375}}
)

// snap is how far, in pixels, a rasteriser may move an edge: Vulkan allows vertices on a grid of sixteenths.
const snap = 1.0 / 16

// Rasterize bounds the mean colour of each pixel's samples, given the colour at every place.
func Rasterize(size image.Point, samples []mgl32.Vec2, color func(u, v float32) mgl32.Vec3) Bounds {
	return RasterizeBetween(size, samples, func(u, v float32) (low, high mgl32.Vec3) {
		low = color(u, v)
		return low, low
	})
}

// RasterizeBetween is Rasterize for colours that are only known within bounds.
func RasterizeBetween(size image.Point, samples []mgl32.Vec2, color func(u, v float32) (low, high mgl32.Vec3)) Bounds {
	b, share := Bounds{High: Picture{Size: size}}, 1/float32(len(samples))
	b.Low = Paint(size, func(u, v float32) (low mgl32.Vec3) {
		var high mgl32.Vec3
		for _, sample := range samples {
			least, most := Grey(math.MaxFloat32), Grey(0)
			for _, off := range [...]mgl32.Vec2{{0, 0}, {snap, snap}, {snap, -snap}, {-snap, snap}, {-snap, -snap}} {
				p := sample.Add(off)
				darkest, brightest := color(u+p.X()/float32(size.X), v+p.Y()/float32(size.Y))
				least, most = Min(least, darkest), Max(most, brightest)
			}
			low, high = low.Add(least.Mul(share)), high.Add(most.Mul(share))
		}
		b.High.pixels = append(b.High.pixels, high)
		return low
	})
	return b
}

// Floor rounds down.
func Floor(x float32) int { return int(math.Floor(float64(x))) }

// Mix goes from a at 0 to b at 1.
func Mix(a, b mgl32.Vec3, share float32) mgl32.Vec3 { return a.Mul(1 - share).Add(b.Mul(share)) }

// Min works on each component.
func Min(a, b mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])}
}

// Max works on each component.
func Max(a, b mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])}
}
