package drivertest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Rig makes objects on a device for one test. An error ends the test, and the
// objects are released when it is over.
type Rig struct {
	testing.TB
	Device driver.Device
}

// NewRig returns a rig for a test.
func NewRig(t testing.TB, device driver.Device) *Rig { return &Rig{t, device} }

// Must ends the test if there is an error.
func (r *Rig) Must(err error) {
	r.Helper()
	if errors.Is(err, errors.ErrUnsupported) {
		r.Skip(err)
	} else if err != nil {
		r.Fatal(err)
	}
}

// Keep returns a function that takes the results of a Create method.
func (r *Rig) Keep(kind driver.Kind) func(driver.Handle, error) driver.Handle {
	return func(h driver.Handle, err error) driver.Handle {
		r.Helper()
		r.Must(err)
		if h == 0 {
			r.Fatal("the handle of a new object is zero")
		}
		r.Cleanup(func() { r.Device.Release(kind, h) })
		return h
	}
}

func (r *Rig) need(feature desc.Feature) {
	r.Helper()
	if info := r.Device.Info(); !info.Has(feature) {
		r.Skipf("the device lacks %s", feature)
	}
}

// Buffer makes a buffer that holds data and can be copied both ways.
func (r *Rig) Buffer(usage driver.BufferUsage, data []byte) driver.Handle {
	r.Helper()
	usage |= driver.BufferCopySrc | driver.BufferCopyDst
	h := r.Keep(driver.KindBuffer)(r.Device.CreateBuffer(driver.Buffer{Label: "data", Size: len(data), Usage: usage}))
	r.Must(r.Device.WriteBuffer(driver.Write{Buffer: h, Data: data}))
	return h
}

func (r *Rig) readback(size int) driver.Handle {
	r.Helper()
	return r.Keep(driver.KindBuffer)(r.Device.CreateBuffer(driver.Buffer{
		Label: "readback", Size: size, Usage: driver.BufferMapRead | driver.BufferCopyDst,
	}))
}

// Read returns the first bytes of a buffer.
func (r *Rig) Read(buffer driver.Handle, size int) []byte {
	r.Helper()
	to, data := r.readback(size), make([]byte, size)
	r.copy(driver.CopyBuffer, driver.Copy{From: buffer, To: to, Size: size})
	r.Must(r.Device.ReadBuffer(r.Context(), to, data))
	return data
}

func (r *Rig) wantBuffer(buffer driver.Handle, want ...uint32) {
	r.Helper()
	r.wantBytes(r.Read(buffer, 4*len(want)), Bytes(want...))
}

func (r *Rig) wantBytes(got, want []byte) {
	r.Helper()
	if !bytes.Equal(got, want) {
		r.Errorf("got  %v\nwant %v", got, want)
	}
}

func (r *Rig) copy(op driver.Op, c driver.Copy) {
	r.Helper()
	r.Must(r.Device.Submit(&driver.List{Copies: []driver.Copy{c}, Commands: []driver.Command{{Op: op}}}))
}

// Side is the width and the height of a target.
const Side = 4

// Target is a texture and a view of all of it.
type Target struct{ Texture, View driver.Handle }

// flat describes a texture of one level and layer, of Side by Side texels.
func flat(format desc.Format, usage driver.TextureUsage) driver.Texture {
	return driver.Texture{
		Label: string(format), Format: format, Dimension: desc.D2,
		Width: Side, Height: Side, Layers: 1, Mips: 1, Samples: 1, Usage: usage,
	}
}

const copyBothWays = driver.TextureCopySrc | driver.TextureCopyDst

func (r *Rig) texture(t driver.Texture) driver.Handle {
	r.Helper()
	return r.Keep(driver.KindTexture)(r.Device.CreateTexture(t))
}

func (r *Rig) view(texture driver.Handle, dimension desc.Dimension, mip, layer int) driver.Handle {
	r.Helper()
	return r.Keep(driver.KindView)(r.Device.CreateView(driver.View{
		Texture: texture, Dimension: dimension, Aspect: driver.AllAspects, Mip: mip, Mips: 1, Layer: layer, Layers: 1,
	}))
}

func (r *Rig) viewed(t driver.Texture) Target {
	r.Helper()
	texture := r.texture(t)
	return Target{texture, r.view(texture, t.Dimension, 0, 0)}
}

// Target makes a texture to draw on. Unless its depth is opaque, it can be copied.
func (r *Rig) Target(format desc.Format) Target {
	r.Helper()
	usage := driver.TextureAttachment | driver.TextureSampled
	if !strings.HasPrefix(string(format), "depth24plus") {
		usage |= copyBothWays
	}
	return r.viewed(flat(format, usage))
}

func region(texture driver.Handle, mip int, origin, size [3]int) driver.TextureRegion {
	return driver.TextureRegion{Texture: texture, Aspect: driver.AllAspects, Mip: mip, Origin: origin, Size: size}
}

func whole(texture driver.Handle) driver.TextureRegion {
	return region(texture, 0, [3]int{}, [3]int{Side, Side, 1})
}

// rowStride is the least stride of rows in a copy to a buffer.
const rowStride = 256

// texels returns the bytes of a region, given how many a row has and how many rows a layer has.
func (r *Rig) texels(from driver.TextureRegion, rowBytes, rows int) []byte {
	r.Helper()
	padded := make([]byte, rowStride*rows*from.Size[2])
	to := r.readback(len(padded))
	r.copy(driver.CopyTextureToBuffer, driver.Copy{FromTexture: from, To: to, BytesPerRow: rowStride, RowsPerImage: rows})
	r.Must(r.Device.ReadBuffer(r.Context(), to, padded))
	var tight []byte
	for row := range slices.Chunk(padded, rowStride) {
		tight = append(tight, row[:rowBytes]...)
	}
	return tight
}

// palette has a letter for each colour that pictures use.
var palette = map[[4]byte]byte{
	{0, 0, 0, 0}: '.', {255, 0, 0, 255}: 'R', {0, 255, 0, 255}: 'G', {0, 0, 255, 255}: 'B',
	{255, 255, 0, 255}: 'Y', {255, 255, 255, 255}: 'W',
}

func (r *Rig) wantRegion(from driver.TextureRegion, want string) {
	r.Helper()
	data := r.texels(from, 4*from.Size[0], from.Size[1])
	var got []byte
	for i := 0; i < len(data)/4; i++ {
		if i > 0 && i%from.Size[0] == 0 {
			got = append(got, ' ')
		}
		letter, ok := palette[[4]byte(data[4*i:])]
		if !ok {
			letter = '?'
		}
		got = append(got, letter)
	}
	if string(got) != want {
		r.Errorf("the picture is %q, want %q\n%v", got, want, data)
	}
}

// WantPicture checks an rgba8unorm target against rows of letters, such as
// "RR.. RR.. ..GB ..YW", where a dot is transparent black.
func (r *Rig) WantPicture(target Target, want string) {
	r.Helper()
	r.wantRegion(whole(target.Texture), want)
}

// wantTexel checks one texel of an rgba8unorm target, allowing for rounding.
func (r *Rig) wantTexel(target Target, x, y int, want [4]int) {
	r.Helper()
	got := r.texels(region(target.Texture, 0, [3]int{x, y}, [3]int{1, 1, 1}), 4, 1)
	for i := range want {
		if d := int(got[i]) - want[i]; d < -1 || d > 1 {
			r.Fatalf("the texel at %d, %d is %v, want %v", x, y, got, want)
		}
	}
}

// Shader makes a shader.
func (r *Rig) Shader(source string) driver.Handle {
	r.Helper()
	return r.Keep(driver.KindShader)(r.Device.CreateShader(r.Context(), "test.wgsl", source))
}

// Group is a bind group and its layout.
type Group struct{ Layout, Handle driver.Handle }

// bound is one binding of a group, with what it holds.
type bound struct {
	desc.Binding
	kind   driver.Kind
	handle driver.Handle
}

// boundBuffer binds the first bytes of a buffer.
func boundBuffer(t desc.BindingType, buffer driver.Handle, size int, dynamic bool) bound {
	return bound{desc.Binding{Type: t, MinSize: size, Dynamic: dynamic}, driver.KindBuffer, buffer}
}

func (r *Rig) group(stages desc.Visibility, bindings ...bound) Group {
	r.Helper()
	layout, group := desc.GroupLayout{Name: "layout"}, driver.Group{Label: "group"}
	for i, b := range bindings {
		b.Number, b.Visibility = i, stages
		layout.Bindings = append(layout.Bindings, b.Binding)
		group.Entries = append(group.Entries, driver.GroupEntry{Binding: i, Kind: b.kind, Handle: b.handle, Size: b.MinSize})
	}
	group.Layout = r.Keep(driver.KindGroupLayout)(r.Device.CreateGroupLayout(&layout))
	return Group{group.Layout, r.Keep(driver.KindGroup)(r.Device.CreateGroup(group))}
}

// Layout makes a pipeline layout.
func (r *Rig) Layout(groups ...Group) driver.Handle {
	r.Helper()
	layouts := make([]driver.Handle, len(groups))
	for i, g := range groups {
		layouts[i] = g.Layout
	}
	return r.Keep(driver.KindPipelineLayout)(r.Device.CreatePipelineLayout("pipeline layout", layouts))
}

// Pipeline makes a render pipeline.
func (r *Rig) Pipeline(p driver.RenderPipeline) driver.Handle {
	r.Helper()
	return r.Keep(driver.KindRenderPipeline)(r.Device.CreateRenderPipeline(r.Context(), withDefaults(p)))
}

// withDefaults fills in a pipeline's state, as the runtime does.
func withDefaults(p driver.RenderPipeline) *driver.RenderPipeline {
	s := &p.State
	orElse(&s.Topology, desc.TriangleList)
	orElse(&s.Cull, desc.CullNone)
	orElse(&s.Front, desc.CounterClockwise)
	orElse(&s.DepthTest, desc.Less)
	orElse(&s.DepthWrite, desc.DepthWriteOn)
	orElse(&s.Stencil.Back, s.Stencil.Front)
	for _, face := range []*desc.StencilFace{&s.Stencil.Front, &s.Stencil.Back} {
		orElse(&face.Test, desc.Always)
		orElse(&face.Fail, desc.StencilKeep)
		orElse(&face.DepthFail, desc.StencilKeep)
		orElse(&face.Pass, desc.StencilKeep)
	}
	return &p
}

func orElse[T comparable](value *T, fallback T) {
	if *value == *new(T) {
		*value = fallback
	}
}

// Cleared returns a pass that clears its targets to transparent black.
func Cleared(targets ...Target) driver.Pass {
	pass := driver.Pass{Label: "drawing"}
	for _, t := range targets {
		pass.Colors = append(pass.Colors, driver.ColorAttachment{View: t.View, Slice: driver.NoSlice, Ops: clearAndStore})
	}
	return pass
}

var (
	clearAndStore = driver.Ops{Load: driver.LoadClear, Store: true}
	loadAndStore  = driver.Ops{Load: driver.LoadKeep, Store: true}
)

// RenderList returns a list of one render pass.
func RenderList(pass driver.Pass, commands ...driver.Command) *driver.List {
	return passList(driver.BeginRenderPass, pass, commands)
}

func computeList(commands ...driver.Command) *driver.List {
	return passList(driver.BeginComputePass, driver.Pass{Label: "computing"}, commands)
}

func passList(begin driver.Op, pass driver.Pass, commands []driver.Command) *driver.List {
	return &driver.List{
		Passes:   []driver.Pass{pass},
		Commands: slices.Concat([]driver.Command{{Op: begin}}, commands, []driver.Command{{Op: driver.EndPass}}),
	}
}

// Render submits one render pass.
func (r *Rig) Render(pass driver.Pass, commands ...driver.Command) {
	r.Helper()
	r.Must(r.Device.Submit(RenderList(pass, commands...)))
}

// Do returns a command. Pass a zero handle where it takes none.
func Do(op driver.Op, handle driver.Handle, args ...uint32) driver.Command {
	c := driver.Command{Op: op, Handle: handle}
	copy(c.Args[:], args)
	return c
}

func inSlot(slot uint8, c driver.Command) driver.Command {
	c.Slot = slot
	return c
}

func setGroup(slot uint8, group Group, offsets ...uint32) driver.Command {
	c := inSlot(slot, Do(driver.SetGroup, group.Handle, offsets...))
	c.Count = uint16(len(offsets))
	return c
}

// Floats returns the bits of floats.
func Floats(values ...float32) []uint32 {
	bits := make([]uint32, len(values))
	for i, v := range values {
		bits[i] = math.Float32bits(v)
	}
	return bits
}

// Bytes returns numbers as the GPU stores them.
func Bytes[T uint16 | uint32 | float32](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // it fails only for other types
	return data
}
