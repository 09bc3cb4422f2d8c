package runtime_test

import (
	"fmt"
	"image"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
)

// Passes with long lists of draws, which reach bundles, merged draws and partial uploads.

// simMostInstances is the most that one draw of a list has. The driver sees more only where draws were merged.
const simMostInstances = 3

// simMesh is a mesh of rectangles.
type simMesh struct {
	indexSize int // in bytes, or zero
	corners   []model.Corner
	spots     []model.Spot

	vertices       gpu.Array[model.Corner]
	instances      gpu.Array[model.Spot]
	short          gpu.Array[uint16]
	long           gpu.Array[uint32]
	plain, withOwn gpu.Mesh          // the second has the instances too
	owning         gpu.Mesh          // if set, a copy of plain that owns its buffers
	all            gpu.Array[uint32] // the arguments of an indirect draw of all of it
}

// simMaterial is a material with a buffer and a texture of its own.
type simMaterial struct {
	group    model.GlazeGroup
	material gpu.Material[model.GlazeGroup]
	amount   uint32
	grain    simImage
}

func (s *sim) addScenery() {
	for range 6 {
		s.meshes = append(s.meshes, s.newMesh())
	}
	for range 3 {
		s.materials = append(s.materials, s.newMaterial())
	}
}

func (s *sim) closeScenery() {
	for _, m := range s.meshes {
		m.close()
	}
	for _, m := range slices.Concat(s.materials, s.fixtures) {
		m.close()
	}
}

// varyScenery replaces, resizes or rewrites something that draws use.
func (s *sim) varyScenery() {
	mesh, material := simPick(s, s.meshes), simPick(s, s.materials)
	switch s.IntN(5) {
	case 0:
		mesh.close()
		*mesh = *s.newMesh()
	case 1:
		s.fillMesh(mesh)
	case 2:
		material.close()
		*material = *s.newMaterial()
	case 3:
		material.amount = s.byte()
		material.group.Glaze.Set(model.Glaze{Amount: material.amount})
	case 4:
		material.grain = s.noise(material.grain.bounds.Max)
		material.group.Grain.Write(material.grain.bytes())
	}
}

func (s *sim) newMaterial() *simMaterial {
	m := &simMaterial{amount: s.byte(), grain: s.noise(image.Pt(3, 2))}
	m.group = model.GlazeGroup{Glaze: gpu.NewBufferOf(s.dev, model.Glaze{Amount: m.amount}), Grain: gpu.NewTexture(s.dev, "grain", gpu.RGBA8Unorm, 3, 2)}
	m.group.Grain.Write(m.grain.bytes())
	m.material = gpu.NewMaterial(m.group)
	return m
}

func (m *simMaterial) close() {
	m.group.Glaze.Close()
	m.group.Grain.Close()
}

func (s *sim) newMesh() *simMesh {
	m := &simMesh{
		indexSize: 2 * s.IntN(3), vertices: gpu.NewArray[model.Corner](s.dev, 0), instances: gpu.NewArray[model.Spot](s.dev, 0),
		short: gpu.NewArray[uint16](s.dev, 0), long: gpu.NewArray[uint32](s.dev, 0), all: gpu.NewArray[uint32](s.dev, 5),
	}
	streams := []gpu.Stream{gpu.VertexStream(m.vertices)}
	switch m.indexSize {
	case 2:
		streams = append(streams, gpu.IndexStream(m.short))
	case 4:
		streams = append(streams, gpu.IndexStream(m.long))
	}
	m.plain, m.withOwn = gpu.MeshOf(streams...), gpu.MeshOf(append(streams, gpu.VertexStream(m.instances))...)
	s.fillMesh(m)
	return m
}

var simQuad = [6]int{0, 1, 2, 0, 2, 3}

func (s *sim) quad() (quad []model.Corner) {
	left, top, shade := s.Uint32N(4), s.Uint32N(4), s.byte()
	right, bottom := left+1+s.Uint32N(3), top+1+s.Uint32N(3)
	for _, at := range [][2]uint32{{left, top}, {right, top}, {right, bottom}, {left, bottom}} {
		quad = append(quad, model.Corner{At: at, Shade: shade})
	}
	return quad
}

// cornersOf returns the vertices that the mesh has for a rectangle.
func (m *simMesh) cornersOf(quad []model.Corner) (corners []model.Corner) {
	if m.indexSize != 0 {
		return quad
	}
	for _, corner := range simQuad {
		corners = append(corners, quad[corner])
	}
	return corners
}

func (m *simMesh) rectangles() int { return len(m.corners) / m.stride() }

// simIndices returns the indices of the rectangles from first up to end.
func simIndices[I uint16 | uint32](first, end int) (indices []I) {
	for i := first; i < end; i++ {
		for _, corner := range simQuad {
			indices = append(indices, I(4*i+corner))
		}
	}
	return indices
}

// fillMesh gives a mesh new rectangles and instances.
func (s *sim) fillMesh(m *simMesh) {
	m.corners = nil
	for range 1 + s.IntN(4) {
		m.corners = append(m.corners, m.cornersOf(s.quad())...)
	}
	short, long := simIndices[uint16](0, m.rectangles()), simIndices[uint32](0, m.rectangles())
	m.spots = s.spots()
	m.vertices.Set(m.corners)
	m.instances.Set(m.spots)
	m.short.Set(short)
	m.long.Set(long)
	m.all.Set([]uint32{uint32(len(long)), 1, 0, 0, 0})
	m.owning.Close()
	switch {
	case s.oneIn(3):
		m.owning = gpu.Mesh{}
	case m.indexSize == 2:
		m.owning = gpu.NewIndexedMesh(s.dev, m.corners, short)
	case m.indexSize == 4:
		m.owning = gpu.NewIndexedMesh(s.dev, m.corners, long)
	default:
		m.owning = gpu.NewMesh(s.dev, m.corners)
	}
}

func (m *simMesh) close() {
	m.vertices.Close()
	m.instances.Close()
	m.short.Close()
	m.long.Close()
	m.all.Close()
	m.owning.Close()
}

func (m *simMesh) indirect(mesh gpu.Mesh) gpu.Mesh {
	if m.indexSize == 0 {
		return mesh.Indirect(gpu.View[gpu.DrawArgs](m.all))
	}
	return mesh.IndirectIndexed(gpu.View[gpu.DrawIndexedArgs](m.all))
}

// stride returns the number of vertices in a rectangle.
func (m *simMesh) stride() int {
	if m.indexSize == 0 {
		return 6
	}
	return 4
}

func (s *sim) spot() model.Spot {
	return model.Spot{Shift: [2]uint32{s.Uint32N(model.Grid), s.Uint32N(model.Grid)}, Tone: s.byte(), Depth: 1 + s.Uint32N(8)}
}

func (s *sim) spots() []model.Spot {
	spots := make([]model.Spot, 1+s.IntN(simMostInstances))
	for i := range spots {
		spots[i] = s.spot()
	}
	return spots
}

type simVertexKind int

// The vertex stages of tiles.wgsl.
const (
	simSingle simVertexKind = iota
	simCopied
	simCrowd
	simCounted
)

type simPipeline struct {
	simState
	kind        simVertexKind
	test        desc.Compare
	writesDepth bool
	draw        func(gpu.Mesh, model.Place, []model.Spot)
	setMaterial func(gpu.Material[model.GlazeGroup])
}

// simDraw is a draw, with the changes of state that come before it.
type simDraw struct {
	pipeline *simPipeline
	mesh     *simMesh
	place    model.Place
	spots    []model.Spot
	indirect bool
	own      bool // it takes the mesh's instances
	// What to leave out, as far as the mesh has it: rectangles, by range and by base vertex, and its own instances.
	skip, base, skipSpots int

	material *simMaterial
	viewport *image.Point
	scissor  *simWindow
	constant *desc.Channels
	write    *simWrite
}

// extent returns the draw's rectangles, and how many of them the base vertex skips.
func (d *simDraw) extent() (first, count, base int) {
	rectangles := d.mesh.rectangles()
	first = d.skip % rectangles
	if d.mesh.indexSize != 0 {
		base = d.base % (rectangles - first)
	}
	return first, rectangles - first - base, base
}

// instances returns the draw's instances, and the index of the first.
func (d *simDraw) instances() ([]model.Spot, int) {
	switch {
	case d.pipeline.kind == simSingle:
		return []model.Spot{{Shift: d.place.Shift, Depth: d.place.Depth}}, 0
	case d.own:
		first := d.skipSpots % len(d.mesh.spots)
		return d.mesh.spots[first:], first
	}
	return d.spots, 0
}

// simTiles is a pass with a list of draws.
type simTiles struct {
	*sim
	pass          gpu.RenderPass[model.ColorTargets]
	target, depth *simPart
	pipelines     []*simPipeline
	declared      *simMaterial // its buffer, with grain, is each pipeline's first material
	grain         simRead
	draws         []simDraw
	restless      bool     // its draws change state often
	tint          *simTint // if set, the draw function sets it
	amount        uint32
	writes        bool   // it writes to meshes and materials between its draws
	stencilled    bool   // no pixel takes more than simCoats of its draws
	visible       []bool // by query, as the model finds
}

const (
	simCoats        = 3
	simDrawsInQuery = 16
)

func (s *sim) addTiles() { s.drawTiles(s.drawTarget()) }

func (s *sim) drawTiles(target *simPart) {
	t := &simTiles{sim: s, target: target, restless: s.oneIn(4), declared: s.newMaterial()}
	s.fixtures = append(s.fixtures, t.declared)
	t.grain = s.source(t.target)
	targets, written := model.ColorTargets{Color: t.target.color}, []*simPart{t.target}
	smooth := target != s.screen && s.oneIn(4)
	switch {
	case !smooth && s.oneIn(2):
		t.depth = s.depthFor(t.target.size)
		targets.Depth, written = t.depth.depth, append(written, t.depth)
	case s.oneIn(2):
		t.stencilled, targets.Depth = true, gpu.NewTarget(s.graph, "coats", gpu.Stencil8, t.target.size.option())
	}
	t.pass = gpu.NewPass(s.graph, "", targets)
	for left := s.IntN(3); left >= 0; left-- {
		t.addPipeline(left == 0)
	}
	clearFirst := func() {}
	if smooth {
		t.pass.Multisample()
		clearFirst = s.clear(t.pass, target)
	} else if target != s.screen { // that would hide all the passes before
		clearFirst = s.maybeClear(t.pass, target)
	}
	p := &simPass{Pass: t.pass.Pass, smooth: smooth, vary: t.vary, run: func() { t.run(clearFirst) }}
	if s.oneIn(2) { // only a pass that is never dropped surely has its function called
		p.Keep()
		p.fails, t.tint = true, simPick(s, s.tints)
		p.store = func() { t.tint.amount = t.amount }
		t.writes, p.ask = !s.oneIn(4), t.ask
	}
	t.pass.OnDraw(func() { t.record(s.failing == p) })
	t.newDraws()
	s.add(p, fmt.Sprint("tiles ", t.grain), written...)
}

func (t *simTiles) addPipeline(last bool) {
	p := &simPipeline{simState: t.state(), kind: simVertexKind(t.IntN(4))}
	if t.oneIn(8) {
		p.blend = simByConstant
	}
	options := p.options()
	if t.depth != nil {
		// One that writes no depth may test it in either direction, and may come first.
		p.writesDepth = last && !t.depth.hasWriter || t.oneIn(2)
		p.test = simPick(t.sim, []desc.Compare{gpu.Less, gpu.LessEqual})
		if reversed := t.depth.clear[0] == 0; reversed != (!p.writesDepth && (!t.depth.hasWriter || t.oneIn(3))) {
			p.test = simPick(t.sim, []desc.Compare{gpu.Greater, gpu.GreaterEqual})
		}
		options = append(options, p.test, map[bool]desc.DepthWrite{true: gpu.DepthWriteOn, false: gpu.DepthWriteOff}[p.writesDepth])
	}
	if t.stencilled {
		options = append(options, desc.Stencil{Front: desc.StencilFace{Test: desc.Greater, Pass: desc.StencilIncrementClamp}})
	}
	group := model.GlazeGroup{Glaze: t.declared.group.Glaze, Grain: t.grain.texture()}
	switch p.kind {
	case simSingle:
		made := model.NewSingle(t.pass, group, options...)
		p.setMaterial, p.draw = made.SetGlazeGroup, func(m gpu.Mesh, place model.Place, _ []model.Spot) { made.Draw(m, place) }
	case simCopied:
		made := model.NewCopied(t.pass, group, options...)
		p.setMaterial, p.draw = made.SetGlazeGroup, func(m gpu.Mesh, place model.Place, spots []model.Spot) { made.Draw(m, place, spots...) }
	case simCrowd:
		made := model.NewCrowd(t.pass, group, options...)
		p.setMaterial, p.draw = made.SetGlazeGroup, func(m gpu.Mesh, _ model.Place, spots []model.Spot) { made.Draw(m, spots...) }
	case simCounted:
		made := model.NewCounted(t.pass, group, options...)
		p.setMaterial, p.draw = made.SetGlazeGroup, func(m gpu.Mesh, _ model.Place, spots []model.Spot) { made.Draw(m, spots...) }
	}
	t.pipelines = append(t.pipelines, p)
}

func (t *simTiles) newDraws() {
	t.draws = make([]simDraw, simPick(t.sim, []int{0, 5, 60, 60, 120, 120, 200, 1500}))
	for i := range t.draws {
		t.newDraw(i)
	}
}

// newDraw makes up a draw. Most are like the one before, but for their values.
func (t *simTiles) newDraw(i int) {
	d := &t.draws[i]
	*d = simDraw{pipeline: simPick(t.sim, t.pipelines), mesh: simPick(t.sim, t.meshes), own: t.oneIn(6), skip: t.IntN(2) * t.IntN(4), base: t.IntN(2) * t.IntN(4), skipSpots: t.IntN(3)}
	if i > 0 && !t.oneIn(3) {
		last := &t.draws[i-1]
		d.pipeline, d.mesh, d.base = last.pipeline, last.mesh, last.base
		if !t.oneIn(8) {
			d.skip = last.skip
		}
	}
	d.spots, d.indirect = t.spots(), t.restless && t.oneIn(4)
	t.newValues(d)
	if i > 0 && t.oneIn(2) {
		d.place = t.draws[i-1].place
	}
	if t.oneIn(10) {
		d.material = simPick(t.sim, t.materials)
	}
	if t.writes && t.oneIn(max(4, len(t.draws)/6)) {
		d.write = t.newWrite(d)
	}
	if !t.oneIn(100) && (!t.restless || !t.oneIn(6)) {
		return
	}
	switch t.IntN(3) {
	case 0:
		d.viewport = new(image.Pt(4-t.IntN(20), 4-t.IntN(20)))
	case 1:
		d.scissor = new(t.window())
	case 2:
		d.constant = new(desc.Channels(t.IntN(16)))
	}
}

// newValues changes what a draw uploads, and none of its commands.
func (t *simTiles) newValues(d *simDraw) {
	spot := t.spot()
	d.place = model.Place{Shift: spot.Shift, Tone: spot.Tone, Depth: spot.Depth}
	d.spots[t.IntN(len(d.spots))] = t.spot()
}

func (t *simTiles) vary() {
	t.amount = t.byte()
	switch n := len(t.draws); {
	case t.oneIn(24):
		t.newDraws()
	case n == 0:
	case t.oneIn(16):
		t.newDraw(t.IntN(n))
	case t.oneIn(25):
		t.draws = slices.Delete(t.draws, 0, 1)
	case t.oneIn(2):
		for range 1 + t.IntN(1+n/8) {
			t.newValues(&t.draws[t.IntN(n)])
		}
	}
}

// record is the pass's draw function.
func (t *simTiles) record(fail bool) {
	if t.tint != nil {
		t.tint.buffer.Set(model.Tint{Amount: t.amount})
	}
	t.pass.SetViewport(0, 0, model.Grid, model.Grid)
	t.pass.SetBlendConstant(0, 0, 0, 0)
	draws := t.draws
	if fail && len(draws)%2 == 0 {
		draws = draws[:len(draws)/2]
	}
	if t.stencilled {
		t.pass.SetStencilReference(simCoats)
	}
	record := func(draws []simDraw) {
		for i := range draws {
			t.recordState(&draws[i])
			t.recordDraw(&draws[i])
		}
	}
	for i := 0; i < len(draws); i += simDrawsInQuery {
		t.pass.Query(i/simDrawsInQuery, func() { record(draws[i:min(i+simDrawsInQuery, len(draws))]) })
	}
	if fail && t.amount%2 == 0 {
		panic("on purpose")
	}
	if fail {
		t.pipelines[0].draw(t.meshes[0].plain.Range(0, 1000), model.Place{}, []model.Spot{{}})
	}
}

func (t *simTiles) ask(test *testing.T) (check func()) {
	request := t.pass.VisibleLater()
	return func() {
		if got, err := request.Wait(test.Context()); err != nil || !slices.Equal(got, t.visible) {
			test.Fatalf("the queries gave %v, %v, want %v", got, err, t.visible)
		}
	}
}

func (t *simTiles) recordState(d *simDraw) {
	if d.write != nil {
		d.write.apply(true)
	}
	if d.material != nil {
		d.pipeline.setMaterial(d.material.material)
	}
	switch {
	case d.viewport != nil:
		t.pass.SetViewport(float32(d.viewport.X), float32(d.viewport.Y), model.Grid, model.Grid)
	case d.scissor != nil:
		r := d.scissor.of(t.target.size.on(t.size))
		t.pass.SetScissor(r.Min.X, r.Min.Y, r.Dx(), r.Dy())
	case d.constant != nil:
		c := *d.constant
		t.pass.SetBlendConstant(float32(c&1), float32(c>>1&1), float32(c>>2&1), float32(c>>3))
	}
}

func (t *simTiles) recordDraw(d *simDraw) {
	mesh := d.mesh.plain
	if d.mesh.owning.Err() == nil {
		mesh = d.mesh.owning
	}
	spots, firstSpot := d.instances()
	if d.own && d.pipeline.kind != simSingle {
		mesh = d.mesh.withOwn
		if firstSpot > 0 {
			mesh = mesh.InstanceRange(firstSpot, len(spots))
		}
		spots = nil
	}
	if first, count, base := d.extent(); first > 0 || base > 0 {
		mesh = mesh.Range(6*first, 6*count).BaseVertex(int32(4 * base))
	} else if d.indirect && d.pipeline.kind == simSingle {
		mesh = d.mesh.indirect(mesh)
	}
	d.pipeline.draw(mesh, d.place, spots)
}

// simCanvas is the state of a modelled pass.
type simCanvas struct {
	color             simImage
	depth             *simPart
	viewport, scissor image.Rectangle
	constant          desc.Channels
	coats             map[image.Point]int // nil if there is no stencil
	painted           bool
}

func (t *simTiles) run(clearFirst func()) {
	declared := &simMaterial{amount: t.declared.amount, grain: t.grain.snapshot()}
	c := simCanvas{color: t.target.now, depth: t.depth, viewport: image.Rect(0, 0, model.Grid, model.Grid), scissor: t.target.now.bounds}
	clearFirst()
	if t.stencilled {
		c.coats = map[image.Point]int{}
	}
	t.visible = make([]bool, (len(t.draws)+simDrawsInQuery-1)/simDrawsInQuery)
	materials := map[*simPipeline]*simMaterial{}
	for _, p := range t.pipelines {
		materials[p] = declared
	}
	for i := range t.draws {
		d := &t.draws[i]
		if d.write != nil {
			d.write.apply(false)
		}
		if d.material != nil {
			materials[d.pipeline] = d.material
		}
		switch {
		case d.viewport != nil:
			c.viewport = image.Rect(0, 0, model.Grid, model.Grid).Add(*d.viewport)
		case d.scissor != nil:
			c.scissor = d.scissor.of(c.color.bounds.Max)
		case d.constant != nil:
			c.constant = *d.constant
		}
		c.painted = false
		c.draw(d, materials[d.pipeline])
		if c.painted {
			t.visible[i/simDrawsInQuery] = true
		}
	}
}

func (c *simCanvas) draw(d *simDraw, material *simMaterial) {
	first, count, base := d.extent()
	spots, firstSpot := d.instances()
	for i, spot := range spots {
		for rectangle := range count {
			vertex := (first + base + rectangle) * d.mesh.stride()
			from, to := d.mesh.corners[vertex], d.mesh.corners[vertex+2]
			tone := from.Shade + spot.Tone
			switch d.pipeline.kind {
			case simSingle, simCopied:
				tone += d.place.Tone
			case simCounted:
				tone += uint32(vertex/6*29 + (firstSpot+i)*41)
			}
			area := image.Rect(int(from.At[0]), int(from.At[1]), int(to.At[0]), int(to.At[1])).Add(image.Pt(int(spot.Shift[0]), int(spot.Shift[1])))
			c.paint(d.pipeline, area.Add(c.viewport.Min), tone, spot.Depth, material)
		}
	}
}

func (c *simCanvas) paint(p *simPipeline, area image.Rectangle, tone, depth uint32, material *simMaterial) {
	simEach(area.Intersect(c.viewport).Intersect(c.scissor), func(x, y int) {
		if c.depth != nil {
			stored := &c.depth.now.at(x, y)[0]
			if !simPasses(p.test, depth, *stored) {
				return
			}
			if p.writesDepth {
				*stored = depth
			}
		}
		if c.coats != nil {
			if c.coats[image.Pt(x, y)] == simCoats {
				return
			}
			c.coats[image.Pt(x, y)]++
		}
		c.painted = true
		value := material.grain.at(x, y).plus(material.amount)
		for channel := range value {
			value[channel] += tone * uint32(2*channel+1)
		}
		p.write(c.color.at(x, y), value, c.constant)
	})
}

func simPasses(test desc.Compare, depth, stored uint32) bool {
	if depth == stored {
		return test == gpu.LessEqual || test == gpu.GreaterEqual
	}
	return depth < stored == (test == gpu.Less || test == gpu.LessEqual)
}
