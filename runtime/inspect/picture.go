package inspect

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/picture"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// display says how values become colours.
type display struct {
	channels  string  // "rgb", or the one that is shown as grey
	low, high float64 // the values of black and of white
	srgb      bool    // the colours are then encoded as sRGB
}

// The colours of texels that have no place in any range.
var (
	nanColor      = [4]uint8{255, 0, 255, 255}
	infinityColor = [4]uint8{0, 255, 255, 255}
)

func (s *Server) picture(w http.ResponseWriter, q *query) error {
	wanted, compress := q.wanted(), q.flag("compress", true)
	d := display{channels: q.text("channels", "rgb"), low: q.float("min", 0), high: q.float("max", 1)}
	saysSRGB := q.unread.Get("srgb") != ""
	d.srgb = q.flag("srgb", false)
	if err := errors.Join(q.err(), d.check()); err != nil {
		return err
	}
	taken, err := s.snapshot(q.ctx, wanted)
	if err != nil {
		return err
	}
	if !saysSRGB {
		d.srgb = taken.isLinear && d.channels != "a"
	}
	painted, err := d.paint(taken)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Inspect-Frame", strconv.Itoa(taken.frame))
	w.Header().Set("Inspect-Srgb", strconv.FormatBool(d.srgb))
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	if compress {
		encoder.CompressionLevel = png.BestSpeed
	}
	_ = encoder.Encode(w, painted) // only a client that has gone makes it fail
	return nil
}

func (d display) check() error {
	switch {
	case !slices.Contains([]string{"rgb", "r", "g", "b", "a"}, d.channels):
		return fmt.Errorf("channels is %q, but takes rgb, r, g, b or a", d.channels)
	case d.low == d.high:
		return fmt.Errorf("min and max are both %v, but must differ", d.low)
	}
	return nil
}

// paint returns an opaque picture. A texture with one channel is grey.
func (d display) paint(s *snapshot) (*image.NRGBA, error) {
	sources, shown := [3]int{0, 1, 2}, min(s.channels, 3)
	if d.channels != "rgb" || s.channels == 1 {
		c := strings.IndexByte("rgba", d.channels[0])
		if c >= s.channels {
			return nil, fmt.Errorf("%q is %s, which has no channel %s", s.name, s.format, d.channels)
		}
		sources, shown = [3]int{c, c, c}, 3
	}
	encoding := picture.EncodingOf(map[bool]desc.Format{false: "rgba8unorm", true: "rgba8unorm-srgb"}[d.srgb])
	painted := image.NewNRGBA(image.Rect(0, 0, s.width, s.height))
	pixels, scale := store.ElementsOf[[4]uint8](painted.Pix), 1/(d.high-d.low)
	for i := range pixels {
		pixel := [4]uint8{3: 255}
		for to, from := range sources[:shown] {
			v := s.value(i, from)
			if !isFinite(v) {
				pixel = markOf(s, i, sources)
				break
			}
			if level := (v - d.low) * scale; level >= 1 {
				pixel[to] = 255
			} else if level > 0 {
				pixel[to] = encoding.Byte(float32(level))
			}
		}
		pixels[i] = pixel
	}
	return painted, nil
}

// markOf returns the colour of a texel that is not finite in some of the channels that are shown.
func markOf(s *snapshot, texel int, channels [3]int) [4]uint8 {
	if slices.ContainsFunc(channels[:], func(c int) bool { return math.IsNaN(s.value(texel, c)) }) {
		return nanColor
	}
	return infinityColor
}
