// Package record turns a plan's steps, and the draws of their functions, into a
// driver's list. Each frame has a Recorder, which one goroutine uses at a time.
// What a recorder learns of meshes, materials and resources it keeps in tables
// of its own, so frames on several goroutines can share them.
package record

import (
	"fmt"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/bindgroup"
	"github.com/wgslgen/wgslgen/runtime/internal/bundle"
	"github.com/wgslgen/wgslgen/runtime/internal/meshpool"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Device is what the recorders of a device share.
type Device struct {
	*store.Device
	Pipelines *pipeline.Cache
	Off       Optimisations
	Printer   atomic.Pointer[Printer] // nil unless prints are switched on

	groups      *bindgroup.Cache
	bundles     *bundle.Cache
	meshes      *meshpool.Pool
	halvers     ownPipelines[halving]
	movers      ownPipelines[desc.Format] // of the screen's contents, by the format that they go to
	limiters    ownPipelines[uint32]      // by the size of a draw's arguments
	foldKernels ownPipelines[[3]int]      // by workgroup size
	fixtures    fixtures

	// The limits that frames check often.
	uniformLimits, storageLimits bindingLimits
	maxWorkgroups                int
}

type bindingLimits struct{ size, alignment int }

// Optimisations is a set of the ways in which frames are made cheaper. None changes a picture.
type Optimisations uint8

// The optimisations.
const (
	Bundles Optimisations = 1 << iota
	Merging
	Batching
	MultiDraw
	MeshPool
	Replay
	Sharing
	PassMerging
)

// NewDevice returns a device with empty caches.
func NewDevice(d *store.Device, off Optimisations) *Device {
	return &Device{
		Device: d, Pipelines: pipeline.NewCache(d, off&Batching == 0), Off: off,
		groups: bindgroup.NewCache(d), bundles: bundle.NewCache(d), meshes: meshpool.New(d),
		fixtures:      fixtures{tables: map[string]*store.Memory{}, placeholders: map[placeholder]*store.Memory{}},
		uniformLimits: bindingLimits{d.Limit("maxUniformBufferBindingSize"), d.Limit("minUniformBufferOffsetAlignment")},
		storageLimits: bindingLimits{d.Limit("maxStorageBufferBindingSize"), d.Limit("minStorageBufferOffsetAlignment")},
		maxWorkgroups: d.Limit("maxComputeWorkgroupsPerDimension"),
	}
}

func (d *Device) checkBufferBinding(b *desc.Binding, s store.Span, size int) error {
	limits := &d.storageLimits
	if b.Type == desc.Uniform {
		limits = &d.uniformLimits
	}
	switch {
	case size > limits.size:
		return fmt.Errorf("%v: %s has %d bytes in the binding %q, over this device's %s of %d", b.At, s.Quoted(), size, b.Name, plan.BindingLimit(b.Type), limits.size)
	case s.Offset%limits.alignment != 0:
		return fmt.Errorf("%v: the binding %q starts at byte %d of %s, but this device takes a multiple of %d", b.At, b.Name, s.Offset, s.Quoted(), limits.alignment)
	}
	return nil
}
