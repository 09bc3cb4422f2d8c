package format

import (
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Packed reports whether the channels of a texel have different sizes, and share one word of 32 bits.
func (i *Info) Packed() bool { return i.Bytes == 4 && i.Channels >= 3 && i.Align != 1 }

// TakesExternalImages reports whether copyExternalImageToTexture can write a format, if that can be drawn to.
func TakesExternalImages(f desc.Format) bool {
	return Of(f).Sample == desc.Float && !strings.HasSuffix(string(f), "snorm")
}
