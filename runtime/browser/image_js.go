package browser

import (
	"fmt"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Image is a picture that the browser holds, which can be copied to a texture
// without passing through Go. It implements driver.ExternalImage.
type Image struct {
	source        js.Value
	width, height string // the properties that hold its size
}

var imageKinds = []struct{ class, width, height string }{
	{"HTMLVideoElement", "videoWidth", "videoHeight"},
	{"VideoFrame", "displayWidth", "displayHeight"},
	{"HTMLImageElement", "naturalWidth", "naturalHeight"},
	{"ImageBitmap", "width", "height"},
	{"ImageData", "width", "height"},
	{"HTMLCanvasElement", "width", "height"},
	{"OffscreenCanvas", "width", "height"},
}

// NewImage takes a <video>, <img> or <canvas> element, or a VideoFrame, ImageBitmap,
// ImageData or OffscreenCanvas. Each copy gets the picture that it has at that time.
func NewImage(source js.Value) (Image, error) {
	for _, kind := range imageKinds {
		if class := js.Global().Get(kind.class); class.Truthy() && source.InstanceOf(class) {
			return Image{source, kind.width, kind.height}, nil
		}
	}
	return Image{}, fmt.Errorf("%v is not a video, an image or a canvas: check the selector", source)
}

// Size returns the size in pixels. It is zero until there is a picture, as while a video loads.
func (i Image) Size() (width, height int) {
	const haveCurrentData = 2
	if !i.source.Truthy() {
		return 0, 0
	}
	if state := i.source.Get("readyState"); state.Type() == js.TypeNumber && state.Int() < haveCurrentData {
		return 0, 0
	}
	if i.source.Get("complete").Equal(js.ValueOf(false)) {
		return 0, 0
	}
	return i.source.Get(i.width).Int(), i.source.Get(i.height).Int()
}

// WriteImage implements driver.ImageWriter, for an Image.
func (d *Device) WriteImage(to driver.TextureRegion, image driver.ExternalImage, premultiplied bool) error {
	flipped, flipY := image.(driver.Flipped)
	if flipY {
		image = flipped.ExternalImage
	}
	from, ok := image.(Image)
	if !ok {
		return fmt.Errorf("the browser driver copies from a browser.Image, not a %T", image)
	}
	return d.call(func() {
		destination := d.destination(&to)
		destination["premultipliedAlpha"] = premultiplied
		d.glue.Call("copyImage", from.source, flipY, destination, triple(to.Size))
	})
}
