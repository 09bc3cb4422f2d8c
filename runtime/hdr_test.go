package runtime_test

import (
	"fmt"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// brightScreen is a surface that has HDR, and draws to a texture.
type brightScreen struct {
	*gpu.Offscreen
	texture colorTex
}

func (*brightScreen) HasHDR(driver.Device) bool { return true }

func (s *brightScreen) Acquire(on driver.Device, f desc.Format, _, _ int) (driver.Handle, error) {
	if f != driver.HDRFormat {
		return 0, fmt.Errorf("the surface is asked for %s", f)
	}
	return on.CreateView(driver.View{Texture: s.texture.Handle(), Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 1, Layers: 1})
}

func TestHDRIsUsedWhereTheSurfaceHasIt(t *testing.T) {
	r := newRig(t)
	bright := &brightScreen{texture: gpu.NewTexture(r.dev, "display", gpu.RGBA16Float, 4, 1), Offscreen: r.screen}
	for _, surface := range []gpu.Surface{r.screen, bright} {
		r.reset()
		r.equal("whether the screen is HDR", r.g.HDR(surface), surface == bright)
		r.g.SRGB() // as a frame file's constructor does
		gpu.AddCopy(r.g, "present", r.g.Screen(), gpu.NewColorTexture(r.dev, 4, 0.25, 0, 1))
		r.render()
		shot, err := r.screen.Image(t.Context())
		must(t, err)
		r.near([]float32{float32(shot.Pix[0]), float32(shot.Pix[1])}, 1, 255, 137)
	}
	must(t, r.try(bright))
	r.equal("the display", r.pixels(bright.texture)[0], rgba{4, 0.25, 0, 1})
}
