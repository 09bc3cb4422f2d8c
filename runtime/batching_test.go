package runtime_test

import (
	"flag"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	batches "github.com/wgslgen/wgslgen/runtime/internal/fixture/batches/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

var (
	randomScenes = flag.Uint64("scenes", 6, "how many random scenes to draw")
	firstScene   = flag.Uint64("first-scene", 0, "the seed of the first random scene")
)

// The pipelines of a random scene.
const (
	toned = iota
	sampled
	counted
	indexed
	apart
	cramped
	stored
	pipelineKinds
)

// rectangle is one draw of a random scene.
type rectangle struct {
	pipeline, mesh, glaze int
	place                 batches.Place
	extra                 uint32
	first, instances      int // if instances is not zero, the mesh is drawn so often
	indirect              bool
	scissor               image.Rectangle
}

const rectangleMeshes, rectangleGlazes, grainByte = 8, 3, 9

func meshSize(mesh int) image.Point { return image.Pt(1+mesh%3, 1+mesh%2) }

// randomRectangles returns draws in which each thing changes at a rate of its own, so that runs are short or long.
func randomRectangles(random *rand.Rand) []rectangle {
	var rates [6]int
	for i := range rates {
		rates[i] = 1 << random.IntN(11)
	}
	changes := func(i int) bool { return random.IntN(rates[i]) == 0 }
	r := rectangle{pipeline: random.IntN(pipelineKinds), scissor: image.Rect(0, 0, batches.Side, batches.Side)}
	list := make([]rectangle, 1<<(4+random.IntN(9)))
	for i := range list {
		if changes(0) {
			r.pipeline = random.IntN(pipelineKinds)
		}
		if changes(1) || changes(2) {
			r.mesh = random.IntN(rectangleMeshes)
		}
		if changes(3) {
			r.glaze = random.IntN(rectangleGlazes)
		}
		if changes(4) {
			r.scissor.Min = image.Pt(random.IntN(8), random.IntN(8))
		}
		r.first, r.instances, r.indirect = 0, 0, false
		if changes(5) {
			r.first, r.instances, r.indirect = random.IntN(3), 1+random.IntN(3), random.IntN(4) == 0
		}
		r.place = batches.Place{Shift: [2]uint32{random.Uint32N(batches.Side), random.Uint32N(batches.Side)}, Tone: random.Uint32N(1 << 20)}
		r.extra = random.Uint32N(100)
		list[i] = r
	}
	return list
}

// paint is the CPU's model of a draw.
func (r *rectangle) paint(pixels []uint32) {
	first, count := r.first, max(1, r.instances)
	if r.indirect {
		first, count = 0, 2
	}
	for instance := first; instance < first+count; instance++ {
		at, value := image.Pt(int(r.place.Shift[0]), int(r.place.Shift[1])), r.place.Tone+uint32(100*r.glaze)
		if r.pipeline == counted || r.pipeline == indexed {
			at.X, value = at.X+instance, value+uint32(1000*instance)
		}
		value += [pipelineKinds]uint32{
			sampled: r.place.Tone % 3 * grainByte, indexed: 7 * r.extra, apart: 3 * r.place.Shift[1], cramped: 5 * r.place.Shift[0], stored: 8,
		}[r.pipeline]
		covered := image.Rectangle{at, at.Add(meshSize(r.mesh))}.Intersect(r.scissor)
		for y := covered.Min.Y; y < covered.Max.Y; y++ {
			for x := covered.Min.X; x < covered.Max.X; x++ {
				pixels[y*batches.Side+x] = value
			}
		}
	}
}

// rectangleMesh returns a mesh as it is, and drawn twice from a buffer's arguments. The meshes differ in every way that they can be stored.
func rectangleMesh(dev *gpu.Device, n int) (plain, indirect gpu.Mesh) {
	w, h := uint32(meshSize(n).X), uint32(meshSize(n).Y)
	corners := []batches.Corner{{At: [2]uint32{0, 0}}, {At: [2]uint32{w, 0}}, {At: [2]uint32{w, h}}, {At: [2]uint32{0, h}}}
	switch n {
	case 0, 1:
		plain = gpu.NewMesh(dev, append(corners[:3:3], corners[0], corners[2], corners[3]))
		return plain, plain.Indirect(gpu.NewBufferOf(dev, gpu.DrawArgs{Vertices: 6, Instances: 2}))
	case 2:
		plain = gpu.NewIndexedMesh(dev, corners, []uint32{0, 1, 2, 0, 2, 3})
	case 3:
		plain = gpu.MeshOf(gpu.VertexStream(gpu.NewArrayOf(dev, corners)), gpu.IndexStream(gpu.NewArrayOf(dev, []uint16{3, 3, 0, 1, 2, 0, 2, 3}).Slice(2, 8)))
	default:
		plain = gpu.NewIndexedMesh(dev, corners, []uint16{0, 1, 2, 0, 2, 3})
	}
	return plain, plain.IndirectIndexed(gpu.NewBufferOf(dev, gpu.DrawIndexedArgs{Indices: 6, Instances: 2}))
}

// rectangleRenderer returns a function that draws rectangles and gives the pixels.
func rectangleRenderer(t *testing.T, dev *gpu.Device) func([]rectangle) []uint32 {
	var meshes, indirect [rectangleMeshes]gpu.Mesh
	for i := range meshes {
		meshes[i], indirect[i] = rectangleMesh(dev, i)
	}
	grain := gpu.NewTexture(dev, "grain", gpu.R8Unorm, 1, 1)
	grain.Write([]byte{grainByte})
	var glazes [rectangleGlazes]gpu.Material[batches.GlazeGroup]
	for i := range glazes {
		glazes[i] = gpu.NewMaterial(batches.GlazeGroup{Glaze: gpu.NewBufferOf(dev, uint32(100*i)), Grain: grain})
	}
	g, one, none := gpu.NewGraph(dev), gpu.NewBufferOf(dev, uint32(1)), batches.GlazeGroup{}
	target := gpu.NewTarget(g, "target", gpu.R32Uint, gpu.Fixed(batches.Side, batches.Side), gpu.Keep())
	pass := gpu.NewPass(g, "rectangles", batches.UintColorTargets{Color: target})
	withExtra := batches.NewIndexed(pass, none)
	others := [pipelineKinds]interface {
		SetGlazeGroup(gpu.Material[batches.GlazeGroup])
		Draw(gpu.Mesh, batches.Place)
	}{
		toned: batches.NewToned(pass, none), sampled: batches.NewSampled(pass, none), counted: batches.NewCounted(pass, none),
		apart: batches.NewApart(pass, none), cramped: batches.NewCramped(pass, none),
		stored: batches.NewStored(pass, none, batches.AGroup{A: one, B: one, C: one, D: one, E: one, F: one, G: one, H: one}),
	}
	var list []rectangle
	pass.OnDraw(func() {
		for _, r := range list {
			mesh := meshes[r.mesh]
			if r.indirect {
				mesh = indirect[r.mesh]
			} else if r.instances > 0 {
				mesh = mesh.InstanceRange(r.first, r.instances)
			}
			pass.SetScissor(r.scissor.Min.X, r.scissor.Min.Y, r.scissor.Dx(), r.scissor.Dy())
			if r.pipeline == indexed {
				withExtra.SetGlazeGroup(glazes[r.glaze])
				withExtra.Draw(mesh, r.place, r.extra)
			} else {
				others[r.pipeline].SetGlazeGroup(glazes[r.glaze])
				others[r.pipeline].Draw(mesh, r.place)
			}
		}
	})
	frame := compile(t, g)
	return func(rectangles []rectangle) []uint32 {
		list = rectangles
		must(t, frame.Render(nil))
		texels, err := target.Read(t.Context())
		must(t, err)
		return store.ElementsOf[uint32](texels)
	}
}

// A batched shader takes the instances from desc.FirstRow on for rows, so a draw that may have such instances runs another.
func TestHighInstancesKeepTheirNumbersAndValues(t *testing.T) {
	r := newRig(t)
	r.needs("indirect-first-instance")
	const first = desc.FirstRow + 5
	target := gpu.NewTarget(r.g, "target", gpu.R32Uint, gpu.Fixed(batches.Side, batches.Side), gpu.Keep())
	pass := gpu.NewPass(r.g, "rectangles", batches.UintColorTargets{Color: target})
	counted := batches.NewCounted(pass, batches.GlazeGroup{Glaze: gpu.NewBuffer[uint32](r.dev)})
	pixel, _ := rectangleMesh(r.dev, 0)
	indirect := pixel.Indirect(gpu.NewBufferOf(r.dev, gpu.DrawArgs{Vertices: 6, Instances: 1, FirstInstance: first}))
	meshes, instances := []gpu.Mesh{pixel, indirect, pixel, pixel, pixel.InstanceRange(first, 1), indirect}, []uint32{0, first, 0, 0, first, first}
	var want []uint32
	for x, instance := range instances {
		want = append(want, uint32(x+1)+1000*instance)
	}
	pass.OnDraw(func() {
		for x, mesh := range meshes { // the shader adds the instance to the shift
			counted.Draw(mesh, batches.Place{Shift: [2]uint32{uint32(x) - instances[x], 0}, Tone: uint32(x + 1)})
		}
	})
	for range 3 {
		r.compute()
		got, err := gpu.TexelsLater[uint32](target.Rect(0, 0, len(want), 1)).Wait(t.Context())
		must(t, err)
		r.equal("the pixels", got, want)
	}
}

// TestRandomScenesBatchedOrNot draws each scene for some frames, in which its values, and then its draws, change.
func TestRandomScenesBatchedOrNot(t *testing.T) {
	renderers := map[string]func([]rectangle) []uint32{}
	for name, off := range map[string][]gpu.Optimisation{"batched": nil, "unbatched": {gpu.Batching, gpu.MultiDraw}, "unbundled": {gpu.Bundles}} {
		device := testenv.Device(t, testDriver)
		if name == "unbundled" {
			device = &lesser{Device: device} // so that a limit leaves no room
		}
		dev, err := gpu.Open(t.Context(), testenv.Opened{Device: device}, off...)
		must(t, err)
		renderers[name] = rectangleRenderer(t, dev)
	}
	for seed := *firstScene; seed < *firstScene+*randomScenes; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		list := randomRectangles(random)
		for frame := range 6 {
			for range random.IntN(20) {
				list[random.IntN(len(list))].place.Tone++
			}
			if frame == 5 {
				list = list[random.IntN(len(list)):]
			}
			want := make([]uint32, batches.Side*batches.Side)
			for i := range list {
				list[i].paint(want)
			}
			for name, render := range renderers {
				if got := render(list); !slices.Equal(got, want) {
					t.Fatalf("frame %d of scene %d, %s, has\n%v, want\n%v", frame, seed, name, got, want)
				}
			}
		}
	}
}

// drawCounter is a device that keeps the commands of the latest list with a pass.
type drawCounter struct {
	driver.Device
	rendered entries
}

func (d *drawCounter) Submit(list *driver.List) error {
	if len(list.Passes) > 0 {
		d.rendered.commands = slices.Clone(list.Commands)
	}
	return d.Device.Submit(list)
}

func TestDrawsWithDynamicValuesBecomeFew(t *testing.T) {
	l := &drawCounter{Device: &lesser{Device: testenv.Device(t, testDriver)}}
	render := rectangleRenderer(t, openOn(t, l))
	run := func(pipeline, count, meshes int) entries {
		list := make([]rectangle, count)
		for i := range list {
			list[i] = rectangle{pipeline: pipeline, mesh: 4 + i%meshes, place: batches.Place{Tone: uint32(i)}, extra: uint32(i), scissor: image.Rect(0, 0, 9, 9)}
		}
		render(list)
		return l.rendered
	}
	for pipeline := range pipelineKinds {
		want := 1
		if pipeline >= cramped {
			want = 10
		}
		if draws := run(pipeline, 10, 1).count(driver.DrawIndexed); draws != want {
			t.Errorf("pipeline %d takes %d draws for a run of one mesh, want %d", pipeline, draws, want)
		}
	}
	if info := l.Info(); info.MultiDraw == driver.MultiDrawOneCall && info.Has("indirect-first-instance") {
		run(toned, 1500, 4) // after which its values fit one buffer
		if sent := run(toned, 1500, 3); sent.count(driver.DrawIndexedIndirect) != 1 || sent.count(driver.DrawIndexed) != 0 {
			t.Errorf("meshes of the pool take %d multi-draws and %d draws", sent.count(driver.DrawIndexedIndirect), sent.count(driver.DrawIndexed))
		}
	}
}

func TestBatchingAndMultiDrawsCanEachBeSwitchedOff(t *testing.T) {
	const count = 1500
	for off, meshes := range map[gpu.Optimisation]int{gpu.Batching: 1, gpu.MultiDraw: 3} {
		counter := &drawCounter{Device: testenv.Device(t, testDriver)}
		dev, err := gpu.Open(t.Context(), testenv.Opened{Device: counter}, off)
		must(t, err)
		list := make([]rectangle, count)
		for i := range list {
			list[i] = rectangle{mesh: 4 + i%meshes, place: batches.Place{Tone: uint32(i)}, scissor: image.Rect(0, 0, 9, 9)}
		}
		rectangleRenderer(t, dev)(list)
		if draws := counter.rendered.count(driver.DrawIndexed); draws != count {
			t.Errorf("with %s off, %d draws become %d", off, count, draws)
		}
	}
}
