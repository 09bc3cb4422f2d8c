package main

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

const (
	margin     = 8
	lineHeight = 17
	columns    = 48 // a longer line is cut
)

var face = inconsolata.Regular8x16

// overlay is lines of text on a dark panel, which is the first of its glyphs.
type overlay struct {
	font   gpu.Texture2D[gpu.Float]
	glyphs []gen.Glyph
}

func newOverlay(dev *gpu.Device) *overlay {
	return &overlay{font: gpu.NewTextureFrom(dev, "font", gpu.R8Unorm, face.Mask)}
}

func (o *overlay) clear() {
	o.glyphs = append(o.glyphs[:0], gen.Glyph{Size: mgl32.Vec2{0, 2 * margin}, Texel: mgl32.Vec2{-1e6, 0}, Ink: mgl32.Vec4{0, 0, 0, 0.85}})
}

// print adds a line, and grows the panel around it.
func (o *overlay) print(bright bool, line string) {
	ink := mgl32.Vec4{1, 1, 1, 0.5}
	if bright {
		ink[3] = 1
	}
	panel := mgl32.Vec2(o.glyphs[0].Size)
	for column, letter := range []rune(line) {
		if column == columns {
			break
		}
		at, _, texel, _, _ := face.Glyph(fixed.P(margin+column*face.Advance, int(panel.Y())-margin+face.Ascent), letter)
		o.glyphs = append(o.glyphs, gen.Glyph{Corner: vec2(at.Min), Size: vec2(at.Size()), Texel: vec2(texel), Ink: ink})
		panel[0] = max(panel[0], float32(at.Max.X+margin))
	}
	o.glyphs[0].Size = panel.Add(mgl32.Vec2{0, lineHeight})
}

func vec2(p image.Point) mgl32.Vec2 { return mgl32.Vec2{float32(p.X), float32(p.Y)} }

// pixelSize is the size of the font's pixels in clip space. They are larger on a dense display.
func pixelSize(screen gpu.Size) mgl32.Vec2 {
	scale := float32(max(screen.Height/700, 1))
	return mgl32.Vec2{2 * scale / float32(screen.Width), 2 * scale / float32(screen.Height)}
}
