package exampletest

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// Spot is a point to light, by the formulas of shaders/common/lighting.wgsl.
type Spot struct {
	Position, Normal, ToEye, Albedo mgl32.Vec3
	Gloss                           float32
}

func (s Spot) lit(color, toLight mgl32.Vec3) mgl32.Vec3 {
	facing := s.Normal.Dot(toLight)
	if facing <= 0 {
		return mgl32.Vec3{}
	}
	tightness := pow(2, 1+7*s.Gloss)
	highlight := pow(max(s.Normal.Dot(s.ToEye.Add(toLight).Normalize()), 0), tightness) * tightness * 0.02 * s.Gloss
	return times(color, s.Albedo.Add(Grey(highlight))).Mul(facing)
}

// Lamplight is what the eye gets from point lights.
func (s Spot) Lamplight(lights []gen.Light) (sum mgl32.Vec3) {
	for _, light := range lights {
		toLight := mgl32.Vec3(light.Position).Sub(s.Position)
		if fade := 1 - toLight.LenSqr()/(light.Range*light.Range); fade > 0 {
			sum = sum.Add(s.lit(light.Color, toLight.Normalize()).Mul(fade * fade / (toLight.LenSqr() + 0.25)))
		}
	}
	return sum
}

// Skylight is what the eye gets from all around.
func (s Spot) Skylight() mgl32.Vec3 {
	return times(s.Albedo, Mix(mgl32.Vec3{0.20, 0.13, 0.10}, mgl32.Vec3{0.16, 0.22, 0.36}, 0.5+0.5*s.Normal.Y()))
}

// Sunlight is what the eye gets from the sun, with nothing in its way.
func (s Spot) Sunlight(toSun mgl32.Vec3) mgl32.Vec3 { return s.lit(mgl32.Vec3{1.5, 1.15, 0.75}, toSun) }

// Display tone maps, as shaders/common/color.wgsl does.
func Display(light mgl32.Vec3) mgl32.Vec3 {
	for i, x := range light {
		light[i] = pow(min(x*(2.51*x+0.03)/(x*(2.43*x+0.59)+0.14), 1), 1/2.2)
	}
	return light
}

// Tonemap displays a whole picture.
func Tonemap(hdr Picture) Picture {
	return Paint(hdr.Size, func(u, v float32) mgl32.Vec3 { return Display(hdr.Sample(u, v, 0, 0)) })
}

// Develop displays a picture with its glare, as shaders/post.wgsl does.
func Develop(hdr, glare Picture) Picture {
	return Paint(hdr.Size, func(u, v float32) mgl32.Vec3 {
		return Display(hdr.Sample(u, v, 0, 0).Add(glare.Sample(u, v, 0, 0).Mul(0.5)))
	})
}

// Hue is the colour wheel of shaders/common/color.wgsl.
func Hue(turn float32) mgl32.Vec3 {
	return Grey(0.55).Add(mgl32.Vec3{scene.Cos(turn), scene.Cos(turn - 1.0/3), scene.Cos(turn - 2.0/3)}.Mul(0.45))
}

// Grey has three equal components.
func Grey(x float32) mgl32.Vec3 { return mgl32.Vec3{x, x, x} }

// Sin takes radians.
func Sin(x float32) float32 { return float32(math.Sin(float64(x))) }

// Exp is e to the x.
func Exp(x float32) float32 { return pow(math.E, x) }

func pow(x, y float32) float32 { return float32(math.Pow(float64(x), float64(y))) }

func times(a, b mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }
