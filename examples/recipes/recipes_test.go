package recipes

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

var (
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 255, 0, 255}
)

func TestSpritesAndText(t *testing.T) {
	const text, width, height = "Sphinx of black quartz", 160, 24
	face, tile := basicfont.Face7x13, filled(9, 5, color.NRGBA{200, 100, 50, 255})
	want := filled(width, height, color.Black)
	draw.Draw(want, image.Rect(3, 9, 12, 14), tile, image.Point{}, draw.Over)
	(&font.Drawer{Dst: want, Src: image.NewUniform(green), Face: face, Dot: fixed.P(2, 15)}).DrawString(text)

	for _, side := range []int{256, 27} { // the text fills the second atlas several times in each frame
		dev := open(t)
		g := gpu.NewGraph(dev)
		g.SRGB()
		pass := gpu.NewPass(g, "sprites", gen.ColorTargets{Color: g.Screen()})
		sprites := NewSprites(dev, pass, gpu.NewBufferOf(dev, [2]float32{width, height}), side)
		pass.OnDraw(func() {
			sprites.Draw(tile, image.Pt(3, 9), [4]float32{1, 1, 1, 1})
			sprites.Text(face, text, image.Pt(2, 15), [4]float32{0, 1, 0, 1})
		})
		frame, screen := compile(t, g), gpu.NewOffscreen(dev, width, height)
		for range 5 {
			wantPicture(t, render(t, frame, screen), want)
		}
	}
}

func TestDrawLists(t *testing.T) {
	dev := open(t)
	plain := gpu.NewMaterial(gen.PictureGroup{Picture: gpu.NewColorTexture(dev, 1, 1, 1, 1)})
	noRed := gpu.NewMaterial(gen.PictureGroup{Picture: gpu.NewColorTexture(dev, 0, 1, 1, 1)})
	var lists []DrawList
	g := gpu.NewGraph(dev)
	g.SRGB()
	AddInterface(dev, g, gpu.NewBufferOf(dev, [2]float32{32, 32}), func() []DrawList { return lists })
	frame, screen, random := compile(t, g), gpu.NewOffscreen(dev, 32, 32), rand.New(rand.NewPCG(1, 2))
	rectangle := func() image.Rectangle {
		return image.Rect(random.IntN(20)-4, random.IntN(20)-4, 16+random.IntN(20), 16+random.IntN(20))
	}
	for _, windows := range []int{2, 0, 9, 1} {
		lists = make([]DrawList, windows)
		want := filled(32, 32, color.Black)
		for i := range 3 * windows {
			l, r, c := &lists[i/3], rectangle(), Command{Clip: rectangle(), Picture: plain, Count: 6}
			shade, n := color.NRGBA{uint8(90 + 5*i), uint8(250 - 7*i), 30, 255}, uint16(len(l.Vertices))
			for _, corner := range []image.Point{r.Min, {r.Max.X, r.Min.Y}, r.Max, {r.Min.X, r.Max.Y}} {
				l.Vertices = append(l.Vertices, gen.WidgetVertex{Pixel: vec(corner), Color: [4]uint8{shade.R, shade.G, shade.B, shade.A}})
			}
			if i%2 == 1 {
				c.Picture, shade.R = noRed, 0
			}
			c.First = len(l.Indices) + 1 // an index that is not drawn gives each list an odd number
			l.Indices, l.Commands = append(l.Indices, 0, n, n+1, n+2, n, n+2, n+3), append(l.Commands, c)
			draw.Draw(want, r.Intersect(c.Clip), image.NewUniform(shade), image.Point{}, draw.Src)
		}
		wantPicture(t, render(t, frame, screen), want)
	}
}

// An edge that covers 0.3 of a pixel moves one pixel to the right in each frame.
func TestTAA(t *testing.T) {
	const width, frames = 64, 56
	dev := open(t)
	scene, motion := gpu.NewTexture(dev, "scene", gpu.R8Unorm, width, 1), gpu.NewTexture(dev, "motion", gpu.R8Unorm, width, 1)
	motion.Write(bytes.Repeat([]byte{255}, width))
	g := gpu.NewGraph(dev)
	gpu.AddCopy(g, "show", g.Screen(), AddTAA(g, scene, motion))
	frame, screen := compile(t, g), gpu.NewOffscreen(dev, width, 1)
	for n := range frames {
		shift, _ := Jitter(n)
		row := make([]byte, width)
		for x := range row {
			if float32(x)+0.5+shift < float32(n)+2.3 {
				row[x] = 255
			}
		}
		scene.Write(row)
		got := render(t, frame, screen)
		inside, edge, outside := got.NRGBAAt(n+1, 0).R, got.NRGBAAt(n+2, 0).R, got.NRGBAAt(n+3, 0).R
		if inside != 255 || outside != 0 || n > 40 && math.Abs(float64(edge)/255-0.3) > 0.15 {
			t.Fatalf("in frame %d the pixels at the edge are %d, %d and %d", n, inside, edge, outside)
		}
	}
}

func TestCulling(t *testing.T) {
	dev := open(t)
	square := []gen.Point{{Position: [3]float32{-0.5, -0.5}}, {Position: [3]float32{0.5, -0.5}}, {Position: [3]float32{0.5, 0.5}}, {Position: [3]float32{-0.5, 0.5}}}
	field := Field{gpu.NewArrayOf(dev, square), gpu.NewArrayOf(dev, []uint16{0, 1, 2, 0, 2, 3}), gpu.NewArray[gen.Ball](dev, 0)}
	camera := gen.CameraGroup{ViewProjection: gpu.NewBufferOf(dev, [16]float32{0: 1.0 / 16, 5: -1.0 / 16, 10: 1, 12: -1, 13: 1, 15: 1})} // a unit is a pixel
	leftHalf := gpu.NewBufferOf(dev, [6][4]float32{{1, 0, 0, 0}, {-1, 0, 0, 16}, {0, 1, 0, 0}, {0, -1, 0, 32}, {0, 0, 1, 0}, {0, 0, -1, 1}})
	g := gpu.NewGraph(dev)
	args := AddField(dev, g, field, camera, leftHalf)
	frame, screen, random := compile(t, g), gpu.NewOffscreen(dev, 32, 32), rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{100, 0, 300} {
		balls, want, inside := make([]gen.Ball, count), filled(32, 32, color.Black), uint32(0)
		for i := range balls {
			x, y := random.IntN(60)-10, random.IntN(60)-10
			balls[i] = gen.Ball{Center: [3]float32{float32(x), float32(y), 0.5}, Radius: 2}
			if x >= -2 && x <= 18 && y >= -2 && y <= 34 {
				inside++
				draw.Draw(want, image.Rect(x-1, y-1, x+1, y+1), image.White, image.Point{}, draw.Src)
			}
		}
		field.Balls.Set(balls)
		wantPicture(t, render(t, frame, screen), want)
		if got, err := args.Read(t.Context()); err != nil || got.Instances != inside {
			t.Errorf("%d of %d are drawn (%v), want %d", got.Instances, count, err, inside)
		}
	}
}

func TestNetwork(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	numbers := func(n int, scale float64) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(scale * random.NormFloat64())
		}
		return values
	}
	layers, width := make([]Layer, 37), 10
	for i := range layers {
		outputs := 50 + 30*(i%3)
		layers[i], width = Layer{outputs, numbers(outputs*(1+width), math.Sqrt(2/float64(width)))}, outputs
	}
	network, err := NewNetwork(t.Context(), open(t), 10, layers)
	must(t, err)
	for range 3 {
		want := numbers(10, 1)
		got, err := network.Infer(t.Context(), want)
		must(t, err)
		for _, layer := range layers {
			next := make([]float32, layer.Outputs)
			for i := range next {
				row := layer.Weights[i*(1+len(want)):]
				for j, input := range want {
					next[i] += row[1+j] * input
				}
				next[i] = max(next[i]+row[0], 0)
			}
			want = next
		}
		for i := range want {
			if math.Abs(float64(got[i]-want[i])) > 1e-3 {
				t.Fatalf("output %d is %v, want %v", i, got[i], want[i])
			}
		}
	}
}

func TestFilterInAHandler(t *testing.T) {
	handler := GreyHandler(open(t))
	post := func(t *testing.T, picture image.Image) *httptest.ResponseRecorder {
		var body bytes.Buffer
		must(t, png.Encode(&body, picture))
		answer := httptest.NewRecorder()
		handler(answer, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", &body))
		return answer
	}
	for name, c := range map[string]struct {
		color color.NRGBA
		grey  uint8
	}{"red": {red, 127}, "green": {green, 220}, "blue": {color.NRGBA{0, 0, 255, 128}, 76}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := png.Decode(post(t, filled(int(c.grey), 7, c.color)).Body)
			must(t, err)
			wantPicture(t, got, filled(int(c.grey), 7, color.NRGBA{c.grey, c.grey, c.grey, c.color.A}))
		})
	}
	if answer := post(t, filled(maxSide+1, 1, red)); answer.Code != http.StatusBadRequest || !strings.Contains(answer.Body.String(), "8193 × 1") {
		t.Errorf("a picture that is too wide gives %d: %s", answer.Code, answer.Body)
	}
}

func open(t *testing.T) *gpu.Device {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, app.Driver)})
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	return dev
}

func compile(t *testing.T, g *gpu.Graph) *gpu.Frame {
	t.Helper()
	frame, err := g.Compile(t.Context())
	must(t, err)
	return frame
}

func render(t *testing.T, frame *gpu.Frame, screen *gpu.Offscreen) *image.NRGBA {
	t.Helper()
	must(t, frame.Render(screen))
	picture, err := screen.Image(t.Context())
	must(t, err)
	return picture
}

func filled(width, height int, c color.Color) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.Set(i%width, i/width, c)
	}
	return picture
}

// wantPicture allows each channel to be one step off.
func wantPicture(t *testing.T, got image.Image, want *image.NRGBA) {
	t.Helper()
	if got.Bounds() != want.Rect {
		t.Fatalf("the picture is %v, want %v", got.Bounds(), want.Rect)
	}
	for i := range want.Rect.Dx() * want.Rect.Dy() {
		x, y := i%want.Rect.Dx(), i/want.Rect.Dx()
		g := color.NRGBAModel.Convert(got.At(x, y)).(color.NRGBA)
		for c, value := range [...]uint8{g.R, g.G, g.B, g.A} {
			if off := int(value) - int(want.Pix[4*i+c]); off < -1 || off > 1 {
				t.Fatalf("(%d, %d) is %v, want %v", x, y, g, want.At(x, y))
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
