package runtime_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/format"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

var wildSeeds = flag.Int("wild", 60, "the number of graphs in TestNoMistakeReachesTheDriver")

// TestNoMistakeReachesTheDriver offers a graph passes that have no regard for the
// rules. Each must be refused in our words, or else be accepted by the driver.
func TestNoMistakeReachesTheDriver(t *testing.T) {
	const offers, mostPasses = 40, 4
	r, accepted := newRig(t), 0
	for seed := range uint64(*wildSeeds) {
		var passes []uint64
		for offer := uint64(1); offer <= offers && len(passes) < mostPasses; offer++ {
			w := &wild{rig: r}
			if w.try(seed, append(passes, offer)) {
				passes = append(passes, offer)
			}
			if refusals := r.ledger.take().refusals; refusals != nil {
				t.Errorf("graph %d:\n%s\nthe driver refused: %v", seed, strings.Join(w.story, "\n"), refusals[0])
				break
			}
		}
		accepted += len(passes)
	}
	t.Logf("%d passes were accepted", accepted)
	if accepted < *wildSeeds {
		t.Error("too few passes got as far as the driver")
	}
}

// wild makes one graph of random passes.
type wild struct {
	*rig
	*rand.Rand
	story    []string
	made     []interface{ Close() }
	textures []wildTexture
}

// wildTexture is a texture of any kind and shape. The casts that give it a type are as wild as the rest.
type wildTexture = gpu.Texture2DArray[gpu.Float]

func oneOf[T any](w *wild, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *wild) sometimes() bool { return w.IntN(5) == 0 }

func (w *wild) say(words ...any) { w.story = append(w.story, fmt.Sprint(words...)) }

// try reports whether a graph renders. Its textures and each of its passes follow from their seeds.
func (w *wild) try(seed uint64, passes []uint64) bool {
	defer w.close()
	w.Rand = rand.New(rand.NewPCG(seed, 0))
	for range 1 + w.IntN(3) {
		w.addTexture()
	}
	for _, pass := range passes {
		w.Rand = rand.New(rand.NewPCG(seed, pass))
		oneOf(w, w.addDraw, w.addDraw, w.addRead, w.addRead, w.addCopy, w.addCopy, w.addStorage, w.addClear)()
	}
	var err error
	w.frame, err = w.g.Compile(w.Context())
	if err != nil || w.frame.Render(nil) != nil {
		return false
	}
	w.say("read back")
	view := w.part()
	_, _ = view.Read(w.Context()) // only the driver's refusals count
	_, _ = view.Pixels(w.Context())
	_, _ = w.frame.Capture(w.Context(), nil, view)
	probe := gpu.NewBuffer[uint32](w.dev) // a browser reports its refusals late
	w.made = append(w.made, probe)
	_, _ = probe.Read(w.Context())
	return true
}

func (w *wild) close() {
	w.reset()
	for _, made := range w.made {
		made.Close()
	}
}

var wildFormats = slices.DeleteFunc(format.Names(), func(f desc.Format) bool {
	return format.Of(f).Compressed() && f != "bc1-rgba-unorm" && f != "astc-4x4-unorm"
})

func (w *wild) addTexture() {
	f := oneOf(w, oneOf(w, wildFormats...), "rgba8unorm", oneOf[desc.Format](w, "depth16unorm", "depth24plus-stencil8", "depth32float", "stencil8"))
	if len(w.textures) > 0 && w.IntN(2) == 0 {
		f = desc.Format(strings.Fields(w.story[0])[0])
	}
	switch format.Of(f).Sample {
	case desc.Depth:
		addWild[gpu.Depth](w, f)
	case desc.Uint:
		addWild[gpu.Uint](w, f)
	case desc.Sint:
		addWild[gpu.Sint](w, f)
	default:
		addWild[gpu.Float](w, f)
	}
}

func addWild[K gpu.Kind](w *wild, f desc.Format) {
	size := oneOf(w, [2]int{4, 4}, [2]int{4, 4}, [2]int{8, 8}, [2]int{4, 1})
	mips, shape, life := oneOf(w, 1, 1, 2, gpu.AllMips), oneOf(w, 0, 0, 0, 1, 1, 2, 3, 4), w.IntN(5)
	options := []gpu.TextureOption{gpu.Fixed(size[0], size[1]), gpu.Mips(mips), []gpu.TextureOption{{}, gpu.Keep(), gpu.Persistent(), {}, {}}[life]}
	if w.sometimes() {
		options = append(options, gpu.ClearColor(1, oneOf(w, 0.0, 3, 300, -1), 0, 1))
	}
	w.say(f, " ", size, " mips ", mips, " shape ", shape, " life ", life, " options ", len(options))
	var made wildTexture
	switch shape {
	case 0:
		made = makeWild[gpu.Dim2D, K](w, f, life > 2, options)
	case 1:
		made = makeWild[gpu.Dim2DArray, K](w, f, life > 2, append(options, gpu.Layers(2)))
	case 2:
		made = makeWild[gpu.DimCube, K](w, f, life > 2, options)
	case 3:
		made = makeWild[gpu.Dim3D, K](w, f, life > 2, append(options, gpu.Layers(2)))
	default:
		made = makeWild[gpu.Dim1D, K](w, f, life > 2, options)
	}
	w.textures, w.made = append(w.textures, made), append(w.made, made)
}

func makeWild[D gpu.Shape, K gpu.Kind](w *wild, f desc.Format, onDevice bool, options []gpu.TextureOption) wildTexture {
	if onDevice {
		return wildTexture(gpu.NewTextureOf[D](w.dev, "t", gpu.Format[K](f), 1, 1, options...))
	}
	return wildTexture(gpu.NewTargetOf[D](w.g, "t", gpu.Format[K](f), options...))
}

// part returns some view of some texture.
func (w *wild) part() wildTexture {
	i := w.IntN(len(w.textures))
	t, about := w.textures[i], fmt.Sprint("  texture ", i)
	for name, change := range slices.All([]func(){
		func() { t = t.Mip(w.IntN(2)) },
		func() { t = wildTexture(t.Layer(w.IntN(2))) },
	}) {
		if w.IntN(2) == 0 {
			change()
			about += fmt.Sprint(" change ", name)
		}
	}
	rare := w.IntN(24)
	switch rare {
	case 0:
		t = t.Previous()
	case 1, 2:
		t = wildTexture(t.Samples())
	case 3, 4:
		t = wildTexture(gpu.StencilOf(depthTex(t)))
	case 5:
		t = t.Array(0, 1)
	}
	w.say(about, " rare ", rare)
	return t
}

func (w *wild) state() (options []gpu.Option) {
	for _, option := range []gpu.Option{
		oneOf[gpu.Option](w, gpu.BlendAlpha, gpu.BlendMax, gpu.BlendConstant, gpu.WriteMask(0, 0), gpu.AlphaToCoverage()),
		oneOf[gpu.Option](w, gpu.DepthWriteOff, gpu.Equal, gpu.Never, gpu.DepthWriteOn, desc.DepthBias{Slope: 1}, gpu.DepthClamp()),
		oneOf[gpu.Option](w, stencilWrite, stencilEqual, desc.Stencil{Back: desc.StencilFace{DepthFail: desc.StencilZero}, NoWrite: oneOf[uint8](w, 0, 255)}),
		oneOf[gpu.Option](w, gpu.PointList, gpu.LineStrip, gpu.CullBack),
	} {
		if w.sometimes() {
			options = append(options, option)
		}
	}
	w.say("  state ", options)
	return options
}

func (w *wild) renderPass() gpu.RenderPass[anyTargets] {
	var to anyTargets
	which := w.IntN(5)
	if which != 0 && which != 1 {
		to.colors = append(to.colors, w.part())
	}
	if which <= 2 {
		to.depth = depthTex(w.part())
	}
	pass := gpu.NewPass(w.g, "pass", to)
	pass.Keep()
	multisampled := w.IntN(3) == 0
	if multisampled {
		pass.Multisample()
	}
	w.say("  targets ", which, " multisampled ", multisampled)
	return pass
}

func (w *wild) addClear() {
	w.say("clear")
	w.renderPass()
}

func (w *wild) addDraw() {
	w.say("draw")
	pass := w.renderPass()
	fragment := oneOf(w, gen.PlainFragmentStage(), gen.PlainFragmentStage(), gpu.FragmentStage{}, gpu.FragmentStage{}, gen.WholeFragmentStage())
	drawRects(pass, gpu.Pair(pass, gen.ExactVertexStage(), fragment, w.state()...), []gen.Rect{band(0, 1, inkRed, 0)})
}

func (w *wild) addRead() {
	w.say("read")
	t, sampler := w.part(), gpu.Sampler{Filter: oneOf(w, "", gpu.Nearest)}
	stage := oneOf(w,
		gen.ShowFragmentStage(gen.SourceGroup{Source: colorTex(t)}),
		gen.StretchFragmentStage(gen.FilteredGroup{Filtered: colorTex(t), WithFilter: sampler}),
		gen.ShowLayersFragmentStage(gen.LayersGroup{Layers: t}),
		gen.ShowFacesFragmentStage(gen.ShowFacesGroup{Cube: gpu.TextureCube[gpu.Float](t), WithFilter: sampler}),
		gen.ShowSlicesFragmentStage(gen.VolumeGroup{Volume: gpu.Texture3D[gpu.Float](t)}),
		gen.ShowStripFragmentStage(gen.StripGroup{Strip: gpu.Texture1D[gpu.Float](t)}),
		gen.ShowSamplesFragmentStage(gen.SamplesGroup{Samples: gpu.TextureMultisampled[gpu.Float](t)}),
		gen.ShowNumbersFragmentStage(gen.NumbersGroup{Numbers: gpu.Texture2D[gpu.Uint](t)}),
		gen.ShowStoredFragmentStage(gen.StoredGroup{Stored: colorTex(t)}),
		gen.LitFragmentStage(gen.LitGroup{ShadowMap: depthTex(t)}),
	)
	w.say("  ", stage.Stage.Entry, sampler)
	if w.IntN(2) == 0 {
		gpu.Pair(w.renderPass(), gpu.VertexStage{}, stage, w.state()...)
		return
	}
	to := anyTargets{colors: []gpu.Resource{w.target("shown", gpu.Fixed(4, 4), gpu.Keep())}}
	if w.sometimes() {
		to.depth = depthTex(t)
	}
	gpu.Pair(gpu.NewPass(w.g, "show", to), gpu.VertexStage{}, stage)
}

func (w *wild) addStorage() {
	w.say("storage")
	t := w.part()
	oneOf(w,
		func() { gen.AddStamp(w.g, gen.CanvasGroup{Canvas: colorTex(t)}, gpu.Over(t)).Keep() },
		func() {
			gen.AddMirror(w.g, gen.MirrorGroup{Canvas: colorTex(t), Model: colorTex(w.part())}, gpu.Over(t)).Keep()
		},
		func() { gen.AddCarve(w.g, gen.BlockGroup{Block: gpu.Texture3D[gpu.Float](t)}, gpu.Over(t)).Keep() },
	)()
}

func (w *wild) addCopy() {
	w.say("copy")
	side := func() gpu.Resource {
		if w.IntN(3) > 0 {
			return w.part()
		}
		buffer, first := gpu.NewArray[uint16](w.dev, 4096), oneOf(w, 0, 0, 1, 2, 4)
		w.made = append(w.made, buffer)
		w.say("  buffer from ", first)
		return buffer.Slice(first, oneOf(w, 4096, 4096, 33))
	}
	gpu.AddCopy(w.g, "copy", side(), side()).Keep()
}
