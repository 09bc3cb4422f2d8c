//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	dt "github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("the error is %v, want one with %q", err, words)
	}
}

func TestHandlesAreChecked(t *testing.T) {
	d := open(t)
	r, other := dt.NewRig(t, d), dt.NewRig(t, open(t))
	target, released := r.Target("rgba8unorm"), r.Use(r.Columns())
	foreign := other.Use(other.Columns())
	r.Render(dt.Cleared(target), released)
	d.Release(driver.KindRenderPipeline, released.Handle)
	d.Release(driver.KindBuffer, target.View) // of another kind, so ignored
	for _, h := range []driver.Handle{0, 12345, released.Handle, foreign.Handle, target.View} {
		err := d.Submit(dt.RenderList(dt.Cleared(target), dt.Do(driver.SetPipeline, h)))
		wantError(t, err, `pass "drawing": the render pipeline is missing, released or of another device`)
	}
	r.Render(dt.Cleared(target), r.Use(r.Columns()), dt.DrawColumns(0, 1, dt.Red))
	r.WantPicture(target, "R... R... R... R...")
}

func TestRefusalNamesItsPass(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	target, use, buffer := r.Target("rgba8unorm"), r.Use(r.Columns()), r.Buffer(0, make([]byte, 4))
	labels := []string{"a", "b", "c", "d", "e"}
	for _, faulty := range labels {
		var list driver.List
		for i, label := range labels {
			pass := dt.Cleared(target)
			pass.Label = label
			list.Passes = append(list.Passes, pass)
			list.Commands = append(list.Commands, dt.Do(driver.ClearBuffer, buffer, 0, 4), dt.Do(driver.BeginRenderPass, 0, uint32(i)))
			if label != faulty {
				list.Commands = append(list.Commands, use)
			}
			list.Commands = append(list.Commands, dt.DrawColumns(0, 4, dt.Red), driver.Command{Op: driver.EndPass})
		}
		wantError(t, d.Submit(&list), `pass "`+faulty+`": In a draw command`)
	}
	r.WantPicture(target, ".... .... .... ....")
}

// spoiler changes one random value in a call's arguments.
type spoiler struct {
	*rand.Rand
	handles []driver.Handle
}

var (
	oddNumbers = []int64{0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 31, 32, 33, 64, 255, 256, 1 << 16, math.MaxInt32, 1 << 31, 1<<32 - 4, 1 << 40, math.MaxInt64, -1, -2}
	oddFloats  = []float64{0, -1, 2, 1e30, math.NaN(), math.Inf(1)}
	oddStrings = []string{"", "\x00", "\xff", "1d", "3d", "cube", "2d-array", "stencil8", "depth32float", "depth24plus-stencil8", "r32uint",
		"bc1-rgba-unorm", "depth-only", "stencil-only", "triangle-strip", "linear", "storage", "texture", "storage-texture", "comparison", "less", "on"}
)

func pick[T any](s spoiler, from []T) T { return from[s.IntN(len(from))] }

func leaves(v reflect.Value) (found []reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		return leaves(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			found = append(found, leaves(field)...)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			found = append(found, v)
		}
		for i := 0; i < v.Len() && v.Type() != reflect.TypeFor[[]byte](); i++ {
			found = append(found, leaves(v.Index(i))...)
		}
	case reflect.Map:
	default:
		return []reflect.Value{v}
	}
	return found
}

// spoil returns the function that undoes the change.
func (s spoiler) spoil(arguments any) (undo func()) {
	v := pick(s, leaves(reflect.ValueOf(arguments)))
	old := reflect.ValueOf(v.Interface())
	switch {
	case v.Type() == reflect.TypeFor[driver.Handle]():
		v.SetUint(uint64(pick(s, s.handles)))
	case v.Type() == reflect.TypeFor[driver.Op]():
		v.SetUint(s.Uint64N(uint64(driver.ResolveOcclusion) + 2))
	case v.CanInt():
		v.SetInt(pick(s, oddNumbers))
	case v.CanUint():
		v.SetUint(uint64(pick(s, oddNumbers)))
	case v.CanFloat():
		v.SetFloat(pick(s, oddFloats))
	case v.Kind() == reflect.String:
		v.SetString(pick(s, oddStrings))
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	default:
		v.Set(v.Slice(0, s.IntN(v.Len()+1)))
	}
	return func() { v.Set(old) }
}

// attempt is a valid call, and the arguments that can be spoilt.
type attempt struct {
	arguments any
	call      func() error
}

func creating[T any](d *Device, kind driver.Kind, create func(T) (driver.Handle, error), arguments T) attempt {
	return attempt{&arguments, func() error {
		h, err := create(arguments)
		d.Release(kind, h)
		return err
	}}
}

func validCalls(r *dt.Rig, d *Device) []attempt {
	ctx := r.Context()
	texture := driver.Texture{Format: "rgba8unorm", Dimension: desc.D2, Width: 4, Height: 4, Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureSampled}
	color, other, depth := r.Target("rgba8unorm"), r.Target("rgba8unorm"), r.Target("depth24plus-stencil8")
	data := r.Buffer(driver.BufferVertex|driver.BufferIndex|driver.BufferIndirect|driver.BufferUniform, make([]byte, 1024))
	out := r.Buffer(driver.BufferQueryResolve, make([]byte, 1024))
	layout := &desc.GroupLayout{Bindings: []desc.Binding{
		{Type: desc.Uniform, Visibility: desc.Vertex, Dynamic: true, MinSize: 16},
		{Number: 1, Type: desc.SampledTexture, Visibility: desc.Fragment, Sample: desc.Float, Dimension: desc.D2},
	}}
	group := driver.Group{Layout: r.Keep(driver.KindGroupLayout)(d.CreateGroupLayout(layout)), Entries: []driver.GroupEntry{
		{Kind: driver.KindBuffer, Handle: data, Size: 16}, {Binding: 1, Kind: driver.KindView, Handle: other.View},
	}}
	p := r.Columns()
	p.Layout, p.Depth = r.Layout(dt.Group{Layout: group.Layout}), "depth24plus-stencil8"
	p.Buffers = []desc.VertexLayout{{Stride: 8, Attributes: []desc.Attribute{{Format: "float32x2"}}}, {Stride: 8, Instanced: true, Attributes: []desc.Attribute{{Location: 1, Format: "float32x2"}}}}
	draws := []driver.Command{
		r.Use(p), {Op: driver.SetGroup, Handle: r.Keep(driver.KindGroup)(d.CreateGroup(group)), Count: 1},
		dt.Do(driver.SetVertexBuffer, data, 0, 64), {Op: driver.SetVertexBuffer, Slot: 1, Handle: data, Args: [7]uint32{0, 64}},
		{Op: driver.SetIndexBuffer, Slot: 2, Handle: data, Args: [7]uint32{0, 64}},
		dt.DrawColumns(0, 1, dt.Red), dt.Do(driver.DrawIndexed, 0, 3, 1), dt.Do(driver.DrawIndirect, data), dt.Do(driver.DrawIndexedIndirect, data),
	}
	bundle := driver.Bundle{Attachments: p.Attachments, Commands: draws}
	pass, ops := dt.Cleared(color), driver.Ops{Load: driver.LoadClear}
	pass.Depth = driver.DepthAttachment{View: depth.View, Depth: ops, Stencil: ops}
	frame := dt.RenderList(pass, append(slices.Clone(draws),
		dt.Do(driver.SetViewport, 0, dt.Floats(0, 0, 4, 4, 0, 1)...), dt.Do(driver.SetScissor, 0, 0, 0, 4, 4),
		dt.Do(driver.ExecuteBundle, r.Keep(driver.KindBundle)(d.CreateBundle(bundle))))...)
	region := func(of dt.Target) driver.TextureRegion {
		return driver.TextureRegion{Texture: of.Texture, Size: [3]int{2, 2, 1}}
	}
	copies := &driver.List{
		Writes: []driver.Write{{Buffer: out, Data: make([]byte, 8)}},
		Copies: []driver.Copy{{From: data, To: out, Size: 8, FromTexture: region(color), ToTexture: region(other), BytesPerRow: 256, RowsPerImage: 2}},
		Commands: []driver.Command{
			{Op: driver.CopyBuffer}, {Op: driver.CopyTexture}, {Op: driver.CopyBufferToTexture}, {Op: driver.CopyTextureToBuffer}, dt.Do(driver.ClearBuffer, out, 0, 8),
		},
	}
	upload := &struct {
		To   driver.TextureRegion
		Data []byte
		Row  int
	}{region(color), make([]byte, 16), 8}
	return []attempt{
		{frame, func() error { return d.Submit(frame) }},
		{copies, func() error { return d.Submit(copies) }},
		{upload, func() error { return d.WriteTexture(upload.To, upload.Data, upload.Row) }},
		creating(d, driver.KindBundle, d.CreateBundle, bundle),
		creating(d, driver.KindTexture, d.CreateTexture, texture),
		creating(d, driver.KindView, d.CreateView, driver.View{Texture: color.Texture, Dimension: desc.D2, Mips: 1, Layers: 1}),
		creating(d, driver.KindSampler, d.CreateSampler, driver.Sampler{}),
		creating(d, driver.KindGroupLayout, d.CreateGroupLayout, layout),
		creating(d, driver.KindGroup, d.CreateGroup, group),
		creating(d, driver.KindRenderPipeline, func(p *driver.RenderPipeline) (driver.Handle, error) { return d.CreateRenderPipeline(ctx, p) }, &p),
	}
}

// TestSpoiltArguments makes valid calls with a value or two changed at random. None may end the process.
func TestSpoiltArguments(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	attempts := validCalls(r, d)
	s := spoiler{rand.New(rand.NewPCG(1, 2)), []driver.Handle{0}}
	for h := range d.objects {
		s.handles = append(s.handles, h)
	}
	live := d.Live()
	for i, a := range attempts {
		refused := 0
		for range *rounds {
			first, second := s.spoil(a.arguments), s.spoil(a.arguments)
			if a.call() != nil {
				refused++
			}
			second()
			first()
		}
		if err := a.call(); err != nil || refused == 0 {
			t.Errorf("call %d was refused %d times when spoilt, and unspoilt gives %v", i, refused, err)
		}
	}
	if d.Live() != live {
		t.Errorf("%d objects are alive, and %d were at the start", d.Live(), live)
	}
}

func TestCloseRacesWithCalls(t *testing.T) {
	for round := range 4 {
		d := open(t)
		r := dt.NewRig(t, d)
		buffer := r.Keep(driver.KindBuffer)(d.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferMapRead | driver.BufferCopyDst}))
		attempts := append(validCalls(r, d),
			attempt{call: func() error { return d.ReadBuffer(t.Context(), buffer, make([]byte, 4)) }},
			attempt{call: func() error {
				return d.Submit(&driver.List{Commands: []driver.Command{dt.Do(driver.ClearBuffer, buffer, 0, 4)}})
			}})
		var workers, started sync.WaitGroup
		for _, a := range attempts {
			started.Add(1)
			workers.Go(func() {
				err := a.call()
				for started.Done(); err == nil; {
					err = a.call()
				}
				if !errors.Is(err, driver.ErrLost) {
					t.Error(err)
				}
			})
		}
		started.Wait()
		if round%2 == 1 {
			d.Destroy()
			workers.Wait()
		}
		workers.Go(func() { d.Close() })
		d.Close()
		workers.Wait()
	}
}

func TestReadBufferHonoursDeadline(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	buffer := r.Keep(driver.KindBuffer)(d.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferMapRead | driver.BufferCopyDst}))
	pass, use := dt.Cleared(r.Target("rgba8unorm")), r.Use(r.Columns())
	var err error
	abandoned, got := make([]byte, 4), make([]byte, 4)
	for instances := uint32(20_000); err == nil && instances < 1e8; instances *= 4 { // until the GPU is slower than the timer
		slow := dt.RenderList(pass, use, dt.Do(driver.Draw, 0, 24, instances))
		slow.Writes = []driver.Write{{Buffer: buffer, Data: []byte{1, 2, 3, 4}}}
		r.Must(d.Submit(slow))
		clear(abandoned)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		err = d.ReadBuffer(ctx, buffer, abandoned)
		cancel()
	}
	r.Must(d.ReadBuffer(t.Context(), buffer, got))
	if !errors.Is(err, context.DeadlineExceeded) || abandoned[0] != 0 || got[3] != 4 {
		t.Errorf("the first read gave %v and %v, and the second %v", err, abandoned, got)
	}
}

func TestSurfaceNeedsAWindowOfThisSystem(t *testing.T) {
	size := func() (int, int) { return 1, 1 }
	_, err := NewSurface(Window{}, size)
	wantError(t, err, "is zero")
	foreign := Metal(1)
	if runtime.GOOS == "darwin" {
		foreign = Win32(1, 1)
	}
	_, err = NewSurface(foreign, size)
	wantError(t, err, "not "+runtime.GOOS)
}
