package plan

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// A surface need allow only drawing. So up to the last pass that binds the screen, its contents are kept aside,
// in transient textures. A derived draw moves them on whenever a pass needs another format, and at last to the surface.

// screenStorageFormats are those in which a shader can write the screen. Every device can draw to them and filter them.
var screenStorageFormats = []desc.Format{"rgba8unorm", "rgba16float"}

// isSurface reports whether the image is the screen, and has its contents in the surface's own texture now.
func (im *image) isSurface() bool { return im.life == Screen && !im.aside }

func (a *access) bindsScreen() bool {
	return a.image.life == Screen && a.usage != driver.TextureAttachment
}

// screenFormat returns the format in which an access needs the screen's contents. It is empty if any will do.
func (a *access) screenFormat() desc.Format {
	switch {
	case a.image.life != Screen, a.role == Read && !a.skipsEncoding():
		return ""
	case a.role == Storage:
		return a.binding.Format
	}
	return a.Resource.Format
}

func (s site) checkScreenStorage(b *desc.Binding, v View) {
	switch {
	case !b.Writes():
		s.fail("the binding %q reads the screen as a storage texture: declare it as texture_2d<f32>", b.Name)
	case !slices.Contains(screenStorageFormats, b.Format):
		s.fail("the binding %q is %s, but a shader writes the screen as rgba8unorm or rgba16float", b.Name, b.Format)
	case v.skipsEncoding():
		s.fail("the binding %q cannot write encoded values to the screen: write linear ones", b.Name)
	}
}

// checkScreenFormats refuses a pass that needs the screen in two formats at once.
func (ps *pass) checkScreenFormats() {
	var first *access
	for _, a := range ps.accesses {
		switch f := a.screenFormat(); {
		case f == "":
		case first == nil:
			first = a
		case f != first.screenFormat():
			ps.siteOf(a).fail("it takes the screen in two formats, as %s and as %s: give each a pass of its own", first, a)
			return
		}
	}
}

// lastToBindScreen returns the index of the last pass that runs and binds the screen, or -1.
func (p *planner) lastToBindScreen() int {
	for i, ps := range slices.Backward(p.passes) {
		if ps.runs && slices.ContainsFunc(ps.accesses, (*access).bindsScreen) {
			return i
		}
	}
	return -1
}

// placeScreen puts the screen's contents where a pass needs them.
func (p *planner) placeScreen(ps *pass, aside bool) {
	var screen *image
	var wanted desc.Format
	keep := false
	for _, a := range ps.accesses {
		if a.image.life == Screen {
			screen, wanted, keep = a.image, cmp.Or(wanted, a.screenFormat()), keep || !a.replaces
		}
	}
	if screen != nil {
		p.moveScreen(screen, cmp.Or(wanted, screen.texture.Format), aside, keep)
	}
}

// moveScreen gives the screen a texture of a format, or the surface's, unless it has that. keep says that its contents go with it.
func (p *planner) moveScreen(im *image, f desc.Format, aside, keep bool) {
	if im.aside == aside && im.texture.Format == f {
		return
	}
	from := im.store
	im.store, im.aside, im.texture.Format, im.texture.Label = -1, aside, f, im.Name
	if aside {
		im.texture.Label += " (aside)"
	}
	if from < 0 || !keep {
		return
	}
	to, all := p.storeOf(im), View{Resource: im.Resource}.Within(im.texture)
	p.plan.Stores[from].Usage |= driver.TextureSampled
	p.plan.Stores[to].Usage |= driver.TextureAttachment
	p.plan.Steps = append(p.plan.Steps, Step{Name: "copy " + im.Name, Kind: Render, Pass: Derived, Uses: []Use{
		{View: all, Role: Color, Store: to, Writes: true, Ops: driver.Ops{Load: driver.LoadClear, Store: true}},
		{View: all, Role: Read, Store: from},
	}})
}
