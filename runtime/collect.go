package runtime

import (
	goruntime "runtime"

	"github.com/wgslgen/wgslgen/internal/plan"
)

// Memory that is dropped without Close goes when its object is collected. The
// collector cannot see how large it is, so the device starts a collection
// each time that the memory of its objects doubles.

// pacer decides when to collect, under Device.mu.
type pacer struct {
	owned     int64 // bytes
	collectAt int64
}

const firstCollection = 256 << 20

// own makes m, which may be nil, last no longer than the object. It is called with mu held.
func (o *object) own(m *memory) {
	if m == nil {
		return
	}
	m.cleanup = goruntime.AddCleanup(o, o.dev.freeLater, m)
	if m.borrowed {
		return
	}
	m.owned = int64(m.capacity)
	if !o.Buffer {
		m.owned = int64((&plan.Store{Texture: m.texture}).Bytes())
	}
	p := &o.dev.pacer
	p.owned += m.owned
	if p.owned > max(p.collectAt, firstCollection) {
		p.collectAt = 2 * p.owned
		go goruntime.GC()
	}
}

// disown undoes own.
func (p *pacer) disown(m *memory) {
	m.cleanup.Stop()
	p.owned -= m.owned
	p.collectAt = min(p.collectAt, 2*p.owned)
}

// start gives a new object its memory, unless making that failed.
func (o *object) start(m *memory, err error) error {
	if err != nil {
		return err
	}
	o.dev.mu.Lock()
	defer o.dev.mu.Unlock()
	o.memory = m
	o.own(m)
	return nil
}
