package runtime_test

import (
	"syscall/js"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/browser"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/recipes/gen"
)

func TestAVideoFrameReachesAnExternalBinding(t *testing.T) {
	r := &rig{T: t, dev: open(t), ledger: &ledger{}}
	r.reset()
	imageOf := func(script string) browser.Image {
		image, err := browser.NewImage(js.Global().Call("eval", script))
		must(t, err)
		return image
	}
	frame := imageOf(`new VideoFrame(Uint8Array.of(255,0,0,255, 255,0,0,255, 0,255,0,255, 0,255,0,255),
		{ format: "RGBA", codedWidth: 4, codedHeight: 1, timestamp: 0 })`)
	clip := gpu.NewTexture(r.dev, "clip", gpu.RGBA8Unorm, 4, 1, gpu.Mips(2))
	gen.AddVideo(r.g, gen.VideoGroup{Clip: clip}, r.g.Screen())
	clip.WriteExternal(imageOf("document.createElement('video')"))
	r.shows("....")
	clip.WriteExternal(frame)
	r.shows("RRGG")
	r.holds(clip.Mip(1), "RG")
	clip.Rect(1, 0, 1, 1).WriteExternal(imageOf("new ImageData(Uint8ClampedArray.of(0, 0, 255, 255), 1)"))
	r.shows("RBGG")
	flipped := gpu.NewTexture(r.dev, "flipped", gpu.RGBA8Unorm, 1, 2, gpu.FlipY())
	flipped.WriteExternal(imageOf("new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 255, 255), 1)"))
	r.holds(flipped, "B/R")
	clip.Mip(1).WriteExternal(frame)
	wantError(t, clip.Err(), `the image is 4 × 1, but "clip" is 2 × 1`)
}
