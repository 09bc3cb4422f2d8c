package runtime_test

import (
	"image"
	"slices"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// The CPU's model of a frame. Every target has memory of its own and is cleared
// before each frame, every pass that is switched on runs, and every read sees a
// copy from before its pass.

// simTexel is four bytes, or a depth in 64ths.
type simTexel [4]uint32

func (t simTexel) plus(n uint32) simTexel {
	return simTexel{t[0] + n, t[1] + n, t[2] + n, t[3] + n}
}

type simImage struct {
	bounds image.Rectangle
	texels []simTexel
}

func newSimImage(size image.Point, value simTexel) simImage {
	return simImage{image.Rectangle{Max: size}, slices.Repeat([]simTexel{value}, size.X*size.Y)}
}

func (m simImage) clone() simImage { return simImage{m.bounds, slices.Clone(m.texels)} }

// at tiles the image, as the shaders do.
func (m simImage) at(x, y int) *simTexel {
	return &m.texels[y%m.bounds.Dy()*m.bounds.Dx()+x%m.bounds.Dx()]
}

func (m simImage) bytes() []byte {
	var data []byte
	for _, t := range m.texels {
		data = append(data, byte(t[0]), byte(t[1]), byte(t[2]), byte(t[3]))
	}
	return data
}

func simEach(area image.Rectangle, visit func(x, y int)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(x, y)
		}
	}
}

type simLife int

const (
	simTransient simLife = iota
	simKept
	simPersistent
	simHistory
	simDevice
	simScreen
)

// simScale is a size: the screen's or a fixed one, halved some times.
type simScale struct {
	fixed  bool
	halved int
}

func (s simScale) on(screen image.Point) image.Point {
	if s.fixed {
		screen = image.Pt(12, 8)
	}
	return screen.Div(1 << s.halved)
}

type simTexture struct {
	name  string
	life  simLife
	scale simScale
	clear simTexel
	parts []*simPart
}

// simPart is one mip level of one layer.
type simPart struct {
	*simTexture
	size  simScale
	color gpu.Texture2D[gpu.Float]
	depth gpu.Texture2D[gpu.Depth]

	named, hasWriter bool // by the passes so far
	now, previous    simImage
}

// reset gives the texture the contents of a new one.
func (t *simTexture) reset(screen image.Point) {
	for _, p := range t.parts {
		p.now = newSimImage(p.size.on(screen), t.clear)
		p.previous = p.now.clone()
	}
}

func (t *simTexture) beginFrame(screen image.Point) {
	for _, p := range t.parts {
		if t.life != simPersistent && t.life != simDevice {
			p.now = newSimImage(p.size.on(screen), t.clear)
		}
	}
}

func (t *simTexture) endFrame() {
	for _, p := range t.parts {
		p.previous = p.now
	}
}

// simRead is a texture in a binding.
type simRead struct {
	*simPart
	ofPrevious bool
}

func (r simRead) texture() gpu.Texture2D[gpu.Float] {
	if r.ofPrevious {
		return r.color.Previous()
	}
	return r.color
}

func (r simRead) snapshot() simImage {
	if r.ofPrevious {
		return r.previous.clone()
	}
	return r.now.clone()
}

type simBlend int

// The blends whose results are whole bytes.
const (
	simReplace simBlend = iota
	simSubtract
	simAdd
	simMax
	simByConstant // each channel of the constant is 0 or 1
)

// simState is how a pipeline writes its colour targets.
type simState struct {
	blend simBlend
	mask  desc.Channels
}

func (s simState) options() []gpu.Option {
	subtract := desc.BlendTerm{Op: desc.Subtract, Src: desc.One, Dst: desc.One}
	blends := [...]desc.Blend{{}, {Color: subtract, Alpha: subtract}, gpu.BlendAdd, gpu.BlendMax, gpu.BlendConstant}
	return []gpu.Option{blends[s.blend], gpu.WriteMask(0, s.mask)}
}

func (s simState) write(to *simTexel, value simTexel, constant desc.Channels) {
	for c, v := range value {
		v %= 256
		switch {
		case s.mask&(1<<c) == 0, s.blend == simByConstant && constant&(1<<c) == 0:
		case s.blend == simSubtract:
			to[c] = v - min(v, to[c])
		case s.blend == simAdd:
			to[c] = min(v+to[c], 255)
		case s.blend == simMax:
			to[c] = max(v, to[c])
		default:
			to[c] = v
		}
	}
}

// simPattern and simStirred are pattern and stirred in screen.wgsl.
func simPattern(salt uint32, px, py int) simTexel {
	x, y := uint32(px), uint32(py)
	return simTexel{salt + 11*x, 3*salt + 17*y, 5*salt + 13*x + 19*y, 7*salt + x + 2*y}
}

func simStirred(first, second simImage, salt, tint uint32, x, y int) simTexel {
	value := simPattern(salt, x, y).plus(tint)
	for c := range value {
		value[c] += 3*first.at(x+1, y)[c] + second.at(x, y+1)[(c+1)%4]
	}
	return value
}
