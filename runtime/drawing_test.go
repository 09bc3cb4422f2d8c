package runtime_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// drawWhite adds a pass that draws one mesh.
func (r *rig) drawWhite(mesh gpu.Mesh, options ...gpu.Option) gpu.RenderPass[gen.ColorTargets] {
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	white := gen.NewWhite(pass, r.view(), options...)
	pass.OnDraw(func() { white.Draw(mesh) })
	return pass
}

func TestTopologies(t *testing.T) {
	r := newRig(t)
	// Lines run between the centres of pixels, and leave out their last.
	line := points(0.5, 0.5, 2.5, 0.5, 4.5, 0.5, 6.5, 0.5)
	strip := points(0, 0, 0, 1, 2, 0, 2, 1, 5, 0, 5, 1, 6, 0, 6, 1)
	for _, c := range []struct {
		name     string
		topology gpu.Option
		mesh     gpu.Mesh
		want     string
	}{
		{"points", gpu.PointList, gpu.NewMesh(r.dev, line), "W.W.W.W."},
		{"lines", gpu.LineList, gpu.NewMesh(r.dev, line), "WW..WW.."},
		{"a line strip", gpu.LineStrip, gpu.NewMesh(r.dev, line), "WWWWWW.."},
		{"a line strip with a restart", gpu.LineStrip, gpu.NewIndexedMesh(r.dev, line, []uint16{0, 1, math.MaxUint16, 2, 3}), "WW..WW.."},
		{"triangles", gpu.TriangleList, gpu.NewMesh(r.dev, append(square(1), square(7)...)), ".W.....W"},
		{"a triangle strip", gpu.TriangleStrip, gpu.NewMesh(r.dev, strip), "WWWWWW.."},
		{"a restart of 16 bits", gpu.TriangleStrip, gpu.NewIndexedMesh(r.dev, strip, []uint16{0, 1, 2, 3, math.MaxUint16, 4, 5, 6, 7}), "WW...W.."},
		{"a restart of 32 bits", gpu.TriangleStrip, gpu.NewIndexedMesh(r.dev, strip, []uint32{0, 1, 2, 3, math.MaxUint32, 4, 5, 6, 7}), "WW...W.."},
	} {
		r.run(c.name, func(r *rig) {
			r.screen.Resize(8, 1)
			r.drawWhite(c.mesh, c.topology)
			r.shows(c.want)
		})
	}
}

func TestPartsOfAMesh(t *testing.T) {
	r := newRig(t)
	squares := slices.Concat(square(0), square(1), square(2), square(3))
	plain := gpu.NewMesh(r.dev, squares)
	indexed := gpu.NewIndexedMesh(r.dev, squares, []uint16{0, 1, 2, 3, 4, 5, 12, 13, 14, 15, 16, 17})
	indices := gpu.NewArrayOf(r.dev, []uint32{6, 7, 0, 1, 2, 3, 4, 5, 18, 19, 20, 21, 22, 23})
	sliced := gpu.MeshOf(gpu.VertexStream(gpu.NewArrayOf(r.dev, squares)), gpu.IndexStream(indices.Slice(2, 14)))
	args := gpu.NewArrayOf(r.dev, []gpu.DrawArgs{{}, {Vertices: 12, Instances: 1, FirstVertex: 12}})
	indexedArgs := gpu.NewBufferOf(r.dev, gpu.DrawIndexedArgs{Indices: 6, Instances: 1, FirstIndex: 6, BaseVertex: -6})
	for want, mesh := range map[string]gpu.Mesh{
		"WWWW": plain, ".WW.": plain.Range(6, 12), "..WW": plain.Indirect(args.At(1)), "....": plain.Indirect(args.At(0)),
		"W.W.": indexed, "..W.": indexed.Range(6, 6), ".W.W": indexed.BaseVertex(6), ".W..": indexed.IndirectIndexed(indexedArgs),
		"W...": indexed.Range(6, 6).BaseVertex(-12), "...W": indexed.IndirectIndexed(gpu.NewBufferOf(r.dev, gpu.DrawIndexedArgs{Indices: 6, Instances: 1, FirstIndex: 6, BaseVertex: 6})),
		"W..W": sliced.IndirectIndexed(gpu.NewBufferOf(r.dev, gpu.DrawIndexedArgs{Indices: 12, Instances: 1})),
	} {
		r.run(want, func(r *rig) {
			r.drawWhite(mesh)
			r.shows(want)
		})
	}
}

func TestAMeshKeepsItsLayoutWhenTheCallerChangesThat(t *testing.T) {
	r := newRig(t)
	var pairs []gen.Point // each vertex has two positions
	for i, p := range square(0) {
		pairs = append(pairs, p, square(2)[i])
	}
	buffer := gpu.NewArrayOf(r.dev, pairs)
	layout := &desc.VertexLayout{Stride: 16, Attributes: []desc.Attribute{{Format: "float32x2"}}}
	first := gpu.LayoutStream(buffer, layout)
	layout.Attributes[0].Offset = 8
	r.drawWhite(gpu.MeshOf(first))
	r.drawWhite(gpu.MeshOf(gpu.LayoutStream(buffer, layout)))
	r.shows("W.W.")
}

func TestErrOfAMeshSeesItsBuffers(t *testing.T) {
	dev := open(t)
	array := gpu.NewArrayOf(dev, square(0))
	small, large, borrowing := gpu.NewMesh(dev, square(0)), gpu.NewMesh(dev, make([]gen.Point, 1<<18)), gpu.MeshOf(gpu.VertexStream(array))
	must(t, errors.Join(small.Err(), large.Err(), borrowing.Err()))
	small.Close()
	large.Close()
	array.Close()
	for name, mesh := range map[string]gpu.Mesh{"small": small, "large": large, "borrowing": borrowing} {
		if err := mesh.Err(); !errors.Is(err, gpu.ErrClosed) {
			t.Errorf("the %s mesh has the error %v", name, err)
		}
	}
}

func TestInstances(t *testing.T) {
	r := newRig(t)
	corners := gpu.VertexStream(gpu.NewArrayOf(r.dev, square(0)))
	offsets := []gen.Offset{{By: [2]float32{3, 0}}, {By: [2]float32{0, 0}}, {By: [2]float32{2, 0}}}
	own := gpu.MeshOf(corners, gpu.VertexStream(gpu.NewArrayOf(r.dev, offsets)))
	for _, c := range []struct {
		name    string
		mesh    gpu.Mesh
		brought []gen.Offset
		want    string // red is the instance's index
	}{
		{"that a draw brings", gpu.MeshOf(corners), offsets, "(1 255 0).(2 255 0)G"},
		{"of the mesh", own, nil, "(1 255 0).(2 255 0)G"},
		{"a range", own.InstanceRange(1, 1), nil, "(1 255 0)..."},
		{"indirect", own.Indirect(gpu.NewBufferOf(r.dev, gpu.DrawArgs{Vertices: 6, Instances: 2})), nil, "(1 255 0)..G"},
	} {
		r.run(c.name, func(r *rig) {
			pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
			moved := gen.NewMoved(pass, r.view())
			pass.OnDraw(func() { moved.Draw(c.mesh, c.brought...) })
			r.shows(c.want)
		})
	}
}

func TestOneMeshOfTwoBuffersFeedsSeveralPipelines(t *testing.T) {
	r := newRig(t)
	dyes := slices.Repeat([]gen.Dye{{Color: [4]uint8{51, 102, 153, 255}}}, 12)
	mesh := gpu.MeshOf(gpu.VertexStream(gpu.NewArrayOf(r.dev, dyes)), gpu.VertexStream(gpu.NewArrayOf(r.dev, append(square(0), square(2)...))))
	view, depth := r.view(), r.depth(gpu.Keep())
	shadow := gpu.NewPass(r.g, "shadow", gpu.DepthTargets{Depth: depth})
	caster := gpu.Pair(shadow, gen.WhitePointVertexStage(view), gpu.FragmentStage{})
	shadow.OnDraw(func() { caster.Draw(mesh) })
	scene := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	dyeing, white := gen.NewDyeing(scene, view), gen.NewWhite(scene, view)
	scene.OnDraw(func() {
		dyeing.Draw(mesh)
		white.Draw(mesh.Range(6, 6))
	})
	r.shows("x.W.")
	r.near(r.reds(depth), 0, 0.5, 1, 0.5, 1)
}

func TestComputeWritesTheArgumentsOfADraw(t *testing.T) {
	r := newRig(t)
	args := gpu.NewScratch[uint32](r.g, "args", 4)
	gen.AddMeasure(r.g, gen.CountsGroup{Counts: args}, gpu.Workgroups(12, 1, 6)) // vertices, instances, first vertex
	mesh := gpu.NewMesh(r.dev, slices.Concat(square(0), square(1), square(2), square(3))).Indirect(gpu.View[gpu.DrawArgs](args))
	pass := r.drawWhite(mesh)
	r.failsToRender(r.screen, `pass "scene"`, `"args"`, "Pass.Uses")
	pass.Uses(args)
	r.frame = nil
	r.shows(".WW.")
}

// The device builds each pipeline for every layout that it has seen, so one that a driver refuses must not get that far.
func TestABadLayoutFailsOnlyItsOwnMesh(t *testing.T) {
	r := newRig(t)
	buffer := gpu.NewArrayOf(r.dev, square(1))
	meshWith := func(a desc.Attribute) gpu.Mesh {
		return gpu.MeshOf(gpu.LayoutStream(buffer, &desc.VertexLayout{Stride: 8, Attributes: []desc.Attribute{a}}))
	}
	bad := map[string]gpu.Mesh{
		`"float2" is not a vertex format`: meshWith(desc.Attribute{Format: "float2"}),
		"bytes 0 to 12":                   meshWith(desc.Attribute{Format: "float32x3"}),
		"bytes -4 to 0":                   meshWith(desc.Attribute{Format: "float32", Offset: -4}),
		"a multiple of 4":                 meshWith(desc.Attribute{Format: "float16x2", Offset: 2}),
	}
	if r.dev.Info().Quirks.Has(desc.LacksBGRAVertices) {
		bad["wgpu-native lacks"] = meshWith(desc.Attribute{Format: "unorm8x4-bgra"})
	}
	for words, mesh := range bad {
		r.run(words, func(r *rig) {
			r.drawWhite(mesh)
			r.failsToRender(r.screen, words)
		})
	}
	r.drawWhite(gpu.MeshOf(gpu.VertexStream(buffer)))
	r.shows(".W..")
}
