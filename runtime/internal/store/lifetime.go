package store

import (
	"runtime"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// The rule for all lifetimes: whoever puts handles in a list pins the device until
// that is submitted. Whoever is done with an object first makes it unreachable and
// then retires it. It is released when every pin from before that moment has ended.
// So any goroutine may close anything, and draws take no lock.

type lifetimes struct {
	mu        sync.Mutex
	epoch     uint64   // counts the calls of Retire
	pins      []uint64 // the epoch of each, ascending
	retired   []retirement
	listeners []func(driver.Handle) (release func())
}

type retirement struct {
	epoch   uint64
	release func()
}

// Pin keeps all that is reachable on a device from being released.
type Pin struct {
	dev *Device
	// Epoch is the same for two pins only if nothing was retired between them.
	Epoch uint64
}

// Pin pins the device until Unpin.
func (d *Device) Pin() Pin {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pins = append(d.pins, d.epoch)
	return Pin{d, d.epoch}
}

// Unpin ends a pin, and releases what waited only for it.
func (p Pin) Unpin() {
	d := p.dev
	d.mu.Lock()
	at := slices.Index(d.pins, p.Epoch)
	d.pins = slices.Delete(d.pins, at, at+1)
	count := 0
	for count < len(d.retired) && (len(d.pins) == 0 || d.retired[count].epoch < d.pins[0]) {
		count++
	}
	due := slices.Clone(d.retired[:count])
	d.retired = slices.Delete(d.retired, 0, count)
	d.mu.Unlock()
	for _, r := range due {
		r.release()
	}
}

// Retire calls release once the pins of this moment have ended: at once if there are none, and else on another's goroutine.
func (d *Device) Retire(release func()) {
	d.mu.Lock()
	pinned := len(d.pins) > 0
	if pinned {
		d.retired = append(d.retired, retirement{d.epoch, release})
	}
	d.epoch++
	d.mu.Unlock()
	if !pinned {
		release()
	}
}

// WhenDropped retires release when the garbage collector finds owner, which release must not lead to.
func WhenDropped[T any](d *Device, owner *T, release func()) runtime.Cleanup {
	return runtime.AddCleanup(owner, d.Retire, release)
}

// OnRelease adds a function that makes unreachable what was made of a handle, and returns
// how to release that, or nil if there is nothing. Call it before the device is used.
func (d *Device) OnRelease(listener func(driver.Handle) (release func())) {
	d.listeners = append(d.listeners, listener)
}

// Release frees a retired object, after all that was made of it.
func (d *Device) Release(kind driver.Kind, handle driver.Handle) {
	for _, listener := range d.listeners {
		if release := listener(handle); release != nil {
			release()
		}
	}
	d.Driver.Release(kind, handle)
}

// giveBack gives up what was made of a borrowed handle. It retires those objects, and does not release
// them at once, since a frame may be using them through another import of the same handle.
func (d *Device) giveBack(handle driver.Handle) {
	for _, listener := range d.listeners {
		if release := listener(handle); release != nil {
			d.Retire(release)
		}
	}
}

// pacer starts a collection each time that a device's memory doubles, since
// the collector cannot see how much of that a dropped object holds.
type pacer struct {
	mu              sync.Mutex
	held, collectAt int64 // bytes
}

const firstCollection = 256 << 20

// add counts memory that is made or, if bytes is negative, released.
func (p *pacer) add(bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held += bytes
	p.collectAt = min(p.collectAt, 2*p.held)
	if bytes > 0 && p.held > max(p.collectAt, firstCollection) {
		p.collectAt = 2 * p.held
		go runtime.GC()
	}
}
