package runtime_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// allows skips a test unless the device's limit is beyond WebGPU's default.
func (r *rig) allows(name desc.Limit) {
	if r.dev.Info().Limits.Get(name) == (desc.Limits{}).Get(name) {
		r.Skipf("the device has the default %s", name)
	}
}

func TestNeedsOfBuffers(t *testing.T) {
	r := newRig(t)
	const alignment = "minStorageBufferOffsetAlignment"
	r.run("a declared offset, before any frame", func(r *rig) {
		gen.AddCount(r.g, gen.CountsGroup{Counts: gpu.NewArray[uint32](r.dev, 64).Slice(48, 64)}, gpu.Workgroups(1))
		frame := compile(r, r.g)
		r.equal("needs", frame.Needs().Limits, desc.Limits{alignment: 64})
		r.equal("they are described", strings.Contains(frame.Describe(), alignment+" of 64"), true)
	})
	r.run("a material's offset", func(r *rig) {
		r.allows(alignment)
		pass := gpu.NewComputePass(r.g, "count")
		count, array, first := gen.NewCount(pass, gen.CountsGroup{}), gpu.NewArray[uint32](r.dev, 128), 64
		pass.OnDispatch(func() {
			count.SetCountsGroup(gpu.NewMaterial(gen.CountsGroup{Counts: array.Slice(first, 128)}))
			count.Dispatch(gpu.Workgroups(1))
		})
		r.compute()
		r.equal("needs", r.frame.Needs().Limits, desc.Limits{})
		first = 32
		r.compute()
		r.equal("needs", r.frame.Needs().Limits, desc.Limits{alignment: 128})
	})
	r.run("sizes", func(r *rig) {
		r.allows("maxBufferSize")
		const size = 257 << 20
		large := gpu.NewArray[uint32](r.dev, size/4)
		defer large.Close()
		gen.AddCount(r.g, gen.CountsGroup{Counts: large.Slice(0, 129<<18)}, gpu.Workgroups(1))
		r.equal("needs", compile(r, r.g).Needs().Limits, desc.Limits{"maxBufferSize": size, "maxStorageBufferBindingSize": 129 << 20})
	})
}

func TestNeedsOfMaterials(t *testing.T) {
	r := newRig(t)
	for feature, format := range map[desc.Feature]gpu.Format[gpu.Float]{"float32-filterable": gpu.R32Float, "texture-compression-bc": "bc1-rgba-unorm", "": gpu.R8Unorm} {
		r.run(string(format), func(r *rig) {
			r.needs(feature)
			material := gpu.NewMaterial(gen.FilteredGroup{Filtered: gpu.NewTexture(r.dev, "t", format, 4, 4)})
			pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
			stretch := gen.NewStretch(pass, gen.FilteredGroup{})
			pass.OnDraw(func() {
				stretch.SetFilteredGroup(material)
				stretch.Draw()
			})
			for range 2 { // the second frame finds the material checked already
				r.frame = nil
				r.render()
				r.equal("it needs "+string(feature), r.frame.Needs().Has(feature), true)
				r.equal("it filters 32-bit floats", r.frame.Needs().Has("float32-filterable"), format == gpu.R32Float)
			}
		})
	}
}

// anyStride is a device that claims to take long vertex strides. Its pipelines have the longest that it does take.
type anyStride struct{ limited }

func (d anyStride) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	short := *p
	short.Buffers = slices.Clone(p.Buffers)
	for i := range short.Buffers {
		short.Buffers[i].Stride = min(short.Buffers[i].Stride, 2048)
	}
	return d.limited.CreateRenderPipeline(ctx, &short)
}

func TestNeedsOfMeshes(t *testing.T) {
	draw := func(r *rig, mesh gpu.Mesh) desc.Limits {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		white := gen.NewWhite(pass, r.view())
		pass.OnDraw(func() { white.Draw(mesh) })
		r.render()
		return r.frame.Needs().Limits
	}
	const stride = "maxVertexBufferArrayStride"
	r := rigOn(t, anyStride{limited{testenv.Device(t, testDriver), desc.Limits{stride: 4096}}})
	for bytes, want := range map[int]desc.Limits{2048: {}, 2052: {stride: 2052}} {
		r.run("stride", func(r *rig) {
			layout := &desc.VertexLayout{Stride: bytes, Attributes: []desc.Attribute{{Format: "float32x2"}}}
			r.equal("needs", draw(r, gpu.MeshOf(gpu.LayoutStream(gpu.NewArray[uint32](r.dev, 3*bytes/4), layout))), want)
		})
	}
	newRig(t).run("buffer size", func(r *rig) {
		r.allows("maxBufferSize")
		const size = 257 << 20
		large := gpu.NewArray[gen.Point](r.dev, size/8)
		defer large.Close()
		r.equal("needs", draw(r, gpu.MeshOf(gpu.VertexStream(large.Slice(0, 3)))), desc.Limits{"maxBufferSize": size})
	})
}

// A lesser device runs such a grid in parts.
func TestALargeGridNeedsNothing(t *testing.T) {
	for _, limit := range []int64{65535, 1 << 20} {
		r := newLimitedRig(t, desc.Limits{"maxComputeWorkgroupsPerDimension": limit})
		gen.AddCount(r.g, gen.CountsGroup{Counts: gpu.NewArray[uint32](r.dev, 1)}, gpu.Workgroups(70000))
		r.equal("needs", compile(r, r.g).Needs().Limits, desc.Limits{})
	}
}

func TestNeedsOfAViewport(t *testing.T) {
	r := newRig(t)
	r.allows("maxTextureDimension2D")
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	pass.OnDraw(func() { pass.SetViewport(0, 0, 9000, 1) })
	r.render()
	r.equal("needs", r.frame.Needs().Limits, desc.Limits{"maxTextureDimension2D": 9000})
}
