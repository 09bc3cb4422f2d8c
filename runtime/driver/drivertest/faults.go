package drivertest

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func testInfo(r *Rig) {
	info := r.Device.Info()
	if info.Backend == "" || info.ScreenFormat != "bgra8unorm" && info.ScreenFormat != rgba8 {
		r.Errorf("the back end is %q and the screen format %q", info.Backend, info.ScreenFormat)
	}
	if info.Has("timestamp-query") && info.TimestampPeriod <= 0 {
		r.Errorf("the timestamp period is %g", info.TimestampPeriod)
	}
	t := flat("r8unorm", driver.TextureSampled)
	t.Width, t.Height = int(info.Limits.Get("maxTextureDimension2D")), 1
	r.texture(t)
	r.Must(r.settle())
	t.Width++
	r.wantRefusal("a texture over the limit", r.discard(driver.KindTexture)(r.Device.CreateTexture(t)))
}

// settle returns the errors that a driver reports late.
func (r *Rig) settle() error {
	buffer, err := r.Device.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferMapRead | driver.BufferCopyDst})
	if err != nil {
		return err
	}
	defer r.Device.Release(driver.KindBuffer, buffer)
	var errs []error
	for range 2 { // an error may arrive with the first read's answer
		errs = append(errs, r.Device.Submit(&driver.List{}), r.Device.ReadBuffer(r.Context(), buffer, make([]byte, 4)))
	}
	return errors.Join(errs...)
}

// discard returns a function that takes the results of a Create method and keeps only the error.
func (r *Rig) discard(kind driver.Kind) func(driver.Handle, error) error {
	return func(h driver.Handle, err error) error {
		if err == nil {
			r.Device.Release(kind, h)
		}
		return err
	}
}

// wantRefusal checks that a mistake gave an error, at once or late, and only once.
func (r *Rig) wantRefusal(what string, err error) {
	r.Helper()
	err = cmp.Or(err, r.settle())
	if errors.Is(err, errors.ErrUnsupported) {
		r.Skip(err)
	}
	if err == nil || errors.Is(err, driver.ErrLost) {
		r.Errorf("%s: the error is %v", what, err)
	}
	if err := r.settle(); err != nil {
		r.Errorf("%s: the error lingers: %v", what, err)
	}
}

// wantWorking checks that the device still draws.
func (r *Rig) wantWorking() {
	r.Helper()
	testDraw(r)
}

func testShaderError(r *Rig) {
	for _, test := range []struct {
		source     string
		line       int
		from, upTo int // implementations differ in which part of a construct they point at
	}{
		{"// first\n\nfn f() { let x = missing; }", 3, 18, 18},
		{"fn f() {\r\n  let x = ;\r\n}", 2, 11, 11},
		{"@compute @workgroup_size(1)\nfn f() {\n  let x: u32 = 1.5f;\n}", 3, 3, 16},
	} {
		_, err := r.Device.CreateShader(r.Context(), "broken.wgsl", test.source)
		got, ok := errors.AsType[*driver.ShaderError](err)
		if errors.Is(err, errors.ErrUnsupported) {
			r.Skip(err)
		}
		if !ok || got.Line != test.line || got.Column < test.from || got.Column > test.upTo || got.Message == "" {
			r.Errorf("%q: the error is %#v, want one at %d:%d", test.source, err, test.line, test.from)
		}
		r.Must(r.settle())
	}
	r.wantWorking()
}

func testInvalidObjects(r *Rig) {
	d := r.Device
	buffer, target := r.Buffer(driver.BufferVertex, make([]byte, 16)), r.Target(rgba8)
	layout := r.group(desc.Compute, boundBuffer(desc.Uniform, r.Buffer(driver.BufferUniform, make([]byte, 16)), 16, false)).Layout
	noEntry, wrongTarget := r.Columns(), r.Columns()
	noEntry.Vertex.Entry, wrongTarget.Colors = "missing", []desc.Format{"r32uint"}

	r.wantRefusal("a buffer with no usage", r.discard(driver.KindBuffer)(d.CreateBuffer(driver.Buffer{Size: 4})))
	r.wantRefusal("a texture with no usage", r.discard(driver.KindTexture)(d.CreateTexture(flat(rgba8, 0))))
	r.wantRefusal("an unknown format", r.discard(driver.KindTexture)(d.CreateTexture(flat("rgb9", driver.TextureSampled))))
	r.wantRefusal("a view past the last mip", r.discard(driver.KindView)(d.CreateView(driver.View{
		Texture: target.Texture, Dimension: desc.D2, Aspect: driver.AllAspects, Mip: 1, Mips: 1, Layers: 1,
	})))
	r.wantRefusal("a group with a buffer of the wrong usage", r.discard(driver.KindGroup)(d.CreateGroup(driver.Group{
		Layout: layout, Entries: []driver.GroupEntry{{Kind: driver.KindBuffer, Handle: buffer, Size: 16}},
	})))
	r.wantRefusal("a group that lacks an entry", r.discard(driver.KindGroup)(d.CreateGroup(driver.Group{Layout: layout})))
	for what, p := range map[string]driver.RenderPipeline{"a missing entry point": noEntry, "an integer target for floats": wrongTarget} {
		r.wantRefusal(what, r.discard(driver.KindRenderPipeline)(d.CreateRenderPipeline(r.Context(), withDefaults(p))))
	}
	r.wantRefusal("a vertex entry point for compute", r.discard(driver.KindComputePipeline)(d.CreateComputePipeline(r.Context(),
		&driver.ComputePipeline{Layout: wrongTarget.Layout, Compute: wrongTarget.Vertex})))
	r.wantRefusal("a write past the end", d.WriteBuffer(driver.Write{Buffer: buffer, Offset: 16, Data: make([]byte, 4)}))
	r.wantRefusal("too few texels", d.WriteTexture(whole(target.Texture), make([]byte, 16), 16))
	r.wantRefusal("reading a buffer that cannot be mapped", d.ReadBuffer(r.Context(), buffer, make([]byte, 4)))
	r.wantRefusal("reading past the end", d.ReadBuffer(r.Context(), r.readback(4), make([]byte, 8)))
	r.wantWorking()
}

func testInvalidCommands(r *Rig) {
	target, use := r.Target(rgba8), r.Use(r.Columns())
	mesh, buffers := r.meshScene()
	small := r.Buffer(driver.BufferIndex, make([]byte, 8))
	for what, list := range map[string]*driver.List{
		"a draw with no pipeline":          RenderList(Cleared(target), DrawColumns(0, 1, Red)),
		"a draw with no vertex buffer":     RenderList(Cleared(target), r.Use(mesh), Do(driver.Draw, 0, 3, 1)),
		"a draw past the vertex buffer":    RenderList(Cleared(target), append(buffers, r.Use(mesh), Do(driver.Draw, 0, 6, 1))...),
		"a draw past the index buffer":     RenderList(Cleared(target), use, inSlot(2, Do(driver.SetIndexBuffer, small, 0, 8)), Do(driver.DrawIndexed, 0, 6, 1)),
		"a pipeline for another format":    RenderList(Cleared(r.Target("rg8unorm")), use, DrawColumns(0, 1, Red)),
		"one view attached twice":          RenderList(Cleared(target, target)),
		"a dispatch with no pipeline":      computeList(dispatchOne),
		"a copy past the end of a buffer":  {Copies: []driver.Copy{{From: small, To: r.readback(4), Size: 8}}, Commands: []driver.Command{{Op: driver.CopyBuffer}}},
		"a write past the end of a buffer": {Writes: []driver.Write{{Buffer: small, Data: make([]byte, 12)}}},
	} {
		r.wantRefusal(what, r.Device.Submit(list))
	}
	r.wantWorking()
}

func testInvalidBundle(r *Rig) {
	p := r.Columns()
	mesh, buffers := r.meshScene()
	other, writer := p, p
	other.Colors, writer.Depth = []desc.Format{"rg8unorm"}, "depth32float"
	for what, b := range map[string]driver.Bundle{
		"no pipeline":                   {Attachments: p.Attachments, Commands: []driver.Command{DrawColumns(0, 1, Red)}},
		"a pipeline for another format": {Attachments: p.Attachments, Commands: []driver.Command{r.Use(other), DrawColumns(0, 1, Red)}},
		"a draw past the vertex buffer": {Attachments: p.Attachments, Commands: append(buffers, r.Use(mesh), Do(driver.Draw, 0, 6, 1))},
		"writes to read-only depth":     {Attachments: writer.Attachments, DepthReadOnly: true, Commands: []driver.Command{r.Use(writer)}},
		"three samples":                 {Attachments: driver.Attachments{Colors: p.Colors, Samples: 3}, Commands: []driver.Command{r.Use(p)}},
	} {
		r.wantRefusal("a bundle with "+what, r.discard(driver.KindBundle)(r.Device.CreateBundle(b)))
	}
	r.wantWorking()
}

func testReleaseInFlight(r *Rig) {
	from, err := r.Device.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferCopySrc | driver.BufferCopyDst})
	r.Must(err)
	to := r.Buffer(0, make([]byte, 4))
	r.Must(r.Device.WriteBuffer(driver.Write{Buffer: from, Data: Bytes[uint32](42)}))
	r.copy(driver.CopyBuffer, driver.Copy{From: from, To: to, Size: 4})
	r.Device.Release(driver.KindBuffer, from)
	r.wantBuffer(to, 42)
}

func testContext(r *Rig) {
	ctx, cancel := context.WithCancel(r.Context())
	cancel()
	buffer, into := r.readback(4), []byte{1, 2, 3, 4}
	for what, err := range map[string]error{
		"ReadBuffer":           r.Device.ReadBuffer(ctx, buffer, into),
		"CreateShader":         r.discard(driver.KindShader)(r.Device.CreateShader(ctx, "", columnsWGSL)),
		"CreateRenderPipeline": r.discard(driver.KindRenderPipeline)(r.Device.CreateRenderPipeline(ctx, withDefaults(r.Columns()))),
	} {
		if !errors.Is(err, context.Canceled) {
			r.Errorf("%s: the error is %v", what, err)
		}
	}
	r.wantBytes(into, []byte{1, 2, 3, 4})
	r.copy(driver.CopyBuffer, driver.Copy{From: r.Buffer(0, Bytes[uint32](7)), To: buffer, Size: 4})
	r.Must(r.Device.ReadBuffer(r.Context(), buffer, into))
	r.wantBytes(into, Bytes[uint32](7))
}

// testGoroutines checks that an error reaches the goroutine that caused it, and no other.
func testGoroutines(r *Rig) {
	d, p, target := r.Device, r.Columns(), r.Target(rgba8)
	frame := RenderList(Cleared(target), r.Use(p), DrawColumns(0, 4, Green))
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for range 10 {
				line := 1 + worker
				source := strings.Repeat("\n", worker) + "const a = missing;"
				_, err := d.CreateShader(r.Context(), "", source)
				if got, ok := errors.AsType[*driver.ShaderError](err); !ok || got.Line != line {
					r.Errorf("the error of a fault on line %d is %v", line, err)
				}
				if err := r.discard(driver.KindRenderPipeline)(d.CreateRenderPipeline(r.Context(), withDefaults(p))); err != nil {
					r.Errorf("a valid pipeline: %v", err)
				}
				if err := d.Submit(frame); err != nil {
					r.Errorf("a valid frame: %v", err)
				}
			}
		})
	}
	workers.Wait()
	r.WantPicture(target, "GGGG GGGG GGGG GGGG")
}
