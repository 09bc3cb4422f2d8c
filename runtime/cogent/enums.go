package cogent

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// enumeration is one of the library's, whose values print as their names in
// WebGPU, but for some hyphens.
type enumeration interface {
	~uint32
	String() string
}

// enumLimit is above every standard value of the library's enumerations.
const enumLimit = 128

// enum returns the value with a name in WebGPU, or zero for the empty name.
func enum[E enumeration, S ~string](name S) E {
	if name == "" {
		return 0
	}
	bare := func(s string) string { return strings.ReplaceAll(s, "-", "") }
	want := bare(string(name))
	for value := range E(enumLimit) {
		if bare(value.String()) == want {
			return value
		}
	}
	panic(lacks(fmt.Sprintf("the %T %q", E(0), name)))
}

var (
	compressedFamily = regexp.MustCompile(`^(bc6h|bc\d|etc2|eac|astc)`)
	blockSize        = regexp.MustCompile(`-\d+x\d+`)
)

// formatName returns a format's name in WebGPU, with the hyphens that the library drops.
func formatName(format wgpu.TextureFormat) desc.Format {
	return desc.Format(blockSize.ReplaceAllString(compressedFamily.ReplaceAllString(format.String(), "$0-"), "$0-"))
}

// What each frame uses is looked up directly.
var (
	aspects      = map[driver.Aspect]wgpu.TextureAspect{driver.DepthOnly: wgpu.TextureAspectDepthOnly, driver.StencilOnly: wgpu.TextureAspectStencilOnly}
	indexFormats = map[driver.IndexSize]wgpu.IndexFormat{2: wgpu.IndexFormatUint16, 4: wgpu.IndexFormatUint32}
)

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
