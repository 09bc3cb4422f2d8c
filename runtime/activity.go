package runtime

import "errors"

// activity is what is going on with a device, under Device.mu. A frame or an
// upload pins the device, and while it is pinned no handle is released or
// swapped. So any goroutine may close anything, and draws take no lock.
type activity struct {
	rendering  bool
	afterFrame []func() // run when rendering ends
	pins       int
	idle       []func() // run when pins falls to zero
}

// beginFrame makes the calling goroutine the one that renders, and pins the device, until endFrame.
func (d *Device) beginFrame() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.rendering {
		return errors.New("the device is already rendering a frame: it renders one at a time, and not from a draw function")
	}
	d.rendering = true
	d.pins++
	return nil
}

func (d *Device) endFrame() {
	d.mu.Lock()
	after := d.afterFrame
	d.rendering, d.afterFrame = false, nil
	d.pins--
	d.runIdle()
	d.mu.Unlock()
	for _, f := range after {
		f()
	}
}

// betweenFrames runs f now, or else when the frame that is being rendered ends.
func (d *Device) betweenFrames(f func()) {
	d.mu.Lock()
	later := d.rendering
	if later {
		d.afterFrame = append(d.afterFrame, f)
	}
	d.mu.Unlock()
	if !later {
		f()
	}
}

// unpin ends an object.pinned.
func (d *Device) unpin() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pins--
	d.runIdle()
}

// whenIdle runs f, with mu held, as soon as nothing is pinned.
func (d *Device) whenIdle(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.whenIdleLocked(f)
}

// whenIdleLocked is whenIdle for a caller that holds mu.
func (d *Device) whenIdleLocked(f func()) {
	d.idle = append(d.idle, f)
	d.runIdle()
}

func (d *Device) runIdle() {
	if d.pins > 0 {
		return
	}
	for _, f := range d.idle {
		f()
	}
	clear(d.idle)
	d.idle = d.idle[:0]
}
