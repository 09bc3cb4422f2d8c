package browser

import "github.com/wgslgen/wgslgen/runtime/driver"

// tables holds a list's passes and copies, as readTables in glue.js reads them.
type tables []float64

func (t *tables) encode(list *driver.List) {
	*t = (*t)[:0]
	t.ints(len(list.Passes))
	for i := range list.Passes {
		t.pass(&list.Passes[i])
	}
	t.ints(len(list.Copies))
	for i := range list.Copies {
		c := &list.Copies[i]
		t.ints(int(c.From), c.FromOffset, c.BytesPerRow, c.RowsPerImage)
		t.ints(int(c.To), c.ToOffset, c.BytesPerRow, c.RowsPerImage, c.Size)
		t.region(&c.FromTexture)
		t.region(&c.ToTexture)
	}
}

func (t *tables) ints(values ...int) {
	for _, v := range values {
		*t = append(*t, float64(v))
	}
}

func (t *tables) pass(p *driver.Pass) {
	t.label(p.Label)
	t.ints(len(p.Colors))
	for i := range p.Colors {
		c := &p.Colors[i]
		t.ints(int(c.View), int(c.Resolve), c.Slice)
		t.ops(c.Ops)
		*t = append(*t, c.Clear[:]...)
	}
	t.ints(int(p.Depth.View))
	t.ops(p.Depth.Depth)
	t.ops(p.Depth.Stencil)
	*t = append(*t, float64(p.Depth.ClearDepth), float64(p.Depth.ClearStencil))
	t.ints(int(p.Timestamps), p.FirstTimestamp, int(p.Occlusion))
}

// maxLabel is the most bytes of a pass's label that the browser is given.
const maxLabel = 1024

func (t *tables) label(text string) {
	count := len(*t)
	t.ints(0)
	for _, r := range text[:min(len(text), maxLabel)] {
		t.ints(int(r))
		(*t)[count]++
	}
}

func (t *tables) ops(o driver.Ops) {
	store := 0
	if o.Store {
		store = 1
	}
	t.ints(int(o.Load), store)
}

var aspectNumbers = map[driver.Aspect]int{driver.DepthOnly: 1, driver.StencilOnly: 2}

func (t *tables) region(r *driver.TextureRegion) {
	t.ints(int(r.Texture), aspectNumbers[r.Aspect], r.Mip)
	t.ints(r.Origin[:]...)
	t.ints(r.Size[:]...)
}
