package runtime_test

import (
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// ledger is a real device that notes what it is sent, and what it refuses.
type ledger struct {
	driver.Device
	mu sync.Mutex
	entries
}

type entries struct {
	textures  []driver.Texture
	pipelines []driver.RenderPipeline
	layouts   []desc.GroupLayout
	labels    []string
	refusals  []error
	// Of the latest list.
	passes   []driver.Pass
	commands []driver.Command
}

func (l *ledger) CreateOcclusionQueries(label string, count int) (driver.Handle, error) {
	return l.Device.(driver.OcclusionQuerier).CreateOcclusionQueries(label, count)
}

func (l *ledger) note(label string, err error, add func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.labels = append(l.labels, label)
	if err != nil {
		l.refusals = append(l.refusals, err)
	}
	if add != nil {
		add()
	}
}

func (l *ledger) CreateTexture(t driver.Texture) (driver.Handle, error) {
	h, err := l.Device.CreateTexture(t)
	l.note(t.Label, err, func() { l.textures = append(l.textures, t) })
	return h, err
}

func (l *ledger) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	h, err := l.Device.CreateBuffer(b)
	l.note(b.Label, err, nil)
	return h, err
}

func (l *ledger) CreateView(v driver.View) (driver.Handle, error) {
	h, err := l.Device.CreateView(v)
	l.note(v.Label, err, nil)
	return h, err
}

func (l *ledger) CreateSampler(s driver.Sampler) (driver.Handle, error) {
	h, err := l.Device.CreateSampler(s)
	l.note(s.Label, err, nil)
	return h, err
}

func (l *ledger) CreateGroup(g driver.Group) (driver.Handle, error) {
	h, err := l.Device.CreateGroup(g)
	l.note(g.Label, err, nil)
	return h, err
}

func (l *ledger) CreateGroupLayout(g *desc.GroupLayout) (driver.Handle, error) {
	h, err := l.Device.CreateGroupLayout(g)
	l.note(g.Name, err, func() { l.layouts = append(l.layouts, *g) })
	return h, err
}

func (l *ledger) CreateShader(ctx context.Context, label, source string) (driver.Handle, error) {
	h, err := l.Device.CreateShader(ctx, label, source)
	l.note(label, err, nil)
	return h, err
}

func (l *ledger) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	h, err := l.Device.CreateRenderPipeline(ctx, p)
	l.note(p.Label, err, func() { l.pipelines = append(l.pipelines, *p) })
	return h, err
}

func (l *ledger) CreateComputePipeline(ctx context.Context, p *driver.ComputePipeline) (driver.Handle, error) {
	h, err := l.Device.CreateComputePipeline(ctx, p)
	l.note(p.Label, err, nil)
	return h, err
}

func (l *ledger) WriteTexture(to driver.TextureRegion, data []byte, bytesPerRow int) error {
	err := l.Device.WriteTexture(to, data, bytesPerRow)
	l.note("write", err, nil)
	return err
}

func (l *ledger) ReadBuffer(ctx context.Context, buffer driver.Handle, into []byte) error {
	err := l.Device.ReadBuffer(ctx, buffer, into)
	l.note("read", err, nil)
	return err
}

func (l *ledger) Submit(list *driver.List) error {
	err := l.Device.Submit(list)
	l.note("submit", err, func() {
		l.commands, l.passes = slices.Clone(list.Commands), slices.Clone(list.Passes)
		for i := range l.passes {
			l.passes[i].Colors = slices.Clone(l.passes[i].Colors)
		}
	})
	return err
}

func (l *ledger) forgetList() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.commands, l.passes = nil, nil
}

// take returns the entries so far, and forgets them.
func (l *ledger) take() entries {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.entries
	l.entries = entries{}
	return taken
}

func (e entries) count(op driver.Op) (n int) {
	for _, c := range e.commands {
		if c.Op == op {
			n++
		}
	}
	return n
}

func (e entries) passNames() string {
	names := make([]string, len(e.passes))
	for i, p := range e.passes {
		names[i] = p.Label
	}
	return strings.Join(names, ", ")
}

// A rig builds one graph at a time on a real device. Its screen is 4 × 1 unless it is resized.
type rig struct {
	*testing.T
	dev    *gpu.Device
	ledger *ledger
	g      *gpu.Graph
	screen *gpu.Offscreen
	frame  *gpu.Frame
	// sent is what the driver got from the latest Compile, if there was one, and Render.
	sent entries
}

func newRig(t *testing.T) *rig { return rigOn(t, testenv.Device(t, testDriver)) }

// newLesserRig has WebGPU's default limits, and lacks some features.
func newLesserRig(t *testing.T, without ...desc.Feature) *rig {
	return rigOn(t, &lesser{Device: testenv.Device(t, testDriver), without: without})
}

// newUnmergedRig sends each pass to the driver by itself, to show the operations that are derived for it.
func newUnmergedRig(t *testing.T) *rig {
	return rigOn(t, testenv.Device(t, testDriver), gpu.PassMerging)
}

func rigOn(t *testing.T, device driver.Device, off ...gpu.Optimisation) *rig {
	r := &rig{T: t, ledger: &ledger{Device: device}}
	r.dev = openOn(t, r.ledger, off...)
	r.reset()
	return r
}

// reset starts a new graph.
func (r *rig) reset() {
	if r.frame != nil {
		r.frame.Close()
	}
	r.g, r.screen, r.frame = gpu.NewGraph(r.dev), gpu.NewOffscreen(r.dev, 4, 1), nil
}

// run runs a subtest with a new graph on the same device.
func (r *rig) run(name string, test func(r *rig)) {
	r.Run(name, func(t *testing.T) {
		sub := &rig{T: t, dev: r.dev, ledger: r.ledger}
		sub.ledger.take()
		sub.reset()
		defer sub.reset()
		test(sub)
	})
}

func (r *rig) needs(f desc.Feature) {
	if info := r.dev.Info(); !info.Has(f) {
		r.Skipf("the device lacks %s", f)
	}
}

// try compiles the graph if that is not done, and renders a frame. It fails if the driver refuses anything.
func (r *rig) try(surface gpu.Surface) (err error) {
	r.Helper()
	r.ledger.forgetList()
	if r.frame == nil {
		r.frame, err = r.g.Compile(r.Context())
	}
	if err == nil {
		err = r.frame.Render(surface)
	}
	r.sent = r.ledger.take()
	if len(r.sent.refusals) > 0 {
		r.Fatalf("the driver refused: %v", r.sent.refusals)
	}
	return err
}

// render renders a frame that draws to the screen.
func (r *rig) render() {
	r.Helper()
	must(r, r.try(r.screen))
}

// compute renders a frame that does not.
func (r *rig) compute() {
	r.Helper()
	must(r, r.try(nil))
}

// refused checks that Compile reports one mistake and makes nothing. Then it starts a new graph.
func (r *rig) refused(words ...string) {
	r.Helper()
	r.ledger.take()
	_, err := r.g.Compile(r.Context())
	r.Log(err)
	wantError(r, err, words...)
	if strings.Contains(err.Error(), "\n") {
		r.Errorf("one mistake has several messages:\n%v", err)
	}
	if made := r.ledger.take().labels; made != nil {
		r.Errorf("the driver was asked for %q", made)
	}
	r.reset()
}

// failsToRender checks that the graph compiles, and that its frame is an error and is not submitted.
func (r *rig) failsToRender(surface gpu.Surface, words ...string) {
	r.Helper()
	err := r.try(surface)
	r.Log(err)
	wantError(r, err, words...)
	if r.frame == nil || r.sent.commands != nil {
		r.Errorf("compiled: %t; commands submitted: %d", r.frame != nil, len(r.sent.commands))
	}
}

type (
	rgba     = [4]float32
	colorTex = gpu.Texture2D[gpu.Float]
	depthTex = gpu.Texture2D[gpu.Depth]
)

var (
	inkRed, inkGreen, inkBlue = rgba{1, 0, 0, 1}, rgba{0, 1, 0, 1}, rgba{0, 0, 1, 1}
	inkWhite                  = rgba{1, 1, 1, 1}
	inkMixed                  = rgba{0.2, 0.4, 0.6, 1} // 51, 102, 153 as bytes
	inkOfLetter               = map[byte]rgba{
		'.': {}, 'R': inkRed, 'G': inkGreen, 'B': inkBlue, 'W': inkWhite, 'x': inkMixed,
		'C': {0, 1, 1, 1}, 'M': {1, 0, 1, 1}, 'Y': {1, 1, 0, 1},
	}
)

// inkAt returns the colour of a letter.
func inkAt(letter byte) *rgba { return new(inkOfLetter[letter]) }

func asBytes(c rgba) color.NRGBA {
	b := func(v float32) uint8 { return uint8(v*255 + 0.5) }
	return color.NRGBA{R: b(c[0]), G: b(c[1]), B: b(c[2]), A: b(c[3])}
}

// inkTexels returns rgba8unorm texels with the colours of letters.
func inkTexels(letters string) (texels []byte) {
	for _, letter := range []byte(letters) {
		c := asBytes(inkOfLetter[letter])
		texels = append(texels, c.R, c.G, c.B, c.A)
	}
	return texels
}

// spell gives each pixel the letter of its colour, leaving alpha aside. A slash parts the rows.
func spell(pix []byte, width int) string {
	var text strings.Builder
	for i := 0; i < len(pix); i += 4 {
		if i > 0 && i%(4*width) == 0 {
			text.WriteByte('/')
		}
		name := fmt.Sprintf("(%d %d %d)", pix[i], pix[i+1], pix[i+2])
		for letter := range inkOfLetter {
			if slices.Equal(inkTexels(string(letter))[:3], pix[i:i+3]) {
				name = string(letter)
			}
		}
		text.WriteString(name)
	}
	return text.String()
}

// shows renders a frame and checks the screen.
func (r *rig) shows(want string) {
	r.Helper()
	r.render()
	picture, err := r.screen.Image(r.Context())
	must(r, err)
	if got := spell(picture.Pix, picture.Rect.Dx()); got != want {
		r.Errorf("the screen shows %s, want %s", got, want)
	}
}

// holds checks the colours of a texture.
func (r *rig) holds(texture colorTex, want string) {
	r.Helper()
	picture, err := texture.Image(r.Context())
	must(r, err)
	if got := spell(picture.Pix, picture.Rect.Dx()); got != want {
		r.Errorf("the texture holds %s, want %s", got, want)
	}
}

type pixelSource interface {
	Pixels(context.Context) (gpu.Pixels, error)
}

func (r *rig) pixels(texture pixelSource) []rgba {
	r.Helper()
	p, err := texture.Pixels(r.Context())
	must(r, err)
	return p.Values
}

// near checks numbers to within a tolerance.
func (r *rig) near(got []float32, tolerance float64, want ...float32) {
	r.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance }) {
		r.Errorf("got %v, want %v", got, want)
	}
}

// reds returns the first channel of each pixel.
func (r *rig) reds(texture pixelSource) (values []float32) {
	r.Helper()
	for _, p := range r.pixels(texture) {
		values = append(values, p[0])
	}
	return values
}

func (r *rig) counted(array gpu.Array[uint32], want ...uint32) {
	r.Helper()
	got, err := array.Read(r.Context())
	must(r, err)
	if !slices.Equal(got, want) {
		r.Errorf("the array holds %v, want %v", got, want)
	}
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// pass returns the pass of a name in the latest frame.
func (r *rig) pass(name string) driver.Pass {
	r.Helper()
	at := slices.IndexFunc(r.sent.passes, func(p driver.Pass) bool { return p.Label == name })
	if at < 0 {
		r.Fatalf("no pass %q among %s", name, r.sent.passNames())
	}
	return r.sent.passes[at]
}

// pipeline returns a render pipeline that the latest Compile made.
func (r *rig) pipeline(name string) driver.RenderPipeline {
	r.Helper()
	at := slices.IndexFunc(r.sent.pipelines, func(p driver.RenderPipeline) bool { return p.Label == name })
	if at < 0 {
		r.Fatalf("no pipeline %q was made", name)
	}
	return r.sent.pipelines[at]
}

// targets returns the textures that the latest frame made, but for the screen and the device's own.
func (r *rig) targets() []driver.Texture {
	return slices.DeleteFunc(slices.Clone(r.sent.textures), func(t driver.Texture) bool { return t.Label == "screen" || t.Label == "picture" })
}

func (r *rig) target(name string, options ...gpu.TextureOption) colorTex {
	return gpu.NewTarget(r.g, name, gpu.RGBA8Unorm, options...)
}

func (r *rig) depth(options ...gpu.TextureOption) depthTex {
	return gpu.NewTarget(r.g, "depth", gpu.Depth32Float, options...)
}

// texture makes a texture of the device with one row of colours.
func (r *rig) texture(letters string, options ...gpu.TextureOption) colorTex {
	t := gpu.NewTexture(r.dev, "picture", gpu.RGBA8Unorm, len(letters), 1, options...)
	t.Write(inkTexels(letters))
	return t
}

// show adds a pass that copies a texture to the screen.
func (r *rig) show(source colorTex) {
	gen.AddShow(r.g, gen.SourceGroup{Source: source}, r.g.Screen())
}

// band returns a rectangle of full height, between two of four columns.
func band(left, right float32, ink rgba, depth float32) gen.Rect {
	return gen.Rect{Bounds: [4]float32{left/2 - 1, 1, right/2 - 1, -1}, Color: ink, Depth: depth}
}

// boxes adds a pass that draws rectangles.
func (r *rig) boxes(name string, to gen.ColorTargets, options []gpu.Option, rects ...gen.Rect) gpu.RenderPass[gen.ColorTargets] {
	pass := gpu.NewPass(r.g, name, to)
	box := gen.NewBox(pass, options...)
	pass.OnDraw(func() {
		for _, rect := range rects {
			box.Draw(gpu.Vertices(6), rect)
		}
	})
	return pass
}

// paint is boxes for one target, in the default state.
func (r *rig) paint(name string, to colorTex, rects ...gen.Rect) gpu.RenderPass[gen.ColorTargets] {
	return r.boxes(name, gen.ColorTargets{Color: to}, nil, rects...)
}

// depthPass adds a depth-only pass that draws rectangles.
func (r *rig) depthPass(depth depthTex, stage gpu.VertexStage, rects ...gen.Rect) gpu.RenderPass[gpu.DepthTargets] {
	pass := gpu.NewPass(r.g, "prepass", gpu.DepthTargets{Depth: depth})
	drawRects(pass, gpu.Pair(pass, stage, gpu.FragmentStage{}), rects)
	return pass
}

func drawRects[T gpu.Targets](pass gpu.RenderPass[T], p *gpu.Pipeline, rects []gen.Rect) {
	pass.OnDraw(func() {
		for _, rect := range rects {
			gpu.SetValue(p, 0, &rect)
			p.Draw(gpu.Vertices(6))
		}
	})
}

func state(options ...gpu.Option) []gpu.Option { return options }

// view gives the meshes of mesh.wgsl their positions in the screen's pixels.
func (r *rig) view() gen.ViewGroup {
	width, height := r.screen.Size()
	return gen.ViewGroup{View: gpu.NewBufferOf(r.dev, gen.View{Scale: [2]float32{1 / float32(width), 1 / float32(height)}})}
}

// points makes vertices of pairs of coordinates.
func points(xy ...float32) (made []gen.Point) {
	for pair := range slices.Chunk(xy, 2) {
		made = append(made, gen.Point{At: [2]float32(pair)})
	}
	return made
}

// square returns two triangles that cover one pixel of the top row.
func square(x float32) []gen.Point { return points(x, 0, x, 1, x+1, 0, x+1, 0, x, 1, x+1, 1) }

// lineOf returns "file:line:" for the first line of a module that has some text.
func lineOf(m *desc.Module, text string) string {
	before, _, found := strings.Cut(m.Source, text)
	if !found {
		panic("no " + text + " in " + m.Path)
	}
	return fmt.Sprintf("%s:%d:", m.Path, 1+strings.Count(before, "\n"))
}

var (
	clearAndStore   = driver.Ops{Load: driver.LoadClear, Store: true}
	clearAndDiscard = driver.Ops{Load: driver.LoadClear}
	loadAndStore    = driver.Ops{Load: driver.LoadKeep, Store: true}
	loadAndDiscard  = driver.Ops{Load: driver.LoadKeep}
	readOnlyOps     = driver.Ops{Load: driver.LoadReadOnly}
	stencilWrite    = desc.Stencil{Front: desc.StencilFace{Pass: desc.StencilReplace}}
	stencilCount    = desc.Stencil{Front: desc.StencilFace{Pass: desc.StencilIncrementClamp}}
	stencilEqual    = desc.Stencil{Front: desc.StencilFace{Test: desc.Equal}}
)
