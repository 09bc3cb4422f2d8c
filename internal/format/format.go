// Package format is the table of WebGPU's texture formats, after
// "Texture Format Capabilities" in the specification, and of its vertex formats.
package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Never stands where no feature gives a format a capability.
const Never desc.Feature = "never"

// Info describes a texture format. Each capability is the feature that it
// takes: empty if every device has it, or Never.
type Info struct {
	Sample         desc.SampleType // Float, Sint, Uint or, with depth or stencil, Depth
	Channels       int
	Depth, Stencil bool
	// Bytes is the size of a block, which is one texel unless it is compressed.
	// For a depth format that cannot be copied it is an estimate.
	Bytes                   int
	BlockWidth, BlockHeight int
	// Cost and Align count towards maxColorAttachmentBytesPerSample.
	Cost, Align int

	Exists, Filter                      desc.Feature
	Render, Blend, Multisample, Resolve desc.Feature
	Storage, ReadWrite                  desc.Feature
	Volume                              desc.Feature // as a 3D texture
}

// Of returns what is known of a format, or nil.
func Of(f desc.Format) *Info { return table()[f] }

// Names returns every texture format, sorted.
func Names() []desc.Format { return slices.Sorted(maps.Keys(table())) }

// Nearest returns the format that is most like f among those that have a capability on
// every device, or "" if none gives a shader the same kind of values.
func Nearest(f desc.Format, capability func(*Info) desc.Feature) (nearest desc.Format) {
	wanted := Of(f)
	// It has the channels, then as many bytes for each as it can, then the same name for its type.
	distance := func(name desc.Format) []int {
		info := Of(name)
		precision := info.Bytes/info.Channels - max(1, wanted.Bytes/wanted.Channels/wanted.BlockWidth/wanted.BlockHeight)
		if strings.HasSuffix(string(f), "float") && !strings.HasSuffix(string(name), "float") {
			precision -= 8
		}
		return []int{info.Channels, max(-precision, 0), max(precision, 0), len(name)}
	}
	for _, name := range Names() {
		info := Of(name)
		suits := info.Exists == "" && capability(info) == "" && info.Sample == wanted.Sample && info.Sample != desc.Depth &&
			info.Channels >= wanted.Channels && strings.HasPrefix(string(name), "r") && info.Align > 0
		if suits && (nearest == "" || slices.Compare(distance(name), distance(nearest)) < 0) {
			nearest = name
		}
	}
	return nearest
}

// Compressed reports whether a block holds several texels.
func (i *Info) Compressed() bool { return i.BlockWidth > 1 }

// Blocks returns how many blocks cover an area.
func (i *Info) Blocks(width, height int) (columns, rows int) {
	return (width + i.BlockWidth - 1) / i.BlockWidth, (height + i.BlockHeight - 1) / i.BlockHeight
}

// StorageAccess returns the feature that a storage binding of format f takes.
func StorageAccess(f desc.Format, access desc.Access) desc.Feature {
	switch {
	case access == desc.ReadWrite:
		return Of(f).ReadWrite
	case access == desc.ReadOnly && f == "bgra8unorm":
		return Never
	}
	return Of(f).Storage
}

// Copiable reports whether a format, or else its stencil, can be copied to a
// buffer or, if write is set, from one.
func Copiable(f desc.Format, stencil, write bool) bool {
	switch info := Of(f); {
	case stencil:
		return info.Stencil
	case !info.Depth || f == "depth16unorm":
		return true
	}
	return !write && strings.HasPrefix(string(f), "depth32float")
}

// IsSRGB reports whether a format stores its colours sRGB-encoded.
func IsSRGB(f desc.Format) bool { return strings.HasSuffix(string(f), "-srgb") }

// Linear returns a format without its sRGB encoding.
func Linear(f desc.Format) desc.Format { return desc.Format(strings.TrimSuffix(string(f), "-srgb")) }

// In the rows below, the capabilities are: exists, filter, render, blend,
// multisample, resolve, storage and read-write storage, by these letters.
var featureOfLetter = map[byte]desc.Feature{
	'y': "", '-': Never,
	'1': "texture-formats-tier1", '2': "texture-formats-tier2",
	'f': "float32-filterable", 'b': "float32-blendable",
	'g': "rg11b10ufloat-renderable", 's': "bgra8unorm-storage", 'd': "depth32float-stencil8",
	'B': "texture-compression-bc", 'E': "texture-compression-etc2", 'A': "texture-compression-astc",
}

var plain = []struct {
	names                        string
	channels, bytes, cost, align int
	capabilities                 string
}{
	{"r8unorm", 1, 1, 1, 1, "yyyyyy12"},
	{"r8snorm", 1, 1, 1, 1, "yy11111-"},
	{"r8uint r8sint", 1, 1, 1, 1, "y-y-y-12"},
	{"rg8unorm", 2, 2, 2, 1, "yyyyyy1-"},
	{"rg8snorm", 2, 2, 2, 1, "yy11111-"},
	{"rg8uint rg8sint", 2, 2, 2, 1, "y-y-y-1-"},
	{"rgba8unorm", 4, 4, 8, 1, "yyyyyyy2"},
	{"rgba8unorm-srgb bgra8unorm-srgb", 4, 4, 8, 1, "yyyyyy--"},
	{"rgba8snorm", 4, 4, 8, 1, "yy1111y-"},
	{"rgba8uint rgba8sint", 4, 4, 4, 1, "y-y-y-y2"},
	{"bgra8unorm", 4, 4, 8, 1, "yyyyyys-"},
	{"r16unorm r16snorm", 1, 2, 2, 2, "1-yyy-y-"},
	{"r16uint r16sint", 1, 2, 2, 2, "y-y-y-12"},
	{"r16float", 1, 2, 2, 2, "yyyyyy12"},
	{"rg16unorm rg16snorm", 2, 4, 4, 2, "1-yyy-y-"},
	{"rg16uint rg16sint", 2, 4, 4, 2, "y-y-y-1-"},
	{"rg16float", 2, 4, 4, 2, "yyyyyy1-"},
	{"rgba16unorm rgba16snorm", 4, 8, 8, 2, "1-yyy-y-"},
	{"rgba16uint rgba16sint", 4, 8, 8, 2, "y-y-y-y2"},
	{"rgba16float", 4, 8, 8, 2, "yyyyyyy2"},
	{"r32uint r32sint", 1, 4, 4, 4, "y-y---yy"},
	{"r32float", 1, 4, 4, 4, "yfyby-yy"},
	{"rg32uint rg32sint", 2, 8, 8, 4, "y-y---y-"},
	{"rg32float", 2, 8, 8, 4, "yfyb--y-"},
	{"rgba32uint rgba32sint", 4, 16, 16, 4, "y-y---y2"},
	{"rgba32float", 4, 16, 16, 4, "yfyb--y2"},
	{"rgb10a2uint", 4, 4, 8, 4, "y-y-y-1-"},
	{"rgb10a2unorm", 4, 4, 8, 4, "yyyyyy1-"},
	{"rg11b10ufloat", 3, 4, 8, 4, "yygggg1-"},
	{"rgb9e5ufloat", 3, 4, 0, 0, "yy------"},
	{"stencil8", 1, 1, 0, 0, "y-y-y---"},
	{"depth16unorm", 1, 2, 0, 0, "y-y-y---"},
	{"depth24plus depth24plus-stencil8 depth32float", 1, 4, 0, 0, "y-y-y---"},
	{"depth32float-stencil8", 1, 8, 0, 0, "d-y-y---"},
}

// In compressed, a name that ends in * has an sRGB twin.
var compressed = []struct {
	names           string
	channels, bytes int
	feature         string
}{
	{"bc1-rgba-unorm*", 4, 8, "B"},
	{"bc2-rgba-unorm* bc3-rgba-unorm* bc7-rgba-unorm*", 4, 16, "B"},
	{"bc4-r-unorm bc4-r-snorm", 1, 8, "B"},
	{"bc5-rg-unorm bc5-rg-snorm", 2, 16, "B"},
	{"bc6h-rgb-ufloat bc6h-rgb-float", 3, 16, "B"},
	{"etc2-rgb8unorm*", 3, 8, "E"},
	{"etc2-rgb8a1unorm*", 4, 8, "E"},
	{"etc2-rgba8unorm*", 4, 16, "E"},
	{"eac-r11unorm eac-r11snorm", 1, 8, "E"},
	{"eac-rg11unorm eac-rg11snorm", 2, 16, "E"},
}

var astcBlocks = [][2]int{
	{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6}, {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12},
}

var table = sync.OnceValue(func() map[desc.Format]*Info {
	formats := map[desc.Format]*Info{}
	add := func(names, capabilities string, row Info) {
		for i, field := range []*desc.Feature{
			&row.Exists, &row.Filter, &row.Render, &row.Blend, &row.Multisample, &row.Resolve, &row.Storage, &row.ReadWrite,
		} {
			*field = featureOfLetter[capabilities[i]]
		}
		for name := range strings.FieldsSeq(names) {
			name, twin := strings.CutSuffix(name, "*")
			formats[desc.Format(name)] = named(name, row)
			if twin {
				formats[desc.Format(name+"-srgb")] = named(name, row)
			}
		}
	}
	for _, r := range plain {
		add(r.names, r.capabilities, Info{Channels: r.channels, Bytes: r.bytes, Cost: r.cost, Align: r.align, BlockWidth: 1, BlockHeight: 1})
	}
	for _, r := range compressed {
		add(r.names, r.feature+"y------", Info{Channels: r.channels, Bytes: r.bytes, BlockWidth: 4, BlockHeight: 4})
	}
	for _, b := range astcBlocks {
		add(fmt.Sprintf("astc-%dx%d-unorm*", b[0], b[1]), "Ay------", Info{Channels: 4, Bytes: 16, BlockWidth: b[0], BlockHeight: b[1]})
	}
	return formats
})

// named completes a row with what the format's name says.
func named(name string, info Info) *Info {
	info.Depth, info.Stencil = strings.HasPrefix(name, "depth"), strings.HasSuffix(name, "stencil8")
	switch {
	case info.Depth || info.Stencil:
		info.Sample = desc.Depth
	case strings.HasSuffix(name, "uint"):
		info.Sample = desc.Uint
	case strings.HasSuffix(name, "sint"):
		info.Sample = desc.Sint
	default:
		info.Sample = desc.Float
	}
	switch {
	case info.Sample == desc.Depth || info.Exists == "texture-compression-etc2":
		info.Volume = Never
	case info.Compressed():
		info.Volume = info.Exists + "-sliced-3d"
	}
	return &info
}

// SampleOf returns the kind of texture or vertex format that suits a scalar.
func SampleOf(s desc.Scalar) desc.SampleType {
	switch s {
	case desc.I32:
		return desc.Sint
	case desc.U32:
		return desc.Uint
	}
	return desc.Float
}

// ScalarOf returns the scalar that a shader gets from a kind of texture.
func ScalarOf(s desc.SampleType) desc.Scalar {
	switch s {
	case desc.Sint:
		return desc.I32
	case desc.Uint:
		return desc.U32
	}
	return desc.F32
}

// VertexNames lists the vertex formats.
var VertexNames = strings.Fields(`
	uint8 uint8x2 uint8x4 sint8 sint8x2 sint8x4 unorm8 unorm8x2 unorm8x4 snorm8 snorm8x2 snorm8x4
	uint16 uint16x2 uint16x4 sint16 sint16x2 sint16x4 unorm16 unorm16x2 unorm16x4 snorm16 snorm16x2 snorm16x4
	float16 float16x2 float16x4 float32 float32x2 float32x3 float32x4
	uint32 uint32x2 uint32x3 uint32x4 sint32 sint32x2 sint32x3 sint32x4 unorm10-10-10-2 unorm8x4-bgra`)

// VertexParts returns a vertex format's class, such as "unorm", and the bits and the count of the numbers
// that store it. The count is zero if there is no such format.
func VertexParts(f desc.VertexFormat) (class string, bits, count int) {
	name := string(f)
	switch {
	case !slices.Contains(VertexNames, name):
		return "", 0, 0
	case name == "unorm10-10-10-2":
		return "unorm", 32, 1
	}
	digits, count := strings.IndexAny(name, "0123456789"), 1
	_, _ = fmt.Sscanf(name[digits:], "%dx%d", &bits, &count) // a scalar has no count
	return name[:digits], bits, count
}

// VertexSample returns whether a vertex format gives a shader floats, or signed or unsigned integers.
func VertexSample(f desc.VertexFormat) desc.SampleType {
	switch {
	case strings.HasPrefix(string(f), "uint"):
		return desc.Uint
	case strings.HasPrefix(string(f), "sint"):
		return desc.Sint
	}
	return desc.Float
}
