package record

import (
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Timer gives the passes of one rendering their timestamps.
type Timer struct {
	// Results gets the start and the end of each of Passes, as 64-bit ticks.
	Results *store.Memory
	Passes  []string

	queries driver.Handle
}

// maxTimedPasses follows from WebGPU's 4,096 queries in a set.
const maxTimedPasses = 2048

// NewTimer returns a timer that lasts as long as the caller's pin.
func (d *Device) NewTimer() (*Timer, error) {
	queries, err := d.Driver.CreateTimestamps("timings", 2*maxTimedPasses)
	if err != nil {
		return nil, err
	}
	d.Retire(func() { d.Release(driver.KindQuerySet, queries) })
	results, err := d.NewBufferMemory("timings", 16*maxTimedPasses, driver.BufferQueryResolve|driver.BufferCopySrc)
	results.Retire()
	return &Timer{Results: results, queries: queries}, err
}

func (t *Timer) attach(pass *driver.Pass) {
	if t != nil && len(t.Passes) < maxTimedPasses {
		pass.Timestamps, pass.FirstTimestamp = t.queries, 2*len(t.Passes)
		t.Passes = append(t.Passes, pass.Label)
	}
}

func (t *Timer) resolve(list *driver.List) {
	if t != nil && len(t.Passes) > 0 {
		addCopy(list, driver.ResolveTimestamps, driver.Copy{From: t.queries, To: t.Results.Handle, Size: 2 * len(t.Passes)})
	}
}
