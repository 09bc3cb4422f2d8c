package picture

import (
	"image"
	"image/draw"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// withAlpha returns a packed picture with some kind of alpha. It may share the given one's pixels.
func withAlpha(picture image.Image, e *Encoding, alpha store.Alpha) *image.NRGBA {
	switch alpha {
	case store.PremultipliedAlpha:
		return premultiplied(picture, e)
	case store.StraightAlpha:
		return bleed(packed(picture), e)
	}
	return packed(picture)
}

// premultiplied returns a packed picture whose colours are multiplied by their alpha, as light.
func premultiplied(picture image.Image, e *Encoding) *image.NRGBA {
	bounds := picture.Bounds()
	to := image.NewRGBA(bounds)
	if e == linearEncoding() { // which is what package image means by premultiplied
		draw.Draw(to, bounds, picture, bounds.Min, draw.Src)
		return (*image.NRGBA)(to)
	}
	texels := texelsOf((*image.NRGBA)(to))
	for i, t := range texelsOf(packed(picture)) {
		for c := range 3 {
			t[c] = e.byteOf[(e.level[t[c]]*uint32(t[3])+127)/255]
		}
		texels[i] = t
	}
	return (*image.NRGBA)(to)
}

// bleed returns a picture in which transparent black has the colour of what is nearest to it,
// since a sampler mixes that colour into the edges, and from further away in each mip level.
func bleed(picture *image.NRGBA, e *Encoding) *image.NRGBA {
	from := texelsOf(picture)
	if !slices.Contains(from, [4]uint8{}) {
		return picture
	}
	bled := &image.NRGBA{Pix: slices.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
	to, w, h := texelsOf(bled), picture.Rect.Dx(), picture.Rect.Dy()
	blank := make([]bool, len(from))
	var queue []int32
	for i, t := range from {
		if t != [4]uint8{} {
			continue
		}
		x, y := i%w, i/w
		t, ok := e.around(from, w, h, x, y, false)
		if !ok && (x == 0 || y == 0 || x == w-1 || y == h-1) {
			t, ok = e.around(from, w, h, x, y, true)
		}
		to[i], blank[i] = t, !ok
		if ok {
			queue = append(queue, int32(i))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		i := int(queue[0])
		for _, next := range [...]int{i - min(i%w, 1), i + min(w-1-i%w, 1), i - w, i + w} {
			if 0 <= next && next < len(blank) && blank[next] {
				to[next], blank[next], queue = to[i], false, append(queue, int32(next))
			}
		}
	}
	return bled
}

// around returns the mean colour of the texels next to one, and false if all are transparent.
// If wrap is set, they include those that a repeating sampler finds past the edges.
func (e *Encoding) around(texels [][4]uint8, w, h, x, y int, wrap bool) ([4]uint8, bool) {
	var r, g, b, weight uint32 // sums of light, weighed by alpha
	for ny := y - 1; ny <= y+1; ny++ {
		for nx := x - 1; nx <= x+1; nx++ {
			var t [4]uint8
			if 0 <= nx && nx < w && 0 <= ny && ny < h {
				t = texels[ny*w+nx]
			} else if wrap {
				t = texels[(ny+h)%h*w+(nx+w)%w]
			}
			if a := uint32(t[3]); a != 0 {
				r, g, b, weight = r+a*e.level[t[0]], g+a*e.level[t[1]], b+a*e.level[t[2]], weight+a
			}
		}
	}
	if weight == 0 {
		return [4]uint8{}, false
	}
	mean := func(sum uint32) uint8 { return e.byteOf[(sum+weight/2)/weight] }
	return [4]uint8{mean(r), mean(g), mean(b)}, true
}
