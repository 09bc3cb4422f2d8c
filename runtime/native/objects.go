//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// object is what the driver knows of a live handle. No handle reaches the
// library unless it is found here, with the right kind.
type object struct {
	kind     driver.Kind
	pins     int  // slow calls that are using it
	released bool // while it was pinned
	offsets  int  // of a bundle: the groups that it sets with dynamic offsets
}

var kindNames = map[driver.Kind]string{
	driver.KindBuffer: "buffer", driver.KindTexture: "texture", driver.KindView: "view",
	driver.KindSampler: "sampler", driver.KindShader: "shader", driver.KindGroupLayout: "group layout",
	driver.KindPipelineLayout: "pipeline layout", driver.KindGroup: "group",
	driver.KindRenderPipeline: "render pipeline", driver.KindComputePipeline: "compute pipeline",
	driver.KindBundle: "bundle", driver.KindQuerySet: "query set",
}

// releasers never destroy a buffer or a texture, as submitting a group that
// holds a destroyed one would abort. The memory goes with the last reference.
var releasers = [...]*wgpu.Func{
	driver.KindBuffer:          &wgpu.C.BufferRelease,
	driver.KindTexture:         &wgpu.C.TextureRelease,
	driver.KindView:            &wgpu.C.TextureViewRelease,
	driver.KindSampler:         &wgpu.C.SamplerRelease,
	driver.KindShader:          &wgpu.C.ShaderModuleRelease,
	driver.KindGroupLayout:     &wgpu.C.BindGroupLayoutRelease,
	driver.KindPipelineLayout:  &wgpu.C.PipelineLayoutRelease,
	driver.KindGroup:           &wgpu.C.BindGroupRelease,
	driver.KindRenderPipeline:  &wgpu.C.RenderPipelineRelease,
	driver.KindComputePipeline: &wgpu.C.ComputePipelineRelease,
	driver.KindBundle:          &wgpu.C.RenderBundleRelease,
	driver.KindQuerySet:        &wgpu.C.QuerySetRelease,
}

// recentHandles spares most commands a look-up in the map of objects.
type recentHandles [1024]recentHandle

type recentHandle struct {
	handle driver.Handle
	kind   driver.Kind
}

func (r *recentHandles) slot(h driver.Handle) *recentHandle { return &r[h/16%driver.Handle(len(r))] }

func (r *recentHandles) forget(h driver.Handle) { *r.slot(h) = recentHandle{} }

// has reports whether a handle names a live object of a kind, which is not being read.
func (d *Device) has(kind driver.Kind, h driver.Handle) bool {
	slot := d.recent.slot(h)
	if h != 0 && *slot == (recentHandle{h, kind}) {
		return true
	}
	if o := d.objects[h]; o == nil || o.kind != kind || o.released || d.reads[h] != nil {
		return false
	}
	*slot = recentHandle{h, kind}
	return true
}

// Release frees an object. It ignores a handle that names no live object of the kind.
func (d *Device) Release(kind driver.Kind, h driver.Handle) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if o := d.objects[h]; o != nil && o.kind == kind && !o.released {
		d.release(h)
	}
}

func (d *Device) release(h driver.Handle) {
	o := d.objects[h]
	o.released = true
	d.recent.forget(h)
	d.endRead(h)
	if o.pins == 0 {
		delete(d.objects, h)
		releasers[o.kind].Call(uintptr(h))
		mappings.counted.Store(false)
	}
}

func (d *Device) unpin(h driver.Handle) {
	o := d.objects[h]
	o.pins--
	if o.released {
		d.release(h)
	}
}

// adopt takes the result of a call that makes an object, which is an invalid one if the call failed.
func (d *Device) adopt(kind driver.Kind, made wgpu.Object) (driver.Handle, error) {
	if err := d.faults.take(); err != nil {
		releasers[kind].Call(made)
		return 0, err
	}
	d.objects[driver.Handle(made)] = &object{kind: kind}
	return driver.Handle(made), nil
}

// checker converts arguments for C, and keeps the first that the library would abort on.
type checker struct {
	device *Device
	err    error
}

func (c *checker) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *checker) object(kind driver.Kind, h driver.Handle) wgpu.Object {
	switch {
	case c.device.has(kind, h):
	case kind == driver.KindBuffer && c.device.reads[h] != nil:
		c.failf("the buffer is being read")
	default:
		c.failf("the %s is missing, released or of another device", kindNames[kind])
	}
	return wgpu.Object(h)
}

// within returns a number that must lie in a range.
func (c *checker) within(what string, n, least, most int) int {
	if n < least || n > most {
		c.failf("%s is %d, outside %d to %d", what, n, least, most)
	}
	return n
}

// index and count keep numbers small enough that the library's sums of two cannot overflow.
func (c *checker) index(what string, n int) uint32 {
	return uint32(c.within(what, n, 0, math.MaxInt32))
}
func (c *checker) count(what string, n int) uint32 {
	return uint32(c.within(what, n, 1, math.MaxInt32))
}
func (c *checker) bytes(what string, n int) uint64 { return uint64(c.within(what, n, 0, 1<<62)) }

func (c *checker) flags(what string, set, known uint32) uint64 {
	if set&^known != 0 {
		c.failf("%s has the unknown bits %#x", what, set&^known)
	}
	return uint64(set)
}

func enum[S ~string](c *checker, e *wgpu.Enum, spelling S) uint32 {
	value, ok := e.Values[string(spelling)]
	if !ok {
		c.failf("%q is not a %s that wgpu-native has", string(spelling), e.Name)
	}
	return value
}

// optional is enum for a value that may be left out.
func optional[S ~string](c *checker, e *wgpu.Enum, spelling S) uint32 {
	if spelling == "" {
		return 0
	}
	return enum(c, e, spelling)
}

// build calls fn(parent, descriptor) on a locked device, unless the checker has found a fault.
func build[D any](c *checker, kind driver.Kind, fn wgpu.Func, parent wgpu.Object, descriptor *D) (driver.Handle, error) {
	if c.err != nil {
		return 0, c.err
	}
	return c.device.adopt(kind, fn.Call(parent, uintptr(unsafe.Pointer(descriptor))))
}

// create runs the making of an object on the locked device, and names it in any error.
func (d *Device) create(kind driver.Kind, label string, run func(*checker) (driver.Handle, error)) (h driver.Handle, err error) {
	err = d.enter()
	if err == nil {
		defer d.leave()
		h, err = run(&checker{device: d})
	}
	return h, about(kind, label, err)
}
