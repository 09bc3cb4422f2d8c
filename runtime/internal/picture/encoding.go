package picture

import (
	"image"
	"math"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Encoding converts between the bytes of a channel and the light that they stand for.
type Encoding struct {
	Value  [256]float32
	level  [256]uint32 // Value × maxLevel
	byteOf [maxLevel + 1]uint8
}

const maxLevel = math.MaxUint16

func newEncoding(decode func(float64) float64) *Encoding {
	e, level := &Encoding{}, 0
	for b := range 256 {
		value := decode(float64(b) / 255)
		e.Value[b], e.level[b] = float32(value), uint32(value*maxLevel+0.5)
		next := decode((float64(b)+0.5)/255) * maxLevel // from here on, the next byte is nearer
		for ; level <= maxLevel && float64(level) < next; level++ {
			e.byteOf[level] = uint8(b)
		}
	}
	return e
}

var (
	linearEncoding = sync.OnceValue(func() *Encoding { return newEncoding(func(v float64) float64 { return v }) })
	srgbEncoding   = sync.OnceValue(func() *Encoding { return newEncoding(decodeSRGB) })
)

func decodeSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// EncodingOf returns the encoding of a format's colours. Alpha is always linear.
func EncodingOf(f desc.Format) *Encoding {
	if format.IsSRGB(f) {
		return srgbEncoding()
	}
	return linearEncoding()
}

// Byte returns the byte that is nearest to a value from 0 to 1.
func (e *Encoding) Byte(value float32) uint8 { return e.byteOf[uint16(value*maxLevel+0.5)] }

func texelsOf(picture *image.NRGBA) [][4]uint8 { return store.ElementsOf[[4]uint8](picture.Pix) }
