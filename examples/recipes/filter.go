package recipes

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/jpeg" // for image.Decode
	"image/png"
	"io"
	"log"
	"net/http"

	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// Grey returns a picture without its colours. Any number of goroutines can call it with one device.
func Grey(ctx context.Context, dev *gpu.Device, picture image.Image) (image.Image, error) {
	size := picture.Bounds().Size()
	photo := gpu.NewTextureFrom(dev, "photo", gpu.RGBA8UnormSRGB, picture, gpu.Mips(1))
	defer photo.Close()
	result := gpu.NewTexture(dev, "result", gpu.RGBA8UnormSRGB, size.X, size.Y)
	defer result.Close()
	g := gpu.NewGraph(dev)
	gen.AddGrey(g, gen.PhotoGroup{Photo: photo}, result)
	if err := g.Run(ctx); err != nil {
		return nil, err
	}
	return result.Image(ctx)
}

// GreyHandler answers a request whose body is a PNG or JPEG picture with a grey PNG.
func GreyHandler(dev *gpu.Device) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		picture, err := decode(http.MaxBytesReader(w, r.Body, maxBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		picture, err = Grey(r.Context(), dev, picture)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "image/png")
		if err := png.Encode(w, picture); err != nil {
			log.Print(err)
		}
	}
}

const maxBytes, maxSide = 32 << 20, 8192

// decode looks at the size first, since a small file can hold a huge picture.
func decode(r io.Reader) (image.Image, error) {
	var head bytes.Buffer
	c, _, err := image.DecodeConfig(io.TeeReader(r, &head))
	if err != nil {
		return nil, err
	}
	if max(c.Width, c.Height) > maxSide {
		return nil, fmt.Errorf("the picture is %d × %d, but a side can be at most %d", c.Width, c.Height, maxSide)
	}
	picture, _, err := image.Decode(io.MultiReader(&head, r))
	return picture, err
}
