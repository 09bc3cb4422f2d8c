package runtime_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// Each of these gives the exact result, or else an error.

func TestPixelsRoundNoInteger(t *testing.T) {
	r := newRig(t)
	ids := gpu.NewTexture(r.dev, "ids", gpu.R32Uint, 4, 1)
	gpu.WriteTexels(ids, []uint32{1 << 24, 1 << 31, 1<<24 + 1, math.MaxUint32})
	r.near(r.reds(ids.Rect(0, 0, 2, 1)), 0, 1<<24, 1<<31)
	_, err := ids.Pixels(t.Context())
	wantError(t, err, `(2, 0) of "ids" holds 16777217`, "TexelsLater")
	_, err = ids.Rect(3, 0, 1, 1).Pixels(t.Context())
	wantError(t, err, "holds 4294967295")

	signed := gpu.NewTexture(r.dev, "signed", gpu.RG32Sint, 2, 1)
	gpu.WriteTexels(signed, []int32{-3, math.MinInt32, 0, -1<<24 - 1})
	r.equal("the first pixel", r.pixels(signed.Rect(0, 0, 1, 1)), []rgba{{-3, math.MinInt32, 0, 1}})
	_, err = signed.Pixels(t.Context())
	wantError(t, err, "holds -16777217")
}

func TestASmallTargetHasFewerMipLevels(t *testing.T) {
	r := newRig(t)
	chain := r.target("chain", gpu.Mips(13), gpu.Keep())
	r.paint("scene", chain.Mip(0), band(0, 2, inkRed, 0))
	gpu.AddMips(r.g, "mips", chain)
	r.show(chain.Mip(0))
	r.shows("RR..")
	r.equal("the size", chain.Size(), gpu.Size{Width: 4, Height: 1})
	r.holds(chain.Mip(1), "R.")

	r.reset()
	chain = r.target("chain", gpu.Mips(4))
	gen.AddFill(r.g, &inkRed, chain.Mip(3))
	gpu.AddCopy(r.g, "show", r.g.Screen(), chain.Mip(3))
	r.failsToRender(r.screen, `"chain" has no mip level 3: at 4 × 1 it has only 3 of its 4`, "Sized")
	r.screen.Resize(8, 1)
	r.shows("RRRRRRRR")
}

func TestWhichPicturesGetColoursWhereTransparent(t *testing.T) {
	r, bounds, red := newRig(t), image.Rect(0, 0, 2, 1), color.NRGBA{R: 255, A: 255}
	for name, c := range map[string]struct {
		picture interface {
			image.Image
			Set(x, y int, c color.Color)
		}
		asUnorm byte // the red of the transparent texel
	}{
		"straight":              {image.NewNRGBA(bounds), 0},
		"straight, wide":        {image.NewNRGBA64(bounds), 0},
		"straight palette":      {image.NewPaletted(bounds, color.Palette{color.NRGBA{}, red}), 0},
		"premultiplied":         {image.NewRGBA(bounds), 255},
		"premultiplied, wide":   {image.NewRGBA64(bounds), 255},
		"premultiplied palette": {image.NewPaletted(bounds, color.Palette{color.RGBA{}, red}), 255},
	} {
		c.picture.Set(1, 0, red)
		for f, want := range map[gpu.Format[gpu.Float]]byte{gpu.RGBA8Unorm: c.asUnorm, gpu.RGBA16Float: c.asUnorm, gpu.RGBA8UnormSRGB: 255} {
			got, err := gpu.NewTextureFrom(r.dev, name, f, c.picture).Image(t.Context())
			must(t, err)
			r.equal(name+" as "+string(f), got.Pix, []byte{want, 0, 0, 0, 255, 0, 0, 255})
		}
	}
}

func TestABaseVertexIsCheckedAgainstItsRange(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	indices := make([]uint16, 12)
	for i := range indices {
		indices[i] = uint16(random.IntN(10))
	}
	var mesh gpu.Mesh
	whole := gpu.NewIndexedMesh(r.dev, make([]gen.Point, 10), indices)
	r.drawsMesh(&mesh)
	for range 200 {
		first, count, base := random.IntN(9), 1+random.IntN(4), random.IntN(9)-4
		outside := slices.ContainsFunc(indices[first:][:count], func(i uint16) bool { return int(i)+base < 0 || int(i)+base >= 10 })
		mesh = whole.Range(first, count).BaseVertex(int32(base))
		if err := r.try(r.screen); (err != nil) != outside {
			t.Fatalf("the indices %v plus %d: %v", indices[first:][:count], base, err)
		}
	}
}

func TestAnIndirectMeshTakesNoOtherCounts(t *testing.T) {
	r := newRig(t)
	var mesh gpu.Mesh
	r.drawsMesh(&mesh)
	plain, args := gpu.NewMesh(r.dev, square(1)), gpu.NewBufferOf(r.dev, gpu.DrawArgs{Vertices: 6, Instances: 1})
	indexed := gpu.NewIndexedMesh(r.dev, square(1), []uint16{0, 1, 2}).IndirectIndexed(gpu.NewBuffer[gpu.DrawIndexedArgs](r.dev))
	for _, mesh = range []gpu.Mesh{
		plain.Range(0, 3).Indirect(args), plain.Indirect(args).Range(0, 6), plain.Indirect(args).Instanced(2), indexed.BaseVertex(1),
	} {
		r.failsToRender(r.screen, "Range, BaseVertex and Instanced have no effect")
	}
	mesh = plain.Indirect(args)
	r.shows(".W..")
}

func TestTheLastVertexNeedsOnlyItsAttributes(t *testing.T) {
	r := newRig(t)
	var mesh gpu.Mesh
	r.drawsMesh(&mesh)
	var floats []float32
	for _, p := range square(2) {
		floats = append(floats, 9, 9, p.At[0], p.At[1])
	}
	data := gpu.NewArrayOf(r.dev, floats)
	layout := &desc.VertexLayout{Stride: 16, Attributes: []desc.Attribute{{Location: 0, Format: "float32x2"}}}
	mesh = gpu.MeshOf(gpu.LayoutStream(data.Slice(2, 24), layout))
	r.shows("..W.")
	mesh = mesh.Range(0, 6)
	r.shows("..W.")
	mesh = gpu.MeshOf(gpu.LayoutStream(data.Slice(2, 23), layout)).Range(0, 6)
	r.failsToRender(r.screen, "the mesh has 5")
}

func TestAComputePipelineTakesNoRenderState(t *testing.T) {
	r := newRig(t)
	for field, option := range map[string]gpu.Option{"Cull": gpu.CullBack, "Colors": gpu.BlendAdd, "DepthTest": gpu.Less} {
		counts := gen.CountsGroup{Counts: gpu.NewArray[uint32](r.dev, 1)}
		wantError(t, gen.RunCount(t.Context(), r.dev, counts, gpu.Workgroups(1), option), "the render state "+field)
		gen.AddCount(r.g, counts, gpu.Workgroups(1), option)
		r.refused(`"count" is a compute pipeline`)
	}
}

func TestTheNameOfAPartIsItsOwn(t *testing.T) {
	r := newRig(t)
	all := gpu.NewArray[uint32](r.dev, 128).Named("all")
	first := all.Slice(1, 8).Named("first")
	all.Slice(64, 72).Named("second")
	wantError(t, gen.RunCount(t.Context(), r.dev, gen.CountsGroup{Counts: first}, gpu.Workgroups(1)), `byte 4 of "all" (through its view "first")`)

	whole := gpu.NewMesh(r.dev, square(0)).Named("whole")
	mesh := whole.Range(3, 6).Named("first")
	whole.Range(0, 3).Named("second")
	r.drawsMesh(&mesh)
	r.failsToRender(r.screen, `the mesh "first"`)
	mesh = whole.Range(6, 3)
	if err := r.try(r.screen); err == nil || !strings.Contains(err.Error(), `the mesh "whole"`) {
		t.Errorf("got %v", err)
	}
	mesh = whole.Range(0, 6).Named("third")
	r.shows("W...")
}
