package peers

import (
	"bytes"
	"embed"
	"slices"
	"syscall/js"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/browser"
	"github.com/wgslgen/wgslgen/runtime/browser/internal/peers/gen"
)

//go:embed *.js
var scripts embed.FS

// scene.js has the same numbers.
const side, count, meshes, materials, passes = 256, 10_000, 100, 20, 12

// A scene adds passes that draw to a target, and returns what to do before each frame.
type scene func(dev *gpu.Device, g *gpu.Graph, target gpu.Texture2D[gpu.Float]) (update func(frame int))

func objects(dev *gpu.Device, g *gpu.Graph, target gpu.Texture2D[gpu.Float]) func(int) {
	var shapes [meshes]gpu.Mesh
	for i := range shapes {
		w, h := float32(1+i%2), float32(1+i/2%2)
		corners := []gen.Corner{{}, {Position: [3]float32{w}}, {Position: [3]float32{w, h}}, {Position: [3]float32{0, h}}}
		shapes[i] = gpu.NewIndexedMesh(dev, corners, []uint16{0, 1, 2, 0, 2, 3})
	}
	var colors [materials]gpu.Material[gen.ColorGroup]
	for i := range colors {
		colors[i] = gpu.NewMaterial(gen.ColorGroup{Color: gpu.NewBufferOf(dev, [4]float32{float32(12*i+12) / 255, float32(255-9*i) / 255, 0.2, 1})})
	}
	type object struct {
		mesh, material int
		model          [16]float32
	}
	all := make([]object, count)
	for i := range all {
		all[i] = object{i * meshes * materials / count % meshes, i * materials / count, [16]float32{0: 1, 5: 1, 10: 1, 15: 1}}
	}
	camera := gpu.NewBufferOf(dev, [16]float32{0: 2.0 / side, 5: 2.0 / side, 12: -1, 13: -1, 14: 0.5, 15: 1})
	pass := gpu.NewPass(g, "objects", gen.ColorTargets{Color: target, Depth: gpu.NewTarget(g, "depth", gpu.Depth24Plus, gpu.SizeOf(target))})
	solid := gen.NewObject(pass, gen.CameraGroup{Camera: camera}, gen.ColorGroup{})
	pass.OnDraw(func() {
		for i := range all {
			o := &all[i]
			solid.SetColorGroup(colors[o.material])
			solid.Draw(shapes[o.mesh], o.model)
		}
	})
	return func(frame int) {
		for i := range all {
			all[i].model[12], all[i].model[13] = float32(2*(i%100)+frame%7), float32(2*(i/100))
		}
	}
}

func post(dev *gpu.Device, g *gpu.Graph, target gpu.Texture2D[gpu.Float]) func(int) {
	image, shift := gpu.NewTarget(g, "image", gpu.RGBA8Unorm, gpu.SizeOf(target)), gpu.NewBuffer[[4]float32](dev)
	gen.AddStart(g, gen.ShiftGroup{Shift: shift}, image)
	for range passes - 2 {
		gen.AddStir(g, gen.StirGroup{Source: image, Shift: shift}, image)
	}
	gen.AddStir(g, gen.StirGroup{Source: image, Shift: shift}, target)
	return func(frame int) { shift.Set([4]float32{float32(1+frame%5) / 255, 2.0 / 255, 3.0 / 255}) }
}

// BenchmarkPeers reports the median CPU time of the page's thread for a frame, with the moving of its objects, and
// the ratio of that to a peer's. The two take turns, and must give the same pixels.
func BenchmarkPeers(b *testing.B) {
	bundle, err := scripts.ReadFile("bundle.js")
	if err != nil {
		b.Skip("run make peers, which takes the peers from npm")
	}
	peers := js.Global().Call("eval", string(bundle)+";peers")
	for _, c := range []struct {
		scene     scene
		peer, way string
	}{
		{objects, "three", "meshEach"}, {objects, "three", "batched"}, {objects, "babylon", "meshEach"}, {objects, "babylon", "thinInstances"},
		{post, "three", "quads"}, {post, "babylon", "effects"},
	} {
		b.Run(c.peer+"/"+c.way, func(b *testing.B) { race(b, c.scene, browsertest.Await(b, peers.Get(c.peer).Call(c.way))) })
	}
}

const warmUp = 30 // frames, in which the browser compiles what is hot

func race(b *testing.B, build scene, peer js.Value) {
	dev, err := gpu.Open(b.Context(), browser.Driver{})
	must(b, err)
	defer dev.Close()
	g := gpu.NewGraph(dev)
	target := gpu.NewTarget(g, "target", gpu.RGBA8Unorm, gpu.Fixed(side, side), gpu.Keep())
	update := build(dev, g, target)
	frame, err := g.Compile(b.Context())
	must(b, err)

	var clock, ours, theirs []time.Duration
	measure := func(times *[]time.Duration, render func()) {
		start := browsertest.ThreadTime(b)
		render()
		*times = append(*times, browsertest.ThreadTime(b)-start)
	}
	turn := func() {
		n := len(clock)
		measure(&clock, func() {})
		measure(&ours, func() {
			update(n)
			must(b, frame.Render(nil))
		})
		got, err := target.Read(b.Context())
		must(b, err)
		measure(&theirs, func() { peer.Call("render", n) })
		want := make([]byte, len(got))
		js.CopyBytesToGo(want, browsertest.Await(b, peer.Call("pixels")))
		if n >= warmUp && !bytes.Equal(got, want) && !bytes.Equal(got, upsideDown(want)) {
			b.Fatalf("frame %d differs from the peer's", n)
		}
	}
	for range warmUp {
		turn()
	}
	for b.Loop() {
		turn()
	}
	median := func(times []time.Duration) float64 {
		return float64(slices.Sorted(slices.Values(times[warmUp:]))[b.N/2])
	}
	b.ReportMetric(median(ours)-median(clock), "ns/op")
	b.ReportMetric(median(theirs)-median(clock), "peer-ns/op")
	b.ReportMetric((median(ours)-median(clock))/(median(theirs)-median(clock)), "×peer")
}

func upsideDown(pixels []byte) []byte {
	rows := slices.Collect(slices.Chunk(pixels, 4*side))
	slices.Reverse(rows)
	return slices.Concat(rows...)
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
