package browser

import (
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

// flag is a script for a canvas of 2 by 2 pixels: red, green, blue and white.
const flag = `(() => {
	const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
	const pixels = Uint8ClampedArray.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255);
	canvas.getContext("2d").putImageData(new ImageData(pixels, 2), 0, 0);
	return canvas;
})()`

func TestWriteImage(t *testing.T) {
	d := open(t)
	for name, script := range map[string]string{
		"canvas": "return canvas",
		"bitmap": "return createImageBitmap(canvas)",
		"data":   `return canvas.getContext("2d").getImageData(0, 0, 2, 2)`,
		"frame":  "return new VideoFrame(canvas, { timestamp: 0 })",
		"img":    "const img = new Image(); img.src = canvas.toDataURL(); await img.decode(); return img",
		"video": `const video = Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() });
			const repaint = setInterval(() => canvas.getContext("2d").drawImage(canvas, 0, 0), 10);
			await video.play();
			await new Promise(shown => video.requestVideoFrameCallback(shown));
			clearInterval(repaint);
			return video`,
	} {
		t.Run(name, func(t *testing.T) {
			r := drivertest.NewRig(t, d)
			image := must(NewImage(must(await(t.Context(), eval("async canvas => {"+script+"}").Invoke(eval(flag))))))
			target := r.Target("rgba8unorm")
			width, height := image.Size()
			r.Must(d.WriteImage(driver.TextureRegion{Texture: target.Texture, Origin: [3]int{1, 2}, Size: [3]int{width, height, 1}}, image, false))
			r.WantPicture(target, ".... .... .RG. .BW.")
		})
	}
}

func TestWriteImagePremultiplies(t *testing.T) {
	d := open(t)
	r, image := drivertest.NewRig(t, d), must(NewImage(eval("new ImageData(Uint8ClampedArray.of(255, 0, 0, 0), 1)")))
	target := r.Target("rgba8unorm")
	to := driver.TextureRegion{Texture: target.Texture, Size: [3]int{1, 1, 1}}
	for premultiplied, want := range map[bool]byte{false: 255, true: 0} {
		r.Must(d.WriteImage(to, image, premultiplied))
		out, got := readable(d, 4), make([]byte, 4)
		r.Must(d.Submit(&driver.List{Copies: []driver.Copy{{FromTexture: to, To: out}}, Commands: []driver.Command{{Op: driver.CopyTextureToBuffer}}}))
		r.Must(d.ReadBuffer(t.Context(), out, got))
		if got[0] != want {
			t.Errorf("premultiplied is %t, and a clear red arrives as %v", premultiplied, got)
		}
	}
}

func TestImageWithNoPicture(t *testing.T) {
	if width, height := must(NewImage(eval("document.createElement('video')"))).Size(); width != 0 || height != 0 {
		t.Errorf("a video with no source is %d by %d", width, height)
	}
	for _, script := range []string{"null", "'#clip'", "document.body"} {
		_, err := NewImage(eval(script))
		wantError(t, err, "is not a video")
	}
}
