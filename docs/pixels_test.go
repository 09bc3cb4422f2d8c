//go:build !js

package docs

import (
	"image"
	"math"
	"testing"

	m "github.com/go-gl/mathgl/mgl64"
)

// A probe is a place on the screen, from 0 to 1, and the colour that it should show.
type probe struct {
	uv    m.Vec2
	color m.Vec3
}

// steps works out some pixels of each step of the tutorial on the CPU.
var steps = [][]probe{
	{
		{m.Vec2{0.5, 0.5}, m.Vec3{0.5, 0.25, 0.25}},
		{m.Vec2{0.425, 0.7}, m.Vec3{0.25, 0.5, 0.25}},
		{m.Vec2{0.1, 0.1}, m.Vec3{}},
	},
	probes(sunlit, func(p probe) m.Vec3 { return p.color }),
	probes(sunlit, post),
	probes(lamplit, post),
}

// A spot is a point of the scene that the camera sees.
type spot struct{ at, normal, albedo m.Vec3 }

var spots = []spot{
	{m.Vec3{0, 2, 0}, m.Vec3{0, 1, 0}, m.Vec3{0.9, 0.9, 0.9}},
	{m.Vec3{1, 1, 0}, m.Vec3{1, 0, 0}, m.Vec3{0.9, 0.9, 0.9}}, // in front of the floor, which is drawn later
	{m.Vec3{-3, 0.5, 1.5}, m.Vec3{0, 0, 1}, m.Vec3{0.9, 0.3, 0.2}},
	{m.Vec3{3, 2, -0.5}, m.Vec3{0, 0, 1}, m.Vec3{0.2, 0.5, 0.9}},
	{m.Vec3{1, 0, 3}, m.Vec3{0, 1, 0}, m.Vec3{0.5, 0.5, 0.5}},
}

func probes(light func(spot) m.Vec3, finish func(probe) m.Vec3) []probe {
	camera := m.Perspective(0.7, 16.0/9, 1, 50).Mul4(m.LookAt(4, 5, 9, 0, 0.5, 0, 0, 1, 0))
	list := []probe{{uv: m.Vec2{0.02, 0.02}}} // the sky
	for _, s := range spots {
		clip := m.TransformCoordinate(s.at, camera)
		p := probe{m.Vec2{(1 + clip.X()) / 2, (1 - clip.Y()) / 2}, m.Diag3(s.albedo).Mul3x1(light(s))}
		for i, linear := range finish(p) {
			p.color[i] = 1.055*math.Pow(linear, 1/2.4) - 0.055 // sRGB, which is this curve above 0.003
		}
		list = append(list, p)
	}
	return list
}

func sunlit(s spot) m.Vec3 {
	return m.Vec3{1, 1, 1}.Mul(0.1 + s.normal.Dot(m.Vec3{0.36, 0.8, 0.48}))
}

func lamplit(s spot) m.Vec3 {
	light := m.Vec3{0.02, 0.02, 0.02}
	for _, lamp := range [][2]m.Vec3{{{-1.5, 1.2, 2.8}, {9, 4, 1}}, {{3, 0.8, 1.2}, {1, 4, 8}}, {{0, 4, -1}, {4, 4, 4}}} {
		to := lamp[0].Sub(s.at)
		light = light.Add(lamp[1].Mul(max(0, s.normal.Dot(to)) / math.Pow(to.Len(), 3)))
	}
	return light
}

func post(p probe) m.Vec3 {
	c := p.color.Mul(1 - p.uv.Sub(m.Vec2{0.5, 0.5}).LenSqr())
	return m.Vec3{c[0] / (1 + c[0]), c[1] / (1 + c[1]), c[2] / (1 + c[2])}
}

func checkStep(t *testing.T, step int, picture image.Image) {
	t.Helper()
	size := picture.Bounds().Size()
	for _, p := range steps[step] {
		x, y := int(p.uv.X()*float64(size.X)), int(p.uv.Y()*float64(size.Y))
		r, g, b, _ := picture.At(x, y).RGBA()
		if got := (m.Vec3{float64(r), float64(g), float64(b)}).Mul(1.0 / 0xffff); got.Sub(p.color).Len() > 3.0/255 {
			t.Errorf("step %d: the pixel (%d, %d) is %.3f; want %.3f", step+1, x, y, got, p.color)
		}
	}
}
