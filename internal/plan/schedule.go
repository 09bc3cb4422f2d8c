package plan

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// schedule walks the passes that run, and derives their load and store
// operations and the clears and copies that they need. Each transient image
// gets stores of its own, which share then merges.
func (p *planner) schedule() {
	p.plan.Steps, p.plan.Stores = make([]Step, 0, len(p.passes)), make([]Store, 0, len(p.order))
	for _, im := range p.order {
		im.begin()
	}
	last := p.lastToBindScreen()
	for i, ps := range p.passes {
		if ps.runs {
			p.placeScreen(ps, i <= last)
			p.schedulePass(i, ps)
		}
	}
	for _, im := range p.order {
		if im.life == Screen {
			p.moveScreen(im, im.Format, false, true)
		}
		if im.life == Kept || im.life == Screen {
			p.finish(im)
		}
		if _, isDepthTarget := p.reversed[im.Resource]; isDepthTarget && im.life == Imported && im.Preserve && im.Clear == nil {
			p.plan.Stores[p.storeOf(im)].FarPlane = new(p.clearValue(im.Resource))
		}
	}
}

// finish gives an image that outlasts the frame all its contents, for this frame and for the first.
func (p *planner) finish(im *image) {
	p.fill(im, im.whole())
	store := p.storeOf(im)
	p.plan.Stores[store].Swap = im.history && im.plane == Current
	if im.plane == Previous || im.Preserve {
		im.set(im.whole(), empty)
		p.plan.Stores[store].Init = p.clears(im, im.whole())
	}
}

func (p *planner) clearValue(r *Resource) [4]float64 {
	switch {
	case r.Clear != nil:
		return *r.Clear
	case r.Life == Screen:
		return [4]float64{3: 1}
	case !r.Buffer && format.Of(r.Format).Depth && !p.reversed[r]:
		return [4]float64{1}
	}
	return [4]float64{}
}

// clearsFirst reports whether a frame's first draw or storage write to a resource with contents clears it.
func clearsFirst(r *Resource) bool {
	return !r.Buffer && !r.Preserve && (r.Clear != nil || format.Of(r.Format).Sample == desc.Depth)
}

func (p *planner) schedulePass(index int, ps *pass) {
	for _, a := range ps.accesses {
		if a.role == Storage && clearsFirst(a.Resource) && !ps.readsWhatItWrites(a) {
			a.image.forget(a.Range)
		}
		if clearsItself := a.writes && a.isAttachment(); !a.replaces && !clearsItself {
			p.fill(a.image, a.Range)
		}
	}
	readFrom := p.separate(ps)
	step := Step{Name: ps.Name, Kind: ps.Kind, Pass: index, Uses: make([]Use, 0, len(ps.accesses))}
	var after []Step
	for _, a := range ps.accesses {
		use := Use{View: a.View, Role: a.role, Writes: a.writes, Location: a.location, Store: p.storeOf(a.image)}
		store, separated := readFrom[a.image]
		if separated && a.role == Read {
			use.Store = store
		}
		if a.isAttachment() {
			ps.deriveOps(&use, a, separated)
			step.Encoded = step.Encoded || a.image.isSurface() && a.skipsEncoding()
		}
		if a.role == Resolve && a.Layer > 0 && a.Resource.Forbidden&driver.TextureCopyDst == 0 {
			after = append(after, p.resolveAside(&use, a.image))
		}
		p.plan.Stores[use.Store].Usage |= a.usage
		step.Uses = append(step.Uses, use)
	}
	for _, a := range ps.accesses {
		if a.writes {
			a.image.set(a.Range, written)
		}
	}
	p.plan.Steps = append(append(p.plan.Steps, step), after...)
}

// resolveAside points a resolve at a texture of one layer, and returns the copy
// from there to its target. Some drivers resolve into layer 0 whichever is asked for.
func (p *planner) resolveAside(use *Use, target *image) Step {
	to := Use{View: use.View, Role: To, Store: use.Store, Writes: true}
	aside := &Resource{Name: target.Name + " (resolved)", Format: target.Format, Size: target.size(use.Mip)}
	texture := driver.Texture{
		Format: aside.Format, Dimension: desc.D2, Width: aside.Size.Width, Height: aside.Size.Height,
		Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureCopySrc,
	}
	use.View, use.Store = View{Resource: aside}.Within(texture), p.newStore(texture, aside.Name)
	p.plan.Stores[to.Store].Usage |= driver.TextureCopyDst
	from := Use{View: use.View, Role: From, Store: use.Store}
	return Step{Name: "copy " + aside.Name, Kind: Copy, Pass: Derived, Uses: []Use{from, to}}
}

func (ps *pass) deriveOps(use *Use, a *access, sampled bool) {
	fresh := a.image.hasMark(a.Range, empty)
	stale := a.image.hasMark(a.Range, old)
	ops := driver.Ops{Load: driver.LoadKeep, Store: a.needed || a.image.life != Transient || a.image.texture.Dimension == desc.D3}
	if a.writes && (a.replaces || fresh || stale && !sampled && clearsFirst(a.Resource)) {
		ops.Load, use.Clear = driver.LoadClear, ps.site.clearValue(a.Resource)
		if a.skipsEncoding() { // the target's own clear colour is linear
			for c, linear := range use.Clear[:3] {
				use.Clear[c] = format.EncodeSRGB(linear)
			}
		}
	}
	if a.role == Color {
		use.Ops = ops
		if a.clear != nil {
			use.Clear = *a.clear
		}
		return
	}
	if !a.writes && ps.maySample(a) {
		ops = driver.Ops{Load: driver.LoadReadOnly}
	}
	use.setAspects(a.image.info, ops)
	if a.clear != nil && a.image.info.Depth {
		use.Ops.Load, use.Clear[0] = driver.LoadClear, a.clear[0]
	}
	if a.stencil != nil {
		use.StencilOps.Load, use.Clear[1] = driver.LoadClear, *a.stencil
	}
}

// setAspects gives operations to each aspect that a depth target has.
func (use *Use) setAspects(info *format.Info, ops driver.Ops) {
	if info.Depth {
		use.Ops = ops
	}
	if info.Stencil {
		use.StencilOps = ops
	}
}

// maySample reports whether a pass can have its depth target in a binding too. Only then is
// that read-only, since wgpu crashes on Direct3D 12 if a read-only target lacks the sampled usage.
func (ps *pass) maySample(depth *access) bool {
	if slices.ContainsFunc(ps.accesses, func(a *access) bool { return a.role == Read && a.image == depth.image && a.Overlaps(depth.Range) }) {
		return true
	}
	// A material can hold a texture of the device that the pass has not declared.
	if !ps.Custom || depth.image.life != Imported || depth.Resource.Forbidden&driver.TextureSampled != 0 {
		return false
	}
	for b := range ps.bindings() {
		if b.Sample == desc.Depth || b.Sample == desc.UnfilterableFloat || b.Sample == desc.Uint && depth.image.info.Stencil {
			return true
		}
	}
	return false
}

// separate gives a second texture to each image that a pass both reads and
// writes. It returns the stores that the pass reads those from.
func (p *planner) separate(ps *pass) map[*image]int {
	var readFrom map[*image]int
	for _, w := range ps.accesses {
		im := w.image
		if _, done := readFrom[im]; done || im.Buffer || !ps.readsWhatItWrites(w) {
			continue
		}
		if readFrom == nil {
			readFrom = map[*image]int{}
		}
		if w.replaces && (im.life == Transient || im.aside) && len(im.marks) == 1 {
			readFrom[im] = p.storeOf(im)
			im.store = -1 // ping-pong: the result goes to a new texture
		} else {
			readFrom[im] = p.snapshot(ps, im)
		}
	}
	return readFrom
}

// readsWhatItWrites reports whether an access writes something that the pass reads at the same time.
func (ps *pass) readsWhatItWrites(w *access) bool {
	return w.writes && slices.ContainsFunc(ps.accesses, func(a *access) bool {
		return a.role == Read && conflicts(a, w) && ps.together(a, w)
	})
}

// snapshot copies what a pass reads of an image to a new store, and returns that.
func (p *planner) snapshot(ps *pass, im *image) int {
	from, to := p.storeOf(im), p.newStore(im.texture, im.Name+" (before "+ps.Name+")")
	p.plan.Stores[from].Usage |= driver.TextureCopySrc
	p.plan.Stores[to].Usage |= driver.TextureCopyDst
	var copied []Range
	for _, a := range ps.accesses {
		if a.image == im && a.role == Read && !slices.ContainsFunc(copied, func(r Range) bool { return r.Contains(a.Range) }) {
			copied = append(copied, a.Range)
			p.plan.Steps = append(p.plan.Steps, Step{Name: "copy " + im.Name, Kind: Copy, Pass: Derived, Uses: []Use{
				{View: a.View, Role: From, Store: from},
				{View: a.View, Role: To, Store: to, Writes: true},
			}})
		}
	}
	return to
}

// fill clears the subresources of a range that have no contents.
func (p *planner) fill(im *image, r Range) { p.plan.Steps = append(p.plan.Steps, p.clears(im, r)...) }

func (p *planner) clears(im *image, r Range) (steps []Step) {
	for sub, m := range im.each(r) {
		if *m != empty {
			continue
		}
		*m = cleared
		step := Step{Name: "clear " + im.Name, Kind: Render, Pass: Derived}
		use := Use{
			View: View{Resource: im.Resource, Plane: im.plane, Range: sub, Dimension: desc.D2},
			Role: Color, Store: p.storeOf(im), Writes: true, Clear: p.clearValue(im.Resource),
		}
		usage, ops := driver.TextureAttachment, driver.Ops{Load: driver.LoadClear, Store: true}
		switch {
		case im.Buffer || !p.drawable(im):
			step.Kind, use.Role, usage = Zero, To, driver.TextureCopyDst
		case im.info.Sample == desc.Depth:
			use.Role = DepthStencil
			use.setAspects(im.info, ops)
		default:
			use.Ops = ops
		}
		p.plan.Stores[use.Store].Usage |= usage
		step.Uses = []Use{use}
		steps = append(steps, step)
	}
	return steps
}

// drawable reports whether a render pass can clear an image.
func (p *planner) drawable(im *image) bool {
	return im.texture.Dimension != desc.D1 && p.has(im.info.Render)
}

// storeOf returns the store that holds an image now.
func (p *planner) storeOf(im *image) int {
	if im.store < 0 {
		im.store = p.newStore(im.texture, im.texture.Label)
		if store := &p.plan.Stores[im.store]; im.Buffer {
			*store = Store{Resource: im.Resource, bufferBytes: p.bytesOf(im.Resource), UnfinishedBy: im.unfinishedBy, Holds: []string{im.Label()}}
		} else if im.life != Transient && !im.aside {
			store.Resource, store.Plane, store.History = im.Resource, im.plane, im.history
		}
	}
	return im.store
}

func (p *planner) newStore(t driver.Texture, name string) int {
	p.plan.Stores = append(p.plan.Stores, Store{Texture: t, Holds: []string{name}})
	return len(p.plan.Stores) - 1
}
