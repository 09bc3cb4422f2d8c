package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// tryOnSpare makes the pipelines of an edited module on a spare device, if the driver could lose its own to one of them.
// It is called during Replace. Any other fault is left for the real device to report.
func (c *Cache) tryOnSpare(ctx context.Context, edited *desc.Module, programs []plan.Program) error {
	sparer, ok := c.dev.Driver.(driver.Sparer)
	if !ok || len(programs) == 0 {
		return nil
	}
	if c.spare == nil {
		opened, err := sparer.OpenSpare(ctx)
		if err != nil {
			return fmt.Errorf("opening a device to try %s on: %w", edited.Path, err)
		}
		dev := store.NewDevice(opened)
		c.spare = NewCache(dev, c.batches)
		context.AfterFunc(c.dev.Alive, func() { _ = dev.Close() })
	}
	spare, trial := c.spare, &revision{module: edited}
	err := spare.makeAll(ctx, trial, programs)
	spare.dismiss(trial)
	if !errors.Is(err, driver.ErrLost) {
		return nil
	}
	c.spare = nil
	_ = spare.dev.Close()
	return fmt.Errorf("%s: the GPU's own compiler fails on the edited shader, though it is valid WGSL: write the last change another way", edited.Path)
}
