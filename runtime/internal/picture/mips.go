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

// halve returns the next mip level of a packed picture. Each texel is the mean
// of the two on each side that it covers, or of three at the end of an odd side.
// If byAlpha is set, each colour counts as far as it is opaque.
func halve(from *image.NRGBA, e *Encoding, byAlpha bool) *image.NRGBA {
	w, h := from.Rect.Dx(), from.Rect.Dy()
	to := image.NewNRGBA(image.Rect(0, 0, max(w/2, 1), max(h/2, 1)))
	source, halved := texelsOf(from), texelsOf(to)
	width, height := to.Rect.Dx(), to.Rect.Dy()
	for y := range height {
		row, x := halved[y*width:][:width], 0
		top, bottom := covered(y, h)
		if bottom-top == 2 && !byAlpha {
			x = max(w/2-w%2, 0)
			e.halveRows(row[:x], source[top*w:], source[(top+1)*w:])
		}
		for ; x < width; x++ {
			left, right := covered(x, w)
			row[x] = e.mean(source, w, image.Rect(left, top, right, bottom), byAlpha)
		}
	}
	return to
}

func texelsOf(picture *image.NRGBA) [][4]uint8 { return store.ElementsOf[[4]uint8](picture.Pix) }

// covered returns the texels along a side that the ith of the next level covers.
func covered(i, side int) (first, end int) {
	if i == max(side/2, 1)-1 {
		return 2 * i, side
	}
	return 2 * i, 2*i + 2
}

// halveRows is mean for a row of boxes of 2 × 2, which is nearly all of the work.
func (e *Encoding) halveRows(to, upper, lower [][4]uint8) {
	for x := range to {
		a, b, c, d := &upper[2*x], &upper[2*x+1], &lower[2*x], &lower[2*x+1]
		colour := func(i int) uint8 {
			return e.byteOf[uint16((e.level[a[i]]+e.level[b[i]]+e.level[c[i]]+e.level[d[i]]+2)/4)]
		}
		to[x] = [4]uint8{colour(0), colour(1), colour(2), uint8((uint32(a[3]) + uint32(b[3]) + uint32(c[3]) + uint32(d[3]) + 2) / 4)}
	}
}

func (e *Encoding) mean(texels [][4]uint8, width int, box image.Rectangle, byAlpha bool) [4]uint8 {
	var s sum
	n := uint32(box.Dx() * box.Dy())
	alpha := n / 2
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for _, t := range texels[y*width:][box.Min.X:box.Max.X] {
			weight := uint32(1)
			if byAlpha {
				weight = uint32(t[3])
			}
			s.add(e, t, weight)
			alpha += uint32(t[3])
		}
	}
	if s.weight == 0 {
		return e.mean(texels, width, box, false)
	}
	mean := s.colour(e)
	mean[3] = uint8(alpha / n)
	return mean
}

// sum is a weighted sum of the light of up to 256 texels.
type sum struct{ r, g, b, weight uint32 }

func (s *sum) add(e *Encoding, t [4]uint8, weight uint32) {
	*s = sum{s.r + weight*e.level[t[0]], s.g + weight*e.level[t[1]], s.b + weight*e.level[t[2]], s.weight + weight}
}

// colour returns the mean, with no alpha.
func (s *sum) colour(e *Encoding) [4]uint8 {
	half := s.weight / 2
	return [4]uint8{e.byteOf[(s.r+half)/s.weight], e.byteOf[(s.g+half)/s.weight], e.byteOf[(s.b+half)/s.weight]}
}
