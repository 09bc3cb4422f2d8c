package runtime_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
)

// sim is a random graph, declared once for the device and once for the model.
type sim struct {
	sources []*simPart // of the pass that is being added
	*rand.Rand
	dev    *gpu.Device
	graph  *gpu.Graph
	screen *simPart
	size   image.Point

	textures       []*simTexture
	colors, depths []*simPart
	tints          []*simTint
	arrays         []*simArray
	meshes         []*simMesh
	materials      []*simMaterial
	fixtures       []*simMaterial // the materials that passes are declared with, which are never replaced
	passes         []*simPass
	failing        *simPass // the pass that spoils the next frame

	roams         bool   // it carries nothing from frame to frame, and so may have several surfaces
	rewindScenery func() // see noteScenery
	// Another goroutine writes aside, which each frame begins by copying to echo.
	aside, echo gpu.Array[uint32]
}

type simPass struct {
	*gpu.Pass
	about string
	off   bool
	// Any of these may be nil.
	vary  func() // changes the pass between frames
	store func() // models its writes from the CPU, which even a failed frame makes
	run   func() // models the rest
	// standIn models what it passes through to its first target while it is off.
	standIn func()
	fails   bool // it can spoil a frame
	// ask asks about its next occlusion queries, and returns how to check the answer once they are modelled.
	ask func(*testing.T) (check func())

	targets, sources []*simPart
	// smooth says that it is multisampled, and builds that it then draws over what its target holds.
	smooth, builds bool
}

type simTint struct {
	buffer gpu.Buffer[model.Tint]
	amount uint32
}

type simArray struct {
	array              gpu.Array[uint32]
	values             []uint32
	scratch, hasWriter bool
}

const simScratchLength = 6

func simPick[T any](s *sim, from []T) T { return from[s.IntN(len(from))] }

func simWhere[T any](from []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(from), func(v T) bool { return !wanted(v) })
}

func (s *sim) oneIn(n int) bool { return s.IntN(n) == 0 }
func (s *sim) byte() uint32     { return s.Uint32N(256) }

func (s *sim) numbers(least, most int) []uint32 {
	values := make([]uint32, least+s.IntN(most-least+1))
	for i := range values {
		values[i] = s.byte()
	}
	return values
}

func (s *sim) noise(size image.Point) simImage {
	m := newSimImage(size, simTexel{})
	for i := range m.texels {
		m.texels[i] = simTexel(s.numbers(4, 4))
	}
	return m
}

func newSim(dev *gpu.Device, seed uint64) *sim {
	s := &sim{Rand: rand.New(rand.NewPCG(seed, 0)), dev: dev, graph: gpu.NewGraph(dev)}
	s.size = s.randomSize()
	screen := &simTexture{name: "screen", life: simScreen, clear: simTexel{3: 255}}
	s.screen = &simPart{simTexture: screen, color: s.graph.Screen()}
	screen.parts, s.textures = []*simPart{s.screen}, []*simTexture{screen}
	s.addTexture(simDevice)
	s.addTexture(simKept)
	lives := []simLife{simTransient, simTransient, simTransient, simTransient, simKept, simDevice}
	s.roams = s.oneIn(4)
	if !s.roams {
		lives = append(lives, simPersistent, simHistory)
	}
	for range 2 + s.IntN(5) {
		s.addTexture(simPick(s, lives))
	}
	s.aside, s.echo = gpu.NewArray[uint32](dev, simScratchLength), gpu.NewArray[uint32](dev, simScratchLength)
	gpu.AddCopy(s.graph, "echo", s.echo, s.aside.Slice(0, simScratchLength))
	s.addBuffers()
	s.addScenery()
	for range 3 + s.IntN(10) {
		s.addPass()
	}
	s.addResults()
	return s
}

var simLeastSize = image.Pt(4, 4)

func (s *sim) randomSize() image.Point { return simLeastSize.Add(image.Pt(s.IntN(20), s.IntN(20))) }

func (s *sim) addTexture(life simLife) {
	scale := simScale{fixed: life == simDevice || s.oneIn(5), halved: s.IntN(4) / 3}
	s.addShaped(life, scale, 1+s.IntN(4)/3, 1+s.IntN(4)/3)
}

func (s *sim) addShaped(life simLife, scale simScale, mips, layers int) *simTexture {
	t := &simTexture{name: fmt.Sprintf("texture %d (life %d)", len(s.textures), life), life: life, scale: scale}
	whole := s.declare(t, gpu.Mips(mips), gpu.Layers(layers))
	for i := range mips * layers {
		mip := i % mips
		t.parts = append(t.parts, &simPart{simTexture: t, size: simScale{t.scale.fixed, t.scale.halved + mip}, color: whole.Layer(i / mips).Mip(mip)})
	}
	t.reset(s.size)
	s.textures, s.colors = append(s.textures, t), append(s.colors, t.parts...)
	return t
}

func (s *sim) declare(t *simTexture, options ...gpu.TextureOption) gpu.Texture2DArray[gpu.Float] {
	if s.oneIn(2) {
		t.clear = simTexel(s.numbers(4, 4))
		options = append(options, gpu.ClearColor(simColor(t.clear)))
	}
	if t.life == simDevice {
		if t.clear != (simTexel{}) {
			options = append(options, gpu.Persistent())
		}
		size := t.scale.on(s.size)
		return gpu.NewTextureOf[gpu.Dim2DArray](s.dev, t.name, gpu.RGBA8Unorm, size.X, size.Y, options...)
	}
	switch t.life {
	case simKept, simHistory:
		options = append(options, gpu.Keep())
	case simPersistent:
		options = append(options, gpu.Persistent())
	}
	return gpu.NewTargetOf[gpu.Dim2DArray](s.graph, t.name, gpu.RGBA8Unorm, append(options, t.scale.option())...)
}

func simColor(t simTexel) (r, g, b, a float64) {
	return float64(t[0]) / 255, float64(t[1]) / 255, float64(t[2]) / 255, float64(t[3]) / 255
}

func (s simScale) option() gpu.TextureOption {
	if size := s.on(image.Point{}); s.fixed {
		return gpu.Fixed(size.X, size.Y)
	}
	return gpu.Scale(1 / float64(int(1)<<s.halved))
}

// depthFor returns a depth target of a size, which may be new.
func (s *sim) depthFor(size simScale) *simPart {
	if fitting := simWhere(s.depths, func(p *simPart) bool { return p.size == size }); len(fitting) > 0 && !s.oneIn(3) {
		return simPick(s, fitting)
	}
	t := &simTexture{name: fmt.Sprint("depth ", len(s.depths)), scale: size, clear: simTexel{64 * s.Uint32N(2)}} // 0 is for reversed depth
	p := &simPart{simTexture: t, size: size, depth: gpu.NewTarget(s.graph, t.name, gpu.Depth16Unorm, size.option())}
	t.parts, s.textures, s.depths = []*simPart{p}, append(s.textures, t), append(s.depths, p)
	t.reset(s.size)
	return p
}

func (s *sim) addBuffers() {
	for i := range 2 {
		amount, values := s.byte(), s.numbers(simScratchLength, 12)
		s.tints = append(s.tints, &simTint{gpu.NewBufferOf(s.dev, model.Tint{Amount: amount}), amount})
		s.arrays = append(s.arrays,
			&simArray{array: gpu.NewArrayOf(s.dev, values), values: values, hasWriter: true},
			&simArray{array: gpu.NewScratch[uint32](s.graph, fmt.Sprint("scratch ", i), simScratchLength), scratch: true})
	}
}

func (s *sim) close() {
	for _, p := range s.colors {
		p.color.Close()
	}
	for _, t := range s.tints {
		t.buffer.Close()
	}
	for _, a := range s.arrays {
		a.array.Close()
	}
	s.aside.Close()
	s.echo.Close()
	s.closeScenery()
}

func (p *simPart) readable() bool {
	return p.hasWriter || p.life == simDevice || p.life == simPersistent
}

func (p *simPart) String() string { return fmt.Sprintf("%s part %d", p.name, slices.Index(p.parts, p)) }

// source returns something that the next pass may read. Often that is its own target.
func (s *sim) source(target *simPart) simRead {
	if target != nil && target.readable() && s.oneIn(3) {
		return simRead{simPart: target}
	}
	if s.screen.hasWriter && target != nil && s.oneIn(4) {
		s.sources = append(s.sources, s.screen)
		return simRead{simPart: s.screen}
	}
	p := simPick(s, simWhere(s.colors, func(p *simPart) bool { return p.readable() || p.life == simHistory }))
	s.sources = append(s.sources, p)
	return simRead{p, p.life == simHistory && (!p.hasWriter || s.oneIn(2))}
}

func (s *sim) target(wanted func(*simPart) bool) *simPart {
	if fitting := simWhere(s.colors, wanted); len(fitting) > 0 {
		return simPick(s, fitting)
	}
	return nil
}

func (s *sim) drawTarget() *simPart {
	if s.oneIn(8) {
		return s.screen
	}
	return simPick(s, s.colors)
}

func (s *sim) state() simState {
	state := simState{mask: desc.AllChannels}
	if s.oneIn(2) {
		state.blend = simBlend(s.IntN(int(simByConstant))) // only a draw function can set the constant
	}
	if s.oneIn(5) {
		state.mask = desc.Red | desc.Blue
	}
	return state
}

// add adds a pass that writes some targets.
func (s *sim) add(p *simPass, about string, targets ...*simPart) {
	p.about = fmt.Sprintf("%d: %s %v", len(s.passes), about, targets)
	p.Rename(p.about)
	p.targets, p.sources, s.sources = targets, s.sources, nil
	for _, from := range p.sources {
		from.named = true
	}
	for _, t := range targets {
		t.named, t.hasWriter = true, true
	}
	s.passes = append(s.passes, p)
}

func (s *sim) addPass() {
	simPick(s, []func(){
		s.addFill, s.addChain, s.addMerge, s.addMerge, s.addMerge, s.addPartial, s.addSplit, s.addSound, s.addScatter, s.addTally, s.addSpread,
		s.addSmooth, s.addSmooth, s.addCopy, s.addRectCopy, s.addEffect, s.addArrayCopy, s.addUpload, s.addBufferUpload, s.addTiles, s.addTiles, s.addTiles,
		s.addLayers, s.addDispatches, s.addArrayClear,
	})()
	s.sources = nil // of a pass that found no target
}

// addLayers adds passes of several kinds that draw to one target, and so may share a WebGPU pass.
func (s *sim) addLayers() {
	target := s.drawTarget()
	for range 2 + s.IntN(3) {
		simPick(s, []func(*simPart){s.fill, s.drawPartly, s.drawTiles})(target)
	}
}

// addDispatches adds compute passes that may share one too.
func (s *sim) addDispatches() {
	for range 2 + s.IntN(3) {
		simPick(s, []func(){s.addTally, s.addTally, s.addScatter, s.addArrayClear})()
	}
}

// addLookBack shows the previous frame of a kept target, which may have had no history so far.
func (s *sim) addLookBack() {
	if kept := s.target(func(p *simPart) bool { return p.life == simKept && p.hasWriter }); kept != nil && !s.roams {
		s.mergeInto(s.screen, simInputs{simRead{kept, true}, s.source(nil), s.tints[0]}, simState{mask: desc.AllChannels})
	}
}

// addResults gives each history target a writer and a reader, and draws to the screen.
func (s *sim) addResults() {
	for _, t := range s.textures {
		if p := t.parts[0]; t.life == simHistory {
			p.named = true
			s.mergeInto(p, simInputs{simRead{p, true}, s.source(nil), s.tints[0]}, s.state())
		}
	}
	for range 2 {
		s.mergeInto(s.screen, s.inputs(nil), simState{simSubtract, desc.AllChannels})
	}
	s.drawTiles(s.screen)
}

// simInputs is what the group of a stirring shader holds.
type simInputs struct {
	first, second simRead
	tint          *simTint
}

func (s *sim) inputs(target *simPart) simInputs {
	return simInputs{s.source(target), s.source(nil), simPick(s, s.tints)}
}

func (in simInputs) group() model.FirstGroup {
	return model.FirstGroup{First: in.first.texture(), Second: in.second.texture(), Tint: in.tint.buffer}
}

type simShader func(salt uint32, x, y int) simTexel

// shader returns the stirring of what the inputs hold now.
func (in simInputs) shader() simShader {
	first, second := in.first.snapshot(), in.second.snapshot()
	return func(salt uint32, x, y int) simTexel { return simStirred(first, second, salt, in.tint.amount, x, y) }
}

// stir returns a value that a pass binds, and a function that sometimes changes it.
func (s *sim) stir() (*model.Stir, func()) {
	stir := &model.Stir{Salt: s.byte()}
	return stir, func() {
		if s.oneIn(2) {
			stir.Salt = s.byte()
		}
	}
}

// cover models a full-screen draw.
func (s simState) cover(target *simPart, value func(x, y int) simTexel) {
	to := target.now
	simEach(to.bounds, func(x, y int) { s.write(to.at(x, y), value(x, y), 0) })
}

func (s *sim) addFill() { s.fill(s.drawTarget()) }

func (s *sim) fill(target *simPart) {
	state := s.state()
	stir, vary := s.stir()
	pass := model.AddFill(s.graph, stir, target.color, state.options()...)
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		state.cover(target, func(x, y int) simTexel { return simPattern(stir.Salt, x, y) })
	}}, fmt.Sprint("fill ", state), target)
}

// addSmooth adds a multisampled pass that covers a target, and then some that blend into it.
func (s *sim) addSmooth() {
	target := s.target((*simPart).readable)
	if s.oneIn(3) {
		target = simPick(s, s.colors)
	}
	for i := range 2 + s.IntN(2) {
		state := simState{mask: desc.AllChannels}
		if i > 0 {
			state.blend = simSubtract
		}
		stir, vary := s.stir()
		pass := model.AddFill(s.graph, stir, target.color, state.options()...)
		pass.Multisample()
		s.add(&simPass{Pass: pass.Pass, vary: vary, smooth: true, builds: i > 0, run: func() {
			state.cover(target, func(x, y int) simTexel { return simPattern(stir.Salt, x, y) })
		}}, fmt.Sprint("smooth ", state), target)
	}
}

// losesContents reports whether, as the passes are switched, a multisampled one would draw over contents that have no samples.
func (s *sim) losesContents() bool {
	latest := map[*simPart]*simPass{}
	for _, p := range simWhere(s.passes, func(p *simPass) bool { return !p.off || p.standIn != nil }) {
		for _, t := range p.targets {
			if before := latest[t]; p.builds && (before != nil && !before.smooth || before == nil && (t.life == simDevice || t.life == simPersistent)) {
				return true
			}
			latest[t] = p
		}
	}
	return false
}

func (s *sim) addMerge() {
	target := s.drawTarget()
	s.mergeInto(target, s.inputs(target), s.state())
}

// addEffect adds a merge that passes a texture of the same size through while it is off.
func (s *sim) addEffect() {
	from := s.source(nil)
	to := s.target(func(p *simPart) bool { return p != from.simPart && p.size == from.size })
	if to == nil {
		return
	}
	s.mergeInto(to, s.inputs(to), s.state())
	p := s.passes[len(s.passes)-1]
	p.PassThrough(to.color, from.texture())
	p.standIn = func() { copy(to.now.texels, from.snapshot().texels) }
}

// addChain adds merges through new targets of one shape, which can share their textures.
func (s *sim) addChain() {
	in := s.inputs(nil)
	for range 2 + s.IntN(3) {
		link := s.addShaped(simTransient, simScale{}, 1, 1).parts[0]
		s.mergeInto(link, in, s.state())
		in.first, in.second = simRead{simPart: link}, simPick(s, []simRead{in.first, in.second})
	}
	s.mergeInto(s.drawTarget(), in, s.state())
}

func (s *sim) mergeInto(target *simPart, in simInputs, state simState) {
	stir, vary := s.stir()
	add, discards := model.AddMerge, s.oneIn(4)
	if discards {
		add = model.AddSieve
	}
	pass := add(s.graph, in.group(), stir, target.color, state.options()...)
	clearFirst := s.maybeClear(pass, target)
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		shader, to := in.shader(), target.now
		clearFirst()
		simEach(to.bounds, func(x, y int) {
			if !discards || (x+y+int(stir.Salt))%3 != 0 {
				state.write(to.at(x, y), shader(stir.Salt, x, y), 0)
			}
		})
	}}, fmt.Sprint("merge ", in.first, in.second, state, discards), target)
}

// maybeClear sometimes has a pass clear its target, and returns the model of that.
func (s *sim) maybeClear(pass gpu.RenderPass[model.ColorTargets], target *simPart) func() {
	if !s.oneIn(6) {
		return func() {}
	}
	return s.clear(pass, target)
}

func (s *sim) clear(pass gpu.RenderPass[model.ColorTargets], target *simPart) func() {
	value := simTexel(s.numbers(4, 4))
	r, g, b, a := simColor(value)
	pass.Clear(target.color, r, g, b, a)
	return func() { copy(target.now.texels, newSimImage(target.now.bounds.Max, value).texels) }
}

// simWindow is a rectangle in 8ths of a target.
type simWindow image.Rectangle

func (s *sim) window() simWindow {
	return simWindow(image.Rect(s.IntN(4), s.IntN(4), 4+s.IntN(5), 4+s.IntN(5)))
}

func (w simWindow) of(size image.Point) image.Rectangle {
	return image.Rect(w.Min.X*size.X/8, w.Min.Y*size.Y/8, w.Max.X*size.X/8, w.Max.Y*size.Y/8)
}

func (s *sim) addPartial() { s.drawPartly(s.drawTarget()) }

// drawPartly adds two full-screen draws. One has a scissor, and the other a viewport too.
func (s *sim) drawPartly(target *simPart) {
	state, scissor, viewport := s.state(), s.window(), s.window()
	in := s.inputs(target)
	stir, vary := s.stir()
	pass := gpu.NewPass(s.graph, "", model.ColorTargets{Color: target.color})
	merge := model.NewMerge(pass, in.group(), state.options()...)
	pass.OnDraw(func() {
		size := image.Pt(pass.Size().Width, pass.Size().Height)
		r := scissor.of(size)
		pass.SetScissor(r.Min.X, r.Min.Y, r.Dx(), r.Dy())
		merge.Draw(*stir)
		r = viewport.of(size)
		if !r.Empty() {
			pass.SetViewport(float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy()))
			merge.Draw(model.Stir{Salt: stir.Salt + 1})
		}
	})
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		shader, to := in.shader(), target.now
		area := scissor.of(to.bounds.Max)
		for i, area := range []image.Rectangle{area, area.Intersect(viewport.of(to.bounds.Max))} {
			simEach(area, func(x, y int) { state.write(to.at(x, y), shader(stir.Salt+uint32(i), x, y), 0) })
		}
	}}, fmt.Sprint("partial ", in.first, in.second, state), target)
}

func (s *sim) addSplit() {
	plain := simPick(s, s.colors)
	turned := s.target(func(p *simPart) bool { return p != plain && p.size == plain.size })
	if turned == nil {
		return
	}
	in, state := s.inputs(turned), s.state()
	stir, vary := s.stir()
	pass := model.AddSplit(s.graph, in.group(), stir, model.HalvesTargets{Plain: plain.color, Turned: turned.color}, state.options()...)
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		shader := in.shader()
		state.cover(plain, func(x, y int) simTexel { return shader(stir.Salt, x, y) })
		simState{state.blend, desc.AllChannels}.cover(turned, func(x, y int) simTexel {
			value := shader(stir.Salt, x, y)
			slices.Reverse(value[:])
			return value
		})
	}}, fmt.Sprint("split ", in.first, in.second, state), plain, turned)
}

// addSound adds a pass that shows a depth target.
func (s *sim) addSound() {
	if len(s.depths) == 0 {
		return
	}
	depth, target, state := simPick(s, s.depths), s.drawTarget(), s.state()
	stir, vary := s.stir()
	pass := model.AddSound(s.graph, model.DepthsGroup{Depths: depth.depth}, stir, target.color, state.options()...)
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		state.cover(target, func(x, y int) simTexel { return simPattern(stir.Salt, x, y).plus(depth.now.at(x, y)[0]) })
	}}, fmt.Sprint("sound ", depth, state), target)
}

func (s *sim) addScatter() {
	target := s.drawTarget()
	in := s.inputs(target)
	stir, vary := s.stir()
	pass := model.AddScatter(s.graph, in.group(), model.StoredGroup{Stored: target.color}, stir, gpu.Over(target.color))
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		shader, to := in.shader(), target.now
		simEach(to.bounds, func(x, y int) {
			if (x+y+int(stir.Salt))%3 != 0 {
				simState{mask: desc.AllChannels}.write(to.at(x, y), shader(stir.Salt, x, y), 0)
			}
		})
	}}, fmt.Sprint("scatter ", in.first, in.second), target)
}

func (s *sim) addTally() {
	sums, in := simPick(s, s.arrays), s.inputs(nil)
	stir, vary := s.stir()
	pass := model.AddTally(s.graph, in.group(), model.SumsGroup{Sums: sums.array}, stir, gpu.Over(sums.array))
	sums.hasWriter = true
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		shader := in.shader()
		for i := range sums.values {
			sums.values[i] = 5*sums.values[i] + shader(stir.Salt, i, i)[0]
		}
	}}, fmt.Sprint("tally ", in.first, in.second, " into array ", slices.Index(s.arrays, sums)))
}

func (s *sim) addSpread() {
	totals := simPick(s, simWhere(s.arrays, func(a *simArray) bool { return a.hasWriter }))
	target, state := s.drawTarget(), s.state()
	stir, vary := s.stir()
	pass := model.AddSpread(s.graph, model.TotalsGroup{Totals: totals.array}, stir, target.color, state.options()...)
	s.add(&simPass{Pass: pass.Pass, vary: vary, run: func() {
		state.cover(target, func(x, y int) simTexel {
			return simPattern(stir.Salt, x, y).plus(totals.values[(x+y)%len(totals.values)])
		})
	}}, fmt.Sprint("spread array ", slices.Index(s.arrays, totals), state), target)
}

func (s *sim) addCopy() {
	from := s.source(nil)
	to := s.target(func(p *simPart) bool { return p != from.simPart && p.size == from.size })
	if to != nil {
		pass := gpu.AddCopy(s.graph, "", to.color, from.texture())
		s.add(&simPass{Pass: pass, run: func() { copy(to.now.texels, from.snapshot().texels) }}, fmt.Sprint("copy ", from), to)
	}
}

// addRectCopy copies a rectangle, which fits on the smallest screen, between textures of any sizes.
func (s *sim) addRectCopy() {
	from := s.source(nil)
	to := s.target(func(p *simPart) bool { return p != from.simPart })
	fromRoom, toRoom := from.size.on(simLeastSize), to.size.on(simLeastSize)
	size := image.Pt(1+s.IntN(min(fromRoom.X, toRoom.X)), 1+s.IntN(min(fromRoom.Y, toRoom.Y)))
	within := func(room image.Point) image.Point { return image.Pt(s.IntN(room.X-size.X+1), s.IntN(room.Y-size.Y+1)) }
	a, b := within(fromRoom), within(toRoom)
	pass := gpu.AddCopy(s.graph, "", to.color.Rect(b.X, b.Y, size.X, size.Y), from.texture().Rect(a.X, a.Y, size.X, size.Y))
	s.add(&simPass{Pass: pass, run: func() {
		source := from.snapshot()
		simEach(image.Rectangle{Max: size}, func(x, y int) { *to.now.at(b.X+x, b.Y+y) = *source.at(a.X+x, a.Y+y) })
	}}, fmt.Sprint("copy ", size, " from ", a, from, " to ", b), to)
}

func (s *sim) addArrayCopy() {
	from, to := simPick(s, s.arrays), simPick(s, s.arrays)
	if from != to && from.hasWriter {
		pass := gpu.AddCopy(s.graph, "", to.array, from.array.Slice(0, simScratchLength))
		to.hasWriter = true
		s.add(&simPass{Pass: pass, run: func() { copy(to.values, from.values[:simScratchLength]) }},
			fmt.Sprint("copy array ", slices.Index(s.arrays, from), " to ", slices.Index(s.arrays, to)))
	}
}

func (s *sim) addArrayClear() {
	to, first := simPick(s, s.arrays), s.IntN(simScratchLength)
	pass := gpu.AddClear(s.graph, "", to.array.Slice(first, simScratchLength))
	to.hasWriter = true
	s.add(&simPass{Pass: pass, run: func() { clear(to.values[first:simScratchLength]) }}, fmt.Sprint("clear array ", slices.Index(s.arrays, to), " from ", first))
}

func (s *sim) addUpload() {
	to := simPick(s, s.colors)
	var picture simImage
	p := &simPass{
		Pass: gpu.AddUpload(s.graph, "", to.color, func() { to.color.Write(picture.bytes()) }),
		vary: func() { picture = s.noise(to.size.on(s.size)) },
	}
	if write := func() { copy(to.now.texels, picture.texels) }; to.life == simDevice {
		p.store = write
	} else {
		p.run = write
	}
	s.add(p, "upload", to)
}

// addBufferUpload adds a pass that sets an array. One of the device changes its length too.
func (s *sim) addBufferUpload() {
	to, longest := simPick(s, s.arrays), 40
	if to.scratch {
		longest = simScratchLength
	}
	var values []uint32
	to.hasWriter = true
	s.add(&simPass{
		Pass:  gpu.AddUpload(s.graph, "", to.array, func() { to.array.Set(values) }),
		vary:  func() { values = s.numbers(simScratchLength, longest) },
		store: func() { to.values = slices.Clone(values) },
	}, fmt.Sprint("upload array ", slices.Index(s.arrays, to)))
}
