package main

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMatchesConvolutionForAnyCount(t *testing.T) {
	now := cpu.Clock(cpu.Small, 0.5)
	want := cpu.Paint(cpu.Small, func(u, v float32) mgl32.Vec3 {
		p := mgl32.Vec2{(2*u - 1) * now.Aspect, 1 - 2*v}.Mul(5)
		centre := mgl32.Vec2{float32(cpu.Floor(p.X())) + 0.5, float32(cpu.Floor(p.Y())) + 0.5}
		radius := 0.3 + 0.15*cpu.Sin(0.8*centre.Len()-2*now.Time)
		inside := mgl32.Clamp((radius-p.Sub(centre).Len())*40, 0, 1)
		return cpu.Mix(mgl32.Vec3{0.06, 0.07, 0.12}, cpu.Hue(0.05*centre.X()+0.03*centre.Y()), inside)
	})
	for *passes = 0; *passes <= 5; *passes++ {
		t.Run(fmt.Sprint(*passes), func(t *testing.T) { cpu.Check(t, build, cpu.Exactly(want), cpu.Flat, now.Time) })
		want = cpu.Paint(cpu.Small, func(u, v float32) mgl32.Vec3 {
			if u < 0.5+0.3*cpu.Sin(0.5*now.Time) {
				return want.Sample(u, v, 0, 0)
			}
			return want.Cross(u, v, 2.5)
		})
	}
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }
