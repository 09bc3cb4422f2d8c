package main

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMatchesHistoryAndMipChain(t *testing.T) {
	size, times := image.Pt(128, 72), []float32{0.25, 0.5, 0.625}
	trails := cpu.Paint(size, func(_, _ float32) mgl32.Vec3 { return mgl32.Vec3{} }) // the resize cleared it
	now := cpu.Clock(size, 0)
	for _, time := range times {
		now.Time, now.Step = time, time-now.Time
		trails = fly(trails, now)
	}
	cpu.Check(t, build, cpu.Exactly(cpu.Develop(trails, glare(trails, 6))), cpu.Flat, times...)
}

func fly(before cpu.Picture, now gen.Clock) cpu.Picture {
	comet := func(turn, time float32) mgl32.Vec2 {
		return mgl32.Vec2{0.8 * now.Aspect * cpu.Sin(0.9*time+2*math.Pi*turn), 0.75 * cpu.Sin(1.7*time+6*math.Pi*turn)}
	}
	return cpu.Paint(before.Size, func(u, v float32) mgl32.Vec3 {
		light := before.At(int(u*float32(before.Size.X)), int(v*float32(before.Size.Y))).Mul(cpu.Exp(-3.5 * now.Step))
		for i := range gen.CometCount {
			turn := float32(i) / gen.CometCount
			head := comet(turn, now.Time)
			tail, p := comet(turn, now.Time-now.Step).Sub(head), mgl32.Vec2{(2*u - 1) * now.Aspect, 1 - 2*v}.Sub(head)
			along := mgl32.Clamp(p.Dot(tail)/tail.LenSqr(), 0, 1)
			inside := max(1-p.Sub(tail.Mul(along)).Len()/0.03, 0)
			for c, hue := range cpu.Hue(turn) {
				light[c] = max(light[c], 24*hue*hue*hue*inside*inside*cpu.Exp(-3.5*along*now.Step))
			}
		}
		return light
	})
}

// glare returns the level below a picture, with the smaller ones mixed into it.
func glare(above cpu.Picture, levels int) cpu.Picture {
	level := cpu.Paint(above.Size.Div(2), func(u, v float32) mgl32.Vec3 { return above.Cross(u, v, 1) })
	if levels == 1 {
		return level
	}
	below := glare(level, levels-1)
	return cpu.Paint(level.Size, func(u, v float32) mgl32.Vec3 {
		return cpu.Mix(level.Sample(u, v, 0, 0), below.Cross(u, v, 1), 0.65)
	})
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }
