package recipes

import (
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// Sprites draws pictures and text. It puts each in an atlas when it is first drawn.
type Sprites struct {
	quads  gen.Quads
	atlas  gpu.Texture2D[gpu.Float]
	places map[image.Image]image.Point // in the atlas
	glyphs map[glyph]image.Image
	free   image.Rectangle // the rest of the atlas's last shelf
}

type glyph struct {
	face font.Face
	rune rune
}

// NewSprites adds sprites to a pass, whose function then calls Draw and Text. screen holds the size of its target in pixels,
// and side is that of the atlas, which the largest picture must fit.
func NewSprites(dev *gpu.Device, pass gpu.RenderPass[gen.ColorTargets], screen gpu.Buffer[[2]float32], side int) *Sprites {
	atlas := gpu.NewTexture(dev, "atlas", gpu.RGBA8UnormSRGB, side, side, gpu.Premultiplied())
	quads := gen.NewQuads(pass, gen.SheetGroup{Screen: screen, Atlas: atlas})
	return &Sprites{quads: quads, atlas: atlas, places: map[image.Image]image.Point{}, glyphs: map[glyph]image.Image{}}
}

// Draw draws a picture with its top left corner at a pixel. The tint is linear and premultiplied.
func (s *Sprites) Draw(picture image.Image, at image.Point, tint [4]float32) {
	size := picture.Bounds().Size()
	place, ok := s.places[picture]
	if !ok {
		place = s.allocate(size)
		s.atlas.Rect(place.X, place.Y, size.X, size.Y).WriteImage(picture)
		s.places[picture] = place
	}
	s.quads.Draw(gpu.Vertices(4), gen.Sprite{Pixel: vec(at), Texel: vec(place), Size: vec(size), Tint: tint})
}

// Text draws a line of text whose baseline starts at a pixel.
func (s *Sprites) Text(face font.Face, text string, at image.Point, tint [4]float32) {
	dot := fixed.P(at.X, at.Y)
	for _, r := range text {
		bounds, mask, from, advance, _ := face.Glyph(fixed.P(dot.X.Round(), at.Y), r)
		dot.X += advance
		if bounds.Empty() {
			continue
		}
		key := glyph{face, r}
		if s.glyphs[key] == nil {
			white := image.NewNRGBA(bounds)
			draw.DrawMask(white, bounds, image.White, image.Point{}, mask, from, draw.Src)
			s.glyphs[key] = white
		}
		s.Draw(s.glyphs[key], bounds.Min, tint)
	}
}

// allocate finds room in the atlas, shelf by shelf. A full atlas starts afresh: the draws so far still see what it held.
func (s *Sprites) allocate(size image.Point) image.Point {
	whole := s.atlas.Size()
	if s.free.Dx() < size.X {
		s.free = image.Rect(0, s.free.Max.Y, whole.Width, s.free.Max.Y)
	}
	if s.free.Min.Y+size.Y > whole.Height {
		s.free = image.Rect(0, 0, whole.Width, 0)
		clear(s.places)
	}
	place := s.free.Min
	s.free.Min.X += size.X
	s.free.Max.Y = max(s.free.Max.Y, place.Y+size.Y)
	return place
}

func vec(p image.Point) [2]float32 { return [2]float32{float32(p.X), float32(p.Y)} }
