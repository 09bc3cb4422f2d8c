package drivertest

import (
	"bytes"
	"errors"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// testBusyDevice has goroutines create, write, submit and read at once, each
// with values of its own. One more makes mistakes, if the driver reports those
// at once, and it alone must hear of them.
func testBusyDevice(r *Rig) {
	const rounds = 20
	d, poller := r.Device, driver.PollerOf(r.Device)
	mistake := RenderList(Cleared(r.Target(rgba8)), DrawColumns(0, 1, Red))
	atOnce := d.Submit(mistake) != nil
	if err := r.settle(); atOnce && err != nil {
		r.Fatal(err)
	}
	var workers sync.WaitGroup
	workers.Go(func() {
		for i := 0; atOnce && i < rounds; i++ {
			if d.Submit(mistake) == nil || r.discard(driver.KindBuffer)(d.CreateBuffer(driver.Buffer{Size: 4})) == nil {
				r.Error("a mistake gave no error")
			}
		}
	})
	for worker := range uint32(4) {
		workers.Go(func() {
			for round := range uint32(rounds) {
				from, fromErr := d.CreateBuffer(driver.Buffer{Size: 8, Usage: driver.BufferCopySrc | driver.BufferCopyDst})
				to, toErr := d.CreateBuffer(driver.Buffer{Size: 8, Usage: driver.BufferMapRead | driver.BufferCopyDst})
				got := make([]byte, 8)
				read := func() (err error) {
					if worker%2 == 0 {
						return d.ReadBuffer(r.Context(), to, got)
					}
					err = poller.StartRead(to, len(got))
					if err == nil {
						got, err = r.poll(poller, to, len(got))
					}
					return err
				}
				err := errors.Join(fromErr, toErr, d.WriteBuffer(driver.Write{Buffer: from, Data: Bytes(worker)}), d.Submit(&driver.List{
					Writes: []driver.Write{{Buffer: from, Offset: 4, Data: Bytes(round)}},
					Copies: []driver.Copy{{From: from, To: to, Size: 8}}, Commands: []driver.Command{{Op: driver.CopyBuffer}},
				}), read())
				if err != nil || !bytes.Equal(got, Bytes(worker, round)) {
					r.Errorf("round %d of worker %d read %v, with the error %v", round, worker, got, err)
				}
				d.Release(driver.KindBuffer, from)
				d.Release(driver.KindBuffer, to)
			}
		})
	}
	workers.Wait()
}
