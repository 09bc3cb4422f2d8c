package runtime_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	vary "github.com/wgslgen/wgslgen/runtime/internal/fixture/variants/gen"
)

// onePipeline is a device that answers every request for a render pipeline with the first, which is quick.
type onePipeline struct {
	driver.Device
	first      driver.Handle
	made, live atomic.Int64
}

func (d *onePipeline) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (_ driver.Handle, err error) {
	d.live.Add(1)
	if d.made.Add(1) == 1 {
		d.first, err = d.Device.CreateRenderPipeline(ctx, p)
	}
	return d.first, err
}

func (d *onePipeline) Release(kind driver.Kind, handle driver.Handle) {
	if kind == driver.KindRenderPipeline {
		d.live.Add(-1)
	} else {
		d.Device.Release(kind, handle)
	}
}

func TestTheNumberOfVariantsKeptIsBounded(t *testing.T) {
	counting := &onePipeline{Device: testenv.Device(t, testDriver)}
	dev := openOn(t, counting)
	g, screen := gpu.NewGraph(dev), gpu.NewOffscreen(dev, 8, 1)
	pass := gpu.NewPass(g, "tiles", vary.ColorTargets{Color: g.Screen()})
	tile := vary.NewTile(pass, vary.PaintGroup{Red: gpu.NewBufferOf[float32](dev, 100)})
	mesh := gpu.NewMesh(dev, unitSquare[:3])
	first, count := 0, 0
	pass.OnDraw(func() {
		tile.Variant(gpu.CullBack).Draw(mesh, column(0))
		for i := range count {
			tile.Variant(gpu.Override("gain", float64(first+i))).Draw(mesh, column(0))
		}
	})
	frame := compile(t, g)
	for count = 50; first < 1000; first += count {
		must(t, frame.Render(screen))
	}
	if made, live := counting.made.Load(), counting.live.Load(); made != 1002 || live > 1+256+64 {
		t.Errorf("of %d pipelines, %d are left", made, live)
	}
	count = 400 // all that a frame draws with is kept
	for range 3 {
		must(t, frame.Render(screen))
	}
	if made := counting.made.Load(); made != 1402 {
		t.Errorf("the driver has made %d pipelines", made)
	}
}
