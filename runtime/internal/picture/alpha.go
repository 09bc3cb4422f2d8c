package picture

import (
	"image"
	"image/draw"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// levels returns the packed texels of a picture's first mip levels.
func levels(picture image.Image, count int, e *Encoding, alpha store.Alpha) []*image.NRGBA {
	var first *image.NRGBA
	if alpha == store.PremultipliedAlpha {
		first = premultiplied(picture, e)
	} else {
		first = packed(picture)
	}
	transparent := alpha == store.StraightAlpha && !first.Opaque()
	chain := []*image.NRGBA{first}
	for len(chain) < count {
		chain = append(chain, halve(chain[len(chain)-1], e, transparent))
	}
	if transparent {
		var coarser *image.NRGBA
		for i, level := range slices.Backward(chain) {
			chain[i] = bleed(level, coarser, e)
			coarser = chain[i]
		}
	}
	return chain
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

// bleed returns a level in which transparent black has the colour of what is near it, since a sampler
// mixes that colour into the edges. coarser is the next level, which has been bled, or nil.
func bleed(level, coarser *image.NRGBA, e *Encoding) *image.NRGBA {
	from := texelsOf(level)
	if !slices.Contains(from, [4]uint8{}) {
		return level
	}
	bled := &image.NRGBA{Pix: slices.Clone(level.Pix), Stride: level.Stride, Rect: level.Rect}
	to, w, h := texelsOf(bled), level.Rect.Dx(), level.Rect.Dy()
	for y := range h {
		for x := range w {
			if from[y*w+x] != [4]uint8{} {
				continue
			}
			t, ok := e.around(from, w, h, x, y, false)
			if !ok && (x == 0 || y == 0 || x == w-1 || y == h-1) {
				t, ok = e.around(from, w, h, x, y, true)
			}
			if !ok && coarser != nil { // filtering between levels reaches further
				size := coarser.Rect.Size()
				t = texelsOf(coarser)[min(y/2, size.Y-1)*size.X+min(x/2, size.X-1)]
			}
			to[y*w+x] = [4]uint8{t[0], t[1], t[2]}
		}
	}
	return bled
}

// around returns the mean colour of the texels next to one, and false if all are transparent.
// If wrap is set, they include those that a repeating sampler finds past the edges.
func (e *Encoding) around(texels [][4]uint8, w, h, x, y int, wrap bool) ([4]uint8, bool) {
	var s sum
	for ny := y - 1; ny <= y+1; ny++ {
		for nx := x - 1; nx <= x+1; nx++ {
			var t [4]uint8
			if 0 <= nx && nx < w && 0 <= ny && ny < h {
				t = texels[ny*w+nx]
			} else if wrap {
				t = texels[(ny+h)%h*w+(nx+w)%w]
			}
			if t[3] != 0 {
				s.add(e, t, uint32(t[3]))
			}
		}
	}
	if s.weight == 0 {
		return [4]uint8{}, false
	}
	return s.colour(e), true
}
