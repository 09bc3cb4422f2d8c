package record

import (
	"sync"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// ownPipelines holds the pipelines that a device has made for one job of the runtime's own, by what tells them apart.
type ownPipelines[K comparable] struct {
	mu   sync.Mutex
	made map[K]pipeline.Own
}

// get returns the pipeline for a key, and makes it if that is new.
func (o *ownPipelines[K]) get(key K, create func() (pipeline.Own, error)) (pipeline.Own, error) {
	o.mu.Lock()
	made, ok := o.made[key]
	o.mu.Unlock()
	if ok {
		return made, nil
	}
	made, err := create()
	if err != nil {
		return made, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.made == nil {
		o.made = map[K]pipeline.Own{}
	}
	o.made[key] = made
	return made, nil
}

// drawBuffers holds copies that the runtime makes for draws. They are filled before the pass, so each draw of a pass has its own.
type drawBuffers struct {
	buffers []*store.Memory
	used    int // by the current pass
}

// next returns a buffer of at least a size to copy to. Its label and usage are the same at each call.
func (b *drawBuffers) next(dev *Device, label string, size int, usage driver.BufferUsage) (_ *store.Memory, err error) {
	if b.used == len(b.buffers) {
		b.buffers = append(b.buffers, nil)
	}
	m := &b.buffers[b.used]
	b.used++
	if *m == nil || (*m).Capacity < size {
		(*m).Retire()
		*m, err = dev.NewBufferMemory(label, size, usage|driver.BufferCopyDst|driver.BufferCopySrc) // package diagnose copies from it
	}
	return *m, err
}

func (b *drawBuffers) release() {
	for _, m := range b.buffers {
		m.Retire()
	}
}
