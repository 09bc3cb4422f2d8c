package drivertest

import (
	"errors"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func testLive(r *Rig) {
	counter, ok := r.Device.(interface{ Live() int })
	if !ok {
		r.Skip("the device does not count its objects")
	}
	before := counter.Live()
	for _, run := range []func(*Rig){testSampler, testBundle, testTimestamps, testInvalidObjects, testInvalidBundle} {
		r.TB.(*testing.T).Run("objects", func(t *testing.T) {
			run(NewRig(t, r.Device))
			if counter.Live() <= before {
				t.Error("new objects are not counted")
			}
		})
	}
	if after := counter.Live(); after != before {
		r.Errorf("%d objects are alive, and %d were at the start", after, before)
	}
}

func testClose(r *Rig) {
	d := r.Device
	buffer, target, p := r.readback(4), r.Target(rgba8), r.Columns()
	frame := RenderList(Cleared(target), r.Use(p), DrawColumns(0, 4, Red))
	r.Must(d.Submit(frame))
	r.Must(d.Close())
	r.Must(d.Close())
	failure := func(_ driver.Handle, err error) error { return err }
	for what, err := range map[string]error{
		"CreateBuffer":          failure(d.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferVertex})),
		"CreateTexture":         failure(d.CreateTexture(flat(rgba8, driver.TextureSampled))),
		"CreateView":            failure(d.CreateView(driver.View{Texture: target.Texture, Dimension: desc.D2, Mips: 1, Layers: 1})),
		"CreateSampler":         failure(d.CreateSampler(driver.Sampler{})),
		"CreateGroupLayout":     failure(d.CreateGroupLayout(&desc.GroupLayout{})),
		"CreatePipelineLayout":  failure(d.CreatePipelineLayout("", nil)),
		"CreateGroup":           failure(d.CreateGroup(driver.Group{})),
		"CreateBundle":          failure(d.CreateBundle(driver.Bundle{Attachments: p.Attachments})),
		"CreateTimestamps":      failure(d.CreateTimestamps("", 2)),
		"CreateShader":          failure(d.CreateShader(r.Context(), "", columnsWGSL)),
		"CreateRenderPipeline":  failure(d.CreateRenderPipeline(r.Context(), withDefaults(p))),
		"CreateComputePipeline": failure(d.CreateComputePipeline(r.Context(), &driver.ComputePipeline{Layout: p.Layout, Compute: p.Vertex})),
		"WriteBuffer":           d.WriteBuffer(driver.Write{Buffer: buffer, Data: make([]byte, 4)}),
		"WriteTexture":          d.WriteTexture(whole(target.Texture), make([]byte, 64), 16),
		"Submit":                d.Submit(frame),
		"ReadBuffer":            d.ReadBuffer(r.Context(), buffer, make([]byte, 4)),
	} {
		if !errors.Is(err, driver.ErrLost) && !errors.Is(err, errors.ErrUnsupported) {
			r.Errorf("%s after Close: the error is %v", what, err)
		}
	}
}

func testLoss(r *Rig) {
	destroyer, ok := r.Device.(interface{ Destroy() })
	if !ok {
		r.Skip("the device cannot be lost on purpose")
	}
	buffer, target := r.readback(4), r.Target(rgba8)
	frame := RenderList(Cleared(target), r.Use(r.Columns()), DrawColumns(0, 4, Red))
	r.Must(r.Device.Submit(frame))
	r.Must(r.Device.WriteBuffer(driver.Write{Buffer: buffer, Data: make([]byte, 4)}))
	destroyer.Destroy()
	if err := r.Device.ReadBuffer(r.Context(), buffer, make([]byte, 4)); !errors.Is(err, driver.ErrLost) {
		r.Errorf("ReadBuffer: the error is %v", err)
	}
	if err := r.Device.Submit(frame); !errors.Is(err, driver.ErrLost) {
		r.Errorf("Submit: the error is %v", err)
	}
}
