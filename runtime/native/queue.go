//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sort"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// The queue reaches a checkpoint after so many submissions or uploaded bytes,
// and there waits for the checkpoint before. That bounds unfinished work at
// twice as much, for one poll in several frames.
const (
	submitsPerCheckpoint = 8
	bytesPerCheckpoint   = 64 << 20
	uploadOverhead       = 16 << 10 // each upload has a staging buffer, however small it is
)

// progress tracks the work that the queue has been given.
type progress struct {
	last, checkpoint uintptr // submission indices
	submits, bytes   int     // since the checkpoint
	unsent           bool    // some uploads wait for a submission
	waiting          int     // calls of waitFor that have not returned
	waiter           *waiter // a spare one
}

func (p *progress) upload(bytes int) {
	p.bytes += bytes + uploadOverhead
	p.unsent = true
}

// Submit makes the list's writes, then runs its commands. If one is invalid, no command of its submission or a later one runs.
// wgpu-native then leaks those commands until the device is closed.
func (d *Device) Submit(list *driver.List) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	last, err := d.submitParts(list)
	if cause, ok := errors.AsType[refusal](err); ok {
		err = d.blame(list, last, cause)
	}
	d.keepPace()
	return err
}

func (d *Device) submit(list *driver.List) error {
	_, err := d.submitParts(list)
	return err
}

// submitParts makes as many submissions as a list needs, and returns the commands of the last that it tried.
func (d *Device) submitParts(list *driver.List) ([]driver.Command, error) {
	e, rest := &d.encoder, list.Commands
	e.start(list, &betweenPasses)
	for i := range list.Writes {
		e.write(&list.Writes[i])
	}
	for {
		taken := e.encode(rest, false)
		err := e.run()
		if err == nil {
			err = d.reserveMappings(0, e.offsets, "spread the frame's indirect dispatches, and its draws and dispatches with dynamic offsets, over several frames")
		}
		if err == nil { // submitting an invalid command buffer would abort
			d.send(1)
		}
		e.dropCommandBuffer()
		if err != nil || taken == len(rest) {
			return rest[:taken], err
		}
		rest = rest[taken:]
		if d.needsFinishedWork(&rest[0]) {
			if err := d.finish(); err != nil {
				return nil, err
			}
		}
		e.start(list, &betweenPasses)
	}
}

// needsFinishedWork reports whether a command can be submitted only once the passes before it have run.
func (d *Device) needsFinishedWork(c *driver.Command) bool {
	return d.resolvesEarly && c.Op == driver.ResolveTimestamps
}

// finish waits for all work, and so frees what that held. The device stays locked.
func (d *Device) finish() error {
	if err := cmp.Or(d.flush(), d.probe()); err != nil {
		return err
	}
	wgpu.C.DevicePoll.Call(d.device, 1, 0)
	return nil
}

// validate makes a command buffer of a list's commands, and drops it.
func (d *Device) validate(list *driver.List) error {
	e := &d.encoder
	e.start(list, &betweenPasses)
	e.encode(list.Commands, false)
	defer e.dropCommandBuffer()
	return e.run()
}

// send adds the submission of the encoder's command buffer, or of the uploads alone.
func (d *Device) send(commandBuffers uintptr) {
	e := &d.encoder
	e.batch.Make(&d.progress.last, wgpu.C.QueueSubmitForIndex, &d.queue, commandBuffers, address(&e.commandBuffer))
	d.progress.submits++
	d.progress.unsent = false
}

func (e *encoder) dropCommandBuffer() {
	if e.commandBuffer != 0 {
		e.release(wgpu.C.CommandBufferRelease, &e.commandBuffer)
	}
	e.batch.Run()
}

// blame names the pass that a refusal is about, which the library does not do.
// It finds the fewest commands that are refused in the same words.
func (d *Device) blame(list *driver.List, commands []driver.Command, cause refusal) error {
	var begins, ends []int // of the passes, and of the commands between them
	for i, c := range commands {
		if len(begins) == len(ends) {
			begins = append(begins, i)
		}
		if c.Op == driver.EndPass || c.Op > driver.BeginComputePass && betweenPasses.calls[c.Op] != nil {
			ends = append(ends, i+1)
		}
	}
	e := &d.encoder
	culprit := sort.Search(len(ends), func(i int) bool {
		e.start(list, &betweenPasses)
		e.encode(commands[:ends[i]], true)
		defer e.dropCommandBuffer()
		return errors.Is(e.run(), cause)
	})
	if culprit < len(ends) {
		if c := commands[begins[culprit]]; c.Op <= driver.BeginComputePass {
			return fmt.Errorf("pass %q: %w", list.Passes[c.Args[0]].Label, cause)
		}
	}
	return cause
}

// flush submits the uploads that wait for a frame.
func (d *Device) flush() error {
	if !d.progress.unsent {
		return nil
	}
	if err := d.probe(); err != nil {
		return err
	}
	d.send(0)
	d.encoder.batch.Run()
	return nil
}

// probe finds out whether the device is lost, before a call that would abort if it were.
// The library tells of a loss only when a call fails.
func (d *Device) probe() error {
	e := &d.encoder
	e.start(nil, &betweenPasses)
	e.batch.Make(&e.commandEncoder, wgpu.C.DeviceCreateCommandEncoder, &d.device, 0, 0)
	e.release(wgpu.C.CommandEncoderRelease, &e.commandEncoder)
	return e.run()
}

// keepPace waits for the GPU at a checkpoint.
func (d *Device) keepPace() {
	p := &d.progress
	if p.submits < submitsPerCheckpoint && p.bytes < bytesPerCheckpoint || d.flush() != nil {
		return
	}
	previous := p.checkpoint
	p.checkpoint, p.submits, p.bytes = p.last, 0, 0
	d.waitFor(previous)
}

// waiter holds the arguments of a poll, so that waiting does not allocate.
type waiter struct {
	index uintptr
	args  [3]uintptr
}

// waitFor unlocks the device until a submission is finished.
func (d *Device) waitFor(index uintptr) {
	if index == 0 {
		return
	}
	w := d.progress.waiter
	d.progress.waiter = nil
	if w == nil {
		w = new(waiter)
	}
	w.index, w.args = index, [3]uintptr{d.device, 1, address(&w.index)}
	d.progress.waiting++
	d.unlocked(func() { wgpu.C.DevicePoll.Call(w.args[:]...) })
	d.progress.waiting--
	d.progress.waiter = w
	if index == d.progress.last {
		d.idleMappings()
	}
}

// WaitToSubmit implements [driver.Waiter].
func (d *Device) WaitToSubmit(ctx context.Context) error {
	if ctx.Done() == nil {
		return nil
	}
	return interruptible(ctx, func(func() bool) error {
		if err := d.enter(); err != nil {
			return err
		}
		defer d.leave()
		p := &d.progress
		until := p.last // the library also holds a submission back while any thread waits for the GPU
		if !d.submitsInTurn && p.waiting == 0 {
			until = p.checkpoint
			if p.submits+1 < submitsPerCheckpoint {
				return nil
			}
		}
		if err := d.probe(); err != nil {
			return err
		}
		d.waitFor(until)
		return nil
	})
}

func (e *encoder) write(w *driver.Write) {
	buffer, offset := e.object(driver.KindBuffer, w.Buffer), e.offset(w.Offset)
	if len(w.Data) > 0 {
		e.call(wgpu.C.QueueWriteBuffer, &e.device.queue, buffer, offset, address(&w.Data[0]), uintptr(len(w.Data)), 0)
		e.device.progress.upload(len(w.Data))
	}
}

// WriteBuffer uploads to a buffer.
func (d *Device) WriteBuffer(w driver.Write) error {
	return d.upload(w.Data, func(e *encoder) { e.write(&w) })
}

// WriteTexture uploads to a texture, from images that follow one another with no gap.
func (d *Device) WriteTexture(to driver.TextureRegion, data []byte, bytesPerRow int) error {
	return d.upload(data, func(e *encoder) {
		args := e.copies.next(&e.batch)
		args.to, args.size = e.region(&to)
		args.buffer.Layout = e.rows(0, bytesPerRow, to.RowsPerImage(len(data), bytesPerRow))
		e.call(wgpu.C.QueueWriteTexture, &d.queue, address(&args.to), address(unsafe.SliceData(data)), uintptr(len(data)),
			address(&args.buffer.Layout), address(&args.size))
		d.progress.upload(len(data))
	})
}

func (d *Device) upload(data []byte, translate func(*encoder)) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	e := &d.encoder
	e.start(nil, &betweenPasses)
	e.data = data
	translate(e)
	err := e.run()
	d.keepPace()
	return err
}
